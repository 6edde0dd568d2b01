package types

import (
	"slices"
	"strings"
)

// A polymorphic variant type has a lower bound, its Present tags, and if it is Closed an upper bound,
// all of its tags. Unifying two such types takes the union of the lower bounds and the intersection of
// the upper ones, and fails if the first no longer fits in the second. There is no separate row
// variable: one node is linked to the other, which gets the merged row. The arguments of the common
// tags are unified only after that, so recursive types terminate.
//
// A tag that is allowed but not present may collect several argument types, a conjunction. They are
// unified only if the tag becomes present. A fixed row, one that is rigid or private, stands for an
// unknown type within its bounds, so the merged row must be the same as it.

// isFixed reports whether the Variant node t cannot be changed by unification.
func isFixed(t *Type) bool { return t.Rigid || t.Row.Private != nil }

// unifyRows merges two Variant nodes.
func (w *World) unifyRows(t1, t2 *Type) *Mismatch {
	r1, r2 := t1.Row, t2.Row
	fail := func(why string) *Mismatch { return &Mismatch{Got: t1, Want: t2, Why: why} }
	// Two fixed rows are equal only if they are the same private row.
	if isFixed(t1) && isFixed(t2) && (t1.Rigid || t2.Rigid || r1.Private != r2.Private) {
		return fail("")
	}
	if done, bad := w.unifyOneTag(t1, t2); done {
		return bad
	}
	tags := make([]Tag, 0, max(r1.size, r2.size))
	var pairs [][2]*Type
	var extra [2][]string // the tags that each side does not allow
	// Merge the two sorted lists. When the next tag is in only one of them, rest is that list, other
	// is the type that lacks the tag, and side is other's index.
	for a, b := r1.Tags(), r2.Tags(); len(a)+len(b) > 0; {
		side := 1
		other := t2
		rest := &a
		if len(a) == 0 || len(b) > 0 && b[0].Name < a[0].Name {
			side = 0
			other = t1
			rest = &b
		} else if len(b) > 0 && a[0].Name == b[0].Name {
			tag, ok := mergeTags(a[0], b[0], isFixed(t1), isFixed(t2), &pairs)
			if ok && len(w.equations) > 0 && t2.Level < t1.Level { // the older row outlasts the equations
				if tag.Present {
					tag.Args = b[0].Args[:len(tag.Args)]
				} else if a[0].Matched && b[0].Matched {
					tag.Args = b[0].Args
				}
			}
			if !ok {
				return fail("Types for tag " + Quote("`"+tag.Name) + " are incompatible")
			}
			tags = append(tags, tag)
			a = a[1:]
			b = b[1:]
			continue
		}
		// An open row takes the tag. A closed one drops it, which is an error if it is required.
		switch tag := (*rest)[0]; {
		case !other.Row.Closed && !isFixed(other):
			tags = append(tags, tag)
		case tag.Present || tag.Matched && w.patternScope == 0 && (other.Row.Static() || isFixed(other)):
			extra[side] = append(extra[side], Quote("`"+tag.Name))
		}
		*rest = (*rest)[1:]
	}
	for side, which := range []string{"first", "second"} {
		if extra[side] != nil {
			return fail("The " + which + " variant type does not allow tag(s) " + strings.Join(extra[side], ", "))
		}
	}
	merged := sortedRow(r1.Closed || r2.Closed, tags)
	if merged.Closed && merged.size == 0 && r1.size+r2.size > 0 {
		return fail("These two variant types have no intersection")
	}
	if why := w.Collision(tags); why != "" {
		return fail(why)
	}
	if w.hasEquations() && r1.Static() && r2.Static() && isFixed(t1) == isFixed(t2) {
		return w.unifyPairs(pairs) // they may be equal only for now, so they stay apart
	}
	// Choose the node that survives: a fixed one must, and a static one is preferred.
	from, to := t1, t2
	if isFixed(t1) || r1.Static() && !r2.Static() {
		from, to = t2, t1
	}
	if isFixed(to) {
		if merged.Closed != to.Row.Closed || merged.size != to.Row.size {
			return fail("")
		}
		merged = to.Row
	}
	// Keep an abbreviation's name for printing, if it still lists the same tags.
	for _, r := range []*Row{r1, r2} {
		if r.Name != nil && merged != to.Row && r.size == merged.size && (r.Closed || !merged.Closed || r.Static()) {
			merged.Name = r.Name
		}
	}
	return w.joinRows(from, to, merged, pairs, to.parts)
}

// unifyOneTag merges the open row of one tag, as an expression or a pattern has it, into a
// long row, without going over the other tags. If it is not done, it has changed nothing.
func (w *World) unifyOneTag(t1, t2 *Type) (done bool, bad *Mismatch) {
	short, long := t1, t2
	if t1.Row.size > t2.Row.size {
		short, long = t2, t1
	}
	if short.Row.size != 1 || short.Row.Closed || short.Row.Name != nil || isFixed(short) ||
		long.Row.size < longRow || long.Level > short.Level || w.tagsCollide || w.hasEquations() {
		return false, nil
	}
	tag, row := short.Row.Tags()[0], long.Row
	var pairs [][2]*Type
	if old := row.Find(tag.Name); old != nil {
		merged, ok := mergeTags(*t1.Row.Find(tag.Name), *t2.Row.Find(tag.Name), isFixed(t1), isFixed(t2), &pairs)
		if !ok {
			return false, nil
		}
		if !old.Present && !isFixed(long) {
			row = row.with(merged)
		}
	} else if row.Closed || isFixed(long) {
		return false, nil
	} else {
		row = row.with(tag)
	}
	return true, w.joinRows(short, long, row, pairs, func(f func(*Type)) {
		for _, arg := range tag.Args {
			f(arg)
		}
	})
}

