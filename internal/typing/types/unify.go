package types

import (
	"slices"

	"github.com/graft/graft/ast"
)

// Unification is first-order and destructive: a variable is bound by turning its node into a link, as
// in union-find. Before that, the occurs check rejects a cycle, and the other type is lowered to the
// variable's level (level.go). A cycle is allowed if it goes through a polymorphic variant or an object.
//
// Abbreviations are expanded only at the head, and only when neither side is a variable, so that
// inferred types keep their short names. Since types can be recursive, equality is coinductive: a pair
// that is met again while it is being compared is taken to be equal.
//
// The same code has three modes. Normally, two different heads are an error. While a GADT pattern is
// unified (World.patternScope > 0), they may add an equation instead (equation.go). In a probe, scopes
// are not checked. A failure leaves the types partly unified; a caller that goes on afterwards takes a
// snapshot first.

// A Mismatch tells why two types do not unify.
type Mismatch struct {
	Got, Want *Type // the innermost parts that differ
	Why       string
	Method    string // Got and Want are the types of this method
	Cyclic    bool   // Got is a variable that occurs in Want
	Ambiguous bool   // Got would leave the scope of an equation that it depends on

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
	w.spend(1)
	t1, t2 = w.repr(t1), w.repr(t2)
	switch {
	case t1 == t2:
		return nil
	case isFlexible(t1):
		return w.bind(t1, t2)
	case isFlexible(t2):
		return w.bind(t2, t1)
	case t1.Kind == Named && t2.Is(t1.Sym) && len(t1.Args) == 0:
		return nil
	case t1.Kind == Named && t2.Is(t1.Sym) && w.patternScope == 0 && t1.Sym.Type().isInjectiveClass():
		return w.unifyHeads(t1, t2) // which saves going through all the methods
	}
	// Expand both heads, and find the innermost scope whose equations that takes. The running maximum
	// is kept for joinRows, further up the stack.
	before := w.usedScope
	w.usedScope = 0
	e1, e2 := w.Expand(t1), w.Expand(t2)
	scope := w.usedScope
	if scope > 0 {
		scope = w.equationScope(t1, t2, scope)
	}
	w.usedScope = max(before, scope)
	if e1 == e2 {
		return nil
	}
	// An abbreviation may stand for one of its arguments, as in type 'a id = 'a.
	if isFlexible(e1) || isFlexible(e2) {
		return w.Unify(e1, e2)
	}
	if e1 != t1 || e2 != t2 || (e1.Kind == Variant || e1.Kind == Object) && w.hasEquations() {
		// A recursive type comes back to a pair that is being compared.
		w.spend(len(w.comparing) / 16)
		if slices.ContainsFunc(w.comparing, func(p [2]*Type) bool { return sameNode(p[0], t1) && sameNode(p[1], t2) }) {
			return nil
		}
		w.comparing = append(w.comparing, [2]*Type{t1, t2})
		defer func(n int) { w.comparing = w.comparing[:n] }(len(w.comparing) - 1)
	}
	if bad := w.unifyHeads(e1, e2); bad != nil {
		// Report the types as they were written, rather than their expansions.
		if bad.Got == e1 && bad.Want == e2 {
			bad.Got, bad.Want = t1, t2
		}
		return bad
	}
	if scope > 0 && w.underEquations() {
		return w.markAmbiguous(t1, t2, scope)
	}
	// As in OCaml, a type takes on the name of an abbreviation that it meets.
	if e1 == t1 {
		w.merge(t1.Repr(), t2.Repr())
	} else if e2 == t2 {
		w.merge(t2.Repr(), t1.Repr())
	}
	return nil
}

// isInjectiveClass reports whether d is the type of the objects of a class, and determines all its arguments.
func (d *TypeDecl) isInjectiveClass() bool {
	return d.OfClass && !slices.ContainsFunc(d.Variance, func(v Variance) bool { return v&Injective == 0 })
}

