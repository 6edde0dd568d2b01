package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// approximate returns what the syntax of e tells of its type, for its recursive uses.
func (c *checker) approximate(e ast.Expr) *types.Type {
	switch e := e.(type) {
	case *ast.Constraint:
		return c.approximateType(e.Type)
	case *ast.Let:
		return c.approximate(e.Body)
	case *ast.Sequence:
		return c.approximate(e.Rest)
	case *ast.If:
		return c.approximate(e.Then)
	case *ast.Try:
		return c.approximate(e.Body)
	case *ast.Match:
		return c.approximate(e.Cases[0].Body)
	case *ast.Function:
		var t *types.Type
		switch {
		case slices.ContainsFunc(e.Params, func(p *ast.Param) bool { return p.TypeName != nil }):
			return c.w.Var()
		case e.Result != nil:
			t = c.approximateType(e.Result.Type)
		case e.Cases != nil:
			t = c.w.Arrow(ast.Label{}, c.w.Var(), c.approximate(e.Cases.Cases[0].Body))
		default:
			t = c.approximate(e.Body)
		}
		for _, p := range slices.Backward(e.Params) {
			t = c.approximateArrow(p.Label, t)
			if known, ok := p.Pattern.(*ast.ConstraintPattern); ok && p.Default == nil {
				c.w.Unify(t.Args[0], c.approximateType(known.Type))
			} else if ok {
				t.Args[0] = c.w.Named(c.w.Option, c.approximateType(known.Type))
			}
		}
		return t
	}
	return c.w.Var()
}

func (c *checker) approximateArrow(label ast.Label, result *types.Type) *types.Type {
	param := c.w.Var()
	if label.Kind == ast.Optional {
		param = c.w.Named(c.w.Option, param)
	}
	return c.w.Arrow(label, param, result)
}

func (c *checker) approximateType(t ast.Type) *types.Type {
	switch t := t.(type) {
	case *ast.ArrowType:
		return c.approximateArrow(t.Label, c.approximateType(t.Result))
	case *ast.NamedType:
		s := c.find(types.TypeSymbol, &t.Path)
		params := c.w.Instantiate().All(s.Type().Params)
		for i, arg := range t.Args[:min(len(t.Args), len(params))] {
			c.w.Unifiable(params[i], c.approximateType(arg))
		}
		return c.w.Named(s, params...)
	case *ast.TupleType:
		return c.tupleType(t, c.approximateType)
	}
	return c.w.Var()
}
