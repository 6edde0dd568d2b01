package types

import (
	"slices"
	"strings"
)

// A Row lists the tags of a polymorphic variant. It never changes: there is no row
// variable, as a Variant node that is not [Row.Static] is itself the variable.
type Row struct {
	Tags   []Tag // sorted by name
	Closed bool  // no other tag is allowed
	// Private is the private row type that this is the definition of, if any.
	Private *Symbol
	// Name is an abbreviation that has the same tags, if one is known. It is for printing.
	Name *Type
}

// A Tag is one alternative of a [Row]. One that is not Present may be given up, and
// until then may be asked to have several Args, and to be Constant as well.
type Tag struct {
	Name     string
	Present  bool
	Constant bool
	// Matched marks a tag that a pattern has, while its match is being checked.
	// The last of Args is then the pattern's.
	Matched bool
	Args    []*Type
}

// NewRow returns a row of these tags, which it sorts.
func NewRow(closed bool, tags ...Tag) *Row {
	slices.SortStableFunc(tags, func(a, b Tag) int { return strings.Compare(a.Name, b.Name) })
	return &Row{Tags: tags, Closed: closed}
}

// Static reports whether r has no room to grow or shrink.
func (r *Row) Static() bool {
	return r.Private != nil || r.Closed && !slices.ContainsFunc(r.Tags, func(t Tag) bool { return !t.Present })
}

// Find returns the tag of that name, or nil.
func (r *Row) Find(name string) *Tag {
	if i, ok := slices.BinarySearchFunc(r.Tags, name, func(t Tag, name string) int { return strings.Compare(t.Name, name) }); ok {
		return &r.Tags[i]
	}
	return nil
}

// mapTypes returns r with f applied to the types in it.
func (r *Row) mapTypes(f func(*Type) *Type) *Row {
	mapped := *r
	mapped.Tags = slices.Clone(r.Tags)
	for i := range mapped.Tags {
		mapped.Tags[i].Args = mapAll(mapped.Tags[i].Args, f)
	}
	if r.Name != nil {
		mapped.Name = f(r.Name)
	}
	return &mapped
}

func mapAll[T any](list []T, f func(T) T) []T {
	if len(list) == 0 {
		return nil
	}
	mapped := make([]T, len(list))
	for i, x := range list {
		mapped[i] = f(x)
	}
	return mapped
}

// SetRow replaces the row of the Variant node t.
func (w *World) SetRow(t *Type, row *Row) { w.change(t).Row = row }

// HashTag returns the integer that stands for a tag at run time.
func HashTag(name string) int {
	var hash uint32
	for i := range len(name) {
		hash = 223*hash + uint32(name[i])
	}
	return int(int32(hash<<1) >> 1)
}

// NoteTag tells w of a tag that the program has. Rows are searched for tags of one
// hash only once there are such.
func (w *World) NoteTag(name string) {
	hash := HashTag(name)
	if other, ok := w.tags[hash]; !ok {
		w.tags[hash] = name
	} else if other != name {
		w.tagsCollide = true
	}
}

// Collision returns the complaint about two tags that have one hash, or "".
func (w *World) Collision(tags []Tag) string {
	if !w.tagsCollide {
		return ""
	}
	seen := make(map[int]string, len(tags))
	for _, tag := range tags {
		if other, ok := seen[HashTag(tag.Name)]; ok {
			return "Variant tags " + Quote("`"+other) + " and " + Quote("`"+tag.Name) + " have the same hash value.\nChange one of them."
		}
		seen[HashTag(tag.Name)] = tag.Name
	}
	return ""
}

// isFixed reports whether the Variant node t cannot be changed by unification.
func isFixed(t *Type) bool { return t.Rigid || t.Row.Private != nil }

