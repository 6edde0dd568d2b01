// Package tydi is the pass for a let whose pattern is typed after its value, as in ppx_tydi.
package tydi

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands let%tydi.
var Pass = &mapper.Pass{
	Name:  "tydi",
	Doc:   "let%tydi { x; y } = e finds the fields and constructors of its pattern from the type of e",
	Rules: []mapper.Rule{mapper.ExprExtension("tydi", mapper.Expr, expand)},
}

func expand(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	let, ok := e.(*ast.Let)
	if !ok || let.Rec {
		return nil, c.Errorf("%%tydi goes with a let that is not recursive.")
	}
	var (
		patterns []ast.Pattern
		values   []ast.Expr
	)
	for _, b := range let.Bindings {
		value := b.Value
		if a := b.Annotation; a != nil {
			if _, polymorphic := a.Type.(*ast.PolyType); polymorphic || a.Coerce || len(a.Vars) > 0 {
				return nil, c.At(b).Errorf("The type in let%%tydi cannot be polymorphic or a coercion.")
			}
			value = c.At(value).Expr("($1 : $2)", value, a.Type)
		}
		patterns = append(patterns, b.Pattern)
		values = append(values, value)
	}
	return c.Expr("match ($1...) with ($2...) -> $3", values, patterns, let.Body), nil
}
