package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A program uses little of the library, which is known to be well typed. So there a
// function or a declaration is checked only when its type or its code is asked for.

// deferCheck returns a function that runs check, at any time, in the environment and at the level of now.
func (c *checker) deferCheck(check func(*checker)) func() {
	p := c.Program
	level := c.w.Level
	then := c.env.freeze()
	return func() {
		p.inLibrary("", then, func(c *checker) error {
			c.w.Level, c.trusted = level, false
			check(c)
			return nil
		})
	}
}

// deferValue binds a value of a signature, or a primitive.
func (c *checker) deferValue(d *ast.ValueDecl) *types.Symbol {
	s := c.symbol(types.ValueSymbol, d.Name, nil)
	s.Loc, s.Attrs = d.Loc, d.Attrs
	s.Defer(c.deferCheck(func(c *checker) { s.Define(c.valueDecl(d).Value()) }), len(d.Primitives) > 0)
	c.env.add(s)
	return s
}

// deferFunctions binds the functions of an item. It returns nil if that has anything else.
func (c *checker) deferFunctions(item *ast.ValueItem) *typed.Deferred {
	if slices.ContainsFunc(item.Bindings, func(b *ast.Binding) bool {
		_, isVariable := b.Pattern.(*ast.VarPattern)
		_, isFunction := b.Value.(*ast.Function)
		return !isVariable || !isFunction
	}) {
		return nil
	}
	result := &typed.Deferred{}
	check := c.deferCheck(func(c *checker) {
		c.topLevel(func() {
			var vars []*types.Symbol
			result.Define, vars = c.define(item.Rec, item.Bindings, true)
			for i, s := range result.Syms {
				s.Define(vars[i].Value())
			}
		})
	})
	for _, b := range item.Bindings {
		s := c.symbol(types.ValueSymbol, b.Pattern.(*ast.VarPattern).Name, nil)
		s.Defer(check, false)
		result.Syms = append(result.Syms, s)
	}
	for _, s := range result.Syms {
		c.env.add(s)
	}
	return result
}
