// Package structural has what the derivers share that follow a type with no options of
// their own: compare, hash, enumerate and globalize.
package structural

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A Mark is an attribute with no payload, on a type or on a field.
type Mark = mapper.Attribute[struct{}]

// CompareIgnore leaves a part out of comparisons, and so out of hashes too.
var CompareIgnore = &Mark{Name: "compare.ignore", Shape: mapper.Empty}

// Marked reports whether s, or the field that has that type, bears the mark.
func Marked(g *derive.Generator, mark *Mark, s *derive.Shape) bool {
	if s.Field != nil {
		return mark.Has(g.Context, s.Field) || mark.Has(g.Context, s.Field.Type)
	}
	_, isType := s.Node.(ast.Type)
	return isType && mark.Has(g.Context, s.Node)
}

// IsOpen reports whether s is a polymorphic variant that may have other tags than it lists.
func IsOpen(s *derive.Shape) bool {
	row, ok := s.Node.(*ast.VariantType)
	return ok && row.Open
}

// IsEnumeration reports whether no alternative of the composite s has an argument.
func IsEnumeration(s *derive.Shape) bool {
	return !slices.ContainsFunc(s.Alternatives, func(a *derive.Alternative) bool { return len(a.Parts) > 0 })
}

// TypeByType calls generate once in a structure. In a signature it calls it for each type as if
// that stood alone, so that the values of one type are declared together, as the originals' are.
func TypeByType(g *derive.Generator, generate func()) {
	if !g.InSignature {
		generate()
		return
	}
	group := g.Request
	for _, d := range group.Decls {
		alone := *group
		alone.Decls = []*ast.TypeDecl{d}
		g.Request = &alone
		generate()
	}
	g.Request = group
}

// Define is like [derive.Generator.Define], but a type that only renames another shares its
// function, which leaves the compiler nothing to do.
func Define(g *derive.Generator, fn *derive.Function) {
	decls := g.Request.Decls
	if g.InSignature || len(decls) > 1 || len(decls[0].Params) > 0 || g.IsRecursive() {
		g.Define(fn)
		return
	}
	g.Function = fn
	d := decls[0]
	g.BindParams(d)
	body := closure(g, g.ReadDecl(d))
	g.Emit(false, derive.Value{Name: fn.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, fn.Signature), Body: body})
}

// closure returns the function for s as a name or a fun. Unlike a call, those are polymorphic.
func closure(g *derive.Generator, s *derive.Shape) ast.Expr {
	if s.Path != nil && s.Path.Prefix != nil && s.Path.Prefix.Arg != nil {
		return g.Lambda(nil, s)
	}
	return g.Closure(s)
}

// For is like [derive.Function.For], but a type variable 'a stands for the user's own
// function, whose name is fn.ParamPrefix and then a.
func For(c *mapper.Context, deriver string, fn *derive.Function, t ast.Type) ast.Expr {
	g := derive.NewInline(c, deriver)
	g.Function = fn
	if fn.ParamPrefix != "" {
		g.BindVariables(derive.FreeVariables(t))
	}
	erased := g.Erase(t)
	return g.Quiet(g.Expr("($1 : $2)", closure(g, g.Read(t)), fn.Signature(g, erased, erased)))
}

// Extension returns the rule for [%name: type] in an expression, which gives fn.
func Extension(name string, fn *derive.Function) mapper.Rule {
	return mapper.ExprExtension(name, mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
		return For(c, name, fn, t), nil
	})
}
