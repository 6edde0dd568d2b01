// Package getenv is the pass that reads environment variables at compile time.
package getenv

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands [%getenv "NAME"] and [%getenv_opt "NAME"].
var Pass = &mapper.Pass{
	Name: "getenv",
	Doc:  `[%getenv "NAME"] is the variable's value at compile time; [%getenv_opt "NAME"] is an option`,
	Rules: []mapper.Rule{
		mapper.ExprExtension("getenv", mapper.String, required),
		mapper.ExprExtension("getenv_opt", mapper.String, optional),
	},
}

func required(c *mapper.Context, name string) (ast.Expr, error) {
	if value, ok := c.LookupEnv(name); ok {
		return c.Expr("$1", value), nil
	}
	return nil, c.Errorf("The environment variable %s is not set.", name)
}

func optional(c *mapper.Context, name string) (ast.Expr, error) {
	if value, ok := c.LookupEnv(name); ok {
		return c.Expr("Some $1", value), nil
	}
	return c.Expr("None"), nil
}
