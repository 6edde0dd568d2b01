package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Layout returns the blocks of f in the order for their code: the cold ones last.
func Layout(f *lambda.Function) []*lambda.Block {
	cold := make([]bool, len(f.Blocks))
	var hot, rest []*lambda.Block
	for _, b := range f.Blocks {
		// A block is cold too if all its predecessors are, back edges aside.
		isHot := func(p lambda.Pred) bool { return !cold[p.From.Index] && p.From.Index < b.Index }
		fromCold := !slices.ContainsFunc(b.Preds, isHot)
		cold[b.Index] = b != f.Entry && (b.Cold() || fromCold)
		if cold[b.Index] {
			rest = append(rest, b)
		} else {
			hot = append(hot, b)
		}
	}
	rotateLoops(hot, nil)
	return append(hot, rest...)
}

// rotateLoops rotates each loop among blocks, which are inside the loop outer, so that it ends
// with a test that leaves it. An iteration then takes one branch, and no jump.
func rotateLoops(blocks []*lambda.Block, outer *lambda.Block) {
	for len(blocks) > 0 {
		header, n := blocks[0], 1
		if !header.IsHeader() || header == outer {
			blocks = blocks[1:]
			continue
		}
		// The loop is the run of blocks from its header. Those nested in it are rotated first.
		for n < len(blocks) && blocks[n].In(header) {
			n++
		}
		loop := blocks[:n]
		blocks = blocks[n:]
		rotateLoops(loop, header)
		if last := loop[n-1]; n == 1 || last.End != lambda.Jump || last.Edges[0].To != header {
			continue
		}
		// The test is either just before the jump back, or in the header.
		for _, k := range []int{n - 2, 0} {
			b := loop[k]
			if b.End == lambda.If && b.Loop == header && b.Edges[0].To.In(header) != b.Edges[1].To.In(header) {
				copy(loop, slices.Concat(loop[k+1:], loop[:k+1]))
				break
			}
		}
	}
}
