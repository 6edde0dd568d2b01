package vm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/machine/program"
)

// A Machine runs programs. Each that it loads may use the code and data of those before.
type Machine struct {
	*prim.Machine
	// Trace, if set, gets a line for each instruction that is run.
	Trace io.Writer

	code, data, stack heap.Region
	frames            program.Frames
	primitives        []prim.Primitive

	// The interpreter leaves its own state here while it calls out.
	pc, fp heap.Value
	// handlerPC and handlerFP are where an exception goes.
	handlerPC, handlerFP heap.Value
	stackLimit           heap.Value
	thrown               heap.Value
	stepping             bool // instructions are run one at a time, and traced
}

// MaxRegisters is the size of the largest window.
const MaxRegisters = 1<<16 - 1

// Prologue is the code that every machine's first program must start with: the outermost
// exception handler, the last word of a call that never was, and the Halt that it returns to.
func Prologue() []Word { return []Word{{Op: Uncaught}, {}, {Op: Halt}} }

// New returns a machine that has room for so many bytes of code and of static data.
func New(codeSize, dataSize int, options program.Options) (*Machine, error) {
	m := &Machine{primitives: prim.Table()}
	var errs [4]error
	var h *heap.Heap
	m.code, errs[0] = heap.Map(codeSize)
	m.data, errs[1] = heap.Map(dataSize)
	if errs[1] == nil {
		h, errs[2] = heap.New(m.data, options.Heap)
	}
	m.stack, errs[3] = heap.MapStack(options.Heap)
	if h != nil {
		h.Stack, m.Machine = m, prim.New(h, options.System)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	// A call checks the limit after it has written the arguments, so leave room for a whole window.
	m.stackLimit = m.stack.End() - (MaxRegisters+64)*heap.WordSize
	return m, nil
}

// Close flushes the program's output, and frees the machine.
func (m *Machine) Close() (err error) {
	if m.Machine != nil {
		err = m.Machine.Close()
		m.Heap.Close()
	}
	for _, r := range []*heap.Region{&m.code, &m.data, &m.stack} {
		r.Free()
	}
	return err
}

// Load adds a program whose code was compiled to start at an offset.
func (m *Machine) Load(p *program.Program, offset int) error {
	if offset+len(p.Code) > int(m.code.Size) {
		return heap.ErrOutOfMemory
	}
	copy(m.code.Bytes()[offset:], p.Code)
	if m.frames.Places == nil {
		m.frames = p.Frames
	} else {
		m.frames.Append(&p.Frames)
	}
	return m.Heap.Load(p.Static, m.code.Start)
}

// A Result tells how a run ended.
type Result struct {
	Exited    bool // the program called exit, with Status
	Status    int
	Exception heap.Value // what escaped it, or 0
}

// Run runs a loaded program. Once ctx is done, it stops at the next Poll, with [prim.ErrInterrupted].
func (m *Machine) Run(ctx context.Context, p *program.Program) (r Result, err error) {
	m.Interrupted.Store(false)
	defer context.AfterFunc(ctx, func() { m.Interrupted.Store(true) })()
	// The entry point returns to the prologue's Halt, and raises to its Uncaught.
	m.pc, m.fp = m.code.Start+heap.Value(p.Entry), m.stack.Start+2*heap.WordSize
	*m.fp.At(-1) = m.code.Start + 2*heap.WordSize
	m.handlerPC = m.code.Start
	m.handlerFP = m.fp
	m.thrown = 0
	r.Exited = true // unless the run returns
	defer func() { m.fp, m.Arity = 0, 0 }()
	defer program.Catch(&r.Status, &err)
	m.stepping = m.Trace != nil
	for m.step() {
	}
	if m.word().Op == Poll {
		return Result{}, prim.ErrInterrupted
	}
	if m.word().Op == Uncaught {
		return Result{Exception: m.thrown}, nil
	}
	return Result{}, nil
}

func (m *Machine) word() *Word { return (*Word)(m.pc.Pointer()) }

func (m *Machine) rest() []Word { return unsafe.Slice(m.word(), (m.code.End()-m.pc)/heap.WordSize) }

// step runs the interpreter until it stops, handles the cause, and reports whether to go on.
func (m *Machine) step() bool {
	if m.stepping {
		return m.trace()
	}
	m.run()
	return m.assist()
}

// assist handles the instruction at which the interpreter stopped, and reports whether to go on.
// For an allocation that found the nursery full, it collects, and the instruction is run again.
func (m *Machine) assist() bool {
	switch w := m.word(); w.Op {
	case Halt, Uncaught, Poll:
		return false
	case Box, Pair, Make:
		pc, words := m.pc, 1
		switch w.Op {
		case Pair:
			words = 2
		case Make:
			words = int(w.C)
		}
		// A stack map is keyed by the address after its instruction.
		m.pc += heap.Value(Size(m.rest())) * heap.WordSize
		m.Arity = 0
		m.Collect((words + 1) * heap.WordSize)
		m.pc = pc
	default:
		panic(fmt.Sprintf("vm: stopped at %s", Disassemble(m.rest(), 0)))
	}
	return true
}

// trace prints and runs one instruction. Like a debugger, it sets a breakpoint (a Halt) at
// each successor, so that tracing costs an untraced run nothing.
func (m *Machine) trace() bool {
	code, at := m.rest(), int(m.pc-m.code.Start)/heap.WordSize
	if op := code[0].Op; op == Halt || op == Uncaught {
		return false
	}
	fmt.Fprintf(m.Trace, "%6d  %s\n", at, Disassemble(code, at))
	saved := map[*Word]Op{}
	for _, next := range m.successors(code) {
		if w := (*Word)(next.Pointer()); next != m.pc && w.Op != Halt {
			saved[w], w.Op = w.Op, Halt
		}
	}
	defer func() {
		for w, op := range saved {
			w.Op = op
		}
	}()
	for m.run(); m.word().Op != Halt; m.run() {
		if !m.assist() {
			return false
		}
	}
	return true
}

// successors returns each address that control may reach from the instruction at pc,
// which code starts with.
func (m *Machine) successors(code []Word) []heap.Value {
	w, size := code[0], Size(code)
	jump := func(n int32) heap.Value { return m.pc + heap.Value(n)*heap.WordSize }
	list := []heap.Value{m.handlerPC}
	switch opInfos[w.Op].flow {
	case continues:
		list = append(list, jump(int32(size)))
	case jumps:
		list = append(list, jump(w.N()))
	case branches:
		list = append(list, jump(int32(int16(w.C))), jump(int32(size)))
	case switches:
		table := Table(code)
		for _, n := range table[1:][:table[0]+1] { // the default, and each case
			list = append(list, jump(n))
		}
	case returns:
		list = append(list, m.fp.Field(-1))
	case calls, tailCalls:
		if r, ok := closureRegister(code); ok {
			list = append(list, m.fp.Field(int(r)).Field(0))
		}
		list = append(list, jump(code[size-1].N()))
	}
	return list
}

// closureRegister returns the register that has the closure, if code starts with a call of one.
func closureRegister(code []Word) (uint16, bool) {
	switch w := code[0]; w.Op {
	case Apply1:
		return w.B, true
	case Apply2:
		return w.C, true
	case ApplyN:
		return List(code)[w.A-1], true
	case TailApply:
		return w.A, true
	}
	return 0, false
}

// Roots reports the live registers of each window to the collector.
func (m *Machine) Roots(h *heap.Heap) int {
	if m.fp == 0 {
		return 0
	}
	bottom := m.stack.Start + 2*heap.WordSize
	for pc, fp := m.pc, m.fp; ; {
		for _, r := range m.frames.At(int32(pc - m.code.Start)) {
			h.Root(fp.At(int(r)))
		}
		if fp == bottom {
			return int(m.fp - bottom)
		}
		// Unwind: the word before the return address has the size of the caller's window.
		pc = fp.Field(-1)
		fp -= heap.Value((*Word)((pc-heap.WordSize).Pointer()).Op+1) * heap.WordSize
	}
}

// primitive does the Prim at pc, and moves on or raises.
func (m *Machine) primitive() {
	w := m.word()
	n, list := int(w.C), (*[heap.MaxArgs]uint16)((m.pc + heap.WordSize).Pointer())
	for i := range n {
		m.Args[i] = m.fp.Field(int(list[i]))
	}
	m.Arity = heap.Value(n)
	// Advance first: the primitive may collect, and the stack map is keyed by the next address.
	m.pc += heap.Value(1+listWords(n)) * heap.WordSize
	if v := m.primitives[w.B].Call(m.Machine); v != 0 {
		*m.fp.At(int(w.A)) = v
	} else { // zero means that it raised
		m.thrown = m.Exception
		m.pc = m.handlerPC
		m.fp = m.handlerFP
	}
}

// floatPrimitive does the PrimF at pc.
func (m *Machine) floatPrimitive() {
	w, index := m.word(), (*Word)((m.pc + heap.WordSize).Pointer()).N()
	x, y := heap.Address(m.fp.At(int(w.B))).Float(), heap.Address(m.fp.At(int(w.C))).Float()
	*m.fp.At(int(w.A)) = heap.FloatBits(m.primitives[index].Float(x, y))
	m.pc += 2 * heap.WordSize
}

// Run runs a whole program, and returns its exit status.
func Run(p *program.Program, options program.Options, trace io.Writer) (int, error) {
	m, err := New(len(p.Code), int(p.Static.End()), options)
	if err != nil {
		return 0, err
	}
	var r Result
	m.Trace, err = trace, m.Load(p, 0)
	if err == nil {
		r, err = m.Run(context.Background(), p)
	}
	_ = m.Close() // as in OCaml, a failure to flush at exit is not reported
	return r.Status, err
}
