package codemod

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// A site is a node of a parsed text, with the links that the tree itself lacks.
type site struct {
	node, host ast.Node
	parent     *site
	children   []*site
	whole      *site // the nearest phrase that it is a part of, or nil; entries and sugar do not count
}

// outline returns the sites of a parsed file, each before those under it. It leaves out
// the attributes that stand for doc comments.
func outline(f *ast.File) (sites []*site) {
	var visit func(n, host ast.Node, parent *site)
	visit = func(n, host ast.Node, parent *site) {
		s := &site{node: n, host: host, parent: parent}
		sites = append(sites, s)
		if parent != nil {
			parent.children = append(parent.children, s)
			c := categoryOf(parent.node)
			s.whole = choose(c == noCategory || c == cases || parent.node.Location().IsGhost(), parent.whole, parent)
		}
		eachPart(n, func(child ast.Node) { visit(child, hostFor(n, host), s) })
	}
	visit(f, nil, nil)
	return sites
}

// eachPart calls f on the children of n, but for documentation.
func eachPart(n ast.Node, f func(ast.Node)) {
	eachChild(n, func(child ast.Node) {
		if a, ok := child.(*ast.Attribute); !ok || !isDoc(a) {
			f(child)
		}
	})
}

// nearest returns s and the sites under it, level by level, up to about limit of them.
func (s *site) nearest(limit int) []*site {
	list := []*site{s}
	for i := 0; i < len(list) && len(list) < limit; i++ {
		children := list[i].children
		list = append(list, children[:min(len(children), limit)]...)
	}
	return list
}

// contentOf returns what n is for if n is an entry: an argument, a component of a tuple, a
// field of a record, a case or a binding. Else it returns nil.
func contentOf(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.Arg:
		return n.Value
	case *ast.Part:
		return n.Value
	case *ast.FieldValue:
		return n.Value
	case *ast.FieldPattern:
		return n.Pattern
	case *ast.Case:
		return n.Body
	case *ast.Binding:
		return n.Value
	}
	return nil
}

// content returns the site of an entry's content, or nil if s is no entry.
func (s *site) content() *site {
	content := contentOf(s.node)
	if i := slices.IndexFunc(s.children, func(c *site) bool { return c.node == content }); i >= 0 {
		return s.children[i]
	}
	return nil
}

// isWritten reports whether s has a text of its own, which a comment can be about.
func (t *text) isWritten(s *site) bool {
	if content := contentOf(s.node); content != nil {
		return !content.Location().IsNone() && (!content.Location().IsGhost() || !sameType(s.node, &ast.Part{}))
	}
	return t.owns(s.node, s.host)
}

// reach returns the text of a site with its label, parentheses and doc comments.
func (t *text) reach(s *site) span {
	labelled := func(value ast.Node, hasLabel bool) span {
		at := t.spanOf(value)
		if hasLabel {
			at.start = max(strings.LastIndexAny(t.s[:at.start], "~?"), 0)
		}
		return at
	}
	switch n := s.node.(type) {
	case *ast.Arg:
		return labelled(n.Value, n.Label.Kind != ast.NoLabel)
	case *ast.Part:
		return labelled(n.Value, n.Label != "")
	case *ast.FieldValue:
		return spanAt(n.Path.Loc).join(t.spanOf(n.Value))
	case *ast.FieldPattern:
		return spanAt(n.Path.Loc).join(t.spanOf(n.Pattern))
	}
	at := t.spanOf(s.node)
	switch categoryOf(s.node) {
	case noCategory, exprs, patterns, cases:
		return at
	case types, modules, moduleTypes: // whose locations leave out their parentheses
		for t.byteBefore(at.start) == '(' && strings.HasPrefix(t.s[t.skip(at.end, spaces):], ")") {
			at = span{t.skipBack(at.start, spaces) - 1, t.skip(at.end, spaces) + 1}
		}
		return at
	}
	// Doc comments hang on the declarations at the top of the node.
	for _, part := range append([]*site{s}, s.children...) {
		for _, a := range part.node.Attributes() {
			if isComment(a) {
				at = at.join(spanAt(a.Loc))
			}
		}
	}
	return at
}

// core returns the text of a site without its doc comments, or the parentheses that only group it.
func (t *text) core(s *site) span {
	switch c := categoryOf(s.node); {
	case c >= types:
		return t.spanOf(s.node)
	case c == noCategory, sameType(s.node, &ast.Tuple{}), sameType(s.node, &ast.TuplePattern{}):
		return t.reach(s)
	}
	return t.bare(s.node)
}