// unifyRows merges two Variant nodes.
func (w *World) unifyRows(t1, t2 *Type) *Mismatch {
	r1, r2 := t1.Row, t2.Row
	fail := func(why string) *Mismatch { return &Mismatch{Got: t1, Want: t2, Why: why} }
	if isFixed(t1) && isFixed(t2) && (t1.Rigid || t2.Rigid || r1.Private != r2.Private) {
		return fail("")
	}
	merged := &Row{Closed: r1.Closed || r2.Closed, Tags: make([]Tag, 0, max(len(r1.Tags), len(r2.Tags)))}
	var pairs [][2]*Type
	var extra [2][]string // the tags that each side does not allow
	for a, b := r1.Tags, r2.Tags; len(a)+len(b) > 0; {
		side, other, rest := 1, t2, &a
		if len(a) == 0 || len(b) > 0 && b[0].Name < a[0].Name {
			side, other, rest = 0, t1, &b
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
			merged.Tags, a, b = append(merged.Tags, tag), a[1:], b[1:]
			continue
		}
		switch tag := (*rest)[0]; {
		case !other.Row.Closed && !isFixed(other):
			merged.Tags = append(merged.Tags, tag)
		case tag.Present || tag.Matched && w.equating == 0 && (other.Row.Static() || isFixed(other)):
			extra[side] = append(extra[side], Quote("`"+tag.Name))
		}
		*rest = (*rest)[1:]
	}
	for side, which := range []string{"first", "second"} {
		if extra[side] != nil {
			return fail("The " + which + " variant type does not allow tag(s) " + strings.Join(extra[side], ", "))
		}
	}
	if merged.Closed && len(merged.Tags) == 0 && len(r1.Tags)+len(r2.Tags) > 0 {
		return fail("These two variant types have no intersection")
	}
	if why := w.Collision(merged.Tags); why != "" {
		return fail(why)
	}
	if len(w.equations)+int(w.equating) > 0 && r1.Static() && r2.Static() && isFixed(t1) == isFixed(t2) {
		return w.unifyPairs(pairs) // they may be equal only for now, so they stay apart
	}
	from, to := t1, t2
	if isFixed(t1) || r1.Static() && !r2.Static() {
		from, to = t2, t1
	}
	if isFixed(to) {
		if merged.Closed != to.Row.Closed || len(merged.Tags) != len(to.Row.Tags) {
			return fail("")
		}
		merged = to.Row
	}
	for _, r := range []*Row{r1, r2} {
		if r.Name != nil && merged != to.Row && len(r.Tags) == len(merged.Tags) && (r.Closed || !merged.Closed || r.Static()) {
			merged.Name = r.Name
		}
	}
	return w.joinRows(from, to, merged, pairs)
}

// joinRows makes two Variant nodes one, before their arguments are unified, as
// those may lead back to them.
func (w *World) joinRows(from, to *Type, merged *Row, pairs [][2]*Type) *Mismatch {
	level := min(from.Level, to.Level)
	if to.Rigid && level < to.Level && !w.probing {
		return &Mismatch{Got: from, Want: to}
	}
	if s := merged.Private; s != nil && s.Scope > level && !w.probing {
		return escape(to, s)
	}
	fromWas, toWas := *from, *to
	w.link(from, to)
	w.change(to).Row, to.Level = merged, level
	var bad *Mismatch
	to.parts(func(part *Type) {
		if bad == nil {
			bad = w.Lower(part, level)
		}
	})
	before := w.relied
	if w.relied = 0; bad == nil {
		bad = w.unifyPairs(pairs)
	}
	// One row has taken on the other's arguments, so it cannot outlast what makes them equal.
	changed := max(fromWas.Level, toWas.Level)
	if isFixed(to) {
		changed = fromWas.Level
	}
	if bad == nil && changed < w.relied && w.equating == 0 && !w.probing {
		bad = ambiguous(from)
	}
	w.relied = max(before, w.relied)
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

// mergeTags combines two accounts of one tag, and adds the types that must be equal to pairs.
func mergeTags(a, b Tag, fixedA, fixedB bool, pairs *[][2]*Type) (Tag, bool) {
	settled := a.Present || b.Present || fixedA || fixedB
	switch {
	case settled:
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
	if a.Constant != b.Constant || (len(a.Args) == 0) != (len(b.Args) == 0) ||
		fixedA && b.Present && !a.Present || fixedB && a.Present && !b.Present {
		return a, false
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
		return a.Row.Private == b.Row.Private && slices.EqualFunc(a.Row.Tags, b.Row.Tags, func(x, y Tag) bool {
			return x.Name == y.Name && slices.EqualFunc(x.Args, y.Args, same)
		})
	}
	return a.Sym == b.Sym && a.ArgLabel() == b.ArgLabel() && slices.Equal(a.Names, b.Names) && slices.EqualFunc(a.Args, b.Args, same)
}
