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
	meta := ast.Meta{Loc: c.Loc.Ghost()}
	digits := &ast.Literal{Meta: meta, Value: ast.Constant{Kind: ast.IntConstant, Text: whole + decimals, Loc: meta.Loc}}
	convert := ast.NewPath(meta.Loc, "Fixed_literal", fmt.Sprintf("With_%d_decimals", len(decimals)), "of_int_exact_exn")
	// The type of this tag makes the compiler refuse more digits than the module can hold.
	precision := &ast.Variant{Meta: meta, Tag: fmt.Sprintf("With_%d_digits_precision", len(strings.TrimRight(decimals, "0")))}
	return ast.WithAttrs(c.Expr("let (_ : Fixed_literal.precision) = $1 in $2 $3", precision, convert, digits), literal.Attrs)
}
