package types

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
)

// A Mismatch tells why two types do not unify.
type Mismatch struct {
	Got, Want *Type // the innermost parts that differ
	Why       string
	Cyclic    bool // Got is a variable that occurs in Want

	escaped *Type // what Got equals, by an equation
}

// Unifiable reports whether two types unify, and changes them only if they do.
func (w *World) Unifiable(a, b *Type) bool {
	s := w.Snapshot()
	if w.Unify(a, b) != nil {
		w.Restore(s)
		return false
	}
	w.Keep()
	return true
}

func isFlexible(t *Type) bool { return t.Kind == Var && !t.Rigid }

// Unify makes two types equal, or returns why it cannot.
func (w *World) Unify(t1, t2 *Type) *Mismatch {
	t1, t2 = t1.Repr(), t2.Repr()
	switch {
	case t1 == t2:
		return nil
	case isFlexible(t1):
		return w.bind(t1, t2)
	case isFlexible(t2):
		return w.bind(t2, t1)
	case t1.Kind == Named && t2.Is(t1.Sym) && len(t1.Args) == 0:
		w.merge(t1, t2)
		return nil
	}
	e1, e2 := w.Expand(t1), w.Expand(t2)
	if e1 == e2 {
		return nil
	}
	if isFlexible(e1) || isFlexible(e2) {
		return w.Unify(e1, e2)
	}
	if e1 != t1 || e2 != t2 {
		// A recursive abbreviation comes back to a pair that is being compared.
		if slices.ContainsFunc(w.comparing, func(p [2]*Type) bool { return sameNode(p[0], t1) && sameNode(p[1], t2) }) {
			return nil
		}
		w.comparing = append(w.comparing, [2]*Type{t1, t2})
		defer func(n int) { w.comparing = w.comparing[:n] }(len(w.comparing) - 1)
	}
	if bad := w.unifyHeads(e1, e2); bad != nil {
		if bad.Got == e1 && bad.Want == e2 {
			bad.Got, bad.Want = t1, t2
		}
		return bad
	}
	// As in OCaml, a type takes on the name of an abbreviation that it meets.
	if e1 == t1 {
		w.merge(t1.Repr(), t2.Repr())
	} else if e2 == t2 {
		w.merge(t2.Repr(), t1.Repr())
	}
	return nil
}

// merge makes from share the equal type to, where that is safe.
func (w *World) merge(from, to *Type) {
	if from == to || from.Pinned || from.IsVariable() || len(w.equations) > 0 || w.equating > 0 || w.IgnoreLabels ||
		from.Level == Generic || to.Level == Generic || to.Sym != nil && to.Sym.Scope > from.Level {
		return
	}
	if to.Kind == Named && from.Sym != to.Sym && len(to.Args) > 0 && w.occurs(from, to, true) {
		return
	}
	if w.Lower(to, from.Level) == nil && to.Repr() != from {
		w.link(from, to)
	}
}

// bind makes the variable v stand for t.
func (w *World) bind(v, t *Type) *Mismatch {
	if t.Kind == Var && !t.Rigid {
		if t.Name == "" && v.Name != "" {
			w.change(t).Name = v.Name
		}
	} else if w.occurs(v, t, false) {
		// It may occur only in an argument that an abbreviation drops, or guards.
		e := w.expandAround(v, t)
		if e == nil {
			return &Mismatch{Got: v, Want: t, Cyclic: true}
		}
		t = e
	}
	bad := w.Lower(t, v.Level)
	if bad != nil && bad.escaped != nil {
		return w.Unify(v, bad.escaped)
	}
	if bad == nil && t.Repr() != v {
		w.link(v, t)
	}
	return bad
}

// occurs reports whether the node v is in t. A cycle through a Variant counts only if asked.
func (w *World) occurs(v, t *Type, inVariants bool) bool {
	w.walks++
	return w.reaches(v, t, inVariants)
}

