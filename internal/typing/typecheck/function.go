package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

func (c *checker) function(e *ast.Function, want *types.Type) typed.Expr {
	f := &typed.Function{Node: typed.Node{Loc: e.Loc, Type: want}}
	tailcalls := len(c.tailcalls)
	inFunctor := c.inFunctor
	sawGADT := c.sawGADT
	c.inFunctor, c.sawGADT = false, false
	c.params(e, f, e.Params, want)
	if c.sawGADT {
		c.checkArity(e, f, want)
	}
	c.inFunctor, c.sawGADT = inFunctor, sawGADT
	c.checkTailcalls(tailcalls, f)
	if len(f.Params) == 0 { // it had only types as parameters
		return f.Body
	}
	return f
}

// checkArity rejects a function that has all its parameters only by the equations of
// its patterns, since those are not matched until all are given.
func (c *checker) checkArity(e *ast.Function, f *typed.Function, want *types.Type) {
	t := want
	for range f.Params {
		t = c.w.Expand(t)
		if t.Kind == types.Var {
			c.w.Unify(t, c.w.Arrow(ast.Label{}, c.w.Var(), c.w.Var()))
		}
		t = t.Repr()
		if t.Kind != types.Arrow {
			fail(e.Loc, "The syntactic arity of the function doesn't match the type constraint:\n"+
				"This function has %d syntactic arguments, but its type is constrained to\n  %s.",
				len(f.Params), c.show(want))
		}
		t = t.Args[1]
	}
}

// checkErasable warns of an optional parameter that no unlabelled one follows in rest.
func (c *checker) checkErasable(p ast.Pattern, rest *types.Type) {
	rest = c.w.Expand(rest)
	for rest.Kind == types.Arrow && rest.Label != ast.NoLabel {
		rest = c.w.Expand(rest.Args[1])
	}
	if rest.Kind != types.Arrow && rest.Kind != types.Var {
		c.warn(warning.UnerasableOptional, p.Location(), "this optional argument cannot be erased.")
	}
}

// params checks the remaining parameters of e and then its body, against want, and adds them to f.
// Each parameter opens a scope, for its variables and equations, around all that follows.
func (c *checker) params(e *ast.Function, f *typed.Function, params []*ast.Param, want *types.Type) {
	if len(params) == 0 {
		c.functionBody(e, f, want)
		return
	}
	p := params[0]
	if p.TypeName != nil {
		// (type a) is abstract in the rest of the function, and a fresh variable outside it.
		_, t := c.withLocalTypes([]ast.Name{*p.TypeName}, func() *types.Type {
			t := c.w.Var()
			c.params(e, f, params[1:], t)
			return t
		})
		c.expectType(e, t, want)
		return
	}
	paramType, resultType := c.splitArrow(e, f, p.Label, want)
	param, inner := &typed.Param{Loc: p.Loc, Type: paramType}, paramType
	if p.Default != nil {
		// The caller passes an option, and the pattern sees what is inside.
		inner = c.w.Var()
		c.w.Unify(c.w.Named(c.w.Option, inner), paramType)
		expected := inner
		if constraint, ok := p.Pattern.(*ast.ConstraintPattern); ok {
			expected = c.typ(constraint.Type)
			c.unify(constraint.Loc, aPattern, expected, inner)
		}
		param.Default = c.expr(p.Default, expected)
	}
	f.Params = append(f.Params, param)
	s := c.enter()
	b := binder{checker: c}
	param.Pattern = b.rootPattern(p.Pattern, inner)
	c.finalizeVariants([]*typed.Case{{Pattern: param.Pattern}}, b.variants)
	b.bindCase()
	c.sawGADT = c.sawGADT || c.w.Equations() > s.equations
	c.params(e, f, params[1:], resultType)
	c.leave(s)
	if p.Label.Kind == ast.Optional {
		c.checkErasable(p.Pattern, resultType)
	}
	param.Total = c.checkPattern(p.Loc, param.Pattern)
}

// bindCase puts the variables of a case or a parameter in scope.
func (b *binder) bindCase() {
	b.bindAll()
	for i, v := range b.vars {
		if slices.Contains(b.aliases, v) {
			b.warnIfUnused(warning.UnusedVariable, b.vars[i:i+1])
		} else {
			b.warnIfUnused(warning.UnusedStrict, b.vars[i:i+1])
		}
	}
}

// splitArrow returns the parameter and the result of want, which must be a function's type.
func (c *checker) splitArrow(
	e *ast.Function, f *typed.Function, label ast.Label, want *types.Type,
) (param, result *types.Type) {
	t := c.w.Expand(want)
	if t.Kind == types.Var && !t.Rigid {
		param = c.w.Var()
		if label.Kind == ast.Optional {
			param = c.w.Named(c.w.Option, param)
		}
		t = c.w.Arrow(label, param, c.w.Var())
		c.w.Unify(t, want)
	} else if c.w.Equations() > 0 {
		c.expectType(e, t, want) // an equation may make it ambiguous
	}
	switch {
	case t.Kind == types.Arrow && t.ArgLabel() == label:
	case t.Kind == types.Arrow:
		have := "is not labeled"
		if label.Kind != ast.NoLabel {
			have = "is labeled " + quote(labelText(label))
		}
		if t.Label != ast.NoLabel {
			have += "\ninstead of being labeled " + quote(labelText(t.ArgLabel()))
		} else {
			have += " instead of being unlabeled"
		}
		fail(e.Loc, "This function should have type %s\nbut its first argument %s", c.show(want), have)
	case len(f.Params) > 0:
		fail(e.Loc, "This function expects too many arguments, it should have type\n%s", c.show(f.Type))
	default:
		fail(e.Loc, "This expression should not be a function, the expected type is\n%s", c.show(want))
	}
	return t.Args[0], t.Args[1]
}

