package typecheck

import (
	"cmp"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// statement checks an expression whose value is dropped.
func (c *checker) statement(e ast.Expr) typed.Expr {
	before := c.pushWarnings(e.Attributes()...)
	c.w.Enter()
	result := c.exprDesc(e, c.w.Var())
	c.w.Leave()
	// A type that could be generalized means that the expression never returns.
	if t := c.w.Expand(result.Base().Type); t.Kind == types.Var && t.Level > c.w.Level {
		if last := firstResult(result); !isLoop(last) {
			c.warn(warning.NonReturning, last.Base().Loc, "this statement never returns (or has an unsound type.)")
		}
	} else {
		c.checkDiscarded(result, true)
	}
	c.warnings = before
	return result
}

func isLoop(e typed.Expr) bool {
	_, ok := e.(*typed.While)
	return ok
}

// firstResult returns the first of the expressions that e can end with.
func firstResult(e typed.Expr) typed.Expr {
	for {
		var first typed.Expr
		if m, ok := e.(*typed.Match); ok && m.Try {
			first = m.Value
		}
		typed.Results(e, func(e typed.Expr) { first = cmp.Or(first, e) })
		if first == nil {
			return e
		}
		e = first
	}
}

// checkDiscarded warns if the value of e is a partial application or, if e is a
// statement, anything but unit. It waits for a type that is not known yet.
func (c *checker) checkDiscarded(e typed.Expr, isStatement bool) {
	if !c.warns(warning.PartialApplication) && !c.warns(warning.NonUnitStatement) {
		return
	}
	switch t := c.w.Expand(e.Base().Type); {
	case t.Kind == types.Var:
		settings := c.warnings
		c.delayed = append(c.delayed, func() { c.warnDiscarded(&settings, e, isStatement) })
	case !t.Is(c.w.Unit):
		c.warnDiscarded(&c.warnings, e, isStatement)
	}
}

func (c *checker) warnDiscarded(settings *warning.Settings, e typed.Expr, isStatement bool) {
	t := c.w.Expand(e.Base().Type)
	if t.Kind == types.Var || t.Is(c.w.Unit) {
		return
	}
	notUnit := t.Kind != types.Arrow
	var visit func(part typed.Expr)
	visit = func(part typed.Expr) {
		if _, isCall := part.(*typed.Apply); isCall && !c.annotated[part] {
			c.warnWith(settings, warning.PartialApplication, part.Base().Loc,
				"this function application is partial,\nmaybe some arguments are missing.")
		} else if c.annotated[part] || !typed.Results(part, visit) {
			notUnit = true
		}
	}
	if !notUnit {
		visit(e)
	}
	if notUnit && isStatement {
		c.warnWith(settings, warning.NonUnitStatement, tailExpr(e).Base().Loc, "this expression should have type unit.")
	}
}

// tailExpr returns e without the definitions and statements that it starts with.
func tailExpr(e typed.Expr) typed.Expr {
	for {
		switch x := e.(type) {
		case *typed.Let:
			e = x.Body
		case *typed.Sequence:
			e = x.Exprs[len(x.Exprs)-1]
		default:
			return e
		}
	}
}
