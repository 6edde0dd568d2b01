package types

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
)

// Matching a GADT constructor refines types for the length of one case. The constructor's result type
// is unified with the scrutinee's in a special mode: where an abstract type faces a different type,
// unification adds an equation between them instead of failing. The equation is stored on the abstract
// type's symbol, which from then on expands like an abbreviation. Equations form a stack, and a scope
// pops its own when it ends.
//
// An equation must not mention a unification variable, which could be bound later to anything. So such
// variables are first reified: each is bound to a fresh abstract type.
//
// Unification in this mode fails only if the types are provably different, since the check of
// exhaustiveness takes a failure to mean that the case cannot occur. Where the types might be equal
// but no equation can say so, it succeeds and learns nothing.

// An Equation tells what an abstract type is known to be.
type Equation struct {
	Sym  *Symbol
	Type *Type
	// Scope is the level of the pattern that it comes from, or 0.
	Scope int32
}

// UnifyPattern is [World.Unify] for the result of a GADT's constructor. Abstract
// types may gain equations, which last until [World.DropEquations]. The unknown
// types that they mention get the given scope.
func (w *World) UnifyPattern(got, want *Type, scope int32) *Mismatch {
	w.patternScope = scope
	defer func() { w.patternScope = 0 }()
	return w.Unify(got, want)
}

// hasEquations reports whether an equation holds, or a pattern may be adding one.
func (w *World) hasEquations() bool { return len(w.equations) > 0 || w.patternScope > 0 }

// Equations returns a mark for [World.DropEquations].
func (w *World) Equations() int { return len(w.equations) }

// DropEquations forgets the equations that were found since a mark.
func (w *World) DropEquations(mark int) {
	for _, s := range w.equations[mark:] {
		s.equation = nil
	}
	w.equations = w.equations[:mark]
}

// Assume makes e hold until [World.DropEquations]. Its type may mention the symbol's parameters.
func (w *World) Assume(e Equation) {
	e.Type = w.genericCopy(e.Type)
	e.Sym.equation = &e
	w.equations = append(w.equations, e.Sym)
}

// mentions reports whether t leads to s, through equations too.
func (w *World) mentions(t *Type, s *Symbol) (found bool) {
	var equal []*Type
	w.Walk(func(t *Type) bool {
		if t.Kind == Named && t.Sym.equation != nil {
			equal = append(equal, t.Sym.equation.Type)
		}
		found = found || t.Is(s)
		return !found
	}, t)
	return found || slices.ContainsFunc(equal, func(t *Type) bool { return w.mentions(t, s) })
}

// Existential returns a new abstract type, with a number after its name if that is taken.
func (w *World) Existential(name string, scope int32) *Symbol {
	n := w.abstractCounts[name]
	w.abstractCounts[name]++
	if n > 0 || name == "$" {
		name += strconv.Itoa(n)
	}
	return w.LocalType(name, scope)
}

// ResetExistentials restarts the numbering of [World.Existential].
func (w *World) ResetExistentials() { clear(w.abstractCounts) }

// LocalType returns a new locally abstract type.
func (w *World) LocalType(name string, scope int32) *Symbol {
	return w.NewSymbol(TypeSymbol, name, scope, &TypeDecl{Local: true})
}

// canEquate reports whether t is an abstract type that a pattern may define.
func canEquate(t *Type) bool { return t.Kind == Named && len(t.Args) == 0 && mayBeAnyType(t) }

// mayBeAnyType reports whether t might turn out to be any type: it is a variable, a locally abstract
// type, or a type that a signature has made abstract. A type that is declared with no definition in
// the current structure differs from all others.
func mayBeAnyType(t *Type) bool {
	if t.Kind != Named {
		return t.Kind == Var
	}
	d := t.Sym.Type()
	return d.Kind == ast.AbstractKind && (d.Local || t.Sym.subst != nil || d.Manifest != nil)
}

// couldBeReexport reports whether two declarations might be of one type.
func (w *World) couldBeReexport(a, b *TypeDecl) bool {
	// Of the arguments of constructors, only object types are told apart.
	compatible := func(x, y *Type) bool {
		x, y = x.Repr(), y.Repr()
		return len(a.Params) > 0 || x.Kind != Object || y.Kind != Object || !w.disjointObjects(x, y)
	}
	return a.Kind == b.Kind && a.Kind != ast.AbstractKind && len(a.Params) == len(b.Params) &&
		(a.Self.Repr().Sym.subst != nil || b.Self.Repr().Sym.subst != nil) &&
		slices.EqualFunc(a.Constructors, b.Constructors, func(x, y *Constructor) bool {
			return x.Name == y.Name && slices.EqualFunc(x.Args, y.Args, compatible)
		}) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y *Field) bool { return x.Name == y.Name })
}

