package coverage

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// A file of counts has any number of records of either version, one on each line. They add up.
//
//	version 2 = "#graft-counts 2 " name " " digest " " point {"," point} {" " count} " ."
//	version 1 = name " " digest " " position {"," position} {" " count}
//	name      = the source's path as the compiler was given it, as a Go string literal
//	digest    = of the source's text when it was compiled, or "-"
//	point     = position "-" position
//	position  = line number ":" byte offset in the line
//
// Points with one start are the same point. Of the counts that one record has for it,
// the greatest holds. A point whose end is unknown, as all are in version 1, is empty.
//
// If a write is cut short, the next run's record follows on the same line. So a line
// is read from its end, and what is left at its start is skipped.

// The runtime spells recordTag and recordEnd too.
const (
	recordTag   = "#graft-counts "
	recordStart = recordTag + "2 "
	recordEnd   = " ."
)

// pointsPerRecord keeps a record within a channel's buffer, so that it is written at once.
const pointsPerRecord = 500

const unknownDigest = "-"

// A position is a place between two bytes of a source.
type position struct{ line, column int }

func positionOf(p ast.Pos) position { return position{p.Line().Number, p.Column()} }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
}

func later(p, q position) position {
	if p.compare(q) < 0 {
		return q
	}
	return p
}

// A point is the text of a counted expression.
type point struct {
	start, end position
	count      int
}

// A pointSet holds the points of one source, by their starts.
type pointSet map[position]point

// add adds the counts of other to those of s.
func (s pointSet) add(other pointSet) {
	for start, p := range other {
		known := s[start]
		s[start] = point{start, later(known.end, p.end), known.count + min(p.count, math.MaxInt-known.count)}
	}
}

func digestOf(text []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(text)) }

// A revision is one text that a source file has had.
type revision struct{ name, digest string }

// heading returns a record up to its counts.
func heading(r revision, points []point) string {
	words := make([]string, len(points))
	for i, p := range points {
		words[i] = fmt.Sprintf("%d:%d-%d:%d", p.start.line, p.start.column, p.end.line, p.end.column)
	}
	return fmt.Sprintf("%s%q %s %s", recordStart, r.name, r.digest, strings.Join(words, ","))
}

// A tally holds the sums of all the counts that were read.
type tally map[revision]pointSet

// add reads the file of counts called name, and returns the numbers of the lines on
// which it skipped something. It fails only if the file is of another kind.
func (t tally) add(name, text string) (skipped []int, err error) {
	text = strings.TrimPrefix(text, byteOrderMark)
	isCounts := strings.HasPrefix(text, recordTag) || strings.HasPrefix(recordTag, text)
	number := 0
	for line := range strings.Lines(text) {
		number++
		rest := strings.TrimSpace(line)
		for rest != "" {
			before, ok := t.addLastRecord(rest)
			if !ok {
				skipped = append(skipped, number)
				break
			}
			rest, isCounts = before, true
		}
	}
	if !isCounts && len(skipped) > 0 {
		return nil, ast.Errorf(ast.AtLine(name, skipped[0]), "This is not a line of coverage counts.")
	}
	return skipped, nil
}

// addLastRecord adds the record that ends line, if there is one, and returns the text before it.
func (t tally) addLastRecord(line string) (before string, ok bool) {
	closing := strings.LastIndexByte(line, '"')
	opening := closing - 1
	for opening >= 0 && (line[opening] != '"' || opening > 0 && line[opening-1] == '\\') {
		opening--
	}
	if opening < 0 {
		return "", false
	}
	before = line[:opening]
	fields, isVersion2 := strings.CutSuffix(line[closing+1:], recordEnd)
	if isVersion2 {
		before, ok = strings.CutSuffix(before, recordStart)
		if !ok {
			return "", false
		}
	}
	name, err := strconv.Unquote(line[opening : closing+1])
	words := strings.Fields(fields)
	if err != nil || len(words) < 3 {
		return "", false
	}
	points, ok := parsePoints(strings.Split(words[1], ","), words[2:], isVersion2)
	if !ok {
		return "", false
	}
	r := revision{name, words[0]}
	if t[r] == nil {
		t[r] = pointSet{}
	}
	t[r].add(points)
	return before, true
}

func parsePoints(points, counts []string, haveEnds bool) (pointSet, bool) {
	if len(points) != len(counts) {
		return nil, false
	}
	set := pointSet{}
	for i, text := range points {
		first, last := text, text
		if haveEnds {
			first, last, _ = strings.Cut(text, "-")
		}
		start, startOK := parsePosition(first)
		end, endOK := parsePosition(last)
		count, err := strconv.Atoi(counts[i])
		if !startOK || !endOK || err != nil || count < 0 {
			return nil, false
		}
		known := set[start]
		set[start] = point{start, later(known.end, later(start, end)), max(known.count, count)}
	}
	return set, true
}

func parsePosition(text string) (position, bool) {
	first, second, _ := strings.Cut(text, ":")
	line, lineErr := strconv.Atoi(first)
	column, columnErr := strconv.Atoi(second)
	return position{line, column}, errors.Join(lineErr, columnErr) == nil && min(line, column) >= 0
}
