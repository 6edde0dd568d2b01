package quote_test

import (
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/mapper"
)

// templates is a pass whose input holds the templates:
//
//	[%e "template", arg, …]   an expression
//	[%%items "template", …]   the items of each template in turn
//	[%%fresh "template"]      items, with a fresh module's name for $1
var templates = &mapper.Pass{Name: "templates", Rules: []mapper.Rule{
	mapper.ExprExtension("e", mapper.Expr, func(c *mapper.Context, payload ast.Expr) (ast.Expr, error) {
		parts := ast.TupleValues(payload)
		template, _ := ast.StringValue(parts[0])
		var args []any
		for _, part := range parts[1:] {
			args = append(args, part)
		}
		return c.Expr(template, args...), nil
	}),
	mapper.ItemExtension("items", mapper.ListOf(mapper.String), inTurn),
	mapper.ItemExtension("fresh", mapper.String, func(c *mapper.Context, template string) ([]ast.Item, error) {
		return c.Items(template, c.Fresh("M")), nil
	}),
}}

func inTurn(c *mapper.Context, list []string) (items []ast.Item, _ error) {
	for _, template := range list {
		items = append(items, c.Items(template)...)
	}
	return items, nil
}

func TestHygiene(t *testing.T) { passtest.Run(t, "testdata/*.txtar", templates) }
