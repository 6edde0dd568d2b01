// Package codeset has sets of code points, and those that sedlex gives a name.
package codeset

import (
	"cmp"
	"slices"
	"unicode"
)

// The least and the greatest member of a set. The end of the input counts as a code point.
const (
	EOF = -1
	Max = unicode.MaxRune
)

// A Range is the code points from Low to High, both included.
type Range struct{ Low, High rune }

// A Set is ranges in rising order, with a gap between each two. It is never changed.
type Set []Range

// Of returns the set that covers the ranges, which may overlap and come in any order.
func Of(ranges ...Range) (s Set) {
	ranges = slices.Clone(ranges)
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Low, b.Low) })
	for _, r := range ranges {
		if last := len(s) - 1; last >= 0 && r.Low <= s[last].High+1 {
			s[last].High = max(s[last].High, r.High)
		} else {
			s = append(s, r)
		}
	}
	return s
}

// Any returns all the code points, without EOF.
func Any() Set { return Set{{0, Max}} }

// Union returns what is in any of the sets.
func Union(sets ...Set) Set { return Of(slices.Concat(sets...)...) }

// Minus returns what is in s and not in t.
func (s Set) Minus(t Set) Set { return Union(s.complement(), t).complement() }

// Intersect returns what is in both s and t.
func (s Set) Intersect(t Set) Set { return s.Minus(t.complement()) }

// complement returns all from EOF to Max that is not in s.
func (s Set) complement() (gaps Set) {
	next := rune(EOF)
	for _, r := range s {
		if next < r.Low {
			gaps = append(gaps, Range{next, r.Low - 1})
		}
		next = r.High + 1
	}
	if next <= Max {
		gaps = append(gaps, Range{next, Max})
	}
	return gaps
}
