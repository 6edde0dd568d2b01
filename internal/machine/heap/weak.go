package heap

// A weak array has the [AbstractTag], so the collector does not follow its fields.
// Afterwards it updates those whose blocks have survived, and makes the others zero.
type weakArrays struct {
	young, old []Value
	places     []*Value // the fields of old arrays that were given a young value
}

// WeakArray returns a weak array whose fields are all zero, which stands for empty.
func (h *Heap) WeakArray(length int) Value {
	v := h.Alloc(AbstractTag, length)
	if clear(v.Fields()); h.IsYoung(v) {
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
		moved, w.old = append(w.old, moved...), nil
	} else {
		for _, place := range w.places {
			*place = h.survivor(*place)
		}
	}
	for _, array := range moved {
		if array = h.survivor(array); array != 0 {
			w.old = append(w.old, array)
			fields := (array - h.shift).Fields()
			for i, v := range fields {
				fields[i] = h.survivor(v)
			}
		}
	}
	w.young, w.places = w.young[:0], w.places[:0]
}
