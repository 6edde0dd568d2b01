package types

import "slices"

// The type of a method has its own quantifiers, which may be none. The variables that a Poly node binds
// are marked as universal, and unification never meets them: whatever looks inside the node first opens
// it, which copies the parts of its body that lead to those variables and puts fresh ones in their place.
//
// Two Poly nodes are unified by opening one with rigid variables and the other with flexible ones. They
// are equal if the bodies unify, that pairs the variables one to one, and none of them has leaked into a
// variable that is free in either node.

// Poly returns the type of a method that is polymorphic in vars, which must occur nowhere but in body.
func (w *World) Poly(body *Type, vars ...*Type) *Type {
	if len(vars) == 0 {
		return w.node(Poly, body)
	}
	args := []*Type{body}
	used := w.Variables(body)
	for _, v := range vars {
		v = v.Repr()
		if !slices.Contains(used, v) {
			continue
		}
		w.modify(v).universal = true
		if v.Kind == Var {
			v.Level = 0 // so that instances share it
		}
		args = append(args, v)
	}
	w.Lower(body, w.Level)
	return w.node(Poly, args...)
}

// Open returns the body of a method's type with fresh variables in place of its universal ones, and those
// variables. A method of which nothing is known becomes monomorphic.
func (w *World) Open(method *Type) (body *Type, vars []*Type) {
	t := method.Repr()
	if t.Kind == Var {
		body = w.Var()
		w.Unify(t, w.Poly(body))
		return body, nil
	}
	if len(t.Args) == 1 {
		return t.Args[0], nil
	}
	image := w.copyAround(t.Args[1:], t.Args[:1])
	vars = mapAll(t.Args[1:], image)
	for _, v := range vars {
		v.universal = false
	}
	return image(t.Args[0]), vars
}

// copyAround returns a function that copies the parts of roots, at the current level. It copies only the
// targets and the nodes that lead to a free occurrence of one. The others are shared.
func (w *World) copyAround(targets, roots []*Type) func(*Type) *Type {
	targets = mapAll(targets, (*Type).Repr)
	parents := map[*Type][]*Type{}
	w.Walk(func(t *Type) bool {
		if t.Kind == Poly && len(t.Args) > 1 && slices.Contains(targets, t.Args[1].Repr()) {
			return false
		}
		t.parts(func(part *Type) { parents[part.Repr()] = append(parents[part.Repr()], t) })
		return true
	}, roots...)

	copies := map[*Type]*Type{}
	for pending := slices.Clone(targets); len(pending) > 0; pending = pending[1:] {
		if t := pending[0]; copies[t] == nil {
			copies[t] = w.shallowCopy(t)
			pending = append(pending, parents[t]...)
		}
	}
	image := func(t *Type) *Type {
		if c := copies[t.Repr()]; c != nil {
			return c
		}
		return t
	}
	for t, c := range copies {
		c.Args, c.universal = mapAll(t.Args, image), t.universal
		if t.Kind == Var {
			c.Name = ""
		} else if t.Row != nil {
			c.Row = t.Row.mapTypes(image)
		}
	}
	return image
}

// An opening is two Poly nodes that were opened above all levels, to be compared.
type opening struct {
	polys, bodies   [2]*Type
	flexible, rigid []*Type // the variables of the first and of the second
	bounds          []*Row  // the rows that the flexible ones had
}

func (w *World) openBoth(t1, t2 *Type) *opening {
	o := &opening{polys: [2]*Type{t1, t2}}
	level := w.Level
	w.Level = Generic - 1
	o.bodies[0], o.flexible = w.Open(t1)
	o.bodies[1], o.rigid = w.Open(t2)
	w.Level = level
	for _, v := range o.flexible {
		o.bounds = append(o.bounds, v.Row)
	}
	for _, v := range o.rigid {
		v.Rigid = true
	}
	return o
}

// stillUniversal reports whether the comparison of the bodies has done no more than pair their variables.
func (w *World) stillUniversal(o *opening) bool {
	flexible := mapAll(o.flexible, (*Type).Repr)
	for i, v := range flexible {
		general := v.IsVariable() && v.Level == Generic-1 && sameBounds(o.bounds[i], v.Row)
		if !general || slices.Contains(flexible[:i], v) {
			return false
		}
	}
	return !slices.ContainsFunc(slices.Concat(flexible, o.rigid), func(v *Type) bool {
		return w.occurs(v.Repr(), o.polys[0], true) || w.occurs(v.Repr(), o.polys[1], true)
	})
}

// unifyPolys unifies two Poly nodes.
func (w *World) unifyPolys(t1, t2 *Type) *Mismatch {
	if len(t1.Args) == 1 && len(t2.Args) == 1 {
		return w.Unify(t1.Args[0], t2.Args[0])
	}
	// No equation of a pattern may mention a universal variable.
	if w.patternScope > 0 && (w.facesUniversal(t1.Args[0], t2.Args[0]) || w.facesUniversal(t2.Args[0], t1.Args[0])) {
		return &Mismatch{Got: t1, Want: t2}
	}
	w.openPolys++
	defer func() { w.openPolys-- }()
	o := w.openBoth(t1, t2)
	// An abbreviation may drop a universal variable, which then does not leak with it.
	if w.Unify(w.Expand(o.bodies[0]), w.Expand(o.bodies[1])) != nil || !w.stillUniversal(o) {
		return &Mismatch{Got: t1, Want: t2}
	}
	return nil
}

// sameBounds reports whether unification, which made after of before, has left it as it was. Both are nil for a
// plain variable.
func sameBounds(before, after *Row) bool {
	if before == nil || after == nil {
		return before == after
	}
	return before.Closed == after.Closed && before.size == after.size && before.optional == after.optional
}

// facesUniversal reports whether the body a has a universal variable where b has a type constructor with no
// argument. Even if that is abstract it cannot depend on the variable, so the two methods differ.
func (w *World) facesUniversal(a, b *Type) bool {
	a, b = w.Expand(a), w.Expand(b)
	if a.Kind == Var {
		return a.universal && b.Kind == Named && len(b.Args) == 0
	}
	if a.Kind != Arrow && a.Kind != Tuple {
		return false
	}
	if b.Kind == Named {
		return slices.ContainsFunc(a.Args, func(arg *Type) bool { return w.facesUniversal(arg, b) })
	}
	if a.Kind != b.Kind || len(a.Args) != len(b.Args) {
		return false
	}
	for i, arg := range a.Args {
		if w.facesUniversal(arg, b.Args[i]) {
			return true
		}
	}
	return false
}
