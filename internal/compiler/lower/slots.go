package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Slots numbers the variables of f that wanted chooses, so that those that are live
// together differ, and returns how many numbers it used. It tries to give a block's
// parameter the number of its arguments. f's parameters are numbered first, in order.
// The others have -1.
func (l *Liveness) Slots(f *lambda.Function, wanted func(*lambda.Var) bool) (slots []int32, count int) {
	slots = slices.Repeat([]int32{-1}, int(f.Vars))
	flowsTo, wish := FlowsTo(f), slices.Clone(slots) // a parameter's slot is a wish until it is defined
	var taken []bool
	define := func(v *lambda.Var) {
		if !wanted(v) {
			return
		}
		slot := wish[v.ID]
		for to, steps := flowsTo[v.ID], 0; to != nil && steps < 4 && (slot < 0 || taken[slot]); to, steps = flowsTo[to.ID], steps+1 {
			slot = wish[to.ID]
		}
		if slot < 0 || taken[slot] {
			slot = int32(slices.Index(taken, false))
			if slot < 0 {
				slot, taken = int32(len(taken)), append(taken, false)
			}
		}
		slots[v.ID], wish[v.ID], taken[slot] = slot, slot, true
		if to := flowsTo[v.ID]; to != nil && wish[to.ID] < 0 {
			wish[to.ID] = slot
		}
	}
	release := func(b *lambda.Block, i int, vars ...*lambda.Var) {
		for _, v := range vars {
			if v.Const == nil && slots[v.ID] >= 0 && !l.After(b, i, v) {
				taken[slots[v.ID]] = false
			}
		}
	}
	for _, b := range f.Blocks {
		l.Enter(b)
		clear(taken)
		for _, v := range l.In[b.Index] {
			if slots[v.ID] >= 0 {
				taken[slots[v.ID]] = true
			}
		}
		params := b.Params
		if b == f.Entry {
			params = f.Params
		}
		for _, v := range params {
			define(v)
		}
		release(b, -1, params...)
		for i, in := range b.Code {
			release(b, i, in.Args...)
			if in.Dst != nil {
				define(in.Dst)
				release(b, i, in.Dst)
			}
		}
	}
	l.Reset()
	return slots, len(taken)
}

// FlowsTo returns, for each variable, a parameter of a block that it is passed to, or nil.
// A loop's is preferred.
func FlowsTo(f *lambda.Function) []*lambda.Var {
	params := make([]*lambda.Var, f.Vars)
	for _, b := range f.Blocks {
		for _, e := range b.Edges {
			for i, v := range e.Args {
				if v.Const == nil && v != e.To.Params[i] && (params[v.ID] == nil || e.To.Index <= b.Index) {
					params[v.ID] = e.To.Params[i]
				}
			}
		}
	}
	return params
}

// Layout returns the blocks of f in the order for their code: the cold ones last.
func Layout(f *lambda.Function) []*lambda.Block {
	cold := make([]bool, len(f.Blocks))
	var hot, rest []*lambda.Block
	for _, b := range f.Blocks {
		fromCold := b != f.Entry && !slices.ContainsFunc(b.Preds, func(p lambda.Pred) bool { return !cold[p.From.Index] && p.From.Index < b.Index })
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

// rotateLoops turns each loop among blocks, which are inside outer, so that it ends
// with a test that leaves it. A turn then takes one branch, and no jump.
func rotateLoops(blocks []*lambda.Block, outer *lambda.Block) {
	for len(blocks) > 0 {
		header, n := blocks[0], 1
		if !header.IsHeader() || header == outer {
			blocks = blocks[1:]
			continue
		}
		for n < len(blocks) && blocks[n].In(header) {
			n++
		}
		loop := blocks[:n]
		blocks = blocks[n:]
		rotateLoops(loop, header)
		if last := loop[n-1]; n == 1 || last.End != lambda.Jump || last.Edges[0].To != header {
			continue
		}
		for _, k := range []int{n - 2, 0} {
			if b := loop[k]; b.End == lambda.If && b.Loop == header && b.Edges[0].To.In(header) != b.Edges[1].To.In(header) {
				copy(loop, slices.Concat(loop[k+1:], loop[:k+1]))
				break
			}
		}
	}
}

// A Move copies From to To, which are places of a back end.
type Move[P comparable] struct{ To, From P }

// Sequence does moves that are meant to happen at once, one at a time. It breaks
// a cycle through the place that spare gives for one of its members.
func Sequence[P comparable](moves []Move[P], spare func(P) P, move func(to, from P)) {
	moves = slices.DeleteFunc(moves, func(m Move[P]) bool { return m.To == m.From })
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m Move[P]) bool {
			return !slices.ContainsFunc(moves, func(other Move[P]) bool { return other.From == m.To })
		})
		if i < 0 {
			blocked := moves[0].To
			move(spare(blocked), blocked)
			for j := range moves {
				if moves[j].From == blocked {
					moves[j].From = spare(blocked)
				}
			}
			continue
		}
		move(moves[i].To, moves[i].From)
		moves = slices.Delete(moves, i, i+1)
	}
}

// TryDepths returns how many handlers are in force in each block, and the most.
func TryDepths(f *lambda.Function) (depths []int, most int) {
	depths = make([]int, len(f.Blocks))
	for _, b := range f.Blocks {
		for i, e := range b.Edges {
			depths[e.To.Index] = depths[b.Index]
			if b.End == lambda.Try && i == 0 {
				depths[e.To.Index]++
			} else if b.End == lambda.EndTry {
				depths[e.To.Index]--
			}
			most = max(most, depths[e.To.Index])
		}
	}
	return depths, most
}
