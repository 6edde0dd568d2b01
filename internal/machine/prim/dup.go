package prim

import (
	"io"
	"slices"

	"github.com/graft/graft/internal/machine/heap"
)

// These are the functions of the C library that expect tests redirect their output with.
// They act on the machine's own descriptors, and return -1 for one that is not open.

func dup(m *Machine) heap.Value {
	d := m.descriptor(m.Args[0].Int())
	if d == nil {
		return heap.Int(-1)
	}
	return heap.Int(m.addDescriptor(*d))
}

// dup2 changes its target in place, since channels point to it. The target must be open.
func dup2(m *Machine) heap.Value {
	source, target := m.descriptor(m.Args[0].Int()), m.descriptor(m.Args[1].Int())
	if source == nil || target == nil {
		return heap.Int(-1)
	}
	replaced := *target
	*target = *source
	_ = m.release(&replaced) // C ignores a failure.
	return m.Args[1]
}

// fflush has nothing to do, since no C code runs in the machine.
func fflush(*Machine) heap.Value { return heap.Int(0) }

// release closes the file of a descriptor that is gone, unless another has it too.
func (m *Machine) release(d *descriptor) error {
	isShared := slices.ContainsFunc(m.descriptors, func(other *descriptor) bool {
		return other != nil && other.file == d.file
	})
	if d.file == nil || isShared {
		return nil
	}
	return d.file.Close()
}

// writer returns where a child process's descriptor fd leads, or nil.
func (m *Machine) writer(fd int) io.Writer {
	if d := m.descriptor(fd); d != nil {
		return d.out
	}
	return nil
}
