package heap

import "unsafe"

// The collector is generational, copying and precise, and stops the program while it runs.
//
// The nursery fills downwards, so its blocks lie between Heap.Young and Heap.youngTop. The old
// space fills upwards to Heap.oldNext, and a major collection is due once that passes the
// address Heap.oldBudget. Options.Stress is for tests: each allocation collects, and freed
// memory is overwritten with poison.
//
// A minor collection promotes every live block of the nursery to the end of the old space.
// Its roots are the stack, a primitive's arguments, the values given to [Heap.Push] and the
// remembered set (see barrier.go).
//
// A major collection copies the live blocks of both generations to the spare space; the
// globals take the place of the remembered set among its roots. Both use Cheney's
// breadth-first scan. A block that was copied has a forwarding address in place of the length
// in its header, and the forwarded bit set.
//
// After a major collection the two spaces either swap, or the copies slide back to the start of
// the old space in one memmove, whose pages are already resident. For the slide, each pointer is
// written with its final address: that of the copy plus Heap.shift. Such a pointer cannot be
// followed until the slide, and looks like one into from-space, so no root may be visited twice.
//
// After any collection the nursery and the remembered set are empty. Static blocks never move and
// are not scanned: only the words in Heap.globals may point from there into the heap. A word that
// points outside the spaces being collected, such as a code address, is left alone.

const (
	// maxYoungSize bounds the nursery, unless the stack is deeper than that.
	maxYoungSize = 8 << 20
	// Pages that the heap no longer needs are kept up to this size.
	maxIdleSize = 32 << 20
	// stressMajorPeriod is how often a collection is a major one under stress.
	stressMajorPeriod = 37
	poison            = 0x0dead0dead0dea00
)

// Collect empties the nursery, so that size bytes can be allocated.
func (h *Heap) Collect(size int) {
	used := h.youngTop - h.Young
	stressMajor := h.options.Stress && h.stats.Minor%stressMajorPeriod == 0
	if h.oldNext > h.oldBudget || h.weakOverdue() || stressMajor {
		h.major(0)
	} else {
		before := h.oldNext
		stackSize := h.minor()
		h.resize(used, h.oldNext-before, stackSize)
	}
	h.resetYoung(Value(size))
}

// CollectAll frees everything that is unreachable.
func (h *Heap) CollectAll() {
	h.major(0)
	h.resetYoung(0)
}

// resize adapts the nursery. A small one stays in the cache; a large one gives
// blocks time to die. It is no smaller than the stack, which each collection scans.
// All three sizes are in bytes.
func (h *Heap) resize(used, survived, stackSize Value) {
	switch {
	case survived > used/32:
		// Much survives, so a larger nursery would save copying. But fresh pages are costly
		// too: double it only once four times its size has been promoted.
		h.copied += survived
		if h.copied > 4*h.youngSize {
			h.youngSize, h.copied = min(2*h.youngSize, maxYoungSize), 0
		}
	case survived < used/512:
		h.youngSize = max(h.youngSize/2, firstYoungSize)
	}
	h.youngSize = max(h.youngSize, min(stackSize, YoungSpan/2)) &^ (WordSize - 1)
}

// resetYoung starts a new nursery, with room for at least size bytes.
func (h *Heap) resetYoung(size Value) {
	top := h.young.Start + h.youngSize
	h.YoungLimit = h.young.Start
	if h.options.Stress {
		// Start below the last nursery, so that a stale pointer finds poison rather than
		// a new block, and leave room for this one allocation only.
		if h.Young > h.young.Start+2*MaxYoungWords*WordSize {
			top = h.Young
		}
		h.YoungLimit = top - size
	}
	h.youngTop, h.Young = top, top
}

// minor moves the live young blocks to the old space. It returns the stack's size.
func (h *Heap) minor() Value {
	used := h.youngTop - h.Young
	if h.oldNext+used > h.old.End() {
		// The survivors might not fit in the old space.
		h.copyAll(0)
		return 0
	}
	h.stats.Minor++
	h.from = Region{}
	start := h.oldNext
	for _, place := range h.logged() {
		h.Root(place.At(0))
	}
	stackSize := h.trace(start)
	h.stats.Promoted += int(h.oldNext-start) / WordSize
	return stackSize
}

// major copies all live blocks to a new old space that has room for size more bytes.
func (h *Heap) major(size Value) {
	h.stats.Minor++ // it empties the nursery too
	h.copyAll(size)
}

