package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file checks what type declarations claim.

// checkClosed rejects the variables of body that are neither generic yet nor in params.
func (c *checker) checkClosed(loc ast.Loc, params, body []*types.Type) {
	bound := map[*types.Type]bool{}
	for _, v := range c.w.Variables(params...) {
		bound[v] = true
	}
	for _, v := range c.w.Variables(body...) {
		if v.Level != types.Generic && !bound[v] {
			fail(loc, "A type variable is unbound in this type declaration.\nThe type %s is not a parameter.",
				c.show(v))
		}
	}
}

// checkCycles rejects an abbreviation that would expand for ever. A cycle may only
// go through a polymorphic variant or an object, and must come back with the same parameters.
func (c *checker) checkCycles(loc ast.Loc, s *types.Symbol, scope int32) {
	c.w.Refuel()
	d := s.Type()
	if d.Manifest == nil {
		return
	}
	// A depth-first search that expands abbreviations. guarded tells that the path has gone through a
	// polymorphic variant or an object, and open has the abbreviations that are being expanded.
	type state struct {
		node    *types.Type
		guarded bool
	}
	seen, open := map[state]bool{}, map[*types.Symbol]bool{}
	isParam := func(arg, param *types.Type) bool { return arg.Repr() == param.Repr() || param.Repr().Kind != types.Var }
	var visit func(t *types.Type, guarded bool)
	visit = func(t *types.Type, guarded bool) {
		t = t.Repr()
		if seen[state{t, guarded}] {
			return
		}
		seen[state{t, guarded}] = true
		switch {
		case t.Is(s) && !guarded:
			fail(loc, "The type abbreviation %s is cyclic", quote(s.Name))
		case t.Is(s) && !slices.EqualFunc(t.Args, d.Params, isParam):
			fail(loc, "This recursive type is not regular.\nThe type constructor %s is used as %s.", quote(s.Name),
				c.show(t))
		case t.Is(s):
		case t.Kind == types.Object:
			for _, arg := range t.Args {
				visit(arg, true)
			}
		case t.Kind == types.Variant:
			for _, tag := range t.Row.Tags() {
				for _, arg := range tag.Args {
					visit(arg, true)
				}
			}
		case t.Kind == types.Named && t.Sym.Type().Manifest != nil && !open[t.Sym] &&
			(len(t.Args) > 0 || t.Sym.Scope >= scope):
			// Even an argument that is dropped must be regular. A type of the group guards none of its own.
			inGroup := t.Sym.Scope == scope && t.Sym.Parent == nil
			for _, arg := range t.Args {
				visit(arg, guarded || !inGroup)
			}
			open[t.Sym] = true
			visit(c.w.Manifest(t), guarded)
			open[t.Sym] = false
		default:
			for _, arg := range t.Args {
				visit(arg, guarded)
			}
		}
	}
	visit(d.Manifest, false)
}

// checkTypeDecl settles the representation of s, and checks what d claims of it.
func (c *checker) checkTypeDecl(s *types.Symbol, d *ast.TypeDecl) {
	decl := s.Type()
	if decl.Unboxed {
		fields := decl.Fields
		ok := len(decl.Constructors) == 1 && len(decl.Constructors[0].Args) == 1
		if ok && decl.Constructors[0].Inline != nil {
			record := decl.Constructors[0].Inline.Type()
			ok = false
			fields = record.Fields
			record.Unboxed = true
		}
		if !ok && (len(fields) != 1 || fields[0].Mutable) {
			fail(d.Loc, "This type cannot be unboxed because it does not have exactly one immutable argument or field.")
		}
		for _, k := range decl.Constructors {
			c.checkSeparable(d.Loc, k)
		}
	}
	decl.Flat = decl.Kind == ast.RecordKind && !decl.Unboxed &&
		!slices.ContainsFunc(decl.Fields, func(f *types.Field) bool { return c.w.Shape(f.Type) != types.FloatShape })
	if decl.Immediate && (decl.Manifest != nil || decl.Kind != ast.AbstractKind) {
		// Shape would believe the attribute, so ask without it.
		decl.Immediate = false
		if c.w.Shape(c.w.Named(s, decl.Params...)) != types.IntShape {
			fail(d.Loc, "Types marked with the immediate attribute must be non-pointer types like \"int\" or \"bool\".")
		}
		decl.Immediate = true
	}
	if !c.provisional {
		c.checkVariance(d, decl)
		c.checkReexport(d.Loc, decl)
	}
}

