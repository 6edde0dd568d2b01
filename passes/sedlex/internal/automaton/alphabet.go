package automaton

import (
	"slices"

	"github.com/graft/graft/passes/sedlex/internal/codeset"
)

// An Alphabet parts the code points into classes, which are numbered from zero.
type Alphabet struct {
	Classes  int
	Segments []Segment // from codeset.EOF to codeset.Max, with no gap
}

// A Segment is neighbouring code points of one class.
type Segment struct {
	codeset.Range
	Class int
}

// newAlphabet returns the fewest classes of which each set is a union, and the classes of each set.
func newAlphabet(sets []codeset.Set, work *budget) (Alphabet, [][]int, error) {
	segments := cut(sets)
	sizes := []int{len(segments)} // of the classes, in segments
	for _, set := range sets {
		inside := map[int][]*Segment{}
		var classes []int
		count := 0
		eachSegment(segments, set, func(s *Segment) {
			if inside[s.Class] == nil {
				classes = append(classes, s.Class)
			}
			inside[s.Class] = append(inside[s.Class], s)
			count++
		})
		const stepsForSegment = 20 // about what its map costs, beside a step of the subset construction
		if err := work.spend(count * stepsForSegment); err != nil {
			return Alphabet{}, nil, err
		}
		for _, class := range classes {
			moved := inside[class]
			if len(moved) == sizes[class] {
				continue
			}
			for _, s := range moved {
				s.Class = len(sizes)
			}
			sizes[class] -= len(moved)
			sizes = append(sizes, len(moved))
		}
	}
	classesOf := make([][]int, len(sets))
	for i, set := range sets {
		var classes []int
		eachSegment(segments, set, func(s *Segment) { classes = append(classes, s.Class) })
		slices.Sort(classes)
		classesOf[i] = slices.Compact(classes)
	}
	return Alphabet{Classes: len(sizes), Segments: segments}, classesOf, nil
}

// cut parts the code points wherever a range of some set starts or ends.
func cut(sets []codeset.Set) []Segment {
	bounds := []rune{codeset.EOF, codeset.Max + 1}
	for _, set := range sets {
		for _, r := range set {
			bounds = append(bounds, r.Low, r.High+1)
		}
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	segments := make([]Segment, len(bounds)-1)
	for i := range segments {
		segments[i].Range = codeset.Range{Low: bounds[i], High: bounds[i+1] - 1}
	}
	return segments
}

// eachSegment visits the segments that make up set.
func eachSegment(segments []Segment, set codeset.Set, visit func(*Segment)) {
	for _, r := range set {
		i, _ := slices.BinarySearchFunc(segments, r.Low, func(s Segment, low rune) int { return int(s.Low - low) })
		for ; i < len(segments) && segments[i].High <= r.High; i++ {
			visit(&segments[i])
		}
	}
}
