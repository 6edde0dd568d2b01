package types

import "iter"

// This file keeps inference from choosing between types that only a GADT equation makes equal. It is a
// simple form of OCaml's ambivalent types. Under a = int, the result of (if c then (x : a) else 0)
// could be a or int, and outside the case those differ.
//
// A type that was known before the case began counts as annotated, and is never ambiguous. A variable
// that is bound inside the case gets a private copy of the head node, which is recorded in
// World.inferred. If that node is later unified with another by way of an equation, its ambiguity
// field gets the equation's scope, and Lower refuses to take it below that scope.

// underEquations reports whether this is the body of a case whose pattern added an equation.
func (w *World) underEquations() bool {
	n := len(w.equations)
	return n > 0 && w.equations[n-1].equation.Scope > 0 && w.patternScope == 0 && !w.probing
}

// inferredCopy returns the node to bind v to in place of t: a copy that can be marked as ambiguous
// without affecting the other users of t.
func (w *World) inferredCopy(v, t *Type) *Type {
	if t.Kind == Var || t.Kind == Variant || t.Kind == Object || t.Guessed || w.inferred[t] {
		return t
	}
	c := w.shallowCopy(t)
	c.Level, c.Annotated = max(t.Level, v.Level), t.Annotated
	if w.inferred == nil {
		w.inferred = map[*Type]bool{}
	}
	w.inferred[c] = true
	return c
}

// equationScope returns the innermost scope among the equations that it takes to expand t1 and t2 to a
// common type. If their expansions never coincide it returns scope, which is that of the full
// expansions.
func (w *World) equationScope(t1, t2 *Type, scope int32) int32 {
	for a, upToA := range w.expansions(t1) {
		for b, upToB := range w.expansions(t2) {
			if sameNode(a, b) {
				return max(upToA, upToB)
			}
		}
	}
	return scope
}

// expansions yields each step of [World.Expand], with the scope of the equations used so far.
func (w *World) expansions(t *Type) iter.Seq2[*Type, int32] {
	return func(yield func(*Type, int32) bool) {
		for t, scope := t, int32(0); t != nil && yield(t, scope); t = w.expand(t) {
			if t.Kind == Named && t.Sym.equation != nil {
				scope = max(scope, t.Sym.equation.Scope)
			}
		}
	}
}

// markAmbiguous records that t1 and t2 are equal only by an equation of that scope. It fails if one of them was
// inferred and is already shared with the outside of the scope.
func (w *World) markAmbiguous(t1, t2 *Type, scope int32) *Mismatch {
	for _, t := range [...]*Type{t1.Repr(), t2.Repr()} {
		if !w.inferred[t] {
			continue
		}
		if t.Level < scope {
			return ambiguous(t)
		}
		w.modify(t).ambiguity = max(t.ambiguity, scope)
	}
	return nil
}

func ambiguous(t *Type) *Mismatch { return &Mismatch{Got: t, Want: t, Ambiguous: true} }

// TrustInferred makes the types that were inferred so far count as annotated.
func (w *World) TrustInferred() { w.inferred = nil }

// TrustInferredIn is [World.TrustInferred] for the parts of t, the type of a variable that is used.
func (w *World) TrustInferredIn(t *Type) {
	if len(w.inferred) > 0 {
		w.Walk(func(part *Type) bool { delete(w.inferred, part); return true }, t)
	}
}

// ClearAmbiguity is [World.TrustInferred] that also clears the marks of ambiguity. It is for the end of a
// pattern, whose own types are never ambiguous.
func (w *World) ClearAmbiguity() {
	for t := range w.inferred {
		w.modify(t).ambiguity = 0
	}
	w.TrustInferred()
}
