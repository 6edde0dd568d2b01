package parse

// The tree has a string's contents, but not how they were written. To place an offset, the
// literal is read again and cut into pieces: runs of bytes that stand for themselves, and
// escapes and line ends, which cannot be divided. The source may have changed since the tree
// was made, so the pieces count only if they give the same contents and end at the same place.

import (
	"bytes"
	"errors"
	"iter"
	"sort"
	"strings"

	"github.com/graft/graft/ast"
)

// A Literal is the contents of a string, together with the place of each byte in the file.
// A pass gets one from mapper.Context.Literal.
type Literal struct {
	Value ast.Constant

	version ast.Version
	pieces  []piece // in order, with an empty one at the end; nil if the places are not known
}

// A piece is a part of a literal's contents.
type piece struct {
	offset     int // in the contents
	start, end ast.Pos
	verbatim   bool // each byte is written as itself, and all are on one line
}

// Locate finds the places of a string's bytes. For one with escapes, it takes the first of
// sources that holds the literal at its location. Sources may be nil.
func Locate(value ast.Constant, version ast.Version, sources iter.Seq[[]byte]) *Literal {
	l := &Literal{Value: value, version: version}
	if value.TextLoc.IsNone() || value.TextLoc.IsGhost() {
		return l
	}
	start, end := value.TextLoc.Start().Offset(), value.TextLoc.End().Offset()
	switch {
	case end-start <= len(value.Text):
		l.match(value.Text, false)
		return l
	case value.Quoted && l.match(strings.ReplaceAll(value.Text, "\n", "\r\n"), false), sources == nil:
		return l
	}
	for source := range sources {
		source = bytes.TrimPrefix(source, []byte("\uFEFF"))
		if end <= len(source) && l.match(string(source[start:end]), !value.Quoted) {
			break
		}
	}
	return l
}

// match reports whether the literal may be written so, and then keeps the pieces.
func (l *Literal) match(written string, escapes bool) bool {
	want := l.Value.TextLoc.End()
	for _, keepsCRLF := range []bool{true, false} { // which depends on who parsed the file
		text, pieces, err := cutPieces(written, l.Value.TextLoc.Start(), escapes, keepsCRLF)
		if err != nil {
			return false
		}
		end := pieces[len(pieces)-1].end
		if text == l.Value.Text && end.Offset() == want.Offset() && end.Line().Number == want.Line().Number {
			l.pieces = pieces
			return true
		}
	}
	return false
}

// cutPieces decodes what is written between a string's quotes.
func cutPieces(written string, start ast.Pos, escapes, keepsCRLF bool) (_ string, pieces []piece, err error) {
	defer catch(&err)
	var (
		l    lexer
		text []byte
	)
	l.open("", "", Options{Start: start})
	l.src = written // which is no file, and so is not refused for looking like UTF-16
	for i := 0; i < len(written); {
		p := piece{offset: len(text), start: l.pos(i)}
		switch {
		case escapes && written[i] == '\\':
			text, i = l.appendEscape(text, i, false)
		case written[i] == '\n', !keepsCRLF && strings.HasPrefix(written[i:], "\r\n"):
			text = append(text, '\n')
			i = l.lineEnd(i)
			l.newLine(i)
		default:
			end := len(written)
			if n := strings.IndexAny(written[i+1:], "\\\r\n"); n >= 0 {
				end = i + 1 + n
			}
			text = append(text, written[i:end]...)
			i = end
		}
		p.end = l.pos(i)
		length := len(text) - p.offset
		p.verbatim = length == p.end.Offset()-p.start.Offset() && p.start.Line() == p.end.Line()
		if length > 0 { // unlike the end of a continued line
			pieces = append(pieces, p)
		}
	}
	end := l.pos(len(written))
	return string(text), append(pieces, piece{offset: len(text), start: end, end: end}), nil
}

// Exact reports whether the places of the bytes are known. They are not if a pass made the
// literal, or if it has escapes and its source is missing or has changed.
func (l *Literal) Exact() bool { return l.pieces != nil }

// Loc returns the place of Value.Text[from:to], or of the whole text unless l is exact.
// A part of an escape has the place of that escape. Offsets outside the text mean its ends.
func (l *Literal) Loc(from, to int) ast.Loc {
	if !l.Exact() {
		return l.Value.TextLoc
	}
	from = min(max(from, 0), len(l.Value.Text))
	to = min(to, len(l.Value.Text))
	first := l.pieceAt(from)
	start := first.pos(from, first.start)
	if to <= from {
		return ast.Span(start, start)
	}
	last := l.pieceAt(to - 1)
	return ast.Span(start, last.pos(to, last.end))
}

func (l *Literal) pieceAt(offset int) piece {
	return l.pieces[sort.Search(len(l.pieces), func(i int) bool { return l.pieces[i].offset > offset })-1]
}

// pos returns the place of an offset of the contents, or edge if p cannot be divided.
func (p piece) pos(offset int, edge ast.Pos) ast.Pos {
	if !p.verbatim {
		return edge
	}
	return shift(p.start, offset-p.offset)
}

// Expr parses Value.Text[from:to] as an expression. Its nodes, or its error, have their
// places in the file. Unless l is exact, the nodes are ghosts at the whole text.
func (l *Literal) Expr(from, to int) (ast.Expr, error) { return parseWithin(l, from, to, Expr) }

// Pattern is like [Literal.Expr], for a pattern.
func (l *Literal) Pattern(from, to int) (ast.Pattern, error) {
	return parseWithin(l, from, to, Pattern)
}

// Type is like [Literal.Expr], for a type.
func (l *Literal) Type(from, to int) (ast.Type, error) { return parseWithin(l, from, to, Type) }

// parseWithin parses with offsets in the contents, and then moves each location.
func parseWithin[N ast.Node](l *Literal, from, to int, read func(name, src string, o Options) (N, error)) (N, error) {
	start := l.Loc(from, from).Start()
	line := *start.Line()
	line.Start = from - start.Column()
	n, err := read("", l.Value.Text[from:to], Options{Version: l.version, Start: line.At(from)})
	place := func(loc ast.Loc) ast.Loc {
		if loc.IsNone() {
			return loc
		}
		return l.Loc(loc.Start().Offset(), loc.End().Offset())
	}
	if err != nil {
		if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
			d.Loc = place(d.Loc)
			for i := range d.Notes {
				d.Notes[i].Loc = place(d.Notes[i].Loc)
			}
		}
		return n, err
	}
	relocate := ast.Mapper{OnLoc: func(_ *ast.Mapper, loc ast.Loc) ast.Loc {
		if loc.IsGhost() || !l.Exact() {
			return place(loc).Ghost()
		}
		return place(loc)
	}}
	return relocate.Node(n).(N), nil
}
