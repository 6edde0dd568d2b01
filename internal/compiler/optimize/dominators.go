package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// dominators has the immediate dominator of each block of an ordered function, by index.
// That of the entry is nil.
type dominators []*lambda.Block

// findDominators uses the algorithm of Cooper, Harvey and Kennedy. The graphs are reducible
// and their blocks in topological order, so one pass that ignores back edges is enough.
func findDominators(f *lambda.Function) dominators {
	d := make(dominators, len(f.Blocks))
	for _, b := range f.Blocks {
		// Taking the latest predecessor first keeps this linear when each block of a long
		// chain of tests has an edge to b.
		for _, p := range slices.Backward(b.Preds) {
			if above := &d[b.Index]; p.From.Index < b.Index {
				*above = d.common(*above, p.From)
			}
		}
	}
	return d
}

// common returns the nearest block that dominates both. a may be nil.
func (d dominators) common(a, b *lambda.Block) *lambda.Block {
	for a != b && a != nil {
		if a.Index < b.Index {
			a, b = b, a
		}
		a = d[a.Index]
	}
	return b
}
