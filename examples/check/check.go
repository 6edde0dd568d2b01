// Package check is an example of a pass that prints its payload as source.
package check

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
)

// Pass expands [%check e].
var Pass = &mapper.Pass{
	Name:  "check",
	Doc:   "[%check e] prints the source of e if e is false",
	Rules: []mapper.Rule{mapper.ExprExtension("check", mapper.Expr, expand)},
}

func expand(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	return c.Expr("if not $1 then print_endline $2", e, printer.String(e)), nil
}
