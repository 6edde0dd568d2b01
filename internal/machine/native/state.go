// Package native runs x86-64 code inside this process, on a stack of its own.
//
// The code is mapped just after the static data, which it addresses relative to
// itself. R15 is the heap's Young. To ask Go for something, it saves its stack
// pointer in the [State], switches to the goroutine's stack, and jumps back into
// the function that entered it.
//
// That function is enter, in assembly. It calls serve, which does the request: a primitive,
// a collection, or compacting the remembered set. It then jumps to the stub at the start of
// the code, which switches stacks again and resumes. So Go code only ever runs on the
// goroutine's stack, and Go's runtime never sees a frame of the program's. The price is that
// Go cannot preempt the program between two requests.
//
// The program's stack grows downwards, and has no frame pointers. Each return address is the
// key of a frame descriptor in [program.Frames], which gives the frame's size and its live
// slots. Registers hold roots only at an allocation, whose slow path saves them in the State.
package native

import (
	"unsafe"

	"github.com/graft/graft/internal/machine/heap"
)

// State is what the code and its host share, at [heap.BackEndState].
type State struct {
	StackLimit heap.Value
	// An exception goes to HandlerPC, with the stack pointer HandlerSP.
	HandlerSP, HandlerPC heap.Value
	SP                   heap.Value // while Go runs
	GoSP, GoBP, GoPC     heap.Value
	// Request is the index of a primitive, or else one of the constants below.
	// Result is its answer: 0 raises Thrown.
	Request, Result, Thrown heap.Value
	// Registers are saved for a collection: the general ones, then the low halves of
	// the XMM ones. A float primitive's arguments and result are in the first of those.
	Registers [32]heap.Value
	// Extra has the arguments that do not fit in registers.
	Extra [48]heap.Value
}

// The requests that are not primitives.
const (
	Collect    = -1 - iota // the nursery is full; a stub has saved the registers
	CompactLog             // the remembered set is full; the registers are saved too
	Finish                 // the program has ended
)

// The offsets of the fields that the code uses.
const (
	StackLimit = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.StackLimit))
	HandlerSP  = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.HandlerSP))
	HandlerPC  = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.HandlerPC))
	SP         = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.SP))
	GoSP       = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.GoSP))
	GoBP       = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.GoBP))
	GoPC       = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.GoPC))
	Request    = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.Request))
	Result     = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.Result))
	Thrown     = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.Thrown))
	Registers  = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.Registers))
	Extra      = heap.BackEndState + heap.Offset(unsafe.Offsetof(State{}.Extra))

	Young      = heap.Offset(unsafe.Offsetof(heap.State{}.Young))
	YoungLimit = heap.Offset(unsafe.Offsetof(heap.State{}.YoungLimit))
	YoungBase  = heap.Offset(unsafe.Offsetof(heap.State{}.YoungBase))
	Log        = heap.Offset(unsafe.Offsetof(heap.State{}.Log))
	LogEnd     = heap.Offset(unsafe.Offsetof(heap.State{}.LogEnd))
	Args       = heap.Offset(unsafe.Offsetof(heap.State{}.Args))
)

// The layout of a frame descriptor in [program.Frames].
const (
	FrameWords     = iota // the size of the frame
	FrameAllocated        // the words that an allocation wants
	FrameRegisters        // a bit for each register that has a value
	FrameSlots            // the live slots are listed from here on
)

// CodeOffset returns how far after the start of the static data the code is.
func CodeOffset(static *heap.Image) int {
	const page = 1 << 16 // a multiple of any page size
	return (int(static.End()) + page) &^ (page - 1)
}
