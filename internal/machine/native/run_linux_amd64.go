package native

import (
	"errors"
	"math"

	"golang.org/x/sys/unix"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/machine/program"
)

// Supported reports whether this system can run the code.
const Supported = true

type machine struct {
	*prim.Machine
	state      *State
	code       heap.Value
	frames     *program.Frames
	primitives []prim.Primitive
	bottom     heap.Value // of the stack: the address of main's return address
}

// redZone is the stack below the limit: room for the largest frame, and the stubs.
const redZone = 1<<16*heap.WordSize + 4096

// Run runs a program, and returns its exit status.
func Run(p *program.Program, options program.Options) (status int, err error) {
	offset := CodeOffset(p.Static)
	memory, err := heap.Map(offset + len(p.Code))
	if err != nil {
		return 0, err
	}
	defer memory.Free()
	stack, err := heap.MapStack(options.Heap)
	if err != nil {
		return 0, err
	}
	defer stack.Free()
	h, err := heap.New(memory, options.Heap)
	if err != nil {
		return 0, err
	}
	defer h.Close()
	m := &machine{
		Machine:    prim.New(h, options.System),
		state:      (*State)(h.Static(heap.BackEndState).Pointer()),
		code:       memory.Start + heap.Value(offset),
		frames:     &p.Frames,
		primitives: prim.Table(),
		bottom:     stack.End() - heap.WordSize,
	}
	defer func() { _ = m.Close() }() // as in OCaml, a failure to flush at exit is not reported
	// The code is never writable and executable at once.
	text := memory.Bytes()[offset:]
	copy(text, p.Code)
	if err := errors.Join(unix.Mprotect(text, unix.PROT_READ|unix.PROT_EXEC), h.Load(p.Static, m.code)); err != nil {
		return 0, err
	}
	h.Stack = m
	m.state.SP = stack.End()
	m.state.StackLimit = stack.Start + redZone
	defer program.Catch(&status, &err)
	enter(m.code+heap.Value(p.Entry), m)
	return 0, nil
}

// enter calls the code at start, and serve each time that it comes back.
//
//go:noescape
func enter(start heap.Value, m *machine)

var _ = serve // only assembly calls it

// xmm0 is the index of the first float register in State.Registers.
const xmm0 = 16

// serve answers a request. It returns the address of the stub that resumes the program,
// which is the start of the code, or 0 to stop.
func serve(m *machine) heap.Value {
	s := m.state
	if s.Request < 0 {
		return m.serveRuntime()
	}
	p := &m.primitives[s.Request]
	if p.Float != nil {
		x, y := math.Float64frombits(uint64(s.Registers[xmm0])), math.Float64frombits(uint64(s.Registers[xmm0+1]))
		s.Registers[xmm0], s.Result = heap.FloatBits(p.Float(x, y)), heap.Unit
		return m.code
	}
	m.Arity = heap.Value(p.Arity)
	s.Result = p.Call(m.Machine)
	if s.Result == 0 {
		s.Thrown = m.Exception
	}
	return m.code
}

// serveRuntime answers a request that is not a primitive.
func (m *machine) serveRuntime() heap.Value {
	s := m.state
	s.Result = heap.Unit
	switch s.Request {
	case Collect:
		// The code has already moved Young down for its block. Undo that, collect, and redo it.
		// The return address at SP is into the stub; the allocation's is the one above.
		size := heap.Value(m.frame(s.SP + heap.WordSize)[FrameAllocated]) * heap.WordSize
		m.Arity = 0
		m.Young += size
		m.Collect(int(size))
		m.Young -= size
	case CompactLog:
		m.CompactLog()
	default:
		return 0
	}
	return m.code
}

// frame describes the frame above the return address at sp.
func (m *machine) frame(sp heap.Value) []uint16 { return m.frames.At(int32(sp.Field(0) - m.code)) }

// Roots reports the live registers and slots to the collector.
func (m *machine) Roots(h *heap.Heap) int {
	sp := m.state.SP
	if m.state.Request == Collect {
		sp += heap.WordSize // skip the return address into the stub
		for r, live := 0, m.frame(sp)[FrameRegisters]; live != 0; r, live = r+1, live>>1 {
			if live&1 != 0 {
				h.Root(&m.state.Registers[r])
			}
		}
	}
	for sp < m.bottom {
		frame := m.frame(sp)
		for _, slot := range frame[FrameSlots:] {
			h.Root(sp.At(1 + int(slot)))
		}
		sp += (heap.Value(frame[FrameWords]) + 1) * heap.WordSize
	}
	return int(m.bottom - m.state.SP)
}
