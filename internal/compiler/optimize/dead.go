package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A sweeper has the tables of dropDeadCode, which serve one function after another.
type sweeper struct {
	live []bool
	home []lambda.Pred // of each parameter of a block
	work []*lambda.Var
}

// zeroed makes list n zeros, in the room that it has if that is enough.
func zeroed[T any](list *[]T, n int) []T {
	*list = slices.Grow((*list)[:0], n)[:n]
	clear(*list)
	return *list
}

// dropDeadCode removes the instructions, parameters of blocks and functions that
// nothing needs.
func (s *sweeper) dropDeadCode(f *lambda.Function) {
	live := zeroed(&s.live, int(f.Vars))
	home := zeroed(&s.home, int(f.Vars))
	work := s.work
	need := func(v *lambda.Var) {
		if v.Owner == f && !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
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

func dropParams(b *lambda.Block, drop func(*lambda.Var) bool) {
	if !slices.ContainsFunc(b.Params, drop) {
		return
	}
	keep := func(list []*lambda.Var) (kept []*lambda.Var) {
		for i, p := range b.Params {
			if !drop(p) {
				kept = append(kept, list[i])
			}
		}
		return kept
	}
	for _, p := range b.Preds {
		p.Edge().Args = keep(p.Edge().Args)
	}
	b.Params = keep(b.Params)
}

// splitGroups makes each Closure of b define only functions that need one another.
func splitGroups(b *lambda.Block) {
	var code []*lambda.Instr
	for _, in := range b.Code {
		if len(in.Fns) < 2 {
			code = append(code, in)
			continue
		}
		for _, fns := range components(in) {
			// A wrapper comes first, so that it can be inlined into the others.
			slices.SortStableFunc(fns, func(f, g *lambda.Function) int {
				return int(g.Inline&lambda.AlwaysInline) - int(f.Inline&lambda.AlwaysInline)
			})
			part := &lambda.Instr{Op: lambda.Closure, Line: in.Line}
			part.SetFns(fns)
			code = append(code, part)
		}
	}
	b.Code = code
}

// components returns the strongly connected components of a group, each after those
// that it uses, by Tarjan's algorithm.
func components(group *lambda.Instr) (all [][]*lambda.Function) {
	const finished = 1 << 30
	low := make(map[*lambda.Function]int, len(group.Fns))
	var stack []*lambda.Function
	var visit func(f *lambda.Function) int
	visit = func(f *lambda.Function) int {
		if n, seen := low[f]; seen {
			return n
		}
		start := len(stack)
		low[f], stack = start, append(stack, f)
		for _, free := range f.Free {
			if free.Var.Def == group {
				low[f] = min(low[f], visit(free.Var.Fn))
			}
		}
		if low[f] == start {
			for _, g := range stack[start:] {
				low[g] = finished
			}
			all, stack = append(all, slices.Clone(stack[start:])), stack[:start]
		}
		return low[f]
	}
	for _, f := range group.Fns {
		visit(f)
	}
	return all
}

// dropIdleHandlers removes each try whose body cannot raise.
func dropIdleHandlers(f *lambda.Function) (changed bool) {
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
		if b.End == lambda.Try && !reached[b.Edges[1].To.Index] || b.End == lambda.EndTry && !reached[b.Handler.Index] {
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
