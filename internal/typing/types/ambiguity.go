package types

import "iter"

// This file keeps inference from choosing between types that only an equation makes
// equal. What was known before a case began is as good as written down. But a node
// that a variable is bound to inside the case, and that then meets another type by
// way of an equation, could have been either: it may not leave that equation's scope.

// underEquations reports whether an equation from a pattern holds, and is not itself being found.
func (w *World) underEquations() bool {
	n := len(w.equations)
	return n > 0 && w.equations[n-1].equation.Scope > 0 && w.equating == 0 && !w.probing
}

// inferredCopy returns a node like t for the variable v alone to stand for.
func (w *World) inferredCopy(v, t *Type) *Type {
	if t.Kind == Var || t.Kind == Variant || t.Guessed || w.inferred[t] {
		return t
	}
	c := w.like(t)
	c.Level, c.Pinned = max(t.Level, v.Level), t.Pinned
	if w.inferred == nil {
		w.inferred = map[*Type]bool{}
	}
	w.inferred[c] = true
	return c
}

// meeting returns the scope of the equations that it takes to bring two nodes to one
// head, given that of all those on the way to their expansions.
func (w *World) meeting(t1, t2 *Type, scope int32) int32 {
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

// blur notes that two nodes are equal only by equations that have a scope.
func (w *World) blur(t1, t2 *Type, scope int32) *Mismatch {
	for _, t := range [...]*Type{t1.Repr(), t2.Repr()} {
		if !w.inferred[t] {
			continue
		}
		if t.Level < scope {
			return ambiguous(t)
		}
		w.change(t).ambiguity = max(t.ambiguity, scope)
	}
	return nil
}

func ambiguous(t *Type) *Mismatch { return &Mismatch{Got: t, Want: t, Ambiguous: true} }

// Settle takes the types that were inferred so far as known.
func (w *World) Settle() { w.inferred = nil }

// SettleIn is [World.Settle] for the parts of t, the type of a variable that is used.
func (w *World) SettleIn(t *Type) {
	if len(w.inferred) > 0 {
		w.Walk(func(part *Type) bool { delete(w.inferred, part); return true }, t)
	}
}

// SettlePattern is [World.Settle] after a pattern, whose own types are never ambiguous.
func (w *World) SettlePattern() {
	for t := range w.inferred {
		w.change(t).ambiguity = 0
	}
	w.Settle()
}
