package lambda

import (
	"cmp"
	"slices"
)

// Ordering is the analysis of control flow that all passes rely on. A depth-first search gives
// the reachable blocks in reverse postorder, and each one's handler. The graphs are reducible,
// so an edge to an earlier block is a back edge, and its target is the header of a natural
// loop. If there are loops, they are found and nested, and the blocks are permuted so that each
// loop is a range of indexes, starting with its header. A pass that changes edges has to order
// the function again.

// Order lists the blocks that f can reach, and finds their predecessors, handlers
// and loops. A block comes after all its predecessors but those that close a loop,
// a handler after the blocks that it guards, and the blocks of a loop are together.
func (f *Function) Order() {
	if len(f.Entry.Edges) == 0 {
		// Most functions are one block.
		*f.Entry = Block{Code: f.Entry.Code, End: f.Entry.End, Arg: f.Entry.Arg, Test: f.Entry.Test}
		f.Blocks = append(f.Blocks[:0], f.Entry)
		return
	}
	f.Blocks = f.postorder()
	slices.Reverse(f.Blocks)
	// Index holds the number of predecessors for now. The lists that are too short share one new allocation.
	lacking := 0
	for _, b := range f.Blocks {
		if b.Index > cap(b.Preds) {
			lacking += b.Index
		}
	}
	room := make([]Pred, lacking)
	for i, b := range f.Blocks {
		if b.Index > cap(b.Preds) {
			b.Preds, room = room[:0:b.Index], room[b.Index:]
		}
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

// Reaches reports whether b was among f's blocks when they were last ordered.
func (f *Function) Reaches(b *Block) bool { return b.Index < len(f.Blocks) && f.Blocks[b.Index] == b }

// postorder lists the reachable blocks and sets their handlers. It resets their other
// results, and leaves in each one's Index the number of its predecessors. It has its own
// stack, since a function may have more blocks than Go's would take.
func (f *Function) postorder() []*Block {
	type step struct {
		block *Block
		left  int // the edges still to follow
	}
	f.visits++
	order, stack := f.Blocks[:0], make([]step, 0, 64)
	enter := func(b, handler *Block) {
		if b.visited != f.visits {
			b.visited = f.visits
			b.Index = 0
			b.Handler = handler
			b.Preds = b.Preds[:0]
			b.Loop = nil
			b.Outer = nil
			stack = append(stack, step{b, len(b.Edges)})
		}
	}
	// A try's handler is its last edge, so it is finished before the body is entered.
	for enter(f.Entry, nil); len(stack) > 0; {
		top := &stack[len(stack)-1]
		b := top.block
		top.left--
		if top.left < 0 {
			order = append(order, b)
			stack = stack[:len(stack)-1]
			continue
		}
		// A Try's body gets its handler, and an EndTry goes back to the one that the handler is under.
		handler, next := b.Handler, b.Edges[top.left].To
		if b.End == Try && top.left == 0 {
			handler = b.Edges[1].To
		} else if b.End == EndTry {
			handler = handler.Handler
		}
		enter(next, handler)
		next.Index++
	}
	return order
}

// findLoops sets Loop and Outer. A loop's body is what can reach one of its back edges
// without passing its header, so it walks backwards from those. Inner loops come first.
func (f *Function) findLoops() {
	// A handler's predecessors include, in effect, the blocks that it guards.
	guarded := map[*Block][]*Block{}
	for _, b := range f.Blocks {
		if b.Handler != nil {
			guarded[b.Handler] = append(guarded[b.Handler], b)
		}
	}
	work := make([]*Block, 0, 32)
	for _, header := range slices.Backward(f.Blocks) {
		for _, p := range header.Preds {
			if p.From.Index >= header.Index {
				header.Loop = header
				work = append(work, p.From)
			}
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop = header
			} else {
				// b is in a loop already. Go on from the header of the outermost one found so far.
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

// groupLoops makes the blocks of each loop consecutive, by putting them in preorder of the tree of loops.
func (f *Function) groupLoops() {
	place, size := f.Preorder(func(b *Block) *Block {
		if b.IsHeader() {
			return cmp.Or(b.Outer, f.Entry)
		}
		return cmp.Or(b.Loop, f.Entry)
	})
	for i, b := range f.Blocks {
		b.Index, b.extent = int(place[i]), size[i]
	}
	// Apply the permutation in place, cycle by cycle.
	for i := range f.Blocks {
		for b := f.Blocks[i]; b.Index != i; b = f.Blocks[i] {
			f.Blocks[i], f.Blocks[b.Index] = f.Blocks[b.Index], b
		}
	}
}

// Preorder numbers the blocks as a tree, in which the entry is the root and a parent
// has a lower index. It returns the place of each, and the size of its subtree.
func (f *Function) Preorder(parent func(*Block) *Block) (place, size []int32) {
	place, size = make([]int32, len(f.Blocks)), make([]int32, len(f.Blocks))
	for _, b := range slices.Backward(f.Blocks[1:]) {
		size[b.Index]++
		size[parent(b).Index] += size[b.Index]
	}
	// Each size is counted again, so that it tells how much of the subtree has been placed.
	size[0] = 1
	for _, b := range f.Blocks[1:] {
		up := parent(b).Index
		place[b.Index] = place[up] + size[up]
		size[up], size[b.Index] = size[up]+size[b.Index], 1
	}
	return place, size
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
	if b.End != Return || len(b.Code) == 0 {
		return nil
	}
	if last := b.Code[len(b.Code)-1]; last.Op.CallsFunction() && last.Dst == b.Arg {
		return last
	}
	return nil
}
