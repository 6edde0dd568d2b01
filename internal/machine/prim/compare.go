package prim

import (
	"cmp"
	"strings"

	"github.com/graft/graft/internal/machine/heap"
)

// Polymorphic comparison walks two values in step, depth first and left to right, up to the first
// difference. It does not recurse: the fields that remain of each pair of blocks wait on an explicit
// stack, Machine.pending. A block's last field needs no entry, so a list takes constant space. The
// entries point into blocks, which is safe since nothing is allocated unless the comparison raises.

// An order is the outcome of a comparison.
type order int

const (
	less order = iota - 1
	same
	greater
	unordered // a nan was met
	raised
)

// maxPending bounds the depth of a comparison, as in OCaml, so that one of cyclic
// values raises Out_of_memory rather than taking all memory.
const maxPending = 1 << 20

// fieldPairs is what remains to compare of two blocks: the addresses of the next
// field of each, and of the first block's last field.
type fieldPairs struct{ a, b, last heap.Value }

// forced is the state of a lazy value that has been computed.
const forced heap.Value = 1

func isForced(v heap.Value) bool {
	return !v.IsInt() && v.Tag() == heap.LazyTag && v.Field(0) == forced
}

// order compares the first two arguments. In the total order, nan is the least
// float and a value is the same as itself, whatever it holds.
func (m *Machine) order(total bool) order {
	a, b := m.Args[0], m.Args[1]
	depth := 0
	for {
		o := same
		switch {
		case a == b && (total || a.IsInt()): // otherwise a block may hold a nan, and differ from itself
		case (a & b).IsInt(): // both are integers
			return order(cmp.Compare(a, b))
		case isForced(a):
			a = a.Field(1)
			continue
		case isForced(b):
			b = b.Field(1)
			continue
		case a.IsInt():
			return less
		case b.IsInt():
			return greater
		case a.Tag() != b.Tag():
			return order(cmp.Compare(a.Tag(), b.Tag()))
		case a.Tag() == heap.StringTag:
			o = order(strings.Compare(a.Text(), b.Text()))
		case a.Tag() > heap.LazyTag: // a closure, an exception constructor or raw data
			o = m.orderLeaves(a, b, total)
		case a.Len() != b.Len():
			return order(cmp.Compare(a.Len(), b.Len()))
		case a.Len() > 0:
			if m.Interrupted.Load() { // the values may be cyclic
				panic(ErrInterrupted)
			}
			last := a + heap.Value(a.Len()-1)*heap.WordSize
			// Skip equal integers. From here on, a and b are the addresses of fields.
			for a != last && a.Field(0) == b.Field(0) && a.Field(0).IsInt() {
				a, b = a+heap.WordSize, b+heap.WordSize
			}
			if a != last {
				if depth == len(m.pending) {
					if depth == maxPending {
						m.raise(heap.OutOfMemory)
						return raised
					}
					m.pending = append(m.pending, fieldPairs{})
				}
				m.pending[depth] = fieldPairs{a + heap.WordSize, b + heap.WordSize, last}
				depth++
			}
			a, b = a.Field(0), b.Field(0)
			continue
		}
		if o != same || depth == 0 {
			return o
		}
		// This pair is equal: go on with the next fields of the innermost pending blocks.
		next := &m.pending[depth-1]
		a, b = next.a.Field(0), next.b.Field(0)
		if next.a == next.last {
			depth--
		}
		next.a += heap.WordSize
		next.b += heap.WordSize
	}
}

// orderLeaves compares two blocks with one tag, whose fields are not to be followed.
func (m *Machine) orderLeaves(a, b heap.Value, total bool) order {
	switch a.Tag() {
	case heap.FloatTag, heap.FloatArrayTag:
		if a.Len() != b.Len() {
			return order(cmp.Compare(a.Len(), b.Len()))
		}
		ys := b.Floats()
		for i, x := range a.Floats() {
			if y := ys[i]; x != y {
				if !total && (x != x || y != y) {
					return unordered
				}
				if o := order(cmp.Compare(x, y)); o != same {
					return o
				}
			}
		}
		return same
	case heap.ExceptionTag:
		return order(cmp.Compare(a.Field(1), b.Field(1)))
	case heap.ClosureTag:
		m.raiseWith(heap.InvalidArgument, "compare: functional value")
		return raised
	case heap.AbstractTag:
		m.raiseWith(heap.InvalidArgument, "compare: abstract value")
		return raised
	default:
		return order(cmp.Compare(a.Int64(), b.Int64()))
	}
}

func compare(m *Machine) heap.Value {
	if o := m.order(true); o != raised {
		return heap.Int(int(o))
	}
	return 0
}

// answer returns a relation's result, unless the comparison raised.
func (o order) answer(holds bool) heap.Value {
	if o == raised {
		return 0
	}
	return heap.Bool(holds)
}

func equal(m *Machine) heap.Value       { o := m.order(false); return o.answer(o == same) }
func notEqual(m *Machine) heap.Value    { o := m.order(false); return o.answer(o != same) }
func lessThan(m *Machine) heap.Value    { o := m.order(false); return o.answer(o == less) }
func lessEqual(m *Machine) heap.Value   { o := m.order(false); return o.answer(o == less || o == same) }
func greaterThan(m *Machine) heap.Value { o := m.order(false); return o.answer(o == greater) }
func greaterEqual(m *Machine) heap.Value {
	o := m.order(false)
	return o.answer(o == greater || o == same)
}

func stringEqual(m *Machine) heap.Value { return heap.Bool(m.Args[0].Text() == m.Args[1].Text()) }

func stringCompare(m *Machine) heap.Value {
	return heap.Int(strings.Compare(m.Args[0].Text(), m.Args[1].Text()))
}
