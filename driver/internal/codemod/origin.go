package codemod

import "github.com/graft/graft/ast"

// An original is a node of the parsed file whose text can be used again.
type original struct{ node, host ast.Node }

type originKey struct {
	span
	category
}

// searchLimit is how many nodes are looked at for one that has no location to go by.
const searchLimit = 64

// origin returns the parsed node that n was probably made from, if any. That is only
// a hint: the two are compared by structure before any text is used. All the nodes
// of a quotation have the place of the node that they replace, so of those under
// parent, none counts.
func (r *rewriter) origin(n, parent ast.Node) original {
	if twin, ok := r.twins[n]; ok {
		return twin
	}
	loc := n.Location()
	if loc.IsNone() || loc.IsGhost() && parent != nil && spanAt(loc) == spanAt(parent.Location()) {
		return original{}
	}
	r.index(spanAt(loc))
	return r.originals[originKey{spanAt(loc), categoryOf(n)}]
}

// index adds the nodes of the top-level item at s to r.originals, once.
func (r *rewriter) index(s span) {
	i := from(r.itemSpans, s.start)
	if i == len(r.itemSpans) || r.unindexed[i] == nil {
		return
	}
	walk(r.unindexed[i], nil, func(n, host ast.Node) bool {
		if c := categoryOf(n); c != cases && r.src.owns(n, host) {
			r.originals[originKey{spanAt(n.Location()), c}] = original{n, host}
		}
		a, isAttribute := n.(*ast.Attribute)
		return !isAttribute || !isComment(a)
	})
	r.unindexed[i] = nil
}

// twin returns a node near the top of old that has the structure of n, if any.
func (r *rewriter) twin(n, old, host ast.Node) (found original) {
	budget := searchLimit
	walk(old, host, func(candidate, host ast.Node) bool {
		if found.node == nil && sameType(candidate, n) && r.src.owns(candidate, host) && ast.Same(candidate, n) {
			found = original{candidate, host}
		}
		budget--
		return budget > 0 && found.node == nil
	})
	return found
}
