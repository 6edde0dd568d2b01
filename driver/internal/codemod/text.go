package codemod

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// A span is a range of bytes in a text.
type span struct{ start, end int }

func spanAt(loc ast.Loc) span { return span{loc.Start().Offset(), loc.End().Offset()} }

func (s span) join(t span) span  { return span{min(s.start, t.start), max(s.end, t.end)} }
func (s span) holds(t span) bool { return s.start <= t.start && t.end <= s.end }

// compare orders spans by their starts, and then by their ends.
func (s span) compare(t span) int {
	return cmp.Or(cmp.Compare(s.start, t.start), cmp.Compare(s.end, t.end))
}

// A text is OCaml source: a file, or what the printer made of a new node.
type text struct {
	s        string
	comments []span
	runEnds  []int  // for each comment, where it and those that directly follow it end
	literals []span // the strings and characters that hold a line break
}

func scan(s string, version ast.Version) (*text, error) {
	t := &text{s: s}
	err := parse.Scan("", s, parse.Options{Version: version}, func(tok parse.Token) {
		switch tok.Kind {
		case parse.Comment, parse.DocComment:
			t.comments = append(t.comments, spanAt(tok.Loc))
		case parse.String, parse.Char, parse.QuotedExtension:
			if strings.Contains(tok.Text, "\n") {
				t.literals = append(t.literals, spanAt(tok.Loc))
			}
		}
	})
	t.runEnds = make([]int, len(t.comments))
	for i, c := range slices.Backward(t.comments) {
		t.runEnds[i] = c.end
		if i+1 < len(t.comments) && t.skip(c.end, spaces) == t.comments[i+1].start {
			t.runEnds[i] = t.runEnds[i+1]
		}
	}
	return t, err
}

func (t *text) at(s span) string { return t.s[s.start:s.end] }

// from returns the index of the first span that ends after the offset.
func from(list []span, offset int) int {
	i, _ := slices.BinarySearchFunc(list, offset+1, func(s span, end int) int { return cmp.Compare(s.end, end) })
	return i
}

func covers(list []span, offset int) bool {
	i := from(list, offset)
	return i < len(list) && list[i].start <= offset
}

// eachComment calls f with the index of each comment in s.
func (t *text) eachComment(s span, f func(int)) {
	for i := from(t.comments, s.start); i < len(t.comments) && t.comments[i].end <= s.end; i++ {
		f(i)
	}
}

const (
	blanks  = " \t"
	spaces  = " \t\r\n\f"
	symbols = "!$%&*+-./:<=>?@^|~#"
)

// skip returns the first offset from i on whose byte is not in the set.
func (t *text) skip(i int, set string) int { return len(t.s) - len(strings.TrimLeft(t.s[i:], set)) }

// skipBack returns where the bytes of the set that end at i begin.
func (t *text) skipBack(i int, set string) int { return len(strings.TrimRight(t.s[:i], set)) }

// pastComments skips the comments that follow i on its line.
func (t *text) pastComments(i int) int {
	for {
		j := t.skip(i, blanks)
		if !strings.HasPrefix(t.s[j:], "(*") || !covers(t.comments, j) {
			return i
		}
		i = t.comments[from(t.comments, j)].end
	}
}

// nextToken returns where the first token from i on starts.
func (t *text) nextToken(i int) int {
	i = t.skip(i, spaces)
	if strings.HasPrefix(t.s[i:], "(*") && covers(t.comments, i) {
		return t.skip(t.runEnds[from(t.comments, i)], spaces)
	}
	return i
}

// precedes reports whether word comes next from i on.
func (t *text) precedes(i int, word string) bool {
	return strings.HasPrefix(t.s[t.nextToken(i):], word)
}

// byteBefore returns the last byte before i that is not a space, or zero.
func (t *text) byteBefore(i int) byte {
	i = t.skipBack(i, spaces)
	if i > 0 {
		return t.s[i-1]
	}
	return 0
}

func (t *text) lineStart(i int) int { return strings.LastIndexByte(t.s[:i], '\n') + 1 }

// margin returns the blanks that start the line of i.
func (t *text) margin(i int) string {
	start := t.lineStart(i)
	return t.s[start:t.skip(start, blanks)]
}

func (t *text) startsLine(i int) bool {
	i = t.skipBack(i, blanks)
	return i == 0 || t.s[i-1] == '\n'
}

// lineEnd returns where the next line starts, if only blanks are between i and that.
func (t *text) lineEnd(i int) (int, bool) {
	i = t.skip(i, blanks+"\r")
	if i == len(t.s) {
		return i, true
	}
	return i + 1, t.s[i] == '\n'
}
