package types

import "slices"

// Subtyping serves the coercion (e : t :> u). It walks both types together, following variances, and
// assumes a pair that it has already seen. The only proper subtypes are variants with fewer tags,
// private abbreviations, and packages. Any other pair is set aside as an equality, and those are
// unified at the end, so that the walk does not depend on the order of its own bindings.

// Subtype checks that a value of type sub can be used at type super. Where either
// is not known well enough, it unifies them.
func (w *World) Subtype(sub, super *Type) *Mismatch {
	var seen, equal [][2]*Type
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
		case x.Kind == Package && y.Kind == Package && w.subPackage(x, y):
		default:
			equal = append(equal, [2]*Type{a, b})
		}
	}
	visit(sub, super)
	return w.unifyPairs(equal)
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
func (w *World) Enlarge(t *Type) *Type { return w.enlarge(t, true, 2) }

// enlarge opens the exact variant types in t: in a positive position [ `A ] becomes [< `A ], and in a
// negative one [> `A ]. depth bounds how many nested variants it opens.
func (w *World) enlarge(t *Type, positive bool, depth int) *Type {
	e := w.Expand(t)
	switch {
	case e.Kind == Variant && e.Row.Static() && e.Row.Private == nil && depth > 0:
		row := e.Row.mapTypes(func(arg *Type) *Type { return w.enlarge(arg, positive, depth-1) })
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
			c.Args[i] = w.enlarge(arg, positive == (v == Positive), depth)
		}
	}
	if slices.Equal(c.Args, e.Args) {
		return t
	}
	return c
}