// functionBody checks what follows the parameters of e: a body or cases, perhaps with a type.
func (c *checker) functionBody(e *ast.Function, f *typed.Function, want *types.Type) {
	t := want
	if a := e.Result; a != nil && a.Coerce {
		body := e.Body
		if body == nil {
			body = &ast.Function{Meta: e.Cases.Meta, Cases: e.Cases}
		}
		f.Body = c.coerce(body, a.From, a.Type, body.Location())
		c.expectType(body, f.Body.Base().Type, want)
		return
	} else if a != nil {
		t = c.typ(a.Type)
	}
	if e.Cases == nil && e.Result == nil {
		f.Body = c.expr(e.Body, t)
		return
	}
	if e.Cases == nil {
		f.Body = c.argument(e.Body, t)
		c.expectType(e.Body, t, want)
		return
	}
	// "function cases" is "fun param -> match param with cases".
	before := c.pushWarnings(e.Cases.Attrs...)
	paramType, resultType := c.splitArrow(e, f, ast.Label{}, t)
	param := c.variable(ast.Name{Text: "param"}, paramType)
	f.Params = append(f.Params, &typed.Param{Type: paramType, Pattern: variablePattern(param), Total: true})
	match := &typed.Match{
		Node:  typed.Node{Loc: e.Cases.Loc, Type: resultType},
		Value: &typed.Ident{Node: typed.Node{Loc: e.Loc, Type: paramType}, Sym: param},
	}
	c.cases(match, e.Cases.Cases, false, 0)
	f.Body, c.warnings = match, before
	annotate(f, e.Cases.Attrs)
	c.expectType(e, t, want)
}

func variablePattern(s *types.Symbol) *typed.Pattern {
	return &typed.Pattern{
		Kind: typed.BindPattern,
		Loc:  s.Loc,
		Type: s.Value().Type,
		Sym:  s,
		Args: []*typed.Pattern{typed.Any},
	}
}

// letOp checks binding operators as the calls that they stand for.
func (c *checker) letOp(e *ast.LetOp, want *types.Type) typed.Expr {
	arrow := func(param, result *types.Type) *types.Type { return c.w.Arrow(ast.Label{}, param, result) }
	call := func(b *ast.OpBinding, left, right, result *types.Type) *typed.Apply {
		op := &ast.Ident{Meta: ast.Meta{Loc: b.Op.Loc}, Path: ast.NewPath(b.Op.Loc, b.Op.Text)}
		return &typed.Apply{
			Node: typed.Node{Loc: e.Loc, Type: result},
			Fn:   c.expr(op, arrow(left, arrow(right, result))),
		}
	}
	// let* p = a and* q = b in e is ( let* ) (( and* ) a b) (fun (p, q) -> e). The operators are
	// checked first, from the outside in, to give the operands their expected types.
	operand, body := c.w.Var(), arrow(c.w.Var(), c.w.Var())
	let := call(e.Let, operand, body, c.w.Var())
	let.Args = make([]typed.Expr, 2)
	rights, results := make([]*types.Type, len(e.Ands)), make([]*types.Type, len(e.Ands))
	ands := make([]*typed.Apply, len(e.Ands))
	for i, and := range slices.Backward(e.Ands) {
		left := c.w.Var()
		rights[i], results[i] = c.w.Var(), operand
		ands[i] = call(and, left, rights[i], c.w.Var())
		operand = left
	}
	// The operands are evaluated in the order that they are written.
	var values []*typed.Binding
	evaluate := func(e typed.Expr) typed.Expr {
		v := c.variable(ast.Name{Text: "operand"}, e.Base().Type)
		values = append(values, &typed.Binding{Pattern: variablePattern(v), Value: e, Total: true})
		return &typed.Ident{Node: *e.Base(), Sym: v}
	}
	let.Args[0] = evaluate(c.expr(e.Let.Value, operand))
	pattern := e.Let.Pattern
	for i, and := range e.Ands {
		ands[i].Args = []typed.Expr{let.Args[0], evaluate(c.expr(and.Value, rights[i]))}
		c.unify(ast.Span(e.Let.Loc.Start(), and.Loc.End()), phrasing{
			has:    "These bindings have type",
			wanted: "but bindings were expected of type",
		}, ands[i].Type, results[i])
		let.Args[0] = evaluate(ands[i])
		pattern = &ast.TuplePattern{
			Meta:  ast.Meta{Loc: e.Let.Loc.Ghost()},
			Parts: []*ast.PatternPart{{Pattern: pattern}, {Pattern: and.Pattern}},
		}
	}
	let.Args[1] = c.function(&ast.Function{
		Meta:   ast.Meta{Loc: e.Loc},
		Params: []*ast.Param{{Loc: e.Body.Location(), Pattern: pattern}},
		Body:   e.Body,
	}, body)
	return &typed.Let{Node: c.expectType(e, let.Type, want), Item: &typed.Define{Bindings: values}, Body: let}
}
