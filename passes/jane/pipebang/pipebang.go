// Package pipebang is the pass that turns x |> f into f x, as ppx_pipebang does.
package pipebang

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass rewrites each use of |> that has two operands.
var Pass = &mapper.Pass{
	Name:  "pipebang",
	Doc:   "x |> f a is f a x, so f may be a constructor or have optional arguments",
	Rules: []mapper.Rule{mapper.Rewrite(rewrite)},
}

func rewrite(_ *mapper.Context, e ast.Expr) ast.Expr {
	pipe, ok := e.(*ast.Apply)
	if !ok || !isPipe(pipe) {
		return e
	}
	operand := pipe.Args[0]
	switch fn := pipe.Args[1].Value.(type) {
	case *ast.Construct:
		if fn.Arg == nil {
			return &ast.Construct{Meta: pipe.Meta, Path: fn.Path, Arg: operand.Value}
		}
	case *ast.Apply:
		if len(fn.Attrs) == 0 {
			return &ast.Apply{Meta: pipe.Meta, Fn: fn.Fn, Args: append(slices.Clip(fn.Args), operand)}
		}
	}
	return &ast.Apply{Meta: pipe.Meta, Fn: pipe.Args[1].Value, Args: []*ast.Arg{operand}}
}

func isPipe(e *ast.Apply) bool {
	operator, ok := e.Fn.(*ast.Ident)
	return ok && operator.Path.Is("|>") && len(e.Args) == 2 &&
		e.Args[0].Label.Kind == ast.NoLabel && e.Args[1].Label.Kind == ast.NoLabel
}