func (w *World) reaches(v, t *Type, inVariants bool) (found bool) {
	if t = t.Repr(); t == v {
		return true
	}
	if t.Level < v.Level || t.walked == w.walks {
		return false
	}
	t.walked = w.walks
	if t.Kind == Variant && inVariants {
		t.parts(func(part *Type) { found = found || w.reaches(v, part, true) })
		return found
	}
	for _, arg := range t.Args {
		if w.reaches(v, arg, inVariants) {
			return true
		}
	}
	return false
}

// expandAround returns t with enough abbreviations expanded that v does not occur
// in it, or nil. It returns v if t is just another name for v.
func (w *World) expandAround(v, t *Type) *Type {
	if t = t.Repr(); !w.occurs(v, t, false) {
		return t
	}
	if t = w.Expand(t); t == v || !w.occurs(v, t, false) {
		return t
	}
	c := w.node(t.Kind, t.Args...)
	c.Level, c.Label, c.Name, c.Names, c.Sym = t.Level, t.Label, t.Name, t.Names, t.Sym
	for i, arg := range t.Args {
		if c.Args[i] = w.expandAround(v, arg); c.Args[i] == nil || c.Args[i] == v {
			return nil
		}
	}
	return c
}

// unifyHeads unifies two nodes that are neither flexible variables nor abbreviations.
func (w *World) unifyHeads(t1, t2 *Type) *Mismatch {
	same := t1.Kind == t2.Kind && len(t1.Args) == len(t2.Args) && slices.Equal(t1.Names, t2.Names)
	switch {
	case !same || t1.Kind == Var:
		same = false
	case t1.Kind == Variant:
		return w.unifyRows(t1, t2)
	case t1.Kind == Arrow:
		same = t1.ArgLabel() == t2.ArgLabel() || w.IgnoreLabels && t1.Label != ast.Optional && t2.Label != ast.Optional
		if t1.Guessed != t2.Guessed {
			w.change(t1).Guessed, w.change(t2).Guessed = false, false
		}
	case t1.Kind == Named:
		same = t1.Sym == t2.Sym
	case t1.Kind == Package:
		same = w.samePackage(t1.Sym, t2.Sym)
	}
	if !same {
		if w.equating > 0 && w.equate(t1, t2) {
			return nil
		}
		return &Mismatch{Got: t1, Want: t2}
	}
	for i, arg := range t1.Args {
		if w.equating > 0 && t1.Kind == Named && t1.Sym.Type().Variance[i]&Injective == 0 {
			// Equal results say nothing of these arguments: add no equation.
			scope := w.equating
			w.equating = 0
			w.Unifiable(arg, t2.Args[i])
			w.equating = scope
		} else if bad := w.Unify(arg, t2.Args[i]); bad != nil {
			return bad
		}
	}
	return nil
}

func (w *World) samePackage(a, b *Symbol) bool {
	a, b = a.CanonicalModuleType(), b.CanonicalModuleType()
	return a == b || a.ModuleType() != nil && b.ModuleType() != nil && w.equivalent(a.ModuleType(), b.ModuleType()) == nil
}

// UnifyPattern is [World.Unify] for the result of a GADT's constructor. Abstract
// types may gain equations, which last until [World.DropEquations]. The unknown
// types that they mention get the given scope.
func (w *World) UnifyPattern(got, want *Type, scope int32) *Mismatch {
	w.equating = scope
	defer func() { w.equating = 0 }()
	return w.Unify(got, want)
}

// Equations returns a mark for [World.DropEquations].
func (w *World) Equations() int { return len(w.equations) }

// DropEquations forgets the equations that were found since a mark.
func (w *World) DropEquations(mark int) {
	for _, s := range w.equations[mark:] {
		s.equation = nil
	}
	w.equations = w.equations[:mark]
}

