package derive

import (
	"slices"

	"github.com/graft/graft/ast"
)

// This file builds the commonest nodes, at a fraction of the cost of a template.

// Meta returns the location that generated nodes have.
func (g *Generator) Meta() ast.Meta { return ast.Meta{Loc: g.Loc.Ghost()} }

// Constant returns the expression for a template with no holes, made only once.
func (g *Generator) Constant(template string) ast.Expr {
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

// App returns the call of f on args, or f if there are none.
func (g *Generator) App(f ast.Expr, args ...ast.Expr) ast.Expr {
	if len(args) == 0 {
		return f
	}
	call := &ast.Apply{Meta: g.Meta(), Fn: f, Args: make([]*ast.Arg, len(args))}
	batch := make([]ast.Arg, len(args))
	for i, arg := range args {
		batch[i].Value, call.Args[i] = arg, &batch[i]
	}
	return call
}

// Fun returns the function of params, or its body if there are none.
func (g *Generator) Fun(params []ast.Pattern, body ast.Expr) ast.Expr {
	if len(params) == 0 {
		return body
	}
	f := &ast.Function{Meta: g.Meta(), Params: make([]*ast.Param, len(params)), Body: body}
	for i, p := range params {
		f.Params[i] = &ast.Param{Loc: f.Loc, Pattern: p}
	}
	return f
}

// TuplePattern returns the pattern for a tuple of two parts or more.
func (g *Generator) TuplePattern(parts ...ast.Pattern) *ast.TuplePattern {
	tuple := &ast.TuplePattern{Meta: g.Meta(), Parts: make([]*ast.PatternPart, len(parts))}
	for i, p := range parts {
		tuple.Parts[i] = &ast.PatternPart{Pattern: p}
	}
	return tuple
}

// Variable returns a fresh variable, to bind and to use.
func (g *Generator) Variable(stem string) (ast.Pattern, ast.Expr) { return g.Named(g.Fresh(stem)) }

// Named returns a variable, to bind and to use.
func (g *Generator) Named(name ast.Name) (ast.Pattern, ast.Expr) {
	return &ast.VarPattern{Meta: g.Meta(), Name: name}, ast.NewIdent(name.Loc, name.Text)
}

// Variables returns n fresh variables.
func (g *Generator) Variables(stem string, n int) ([]ast.Pattern, []ast.Expr) {
	patterns, values := make([]ast.Pattern, n), make([]ast.Expr, n)
	for i := range n {
		patterns[i], values[i] = g.Variable(stem)
	}
	return patterns, values
}

// Chain joins steps from the right, so that the last is in tail position. Empty is
// the template for no steps.
func (g *Generator) Chain(steps []ast.Expr, empty string, join func(first, rest ast.Expr) ast.Expr) ast.Expr {
	if len(steps) == 0 {
		return g.Constant(empty)
	}
	e := steps[len(steps)-1]
	for _, step := range slices.Backward(steps[:len(steps)-1]) {
		e = join(step, e)
	}
	return e
}

// InOrder returns what build makes of values. OCaml leaves the order of a constructor's
// arguments open, so those that may have an effect are first bound to variables, from left
// to right. The last of them can stay in its place.
func (g *Generator) InOrder(values []ast.Expr, hasEffect func(i int) bool, build func([]ast.Expr) ast.Expr) ast.Expr {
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
	patterns, variables := g.Variables("part", len(effects))
	parts := slices.Clone(values)
	for k, i := range effects {
		parts[i] = variables[k]
	}
	e := build(parts)
	for k, i := range slices.Backward(effects) {
		e = g.Let(patterns[k], values[i], e)
	}
	return e
}

// Let returns let p = value in body.
func (g *Generator) Let(p ast.Pattern, value, body ast.Expr) ast.Expr {
	return &ast.Let{Meta: g.Meta(), Bindings: []*ast.Binding{{Meta: g.Meta(), Pattern: p, Value: value}}, Body: body}
}

// Sequence runs steps in order.
func (g *Generator) Sequence(steps []ast.Expr) ast.Expr {
	return g.Chain(steps, "()", func(first, rest ast.Expr) ast.Expr {
		return &ast.Sequence{Meta: g.Meta(), First: first, Rest: rest}
	})
}
