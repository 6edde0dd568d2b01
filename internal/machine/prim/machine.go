// Package prim implements OCaml's primitives, the externals whose names start
// with "caml_", once for both back ends.
//
// Any allocation may move every block, so a primitive reads its arguments from
// Args again after one. As in OCaml, a primitive trusts its arguments' types, and
// the bounds that the library has checked.
package prim

import (
	"errors"
	"io"
	"iter"
	"sync/atomic"

	"github.com/graft/graft/internal/machine/heap"
)

// System is what a program sees of its process.
type System struct {
	Args           []string // Sys.argv
	Executable     string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A Machine is the state that the primitives work on.
type Machine struct {
	*heap.Heap
	// Exception is what the last primitive that returned 0 raises. The collector
	// does not know of it: take it before the next allocation.
	Exception heap.Value
	// Interrupted asks the program to stop. A primitive that might never end looks at
	// it, and panics with [ErrInterrupted].
	Interrupted atomic.Bool

	sys         System
	exceptions  int // how many have been declared
	channels    []*channel
	descriptors []*descriptor // nil where closed

	// Scratch space, kept so that the common calls allocate nothing.
	text    []byte
	pending []fieldPairs
	queue   [maxHashed]heap.Value
}

// New returns a machine for a heap that has loaded [heap.NewImage].
func New(h *heap.Heap, sys System) *Machine {
	return &Machine{Heap: h, sys: sys, descriptors: []*descriptor{{in: sys.Stdin}, {out: sys.Stdout}, {out: sys.Stderr}}}
}

// Flush writes out what the program's channels have buffered.
func (m *Machine) Flush() (err error) {
	for _, c := range m.channels {
		err = errors.Join(err, c.flush())
	}
	return err
}

// Close flushes and closes the program's channels. The streams of the [System] stay open.
func (m *Machine) Close() error {
	err := m.Flush()
	for _, c := range m.channels {
		c.discard()
	}
	for fd, d := range m.descriptors {
		if d != nil {
			err = errors.Join(err, m.closeDescriptor(fd))
		}
	}
	return err
}

// ErrInterrupted is the error of a run that was asked to stop.
var ErrInterrupted = errors.New("interrupted")

// Exit is the status that caml_sys_exit panics with. The back ends recover it.
type Exit int

// A Primitive has either Call or Float.
type Primitive struct {
	Name  string
	Arity int  // at most heap.MaxArgs
	Pure  bool // it has no effect and never raises, so an unused call can be dropped
	// Call returns the result, or 0 to raise m.Exception. The caller has set m.Args and m.Arity.
	Call func(m *Machine) heap.Value
	// Float is a pure function from one or two floats to a float, which is called unboxed.
	Float func(x, y float64) float64
}

// Table returns all primitives. An index is stable within one build of graft.
func Table() []Primitive { return table[:] }

// Find returns the index of a primitive in the [Table].
func Find(name string) (index int, ok bool) {
	for i := range table {
		if table[i].Name == name {
			return i, true
		}
	}
	return 0, false
}

// raise makes a primitive raise an exception that has no argument.
func (m *Machine) raise(e heap.Exception) heap.Value {
	m.Exception = m.Static(e.Offset())
	return 0
}

// raiseWith makes a primitive raise an exception with a message.
func (m *Machine) raiseWith(e heap.Exception, message string) heap.Value {
	m.Exception = m.Block(0, m.Static(e.Offset()), m.String(message))
	return 0
}

// allocLarge allocates a block whose size the program chose, or raises Out_of_memory.
func (m *Machine) allocLarge(tag heap.Tag, length int) (v heap.Value) {
	defer func() {
		if r := recover(); r == heap.ErrOutOfMemory { //nolint:errorlint // The heap panics with this very value.
			v = m.raise(heap.OutOfMemory)
		} else if r != nil {
			panic(r)
		}
	}()
	return m.Alloc(tag, length)
}

// alloc is Alloc for any length. It returns 0 to raise Out_of_memory, so it is not
// for a pure primitive, which lets the heap's panic reach the back end.
func (m *Machine) alloc(tag heap.Tag, length int) heap.Value {
	if length >= heap.MaxYoungWords {
		return m.allocLarge(tag, length)
	}
	return m.Alloc(tag, length)
}

// bytes returns a string that is a copy of b, which must not be a view of the heap.
func (m *Machine) bytes(b []byte) heap.Value {
	v := m.Alloc(heap.StringTag, len(b))
	copy(v.Bytes(), b)
	return v
}

// record returns a block of n fields, each of which may be allocated.
func (m *Machine) record(n int, field func(i int) heap.Value) heap.Value {
	for i := range n {
		m.Push(field(i))
	}
	v := m.Alloc(0, n)
	for i := n - 1; i >= 0; i-- {
		m.Store(v.At(i), m.Pop())
	}
	return v
}

// elements yields the elements of a list. Nothing may be allocated meanwhile.
func elements(list heap.Value) iter.Seq[heap.Value] {
	return func(yield func(heap.Value) bool) {
		for cell := list; !cell.IsInt() && yield(cell.Field(0)); {
			cell = cell.Field(1)
		}
	}
}

// emptyList is [].
const emptyList heap.Value = 1
