package heap

// A weak array has the AbstractTag, so tracing does not follow its fields. Instead the heap
// lists all weak arrays, and sweeps them after tracing, while the forwarding addresses can
// still be read: a field whose block was copied gets the new address, and one whose block
// died becomes zero. The lists are weak too, so a dead array just drops out of them.
//
// A major collection sweeps every array. A minor one sweeps the young arrays, and those fields
// of old arrays that point into the nursery. These have a remembered set of their own, since
// the heap's would keep their blocks alive.

// weakArrays lists the heap's weak arrays by generation.
type weakArrays struct {
	young, old []Value
	places     []*Value // the fields of old arrays that were given a young value
	swept      int      // how many words had been allocated at the last major collection
}

// weakSweepPeriod is how much may be allocated between two sweeps of the old weak arrays,
// as a multiple of the old space's size.
const weakSweepPeriod = 16

// weakOverdue reports whether a major collection is due for the weak arrays' sake. Only that
// empties their old fields, and a program that promotes nothing would never have one.
func (h *Heap) weakOverdue() bool {
	size := max(h.oldNext-h.old.Start, firstOldSize)
	return len(h.weak.old) > 0 && h.stats.Allocated-h.weak.swept > weakSweepPeriod*int(size/WordSize)
}

// WeakArray returns a weak array whose fields are all zero, which stands for empty.
func (h *Heap) WeakArray(length int) Value {
	v := h.Alloc(AbstractTag, length)
	clear(v.Fields())
	if h.IsYoung(v) {
		h.weak.young = append(h.weak.young, v)
	} else if length > 0 {
		h.weak.old = append(h.weak.old, v)
	}
	return v
}

// StoreWeak assigns a value, or zero, to a field of a weak array.
func (h *Heap) StoreWeak(place *Value, v Value) {
	young := func(v Value) bool { return !v.IsInt() && h.IsYoung(v) }
	// An old field that already holds a young block is in the list already.
	if young(v) && !young(*place) && !h.IsYoung(Address(place)) {
		h.weak.places = append(h.weak.places, place)
	}
	*place = v
}

// survivor returns where v is after the tracing, or zero if it was not reached.
func (h *Heap) survivor(v Value) Value {
	if !moves(v, h.YoungBase, h.from) {
		return v
	}
	if header := *v.At(-1); header&forwarded != 0 {
		return header >> LengthShift
	}
	return 0
}

// sweepWeak updates or clears the weak fields. It must run after tracing, and before
// from-space is reused.
func (h *Heap) sweepWeak() {
	w := &h.weak
	moved := w.young
	if h.from.Size > 0 { // a major collection
		moved = append(w.old, moved...)
		w.old = nil
		w.swept = h.stats.Allocated
	} else {
		for _, place := range w.places {
			*place = h.survivor(*place)
		}
	}
	for _, array := range moved {
		array = h.survivor(array)
		if array != 0 {
			w.old = append(w.old, array)
			// array is the final address; the copy has yet to slide there.
			fields := (array - h.shift).Fields()
			for i, v := range fields {
				fields[i] = h.survivor(v)
			}
		}
	}
	w.young, w.places = w.young[:0], w.places[:0]
}