// EquationsSince lists the equations that were found since a mark.
func (w *World) EquationsSince(mark int) (list []Equation) {
	for _, s := range w.equations[mark:] {
		list = append(list, *s.equation)
	}
	return list
}

// Probe runs f and undoes what it did. Meanwhile no type escapes its scope, so that
// [World.UnifyPattern] fails only on types that cannot be equal.
func (w *World) Probe(f func() bool) bool {
	defer func(was bool) { w.probing = was }(w.probing)
	defer w.Restore(w.Snapshot())
	w.probing = true
	return f()
}

// equate records that two different heads are equal. It fails if they cannot be.
func (w *World) equate(t1, t2 *Type) *Mismatch {
	if !mayBeAnyType(t1) && !mayBeAnyType(t2) &&
		(t1.Kind != Named || t2.Kind != Named || !w.couldBeReexport(t1.Sym.Type(), t2.Sym.Type())) {
		return &Mismatch{Got: t1, Want: t2}
	}
	if bad := w.reify(t1, t2); bad != nil {
		return bad
	}
	// Orient the equation so that t1 is the type to define. Of two candidates, take the newer.
	if !canEquate(t1) || canEquate(t2) && t2.Sym.Scope > t1.Sym.Scope {
		t1, t2 = t2, t1
	}
	if canEquate(t1) && !w.mentions(t2, t1.Sym) { // nothing can be learnt from a cycle
		w.Assume(Equation{t1.Sym, t2, w.patternScope})
	}
	return nil
}

// reify makes the variables of the types abstract: a pattern has shown that they
// stand for some types, but not for which.
func (w *World) reify(list ...*Type) *Mismatch {
	for _, v := range w.Variables(list...) {
		if v.Rigid {
			continue
		}
		s := w.Existential("$", w.patternScope)
		switch {
		case v.Kind == Var:
			if bad := w.bind(v, w.Named(s)); bad != nil {
				return bad
			}
		// From here on v is an open row. It is reified by making it a private row.
		case v.Level < s.Scope && !w.probing:
			return escape(v, s)
		default:
			row := *v.Row
			row.Private = s
			w.SetRow(v, &row)
		}
	}
	return nil
}

// disjointRows reports whether no instances of two Variant nodes can be equal.
func (w *World) disjointRows(t1, t2 *Type) bool {
	// lacks reports whether a has a tag present that b cannot have, or not with that argument.
	lacks := func(x, y *Type) bool {
		a, b := x.Row, y.Row
		return slices.ContainsFunc(a.Tags(), func(tag Tag) bool {
			other := b.Find(tag.Name)
			switch {
			case !tag.Present:
				return false
			case other == nil:
				return b.Closed
			case tag.Constant != other.Constant || len(tag.Args) != min(len(other.Args), 1):
				return true
			}
			return other.Present && len(tag.Args) > 0 && w.disjoint(tag.Args[0], other.Args[0])
		})
	}
	return w.eitherLacks(t1, t2, lacks)
}

// eitherLacks reports whether lacks holds of two row types, in either order.
func (w *World) eitherLacks(t1, t2 *Type, lacks func(a, b *Type) bool) bool {
	pair := [2]*Type{t1, t2}
	// On a recursive or deep type, give the safe answer: they might be equal.
	if slices.Contains(w.comparingRows, pair) || len(w.comparingRows) > 3 {
		return false
	}
	w.comparingRows = append(w.comparingRows, pair)
	defer func() { w.comparingRows = w.comparingRows[:len(w.comparingRows)-1] }()
	return lacks(t1, t2) || lacks(t2, t1)
}

// disjoint reports whether a and b are provably different.
func (w *World) disjoint(a, b *Type) bool {
	a, b = w.Expand(a), w.Expand(b)
	if a.Kind == Variant && b.Kind == Variant {
		return w.disjointRows(a, b)
	}
	return w.Probe(func() bool { return w.Unify(a, b) != nil })
}

// genericCopy returns a scheme for t that shares only its variables and rows.
func (w *World) genericCopy(t *Type) *Type {
	t = t.Repr()
	if t.Kind == Var || t.Kind == Variant || t.Kind == Object {
		return t
	}
	c := w.shallowCopy(t)
	c.Level = Generic
	c.Args = mapAll(t.Args, w.genericCopy)
	c.ambiguity = 0
	return c
}
