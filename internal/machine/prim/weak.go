package prim

import "github.com/graft/graft/internal/machine/heap"

// none is None.
const none heap.Value = 1

func weakCreate(m *Machine) heap.Value { return m.WeakArray(m.Args[0].Int()) }

func weakField(m *Machine) *heap.Value { return m.Args[0].At(m.Args[1].Int()) }

func weakSet(m *Machine) heap.Value {
	var v heap.Value
	if option := m.Args[2]; option != none {
		v = option.Field(0)
	}
	m.StoreWeak(weakField(m), v)
	return heap.Unit
}

func weakGet(m *Machine) heap.Value {
	if v := *weakField(m); v != 0 {
		return m.Block(0, v)
	}
	return none
}

func weakCheck(m *Machine) heap.Value { return heap.Bool(*weakField(m) != 0) }
