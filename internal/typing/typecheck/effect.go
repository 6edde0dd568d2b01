package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A case "effect p, k" handles an effect whose result has some unknown type a. p matches an a eff, and may
// learn what a is, as a GADT's pattern does. k is a continuation from a to the type of the whole handler.

func isEffectCase(k *ast.Case) bool {
	_, ok := k.Pattern.(*ast.EffectPattern)
	return ok
}

// handler checks a match or a try that has cases for effects. check checks it with only its other cases.
func (c *checker) handler(cases []*ast.Case, check func(others []*ast.Case) typed.Expr) typed.Expr {
	c.requireCheckOnly(cases[slices.IndexFunc(cases, isEffectCase)].Pattern.Location(), "effect handlers")
	rest := check(slices.DeleteFunc(slices.Clone(cases), isEffectCase))
	result := &typed.Untranslated{Node: *rest.Base(), Parts: []typed.Expr{rest}, Expansive: true}
	for _, k := range cases {
		if isEffectCase(k) {
			result.Parts = append(result.Parts, c.effectCase(k, result.Type)...)
		}
	}
	return result
}

// effectCase checks a case whose result has type want, and returns its guard and its body.
func (c *checker) effectCase(k *ast.Case, want *types.Type) (code []typed.Expr) {
	defer c.leave(c.enter())
	p := k.Pattern.(*ast.EffectPattern)
	switch p.Continuation.(type) {
	case *ast.VarPattern, *ast.AnyPattern:
	default:
		fail(p.Continuation.Location(), "Invalid continuation pattern: only variables and _ are allowed.")
	}
	answer := c.w.LocalType("%eff", c.w.Level)
	c.newScope()
	effect, continuation := binder{checker: c}, binder{checker: c}
	effect.rootPattern(p.Effect, c.w.Named(c.w.Eff, c.w.Named(answer)))
	c.finalizeVariants(nil, effect.variants)
	effect.bindCase()
	// The guard does not see the continuation, which it could resume and then decline the effect.
	if k.Guard != nil {
		code = append(code, c.exprBecause(k.Guard, c.w.Bool, "in a when-guard"))
	}
	continuation.pattern(p.Continuation, c.w.Named(c.w.Continuation, c.w.Named(answer), want))
	continuation.bindCase()
	return append(code, c.expr(k.Body, want))
}
