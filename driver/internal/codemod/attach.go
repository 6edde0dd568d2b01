package codemod

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// This file tells which code each comment of the source is about.
//
// A comment leads the code after it or trails the code before it, and layout decides
// which: one that starts a line leads, and one that ends a line after code trails. A
// separator such as ; or | may stand between the two. Several nodes may begin or end at
// that token, one inside the other, and all of them are the comment's owners, with one
// exception. In "a + b (* sum *)" the comment is about the sum, and not about b. So a part
// at the edge of a phrase owns a comment outside the phrase only if the layout sets the
// parts apart, or if another part has a comment on the same side.

// A side tells where a comment stands from the code that it is about.
type side uint8

const (
	leading side = iota
	trailing
)

// edge returns the end of s that a comment on this side touches.
func (d side) edge(s span) int { return choose(d == leading, s.start, s.end) }

// A note is a comment, or several in a row on one line.
type note struct {
	span
	first, last int  // indices in text.comments
	isApart     bool // there is a blank line between it and the next token
	side        side
	edge        int     // of its owners, on that side
	owners      []owner // from the inside out
}

// An owner is a node that a note is about.
type owner struct {
	*site
	atEdge bool // the note is outside the phrase that the node is a part of
}

// An anchor is the start or the end of a token.
type anchor struct {
	side   side
	offset int
}

func (t *text) isDocComment(s span) bool {
	c := t.at(s)
	return strings.HasPrefix(c, "(**") && !strings.HasPrefix(c, "(***")
}

// notes returns the comments of t, as yet without owners.
func (t *text) notes() (list []*note) {
	for i, c := range t.comments {
		if k := len(list) - 1; k >= 0 && t.skip(list[k].end, blanks) == c.start &&
			!t.isDocComment(c) && !t.isDocComment(list[k].span) {
			list[k].end, list[k].last = c.end, i
		} else {
			list = append(list, &note{span: c, first: i, last: i})
		}
	}
	for i, n := range slices.Backward(list) {
		next := t.skip(n.end, spaces)
		n.isApart = strings.Count(t.s[n.end:next], "\n") > 1 ||
			i+1 < len(list) && list[i+1].start == next && list[i+1].isApart
	}
	return list
}

// beforeComments returns where the token that is before i on its line ends.
func (t *text) beforeComments(i int) int {
	for i = t.skipBack(i, blanks); i > 0 && covers(t.comments, i-1); i = t.skipBack(i, blanks) {
		i = t.comments[from(t.comments, i-1)].start
	}
	return i
}

// separatorAt returns the length of the separator that starts at i, or zero. That is a token
// between two parts of equal rank, which a comment about either may stand beyond.
func (t *text) separatorAt(i int) int {
	end := i
	for end < len(t.s) && isWordByte(t.s[end]) {
		end++
	}
	if end == i {
		end = t.skip(i, symbols+";,")
	}
	switch token := t.s[i:end]; token {
	case "in", "then", "else":
		return len(token)
	case "", "=", ":", "<-", ":=":
		return 0
	}
	return choose(isWordByte(t.s[i]), 0, end-i)
}

// separatorBefore returns the length of the separator that ends at i, or zero.
func (t *text) separatorBefore(i int) int {
	start := i
	for start > 0 && isWordByte(t.s[start-1]) {
		start--
	}
	if start == i {
		start = t.skipBack(i, symbols+";,")
	}
	return choose(t.separatorAt(start) == i-start, i-start, 0)
}

// introduces reports whether a comment after a separator is always about what follows.
func introduces(separator string) bool { return separator == "then" || separator == "else" }

// anchors returns where the code on one side of a comment begins or ends: at the next
// token, and past that if it is a separator.
func (t *text) anchors(comment span, d side) (direct, across anchor) {
	if d == leading {
		i := t.nextToken(comment.end)
		length := t.separatorAt(i)
		if t.s[i:i+length] == "in" { // which closes what precedes
			length = 0
		}
		return anchor{d, i}, anchor{d, t.nextToken(i + length)}
	}
	i := t.beforeComments(comment.start)
	length := t.separatorBefore(i)
	if introduces(t.s[i-length : i]) {
		length = 0
	}
	return anchor{d, i}, anchor{d, t.beforeComments(i - length)}
}