// equate records that two different heads are equal. It fails if they cannot be.
func (w *World) equate(t1, t2 *Type) bool {
	if !canEquate(t1) || canEquate(t2) && t2.Sym.Scope > t1.Sym.Scope {
		t1, t2 = t2, t1
	}
	if !canEquate(t1) {
		return couldHide(t1) || couldHide(t2) || t1.Kind == Named && t2.Kind == Named && couldBeReexport(t1.Sym.Type(), t2.Sym.Type())
	}
	if w.mentions(t2, t1.Sym) {
		return true // nothing can be learnt from a cycle
	}
	for _, v := range w.Variables(t2) {
		if isFlexible(v) {
			if w.bind(v, w.Named(w.Existential("$", w.equating))) != nil {
				return false
			}
		}
	}
	w.Assume(t1.Sym, t2)
	return true
}

// Assume makes the type s equal to t, which may mention its parameters, until
// [World.DropEquations].
func (w *World) Assume(s *Symbol, t *Type) {
	s.equation = w.genericCopy(t)
	w.equations = append(w.equations, s)
}

// mentions reports whether t leads to s, through equations too.
func (w *World) mentions(t *Type, s *Symbol) (found bool) {
	var equal []*Type
	w.Walk(func(t *Type) bool {
		if t.Kind == Named && t.Sym.equation != nil {
			equal = append(equal, t.Sym.equation)
		}
		found = found || t.Is(s)
		return !found
	}, t)
	return found || slices.ContainsFunc(equal, func(t *Type) bool { return w.mentions(t, s) })
}

// genericCopy returns a scheme for t that shares only its variables.
func (w *World) genericCopy(t *Type) *Type {
	if t = t.Repr(); t.Kind == Var || t.Kind == Variant {
		return t
	}
	c := w.node(t.Kind, mapAll(t.Args, w.genericCopy)...)
	c.Level, c.Label, c.Name, c.Names, c.Sym = Generic, t.Label, t.Name, t.Names, t.Sym
	return c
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
func canEquate(t *Type) bool { return len(t.Args) == 0 && couldHide(t) }

// couldHide reports whether t is abstract, and so might be any type.
func couldHide(t *Type) bool {
	if t.Kind != Named {
		return t.Kind == Var
	}
	d := t.Sym.Type()
	return d.Kind == ast.AbstractKind && (d.Local || t.Sym.Parent != nil || d.Manifest != nil)
}

// couldBeReexport reports whether two declarations might be of one type.
func couldBeReexport(a, b *TypeDecl) bool {
	return a.Kind == b.Kind && a.Kind != ast.AbstractKind && len(a.Params) == len(b.Params) &&
		(a.Self.Repr().Sym.Parent != nil || b.Self.Repr().Sym.Parent != nil) &&
		slices.EqualFunc(a.Constructors, b.Constructors, func(x, y *Constructor) bool { return x.Name == y.Name && len(x.Args) == len(y.Args) }) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y *Field) bool { return x.Name == y.Name })
}

// MoreGeneral reports whether specific is an instance of the scheme general.
// Variables of general that are not generic may be refined.
func (w *World) MoreGeneral(general, specific *Type) bool {
	level := w.Level
	w.Level = Generic - 1
	defer func() { w.Level = level }()
	return w.Unifiable(w.Instance(general), w.RigidInstance(specific))
}

// Equal reports whether two lists of generic types differ only in their variables' names.
func (w *World) Equal(a, b []*Type) bool {
	x, y := w.Tuple(nil, a...), w.Tuple(nil, b...)
	x.Level, y.Level = Generic, Generic
	return w.MoreGeneral(x, y) && w.MoreGeneral(y, x)
}

// An Equation tells what an abstract type is known to be.
type Equation struct {
	Sym  *Symbol
	Type *Type
}

// EquationsSince lists the equations that were found since a mark.
func (w *World) EquationsSince(mark int) (list []Equation) {
	for _, s := range w.equations[mark:] {
		list = append(list, Equation{s, s.equation})
	}
	return list
}
