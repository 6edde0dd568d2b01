// Package orelse is an example of a pass: one extension, with a variable of its own.
package orelse

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands [%orelse a, b].
var Pass = &mapper.Pass{
	Name: "orelse",
	Doc:  "[%orelse a, b] is a, unless that is 0, and then b",
	Rules: []mapper.Rule{
		mapper.ExprExtension("orelse", mapper.PairOf(mapper.Expr, mapper.Expr), expand),
	},
}

func expand(c *mapper.Context, p mapper.Pair[ast.Expr, ast.Expr]) (ast.Expr, error) {
	return c.Expr("let tmp = $1 in if tmp <> 0 then tmp else $2", p.First, p.Second), nil
}
