package quoted

// This file breaks text into lines exactly where OCaml's Format does, by Oppen's algorithm.
//
// Tokens wait in a queue until their size is known: for a box that is its whole length, and
// for a break the length up to the next one in its box. Once the waiting text fills the rest of
// the line, the first token waits no longer and counts as too long.

import (
	"math"
	"strings"
)

const (
	margin    = 78
	maxIndent = 68
	unknown   = -1
	tooLong   = math.MaxInt32
)

// A doc is text with boxes and breaks.
type doc interface{ feed(*layout) }

type (
	text string
	cat  []doc

	// A gap is some spaces, or else a new line whose indentation differs by offset from that of its box.
	gap struct{ spaces, offset int }

	// A box decides which of its own gaps become new lines.
	box struct {
		style  style
		indent int
		parts  cat
	}

	boxEnd  struct{}
	newline struct{}
)

type style uint8

const (
	filled     style = iota // a new line where the next part does not fit
	structural              // also where that reduces the indentation
	allOrNone               // at each gap, unless the whole box fits
	vertical                // at each gap
	oneLine                 // at none
)

var (
	space  = gap{spaces: 1}
	cut    = gap{}
	dedent = gap{spaces: 1, offset: -2}
)

func fill(indent int, parts ...doc) doc  { return box{filled, indent, parts} }
func block(indent int, parts ...doc) doc { return box{structural, indent, parts} }
func group(indent int, parts ...doc) doc { return box{allOrNone, indent, parts} }
func column(parts ...doc) doc            { return box{vertical, 0, parts} }

type token struct {
	doc   doc
	start int // the length of all that came before it
	size  int
}

// A frame is a box that is being printed.
type frame struct {
	style style
	width int // from its indentation to the margin
}

type layout struct {
	queue   []*token
	unsized []*token // the open boxes, each followed by its last gap
	total   int      // the length of all tokens so far

	out         strings.Builder
	frames      []frame
	room        int // left on this line
	indent      int // of this line
	atLineStart bool
}

// render lays d out as a formatter of Format does up to its flush.
func render(d doc) string {
	l := &layout{room: margin, atLineStart: true, frames: []frame{{filled, margin}}}
	d.feed(l)
	l.endGap()
	l.advance()
	return l.out.String()
}

func (t text) feed(l *layout) {
	l.enqueue(t, len(t), len(t))
	l.advance()
}

func (parts cat) feed(l *layout) {
	for _, part := range parts {
		part.feed(l)
	}
}

func (g gap) feed(l *layout) {
	t := l.enqueue(g, g.spaces, unknown)
	l.endGap()
	l.unsized = append(l.unsized, t)
}

func (b box) feed(l *layout) {
	l.unsized = append(l.unsized, l.enqueue(b, 0, unknown))
	b.parts.feed(l)
	boxEnd{}.feed(l)
}

func (e boxEnd) feed(l *layout) {
	l.enqueue(e, 0, 0)
	l.endGap()
	l.measure()
}

func (n newline) feed(l *layout) {
	l.enqueue(n, 0, 0)
	l.advance()
}

func (l *layout) enqueue(d doc, length, size int) *token {
	t := &token{doc: d, start: l.total, size: size}
	l.queue = append(l.queue, t)
	l.total += length
	return t
}

// endGap gives its size to the last gap of the innermost box, if there is one.
func (l *layout) endGap() {
	if len(l.unsized) == 0 {
		return
	}
	if _, ok := l.unsized[len(l.unsized)-1].doc.(gap); ok {
		l.measure()
	}
}

// measure gives its size to the last token that has none.
func (l *layout) measure() {
	last := len(l.unsized) - 1
	l.unsized[last].size = l.total - l.unsized[last].start
	l.unsized = l.unsized[:last]
}

// advance prints the tokens that need wait no longer.
func (l *layout) advance() {
	for len(l.queue) > 0 {
		t := l.queue[0]
		if t.size == unknown && l.total-t.start < l.room {
			return
		}
		l.queue = l.queue[1:]
		if t.size == unknown {
			t.size = tooLong
		}
		l.print(t)
	}
}

func (l *layout) print(t *token) {
	inner := l.frames[len(l.frames)-1]
	switch d := t.doc.(type) {
	case text:
		l.out.WriteString(string(d))
		l.room -= len(d)
		l.atLineStart = false
	case box:
		if margin-l.room > maxIndent && inner.width > l.room && inner.style != oneLine {
			l.breakLine(margin - inner.width)
		}
		if t.size <= l.room && d.style != vertical {
			d.style = oneLine
		}
		l.frames = append(l.frames, frame{d.style, l.room - d.indent})
	case boxEnd:
		l.frames = l.frames[:len(l.frames)-1]
	case newline:
		l.breakLine(margin - inner.width)
	case gap:
		indent := margin - inner.width + d.offset
		if l.breaks(inner.style, t.size <= l.room, indent) {
			l.breakLine(indent)
			return
		}
		l.out.WriteString(strings.Repeat(" ", d.spaces))
		l.room -= d.spaces
	}
}

// breaks reports whether a gap becomes a new line, which would have the given indentation.
func (l *layout) breaks(s style, fits bool, indent int) bool {
	switch s {
	case filled:
		return !fits
	case structural:
		return !l.atLineStart && (!fits || indent < l.indent)
	}
	return s != oneLine
}

func (l *layout) breakLine(indent int) {
	l.indent = min(indent, maxIndent)
	l.room = margin - l.indent
	l.atLineStart = true
	l.out.WriteString("\n" + strings.Repeat(" ", max(l.indent, 0)))
}
