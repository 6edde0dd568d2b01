package binprot

// This file declares the derived values. Their order counts: OCaml takes two definitions of
// a module type for the same only if they list their values in one order.

import (
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// signature returns the signature t Bin_prot.MODULE.NAME.
func signature(module, name string) derive.Signature {
	return func(g *derive.Generator, t, _ ast.Type) ast.Type {
		path := ast.NewPath(g.Loc.Ghost(), "Bin_prot", module, name)
		return &ast.NamedType{Meta: g.Meta(), Path: path, Args: []ast.Type{t}}
	}
}

// declare declares the value that naming gives d. It takes a value of the signature param
// for each parameter.
func declare(g *derive.Generator, d *ast.TypeDecl, naming derive.Naming, param, result derive.Signature) {
	g.Function = &derive.Function{Signature: param}
	g.Emit(false, derive.Value{Name: naming(d.Name.Text), Decl: d, Type: g.TypeOf(d, result)})
}

// declareRecord declares a record of the type Bin_prot.Type_class.NAME for d.
func declareRecord(g *derive.Generator, d *ast.TypeDecl, name string, naming derive.Naming) {
	declare(g, d, naming, signature("Type_class", name), signature("Type_class", name))
}

func declareWriters(g *derive.Generator, d *ast.TypeDecl, localize bool) {
	both := func(function func(suffix string) *derive.Function, local derive.Signature) {
		plain := function("")
		declare(g, d, plain.Name, plain.Signature, plain.Signature)
		if localize {
			declare(g, d, function(localSuffix).Name, local, local)
		}
	}
	both(sizer, signature("Size", "sizer_local"))
	both(writer, signature("Write", "writer_local"))
	declareRecord(g, d, "writer", writerName)
}

func declareReaders(g *derive.Generator, d *ast.TypeDecl) {
	fn := reader()
	declare(g, d, fn.Name, fn.Signature, fn.Signature)
	declare(g, d, afterTagName, fn.Signature, afterTagSignature)
	declareRecord(g, d, "reader", readerName)
}

// includeBinable includes the library's module type for all the values, and reports whether
// there is one: only for a lone t, with up to three parameters.
func includeBinable(g *derive.Generator, localize bool) bool {
	d := g.Request.Decls[0]
	if len(g.Request.Decls) > 1 || d.Name.Text != "t" || len(d.Constraints) > 0 || len(d.Params) > 3 {
		return false
	}
	name := "S"
	if localize {
		name += "_local"
	}
	if len(d.Params) > 0 {
		name += strconv.Itoa(len(d.Params))
	}
	path := ast.NewPath(g.Loc.Ghost(), "Bin_prot", "Binable", name)
	switch len(d.Params) {
	case 0:
		g.EmitSigItems(g.SigItems("include $1 with type t := t", path)...)
	case 1:
		g.EmitSigItems(g.SigItems("include $1 with type 'a t := 'a t", path)...)
	case 2:
		g.EmitSigItems(g.SigItems("include $1 with type ('a, 'b) t := ('a, 'b) t", path)...)
	default:
		g.EmitSigItems(g.SigItems("include $1 with type ('a, 'b, 'c) t := ('a, 'b, 'c) t", path)...)
	}
	return true
}
