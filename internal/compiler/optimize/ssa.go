package optimize

import (
	"cmp"
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// This file builds single-assignment form for variables that a pass has left with several
// definitions, after Cytron, Ferrante, Rosen, Wegman and Zadeck. A "phi" here is a new
// parameter of a block. A pass uses it in four steps:
//
//  1. assign records each definition of a variable.
//  2. placePhis finds the joins that may need a phi: the iterated dominance frontier of those.
//  3. valueAtStart and valueAtEnd give the value for each use. A phi is made only when one of
//     them reaches it, so none is dead.
//  4. finish adds the arguments for the phis to the edges.
//
// The classical renaming walks the whole dominator tree. Here the work for a variable is in
// proportion to its definitions instead: the blocks are numbered in preorder of that tree, so
// those that one block dominates are an interval, and the definition that reaches a block is
// found by binary search among the intervals.
//
// Each use must be dominated by a definition or a join of definitions.

// A mutableVar is a variable that is assigned in several blocks.
type mutableVar struct {
	name  string
	kind  lambda.Kind
	defs  []definition
	spans []span
}

// A definition is a block that assigns a variable, or where different values of it meet, or both.
type definition struct {
	block *lambda.Block
	value *lambda.Var // the last that it assigns, or nil
	meets bool        // different values meet at its start
	phi   *lambda.Var // the phi for those, once something needs it
}

// A span is the blocks from one preorder number up to the next span's. The same definition
// is the nearest to dominate each of them.
type span struct {
	start int32
	def   *definition
}

// assign notes that x has the value v at the end of b. Calls for one block must be consecutive.
func (x *mutableVar) assign(b *lambda.Block, v *lambda.Var) {
	if n := len(x.defs); n > 0 && x.defs[n-1].block == b {
		x.defs[n-1].value = v
	} else {
		x.defs = append(x.defs, definition{block: b, value: v})
	}
}

// An ssaBuilder has what the variables of one ordered function share.
type ssaBuilder struct {
	f              *lambda.Function
	idom           dominators
	preorder, size []int32 // each block's preorder number in the dominator tree, and its subtree's size
	// frontier has each block's dominance frontier: the joins that it leads to and does not strictly dominate.
	frontier [][]*lambda.Block
	listed   []defIndex // for each block
	extended []bool     // the blocks that have a new parameter
	pending  []pendingPhi
}

// A defIndex tells where a block is among the definitions of x. It is stale if x is not the current variable.
type defIndex struct {
	x     *mutableVar
	index int
}

// A pendingPhi is a new parameter that has no arguments yet.
type pendingPhi struct {
	x     *mutableVar
	block *lambda.Block
}

func newSSABuilder(f *lambda.Function) *ssaBuilder {
	n := len(f.Blocks)
	r := &ssaBuilder{
		f:        f,
		idom:     findDominators(f),
		frontier: make([][]*lambda.Block, n),
		listed:   make([]defIndex, n),
		extended: make([]bool, n),
	}
	r.preorder, r.size = f.Preorder(func(b *lambda.Block) *lambda.Block { return r.idom[b.Index] })
	// A join is in the frontier of each block from a predecessor up to, but without, its immediate dominator.
	for _, join := range f.Blocks {
		for _, p := range join.Preds {
			for b := p.From; b != r.idom[join.Index]; b = r.idom[b.Index] {
				list := &r.frontier[b.Index]
				if len(*list) > 0 && (*list)[len(*list)-1] == join {
					break // another predecessor has climbed from here
				}
				*list = append(*list, join)
			}
		}
	}
	return r
}

// subtreeEnd returns the preorder number after those of the blocks that b dominates.
func (r *ssaBuilder) subtreeEnd(b *lambda.Block) int32 { return r.preorder[b.Index] + r.size[b.Index] }

// placePhis finds the joins where values of x meet, once x has all its assignments. It
// returns how many edges lead to them, which bounds the arguments that x may add.
func (r *ssaBuilder) placePhis(x *mutableVar) (edges int) {
	x.defs = slices.DeleteFunc(x.defs, func(c definition) bool { return !r.f.Reaches(c.block) })
	var scope *lambda.Block // x has no use outside what this dominates
	for i, c := range slices.Backward(x.defs) {
		scope = r.idom.common(scope, c.block)
		r.listed[c.block.Index] = defIndex{x, i}
	}
	// The list is its own worklist: a join that is added is a definition too.
	for i := 0; i < len(x.defs); i++ {
		for _, join := range r.frontier[x.defs[i].block.Index] {
			// A join that scope does not strictly dominate needs no phi.
			if place := r.preorder[join.Index]; place <= r.preorder[scope.Index] || place >= r.subtreeEnd(scope) {
				continue
			}
			at := &r.listed[join.Index]
			if at.x != x {
				*at = defIndex{x, len(x.defs)}
				x.defs = append(x.defs, definition{block: join})
			}
			if c := &x.defs[at.index]; !c.meets {
				c.meets, edges = true, edges+len(join.Preds)
			}
		}
	}
	r.buildSpans(x)
	return edges
}

// buildSpans divides the preorder numbers among the definitions of x. Their subtrees nest, so
// it sweeps them in order, with a stack of those that are open.
func (r *ssaBuilder) buildSpans(x *mutableVar) {
	slices.SortFunc(x.defs, func(a, b definition) int {
		return cmp.Compare(r.preorder[a.block.Index], r.preorder[b.block.Index])
	})
	x.spans = make([]span, 0, 2*len(x.defs))
	around := make([]*definition, 1, 16) // the stack, on a nil for "no definition"
	// leave closes the subtrees that end by place. After each, the enclosing definition applies again.
	leave := func(place int32) {
		for n := len(around) - 1; n > 0 && r.subtreeEnd(around[n].block) <= place; n-- {
			x.spans = append(x.spans, span{r.subtreeEnd(around[n].block), around[n-1]})
			around = around[:n]
		}
	}
	for i := range x.defs {
		c := &x.defs[i]
		leave(r.preorder[c.block.Index])
		x.spans = append(x.spans, span{r.preorder[c.block.Index], c})
		around = append(around, c)
	}
	leave(r.subtreeEnd(r.f.Entry))
}

// reachingDef returns the definition of x that dominates b most closely, which may be b's own.
func (r *ssaBuilder) reachingDef(x *mutableVar, b *lambda.Block) *definition {
	next, _ := slices.BinarySearchFunc(x.spans, r.preorder[b.Index], func(s span, place int32) int {
		if s.start <= place {
			return -1
		}
		return 1
	})
	return x.spans[next-1].def
}

// valueAtEnd returns the value of x at the end of b.
func (r *ssaBuilder) valueAtEnd(x *mutableVar, b *lambda.Block) *lambda.Var {
	c := r.reachingDef(x, b)
	if c.value != nil {
		return c.value
	}
	return r.phi(x, c)
}

// valueAtStart returns the value of x at the start of b.
func (r *ssaBuilder) valueAtStart(x *mutableVar, b *lambda.Block) *lambda.Var {
	if c := r.reachingDef(x, b); c.block == b && c.meets {
		return r.phi(x, c)
	}
	return r.valueAtEnd(x, r.idom[b.Index])
}

// phi returns the parameter that takes the values which meet at c, and adds it on first use.
func (r *ssaBuilder) phi(x *mutableVar, c *definition) *lambda.Var {
	if c.phi == nil {
		c.phi = r.f.NewVar(x.name, x.kind)
		c.block.Params = append(c.block.Params, c.phi)
		r.pending = append(r.pending, pendingPhi{x, c.block})
	}
	return c.phi
}

// finish gives the new parameters their arguments, which may add more of them.
func (r *ssaBuilder) finish() {
	for i := 0; i < len(r.pending); i++ {
		x, b := r.pending[i].x, r.pending[i].block
		for _, p := range b.Preds {
			edge := p.Edge()
			if !r.extended[b.Index] { // edges may share their arguments
				edge.Args = slices.Clip(edge.Args)
			}
			edge.Args = append(edge.Args, r.valueAtEnd(x, p.From))
		}
		r.extended[b.Index] = true
	}
}
