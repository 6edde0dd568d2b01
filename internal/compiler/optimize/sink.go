package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

func sinkAll(f *lambda.Function) {
	f.Nested(sinkAll)
	if len(f.Blocks) > 1 {
		sink(f)
	}
}

// sink moves each pure instruction down to the branch that needs it. It stops at a
// call, so that the operands live no longer than they did.
func sink(f *lambda.Function) {
	dominator := findDominators(f)
	// common gives up on blocks that are far apart.
	common := func(a, b *lambda.Block) *lambda.Block {
		for range reach {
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
	// target returns the lowest block from which b's straight branches lead to use.
	target := func(b, use *lambda.Block) *lambda.Block {
		lowest := use
		for steps := 0; use != b; steps++ {
			above := dominator[use.Index]
			if steps > reach || use.Index < b.Index {
				return b
			}
			if len(use.Preds) > 1 || above.End == lambda.Try || above.End == lambda.EndTry || above != b && calls[above.Index] {
				lowest = above
			}
			use = above
		}
		return lowest
	}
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
		afterCalls := true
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