// joinRows makes two Variant nodes one, before their arguments are unified, as
// those may lead back to them. newParts visits the types in merged that may be above its level.
func (w *World) joinRows(from, to *Type, merged *Row, pairs [][2]*Type, newParts func(func(*Type))) *Mismatch {
	// As when a variable is bound, the result belongs to the older of the two.
	level := min(from.Level, to.Level)
	if to.Rigid && level < to.Level && !w.probing {
		return &Mismatch{Got: from, Want: to}
	}
	if s := merged.Private; s != nil && s.Scope > level && !w.probing {
		return escape(to, s)
	}
	fromWas, toWas := *from, *to
	w.link(from, to)
	w.modify(to).Row, to.Level = merged, level
	var bad *Mismatch
	newParts(func(part *Type) {
		if bad == nil {
			bad = w.Lower(part, level)
		}
	})
	before := w.usedScope
	w.usedScope = 0
	if bad == nil {
		bad = w.unifyPairs(pairs)
	}
	// One row has taken on the other's arguments, so it cannot outlast what makes them equal.
	changed := max(fromWas.Level, toWas.Level)
	if isFixed(to) {
		changed = fromWas.Level
	}
	if bad == nil && changed < w.usedScope && w.patternScope == 0 && !w.probing {
		bad = ambiguous(from)
	}
	w.usedScope = max(before, w.usedScope)
	if bad != nil {
		*from, *to = fromWas, toWas // so that the message can tell them apart
	}
	return bad
}

func (w *World) unifyPairs(pairs [][2]*Type) *Mismatch {
	for _, pair := range pairs {
		if bad := w.Unify(pair[0], pair[1]); bad != nil {
			return bad
		}
	}
	return nil
}

// mergeTags combines what two rows say of one tag, and reports whether they are compatible. It adds
// the argument types that must be unified to pairs.
func mergeTags(a, b Tag, fixedA, fixedB bool, pairs *[][2]*Type) (Tag, bool) {
	// A settled tag can no longer be dropped, nor wait for its argument's type.
	settled := a.Present || b.Present || fixedA || fixedB
	switch {
	case settled:
	// Still optional on both sides: take the conjunction, which need not be satisfiable.
	case !a.Matched && !b.Matched:
		a.Constant = a.Constant || b.Constant
		for _, arg := range b.Args {
			if !slices.ContainsFunc(a.Args, func(t *Type) bool { return sameNode(t, arg) }) {
				a.Args = append(slices.Clip(a.Args), arg)
			}
		}
		return a, true
	case a.Constant == b.Constant && len(a.Args) > 0 && len(b.Args) > 0:
		// The patterns of one match agree. What was asked of the tag elsewhere can wait.
		if a.Matched {
			a, b = b, a
		}
		if last := len(a.Args) - 1; a.Matched {
			*pairs = append(*pairs, [2]*Type{b.Args[len(b.Args)-1], a.Args[last]})
			a.Args = a.Args[:last]
		}
		b.Args = slices.Concat(a.Args, b.Args)
		return b, true
	}
	// The tag is required, or fixed, or matched: both sides must give it one shape and one type.
	if a.Constant != b.Constant || (len(a.Args) == 0) != (len(b.Args) == 0) ||
		fixedA && b.Present && !a.Present || fixedB && a.Present && !b.Present {
		return a, false
	}
	// A fixed row keeps its conjunction, and the other must have the same.
	if (fixedA || fixedB) && !a.Present && !b.Present && len(a.Args) > 1 && len(a.Args) == len(b.Args) {
		for i, x := range a.Args {
			*pairs = append(*pairs, [2]*Type{x, b.Args[i]})
		}
		return a, true
	}
	for _, x := range a.Args {
		for _, y := range b.Args {
			*pairs = append(*pairs, [2]*Type{x, y})
		}
	}
	a.Present = a.Present || b.Present
	a.Matched = !settled
	a.Args = a.Args[:min(len(a.Args), 1)]
	return a, true
}

// sameNode reports whether a and b are one node, or apply one constructor to the same nodes.
func sameNode(a, b *Type) bool {
	a, b = a.Repr(), b.Repr()
	if a == b || a.Kind != Named || !b.Is(a.Sym) {
		return a == b
	}
	a.Sym.w.spend(len(a.Args))
	return slices.EqualFunc(a.Args, b.Args, sameNode)
}

// IsMatched reports whether t exists and is [Tag.Matched].
func (t *Tag) IsMatched() bool { return t != nil && t.Matched }

// distinct returns the conjunction of types without those that repeat an earlier one.
func (w *World) distinct(list []*Type) (result []*Type) {
	for _, t := range list {
		if !slices.ContainsFunc(result, func(earlier *Type) bool { return w.identical(earlier, t, 8) }) {
			result = append(result, t)
		}
	}
	return result
}

// identical reports whether two types are seen to be equal within a depth.
func (w *World) identical(a, b *Type, depth int) bool {
	if sameNode(a, b) {
		return true
	}
	a, b = w.Expand(a), w.Expand(b)
	if a == b || depth == 0 || a.Kind != b.Kind || a.IsVariable() || b.IsVariable() {
		return a == b
	}
	same := func(x, y *Type) bool { return w.identical(x, y, depth-1) }
	if a.Kind == Variant {
		return a.Row.Private == b.Row.Private && slices.EqualFunc(a.Row.Tags(), b.Row.Tags(), func(x, y Tag) bool {
			return x.Name == y.Name && slices.EqualFunc(x.Args, y.Args, same)
		})
	}
	return a.Sym == b.Sym && a.ArgLabel() == b.ArgLabel() && slices.Equal(a.Names, b.Names) &&
		slices.EqualFunc(a.Args, b.Args, same)
}
