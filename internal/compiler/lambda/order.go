package lambda

import "slices"

// Order lists the blocks that f can reach, and finds their predecessors, handlers
// and loops. A block comes after all its predecessors but those that close a loop,
// a handler after the blocks that it guards, and the blocks of a loop are together.
func (f *Function) Order() {
	if len(f.Entry.Edges) == 0 {
		*f.Entry = Block{Code: f.Entry.Code, End: f.Entry.End, Arg: f.Entry.Arg, Test: f.Entry.Test}
		f.Blocks = append(f.Blocks[:0], f.Entry)
		return
	}
	f.Blocks = f.postorder()
	slices.Reverse(f.Blocks)
	for i, b := range f.Blocks {
		b.Index = i
	}
	loops := false
	for _, b := range f.Blocks {
		for i, e := range b.Edges {
			e.To.Preds = append(e.To.Preds, Pred{b, i})
			loops = loops || e.To.Index <= b.Index
		}
	}
	if loops {
		f.findLoops()
		f.groupLoops()
	}
}

func (f *Function) postorder() []*Block {
	type step struct {
		block *Block
		left  int // the edges still to follow; one more for the handler
	}
	f.visits++
	order := f.Blocks[:0]
	var stack []step
	around := map[*Block]*Block{} // the handler in force in each handler
	enter := func(b, handler *Block) {
		if b.visited != f.visits {
			b.visited, b.Handler, b.Preds, b.Loop, b.Outer = f.visits, handler, b.Preds[:0], nil, nil
			stack = append(stack, step{b, len(b.Edges)})
		}
	}
	// A try's handler is its last edge, so it is finished before the body is entered.
	for enter(f.Entry, nil); len(stack) > 0; {
		top := &stack[len(stack)-1]
		b := top.block
		if top.left--; top.left < 0 {
			order, stack = append(order, b), stack[:len(stack)-1]
			continue
		}
		handler := b.Handler
		if b.End == Try && top.left == 0 {
			handler = b.Edges[1].To
			around[handler] = b.Handler
		} else if b.End == EndTry {
			handler = around[handler]
		}
		enter(b.Edges[top.left].To, handler)
	}
	return order
}

// findLoops walks back from each edge that closes a loop, inner loops first.
func (f *Function) findLoops() {
	guarded := map[*Block][]*Block{}
	for _, b := range f.Blocks {
		if b.Handler != nil {
			guarded[b.Handler] = append(guarded[b.Handler], b)
		}
	}
	var work []*Block
	for _, header := range slices.Backward(f.Blocks) {
		for _, p := range header.Preds {
			if p.From.Index >= header.Index {
				header.Loop, work = header, append(work, p.From)
			}
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop = header
			} else {
				for b = b.Loop; b.Outer != nil; {
					b = b.Outer
				}
				if b == header {
					continue
				}
				b.Outer = header
			}
			for _, p := range b.Preds {
				work = append(work, p.From)
			}
			work = append(work, guarded[b]...)
		}
	}
}

func (f *Function) groupLoops() {
	members := map[*Block][]*Block{}
	for _, b := range f.Blocks {
		if b.IsHeader() {
			members[b.Outer] = append(members[b.Outer], b)
		} else {
			members[b.Loop] = append(members[b.Loop], b)
		}
	}
	f.Blocks = f.Blocks[:0]
	var place func(loop *Block)
	place = func(loop *Block) {
		for _, b := range members[loop] {
			b.Index = len(f.Blocks)
			if f.Blocks = append(f.Blocks, b); b.IsHeader() {
				place(b)
			}
		}
	}
	place(nil)
}

// Count counts the uses of f's variables, and lists its free ones. The functions
// in it must have been counted, and f ordered.
func (f *Function) Count() {
	f.Free, f.Size = f.Free[:0], 0
	var index map[*Var]int
	use := func(v *Var, uses, calls int32) {
		switch v.Owner {
		case nil:
		case f:
			v.Uses += uses
			v.Calls += calls
		default:
			i, known := index[v]
			if !known {
				if i = len(f.Free); index == nil {
					index = map[*Var]int{}
				}
				index[v], f.Free = i, append(f.Free, FreeVar{Var: v})
			}
			f.Free[i].Uses += uses
			f.Free[i].Calls += calls
		}
	}
	f.Definitions(func(v *Var) { v.Uses, v.Calls = 0, 0 })
	for _, b := range f.Blocks {
		b.AllOperands(func(v **Var) { use(*v, 1, 0) })
		f.Size += len(b.Code) + max(len(b.Edges)-1, 0)
		for _, in := range b.Code {
			switch in.Op {
			case Call:
				if g := in.Args[0].Fn; g == nil || len(g.Params) == len(in.Args)-1 {
					use(in.Args[0], 0, 1)
				}
				f.Size += len(in.Args) / 2
			case Closure:
				for _, g := range in.Fns {
					f.Size += g.Size + 2
					for _, free := range g.Free {
						use(free.Var, free.Uses, free.Calls)
					}
				}
			}
		}
	}
}

// Definitions calls visit on each variable that f defines.
func (f *Function) Definitions(visit func(*Var)) {
	for _, v := range f.Params {
		visit(v)
	}
	for _, b := range f.Blocks {
		b.Definitions(visit)
	}
}

// Definitions calls visit on each variable that b defines.
func (b *Block) Definitions(visit func(*Var)) {
	for _, v := range b.Params {
		visit(v)
	}
	for _, in := range b.Code {
		if in.Dst != nil {
			visit(in.Dst)
		} else if in.Op == Closure {
			for _, g := range in.Fns {
				visit(g.Self)
			}
		}
	}
}

// TailCall returns the call whose result b returns, or nil.
func (b *Block) TailCall() *Instr {
	if n := len(b.Code); b.End == Return && n > 0 && b.Code[n-1].Op >= Call && b.Code[n-1].Op.IsCall() && b.Code[n-1].Dst == b.Arg {
		return b.Code[n-1]
	}
	return nil
}