func (c *checker) checkVariance(d *ast.TypeDecl, decl *types.TypeDecl) {
	declared := c.abstractType(d, 0).Type().Variance
	for i, v := range declared {
		if decl.Params[i].Repr().Kind != types.Var {
			v |= types.Invariant // what matters is how its variables are used
		}
		if !decl.Variance[i].Allows(v) {
			wrongVariance(d.Loc, i)
		}
	}
	c.checkDeducible(d.Loc, decl.Params, declared, decl, nil)
	for _, k := range decl.Constructors {
		if k.GADT {
			c.checkDeducible(d.Loc, k.Result.Repr().Args, declared, nil, k)
		}
	}
}

func wrongVariance(loc ast.Loc, i int) {
	fail(loc, "In this definition, expected parameter variances are not satisfied.\n"+
		"Parameter %d does not have its declared variance.", i+1)
}

func (c *checker) checkDeducible(
	loc ast.Loc, params []*types.Type, variance []types.Variance, d *types.TypeDecl, k *types.Constructor,
) {
	c.w.Refuel()
	if v := c.w.Undeducible(params, variance, d, k); v != nil {
		fail(loc, "In this definition, the type variable %s, or its variance,\n"+
			"cannot be deduced from the type parameters.", c.show(v))
	}
}

// checkSeparable rejects an unboxed constructor whose values may or may not be floats.
func (c *checker) checkSeparable(loc ast.Loc, k *types.Constructor) {
	arg := k.Args[0]
	if k.Inline != nil {
		arg = k.Inline.Type().Fields[0].Type
	}
	if !k.GADT || c.w.Shape(arg) != types.AnyShape {
		return
	}
	known := c.w.Variables(k.Result)
	hides := func(t *types.Type) bool {
		return t != nil && slices.ContainsFunc(c.w.Variables(t), func(v *types.Type) bool {
			return !slices.Contains(known, v)
		})
	}
	if hides(c.w.ExpandPrivate(arg)) && hides(c.w.Unbox(arg)) {
		fail(loc, "This type cannot be unboxed because\nit might contain both float and non-float values,\n"+
			"depending on the instantiation of an existential variable.")
	}
}

// checkReexport checks that a variant or record is like the type that it equals.
func (c *checker) checkReexport(loc ast.Loc, decl *types.TypeDecl) {
	if decl.Manifest == nil || decl.Kind == ast.AbstractKind {
		return
	}
	m := decl.Manifest.Repr()
	why := "The original is not a type constructor applied to the same parameters."
	if appliesToParams(decl) {
		why = c.w.DiffTypes(m.Sym, decl)
	}
	if why != "" {
		fail(loc, "This variant or record definition does not match that of type %s\n%s", c.show(m), why)
	}
}

// appliesToParams reports whether d equals a type constructor that is applied to d's parameters.
func appliesToParams(d *types.TypeDecl) bool {
	m := d.Manifest.Repr()
	return m.Kind == types.Named && slices.EqualFunc(m.Args, d.Params, func(a, b *types.Type) bool {
		return a.Repr() == b.Repr()
	})
}

// checkConstraints checks the uses that d makes of constrained types, now that those
// of its own group are known.
func (c *checker) checkConstraints(loc ast.Loc, d *types.TypeDecl) {
	var uses []*types.Type
	c.w.Walk(func(t *types.Type) bool {
		if t.Kind == types.Named && isConstrained(t.Sym.Type().Params) && t.Sym.Type().InlineIn == nil {
			uses = append(uses, t)
		}
		return true
	}, slices.Concat(d.Params, d.AllTypes())...)
	for _, t := range uses {
		c.w.Refuel()
		general, specific := c.w.GenericTuple(t.Sym.Type().Params), c.w.GenericTuple(t.Args)
		if !c.w.MoreGeneral(general, specific) {
			fail(loc, "Constraints are not satisfied in this type.\nType %s should be an instance of %s", c.show(t),
				c.show(c.w.Named(t.Sym, general.Args...)))
		}
	}
}
