package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// splitGroups splits each Closure of b into its strongly connected components, so that only
// functions that are mutually recursive are defined together.
func splitGroups(b *lambda.Block) {
	var code []*lambda.Instr
	for _, in := range b.Code {
		if len(in.Fns) < 2 {
			code = append(code, in)
			continue
		}
		for _, fns := range components(in) {
			// A function that is always inlined, such as a wrapper that unpacks a tuple, comes
			// first. It is then finished by the time that the others are copied.
			slices.SortStableFunc(fns, func(f, g *lambda.Function) int {
				return inliningRank(f) - inliningRank(g)
			})
			part := &lambda.Instr{Op: lambda.Closure, Line: in.Line}
			part.SetFns(fns)
			code = append(code, part)
		}
	}
	b.Code = code
}

func inliningRank(f *lambda.Function) int {
	if f.Inline == lambda.AlwaysInline {
		return 0
	}
	return 1
}

// components returns the strongly connected components of a group, each after those
// that it uses, by Tarjan's algorithm.
func components(group *lambda.Instr) (all [][]*lambda.Function) {
	const finished = 1 << 30
	// low has the lowest position on the stack that each function is known to reach.
	low := make(map[*lambda.Function]int, len(group.Fns))
	var stack []*lambda.Function
	var visit func(f *lambda.Function) int
	visit = func(f *lambda.Function) int {
		if n, seen := low[f]; seen {
			return n
		}
		start := len(stack)
		low[f] = start
		stack = append(stack, f)
		for _, free := range f.Free {
			if free.Var.Def == group {
				low[f] = min(low[f], visit(free.Var.Fn))
			}
		}
		// f reaches nothing below itself on the stack, so it is the root of a component.
		if low[f] == start {
			for _, g := range stack[start:] {
				low[g] = finished
			}
			all = append(all, slices.Clone(stack[start:]))
			stack = stack[:start]
		}
		return low[f]
	}
	for _, f := range group.Fns {
		visit(f)
	}
	return all
}
