package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Liveness tells where the variables of a lowered function are needed. What a
// handler needs is live throughout the blocks that it guards.
type Liveness struct {
	// In lists the variables that are live on entry to each block, without its parameters.
	In [][]*lambda.Var
	// marks[v] is the latest block that was asked about and has v live after it, plus one.
	marks []int32
	last  []int32
}

// Live analyses f.
func Live(f *lambda.Function) *Liveness {
	l := &Liveness{In: make([][]*lambda.Var, len(f.Blocks)), marks: make([]int32, f.Vars), last: make([]int32, f.Vars)}
	if len(f.Blocks) == 1 {
		return l
	}
	home, uses := make([]*lambda.Block, f.Vars), make([][]*lambda.Block, f.Vars)
	guarded := make([][]*lambda.Block, len(f.Blocks))
	var far []*lambda.Var
	for _, v := range f.Params {
		home[v.ID] = f.Entry
	}
	for _, b := range f.Blocks {
		b.Definitions(func(v *lambda.Var) { home[v.ID] = b })
		b.AllOperands(func(p **lambda.Var) {
			if v := *p; v.Const == nil && home[v.ID] != b {
				if uses[v.ID] == nil {
					far = append(far, v)
				}
				uses[v.ID] = append(uses[v.ID], b)
			}
		})
		if b.Handler != nil {
			guarded[b.Handler.Index] = append(guarded[b.Handler.Index], b)
		}
	}
	for _, v := range far {
		for work := uses[v.ID]; len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if in := l.In[b.Index]; b == home[v.ID] || len(in) > 0 && in[len(in)-1] == v {
				continue
			}
			l.In[b.Index] = append(l.In[b.Index], v)
			for _, p := range b.Preds {
				work = append(work, p.From)
			}
			work = append(work, guarded[b.Index]...)
		}
	}
	return l
}

// Enter prepares [Liveness.After] for the block b.
func (l *Liveness) Enter(b *lambda.Block) {
	mark := int32(b.Index + 1)
	note := func(v *lambda.Var, i int) {
		if v.Const == nil && l.marks[v.ID] != mark {
			l.marks[v.ID], l.last[v.ID] = mark, int32(i)
		}
	}
	out := func(to *lambda.Block) {
		for _, v := range l.In[to.Index] {
			note(v, len(b.Code)+1)
		}
	}
	for i, e := range b.Edges {
		if i == 0 || e.To != b.Edges[i-1].To {
			out(e.To)
		}
	}
	if b.Handler != nil {
		out(b.Handler)
	}
	b.Operands(func(v **lambda.Var) { note(*v, len(b.Code)) })
	for i, in := range slices.Backward(b.Code) {
		for _, v := range in.Args {
			note(v, i)
		}
	}
}

// Reset must come between two walks over the blocks.
func (l *Liveness) Reset() { clear(l.marks) }

// After reports whether v is needed after instruction i of b, which was entered
// last. The block's end is the instruction after its code, and -1 is its start.
func (l *Liveness) After(b *lambda.Block, i int, v *lambda.Var) bool {
	return v.Const == nil && l.marks[v.ID] == int32(b.Index+1) && l.last[v.ID] > int32(i)
}

// shortenLives keeps the long-lived variables of a huge function in the heap. Each call
// records what is live, which would otherwise take quadratic time and space.
func shortenLives(f *lambda.Function) {
	const long, tooMany = 200, 400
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
	for _, b := range f.Blocks {
		code := b.Code
		out.Block, b.Code = b, nil
		if b == f.Entry {
			homes = [2]*lambda.Var{out.blank(0, int(counts[0])), out.blank(heap.FloatArrayTag, int(counts[1]))}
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
