package lower

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// IsLarge reports whether inlining the runtime all over a program would delay its start
// by much. In such a program, only loops and recursive functions are worth it.
func IsLarge(program grammar.Node) bool { return len(program.Tokens) > 20_000 }

// OutOfLine returns the call with [@inlined never] on its function.
func OutOfLine(call ast.Expr) ast.Expr {
	apply := ast.Clone(call.(*ast.Apply))
	fn := ast.Clone(apply.Fn.(*ast.Ident))
	fn.Attrs, apply.Fn = []*ast.Attribute{ast.NewAttribute(fn.Loc, "inlined", ast.NewIdent(fn.Loc, "never"))}, fn
	return apply
}
