package grammar

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/charset"
	"github.com/graft/graft/parse"
)

// A Source is a text together with its place in a file. It turns tokens and nodes
// into locations.
type Source struct {
	text string
	// literal places the text if that is part of a file of OCaml, and is nil if it stands alone.
	literal *parse.Literal
	lines   []ast.Line // only the first if there is a literal
	// shift is what to add to an offset in text to get one in the literal, or else in the file.
	shift int
}

const byteOrderMark = "\uFEFF"

func newSource(literal *parse.Literal) *Source {
	value := literal.Value
	text, marked := strings.CutPrefix(charset.ReplaceLoneReturns(value.Text), byteOrderMark)
	start := value.TextLoc.Start()
	line := *start.Line()
	line.Number = max(line.Number, 1)
	s := &Source{text: text, lines: []ast.Line{line}}
	if marked && start.Offset() > 0 { // at the start of a file, locations do not count it
		s.shift = len(byteOrderMark)
	}
	if literal.Exact() && start.Offset() > 0 || value.TextLoc.End().Offset()-start.Offset() > len(value.Text) {
		s.literal = literal
		return s
	}
	s.shift += max(start.Offset(), 0)
	offset := 0
	for range strings.Count(text, "\n") {
		offset += strings.IndexByte(text[offset:], '\n') + 1
		line.Number, line.Start = line.Number+1, offset+s.shift
		s.lines = append(s.lines, line)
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
	return s.lines[i].At(t.Pos.Offset + n + s.shift)
}

// Loc returns the place of a token. Its line's number is also in t.Pos.Line.
func (s *Source) Loc(t Token) ast.Loc { return s.between(t, t) }

func (s *Source) between(first, last Token) ast.Loc {
	if s.literal != nil {
		return s.literal.Loc(s.shift+first.Pos.Offset, s.shift+last.Pos.Offset+len(last.Value))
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
