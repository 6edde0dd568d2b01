package codemod

import (
	"slices"

	"github.com/graft/graft/ast"
)

// This file finds where the owners of each comment are in the new text.
//
// The writer leaves the comments between nodes where they were, and drops those between
// the parts of a replaced node. Its text parses to the tree that the passes built, so the
// two trees can be walked side by side: the built node has the location of the source node
// that it came from, and the parsed one tells where that is now. This is the source node's
// image. A node that the passes built anew, as from a template, is found by its structure
// or through its parts.
//
// A comment stays if it still touches the image of its owner, or new code around that. Else
// it moves to the image. Comments change no tree, so a wrong guess here costs only elegance.

// A tracker relates the sites of the source to those of the new text.
type tracker struct {
	src, out *text
	images   map[originKey][]*site // none of which is inside another
	guesses  map[*site]*site       // for the sites that have no image; nil if there is no guess
	isMoved  map[*site]bool        // the new sites that are known to be code of the source
	movedIn  map[*site]int         // how many of the outermost such sites each new one holds
	edges    [2][]int              // of those sites, on each side, in order
	touching map[anchor][]*site    // the new sites at the comments of the new text
}

// twinLimit is how many nodes are compared with one that has no image.
const twinLimit = 256

func keyOf(n ast.Node) originKey { return originKey{spanAt(n.Location()), categoryOf(n)} }

// newTracker walks built together with parsed, which is the same tree as out has it.
func (r *rewriter) newTracker(out *text, built, parsed *ast.File) *tracker {
	sites := outline(parsed)
	k := &tracker{
		src: r.src, out: out, touching: out.sitesAt(sites, out.notes()),
		images: map[originKey][]*site{}, guesses: map[*site]*site{},
		isMoved: map[*site]bool{}, movedIn: map[*site]int{},
	}
	open := map[originKey]bool{} // of the nodes around the one being visited
	var visit func(n ast.Node, s *site)
	visit = func(n ast.Node, s *site) {
		origin := n
		if twin, ok := r.twins[n]; ok && categoryOf(n) != cases {
			origin = twin.node
		}
		if key := keyOf(origin); !origin.Location().IsNone() && key.category != noCategory && !open[key] {
			k.images[key] = append(k.images[key], s)
			k.markMoved(s)
			open[key] = true
			defer delete(open, key)
		}
		i := 0
		eachPart(n, func(child ast.Node) {
			if i < len(s.children) {
				visit(child, s.children[i])
			}
			i++
		})
		if s.parent != nil {
			k.movedIn[s.parent] += choose(k.isMoved[s], 1, k.movedIn[s])
		}
	}
	visit(built, sites[0])
	return k
}

func (k *tracker) markMoved(s *site) {
	k.isMoved[s] = true
	if k.out.isWritten(s) {
		at := k.out.spanOf(s.node)
		k.edges[leading], k.edges[trailing] = append(k.edges[leading], at.start), append(k.edges[trailing], at.end)
	}
}

// guess looks for the owners that have no image. It comes before any call of destination.
func (k *tracker) guess(notes []*note) {
	for _, n := range notes {
		for _, o := range n.owners {
			s := o.site
			if content := s.content(); content != nil {
				s = content
			}
			if _, tried := k.guesses[s]; tried || k.images[keyOf(s.node)] != nil || categoryOf(s.node) >= items {
				continue
			}
			found := k.lookalike(s)
			if found == nil {
				found = k.successor(s)
			}
			k.guesses[s] = found
			if found != nil {
				k.markMoved(found)
			}
		}
	}
	slices.Sort(k.edges[leading])
	slices.Sort(k.edges[trailing])
}

// lookalike returns the new node that has the structure of s, if there is just one such
// in the nearest node around s that has an image, both before and after.
func (k *tracker) lookalike(s *site) *site {
	only := func(root *site) (found *site) {
		for _, candidate := range root.nearest(twinLimit) {
			if !sameType(candidate.node, s.node) || !ast.Same(candidate.node, s.node) {
				continue
			}
			if found != nil {
				return nil
			}
			found = candidate
		}
		return found
	}
	around := s.parent
	for steps := 0; around != nil && steps < searchLimit; steps++ {
		if images := k.images[keyOf(around.node)]; images != nil {
			if found := only(images[0]); found != nil && !k.isMoved[found] && only(around) == s {
				return found
			}
			return nil
		}
		around = around.parent
	}
	return nil
}

