package parse

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/slab"
)

// Doc comments become attributes, by the same rules as in OCaml's parser. They are not terminals: the lexer
// collects those between two lexemes in a docGap, which it hangs on the second lexeme. The parser then asks
// the gaps on either side of what it has just parsed:
//
//	(** a *)         touches the declaration below: its first ocaml.doc attribute
//	type t =
//	  | A (** b *)   follows a constructor, a field or a parameter: its ocaml.doc attribute
//	  | B of int [@x]
//	[@@y] (** c *)   touches the declaration above: its last ocaml.doc attribute
//
//	(** d *)         between blank lines: a floating ocaml.text attribute
//
// Inner nodes are finished first, so a constructor or a field has the first claim on a comment, and marks it
// as taken. Declarations mark nothing: a comment that touches two of them documents both. A comment that no
// rule asks for, as in the middle of an expression, is dropped.

// A docComment is a comment of the form (** text *).
type docComment struct {
	text  string
	loc   ast.Loc
	taken bool // by a field, a constructor or a parameter; nothing else may have it
}

// A docGap holds the doc comments between two lexemes. A nil gap has none.
//
// Blank lines split the comments into three runs: those that touch the lexeme
// before, those that touch neither, and those that touch the lexeme after. The stop
// comment (**/**) touches neither. With no split, all of them touch both lexemes.
type docGap struct {
	comments   []docComment
	split      bool
	middle     int  // where the second run starts
	last       int  // where the third run starts; if blankAfter, those comments belong to the second
	blankAfter bool // a blank line follows the last comment
}

// add returns g with one more comment.
func (g *docGap) add(c docComment, blankBefore bool) *docGap {
	if g == nil {
		g = new(docGap)
	}
	g.comments = append(g.comments, c)
	switch n := len(g.comments); {
	case c.text == "/*": // the stop comment
		g.split, g.last = true, n
	case blankBefore:
		g.split, g.last = true, n-1
	case !g.split:
		g.middle = n
	}
	return g
}

// trailing returns the comments that touch the lexeme before.
func (g *docGap) trailing() []docComment {
	if g == nil {
		return nil
	}
	return g.comments[:g.middle]
}

// leading returns the comments that touch the lexeme after.
func (g *docGap) leading() []docComment {
	if g == nil || g.blankAfter {
		return nil
	}
	return g.comments[g.last:]
}

// floating returns the comments that touch neither lexeme.
func (g *docGap) floating() []docComment {
	switch {
	case g == nil || !g.split:
		return nil
	case g.blankAfter:
		return g.comments[g.middle:]
	}
	return g.comments[g.middle:g.last]
}

// onlyTrailing returns the comments that touch the lexeme before, and not the one after.
func (g *docGap) onlyTrailing() []docComment {
	if g == nil || !g.split && !g.blankAfter {
		return nil
	}
	return g.trailing()
}

// notTrailing returns the comments that do not touch the lexeme before.
func (g *docGap) notTrailing() []docComment {
	if g == nil {
		return nil
	}
	return g.comments[g.middle:]
}

// docBefore returns the comment that documents what follows g, or nil.
func (g *docGap) docBefore() *docComment {
	comments := g.leading()
	for i := len(comments) - 1; i >= 0; i-- {
		if !comments[i].taken {
			return &comments[i]
		}
	}
	return nil
}

// docAfter returns the comment that documents what precedes g, or nil.
func (g *docGap) docAfter() *docComment {
	comments := g.trailing()
	for i := range comments {
		if !comments[i].taken {
			return &comments[i]
		}
	}
	return nil
}

// take returns the comment that documents what precedes g, and marks it as taken, so that
// neither the enclosing declaration nor the next one gets it too.
func (g *docGap) take() *docComment {
	c := g.docAfter()
	if c != nil {
		c.taken = true
	}
	return c
}

func (c *docComment) attribute(name string) *ast.Attribute {
	parts := &struct { // one allocation in place of five
		attr    ast.Attribute
		payload ast.ItemsPayload
		items   [1]ast.Item
		item    ast.EvalItem
		literal ast.Literal
	}{}
	meta := ast.Meta{Loc: c.loc}
	parts.literal = ast.Literal{
		Meta:  meta,
		Value: ast.Constant{Kind: ast.StringConstant, Text: c.text, Loc: c.loc, TextLoc: c.loc},
	}
	parts.item = ast.EvalItem{Meta: meta, Value: &parts.literal}
	parts.items[0] = &parts.item
	parts.payload.Items = parts.items[:]
	parts.attr = ast.Attribute{Loc: c.loc, Name: ast.Name{Text: name}, Payload: &parts.payload}
	return &parts.attr
}

// doc returns the ocaml.doc attribute for c, or nothing if c is nil or empty.
func (c *docComment) doc() []*ast.Attribute {
	if c == nil || c.text == "" {
		return nil
	}
	return []*ast.Attribute{c.attribute("ocaml.doc")}
}

// texts returns an ocaml.text attribute for each comment that is neither taken nor empty.
func texts(comments []docComment) (attrs []*ast.Attribute) {
	for i := range comments {
		if c := &comments[i]; !c.taken && c.text != "" {
			attrs = append(attrs, c.attribute("ocaml.text"))
		}
	}
	return slices.Clip(attrs)
}

// withDocs adds to the attributes of a declaration the doc comments on either
// side. One that continues a group with "and" also gets the floating comments.
func withDocs(attrs []*ast.Attribute, before, after *docGap, continues bool) []*ast.Attribute {
	if before == nil && after == nil {
		return attrs
	}
	attrs = join(join(before.docBefore().doc(), attrs), after.docAfter().doc())
	if continues {
		attrs = join(texts(before.floating()), attrs)
	}
	return attrs
}

// documented parses the elements of a structure, a signature or an object for as
// long as more holds, with the doc comments that belong to none as floating
// attributes. The function element pushes what it parses on s.
func documented[T any](
	p *parser, s *slab.Stack[T], float func(*ast.Attribute) T, more func() bool, element func(),
) []T {
	push := func(comments []docComment) {
		for _, attr := range texts(comments) {
			s.Push(float(attr))
		}
	}
	mark := s.Mark()
	push(p.tok.docs.onlyTrailing())
	first := s.Mark()
	for more() {
		push(p.tok.docs.floating())
		element()
	}
	if s.Mark() == first { // there is no element, so all the comments float
		s.Drop(mark)
		push(p.tok.docs.trailing())
	}
	push(p.tok.docs.notTrailing())
	return s.Take(mark)
}
