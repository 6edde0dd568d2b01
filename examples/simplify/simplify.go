// Package simplify is an example of a codemod, which matches templates.
package simplify

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass rewrites some roundabout expressions.
var Pass = &mapper.Pass{
	Name:  "simplify",
	Doc:   "rewrites not (not e) and List.length l = 0",
	Rules: []mapper.Rule{mapper.Rewrite(simplify)},
}

func simplify(c *mapper.Context, e ast.Expr) ast.Expr {
	var x ast.Expr
	switch {
	case len(e.Attributes()) > 0: // they would be lost
	case mapper.Match(e, "not (not $1)", &x):
		return x
	case mapper.Match(e, "List.length $1 = 0", &x):
		return c.Verbatim().Expr("$1 = []", x)
	}
	return e
}
