package automaton

import "github.com/graft/graft/passes/sedlex/internal/codeset"

// A Regexp is a regular expression over code points. It is never changed, so parts can be shared.
//
// Its constructors see to it that no part of a larger one matches nothing, or only the empty
// text. So each state of an automaton can still reach a match, and each part costs a node.
type Regexp struct {
	kind     kind
	set      codeset.Set // of oneOf
	parts    []*Regexp
	min, max int // of repetition
}

type kind uint8

const (
	oneOf kind = iota
	sequence
	choice
	repetition
)

// Unbounded is the greatest count of a repetition that has none.
const Unbounded = -1

func (r *Regexp) matchesNothing() bool { return r.kind == oneOf && len(r.set) == 0 }
func (r *Regexp) isEmptyText() bool    { return r.kind == sequence && len(r.parts) == 0 }

// OneOf matches one member of set.
func OneOf(set codeset.Set) *Regexp { return &Regexp{kind: oneOf, set: set} }

// Set returns what r matches, if that is single code points.
func (r *Regexp) Set() (codeset.Set, bool) { return r.set, r.kind == oneOf }

// Sequence matches each part in turn. With no parts, it matches the empty text.
func Sequence(parts ...*Regexp) *Regexp {
	var kept []*Regexp
	for _, part := range parts {
		if part.matchesNothing() {
			return part
		}
		if !part.isEmptyText() {
			kept = append(kept, part)
		}
	}
	if len(kept) == 1 {
		return kept[0]
	}
	return &Regexp{kind: sequence, parts: kept}
}

// Choice matches what any of the parts does.
func Choice(parts ...*Regexp) *Regexp {
	var sets []codeset.Set
	var kept []*Regexp
	least := 1
	for _, part := range parts {
		switch {
		case part.kind == oneOf:
			sets = append(sets, part.set)
		case part.isEmptyText():
			least = 0
		default:
			kept = append(kept, part)
		}
	}
	if single := OneOf(codeset.Union(sets...)); !single.matchesNothing() || len(kept) == 0 {
		kept = append(kept, single)
	}
	if len(kept) == 1 {
		return Repeat(kept[0], least, 1)
	}
	return Repeat(&Regexp{kind: choice, parts: kept}, least, 1)
}

// Repeat matches r from least to most times. Most may be [Unbounded].
func Repeat(r *Regexp, least, most int) *Regexp {
	switch {
	case most == 0, least == 0 && r.matchesNothing():
		return Sequence()
	case least == 1 && most == 1, r.isEmptyText(), r.matchesNothing():
		return r
	}
	return &Regexp{kind: repetition, parts: []*Regexp{r}, min: least, max: most}
}
