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

// A text is OCaml source: a file, or what the printer made of a new node.
type text struct {
	s        string
	comments []span
	literals []span // the strings and characters that hold a line break
}

func scan(s string, version ast.Version) (*text, error) {
	t := &text{s: s}
	return t, parse.Scan("", s, parse.Options{Version: version}, func(tok parse.Token) {
		switch tok.Kind {
		case parse.Comment, parse.DocComment:
			t.comments = append(t.comments, spanAt(tok.Loc))
		case parse.String, parse.Char, parse.QuotedExtension:
			if strings.Contains(tok.Text, "\n") {
				t.literals = append(t.literals, spanAt(tok.Loc))
			}
		}
	})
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
	blanks = " \t"
	spaces = " \t\r\n\f"
)

// skip returns the first offset from i on whose byte is not in the set.
func (t *text) skip(i int, set string) int { return len(t.s) - len(strings.TrimLeft(t.s[i:], set)) }

// skipBack returns where the bytes of the set that end at i begin.
func (t *text) skipBack(i int, set string) int { return len(strings.TrimRight(t.s[:i], set)) }

// pastComments skips comments, and the bytes of the set before each.
func (t *text) pastComments(i int, set string) int {
	for {
		j := t.skip(i, set)
		if !strings.HasPrefix(t.s[j:], "(*") || !covers(t.comments, j) {
			return i
		}
		i = t.comments[from(t.comments, j)].end
	}
}

// nextToken returns where the first token from i on starts.
func (t *text) nextToken(i int) int { return t.skip(t.pastComments(i, spaces), spaces) }

// precedes reports whether word comes next from i on.
func (t *text) precedes(i int, word string) bool {
	return strings.HasPrefix(t.s[t.nextToken(i):], word)
}

// byteBefore returns the last byte before i that is not a space, or zero.
func (t *text) byteBefore(i int) byte {
	if i = t.skipBack(i, spaces); i > 0 {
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
	if i = t.skip(i, blanks+"\r"); i == len(t.s) {
		return i, true
	}
	return i + 1, t.s[i] == '\n'
}
