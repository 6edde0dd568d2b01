// Package line is an example of a pass that reads a location.
package line

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands [%line].
var Pass = &mapper.Pass{
	Name:  "line",
	Doc:   "[%line] is the number of its line",
	Rules: []mapper.Rule{mapper.ExprExtension("line", mapper.Empty, expand)},
}

func expand(c *mapper.Context, _ struct{}) (ast.Expr, error) {
	return c.Expr("$1", c.Loc.Start().Line().Number), nil
}
