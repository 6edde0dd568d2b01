package lower

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// spillToHeap shortens the live ranges of a huge function. Each safepoint lists what is
// live, so many long ranges would take quadratic time and space. If there are many, each such
// variable is stored in a block of the heap where it is defined, and loaded at each use. There
// are two blocks: one of values, and one of bare words that the collector does not scan.
func spillToHeap(f *lambda.Function) {
	const (
		long    = 200 // instructions from a definition to a use
		tooMany = 400 // variables
	)
	if f.Vars < tooMany {
		return
	}
	born, slots := make([]int, f.Vars), make([]int32, f.Vars) // a slot is counted from 1
	var counts [2]int32                                       // of values, and of bare words
	class := func(v *lambda.Var) int { return heap.Bool(!v.Kind.Traced()).Int() }
	position := 0
	use := func(p **lambda.Var) {
		if v := *p; v.Const == nil && slots[v.ID] == 0 && position-born[v.ID] > long {
			counts[class(v)]++
			slots[v.ID] = counts[class(v)]
		}
	}
	// Give a slot to each variable that is used far from its definition.
	for _, b := range f.Blocks {
		for _, v := range b.Params {
			born[v.ID] = position
		}
		for _, in := range b.Code {
			for i := range in.Args {
				use(&in.Args[i])
			}
			position++
			if in.Dst != nil {
				born[in.Dst.ID] = position
			}
		}
		position++
		b.Operands(use)
	}
	if counts[0]+counts[1] < tooMany {
		return
	}
	out := &body{Builder: lambda.Build(f)}
	var homes [2]*lambda.Var
	access := func(op lambda.Op, v *lambda.Var) *lambda.Instr {
		in := &lambda.Instr{Op: op, Aux: slots[v.ID] - 1, Args: []*lambda.Var{homes[class(v)]}}
		in.Kind = v.Kind
		if v.Kind != lambda.Float && class(v) == 1 {
			in.Kind = lambda.Int
		}
		return in
	}
	isKept := func(v *lambda.Var) bool {
		return v != nil && v.Const == nil && int(v.ID) < len(slots) && slots[v.ID] != 0
	}
	save := func(vars ...*lambda.Var) {
		for _, v := range vars {
			if isKept(v) {
				set := access(lambda.Set, v)
				set.Args = append(set.Args, v)
				out.Do(set)
			}
		}
	}
	load := func(v **lambda.Var) {
		if isKept(*v) {
			*v = out.Append(access(lambda.Get, *v), (*v).Kind)
		}
	}
	// Rewrite each block with the stores and loads.
	for _, b := range f.Blocks {
		code := b.Code
		out.Block, b.Code = b, nil
		if b == f.Entry {
			homes[0] = out.allocateEmpty(0, int(counts[0]))
			homes[1] = out.allocateEmpty(heap.FloatArrayTag, int(counts[1]))
			save(f.Params...)
		}
		save(b.Params...)
		for _, in := range code {
			for i := range in.Args {
				load(&in.Args[i])
			}
			b.Code = append(b.Code, in)
			save(in.Dst)
		}
		b.Operands(load)
	}
}
