package typecheck

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file checks "val" and "external".

// valueDecl checks and binds a value of a signature, or a primitive.
func (c *checker) valueDecl(d *ast.ValueDecl) *types.Symbol {
	if c.trusted {
		return c.deferValue(d)
	}
	before := c.pushWarnings(d.Attrs...)
	s := c.variable(d.Name, c.scheme(d.Type))
	c.warnings = before
	s.Loc = d.Loc
	s.Attrs = d.Attrs
	if v := s.Value(); len(d.Primitives) > 0 {
		v.Primitive = d.Primitives[0]
		if len(d.Primitives) > 1 {
			v.Native = d.Primitives[1]
		}
		written := d.Type
		if poly, ok := written.(*ast.PolyType); ok {
			written = poly.Type
		}
		for t, ok := written.(*ast.ArrowType); ok; t, ok = t.Result.(*ast.ArrowType) {
			v.Arity++
		}
		if v.Arity == 0 && (v.Primitive == "" || v.Primitive[0] != '%') {
			fail(d.Type.Location(), "External identifiers must be functions")
		}
	}
	c.env.add(s)
	return s
}

// maxPrimitiveArity is more than any primitive takes.
const maxPrimitiveArity = 8

// checkPrimitive rejects an external that names a built-in primitive of another arity.
func (c *checker) checkPrimitive(s *types.Symbol) {
	v := s.Value()
	if !strings.HasPrefix(v.Primitive, "%") || c.HasPrimitive(v.Primitive, v.Arity) {
		return
	}
	for arity := range maxPrimitiveArity {
		if c.HasPrimitive(v.Primitive, arity) {
			fail(s.Loc, "Wrong arity for builtin primitive %s", quote(v.Primitive))
		}
	}
}
