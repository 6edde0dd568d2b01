package codemod

import (
	"bytes"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// This file writes the new text.
//
// The writer copies a text up to its next edit, and then writes the edit's node. The text
// for that is a piece: a part of the source, or a printed skeleton. A piece has edits of its
// own, so the writer recurses. On the way it changes the margin of each line by as much as
// the piece has moved, and adds parentheses where the piece would not hold together. It
// only appends to the output, so the offsets that it records for comments stay true.

// A writer puts the new text together.
type writer struct {
	*rewriter
	out       []byte
	lineStart int  // in out
	seam      bool // what comes next was not written next to the end of out
	err       error

	copies [][]int     // for each comment of the source, where it is in out
	homes  map[int]int // for a comment in replaced text, where the replacement starts in out
	starts []start
}

// A start tells where an edit to a top-level item begins in the output.
type start struct {
	offset int
	item   ast.Node
}

func isWordByte(c byte) bool { return c > '~' || token.IsNameChar(rune(c)) }

// joins reports whether two bytes might be read as part of one token.
func joins(a, b byte) bool {
	return isWordByte(a) && isWordByte(b) || isSymbol(a) && isSymbol(b) ||
		a == '(' && b == '*' || a == '*' && b == ')' ||
		a == '[' && strings.IndexByte("|<>@%", b) >= 0 || (a == '|' || a == '>') && b == ']'
}

func (w *writer) write(s string) {
	if s == "" {
		return
	}
	if n := len(w.out); w.seam && n > 0 && joins(w.out[n-1], s[0]) {
		w.out = append(w.out, ' ')
	}
	if i := strings.LastIndexByte(s, '\n'); i >= 0 {
		w.lineStart = len(w.out) + i + 1
	}
	w.out, w.seam = append(w.out, s...), false
}

// insert writes new text, with the file's line ends.
func (w *writer) insert(s string) {
	if strings.HasPrefix(s, "\n") && w.column() == len(w.margin()) { // which would be left on a blank line
		w.out = w.out[:w.lineStart]
		if bytes.HasSuffix(w.out, []byte("\n"+w.lineEnd)) {
			s = strings.TrimLeft(s, "\n")
		}
	}
	w.seam = true
	w.write(strings.ReplaceAll(s, "\n", w.lineEnd))
	w.seam = true
}

// blankLine sees to it that one comes before what is written next.
func (w *writer) blankLine() {
	gap := w.out[len(bytes.TrimRight(w.out, spaces)):]
	margin := string(w.margin())
	switch bytes.Count(gap, []byte("\n")) {
	case 0:
		w.insert("\n\n" + margin)
	case 1:
		w.insert("\n" + margin)
	}
}

func (w *writer) column() int { return len(w.out) - w.lineStart }

func (w *writer) margin() []byte {
	line := w.out[w.lineStart:]
	return line[:len(line)-len(bytes.TrimLeft(line, blanks))]
}

// An indent turns the margin that lines had into the one that they get.
type indent struct{ old, new string }

// indentFor returns the indent that keeps the shape of s at the end of the output. Its
// lines go with its first column, unless they hang to the left of that.
func (w *writer) indentFor(t *text, s span) indent {
	i := strings.IndexByte(t.at(s), '\n')
	if i < 0 {
		return indent{}
	}
	old := t.margin(s.start)
	margin := string(w.margin())
	column := s.start - t.lineStart(s.start)
	if len(t.margin(t.skip(s.start+i, spaces))) < column {
		return indent{old, margin}
	}
	// Past the limit, lines are not indented further: the output stays linear in size.
	pad := func(margin string, n int) string {
		return margin + strings.Repeat(" ", max(min(n, lineWidth)-len(margin), 0))
	}
	return indent{pad(old, column), pad(margin[:min(len(margin), lineWidth)], w.column())}
}

// copy writes s of t, and records where the comments of the source go.
func (w *writer) copy(t *text, s span, in indent) {
	if t == w.src {
		t.eachComment(s, func(i int) {
			comment := t.comments[i]
			if comment.start < s.start {
				return
			}
			w.copyLines(t, span{s.start, comment.start}, in)
			w.write(t.at(comment))
			w.copies[i] = append(w.copies[i], len(w.out)-len(t.at(comment)))
			s.start = comment.end
		})
	}
	w.copyLines(t, s, in)
}

// copyLines writes s of t. Lines inside comments and strings are not indented.
func (w *writer) copyLines(t *text, s span, in indent) {
	if t == w.src && in.old == in.new {
		w.write(t.at(s))
		return
	}
	for s.start < s.end {
		line, _, more := strings.Cut(t.at(s), "\n")
		w.write(line)
		s.start += len(line) + 1
		if !more {
			return
		}
		inText := covers(t.literals, s.start-1) || covers(t.comments, s.start-1)
		w.write(choose(t == w.src || inText && w.version.KeepsCRLF(), "\n", w.lineEnd))
		if _, blank := t.lineEnd(s.start); blank || inText || t.s[s.start] == '#' {
			continue
		}
		margin := t.s[s.start:min(t.skip(s.start, blanks), s.end)]
		shared := min(len(margin), len(in.old))
		w.write(in.new[:max(len(in.new)-len(in.old)+shared, 0)])
		s.start += shared
	}
}

// edited writes s of t with the edits in it. Next is what will follow.
func (w *writer) edited(t *text, s span, edits []edit, next follower) {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.compare(b.span) })
	in := w.indentFor(t, s)
	at := s.start
	for i := range edits {
		e := &edits[i]
		// Two nodes may share a text. The check will tell if they agree.
		if e.start < at && e.end > e.start && !e.deletes {
			continue
		}
		w.copy(t, span{at, max(at, min(e.start, s.end))}, in)
		at = max(at, e.end)
		after := next
		if i := t.nextToken(e.end); i < s.end {
			after = t.followerAt(i)
		}
		w.apply(t, e, choose(e.beforeBar, beforeBar, after))
	}
	w.copy(t, span{at, max(at, s.end)}, in)
}