// successor returns the image of the largest part of s that has one, with the new code that
// is around only that.
func (k *tracker) successor(s *site) *site {
	for _, part := range s.nearest(searchLimit) {
		images := k.images[keyOf(part.node)]
		if images == nil || !k.src.isWritten(part) {
			continue
		}
		found := images[0]
		for up := found.parent; up != nil && !k.isMoved[up] && k.movedIn[up] == 1; up = up.parent {
			if categoryOf(up.node) == categoryOf(s.node) && k.out.isWritten(up) {
				found = up
			}
		}
		return found
	}
	return nil
}

// imagesOf returns the new sites that stand for s. An entry goes with its content.
func (k *tracker) imagesOf(s *site) (list []*site) {
	if content := s.content(); content != nil {
		for _, image := range k.imagesOf(content) {
			// What is said of a definition is not said of its value.
			if entry := k.entryAround(image, s.node); entry != image || !sameType(s.node, &ast.Binding{}) {
				list = append(list, entry)
			}
		}
		return list
	}
	if guess := k.guesses[s]; guess != nil {
		return []*site{guess}
	}
	return k.images[keyOf(s.node)]
}

// entryAround returns the entry of the given kind whose content is s, with perhaps some
// new code around it, or else s.
func (k *tracker) entryAround(s *site, kind ast.Node) *site {
	for at := s; at.parent != nil; at = at.parent {
		if sameType(at.parent.node, kind) && contentOf(at.parent.node) == at.node {
			return at.parent
		}
		if k.isMoved[at.parent] || k.movedIn[at.parent] > 1 {
			break
		}
	}
	return s
}

// destination returns the text that n is to stand next to, unless it is well where the
// writer has copied it, or there is no better place.
func (k *tracker) destination(n *note, copies []span) (_ span, moves bool) {
	for i, o := range n.owners {
		images := k.imagesOf(o.site)
		first := slices.IndexFunc(images, k.out.isWritten)
		if first < 0 || slices.ContainsFunc(copies, func(at span) bool { return k.isBeside(n, o, at, images) }) {
			continue
		}
		// If the node moved as a part of an outer owner, the note stays outside that.
		target, inParentheses := images[first], n.side.edge(k.src.reach(o.site)) != n.edge
		for _, outer := range n.owners[i+1:] {
			for _, image := range k.imagesOf(outer.site) {
				if k.out.isWritten(image) && k.out.reach(image).holds(k.out.reach(target)) &&
					n.side.edge(k.out.core(image)) == n.side.edge(k.out.reach(target)) {
					target, inParentheses = image, n.side.edge(k.src.reach(outer.site)) != n.edge
				}
			}
		}
		if inParentheses && categoryOf(target.node) < items {
			return k.out.core(target), true
		}
		return k.out.reach(target), true
	}
	return span{}, false
}

// isBeside reports whether a copy of n is as good as next to one of the images of o.
func (k *tracker) isBeside(n *note, o owner, copied span, images []*site) bool {
	direct, across := k.out.anchors(copied, n.side)
	touched := slices.Concat(k.touching[direct], k.touching[across])
	for _, image := range images {
		if slices.Contains(touched, image) {
			return true
		}
		if !k.out.isWritten(image) {
			continue
		}
		at := k.out.reach(image)
		switch {
		case !o.atEdge: // new code may have been put around it
			wraps := func(s *site) bool { return k.out.reach(s).holds(at) && k.movedIn[s] <= 1 }
			if slices.ContainsFunc(touched, wraps) {
				return true
			}
		case n.side == leading: // or before it
			if copied.end <= at.start && !anyBetween(k.edges[trailing], copied.end+1, at.start+1) {
				return true
			}
		case at.end <= copied.start && !anyBetween(k.edges[leading], at.end, copied.start): // or after it
			return true
		}
	}
	return false
}

// anyBetween reports whether a sorted list has an offset from start up to, but not at, end.
func anyBetween(offsets []int, start, end int) bool {
	i, _ := slices.BinarySearch(offsets, start)
	return i < len(offsets) && offsets[i] < end
}
