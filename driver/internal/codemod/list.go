package codemod

import (
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// This file inserts into and deletes from lists of items, cases, constructors and fields.
//
// Once the two lists are aligned, each new element without a partner is inserted after the
// last old one that stays, and each old one without a partner is deleted. An element brings
// or takes one separator, in the style of its neighbour. Doc comments need care, since
// OCaml gives one to each item that it touches: blank lines must keep it from the others.

// nodesOf returns the elements of such a list, and nil for any other.
func nodesOf(list reflect.Value) (nodes []ast.Node) {
	for i := range list.Len() {
		n, ok := list.Index(i).Interface().(ast.Node)
		if !ok || categoryOf(n) < items {
			return nil
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func (p *patcher) list(old, list []ast.Node, parent, host ast.Node) bool {
	_, isFile := parent.(*ast.File)
	if len(old) == 0 {
		return isFile && p.fill(list)
	}
	if len(old) != len(list) && (!p.src.owns(old[0], host) || len(list) == 0 && !categoryOf(old[0]).isItem()) {
		return false
	}
	if len(old) != len(list) && !categoryOf(old[0]).isItem() && p.caution[p.item] == wholeItems {
		return false
	}
	pairs := p.align(old, list)
	last := pair{-1, -1}
	lastEdits := len(p.edits) // where those for that pair start
	for _, next := range append(pairs, pair{len(old), len(list)}) {
		inserts, deletes := next.new > last.new+1, next.old > last.old+1
		if (inserts || deletes) && last.old >= 0 {
			p.dropSemicolon(old[last.old])
		}
		if c, ok := old[len(old)-1].(*ast.Case); ok && inserts && last.old == len(old)-1 {
			for _, e := range p.src.closeCase(c, p.edits[lastEdits:]) {
				p.add(e)
			}
		}
		for j := last.new + 1; j < next.new; j++ {
			p.enter(list[j], isFile)
			p.insert(list[j], old, last.old, next.old)
			p.edits[len(p.edits)-1].beforeBar = j < len(list)-1
		}
		if deletes {
			p.delete(old, last.old+1, next.old)
		}
		if (inserts || deletes) && last.old >= 0 && next.old < len(old) && categoryOf(old[0]).isItem() {
			p.keepApart(old[last.old], old[next.old])
		}
		last = next
		if next.old == len(old) {
			break
		}
		lastEdits = len(p.edits)
		if a, b := old[next.old], list[next.new]; !ast.Same(a, b) {
			p.enter(b, isFile)
			if !p.node(a, b, host) {
				return false
			}
		}
	}
	return true
}

// closeCase prepares c, which has these edits, for a case after it. It returns the further
// edits that put parentheses around a body that would take that case for its own.
func (t *text) closeCase(c *ast.Case, edits []edit) []edit {
	body := t.unterminated(t.spanOf(c.Body))
	isReplaced := slices.ContainsFunc(edits, func(e edit) bool { return e.old == c.Body })
	if !isReplaced && !t.isWrapped(c.Body) && t.swallows(c.Body, beforeBar) {
		return []edit{{span: span{body.start, body.start}, before: "("}, {span: span{body.end, body.end}, before: ")"}}
	}
	for i, e := range edits {
		edits[i].beforeBar = e.beforeBar || e.end >= body.end
	}
	return nil
}

// keepApart is for two items that stay, after the edits of what is between them. If either
// has a doc comment on that side, a blank line keeps it from its new neighbour. If they
// shared one, each now has its own.
func (p *patcher) keepApart(first, second ast.Node) {
	t := p.src
	a, b := t.extent(first), t.extent(second)
	if !t.endsWithDoc(first) && !covers(t.comments, b.start) {
		return
	}
	gap := max(t.endOf(first), p.edits[len(p.edits)-1].end)
	at := min(t.skip(gap, spaces), t.spanOf(second).start)
	e := edit{span: span{at, at}, afterBlankLine: true}
	if b.start < a.end {
		e.after = strings.ReplaceAll(t.at(span{b.start, a.end}), "\r\n", "\n") + "\n" + t.margin(at)
	}
	p.add(e)
}

func (t *text) endsWithDoc(item ast.Node) bool { return covers(t.comments, t.extent(item).end-1) }

// dropSemicolon removes the one that may end the expression of an item or a case that gets
// a new neighbour. A let that came to follow would continue that expression.
func (p *patcher) dropSemicolon(n ast.Node) {
	if end, found := p.src.finalSemicolon(n); found {
		p.add(edit{span: span{end - 1, end}, deletes: true})
	}
}

// finalSemicolon returns where that semicolon ends, which may be past the span of n.
func (t *text) finalSemicolon(n ast.Node) (end int, found bool) {
	if c := categoryOf(n); c != items && c != cases {
		return 0, false
	}
	s := t.spanOf(n)
	if t.unterminated(s) != s {
		return s.end, true
	}
	return t.nextToken(s.end) + 1, t.precedes(s.end, ";") && !t.precedes(s.end, ";;")
}

func (p *patcher) enter(n ast.Node, isTop bool) {
	if isTop {
		p.item = n
	}
}

// fill adds items to a file that has none.
func (p *patcher) fill(list []ast.Node) bool {
	end := len(p.src.s)
	gap := choose(end == 0, "", choose(strings.HasSuffix(p.src.s, "\n"), "\n", "\n\n"))
	for i, n := range list {
		p.item = n
		p.add(edit{span: span{end, end}, before: gap + choose(i > 0, terminator(n), ""), node: n, after: "\n"})
		gap = "\n"
	}
	return true
}

// terminator returns what has to come between an item and n.
func terminator(n ast.Node) string { return choose(sameType(n, &ast.EvalItem{}), ";; ", "") }

// separator returns what goes between the element n and a new neighbour.
func (t *text) separator(n ast.Node) string {
	start := t.spanOf(n).start
	switch c := categoryOf(n); {
	case c.isItem():
		return choose(t.startsLine(start), "\n\n"+t.margin(start), " ")
	case c == fields:
		return choose(t.startsLine(start), ";\n"+t.margin(start), "; ")
	case t.byteBefore(start) == '|' && t.startsLine(t.skipBack(start, spaces)-1):
		return "\n" + t.margin(start) + "| "
	case t.startsLine(start): // a first one without its bar
		return "\n" + strings.TrimSuffix(t.margin(start), "  ") + "| "
	}
	return " | "
}

// endOf returns where the element n ends, with the comments on its last line.
func (t *text) endOf(n ast.Node) int { return t.pastComments(t.extent(n).end) }

// insert adds n after old[last], or if there is none, before old[next] or what is deleted.
func (p *patcher) insert(n ast.Node, old []ast.Node, last, next int) {
	t := p.src
	if last >= 0 {
		e := edit{before: t.separator(old[last]) + terminator(n), node: n}
		end := t.endOf(old[last])
		if semi := t.nextToken(t.spanOf(old[last]).end); categoryOf(n) == fields && t.s[semi] == ';' {
			end = max(end, t.pastComments(semi+1))
			e.before = e.before[1:]
			e.after = ";"
		}
		if categoryOf(n).isItem() && (hasOwnDoc(n) || t.endsWithDoc(old[last])) {
			e.before = "\n\n" + t.margin(t.spanOf(old[last]).start) + terminator(n)
		}
		if categoryOf(n).isItem() && hasOwnDoc(n) {
			e.after = t.blankAfter(end)
		}
		e.span = span{end, end}
		p.add(e)
		return
	}
	first := old[next%len(old)]
	start := t.extent(first).start
	e := edit{span: span{start, start}, node: n, after: t.separator(first)}
	if sameType(n, &ast.EvalItem{}) && len(p.edits) > 0 && p.edits[len(p.edits)-1].span == e.span {
		e.before = terminator(n)
	}
	if categoryOf(n).isItem() && hasOwnDoc(n) {
		e.before, e.after = t.blankBefore(start)+e.before, "\n\n"+t.margin(start)
	}
	e.after += terminator(first)
	p.add(e)
}

// hasOwnDoc reports whether the text of an item may start or end with a doc comment.
func hasOwnDoc(item ast.Node) (found bool) {
	ast.Inspect(item, func(n ast.Node) bool {
		a, isAttribute := n.(*ast.Attribute)
		found = found || isAttribute && isDoc(a)
		return n == item || categoryOf(n) == noCategory || categoryOf(n) == constructors
	})
	return found
}

// blankBefore returns what to write at i so that a blank line comes before what follows.
func (t *text) blankBefore(i int) string {
	gap := t.s[t.skipBack(i, spaces):i]
	switch lines := strings.Count(gap, "\n"); {
	case len(gap) == i || lines > 1:
		return ""
	case lines == 1:
		return "\n" + t.margin(i)
	}
	return "\n\n" + t.margin(i)
}

// blankAfter returns what to write at i so that a blank line comes before the next item.
func (t *text) blankAfter(i int) string {
	next := t.skip(i, spaces)
	word, ok := strings.CutPrefix(t.s[next:], "end")
	if next == len(t.s) || ok && (word == "" || !isWordByte(word[0])) {
		return ""
	}
	return strings.Repeat("\n", max(2-strings.Count(t.s[i:next], "\n"), 0))
}

// delete removes old[from:to]. The comments between the elements stay.
func (p *patcher) delete(old []ast.Node, from, to int) {
	t := p.src
	for i := from; i < to; i++ {
		s := t.extent(old[i])
		if end, found := t.finalSemicolon(old[i]); found {
			s.end = max(s.end, end)
		}
		if from > 0 { // a doc comment between two items belongs to both
			s.start = max(s.start, min(t.extent(old[from-1]).end, t.spanOf(old[i]).start))
		}
		if to < len(old) {
			s.end = min(s.end, max(t.extent(old[to]).start, t.spanOf(old[i]).end))
		}
		switch c, next := categoryOf(old[i]), t.skip(s.end, spaces); {
		case c.isItem():
			if strings.HasPrefix(t.s[next:], ";;") && (i+1 < to || to == len(old) || terminator(old[to]) == "") {
				s.end = next + len(";;")
			}
		case c == fields:
			if semi := t.nextToken(t.spanOf(old[i]).end); t.s[semi] == ';' {
				s.end = max(s.end, semi+1)
			}
		case t.byteBefore(s.start) == '|':
			s.start = t.skipBack(s.start, spaces) - 1
		}
		p.remove(s)
		p.closeGap(&p.edits[len(p.edits)-1].span)
	}
}

// closeGap takes a blank line away with whole lines that had one on each side.
func (p *patcher) closeGap(s *span) {
	t := p.src
	if s.start > 0 && t.s[s.start-1] != '\n' || t.s[s.end-1] != '\n' ||
		s.start > 0 && !t.startsLine(t.skipBack(s.start-1, "\r")) {
		return
	}
	if next, blank := t.lineEnd(s.end); s.end == len(t.s) && s.start > 0 {
		s.start = t.lineStart(s.start - 1)
	} else if blank {
		s.end = next
	}
}
