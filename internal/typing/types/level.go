package types

// Generalization is by levels, as in Rémy's algorithm and in OCaml. World.Level counts the definitions
// and scopes around the expression being checked, and a new node gets that level. When unification
// makes a type part of an older one, it lowers the type to the older level. So when a definition ends,
// the nodes that are still above the current level are shared with nothing in the environment, and can
// be made Generic with no scan of the environment. A type scheme is just a type with Generic nodes;
// instantiation copies those and shares the rest.
//
// Two invariants hold. A node's level is at least that of each of its parts, which lets a traversal
// stop at the first node that is low enough. And it is at least the Scope of the type constructor that
// the node names, so the same lowering detects a local type that escapes.
//
// Generic-1 serves as a level that is above all real ones, but is not copied by instantiation.
//
// Matching a GADT's constructor adds an equation to an abstract type, which holds only in the scope of
// that case (see equation.go). A node whose type depends on one has that scope as its ambiguity, and
// may not be lowered out of it. During [World.Probe], no scope is checked at all.
//
// A node is written through World.modify, so that a snapshot can undo it. World.descend bounds the
// depth of a recursion, and the caller decrements World.depth on the way out.

// Enter starts a definition whose type may be generalized.
func (w *World) Enter() { w.Level++ }

// Leave ends what [World.Enter] started.
func (w *World) Leave() { w.Level-- }

// Generalize makes the nodes of t that nothing outside the definition shares generic.
// It looks inside generic nodes, since an annotation may have made some early.
func (w *World) Generalize(t *Type) {
	w.walks++
	w.generalize(t)
}

func (w *World) generalize(t *Type) {
	t = w.repr(t)
	if t.Level > w.Level && t.walked != w.walks {
		t.walked = w.walks
		if t.Level != Generic {
			w.modify(t).Level = Generic
		}
		w.descend()
		t.parts(w.generalize)
		w.depth--
	}
}

// CanGeneralize reports whether t has a variable that [World.Generalize] would make generic.
func (w *World) CanGeneralize(t *Type) (found bool) {
	w.Walk(func(t *Type) bool {
		found = found || t.Level > w.Level && t.IsVariable()
		return !found && t.Level > w.Level
	}, t)
	return found
}

// LowerWeak brings the variables of t that are not generic down to a level, and leaves its other nodes
// alone. None of them can then be unified with a type that is newer than that level.
func (w *World) LowerWeak(t *Type, level int32) {
	for _, v := range w.Variables(t) {
		if v.Level != Generic && v.Level > level {
			w.modify(v).Level = level
		}
	}
}

// Lower brings t down to a level. It fails if t names a type that is not in scope there, has a rigid
// variable, or depends on an equation that does not hold there.
func (w *World) Lower(t *Type, level int32) (bad *Mismatch) {
	t = w.repr(t)
	// Its parts are no higher. This also ends the walk on a cyclic type.
	if t.Level <= level {
		return nil
	}
	// A rigid variable that is lowered would be shared with the outside, and so not be universal.
	if t.Rigid && !w.probing {
		return &Mismatch{Got: t, Want: t}
	}
	if t.self == ClassSelf {
		return &Mismatch{Got: t, Want: t, Why: selfEscapes}
	}
	if t.ambiguity > level && !w.probing {
		return ambiguous(t)
	}
	if t.Kind == Variant && t.Row.Private != nil && t.Row.Private.Scope > level && !w.probing {
		return escape(t, t.Row.Private)
	}
	// The constructor is not in scope at that level. That is no error if it can be expanded away.
	if t.Sym != nil && t.Sym.Scope > level && !w.probing {
		e := w.expand(t)
		// A package type may be spelled with the module type that its own abbreviates.
		if t.Kind == Package && t.Sym.CanonicalModuleType() != t.Sym {
			e = w.Package(t.Sym.CanonicalModuleType(), t.Names, t.Args)
		}
		if e == nil {
			return escape(t, t.Sym)
		}
		// The expansion holds only while the equation does, so it is handed back in the Mismatch.
		// Unification binds its variable to that, and leaves t alone. If t is only a part of the
		// type being lowered, there is no such way round, and the loop below links it.
		if t.Kind == Named && t.Sym.equation != nil {
			if t.Sym.equation.Scope > level && w.patternScope == 0 {
				return ambiguous(t)
			}
			return &Mismatch{Got: t, Want: t, escaped: e}
		}
		w.link(t, e)
		return w.Lower(e, level)
	}
	w.modify(t).Level = level
	// A row's name is only for printing: drop it rather than let it escape.
	if t.Row != nil && t.Row.Name != nil && t.Row.Name.Repr().Kind == Named &&
		t.Row.Name.Repr().Sym.Scope > level {
		row := *t.Row
		row.Name = nil
		t.Row = &row
	}
	w.descend()
	t.parts(func(part *Type) {
		if bad == nil {
			bad = w.Lower(part, level)
			if bad != nil && bad.escaped != nil {
				// The part is a local type that would escape: put what its equation gives in its place.
				w.link(part.Repr(), bad.escaped)
				bad = w.Lower(part, level)
			}
		}
	})
	w.depth--
	return bad
}

func escape(t *Type, s *Symbol) *Mismatch {
	what := "type constructor"
	if s.Kind == ModuleTypeSymbol {
		what = "module type"
	}
	return &Mismatch{Got: t, Want: t, Why: "The " + what + " " + Quote(s.String()) + " would escape its scope"}
}

// Weaken keeps the variables of t that are not covariant from being generalized.
// This is the relaxed value restriction.
func (w *World) Weaken(t *Type) {
	if !w.CanGeneralize(t) {
		return
	}
	seen := map[*Type]bool{} // whether it was seen in a dangerous place
	var visit func(t *Type, dangerous bool)
	visit = func(t *Type, dangerous bool) {
		t = t.Repr()
		// A position is dangerous if it is contravariant or invariant, or lies inside one that is. A
		// node is visited again only if it turns out to be in such a position.
		if was, ok := seen[t]; t.Level <= w.Level || ok && (was || !dangerous) {
			return
		}
		seen[t] = dangerous
		switch {
		case dangerous && t.IsVariable():
			w.Lower(t, w.Level)
		case t.Kind == Named:
			for i, v := range t.Sym.Type().Variance {
				if v&(Positive|Negative) != 0 {
					visit(t.Args[i], dangerous || v&Negative != 0)
				}
			}
		case t.Kind == Arrow:
			visit(t.Args[0], true)
			visit(t.Args[1], dangerous)
		default:
			t.parts(func(part *Type) { visit(part, dangerous || t.Kind == Package) })
		}
	}
	visit(t, false)
}

// Abstract replaces the locally abstract type s by the variable v in t.
func (w *World) Abstract(s *Symbol, v, t *Type) {
	w.Walk(func(part *Type) bool {
		if part.Is(s) {
			w.link(part, v)
			return false
		}
		return part.Level >= s.Scope
	}, t)
}
