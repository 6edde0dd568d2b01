package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

func (c *checker) match(e *ast.Match, want *types.Type) typed.Expr {
	if slices.ContainsFunc(e.Cases, isEffectCase) {
		return c.handler(e.Cases, func(others []*ast.Case) typed.Expr {
			return c.match(&ast.Match{Meta: e.Meta, Value: e.Value, Cases: others}, want)
		})
	}
	// The scrutinee is checked like the value of a let, since a match can be polymorphic too.
	level := c.w.Level
	c.w.Enter()
	m := &typed.Match{Node: typed.Node{Loc: e.Loc, Type: want}, Value: c.infer(e.Value)}
	if !c.restrictValue(m.Value, level) {
		level = 0
	}
	c.cases(m, e.Cases, true, level)
	c.w.Leave()
	if !slices.ContainsFunc(m.Cases, func(k *typed.Case) bool { return k.Pattern != nil }) {
		fail(e.Loc, "None of the patterns in this \"match\" expression match values.")
	}
	return m
}

func (c *checker) try(e *ast.Try, want *types.Type) typed.Expr {
	if slices.ContainsFunc(e.Cases, isEffectCase) {
		return c.handler(e.Cases, func(others []*ast.Case) typed.Expr {
			return c.try(&ast.Try{Meta: e.Meta, Body: e.Body, Cases: others}, want)
		})
	}
	m := &typed.Match{Node: typed.Node{Loc: e.Loc, Type: want}, Value: c.expr(e.Body, want), Try: true}
	c.cases(m, e.Cases, false, 0)
	return m
}

// cases checks the cases of m in two passes: all the patterns, then all the guards and bodies. The
// patterns together may determine the scrutinee's type, as with polymorphic variants. The equations
// and local types of each pattern are taken out of scope after the first pass, and put back for its
// body. If level is not 0, the scrutinee is polymorphic, and the patterns' variables are generalized
// above that level.
func (c *checker) cases(m *typed.Match, list []*ast.Case, exceptions bool, level int32) {
	type pending struct {
		binder
		equations  []types.Equation
		localTypes []*types.Symbol
	}
	value, all := m.Value.Base().Type, make([]pending, len(list))
	if m.Try {
		value = nil
	}
	// First pass: the patterns.
	var variants []*typed.Pattern
	m.Cases = make([]*typed.Case, len(list))
	for i, k := range list {
		s, p := c.enter(), &all[i]
		p.checker = c
		m.Cases[i] = p.casePatterns(k.Pattern, value, exceptions)
		p.equations, p.localTypes = c.w.EquationsSince(s.equations), c.env.since(s.env)
		variants = append(variants, p.variants...)
		c.leave(s)
	}
	c.finalizeVariants(m.Cases, variants)
	c.watchVariants(variants)
	// An existential type may depend on the scrutinee's variables, so a GADT prevents generalization.
	if level > 0 && !slices.ContainsFunc(all, func(p pending) bool { return p.hasGADT }) {
		for i := range all {
			c.generalizeVars(all[i].vars, level)
		}
	}
	// Second pass: the guards and bodies.
	for i, k := range list {
		s, p := c.enter(), &all[i]
		for _, e := range p.equations {
			c.w.Assume(e)
		}
		for _, local := range p.localTypes {
			c.env.add(local)
		}
		c.w.TrustInferred()
		p.bindCase()
		if k.Guard != nil {
			if m.Cases[i].Pattern != nil && m.Cases[i].Exception != nil {
				fail(k.Pattern.Location(), "Mixing value and exception patterns under when-guards is not supported.")
			}
			m.Cases[i].Guard = c.exprBecause(k.Guard, c.w.Bool, "in a when-guard")
		}
		if _, refuted := k.Body.(*ast.Unreachable); !refuted {
			m.Cases[i].Body = c.expr(k.Body, m.Type)
		}
		c.leave(s)
	}
	m.Total = c.checkCases(m.Loc, m.Cases, value)
}

// casePatterns checks a case's pattern, for a value of type value, or for an
// exception if that is nil. If allowed, its alternatives may be exception patterns.
func (b *binder) casePatterns(p ast.Pattern, value *types.Type, exceptions bool) *typed.Case {
	if value == nil {
		return &typed.Case{Exception: b.pattern(p, b.w.Named(b.w.Exn))}
	}
	var list []ast.Pattern
	if exceptions {
		list = withExceptions(p)
	}
	if list == nil {
		return &typed.Case{Pattern: b.rootPattern(p, value)}
	}
	// Check the alternatives as one or-pattern, so that they bind the same variables. Then sort them
	// into those for values and those for exceptions.
	both := b.or(p.Location(), list, func(p ast.Pattern) *typed.Pattern {
		if e, ok := p.(*ast.ExceptionPattern); ok {
			return b.pattern(e.Pattern, b.w.Named(b.w.Exn))
		}
		return b.rootPattern(p, value)
	})
	k := &typed.Case{}
	for i, alternative := range both.Args {
		side := &k.Pattern
		if isException(list[i]) {
			side = &k.Exception
		}
		if *side == nil {
			*side = &typed.Pattern{Kind: typed.OrPattern, Loc: both.Loc, Type: alternative.Type}
		}
		(*side).Args = append((*side).Args, alternative)
	}
	return k
}

func isException(p ast.Pattern) bool {
	_, ok := p.(*ast.ExceptionPattern)
	return ok
}

// withExceptions returns the alternatives of p, with "exception" outermost in those
// that have it, or nil if none has.
func withExceptions(p ast.Pattern) (list []ast.Pattern) {
	switch p := p.(type) {
	case *ast.ExceptionPattern:
		return []ast.Pattern{p}
	case *ast.OrPattern:
		for _, alternative := range alternatives(p) {
			if inner := withExceptions(alternative); inner != nil {
				list = append(list, inner...)
			} else {
				list = append(list, alternative)
			}
		}
	case *ast.ConstraintPattern:
		for _, inner := range withExceptions(p.Pattern) {
			if !isException(inner) {
				inner = &ast.ConstraintPattern{Meta: p.Meta, Pattern: inner, Type: p.Type}
			}
			list = append(list, inner)
		}
	case *ast.OpenPattern:
		for _, inner := range withExceptions(p.Pattern) {
			if e, ok := inner.(*ast.ExceptionPattern); ok {
				list = append(list, &ast.ExceptionPattern{
					Meta:    e.Meta,
					Pattern: &ast.OpenPattern{Meta: p.Meta, Path: p.Path, Pattern: e.Pattern},
				})
			} else {
				list = append(list, &ast.OpenPattern{Meta: p.Meta, Path: p.Path, Pattern: inner})
			}
		}
	}
	if !slices.ContainsFunc(list, isException) {
		return nil
	}
	return list
}
