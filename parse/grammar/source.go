package grammar

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/charset"
)

// A Source is a text together with its place in a file. It turns tokens and nodes
// into locations.
type Source struct {
	text  string
	lines []ast.Line
	// shifts holds, for each line, what to add to an offset in text to get one in the file.
	shifts []int
	// escaped is the place of a "…" with escapes, or nil. Its text does not tell where
	// a token is written, so this stands for each, and all are on its first line.
	escaped *ast.Loc
}

const byteOrderMark = "\uFEFF"

// newSource reads the lines of a string literal. OCaml's lexer has dropped the
// carriage returns from one in a file with CRLF line ends, which its length tells.
func newSource(literal ast.Constant) *Source {
	literal.Text = charset.ReplaceLoneReturns(literal.Text)
	start, count := literal.TextLoc.Start(), strings.Count(literal.Text, "\n")
	line := *start.Line()
	shift := max(start.Offset(), 0)
	dropped := 0
	if literal.TextLoc.End().Offset()-shift == len(literal.Text)+count {
		dropped = 1
	}
	text, marked := strings.CutPrefix(literal.Text, byteOrderMark)
	if marked && shift > 0 { // at the start of a file, locations do not count it
		shift += len(byteOrderMark)
		line.Start += len(byteOrderMark)
	}
	line.Number = max(line.Number, 1)
	s := &Source{text: text, lines: append(make([]ast.Line, 0, count+1), line), shifts: append(make([]int, 0, count+1), shift)}
	if !literal.Quoted && literal.TextLoc.End().Offset()-start.Offset() > len(literal.Text) {
		s.escaped = &literal.TextLoc
		return s
	}
	offset := 0
	for range count {
		offset += strings.IndexByte(text[offset:], '\n') + 1
		shift += dropped
		line.Number, line.Start = line.Number+1, offset+shift
		s.lines, s.shifts = append(s.lines, line), append(s.shifts, shift)
	}
	return s
}

// Text returns the whole of a file as the literal that a [Grammar] reads.
func Text(file, text string) ast.Constant {
	start := (&ast.Line{File: file, Number: 1}).At(0)
	return ast.Constant{Kind: ast.StringConstant, Text: text, TextLoc: ast.Span(start, start)}
}

// pos returns the place n bytes into t.
func (s *Source) pos(t Token, n int) ast.Pos {
	i := t.Pos.Line - s.lines[0].Number + strings.Count(t.Value[:n], "\n")
	return s.lines[i].At(t.Pos.Offset + n + s.shifts[i])
}

// Loc returns the place of a token. Its line's number is also in t.Pos.Line.
func (s *Source) Loc(t Token) ast.Loc { return s.between(t, t) }

func (s *Source) between(first, last Token) ast.Loc {
	if s.escaped != nil {
		return *s.escaped
	}
	return ast.Span(s.pos(first, 0), s.pos(last, len(last.Value)))
}

// Span returns the place of a node. One with no tokens lies just before the next.
func (s *Source) Span(n Spanned) ast.Loc {
	tokens := n.node().Tokens
	if len(tokens) == 0 {
		next := s.Loc(n.First()).Start()
		return ast.Span(next, next)
	}
	return s.between(tokens[0], tokens[len(tokens)-1])
}

// A Node is embedded in a struct of a grammar. It records the tokens that the struct
// matched, and makes it a node of the concrete tree. The node is called as the
// type is, with a small first letter, unless the struct is [Named].
type Node struct {
	Tokens []Token // a part of the list of all tokens, with the rest as spare capacity
}

func (n Node) node() Node { return n }

// First returns the node's first token, or the one after the node if it has none.
func (n Node) First() Token { return n.Tokens[:1][0] }

// Last returns the last token of a node that has some.
func (n Node) Last() Token { return n.Tokens[len(n.Tokens)-1] }

// Spanned is any struct that embeds [Node].
type Spanned interface {
	First() Token
	node() Node
}

// Length returns how many tokens n has.
func Length(n Spanned) int { return len(n.node().Tokens) }

// Named is a node that chooses its name in the concrete tree. With the empty name,
// its children take its place.
type Named interface{ SyntaxName() string }