// sitesAt returns the sites that begin or end at each anchor of the notes, from the outside in.
func (t *text) sitesAt(sites []*site, notes []*note) map[anchor][]*site {
	found := map[anchor][]*site{}
	for _, n := range notes {
		for _, d := range []side{leading, trailing} {
			direct, across := t.anchors(n.span, d)
			found[direct], found[across] = nil, nil
		}
	}
	for _, s := range sites {
		if !t.isWritten(s) {
			continue
		}
		reach, core := t.reach(s), t.core(s)
		for _, a := range slices.Compact([]anchor{
			{leading, reach.start}, {leading, core.start}, {trailing, core.end}, {trailing, reach.end},
		}) {
			if list, wanted := found[a]; wanted {
				found[a] = append(list, s)
			}
		}
	}
	return found
}

// attach returns the notes of t, which has these sites, with their owners.
func (t *text) attach(sites []*site) []*note {
	notes := t.notes()
	at := t.sitesAt(sites, notes)
	type flank struct {
		whole *site
		side  side
	}
	commented := map[flank]int{} // how many notes the parts of a phrase have on one side
	candidates := make([][]*site, len(notes))
	for i, n := range notes {
		candidates[i] = t.chooseSide(n, at)
		var last *site
		for _, s := range candidates[i] {
			if whole := s.whole; whole != last {
				commented[flank{whole, n.side}]++
				last = whole
			}
		}
	}
	for i, n := range notes {
		for _, s := range slices.Backward(candidates[i]) {
			whole := s.whole
			atEdge := whole != nil && n.side.edge(t.core(whole)) == n.edge
			isHead := atEdge && n.side == leading && s.parent == whole && isFunctionOf(s.node, whole.node)
			if !atEdge || !isHead && (commented[flank{whole, n.side}] > 1 || t.setsApart(n, whole)) {
				n.owners = append(n.owners, owner{s, atEdge || categoryOf(s.node).isItem()})
			}
		}
	}
	return notes
}

func isFunctionOf(n, whole ast.Node) bool {
	call, ok := whole.(*ast.Apply)
	return ok && call.Fn == n
}

// setsApart reports whether the layout of whole shows that n is about just its first or last part.
func (t *text) setsApart(n *note, whole *site) bool {
	if n.side == leading {
		return sameType(whole.node, &ast.Sequence{}) || sameType(whole.node, &ast.Let{})
	}
	return strings.Contains(t.s[t.core(whole).start:n.start], "\n")
}

// chooseSide decides whether n leads or trails, and returns the sites that it touches there.
func (t *text) chooseSide(n *note, at map[anchor][]*site) []*site {
	next, pastNext := t.anchors(n.span, leading)
	previous, pastPrevious := t.anchors(n.span, trailing)
	if before := at[pastPrevious]; before != nil && strings.HasSuffix(t.s[:previous.offset], "->") &&
		categoryOf(before[0].node) != types {
		pastPrevious = previous // only in a type is an arrow between equals
	}
	_, endsLine := t.lineEnd(n.end)
	var preferred []anchor
	switch {
	case t.startsLine(n.start):
		preferred = slices.DeleteFunc([]anchor{next, pastNext}, func(a anchor) bool {
			return n.isApart && at[a] != nil && categoryOf(at[a][0].node) >= items // a heading, for a whole group
		})
	case endsLine && at[next] != nil && categoryOf(at[next][0].node).isItem():
		preferred = []anchor{previous, pastPrevious}
	case endsLine:
		preferred = []anchor{previous, pastPrevious, next}
	case at[next] != nil && at[previous] != nil && t.argumentsAreTrailed(at[previous][0].whole):
		preferred = []anchor{previous}
	default:
		preferred = []anchor{next, previous}
	}
	for _, a := range preferred {
		if at[a] != nil {
			n.side, n.edge = a.side, a.offset
			// What leads a case is about the case, and not about its pattern.
			if i := slices.IndexFunc(at[a], isCase); i >= 0 && a.side == leading {
				return at[a][:i+1]
			}
			return at[a]
		}
	}
	return nil
}

func isCase(s *site) bool { return categoryOf(s.node) == cases }

// argumentsAreTrailed tells "f a (* x *) b (* y *)" from "f (* x *) a (* y *) b".
func (t *text) argumentsAreTrailed(call *site) bool {
	if call == nil || len(call.children) == 0 {
		return false
	}
	isTrailed := func(s span) bool { return t.pastComments(s.end) > s.end }
	return isTrailed(t.core(call)) && !isTrailed(t.reach(call.children[0]))
}
