package lower

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// IsLarge reports whether inlining the runtime all over some code would delay the start
// by much. In a large program, only the small loops and recursive functions are worth it.
func IsLarge(code grammar.Spanned) bool { return grammar.Length(code) > 20_000 }

// OutOfLine returns the call with [@inlined never] on its function.
func OutOfLine(call ast.Expr) ast.Expr {
	apply := ast.Clone(call.(*ast.Apply))
	fn := ast.Clone(apply.Fn.(*ast.Ident))
	fn.Attrs, apply.Fn = []*ast.Attribute{ast.NewAttribute(fn.Loc, "inlined", ast.NewIdent(fn.Loc, "never"))}, fn
	return apply
}
