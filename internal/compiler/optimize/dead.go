package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Dead code is found by marking and sweeping. The roots are the operands of instructions
// that have an effect, and those of branches, returns and raises. A live variable makes live
// what it is computed from: an instruction's operands, a function's free variables, or the
// arguments that the predecessors pass for a block's parameter. So a cycle that feeds only
// itself, like an unused loop counter or recursive function, is dead too.

// A deadCodeTables has the memory of dropDeadCode, which serves one function after another.
type deadCodeTables struct {
	live []bool
	home []lambda.Pred // for each parameter of a block: that block, and its position
	work []*lambda.Var
}

// zeroed resizes list to n zeros, reusing its memory if it can.
func zeroed[T any](list *[]T, n int) []T {
	*list = slices.Grow((*list)[:0], n)[:n]
	clear(*list)
	return *list
}

// dropDeadCode removes the instructions, parameters of blocks and functions that
// nothing needs.
func (s *deadCodeTables) dropDeadCode(f *lambda.Function) {
	live := zeroed(&s.live, int(f.Vars))
	home := zeroed(&s.home, int(f.Vars))
	work := s.work
	need := func(v *lambda.Var) {
		if v.Owner == f && !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	// Mark the roots.
	for _, b := range f.Blocks {
		for i, p := range b.Params {
			home[p.ID] = lambda.Pred{From: b, Index: i}
		}
		for _, in := range b.Code {
			if !in.Removable() {
				for _, arg := range in.Args {
					need(arg)
				}
			}
		}
		if b.Arg != nil {
			need(b.Arg)
		}
	}
	// Mark what they depend on.
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		switch at := home[v.ID]; {
		case v.Fn != nil:
			for _, free := range v.Fn.Free {
				need(free.Var)
			}
		case v.Def != nil:
			for _, arg := range v.Def.Args {
				need(arg)
			}
		case at.From != nil:
			for _, p := range at.From.Preds {
				need(p.Edge().Args[at.Index])
			}
		}
	}
	s.work = work
	// Sweep. A recursive group may have lost the members that held it together.
	for _, b := range f.Blocks {
		dropParams(b, func(p *lambda.Var) bool { return !live[p.ID] })
		groups := false
		b.Code = slices.DeleteFunc(b.Code, func(in *lambda.Instr) bool {
			if in.Op != lambda.Closure {
				dead := in.Removable() && !live[in.Dst.ID]
				if dead {
					f.Pool.PutInstr(in)
				}
				return dead
			}
			in.Fns = slices.DeleteFunc(in.Fns, func(g *lambda.Function) bool { return !live[g.Self.ID] })
			groups = groups || len(in.Fns) > 1
			return len(in.Fns) == 0
		})
		if groups {
			splitGroups(b)
		}
	}
}

// dropDeadHandlers removes each try whose body cannot raise. Its Try and its EndTrys become
// jumps, which leaves the handler unreachable.
func dropDeadHandlers(f *lambda.Function) (changed bool) {
	if !slices.ContainsFunc(f.Blocks, func(b *lambda.Block) bool { return b.End == lambda.Try }) {
		return false
	}
	reached := make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		if b.Handler != nil && (b.End == lambda.Raise || slices.ContainsFunc(b.Code, (*lambda.Instr).MayRaise)) {
			reached[b.Handler.Index] = true
		}
	}
	for _, b := range f.Blocks {
		if b.End == lambda.Try && !reached[b.Edges[1].To.Index] ||
			b.End == lambda.EndTry && !reached[b.Handler.Index] {
			b.End = lambda.Jump
			b.Edges = b.Edges[:1]
			changed = true
		}
	}
	if changed {
		f.Order()
	}
	return changed
}
