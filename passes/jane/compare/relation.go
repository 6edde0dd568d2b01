package compare

// This file writes the code. Records and variants first test for physical equality, which
// also settles two equal constant constructors. So a variant needs one case for each
// constructor with arguments, and for an order the rank of each: the code grows in
// proportion to the type.

import (
	"fmt"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/structural"
)

// A relation is one of the two derivers.
type relation uint8

const (
	order relation = iota
	equality
)

var equalIgnore = &structural.Mark{Name: "equal.ignore", Shape: mapper.Empty}

func (r relation) name() string { return r.choose("compare", "equal") }

// same is the template of the result for equal values.
func (r relation) same() string { return r.choose("0", "true") }

func (r relation) choose(forOrder, forEquality string) string {
	if r == equality {
		return forEquality
	}
	return forOrder
}

// ignores reports whether s is left out. What one relation leaves out, the other must too.
func (r relation) ignores(g *derive.Generator, s *derive.Shape) bool {
	own, other := structural.CompareIgnore, equalIgnore
	if r == equality {
		own, other = other, own
	}
	ignored := structural.Marked(g, own, s)
	if !ignored && structural.Marked(g, other, s) {
		err := g.At(s.Node).Errorf("Cannot use [@%s] with [@@deriving %s].", other.Name, r.name())
		g.Report(err.Notef(ast.Loc{}, "Write [@ignore], which serves both compare and equal."))
		return true
	}
	return ignored || s.Kind == derive.Wildcard
}

func (r relation) code(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	decl, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case r.ignores(g, s):
		return g.Constant(r.same())
	case s.Kind == derive.Composite && !structural.IsOpen(s):
		return r.composite(g, s, args[0], args[1])
	case s.Kind == derive.Other && isDecl:
		const format = "%s called on the type %s, which is abstract in an implementation."
		return g.Expr("failwith $1", fmt.Sprintf(format, r.choose("Compare", "Equal"), decl.Name.Text))
	}
	return g.Call(s, args)
}

func (r relation) composite(g *derive.Generator, s *derive.Shape, a, b ast.Expr) ast.Expr {
	var e ast.Expr
	switch {
	case structural.IsEnumeration(s): // the compiler sees that these are integers
		return g.App(g.Constant(r.choose("compare", "( == )")), a, b)
	case len(s.Alternatives) == 1:
		e = g.Cases(s, a, func(_ *derive.Alternative, left []ast.Expr) ast.Expr {
			return g.Cases(s, b, func(alt *derive.Alternative, right []ast.Expr) ast.Expr {
				return r.parts(g, alt, left, right)
			})
		})
		if s.Alternatives[0].Form == derive.Tuple {
			return e
		}
	case r == equality:
		e = r.pairs(g, s, a, b, g.Constant("false"))
	case s.Alternatives[0].Form == derive.Tag || s.Alternatives[0].Form == derive.Inherit:
		// Different tags are in the order of their run-time values.
		e = r.pairs(g, s, a, b, g.App(g.Constant("compare"), a, b))
	default:
		e = ranked(g, s, a, b)
	}
	return g.Expr("if $1 == $2 then $3 else $4", a, b, g.Constant(r.same()), e)
}

// parts relates the parts of two values of one alternative, up to the first that differs.
func (r relation) parts(g *derive.Generator, alt *derive.Alternative, left, right []ast.Expr) ast.Expr {
	var steps []ast.Expr
	for i, part := range alt.Parts {
		if !r.ignores(g, part) {
			steps = append(steps, g.Apply(part, left[i], right[i]))
		}
	}
	return g.Chain(steps, r.same(), func(first, rest ast.Expr) ast.Expr {
		if r == equality {
			return g.App(g.Constant("( && )"), first, rest)
		}
		return g.Expr("match $1 with 0 -> $2 | order -> order", first, rest)
	})
}

// pairs relates a and b if they have one alternative with arguments, and is otherwise unlike.
func (r relation) pairs(g *derive.Generator, s *derive.Shape, a, b, unlike ast.Expr) ast.Expr {
	var cases []*ast.Case
	for _, alt := range s.Alternatives {
		if len(alt.Parts) > 0 {
			first, left := g.Destruct(alt, "a")
			second, right := g.Destruct(alt, "b")
			body := r.parts(g, alt, left, right)
			cases = append(cases, &ast.Case{Pattern: g.TuplePattern(first, second), Body: body})
		}
	}
	return g.Match(ast.NewTuple(g.Loc.Ghost(), a, b), append(cases, g.Case("_ -> $1", unlike)))
}

// ranked compares two values of a variant, whose constructors are in the order of their
// declaration. The function for unlike constructors is only called in tail position, so the
// compiler makes a jump of it.
func ranked(g *derive.Generator, s *derive.Shape, a, b ast.Expr) ast.Expr {
	name, last := g.Fresh("unlike"), len(s.Alternatives)-1
	var cases []*ast.Case
	for rank, alt := range s.Alternatives {
		var body ast.Expr
		switch rank {
		case 0:
			body = g.Constant("-1")
		case last:
			body = g.Constant("1")
		default:
			body = g.Expr("$1 $2", name, rank)
		}
		first, left := g.Destruct(alt, "a")
		if len(alt.Parts) > 0 {
			second, right := g.Destruct(alt, "b")
			alike := &ast.Case{Pattern: second, Body: order.parts(g, alt, left, right)}
			body = g.Match(b, []*ast.Case{alike, g.Case("_ -> $1", body)})
		}
		cases = append(cases, &ast.Case{Pattern: first, Body: body})
	}
	if last == 1 {
		return g.Match(a, cases)
	}
	return g.Expr("let $1 rank = compare rank $2 in $3", name, g.Rank(s, b), g.Match(a, cases))
}
