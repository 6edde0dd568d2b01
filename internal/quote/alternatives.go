package quote

import (
	"slices"

	"github.com/graft/graft/ast"
)

// sequenceOfAlternatives returns the alternatives of a template that is an or-pattern with a
// sequence hole for some of them, and else nil.
func sequenceOfAlternatives(template ast.Node) []ast.Pattern {
	or, ok := template.(*ast.OrPattern)
	if !ok {
		return nil
	}
	list := alternatives(or, func(inner *ast.OrPattern) bool { return inner.Stack == nil })
	if !slices.ContainsFunc(nodes(list), isSequence) {
		return nil
	}
	// The parser reads | $1... as that one hole on both sides.
	isOneHole := func(a, b ast.Pattern) bool { return a.Location() == b.Location() && isSequence(a) }
	return slices.CompactFunc(list, isOneHole)
}

// alternatives returns the patterns of a | b | c, or else p alone. It takes apart the
// or-patterns within p that have no attributes and that divisible accepts.
func alternatives(p ast.Pattern, divisible func(*ast.OrPattern) bool) (list []ast.Pattern) {
	for pending := []ast.Pattern{p}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if or, ok := next.(*ast.OrPattern); ok && (next == p || len(or.Attrs) == 0 && divisible(or)) {
			pending = append(pending, or.Right, or.Left)
		} else {
			list = append(list, next)
		}
	}
	return list
}

// orPattern joins patterns from the left, as the parser does.
func (f *Filler) orPattern(list []ast.Pattern) ast.Pattern {
	if len(list) == 0 {
		f.refuse("an or-pattern needs at least one alternative")
	}
	joined := list[0]
	for _, p := range list[1:] {
		joined = &ast.OrPattern{Meta: f.meta(), Left: joined, Right: p}
	}
	return joined
}