// merge links from to the equal type to, so that they print alike and need no second comparison. It is
// optional, and is skipped where the link would be wrong or unwelcome: under an equation, which will
// end; under a quantifier; in a type scheme; or where it would make a cycle or let a name escape
// its scope.
func (w *World) merge(from, to *Type) {
	if from == to || from.Annotated || from.Identity().IsVariable() || from.Kind == Poly ||
		w.hasEquations() || w.IgnoreLabels || w.openPolys > 0 ||
		from.Level == Generic || to.Level == Generic || to.Sym != nil && to.Sym.Scope > from.Level {
		return
	}
	if to.Kind == Named && from.Sym != to.Sym && len(to.Args) > 0 && w.occurs(from, to, true) {
		w.nameVariant(from, to)
		return
	}
	if w.Lower(to, from.Level) == nil && to.Repr() != from {
		w.link(from, to)
	}
}

// nameVariant has t, if it is an exact variant type, written with a name that it cannot be a link to, because
// the arguments of the name lead back to t.
func (w *World) nameVariant(t, name *Type) {
	if t.Kind == Variant && t.Row.Static() && t.Row.Private == nil && w.Lower(name, t.Level) == nil {
		row := *t.Row
		row.Name = name
		w.SetRow(t, &row)
	}
}

// bind makes the variable v stand for t.
func (w *World) bind(v, t *Type) *Mismatch {
	if t.Kind == Var && !t.Rigid {
		// Keep the name that the user wrote, for messages.
		if t.Name == "" && v.Name != "" {
			w.modify(t).Name = v.Name
		}
	} else if w.occurs(v, t, false) {
		// It may occur only in an argument that an abbreviation drops, or guards.
		e := w.expandAround(v, t)
		if e == nil && w.patternScope > 0 {
			return w.reify(t, v) // the equation may hold of a recursive type
		} else if e == nil {
			return &Mismatch{Got: v, Want: t, Cyclic: true}
		}
		t = e
	}
	// Remember that this type was inferred inside a GADT case: see ambiguity.go.
	if w.underEquations() {
		t = w.inferredCopy(v, t)
	}
	bad := w.Lower(t, v.Level)
	// t is a local type that would escape, but an equation gives another type to use.
	if bad != nil && bad.escaped != nil {
		return w.Unify(v, bad.escaped)
	}
	if bad == nil && t.Repr() != v {
		w.link(v, t)
	}
	return bad
}

// occurs reports whether the node v is in t. A cycle through a Variant or an Object counts only if asked.
func (w *World) occurs(v, t *Type, inVariants bool) bool {
	w.walks++
	return w.reaches(v, t, inVariants)
}

// reaches is the traversal of the occurs check. The caller starts a new walk.
func (w *World) reaches(v, t *Type, inVariants bool) (found bool) {
	t = w.repr(t)
	if t == v {
		return true
	}
	// No part is above its parent's level, so a node below v's level cannot contain v.
	if t.Level < v.Level || t.walked == w.walks {
		return false
	}
	t.walked = w.walks
	w.descend()
	if w.depth == DeepType {
		w.countDeepCheck()
	}
	if t.Kind != Variant && t.Kind != Object {
		for _, arg := range t.Args {
			found = found || w.reaches(v, arg, inVariants)
		}
	} else if inVariants {
		t.parts(func(part *Type) { found = found || w.reaches(v, part, true) })
	}
	w.depth--
	return found
}

// expandAround returns t with enough abbreviations expanded that v does not occur
// in it, or nil. It returns v if t is just another name for v.
func (w *World) expandAround(v, t *Type) *Type {
	t = t.Repr()
	if !w.occurs(v, t, false) {
		return t
	}
	name := t
	t = w.Expand(t)
	if t == v || !w.occurs(v, t, false) {
		if t != name && !w.hasEquations() {
			w.nameVariant(t, name)
		}
		return t
	}
	c := w.shallowCopy(t)
	c.Level = t.Level
	for i, arg := range t.Args {
		c.Args[i] = w.expandAround(v, arg)
		if c.Args[i] == nil || c.Args[i] == v {
			return nil
		}
	}
	return c
}

