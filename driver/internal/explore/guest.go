package explore

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// A Grammar gives the concrete trees of a guest's text. A *grammar.Grammar is one.
type Grammar interface {
	Trees(text ast.Constant) ([]*grammar.Tree, *grammar.Source, error)
}

// addConcrete adds the concrete tree of a guest's files, and returns its index. It
// fails if there is no grammar, or on a syntax error, which the guest's pass reports.
func (t *table) addConcrete(run Run) (root int, ok bool) {
	if run.Grammar == nil {
		return 0, false
	}
	var roots []int
	for _, s := range run.Sources {
		trees, src, err := run.Grammar.Trees(grammar.Text(s.Name, s.Text))
		if err != nil {
			return 0, false
		}
		f := &guestFile{table: t, Source: s, src: src}
		for _, tree := range trees {
			index, _ := f.concrete(tree)
			roots = append(roots, index)
		}
		f.colourComments(len(s.Text))
	}
	if len(roots) == 1 {
		return roots[0], true
	}
	return t.rule("input", ast.Loc{}, roots), true
}

func (t *table) rule(name string, loc ast.Loc, parts []int) int {
	return t.row(nodeType{name, [][2]string{{"Children", "[]*grammar.Tree"}}}, loc, "", appendIndexes(nil, parts))
}

// A guestFile is one file whose concrete tree is being added.
type guestFile struct {
	*table
	Source
	src      *grammar.Source
	coloured int // the offset after the last token
}

// concrete returns the index of tree and its location, and colours its tokens.
func (f *guestFile) concrete(tree *grammar.Tree) (_ int, loc ast.Loc) {
	if tree.Name == "" {
		loc = f.src.Loc(tree.Token)
		f.colourToken(tree.Token.Type, loc)
		return f.row(nodeType{"grammar.Token", [][2]string{}}, loc, shorten(tree.Token.Value), nil), loc
	}
	var parts []int
	for _, child := range tree.Children {
		index, at := f.concrete(child)
		parts = append(parts, index)
		if loc.IsNone() {
			loc = at
		} else if !at.IsNone() {
			loc = ast.Span(loc.Start(), at.End())
		}
	}
	return f.rule(tree.Name, loc, parts), loc
}

func (f *guestFile) colourToken(kind grammar.Kind, loc ast.Loc) {
	f.colourComments(loc.Start().Offset())
	f.coloured = loc.End().Offset()
	switch start, end := f.sources.span(loc); kind {
	case grammar.Keyword:
		f.sources.colour(start, end, keywordColour)
	case grammar.Int, grammar.Float:
		f.sources.colour(start, end, numberColour)
	case grammar.String, grammar.Char:
		f.sources.colour(start, end, stringColour)
	}
}

// colourComments colours what lies between the last token and an offset.
func (f *guestFile) colourComments(end int) {
	if f.coloured < end && end <= len(f.Text) && strings.TrimSpace(f.Text[f.coloured:end]) != "" {
		at := f.sources.offsets[f.Name]
		f.sources.colour(int(at[f.coloured]), int(at[end]), commentColour)
	}
}
