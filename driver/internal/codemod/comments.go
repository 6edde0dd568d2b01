package codemod

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// This file takes comments out of the writer's text, and puts them in where they belong.

// A splice replaces a span of the new text.
type splice struct {
	span
	text string
}

// followingComments returns the splices that bring each comment to the code that it is
// about. The writer's text is out, which parses to parsed.
func (w *writer) followingComments(out *text, before, after, parsed *ast.File) (splices []splice) {
	notes := w.src.attach(outline(before))
	k := w.newTracker(out, after, parsed)
	k.guess(notes)
	for _, n := range notes {
		var copies []span
		for _, start := range w.copies[n.first] {
			copies = append(copies, span{start, start + n.end - n.start})
		}
		// A doc comment may be in the tree, which then decides its place.
		isFixed := w.src.isDocComment(n.span) && (copies != nil || w.excused[n.first])
		isSplit := slices.ContainsFunc(copies, func(c span) bool {
			return !strings.HasPrefix(out.s[c.start:], w.src.at(n.span))
		})
		target, moves := k.destination(n, copies)
		if !moves || isFixed || isSplit {
			splices = append(splices, w.atHome(out, n.first, n.last)...)
			continue
		}
		for _, c := range copies {
			splices = append(splices, out.without(c))
		}
		if n.side == leading {
			splices = append(splices, w.lead(out, n, target.start))
		} else {
			splices = append(splices, w.trail(out, n, target.end))
		}
	}
	return splices
}

// atHome returns the splices that put those of the comments from first to last that were
// in replaced text before the replacement.
func (w *writer) atHome(out *text, first, last int) (splices []splice) {
	for i := first; i <= last; i++ {
		if home, replaced := w.homes[i]; replaced && w.copies[i] == nil && !w.excused[i] {
			splices = append(splices, w.above(out, w.src.comments[i], home))
		}
	}
	return splices
}

// above puts a comment of the source before an offset: on a line of its own, if it ended a
// line and the offset starts one.
func (w *writer) above(out *text, comment span, offset int) splice {
	gap := " "
	if _, endsLine := w.src.lineEnd(comment.end); endsLine && out.startsLine(offset) {
		gap = w.lineEnd + out.s[out.lineStart(offset):offset]
	}
	return splice{span{offset, offset}, w.src.at(comment) + gap}
}

// lead puts n before the code at an offset, in the layout that it had.
func (w *writer) lead(out *text, n *note, offset int) splice {
	_, endsLine := w.src.lineEnd(n.end)
	previous := out.skipBack(offset, spaces)
	if endsLine && !w.src.startsLine(n.start) && out.startsLine(offset) { // as in: then (* why *)
		previous = out.beforeComments(previous)
		for _, opening := range []string{"then", "else", "->", "="} {
			if strings.HasSuffix(out.s[:previous], opening) {
				return splice{span{previous, previous}, " " + w.src.at(n.span)}
			}
		}
	}
	if endsLine && !out.startsLine(offset) { // above a line that starts with a separator
		previous = out.beforeComments(offset)
		if start := previous - out.separatorBefore(previous); out.startsLine(start) {
			offset = start
		}
	}
	return w.above(out, n.span, offset)
}

// trail puts n after the code that ends at an offset. It goes past a separator that ends
// the line, unless it stood before one.
func (w *writer) trail(out *text, n *note, offset int) splice {
	endsLine := func(t *text, i int) bool {
		_, ends := t.lineEnd(t.pastComments(i))
		return ends
	}
	start := out.skip(offset, blanks)
	end := start + out.separatorAt(start)
	if end > start && endsLine(out, end) && !introduces(out.s[start:end]) &&
		w.src.separatorAt(w.src.skip(n.end, blanks)) == 0 {
		offset = end
	}
	gap := " "
	if endsLine(w.src, n.end) && endsLine(out, offset) { // it may be in a column of comments
		gap = cmp.Or(w.src.s[w.src.skipBack(n.start, blanks):n.start], gap)
	}
	return splice{span{offset, offset}, gap + w.src.at(n.span)}
}

// without returns the splice that removes a comment, with the space that it took.
func (t *text) without(comment span) splice {
	before, after := t.skipBack(comment.start, blanks), t.skip(comment.end, blanks)
	next, endsLine := t.lineEnd(comment.end)
	switch {
	case endsLine && t.startsLine(comment.start):
		return splice{span: span{before, next}}
	case endsLine:
		return splice{span: span{before, after}}
	case t.startsLine(comment.start),
		before == comment.start && after > comment.end && !joins(t.s[before-1], t.s[after]):
		return splice{span: span{comment.start, after}}
	}
	return splice{span{before, comment.end}, choose(joins(t.s[before-1], t.s[comment.end]), " ", "")}
}

func endsWithBlankLine(text []byte) bool {
	return bytes.HasSuffix(text, []byte("\n\n")) || bytes.HasSuffix(text, []byte("\n\r\n"))
}

// spliced returns t with the splices made.
func (t *text) spliced(splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.compare(b.span) })
	out := make([]byte, 0, len(t.s))
	at := 0
	for _, s := range splices {
		out = append(out, t.s[at:max(at, s.start)]...)
		out = append(out, s.text...)
		at = max(at, s.end)
		// Lines that had a blank one on each side take one of those along.
		if s.text == "" && s.end > s.start && t.s[s.end-1] == '\n' && endsWithBlankLine(out) {
			if next, blank := t.lineEnd(at); blank {
				at = next
			}
		}
	}
	return append(out, t.s[at:]...)
}
