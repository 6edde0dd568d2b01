// Package fixedliteral is the pass for fixed-point literals, as in ppx_fixed_literal.
package fixedliteral

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass rewrites the numbers that have the suffix v.
var Pass = &mapper.Pass{
	Name:  "fixed_literal",
	Doc:   "3.14v is a fixed-point number, made by the module Fixed_literal that is in scope",
	Rules: []mapper.Rule{mapper.Rewrite(rewrite)},
}

func rewrite(c *mapper.Context, e ast.Expr) ast.Expr {
	literal, ok := e.(*ast.Literal)
	if !ok || literal.Value.Suffix != 'v' {
		return e
	}
	text := strings.ReplaceAll(literal.Value.Text, "_", "")
	if strings.Trim(text, "+-.0123456789") != "" {
		c.Report(c.Errorf("A fixed-point literal must be decimal, with no exponent."))
		return e
	}
	whole, decimals, _ := strings.Cut(text, ".")
	loc := c.Loc.Ghost()
	digits := ast.NewInt(loc, 0)
	digits.Value.Text = whole + decimals
	module := ast.NewPath(loc, "Fixed_literal", fmt.Sprintf("With_%d_decimals", len(decimals)))
	// The type of this tag makes the compiler refuse more digits than the module can hold.
	tag := fmt.Sprintf("With_%d_digits_precision", len(strings.TrimRight(decimals, "0")))
	number := c.Expr("let (_ : Fixed_literal.precision) = $1 in $2 $3",
		&ast.Variant{Meta: ast.Meta{Loc: loc}, Tag: tag}, module.Dot("of_int_exact_exn"), digits)
	return ast.WithAttrs(number, literal.Attrs)
}
