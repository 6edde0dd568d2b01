package hash

// This file writes hash_fold. It feeds the state with the number of a value's constructor,
// unless the type has just one, or with the run-time value of its tag; and then with its
// parts from left to right.

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/taghash"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/structural"
)

var (
	ignore    = &structural.Mark{Name: "hash.ignore", Shape: mapper.Empty}
	noHashing = &structural.Mark{Name: "hash.no_hashing", Shape: mapper.Empty}
)

func isIgnored(g *derive.Generator, s *derive.Shape) bool {
	if s.Field != nil && noHashing.Has(g.Context, s.Field) {
		g.At(s.Field).Warn("[@hash.no_hashing] is deprecated.  Use [@hash.ignore].")
		return true
	}
	return structural.Marked(g, ignore, s) || structural.Marked(g, structural.CompareIgnore, s)
}

func (f *file) fold(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	state, x := args[0], args[1]
	decl, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case isIgnored(g, s):
		return state
	case s.Kind == derive.Other && isDecl:
		message := "hash called on the type " + decl.Name.Text + ", which is abstract in an implementation."
		return g.Expr("failwith $1", message)
	case s.Kind != derive.Composite || structural.IsOpen(s):
		return g.Call(s, args)
	}
	rank := -1
	number := func(a *derive.Alternative) ast.Expr {
		rank++
		switch {
		case a.Form == derive.Tag:
			return g.Expr("$1", taghash.Of(a.Name))
		case a.Form == derive.Inherit || len(s.Alternatives) == 1:
			return nil
		}
		return g.Expr("$1", rank)
	}
	if len(s.Alternatives) > 1 && structural.IsEnumeration(s) {
		numbers := g.Cases(s, x, func(a *derive.Alternative, _ []ast.Expr) ast.Expr { return number(a) })
		return f.foldInt(g, state, numbers)
	}
	return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		return f.foldAlternative(g, a, state, number(a), parts)
	})
}

func (f *file) foldInt(g *derive.Generator, state, n ast.Expr) ast.Expr {
	return g.Expr("$1.fold_int $2 $3", f.hashModule(g.Context), state, n)
}

// foldAlternative feeds state with number, if there is one, and then with the parts.
func (f *file) foldAlternative(
	g *derive.Generator, a *derive.Alternative, state, number ast.Expr, parts []ast.Expr,
) ast.Expr {
	pattern, next := g.Variable("state") // each step hides the state of the one before
	var steps []ast.Expr
	if number != nil {
		steps, state = append(steps, f.foldInt(g, state, number)), next
	}
	for i, part := range a.Parts {
		switch {
		case isIgnored(g, part):
		case part.Field != nil && part.Field.Mutable:
			g.Fail(part.Field, "the mutable field "+part.Label, "Mark it with [@hash.ignore] or [@compare.ignore].")
		default:
			steps, state = append(steps, g.Apply(part, state, parts[i])), next
		}
	}
	if len(steps) == 0 {
		return state
	}
	return g.Chain(steps, "", func(first, rest ast.Expr) ast.Expr { return g.Let(pattern, first, rest) })
}
