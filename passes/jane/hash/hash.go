// Package hash derives hash functions on Base.Hash, with the values that ppx_hash gives.
package hash

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/override"
	"github.com/graft/graft/passes/jane/internal/structural"
)

// Pass serves [@@deriving hash], [%hash: t] and [%hash_fold: t].
var Pass = &mapper.Pass{
	Name: "hash",
	Doc:  "[@@deriving hash], [%hash: t] and [%hash_fold: t], as in ppx_hash",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		return func(*mapper.Context) []mapper.Rule { return new(file).rules() }
	},
}

// A file is the state of the pass in one file.
type file struct {
	module *ast.Path // see hashModule
}

func (f *file) rules() []mapper.Rule {
	fold := &derive.Function{
		Name:        derive.Around("hash_fold_", ""),
		Args:        []string{"state", "x"},
		Inputs:      1,
		Code:        f.fold,
		Signature:   func(g *derive.Generator, t, _ ast.Type) ast.Type { return f.foldType(g.Context, t) },
		ParamPrefix: "_hash_fold_",
		GADTs:       true,
		Functors:    true,
	}
	deriver := derive.New("hash", func(g *derive.Generator) {
		structural.TypeByType(g, func() {
			structural.Define(g, fold)
			f.defineHashes(g, fold)
		})
	})
	deriver.Attributes = []mapper.Rule{ignore, noHashing, structural.CompareIgnore}
	return []mapper.Rule{
		deriver,
		structural.Extension("hash_fold", fold),
		mapper.ExprExtension("hash", mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
			return f.inlineHash(c, fold, t), nil
		}),
		mapper.TypeExtension("hash_fold", mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Type, error) {
			return f.foldType(c, t), nil
		}),
		mapper.TypeExtension("hash", mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Type, error) {
			return f.hashType(c, t), nil
		}),
	}
}

// hashModule returns the path of the module that has the state. It is Base.Hash, under another
// name if the file hides Base. But a file chooses another hash function, as
// it does with ppx_hash, by defining a module Ppx_hash_lib.
func (f *file) hashModule(c *mapper.Context) ast.Path {
	if f.module != nil {
		return *f.module
	}
	loc := c.Loc.Ghost()
	switch {
	case override.Defines(c, "Ppx_hash_lib"):
		f.module = new(ast.NewPath(loc, "Ppx_hash_lib", "Std", "Hash"))
	case c.File().Interface || !override.Defines(c, "Base"):
		f.module = new(ast.NewPath(loc, "Base", "Hash"))
	default:
		alias := c.Fresh("Hash")
		c.Prelude(c.Items("module $1 = Base.Hash", alias)...)
		f.module = new(ast.NewPath(loc, alias.Text))
	}
	return *f.module
}

func (f *file) foldType(c *mapper.Context, t ast.Type) ast.Type {
	return c.Type("$1.state -> $2 -> $1.state", f.hashModule(c), t)
}

func (f *file) hashType(c *mapper.Context, t ast.Type) ast.Type {
	return c.Type("$2 -> $1.hash_value", f.hashModule(c), t)
}

// fromFold returns the hash function that runs fold on a new state.
func (f *file) fromFold(c *mapper.Context, fold ast.Expr) ast.Expr {
	return c.Expr("fun x -> $1.get_hash_value ($2 ($1.create ()) x)", f.hashModule(c), fold)
}

// borrowed returns the hash function of s if that is just the name of a type, and else nil.
// Such a function may give other values than its fold does, as that of int does.
func borrowed(g *derive.Generator, s *derive.Shape) ast.Expr {
	if s.Kind != derive.Named || len(s.Args) > 0 {
		return nil
	}
	return g.ValueFor(*s.Path, derive.Prefixed("hash"))
}

// defineHashes defines hash for each type of the group that has no parameters.
func (f *file) defineHashes(g *derive.Generator, fold *derive.Function) {
	var values []derive.Value
	for _, d := range g.Request.Decls {
		if len(d.Params) > 0 {
			continue
		}
		v := derive.Value{Name: derive.Prefixed("hash")(d.Name.Text), Decl: d}
		v.Type = f.hashType(g.Context, g.Instance(d, ""))
		if !g.InSignature && d.Kind == ast.AbstractKind {
			v.Body = borrowed(g, g.ReadDecl(d))
		}
		if v.Body == nil && !g.InSignature {
			v.Type = nil // it follows from that of the fold
			v.Body = f.fromFold(g.Context, g.Expr("$1", g.Name(fold.Name(d.Name.Text))))
		}
		values = append(values, v)
	}
	rec := !g.InSignature && !g.Request.NonRec && slices.ContainsFunc(g.Request.Decls, func(d *ast.TypeDecl) bool {
		t, ok := d.Manifest.(*ast.NamedType)
		return ok && g.InGroup(t.Path)
	})
	if rec {
		for i, v := range values {
			values[i].Body = g.Expr("fun x -> $1 x", v.Body)
		}
	}
	if !rec && !g.Request.NonRec {
		g.EmitEach(values...)
		return
	}
	g.Emit(rec, values...)
}

// inlineHash returns what [%hash: t] stands for.
func (f *file) inlineHash(c *mapper.Context, fold *derive.Function, t ast.Type) ast.Expr {
	g := derive.NewInline(c, "hash")
	if hash := borrowed(g, g.Read(t)); hash != nil {
		return hash
	}
	return f.fromFold(c, structural.For(c, "hash", fold, t))
}
