// Package prim implements OCaml's primitives, the externals whose names start
// with "caml_", once for both back ends.
//
// Any allocation may move every block, so a primitive reads its arguments from
// Args again after one. As in OCaml, a primitive trusts its arguments' types, and
// the bounds that the library has checked.
package prim

import (
	"io"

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

	sys System
}

// New returns a machine for a heap that has loaded [heap.NewImage].
func New(h *heap.Heap, sys System) *Machine { return &Machine{Heap: h, sys: sys} }

// Close flushes and closes the program's channels. The streams of the [System] stay open.
func (m *Machine) Close() error { return nil }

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
