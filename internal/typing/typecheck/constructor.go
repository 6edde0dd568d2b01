package typecheck

import (
	"cmp"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// This file checks the patterns of constructors.

// construct checks a constructor's pattern. It iterates on the last argument, so that a long list
// needs no stack; place is where the next typed node goes.
func (b *binder) construct(p *ast.ConstructPattern, want *types.Type) (first *typed.Pattern) {
	for place := &first; place != nil; {
		b.visit(p)
		k := b.findConstructor(&p.Path, want)
		k.Usage.Note(types.Mentioned)
		args, argTypes := b.constructorArguments(p, k, want)
		result := &typed.Pattern{
			Kind:        typed.ConstructPattern,
			Loc:         p.Loc,
			Type:        want,
			Constructor: k,
			Args:        make([]*typed.Pattern, len(args)),
		}
		*place, place = result, nil
		for i, arg := range args {
			if next, ok := arg.(*ast.ConstructPattern); ok && i == len(args)-1 && len(next.Attrs) == 0 {
				p = next
				want = argTypes[i]
				place = &result.Args[i]
			} else {
				result.Args[i] = b.pattern(arg, argTypes[i])
			}
		}
	}
	return first
}

// constructorArguments checks that k, which p has, builds values of type want, and
// returns p's arguments and their types.
func (b *binder) constructorArguments(
	p *ast.ConstructPattern, k *types.Constructor, want *types.Type,
) ([]ast.Pattern, []*types.Type) {
	arg := p.Arg
	var annotation ast.Type
	if constraint, ok := arg.(*ast.ConstraintPattern); ok && k.Inline != nil {
		fail(arg.Location(), "This form is not allowed as the type of the inlined record could escape.")
	} else if ok && (len(p.Vars) > 0 || len(k.Args) > 1) {
		arg, annotation = constraint.Pattern, constraint.Type
	} else if len(p.Vars) > 0 {
		fail(arg.Location(), "Existential types introduced in a constructor pattern\n"+
			"must be bound by a type constraint on the argument.")
	}
	args := arguments(p.Loc, k, arg, arg != nil, func(arg ast.Pattern) (parts []ast.Pattern) {
		switch arg := arg.(type) {
		case *ast.AnyPattern:
			if len(k.Args) == 0 {
				b.warn(warning.WildcardArgument, arg.Loc,
					"wildcard pattern given as argument to a constant constructor")
			}
			return slices.Repeat([]ast.Pattern{arg}, len(k.Args))
		case *ast.TuplePattern:
			for _, part := range arg.Parts {
				parts = append(parts, part.Pattern)
			}
			return parts
		}
		return []ast.Pattern{arg}
	})
	if result := k.Result.Repr(); k.GADT { // no equation can make it of another type constructor
		b.hasGADT = true
		b.unify(p.Loc, aPattern, b.w.Named(result.Sym, b.w.Vars(len(result.Args))...), want)
	}
	var taken map[*types.Symbol]bool // the types that k cannot have introduced
	if len(p.Vars) > 0 {
		taken = map[*types.Symbol]bool{}
		b.w.Walk(func(t *types.Type) bool { taken[t.Sym] = true; return true }, want)
	}
	argTypes, existential, bad := b.matchConstructor(k, want, k.GADT && b.noLocalTypes == "")
	if bad != nil {
		b.mismatch(p.Loc, aPattern, b.w.Instance(k.Result), want, bad)
	}
	if existential && b.noLocalTypes != "" {
		fail(p.Loc, "Existential types are not allowed in %s,\nbut the constructor %s introduces existential types.",
			b.noLocalTypes, quote(k.Name))
	}
	if annotation != nil {
		b.nameExistentials(p, annotation, argTypes, taken)
	}
	return args, argTypes
}

// nameExistentials checks the annotation in C (type a b) (x : t). Each name becomes an
// abbreviation for the unknown type that it faces.
func (b *binder) nameExistentials(
	p *ast.ConstructPattern, annotation ast.Type, argTypes []*types.Type, taken map[*types.Symbol]bool,
) {
	locals := b.bindLocalTypes(p.Vars)
	for _, s := range locals {
		s.Type().Manifest = b.w.Var()
	}
	whole := b.w.Tuple(nil, argTypes...)
	if len(argTypes) == 1 {
		whole = argTypes[0]
	}
	b.unify(p.Arg.Location(), aPattern, b.typ(annotation), whole)
	for i, s := range locals {
		t := s.Type().Manifest.Repr()
		if t.Kind != types.Named || t.Sym.Scope != s.Scope || !t.Sym.Type().Local || taken[t.Sym] {
			fail(p.Vars[i].Loc, "The local name %s can only be given to an existential variable\n"+
				"introduced by this GADT constructor.", quote(s.Name))
		}
		taken[t.Sym], t.Sym.Name = true, s.Name
	}
}

// matchConstructor learns that a value of type want was built by k, with equations if
// asked. It returns the types of the arguments, and whether some are existential.
func (c *checker) matchConstructor(
	k *types.Constructor, want *types.Type, equate bool,
) (args []*types.Type, existential bool, _ *types.Mismatch) {
	// Each existential variable is instantiated to a fresh abstract type, whose scope is the case.
	hidden := c.existentials(k)
	in := c.w.Instantiate()
	for _, v := range hidden {
		if v.Kind == types.Var {
			in.Set(v, c.w.Named(c.w.Existential("$"+cmp.Or(v.Name, k.Name), c.w.Level)))
		}
	}
	args, result := in.All(k.Args), in.Of(k.Result)
	for _, v := range in.All(hidden) {
		// An existential row becomes a private one.
		if v.Kind == types.Variant {
			v.Row.Private = c.w.Existential("$"+k.Name, c.w.Level)
		}
	}
	if equate {
		return args, len(hidden) > 0, c.w.UnifyPattern(result, want, c.w.Level)
	}
	return args, len(hidden) > 0, c.w.Unify(result, want)
}

// existentials lists the variables of k's arguments that its result does not have.
func (c *checker) existentials(k *types.Constructor) []*types.Type {
	if !k.GADT {
		return nil
	}
	return c.w.Variables(append([]*types.Type{k.Result}, k.Args...)...)[len(c.w.Variables(k.Result)):]
}