// copyAll is a major collection that leaves room for size more bytes. Fresh pages cost many
// times what copying does, so the survivors slide back unless the old space has to grow:
// that way the spare space never has more resident pages than were live.
func (h *Heap) copyAll(size Value) {
	if leastBudget(size) > h.limit() {
		panic(ErrOutOfMemory)
	}
	h.stats.Major++
	h.stats.PeakWords = h.Stats().PeakWords
	used := h.oldNext - h.old.Start
	// Size the to-space for the worst case. The budget is checked only before a minor
	// collection, so there must be room for promotions beyond it.
	most := used + h.youngTop - h.Young + size // if all survives
	need := min(budgetFor(most), max(h.limit()&^(WordSize-1), most)) + 2*max(h.youngSize, maxYoungSize)
	// Under stress, sliding and swapping take turns, to exercise both.
	slide := h.old.Size >= need && (!h.options.Stress || h.stats.Major%2 == 0)
	if h.spare.Size < need {
		h.spare.Free()
		h.spare = mustReserve(need)
	}

	h.from, h.oldNext = h.old, h.spare.Start
	if slide {
		h.shift = h.old.Start - h.spare.Start
	}
	for _, place := range h.globals {
		h.Root(place.At(0))
	}
	stackSize := h.trace(h.spare.Start)
	live := h.oldNext - h.spare.Start
	h.from, h.shift = (Region{}), 0
	if h.options.Stress {
		fill(h.old.Start, used)
	}
	if slide {
		copy(h.old.Bytes(), h.spare.Bytes()[:live])
	} else {
		h.old, h.spare = h.spare, h.old
	}
	h.oldNext = h.old.Start + live

	// The limit can be judged only now that the live size is known. The heap is consistent here.
	if leastBudget(live+size) > h.limit() {
		h.oldBudget = h.oldNext
		h.resetYoung(0)
		panic(ErrOutOfMemory)
	}
	nearLimit := max(h.limit()-2*h.youngSize, leastBudget(live+size))
	// The next major collection is due after growth in proportion to the work of this one,
	// which includes scanning the roots.
	roots := stackSize + Value(len(h.globals))*WordSize
	budget := min(budgetFor(live+size+roots), h.old.Size-h.youngSize, nearLimit)
	h.oldBudget = h.old.Start + budget

	// Give back to the system the pages that will not be needed soon.
	if used > 2*budget+maxIdleSize {
		h.old.release(budget)
		h.spare.release(0)
	} else if !slide && used > maxIdleSize {
		h.spare.Free()
	}
}

// leastBudget returns the smallest old space that is workable for live bytes. With less
// headroom, all time would go to collecting.
func leastBudget(live Value) Value { return live + live/8 }

// budgetFor returns how far an old space may grow after live bytes survived.
func budgetFor(live Value) Value { return (2*live + live/2 + firstOldSize) &^ (WordSize - 1) }

// limit returns the size that one old space may reach. A collection needs two.
func (h *Heap) limit() Value {
	if h.options.Limit == 0 {
		h.options.Limit = systemMemory() / 10 * 8
	}
	return max(Value(h.options.Limit/2), 16<<20)
}

// fill overwrites freed memory with poison.
func fill(start, size Value) {
	words := unsafe.Slice(start.At(0), size/WordSize)
	for i := range words {
		words[i] = poison
	}
}

// trace finishes a collection whose copies begin at start. It visits the roots that both kinds
// of collection share, copies all that is reachable, and returns the stack's size in bytes.
func (h *Heap) trace(start Value) (stackSize Value) {
	for i := range h.Args[:h.Arity] {
		h.Root(&h.Args[i])
	}
	for i := range h.pushed {
		h.Root(&h.pushed[i])
	}
	if h.Stack != nil {
		stackSize = Value(h.Stack.Roots(h))
	}
	h.oldNext = scan(start, h.oldNext, h.YoungBase, h.from, h.shift)
	h.sweepWeak()
	h.Log = h.log.Start
	h.stats.Allocated += int(h.youngTop-h.Young) / WordSize
	if h.options.Stress {
		fill(h.Young, h.youngTop-h.Young)
	}
	h.youngTop = h.Young
	return stackSize
}

// Root tells a collection of a live value, and updates it to the block's new address.
// A major collection must not be given the same place twice.
func (h *Heap) Root(place *Value) {
	if v := *place; moves(v, h.YoungBase, h.from) {
		*place, h.oldNext = move(v, h.oldNext, h.shift)
	}
}

// moves reports whether v is a block in the nursery, which starts at young, or in from-space.
// Each unsigned comparison checks both ends of a range.
func moves(v, young Value, from Region) bool {
	return !v.IsInt() && (uint64(v-young) < YoungSpan || uint64(v-from.Start) < uint64(from.Size))
}

// move copies the block v to next, unless it was forwarded already. It returns the block's
// final address, which is that of the copy plus shift, and the next free address.
func move(v, next, shift Value) (Value, Value) {
	header := *v.At(-1)
	if header&forwarded != 0 {
		return header >> LengthShift, next
	}
	words := Words(Tag(header), int(header>>LengthShift))
	if words > 8 {
		copy(unsafe.Slice(next.At(0), words), unsafe.Slice(v.At(-1), words))
	} else {
		for i := range words {
			*next.At(i) = *v.At(i - 1)
		}
	}
	*v.At(-1) = (next+WordSize+shift)<<LengthShift | forwarded
	return next + WordSize + shift, next + Value(words)*WordSize
}

// scan is Cheney's loop: the blocks from at to next are the queue of those that were copied
// but whose fields are yet to be forwarded. It returns the end of the last copy.
func scan(at, next, young Value, from Region, shift Value) Value {
	for at < next {
		header := *at.At(0)
		end := at + Value(Words(Tag(header), int(header>>LengthShift)))*WordSize
		if Tag(header) >= StringTag { // raw data, with no pointers
			at = end
			continue
		}
		for at += WordSize; at < end; at += WordSize {
			v := *at.At(0)
			if !moves(v, young, from) {
				continue
			}
			// Most blocks are small. Copying four words whatever their size beats
			// a call and a loop; the excess lands in free space. A string is left
			// out, since its length counts bytes.
			header := *v.At(-1)
			if header&forwarded == 0 && header < 4<<LengthShift && Tag(header) != StringTag {
				*(*[4]Value)(next.Pointer()) = *(*[4]Value)((v - WordSize).Pointer())
				*v.At(-1) = (next+WordSize+shift)<<LengthShift | forwarded
				*at.At(0) = next + WordSize + shift
				next += (header>>LengthShift + 1) * WordSize
			} else {
				*at.At(0), next = move(v, next, shift)
			}
		}
	}
	return next
}
