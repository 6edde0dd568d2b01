package binprot

// This file makes the records of Bin_prot.Type_class, which gather a type's functions.

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// A record returns one of those records for the type at hand, given those of its parameters.
type record func(g *derive.Generator, params []ast.Expr) ast.Expr

func writerName(typeName string) string { return "bin_writer_" + typeName }
func readerName(typeName string) string { return "bin_reader_" + typeName }
func className(typeName string) string  { return "bin_" + typeName }

// defineRecords defines a record for each type.
func defineRecords(g *derive.Generator, naming derive.Naming, build record) {
	var values []derive.Value
	for _, d := range g.Request.Decls {
		patterns, params := g.BindParams(d)
		body := g.Fun(patterns, build(g, params))
		values = append(values, derive.Value{Name: naming(d.Name.Text), Decl: d, Body: body})
	}
	g.EmitEach(values...)
}

func defineClasses(g *derive.Generator) {
	if !g.InSignature {
		defineRecords(g, className, classRecord)
		return
	}
	for _, d := range g.Request.Decls {
		declareRecord(g, d, "t", className)
	}
}

// valueOf returns the value that naming gives the type at hand.
func valueOf(g *derive.Generator, naming derive.Naming) ast.Expr {
	return ast.NewIdent(g.Loc.Ghost(), naming(g.Decl.Name.Text))
}

// project applies the value that naming gives the type at hand to one field of each of params.
func project(g *derive.Generator, naming derive.Naming, params []ast.Expr, field string) ast.Expr {
	path := ast.NewPath(g.Loc.Ghost(), "Bin_prot", "Type_class", field)
	fields := make([]ast.Expr, len(params))
	for i, param := range params {
		fields[i] = &ast.Field{Meta: g.Meta(), Record: param, Path: path}
	}
	return g.App(valueOf(g, naming), fields...)
}

func writerRecord(g *derive.Generator, params []ast.Expr) ast.Expr {
	size := project(g, derive.Around("bin_size_", ""), params, "size")
	write := project(g, derive.Around("bin_write_", ""), params, "write")
	if len(params) > 0 {
		size, write = g.Expr("fun v -> $1 v", size), g.Expr("fun buf ~pos v -> $1 buf ~pos v", write)
	}
	return newWriter(g, size, write)
}

func readerRecord(g *derive.Generator, params []ast.Expr) ast.Expr {
	read := project(g, derive.Around("bin_read_", ""), params, "read")
	second := project(g, afterTagName, params, "read")
	if len(params) > 0 {
		read = g.Expr("fun buf ~pos_ref -> $1 buf ~pos_ref", read)
		second = g.Expr("fun buf ~pos_ref tag -> $1 buf ~pos_ref tag", second)
	}
	return newReader(g, read, second)
}

func classRecord(g *derive.Generator, params []ast.Expr) ast.Expr {
	part := func(name string) ast.Expr { return project(g, derive.Around("bin_"+name+"_", ""), params, name) }
	return newClass(g, part("shape"), part("writer"), part("reader"))
}

func newWriter(g *derive.Generator, size, write ast.Expr) ast.Expr {
	return g.Expr("{ Bin_prot.Type_class.size = $1; write = $2 }", size, write)
}

func newReader(g *derive.Generator, read, second ast.Expr) ast.Expr {
	return g.Expr("{ Bin_prot.Type_class.read = $1; vtag_read = $2 }", read, second)
}

func newClass(g *derive.Generator, shape, writer, reader ast.Expr) ast.Expr {
	return g.Expr("{ Bin_prot.Type_class.shape = $1; writer = $2; reader = $3 }", shape, writer, reader)
}

func inlineWriter(g *derive.Generator, t ast.Type) ast.Expr {
	return newWriter(g, inlineFunction(sizer(""))(g, t), inlineFunction(writer(""))(g, t))
}

func inlineReader(g *derive.Generator, t ast.Type) ast.Expr {
	read := inlineRead(g, t)
	s := g.Read(t)
	second := afterTag(g, s)
	if !hasTags(s) { // a call in the record would keep its type from being generalised
		second = g.Expr("fun buf ~pos_ref tag -> $1 buf ~pos_ref tag", second)
	}
	return newReader(g, read, second)
}

func inlineClass(g *derive.Generator, t ast.Type) ast.Expr {
	return newClass(g, inlineShape(g, t), inlineWriter(g, t), inlineReader(g, t))
}
