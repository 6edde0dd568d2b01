package types

import (
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/taghash"
)

// A Row lists the tags of a polymorphic variant. It is immutable: unification gives the
// node a new row. There is no separate row variable; a Variant node whose row is not
// [Row.Static] plays that part itself.
//
// A long match gives its row one tag at a time. So that each step does not copy all the
// tags, such rows share a sorted list and a log of updates, and each sees a prefix of
// the log. They are merged when all the tags are asked for.
type Row struct {
	Closed bool // no other tag is allowed
	// Private is the private row type that this is the definition of, if any.
	Private *Symbol
	// Name is an abbreviation that has the same tags, if one is known. It is for printing.
	Name *Type

	sorted  []Tag   // by name
	log     *tagLog // nil if sorted has all the tags
	updates int     // how much of the log this row sees

	size, optional, withArgs int // how many tags it has, are not Present, and have Args
}

// A tagLog lists tags that add to a row, or replace those of their names.
type tagLog struct {
	tags   []Tag
	latest map[string]int // the last index of each name
}

// longRow is the number of tags from which it pays not to copy a row.
const longRow = 32

// A Tag is one alternative of a [Row]. A Present tag is in the lower bound, and has at most one of
// Args. Any other is merely allowed, as in [< `A of int & string ]: Args is then a conjunction of
// types, and Constant may hold as well.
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
	slices.SortStableFunc(tags, compareTags)
	return sortedRow(closed, tags)
}

func compareTags(a, b Tag) int { return strings.Compare(a.Name, b.Name) }

func sortedRow(closed bool, tags []Tag) *Row {
	r := &Row{Closed: closed, sorted: tags}
	for i := range tags {
		r.count(&tags[i], 1)
	}
	return r
}

// count adds a tag to the totals, or takes it out if n is -1.
func (r *Row) count(tag *Tag, n int) {
	r.size += n
	if !tag.Present {
		r.optional += n
	}
	if len(tag.Args) > 0 {
		r.withArgs += n
	}
}

// Tags returns the tags, sorted by name. The caller must not change them.
func (r *Row) Tags() []Tag {
	if r.log == nil {
		return r.sorted
	}
	// The latest tag of each name comes first among its equals, and is the one that is kept.
	tags := slices.Concat(r.sorted, r.log.tags[:r.updates])
	slices.Reverse(tags)
	slices.SortStableFunc(tags, compareTags)
	r.sorted = slices.CompactFunc(tags, func(a, b Tag) bool { return a.Name == b.Name })
	r.log, r.updates = nil, 0
	return r.sorted
}

// Static reports whether r has no room to grow or shrink.
func (r *Row) Static() bool { return r.Private != nil || r.Closed && r.optional == 0 }

// seesWholeLog reports whether r has a log, to which no later row has added.
func (r *Row) seesWholeLog() bool { return r.log != nil && r.updates == len(r.log.tags) }

// Find returns the tag of that name, or nil.
func (r *Row) Find(name string) *Tag {
	// The log's index is good only for its newest row. An older row merges its tags first.
	tags := r.sorted
	if !r.seesWholeLog() {
		tags = r.Tags()
	} else if i, ok := r.log.latest[name]; ok {
		return &r.log.tags[i]
	}
	if i, ok := slices.BinarySearchFunc(tags, Tag{Name: name}, compareTags); ok {
		return &tags[i]
	}
	return nil
}

// with returns r with one more tag, or with tag in place of the one of its name.
func (r *Row) with(tag Tag) *Row {
	old := r.Find(tag.Name)
	next := *r
	if old != nil {
		next.count(old, -1)
	} else {
		next.Name = nil
	}
	next.count(&tag, 1)
	if !r.seesWholeLog() {
		next.sorted, next.log = r.Tags(), &tagLog{latest: map[string]int{}}
	}
	next.log.latest[tag.Name] = len(next.log.tags)
	next.log.tags = append(next.log.tags, tag)
	next.updates = len(next.log.tags)
	return &next
}

// MapTags returns a row like r, whose tags f has changed in all but their names.
func (r *Row) MapTags(f func(*Tag)) *Row {
	tags := slices.Clone(r.Tags())
	for i := range tags {
		f(&tags[i])
	}
	mapped := sortedRow(r.Closed, tags)
	mapped.Private, mapped.Name = r.Private, r.Name
	return mapped
}

// mapTypes returns r with f applied to the types in it.
func (r *Row) mapTypes(f func(*Type) *Type) *Row {
	mapped := r.MapTags(func(tag *Tag) { tag.Args = mapAll(tag.Args, f) })
	if r.Name != nil {
		mapped.Name = f(r.Name)
	}
	return mapped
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
func (w *World) SetRow(t *Type, row *Row) { w.modify(t).Row = row }

// HashTag returns the integer that stands for a tag at run time.
func HashTag(name string) int { return taghash.Of(name) }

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
			return "Variant tags " + Quote("`"+other) + " and " + Quote("`"+tag.Name) +
				" have the same hash value.\nChange one of them."
		}
		seen[HashTag(tag.Name)] = tag.Name
	}
	return ""
}
