package heap

// A weak array has the [AbstractTag], so the collector does not follow its fields.
// Afterwards it updates those whose blocks have survived, and makes the others zero.
type weakArrays struct {
	young, old []Value
	places     []*Value // the fields of old arrays that were given a young value
	swept      int      // how many words had been allocated at the last major collection
}

// weakPatience is how many times the old space's size is allocated before weak arrays are overdue.
const weakPatience = 16

// weakOverdue reports whether a major collection is due for the weak arrays' sake. Only that
// empties their old fields, and a program that promotes nothing would never have one.
func (h *Heap) weakOverdue() bool {
	size := max(h.oldNext-h.old.Start, firstOldSize)
	return len(h.weak.old) > 0 && h.stats.Allocated-h.weak.swept > weakPatience*int(size/WordSize)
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

// sweepWeak follows the tracing of a collection.
func (h *Heap) sweepWeak() {
	w := &h.weak
	moved := w.young
	if h.from.Size > 0 {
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
			fields := (array - h.shift).Fields()
			for i, v := range fields {
				fields[i] = h.survivor(v)
			}
		}
	}
	w.young, w.places = w.young[:0], w.places[:0]
}
