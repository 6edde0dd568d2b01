package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// dominators has, for each block of an ordered function but the entry, the nearest
// block that is on every way to it.
type dominators []*lambda.Block

func findDominators(f *lambda.Function) dominators {
	d := make(dominators, len(f.Blocks))
	for _, b := range f.Blocks {
		// Latest first, so that the ways out of one long chain climb it only once.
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
