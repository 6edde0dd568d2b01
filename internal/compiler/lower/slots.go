package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Slots are the registers of the bytecode machine, and the words of a frame in machine code.
// There are as many as are needed, so assigning them is graph colouring with no spilling. In
// single-assignment form a greedy walk does that with the fewest colours: visit each definition
// after those that dominate it, and give it a slot that no live variable has.
//
// Moves are coalesced by preference only. The first argument of a block's parameter to get a
// slot proposes it for the parameter, and the other arguments take the same one if it is free.

// Slots gives a slot to each variable of f that wanted chooses, and -1 to the others. Those
// that are live together get different slots. It also returns how many it used. f's
// parameters are numbered first, in order.
func (l *Liveness) Slots(f *lambda.Function, wanted func(*lambda.Var) bool) (slots []int32, count int) {
	slots = slices.Repeat([]int32{-1}, int(f.Vars))
	flowsTo := FlowsTo(f)
	preferred := slices.Clone(slots) // a variable's slot, or the one proposed for it until it is defined
	var taken []bool
	define := func(v *lambda.Var) {
		if !wanted(v) {
			return
		}
		slot := preferred[v.ID]
		// Failing its own preference, try those of the next few parameters that it flows to.
		to := flowsTo[v.ID]
		for steps := 0; to != nil && steps < 4 && (slot < 0 || taken[slot]); steps++ {
			slot = preferred[to.ID]
			to = flowsTo[to.ID]
		}
		if slot < 0 || taken[slot] {
			slot = int32(slices.Index(taken, false))
			if slot < 0 {
				slot = int32(len(taken))
				taken = append(taken, false)
			}
		}
		slots[v.ID] = slot
		preferred[v.ID] = slot
		taken[slot] = true
		if to := flowsTo[v.ID]; to != nil && preferred[to.ID] < 0 {
			preferred[to.ID] = slot
		}
	}
	// release frees the slots of those of vars that are dead after instruction i.
	release := func(b *lambda.Block, i int, vars ...*lambda.Var) {
		for _, v := range vars {
			if v.Const == nil && slots[v.ID] >= 0 && !l.After(b, i, v) {
				taken[slots[v.ID]] = false
			}
		}
	}
	for _, b := range f.Blocks {
		l.Enter(b)
		// At the start of a block, exactly its live-in variables hold slots.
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