func (w *writer) apply(t *text, e *edit, next follower) {
	if e.afterBlankLine {
		w.blankLine()
	}
	w.insert(e.before)
	w.starts = append(w.starts, start{len(w.out), e.item})
	if t == w.src && e.deletes {
		w.excuse(e.span)
	} else if t == w.src {
		t.eachComment(e.span, func(i int) { w.homes[i] = len(w.out) })
	}
	if e.node != nil && w.err == nil {
		p := w.pieces[e.node]
		delete(w.pieces, e.node)
		if p == nil {
			p, w.err = w.pieceFor(e, w.column())
		}
		if w.err == nil {
			w.place(p, t, e, next)
		}
	}
	w.insert(e.after)
}

// place writes p for an edit of t, in parentheses if it needs them.
func (w *writer) place(p *piece, t *text, e *edit, next follower) {
	if c, ok := p.node.(*ast.Case); ok && next == beforeBar {
		p.edits = append(p.edits, p.closeCase(c, p.edits)...)
	}
	if b, ok := p.node.(*ast.Binding); ok {
		w.piece(p, p.definition(b), next)
		return
	} else if categoryOf(p.node) >= items {
		w.piece(p, p.extent(p.node), next)
		return
	}
	at := place{attributed, next, e.host}
	var kept span // the text inside the parentheses or the begin…end of e.old, if it has any
	if e.old != nil {
		at.least = t.leastFor(e.old, e.host)
		if bare := t.inside(e.old); t == w.src && bare != e.span && t.spanOf(e.old) == e.span {
			kept = bare
		}
		if t != w.src && len(e.old.Attributes()) > 0 {
			at = place{call, beforeOperator, e.host}
		}
	}
	whole, bare := p.spanOf(p.node), p.bare(p.node)
	closed := p.levelOf(p.node) >= word
	fits := p.fits(p.node, at) && (closed || w.caution[e.item] < allParentheses)
	switch {
	case fits && p.levelOf(p.node) == tuple &&
		(p.text == w.src || kept != span{} || e.old == nil || t.levelOf(e.old) != tuple):
		w.piece(p, whole, choose(whole == bare, next, beforeEnd))
	case fits && (closed || kept == span{}):
		w.piece(p, bare, next)
	case kept != span{}:
		in := w.indentFor(t, e.span)
		w.copy(t, span{e.start, kept.start}, in)
		w.piece(p, bare, beforeEnd)
		w.copy(t, span{kept.end, e.end}, in)
	case whole != bare:
		w.piece(p, whole, beforeEnd)
	default:
		w.insert("(")
		w.piece(p, bare, beforeEnd)
		w.insert(")")
	}
}

func (w *writer) piece(p *piece, s span, next follower) {
	w.seam = true
	w.edited(p.text, p.unterminated(s), p.edits, next)
	w.seam = true
}