// unifyHeads unifies two nodes that are neither flexible variables nor abbreviations. They must have
// the same head, and then their arguments are unified in pairs.
func (w *World) unifyHeads(t1, t2 *Type) *Mismatch {
	if t1.Kind == t2.Kind && (t1.Kind == Variant || t1.Kind == Package || t1.Kind == Object) {
		return w.unifyStructural(t1, t2)
	}
	if t1.Kind == Poly && t2.Kind == Poly {
		return w.unifyPolys(t1, t2)
	}
	same := t1.Kind == t2.Kind && len(t1.Args) == len(t2.Args) && slices.Equal(t1.Names, t2.Names)
	switch {
	// A variable that gets here is rigid, and equals only itself.
	case !same || t1.Kind == Var:
		same = false
	case t1.Kind == Arrow:
		// An arrow's labels are part of its head.
		same = t1.ArgLabel() == t2.ArgLabel() || w.IgnoreLabels && t1.Label != ast.Optional && t2.Label != ast.Optional
		// One side knows the real order of the parameters, so now both do.
		if t1.Guessed != t2.Guessed {
			w.modify(t1).Guessed, w.modify(t2).Guessed = false, false
		}
	case t1.Kind == Named, t1.Kind == Nil:
		same = t1.Sym == t2.Sym
	}
	if !same {
		if w.patternScope > 0 {
			return w.equate(t1, t2)
		}
		return &Mismatch{Got: t1, Want: t2}
	}
	for i, arg := range t1.Args {
		if w.patternScope > 0 && t1.Kind == Named && mayBeAnyType(t1) && t1.Sym.Type().Variance[i]&Injective == 0 {
			// Equal results say nothing of these arguments: add no equation.
			if bad := w.reify(arg, t2.Args[i]); bad != nil {
				return bad
			}
		} else if bad := w.Unify(arg, t2.Args[i]); bad != nil {
			return bad
		}
	}
	return nil
}

// unifyStructural unifies two Variant, Object or Package nodes. In a GADT's pattern,
// they may be equal for reasons that are hidden here.
func (w *World) unifyStructural(t1, t2 *Type) *Mismatch {
	unify := w.unifyRows
	switch t1.Kind {
	case Package:
		unify = w.unifyPackages
	case Object:
		unify = w.unifyObjects
	}
	if w.patternScope == 0 {
		return unify(t1, t2)
	}
	s := w.Snapshot() // a failure may come after some variables were bound
	bad := unify(t1, t2)
	if bad == nil {
		w.Keep()
		return nil
	}
	w.Restore(s)
	// The case is impossible only if the types surely differ. Otherwise accept it, and learn nothing.
	if t1.Kind == Variant && w.disjointRows(t1, t2) || t1.Kind == Object && w.disjointObjects(t1, t2) {
		return bad
	}
	return w.reify(t1, t2)
}

// MoreGeneral reports whether specific is an instance of the scheme general.
// Variables of general that are not generic may be refined.
func (w *World) MoreGeneral(general, specific *Type) bool {
	// Skolemize specific, and unify it with a fresh instance of general. Both are made at so high
	// a level that no weak variable can be bound to a rigid one, which it would have to lower.
	level, patternScope := w.Level, w.patternScope
	w.Level, w.patternScope = Generic-1, 0
	defer func() { w.Level, w.patternScope = level, patternScope }()
	return w.Unifiable(w.Instance(general), w.rigidInstance(specific))
}

// Equal reports whether two lists of generic types differ only in their variables' names.
func (w *World) Equal(a, b []*Type) bool {
	x, y := w.GenericTuple(a), w.GenericTuple(b)
	return w.MoreGeneral(x, y) && w.MoreGeneral(y, x)
}

// GenericTuple makes one type scheme of several.
func (w *World) GenericTuple(list []*Type) *Type {
	t := w.Tuple(nil, list...)
	t.Level = Generic
	return t
}
