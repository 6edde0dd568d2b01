package types

import "slices"

// Subtyping serves the coercion (e : t :> u). It walks both types together, following variances, and
// assumes a pair that it has already seen. The only proper subtypes are variants with fewer tags,
// objects with more methods, private abbreviations, and packages. Any other pair is set aside as an
// equality, and those are unified at the end, so that the walk does not depend on the order of its own
// bindings.

// Subtype checks that a value of type sub can be used at type super. Where either
// is not known well enough, it unifies them.
func (w *World) Subtype(sub, super *Type) *Mismatch {
	var seen, equal [][2]*Type
	var polys []*opening
	var visit func(a, b *Type)
	visit = func(a, b *Type) {
		isThisPair := func(p [2]*Type) bool { return sameNode(p[0], a) && sameNode(p[1], b) }
		if sameNode(a, b) || slices.ContainsFunc(seen, isThisPair) {
			return
		}
		w.spend(1 + len(seen)/64)
		seen = append(seen, [2]*Type{a, b})
		x, y := w.Expand(a), w.Expand(b)
		alike := x.Kind == y.Kind && len(x.Args) == len(y.Args) && slices.Equal(x.Names, y.Names)
		switch {
		case alike && x.Kind == Arrow && x.ArgLabel() == y.ArgLabel():
			visit(y.Args[0], x.Args[0])
			visit(x.Args[1], y.Args[1])
		case alike && x.Kind == Tuple:
			for i := range x.Args {
				visit(x.Args[i], y.Args[i])
			}
		case alike && x.Kind == Named && x.Sym == y.Sym:
			for i, v := range x.Sym.Type().Variance {
				switch v &^ Injective {
				case Positive:
					visit(x.Args[i], y.Args[i])
				case Negative:
					visit(y.Args[i], x.Args[i])
				case Positive | Negative:
					equal = append(equal, [2]*Type{x.Args[i], y.Args[i]})
				}
			}
		// x is expanded, so what is left is a private abbreviation: a subtype of its definition.
		case x.Kind == Named && y.Kind != Var && x.Sym.Type().Manifest != nil:
			visit(w.Manifest(x), b)
		case alike && x.Kind == Variant && fitsIn(x.Row, y):
			for _, tag := range x.Row.Tags() {
				if len(tag.Args) > 0 {
					visit(tag.Args[0], y.Row.Find(tag.Name).Args[0])
				}
			}
		case x.Kind == Object && y.Kind == Object && (!isFlexible(x.Rest()) || !isFlexible(y.Rest())):
			equal = append(equal, w.subObject(x, y, visit)...)
		case x.Kind == Poly && y.Kind == Poly && (len(y.Args) == 1 || alike):
			// A polymorphic method may be used at one of its instances.
			o := w.openBoth(x, y)
			if len(o.rigid) > 0 {
				polys = append(polys, o)
			}
			visit(o.bodies[0], o.bodies[1])
		case x.Kind == Package && y.Kind == Package && w.subPackage(x, y):
		default:
			equal = append(equal, [2]*Type{a, b})
		}
	}
	visit(sub, super)
	if bad := w.unifyPairs(equal); bad != nil {
		return bad
	}
	for _, o := range polys {
		if !w.stillUniversal(o) {
			return &Mismatch{Got: o.polys[0], Want: o.polys[1]}
		}
	}
	return nil
}

// subObject visits the methods that two Object nodes share, and returns the equalities that the others need.
func (w *World) subObject(x, y *Type, visit func(a, b *Type)) (equal [][2]*Type) {
	have, rest := w.Methods(x)
	want, wantedRest := w.Methods(y)
	for _, m := range want {
		if found := have.Find(m.Name); found != nil {
			visit(found.Type, m.Type)
		}
	}
	missing := want.without(have)
	if wantedRest.Kind != Nil || wantedRest.Sym != nil {
		return [][2]*Type{{w.Object(have.without(want), rest), w.Object(missing, wantedRest)}}
	}
	if missing != nil {
		return [][2]*Type{{w.Object(nil, rest), w.Object(missing, w.Var())}}
	}
	return nil
}

// fitsIn reports whether each tag that row allows is present in the Variant node t.
func fitsIn(row *Row, t *Type) bool {
	return row.Closed && !slices.ContainsFunc(row.Tags(), func(tag Tag) bool {
		other := t.Row.Find(tag.Name)
		return other == nil || !other.Present || other.Constant != tag.Constant ||
			len(other.Args) != min(len(tag.Args), 1)
	})
}

// Enlarge returns a type whose instances are subtypes of t.
func (w *World) Enlarge(t *Type) *Type { return (&enlargement{w: w}).enlarge(t, true, 2) }

// An enlargement is the state of [World.Enlarge].
type enlargement struct {
	w *World
	// objects pairs each object type that is being opened with its image, or with nil in a negative position.
	objects [][2]*Type
	// opened counts the rows that were opened.
	opened int
}

// object enlarges t, which expands to the Object node e. Where e mentions itself in a positive position, so
// does the result: the type of a class becomes that of its subclasses.
func (n *enlargement) object(t, e *Type, positive bool, depth int) *Type {
	w := n.w
	for _, pair := range n.objects {
		if pair[0] == e && positive && pair[1] != nil {
			return pair[1]
		} else if pair[0] == e {
			return t
		}
	}
	if e != t.Repr() {
		depth--
	}
	methods, rest := w.Methods(e)
	if depth < 0 || rest.Kind != Nil || rest.Sym != nil {
		return t
	}
	var result *Type
	if positive {
		result = w.Object(methods, w.Var())
		n.opened++
	}
	opened := n.opened
	n.objects = append(n.objects, [2]*Type{e, result})
	for i, m := range methods {
		methods[i].Type = n.enlarge(m.Type, positive, depth)
	}
	n.objects = n.objects[:len(n.objects)-1]
	switch {
	case !positive && n.opened == opened:
		return t
	case !positive:
		return w.Object(methods, rest)
	case n.opened == opened && e.className() != nil:
		result.Row = e.Row
	}
	copy(result.Args, methods.Types())
	return result
}

// enlarge opens the exact variant types in t: in a positive position [ `A ] becomes [< `A ], and in a
// negative one [> `A ]. depth bounds how many nested variants, and abbreviations of objects, it opens.
func (n *enlargement) enlarge(t *Type, positive bool, depth int) *Type {
	w := n.w
	e := w.Expand(t)
	switch {
	case e.Kind == Object:
		return n.object(t, e, positive, depth)
	case e.Kind == Variant && e.Row.Static() && e.Row.Private == nil && depth > 0:
		n.opened++
		row := e.Row.mapTypes(func(arg *Type) *Type { return n.enlarge(arg, positive, depth-1) })
		row = row.MapTags(func(tag *Tag) { tag.Present = !positive })
		row.Closed, row.Name = positive, nil
		if e != t.Repr() && row.withArgs == 0 {
			row.Name = t
		}
		return w.Variant(row)
	case e.Kind == Var || e.Kind == Variant || e.Kind == Package:
		return t
	}
	c := w.shallowCopy(e)
	for i, arg := range e.Args {
		v := Positive
		if e.Kind == Named {
			v = e.Sym.Type().Variance[i] &^ Injective
		} else if e.Kind == Arrow && i == 0 {
			v = Negative
		}
		if v == Positive || v == Negative {
			c.Args[i] = n.enlarge(arg, positive == (v == Positive), depth)
		}
	}
	if slices.Equal(c.Args, e.Args) {
		return t
	}
	return c
}
