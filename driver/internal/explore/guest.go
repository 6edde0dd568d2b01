package explore

import (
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
		for _, tree := range trees {
			index, _ := t.concrete(tree, src)
			roots = append(roots, index)
		}
	}
	if len(roots) == 1 {
		return roots[0], true
	}
	return t.rule("input", ast.Loc{}, roots), true
}

func (t *table) rule(name string, loc ast.Loc, parts []int) int {
	return t.row(nodeType{name, [][2]string{{"Children", "[]*grammar.Tree"}}}, loc, "", appendIndexes(nil, parts))
}

// concrete returns the index of tree and its location, and colours its tokens.
func (t *table) concrete(tree *grammar.Tree, src *grammar.Source) (_ int, loc ast.Loc) {
	if tree.Name == "" {
		loc = src.Loc(tree.Token)
		colours := map[grammar.Kind]colour{
			grammar.Keyword: keywordColour, grammar.Int: numberColour, grammar.Float: numberColour,
			grammar.String: stringColour, grammar.Char: stringColour,
		}
		if c, ok := colours[tree.Token.Type]; ok {
			start, end := t.sources.span(loc)
			t.sources.colour(start, end, c)
		}
		return t.row(nodeType{"grammar.Token", [][2]string{}}, loc, shorten(tree.Token.Value), nil), loc
	}
	var parts []int
	for _, child := range tree.Children {
		index, at := t.concrete(child, src)
		if parts = append(parts, index); loc.IsNone() {
			loc = at
		} else if !at.IsNone() {
			loc = ast.Span(loc.Start(), at.End())
		}
	}
	return t.rule(tree.Name, loc, parts), loc
}
