package heap

import "unsafe"

// The write barrier keeps this invariant: each place outside the nursery that points to a young
// block is in the remembered set, so that a minor collection need not scan the old generation.
//
// The set is a sequential store buffer, called the log. A store appends the place's address,
// and then compacts the log if it is full; so there is always room for the next entry. The log
// may have duplicates, and places that were overwritten since. The barrier does not test for
// integers either: one that looks like a young address costs only a useless entry. The barrier
// never collects, so a store needs no stack map.
//
// The interpreter and the machine code have inline copies of Store and Remember.

// IsYoung reports whether the address v is among the new blocks.
func (s *State) IsYoung(v Value) bool { return uint64(v-s.YoungBase) < YoungSpan }

// Store assigns a block's field or a static word, with the write barrier.
func (h *Heap) Store(place *Value, v Value) {
	*place = v
	if h.IsYoung(v) && !h.IsYoung(Address(place)) {
		h.Remember(place)
	}
}

// Copy stores values in block's fields from i on, with the write barrier. The two may overlap.
func (h *Heap) Copy(block Value, i int, values []Value) {
	to := unsafe.Slice(block.At(i), len(values))
	copy(to, values)
	if h.IsYoung(block) {
		return
	}
	for i, v := range to {
		if h.IsYoung(v) {
			h.Remember(&to[i])
		}
	}
}

// Remember logs an old place that holds a young value.
func (h *Heap) Remember(place *Value) {
	*h.Log.At(0) = Address(place)
	h.Log += WordSize
	if h.Log == h.LogEnd {
		h.CompactLog()
	}
}

// logged returns the addresses in the remembered set.
func (h *Heap) logged() []Value {
	return unsafe.Slice(h.log.Start.At(0), (h.Log-h.log.Start)/WordSize)
}

// CompactLog makes room in the full log: it drops duplicate and stale entries, and grows
// the log if that is still over half full. It moves no block.
func (h *Heap) CompactLog() {
	// Mark each place that is kept by setting the low bit of its pointer. A duplicate
	// entry then sees an integer there, and is dropped.
	kept := h.logged()[:0]
	for _, place := range h.logged() {
		if v := place.Field(0); h.IsYoung(v) && !v.IsInt() {
			*place.At(0) = v + 1
			kept = append(kept, place)
		}
	}
	for _, place := range kept {
		*place.At(0)-- // unmark
	}
	size := Value(len(kept)) * WordSize
	if 2*size > h.log.Size {
		larger := must(Map(4 * int(h.log.Size)))
		copy(unsafe.Slice(larger.Start.At(0), len(kept)), kept)
		h.log.Free()
		h.log = larger
	}
	h.Log, h.LogEnd = h.log.Start+size, h.log.End()
}
