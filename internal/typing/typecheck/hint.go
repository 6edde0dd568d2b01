package typecheck

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file guesses at the slip behind an error, where ocamlc does.

func withHint(d *ast.Diagnostic, hint string) *ast.Diagnostic {
	if hint == "" {
		return d
	}
	return d.Notef(ast.Loc{}, "Hint: %s", hint)
}

// mismatchHint returns advice on the expression or pattern n, whose type does not fit, or "".
func (c *checker) mismatchHint(n ast.Node, got *types.Type, bad *types.Mismatch) string {
	// delays reports whether f could be unit -> result.
	delays := func(f, result *types.Type) bool {
		f = c.w.Expand(f)
		return f.Kind == types.Arrow && f.Label == ast.NoLabel && c.w.Expand(f.Args[0]).Is(c.w.Unit) &&
			c.w.Probe(func() bool { return c.w.Unify(f.Args[1], result) == nil })
	}
	var literal *ast.Constant
	switch n := n.(type) {
	case *ast.Literal:
		literal = &n.Value
	case *ast.LiteralPattern:
		literal = &n.Value
	}
	_, isCall := n.(*ast.Apply)
	suffixes := map[*types.Symbol]string{c.w.Float: ".", c.w.Int32: "l", c.w.Int64: "L", c.w.Nativeint: "n", c.w.Int: ""}
	suffix, wantsNumber := suffixes[c.w.Expand(bad.Want).Sym]
	switch {
	case bad.Cyclic || bad.Ambiguous || bad.Why != "":
	case delays(bad.Got, bad.Want):
		return `Did you forget to provide "()" as argument?`
	case delays(bad.Want, bad.Got):
		return `Did you forget to wrap the expression using "fun () ->"?`
	case literal != nil && literal.Kind == ast.IntConstant && wantsNumber:
		return "Did you mean " + quote(literal.Text+suffix) + "?"
	case isCall && c.w.Expand(got).Kind == types.Arrow && c.w.Expand(bad.Want).Kind != types.Arrow &&
		bad.Got.Repr() == got.Repr():
		return "This function application is partial,\nmaybe some arguments are missing."
	}
	return ""
}

// recHint returns advice on an unbound value that is being defined without "rec", or "".
func (c *checker) recHint(name string) string {
	for _, group := range slices.Backward(c.notRec) {
		if slices.ContainsFunc(group, func(b *ast.Binding) bool {
			v, isVariable := b.Pattern.(*ast.VarPattern)
			_, isFunction := b.Value.(*ast.Function)
			return isVariable && isFunction && v.Name.Text == name
		}) {
			return fmt.Sprintf("If this is a recursive definition,\nyou should add the \"rec\" keyword on line %d",
				group[0].Loc.Start().Line().Number)
		}
	}
	return ""
}

// semicolonHint adds to d that the extra argument may be a statement, if it starts a line.
func semicolonHint(d *ast.Diagnostic, last, extra ast.Loc) *ast.Diagnostic {
	end := last.End()
	if end.Line().Number >= extra.Start().Line().Number {
		return d
	}
	return d.Notef(ast.Span(end.Line().At(end.Offset()-1), end.Line().At(end.Offset()+1)),
		"Hint: Did you forget a ';'?")
}
