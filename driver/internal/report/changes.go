package report

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/graft/graft/driver/internal/rising"
)

// A Change replaces the lines from Start to End by those from ReplStart to ReplEnd
// of the other text. Lines count from zero.
type Change = lcs.Diff

// Lines splits text after each line feed.
func Lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// Changes lists, in order, what turns one list of lines into the other.
func Changes(before, after []string) []Change {
	d := differ{before: before, after: after}
	d.compare(Change{End: len(before), ReplEnd: len(after)}, maxSplits)
	return d.changes
}

const (
	// exactLines is the size up to which package lcs always finds the shortest diff.
	// After that many edits it gives up, and calls the rest of the text changed.
	exactLines = 100
	// maxSplits bounds how often a line is looked at, and so keeps the time linear.
	maxSplits = 8
)

type differ struct {
	before, after []string
	changes       []Change
}

// compare cuts a large range at the lines that clearly match, as patience diff does,
// and leaves the pieces to package lcs.
func (d *differ) compare(r Change, splits int) {
	for r.Start < r.End && r.ReplStart < r.ReplEnd && d.before[r.Start] == d.after[r.ReplStart] {
		r.Start, r.ReplStart = r.Start+1, r.ReplStart+1
	}
	a, b := d.before[r.Start:r.End], d.after[r.ReplStart:r.ReplEnd]
	if len(a) == 0 || len(b) == 0 {
		if len(a)+len(b) > 0 {
			d.changes = append(d.changes, r)
		}
		return
	}
	var cuts []match
	if len(a)+len(b) > exactLines && splits > 0 {
		cuts = rising.Longest(matches(a, b), func(m match) int { return m.b })
	}
	if len(cuts) == 0 {
		for _, c := range lcs.DiffLines(a, b) {
			d.changes = append(d.changes, Change{
				Start: r.Start + c.Start, End: r.Start + c.End,
				ReplStart: r.ReplStart + c.ReplStart, ReplEnd: r.ReplStart + c.ReplEnd,
			})
		}
		return
	}
	piece := r
	for _, cut := range append(cuts, match{len(a), len(b)}) {
		piece.End, piece.ReplEnd = r.Start+cut.a, r.ReplStart+cut.b
		d.compare(piece, splits-1)
		piece.Start, piece.ReplStart = piece.End+1, piece.ReplEnd+1
	}
}

// A match is the places of one line in the two texts.
type match struct{ a, b int }

// matches pairs the lines that occur once in each text. If there are none, it pairs
// the occurrences of the lines that both have equally often.
func matches(a, b []string) []match {
	type tally struct {
		inA, paired int
		inB         []int
	}
	tallies := make(map[string]*tally, len(a))
	for _, line := range a {
		if tallies[line] == nil {
			tallies[line] = &tally{}
		}
		tallies[line].inA++
	}
	for i, line := range b {
		if t := tallies[line]; t != nil {
			t.inB = append(t.inB, i)
		}
	}
	var unique, repeated []match
	for i, line := range a {
		switch t := tallies[line]; {
		case t.inA != len(t.inB):
		case t.inA == 1:
			unique = append(unique, match{i, t.inB[0]})
		default:
			repeated = append(repeated, match{i, t.inB[t.paired]})
			t.paired++
		}
	}
	if len(unique) > 0 {
		return unique
	}
	return repeated
}
