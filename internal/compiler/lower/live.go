package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Liveness is computed one variable at a time, as single-assignment form allows: from each use,
// walk backwards through the predecessors until the defining block, and add the variable to the
// live-in set of each block on the way. The time is in proportion to the sizes of those sets, and
// there is no fixed point to iterate to. An exception takes no edge of the graph, so a handler
// counts as a successor of each block that it guards.
//
// Liveness inside a block is not stored. A back end calls Enter for each block as it comes to
// it, which notes each variable's last use there, and After then answers in constant time.

// Liveness tells where the variables of a lowered function are needed. What a
// handler needs is live throughout the blocks that it guards.
type Liveness struct {
	// In lists the variables that are live on entry to each block, without its parameters.
	In [][]*lambda.Var
	// last has the position of each variable's last use in the block that was entered, or one
	// past its end if it is live out. An entry is valid if marks has that block's index plus one.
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
	var far []*lambda.Var // those with a use outside the block that defines them, their home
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
			// One variable is done at a time, so if b has been visited then v is the last in its list.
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
	// The block is scanned backwards, so the first use that is noted is the last.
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

// Reset forgets the blocks that were entered. It must come between two walks over them.
func (l *Liveness) Reset() { clear(l.marks) }

// After reports whether v is needed after instruction i of b, which was entered
// last. The block's end is the instruction after its code, and -1 is its start.
func (l *Liveness) After(b *lambda.Block, i int, v *lambda.Var) bool {
	return v.Const == nil && l.marks[v.ID] == int32(b.Index+1) && l.last[v.ID] > int32(i)
}
