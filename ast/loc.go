package ast

import "fmt"

// MaxOffset is the largest byte offset that a [Pos] can hold, and
// MinOffset the smallest.
const (
	MaxOffset = 1<<30 - 2
	MinOffset = -1 << 30
)

// A Line is the part of a position that all positions on one line share.
// Compare Lines by value: equal ones may have different addresses.
type Line struct {
	File   string
	Number int // from 1
	Start  int // byte offset of the line's first character
}

// noLine is the line of OCaml's Location.none.
var noLine = Line{File: "_none_"}

// At returns the position on l at a byte offset from the start of the input.
// The offset must lie between [MinOffset] and [MaxOffset].
func (l *Line) At(offset int) Pos { return Pos{l, int32(offset + 1)} }

// A Pos is a place between two bytes of input (Lexing.position).
// The zero Pos is nowhere: file "_none_", line 0, offset -1.
type Pos struct {
	line   *Line
	offset int32 // plus one, so that zero means -1
}

// Line returns p's line. It is never nil and must not be changed.
func (p Pos) Line() *Line {
	if p.line == nil {
		return &noLine
	}
	return p.line
}

// Offset returns the number of bytes of input before p.
func (p Pos) Offset() int { return int(p.offset) - 1 }

// Column returns the number of bytes on p's line before p.
func (p Pos) Column() int { return p.Offset() - p.Line().Start }

// Equal reports whether p and q are the same place.
func (p Pos) Equal(q Pos) bool {
	return p.offset == q.offset && (p.line == q.line || *p.Line() == *q.Line())
}

// A Loc is a range of input (Location.t). A ghost Loc marks a node that nobody
// typed, and points at what it was made from. The zero Loc is Location.none.
//
// Locations are most of a tree's bytes, hence the packing into three words.
// Compare them with [Loc.Equal]; == tells only that one is a copy of the other.
type Loc struct {
	startLine, endLine *Line
	start              int32 // Pos.offset<<1, plus one unless ghost
	end                int32
}

// Span returns the location from start to end. It is not ghost.
func Span(start, end Pos) Loc {
	return Loc{start.line, end.line, start.offset<<1 | 1, end.offset}
}

// AtLine returns the location of an error that has no better place than a line of a
// file; for the file as a whole, that is line 1. It covers no bytes, so [Loc.IsNone] holds.
func AtLine(file string, number int) Loc {
	start := (&Line{File: file, Number: number}).At(-1)
	return Span(start, start)
}

// Start returns the position of l's first byte.
func (l Loc) Start() Pos { return Pos{l.startLine, l.start >> 1} }

// End returns the position just after l's last byte.
func (l Loc) End() Pos { return Pos{l.endLine, l.end} }

// IsGhost reports whether l belongs to a node that is not in the source.
func (l Loc) IsGhost() bool { return l.start&1 == 0 }

// Ghost returns the ghost copy of l.
func (l Loc) Ghost() Loc {
	l.start &^= 1
	return l
}

// IsNone reports whether l points at no input.
func (l Loc) IsNone() bool { return l.Start().Offset() < 0 }

// Equal reports whether l and m cover the same range and are equally ghost.
func (l Loc) Equal(m Loc) bool {
	return l == m || l.IsGhost() == m.IsGhost() && l.Start().Equal(m.Start()) && l.End().Equal(m.End())
}

// String formats l as OCaml's messages do:
//
//	File "x.ml", line 2, characters 8-30
func (l Loc) String() string {
	first, last := l.Start().Line(), l.End().Line()
	s := fmt.Sprintf(`File "%s", line %d`, first.File, max(first.Number, 1))
	if last.Number > first.Number {
		s = fmt.Sprintf(`File "%s", lines %d-%d`, first.File, first.Number, last.Number)
	}
	if l.IsNone() {
		return s
	}
	return fmt.Sprintf("%s, characters %d-%d", s, l.Start().Column(), l.End().Column())
}

// A LocStack lists the locations that a node had before the parser widened it
// to take in parentheses or begin…end, latest first. Nil is the empty stack.
type LocStack struct {
	Loc  Loc
	Next *LocStack
}
