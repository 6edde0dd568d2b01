package deriving

import (
	"slices"

	"github.com/graft/graft/ast"
)

// This file builds the commonest nodes, at a fraction of the cost of a template.

func (g *generator) meta() ast.Meta { return ast.Meta{Loc: g.Loc.Ghost()} }

// constant returns the expression for a template with no holes, made only once.
func (g *generator) constant(template string) ast.Expr {
	e, ok := g.constants[template]
	if !ok {
		e = g.Expr(template)
		if g.constants == nil {
			g.constants = map[string]ast.Expr{}
		}
		g.constants[template] = e
	}
	return e
}

// app returns the call of f on args, or f if there are none.
func (g *generator) app(f ast.Expr, args ...ast.Expr) ast.Expr {
	if len(args) == 0 {
		return f
	}
	call, batch := &ast.Apply{Meta: g.meta(), Fn: f, Args: make([]*ast.Arg, len(args))}, make([]ast.Arg, len(args))
	for i, arg := range args {
		batch[i].Value, call.Args[i] = arg, &batch[i]
	}
	return call
}

// fun returns the function of params, or its body if there are none.
func (g *generator) fun(params []ast.Pattern, body ast.Expr) ast.Expr {
	if len(params) == 0 {
		return body
	}
	f := &ast.Function{Meta: g.meta(), Params: make([]*ast.Param, len(params)), Body: body}
	for i, p := range params {
		f.Params[i] = &ast.Param{Loc: f.Loc, Pattern: p}
	}
	return f
}

func (g *generator) tuplePattern(parts ...ast.Pattern) *ast.TuplePattern {
	tuple := &ast.TuplePattern{Meta: g.meta(), Parts: make([]*ast.PatternPart, len(parts))}
	for i, p := range parts {
		tuple.Parts[i] = &ast.PatternPart{Pattern: p}
	}
	return tuple
}

// variable returns a fresh variable, to bind and to use.
func (g *generator) variable(stem string) (ast.Pattern, ast.Expr) { return g.named(g.Fresh(stem)) }

func (g *generator) named(name ast.Name) (ast.Pattern, ast.Expr) {
	return &ast.VarPattern{Meta: g.meta(), Name: name}, ast.NewIdent(name.Loc, name.Text)
}

// variables returns n fresh variables.
func (g *generator) variables(stem string, n int) ([]ast.Pattern, []ast.Expr) {
	patterns, values := make([]ast.Pattern, n), make([]ast.Expr, n)
	for i := range n {
		patterns[i], values[i] = g.variable(stem)
	}
	return patterns, values
}

// chain joins steps from the right, so that the last is in tail position. Empty is
// the template for no steps.
func (g *generator) chain(steps []ast.Expr, empty string, join func(g *generator, first, rest ast.Expr) ast.Expr) ast.Expr {
	if len(steps) == 0 {
		return g.constant(empty)
	}
	e := steps[len(steps)-1]
	for _, step := range slices.Backward(steps[:len(steps)-1]) {
		e = join(g, step, e)
	}
	return e
}

// inOrder returns what build makes of values. OCaml leaves the order of a constructor's
// arguments open, so those that may have an effect are first bound to variables, from left
// to right. The last of them can stay in its place.
func (g *generator) inOrder(values []ast.Expr, hasEffect func(i int) bool, build func([]ast.Expr) ast.Expr) ast.Expr {
	var effects []int
	for i := range values {
		if hasEffect(i) {
			effects = append(effects, i)
		}
	}
	if len(effects) < 2 {
		return build(values)
	}
	effects = effects[:len(effects)-1]
	patterns, variables := g.variables("part", len(effects))
	parts := slices.Clone(values)
	for k, i := range effects {
		parts[i] = variables[k]
	}
	e := build(parts)
	for k, i := range slices.Backward(effects) {
		e = g.let(patterns[k], values[i], e)
	}
	return e
}

func (g *generator) let(p ast.Pattern, value, body ast.Expr) ast.Expr {
	return &ast.Let{Meta: g.meta(), Bindings: []*ast.Binding{{Meta: g.meta(), Pattern: p, Value: value}}, Body: body}
}

// sequence runs steps in order.
func (g *generator) sequence(steps []ast.Expr) ast.Expr {
	return g.chain(steps, "()", func(g *generator, first, rest ast.Expr) ast.Expr {
		return &ast.Sequence{Meta: g.meta(), First: first, Rest: rest}
	})
}
