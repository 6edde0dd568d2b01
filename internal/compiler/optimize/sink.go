package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Code sinking moves a pure instruction down the dominator tree, towards its uses, so that
// paths which do not need it do not pay for it. This matters most for allocations and closures.
//
// Blocks and instructions are visited backwards, so an instruction's uses have found their
// places before it is moved, and whole expressions sink together. An instruction moves only
// along edges into blocks that have one predecessor: never into a loop or past a join. It
// does not cross the edge of a try, nor a call, across which its operands would be spilled.

// sinkAll sinks code in f and in the functions that it defines.
func sinkAll(f *lambda.Function) {
	f.Nested(sinkAll)
	if len(f.Blocks) > 1 {
		sink(f)
	}
}

// sink moves each pure instruction of f down to the branch that needs it.
func sink(f *lambda.Function) {
	dominator := findDominators(f)
	// common returns a block that dominates a and b: the nearest, or the entry if they are far apart.
	common := func(a, b *lambda.Block) *lambda.Block {
		for range maxWalk {
			if a == b {
				return a
			}
			if a.Index < b.Index {
				a, b = b, a
			}
			a = dominator[a.Index]
		}
		return f.Entry
	}
	calls := make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		calls[b.Index] = slices.ContainsFunc(b.Code, func(in *lambda.Instr) bool { return in.Op.IsCall() })
	}
	// target returns the lowest block between b and use, in the dominator tree, to which an
	// instruction of b may move. It climbs from use, and backs up past each obstacle.
	target := func(b, use *lambda.Block) *lambda.Block {
		lowest := use
		for steps := 0; use != b; steps++ {
			above := dominator[use.Index]
			if steps > maxWalk || use.Index < b.Index {
				return b
			}
			changesHandler := above.End == lambda.Try || above.End == lambda.EndTry
			if len(use.Preds) > 1 || changesHandler || above != b && calls[above.Index] {
				lowest = above
			}
			use = above
		}
		return lowest
	}
	// used has, for each variable, a block that dominates all its uses so far.
	used := make([]*lambda.Block, f.Vars)
	note := func(v *lambda.Var, b *lambda.Block) {
		if v.Owner == f {
			if used[v.ID] != nil {
				b = common(b, used[v.ID])
			}
			used[v.ID] = b
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		b.Operands(func(v **lambda.Var) { note(*v, b) })
		afterCalls := true // no call follows in b
		for i, in := range slices.Backward(b.Code) {
			afterCalls = afterCalls && !in.Op.IsCall()
			result, to := in.Dst, b
			if in.Op == lambda.Closure && len(in.Fns) == 1 {
				result = in.Fns[0].Self
			}
			if afterCalls && in.Movable() && result != nil && used[result.ID] != nil {
				to = target(b, used[result.ID])
			}
			if to != b {
				b.Code[i], to.Code = nil, slices.Insert(to.Code, 0, in)
			}
			// Its operands are now used wherever it has gone.
			for _, arg := range in.Args {
				note(arg, to)
			}
			for _, g := range in.Fns {
				for _, free := range g.Free {
					note(free.Var, to)
				}
			}
		}
		b.Code = slices.DeleteFunc(b.Code, func(in *lambda.Instr) bool { return in == nil })
	}
}
