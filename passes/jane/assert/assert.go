// Package assert is the pass for assertions that show the values, as in ppx_assert. They call
// ppx_assert's runtime library.
package assert

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/jane/compare"
	"github.com/graft/graft/passes/jane/sexpconv"
)

// Pass expands [%test_eq: t], [%test_result: t] and [%test_pred: t], as expressions and as types.
var Pass = &mapper.Pass{
	Name:  "assert",
	Doc:   "[%test_eq: t] a b raises unless a and b are equal, and shows both",
	Setup: here.Setup(rules),
}

func rules(places here.Places) (list []mapper.Rule) {
	for _, name := range []string{"test_eq", "test_result", "test_pred"} {
		value := func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
			return function(c.At(t), name, places.Text(c, t), t), nil
		}
		typeOf := func(c *mapper.Context, t ast.Type) (ast.Type, error) {
			return c.Type("$1 Ppx_assert_lib.Runtime.$2", t, c.Name(name)), nil
		}
		list = append(list,
			mapper.ExprExtension(name, mapper.Type, value),
			mapper.TypeExtension(name, mapper.Type, typeOf))
	}
	return list
}

// function returns the assertion for t. It takes all its arguments at once, so that it stays polymorphic.
func function(c *mapper.Context, name, place string, t ast.Type) ast.Expr {
	sexpOf := sexpconv.SexpOf(c, t)
	orNone := c.Helper("places", "function None -> [] | Some places -> places")
	switch name {
	case "test_eq":
		return c.Expr(`fun ?here ?message ?equal a b ->
			Ppx_assert_lib.Runtime.test_eq ~pos:$1 ~sexpifier:$2 ~comparator:$3 ~here:($4 here) ?message ?equal a b`,
			place, sexpOf, compare.Compare(c, t), orNone)
	case "test_result":
		return c.Expr(`fun ?here ?message ?equal ~expect got ->
			Ppx_assert_lib.Runtime.test_result
			  ~pos:$1 ~sexpifier:$2 ~comparator:$3 ~here:($4 here) ?message ?equal ~expect ~got`,
			place, sexpOf, compare.Compare(c, t), orNone)
	}
	return c.Expr(`fun ?here ?message holds x ->
		Ppx_assert_lib.Runtime.test_pred ~pos:$1 ~sexpifier:$2 ~here:($3 here) ?message holds x`,
		place, sexpOf, orNone)
}
