package optimize

import (
	"cmp"
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A variable is something that is assigned in several blocks.
type variable struct {
	name    string
	kind    lambda.Kind
	changes []change
	spans   []span
}

// A change is a block that assigns a variable, or where different values of it meet.
type change struct {
	block *lambda.Block
	value *lambda.Var // the last that it assigns, or nil
	meets bool
	param *lambda.Var // takes those values, once something needs it
}

// A span is the blocks from a place in the tree of dominators to the next span's. The
// same change is the nearest to dominate each.
type span struct {
	place  int32
	change *change
}

// assign notes that x has the value v at the end of b. A block's assignments come together.
func (x *variable) assign(b *lambda.Block, v *lambda.Var) {
	if n := len(x.changes); n > 0 && x.changes[n-1].block == b {
		x.changes[n-1].value = v
	} else {
		x.changes = append(x.changes, change{block: b, value: v})
	}
}

// A repair puts variables into single-assignment form, after Cytron and others. Its
// work for each is in proportion to the variable's changes, not to the function.
type repair struct {
	f           *lambda.Function
	above       dominators
	place, size []int32 // of each block's subtree of dominators, in preorder
	// frontier lists, for each block, the joins that it leads to and does not dominate.
	frontier [][]*lambda.Block
	listed   []listing // for each block
	extended []bool    // the blocks that have a new parameter
	pending  []addition
}

// A listing tells where a block is among the changes of the variable being located.
type listing struct {
	x     *variable
	index int
}

// An addition is a parameter that has no arguments yet.
type addition struct {
	x     *variable
	block *lambda.Block
}

func newRepair(f *lambda.Function) *repair {
	n := len(f.Blocks)
	r := &repair{f: f, above: findDominators(f), frontier: make([][]*lambda.Block, n), listed: make([]listing, n), extended: make([]bool, n)}
	r.place, r.size = f.Preorder(func(b *lambda.Block) *lambda.Block { return r.above[b.Index] })
	for _, join := range f.Blocks {
		for _, p := range join.Preds {
			for b := p.From; b != r.above[join.Index]; b = r.above[b.Index] {
				list := &r.frontier[b.Index]
				if len(*list) > 0 && (*list)[len(*list)-1] == join {
					break
				}
				*list = append(*list, join)
			}
		}
	}
	return r
}

// end returns the place after the blocks that b dominates.
func (r *repair) end(b *lambda.Block) int32 { return r.place[b.Index] + r.size[b.Index] }

// locate finds where the values of x meet, once it has all its assignments. It returns
// how many edges lead there.
func (r *repair) locate(x *variable) (edges int) {
	x.changes = slices.DeleteFunc(x.changes, func(c change) bool { return !r.f.Reaches(c.block) })
	var scope *lambda.Block // x has no use outside what this dominates
	for i, c := range slices.Backward(x.changes) {
		scope, r.listed[c.block.Index] = r.above.common(scope, c.block), listing{x, i}
	}
	for i := 0; i < len(x.changes); i++ {
		for _, join := range r.frontier[x.changes[i].block.Index] {
			if place := r.place[join.Index]; place <= r.place[scope.Index] || place >= r.end(scope) {
				continue
			}
			at := &r.listed[join.Index]
			if at.x != x {
				*at, x.changes = listing{x, len(x.changes)}, append(x.changes, change{block: join})
			}
			if c := &x.changes[at.index]; !c.meets {
				c.meets, edges = true, edges+len(join.Preds)
			}
		}
	}
	r.divide(x)
	return edges
}

// divide makes the spans of x.
func (r *repair) divide(x *variable) {
	slices.SortFunc(x.changes, func(a, b change) int { return cmp.Compare(r.place[a.block.Index], r.place[b.block.Index]) })
	x.spans = make([]span, 0, 2*len(x.changes))
	around := make([]*change, 1, 16) // the first is nil
	leave := func(place int32) {
		for n := len(around) - 1; n > 0 && r.end(around[n].block) <= place; n-- {
			x.spans, around = append(x.spans, span{r.end(around[n].block), around[n-1]}), around[:n]
		}
	}
	for i := range x.changes {
		c := &x.changes[i]
		leave(r.place[c.block.Index])
		x.spans, around = append(x.spans, span{r.place[c.block.Index], c}), append(around, c)
	}
	leave(r.end(r.f.Entry))
}

// nearest returns the change of x that dominates b most closely, which may be b's own.
func (r *repair) nearest(x *variable, b *lambda.Block) *change {
	next, _ := slices.BinarySearchFunc(x.spans, r.place[b.Index], func(s span, place int32) int {
		if s.place <= place {
			return -1
		}
		return 1
	})
	return x.spans[next-1].change
}

// after returns the value of x at the end of b.
func (r *repair) after(x *variable, b *lambda.Block) *lambda.Var {
	c := r.nearest(x, b)
	if c.value != nil {
		return c.value
	}
	return r.param(x, c)
}

// before returns the value of x at the start of b.
func (r *repair) before(x *variable, b *lambda.Block) *lambda.Var {
	if c := r.nearest(x, b); c.block == b && c.meets {
		return r.param(x, c)
	}
	return r.after(x, r.above[b.Index])
}

func (r *repair) param(x *variable, c *change) *lambda.Var {
	if c.param == nil {
		c.param = r.f.NewVar(x.name, x.kind)
		c.block.Params, r.pending = append(c.block.Params, c.param), append(r.pending, addition{x, c.block})
	}
	return c.param
}

// finish gives the new parameters their arguments, which may add more of them.
func (r *repair) finish() {
	for i := 0; i < len(r.pending); i++ {
		x, b := r.pending[i].x, r.pending[i].block
		for _, p := range b.Preds {
			edge := p.Edge()
			if !r.extended[b.Index] { // edges may share their arguments
				edge.Args = slices.Clip(edge.Args)
			}
			edge.Args = append(edge.Args, r.after(x, p.From))
		}
		r.extended[b.Index] = true
	}
}
