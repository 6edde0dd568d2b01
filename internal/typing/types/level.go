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
			w.change(t).Level = Generic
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

// LowerWeak keeps the weak variables of t from mentioning types newer than a level.
func (w *World) LowerWeak(t *Type, level int32) {
	for _, v := range w.Variables(t) {
		if v.Level != Generic && v.Level > level {
			w.change(v).Level = level
		}
	}
}

// Lower brings t down to a level. It fails if t names a type that is not in scope there.
func (w *World) Lower(t *Type, level int32) (bad *Mismatch) {
	t = w.repr(t)
	if t.Level <= level {
		return nil
	}
	// A rigid variable that is lowered would be shared with the outside, and so not be universal.
	if t.Rigid && !w.probing {
		return &Mismatch{Got: t, Want: t}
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
		if t.Kind == Package && t.Sym.CanonicalModuleType() != t.Sym {
			e = w.Package(t.Sym.CanonicalModuleType(), t.Names, t.Args)
		}
		if e == nil {
			return escape(t, t.Sym)
		}
		// The expansion holds only while the equation does, so t itself must not become a link. The
		// caller gets it in the Mismatch, and decides.
		if t.Kind == Named && t.Sym.equation != nil {
			if t.Sym.equation.Scope > level && w.equating == 0 {
				return ambiguous(t)
			}
			return &Mismatch{Got: t, Want: t, escaped: e}
		}
		w.link(t, e)
		return w.Lower(e, level)
	}
	w.change(t).Level = level
	// A row's name is only for printing: drop it rather than let it escape.
	if t.Kind == Variant && t.Row.Name != nil && t.Row.Name.Repr().Kind == Named && t.Row.Name.Repr().Sym.Scope > level {
		row := *t.Row
		row.Name = nil
		t.Row = &row
	}
	w.descend()
	t.parts(func(part *Type) {
		if bad == nil {
			bad = w.Lower(part, level)
			if bad != nil && bad.escaped != nil {
				// The type is known by an equation, which holds only for now.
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

// An Instantiation copies the generic nodes of type schemes, each once. It is good
// until any other operation on types.
type Instantiation struct {
	w     *World
	rigid bool
}

// Instantiate starts an instantiation.
func (w *World) Instantiate() Instantiation {
	w.copies++
	return Instantiation{w: w}
}

// Instance returns a fresh instance of a scheme.
func (w *World) Instance(t *Type) *Type { return w.Instantiate().Of(t) }

// RigidInstance returns an instance of a scheme whose variables cannot be refined.
func (w *World) RigidInstance(t *Type) *Type {
	w.copies++
	return Instantiation{w, true}.Of(t)
}

// Set decides what a generic node becomes.
func (in Instantiation) Set(generic, t *Type) {
	generic = generic.Repr()
	generic.copy, generic.copied = t, in.w.copies
}

// All returns the instances of several types.
func (in Instantiation) All(list []*Type) []*Type { return mapAll(list, in.Of) }

// Of returns the instance of t.
func (in Instantiation) Of(t *Type) *Type {
	t = in.w.repr(t)
	if t.Level != Generic {
		return t
	}
	// The stamp makes t.copy valid for this instantiation alone, which keeps sharing and cycles with
	// no table and no cleaning up.
	if t.copied == in.w.copies {
		return t.copy
	}
	c := in.w.node(t.Kind, t.Args...)
	t.copy, t.copied = c, in.w.copies
	if t.Kind == Var {
		c.Rigid = in.rigid
		return c
	}
	c.Label = t.Label
	c.Guessed = t.Guessed
	c.Name = t.Name
	c.Names = t.Names
	c.Sym = t.Sym
	c.ambiguity = t.ambiguity
	in.w.descend()
	for i, arg := range c.Args {
		c.Args[i] = in.Of(arg)
	}
	if t.Kind == Variant {
		c.Row, c.Rigid = t.Row.mapTypes(in.Of), in.rigid && t.IsVariable()
	}
	in.w.depth--
	return c
}

// Apply returns body with args in the place of params.
func (w *World) Apply(params []*Type, body *Type, args []*Type) *Type {
	in := w.Instantiate()
	var constrained []int
	for i, param := range params {
		// A parameter is usually a variable of its own. One with a constraint is any type.
		if p := param.Repr(); p.Kind == Var && p.copied != w.copies {
			in.Set(p, args[i])
		} else {
			constrained = append(constrained, i)
		}
	}
	if constrained == nil {
		return in.Of(body)
	}
	body, params = in.Of(body), in.All(params)
	for _, i := range constrained {
		// The arguments are known to fit. This only names their parts.
		w.bindParts(params[i], args[i])
	}
	return body
}

// bindParts links the variables of a fresh pattern to the parts of t that face them.
func (w *World) bindParts(pattern, t *Type) {
	w.spend(10)
	pattern, t = pattern.Repr(), t.Repr()
	if pattern == t {
		return
	}
	if pattern.Kind != Var && (pattern.Kind != t.Kind || pattern.Sym != t.Sym) {
		pattern, t = w.Expand(pattern), w.Expand(t)
	}
	was := *pattern
	if pattern.IsVariable() && pattern != t {
		w.link(pattern, t)
	}
	switch {
	case was.Kind != t.Kind:
	case t.Kind == Variant:
		for _, tag := range was.Row.Tags() {
			if other := t.Row.Find(tag.Name); other != nil && len(tag.Args) > 0 && len(other.Args) > 0 {
				w.bindParts(tag.Args[0], other.Args[0])
			}
		}
	case len(was.Args) == len(t.Args):
		for i, arg := range was.Args {
			w.bindParts(arg, t.Args[i])
		}
	}
}

// maxExpansions stops a cycle of abbreviations that recursive modules hid from the check.
const maxExpansions = 100_000

// expand returns what the node t abbreviates, or nil.
func (w *World) expand(t *Type) *Type {
	if t.Kind != Named || t.Sym.equation == nil && !t.Sym.Type().IsAbbreviation() {
		return nil
	}
	return w.Manifest(t)
}

// Manifest returns what the Named node t equals, even if privately, or nil.
func (w *World) Manifest(t *Type) *Type {
	d := t.Sym.Type()
	body := d.Manifest
	if t.Sym.equation != nil {
		body, w.relied = t.Sym.equation.Type, max(w.relied, t.Sym.equation.Scope)
	}
	if body == nil {
		return nil
	}
	w.spend(1)
	// The expansion gets t's level, as if it had been written in t's place.
	level := w.Level
	w.Level = t.Level
	if t.Level == Generic {
		w.Level = Generic - 1
	} else if t.Sym.equation != nil {
		w.Level = max(t.Level, level) // the equation may mention newer types
	}
	body = w.Apply(d.Params, body, t.Args).Repr()
	w.Level = level
	return body
}

// Expand returns t without the abbreviations at its head.
func (w *World) Expand(t *Type) *Type {
	t = w.repr(t)
	if t.Kind != Named {
		return t
	}
	level := min(t.Level, Generic-1)
	cacheable := !w.hasEquations() // an expansion by an equation holds only in its case
	// A long variant type is expanded once, and its immutable row is then shared.
	if known, ok := w.longVariants[t]; ok && known.level == t.Level && cacheable {
		e := w.Variant(known.row)
		e.Level = level
		return e
	}
	e := t
	for range maxExpansions {
		next := w.expand(e)
		if next == nil {
			break
		}
		e = next
	}
	if e.Kind == Variant && e.Row.size >= longRow && e.Row.Static() && e.Level == level && cacheable && !w.isCyclic(e) {
		w.longVariants[t] = expansion{e.Row, t.Level}
	}
	return e
}

// isCyclic reports whether the parts of the node t lead back to it.
func (w *World) isCyclic(t *Type) (found bool) {
	w.walks++
	t.parts(func(part *Type) { found = found || w.reaches(t, part, true) })
	return found
}

// An expansion is the row that an abbreviation stood for, when its node had some level.
// It is remembered since each case of a match expands the type of the value.
type expansion struct {
	row   *Row
	level int32
}

// Reveal is [World.Expand] that also sees through private abbreviations.
func (w *World) Reveal(t *Type) *Type {
	t = w.Expand(t)
	for i := 0; i < maxExpansions && t.Kind == Named && t.Sym.Type().Manifest != nil; i++ {
		t = w.Expand(w.Manifest(t))
	}
	return t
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
