package amd64

import (
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
)

// The stubs are the glue between machine code and Go. The code runs on a stack of its own. To
// make a request, it saves its stack pointer and allocation pointer, switches to Go's stack, and
// jumps to where Go entered it. Go answers by entering at resume, the first stub, which switches
// back and returns to the requester or raises.

// stubs has the code that every program shares.
type stubs struct {
	start label
	// request is called with a request in rax, and returns Go's answer there.
	request label
	// collect is called when an allocation has passed the limit, and keeps all registers.
	collect label
	// remember is called with the address of an old word in r11, and keeps the others.
	remember label
	// These are jumped to. raise takes the exception in rax.
	raise, outOfBounds, overflow label
	// fast has the primitives that do their commonest cases without Go.
	fast map[string]*label
}

func (c *compiler) stub(name string, l *label, body func(a *assembler)) {
	a := &assembler{}
	a.mark(l)
	body(a)
	c.function(name, []*assembler{a})
}

func (c *compiler) emitStubs() {
	c.stub("resume", &label{}, func(a *assembler) {
		raises := &label{}
		enterCode(a)
		a.move(rax, data(native.Result))
		a.op(opTest, rax, rax)
		a.jump(equal, raises)
		a.ret()
		a.mark(raises)
		a.move(rax, data(native.Thrown))
		raise(a)
	})
	c.stub("request", &c.request, func(a *assembler) {
		a.move(data(native.Request), rax)
		a.move(data(native.Young), r15)
		a.move(data(native.SP), rsp)
		a.move(rsp, data(native.GoSP))
		a.move(rbp, data(native.GoBP))
		a.jumpTo(data(native.GoPC))
	})
	c.stub("start", &c.start, func(a *assembler) {
		finish := &label{}
		// Go's return address is where every request goes.
		a.pop(rax)
		a.move(data(native.GoPC), rax)
		enterCode(a)
		// An uncaught exception finishes the program too.
		a.op(opLea, rax, codeAt(finish))
		a.move(data(native.HandlerPC), rax)
		a.move(data(native.HandlerSP), rsp)
		a.call(&c.entries[0])
		a.mark(finish)
		a.loadConst(rax, native.Finish)
		a.jump(always, &c.request)
	})
	c.stub("collect", &c.collect, func(a *assembler) { c.requestSavingRegisters(a, native.Collect) })
	c.stub("remember", &c.remember, func(a *assembler) {
		full := &label{}
		a.push(rax)
		a.move(rax, data(native.Log))
		a.move(at(rax, 0), r11)
		a.immediate(opAdd, rax, heap.WordSize)
		a.move(data(native.Log), rax)
		a.op(opCmp, rax, data(native.LogEnd))
		a.pop(rax)
		a.jump(equal, full)
		a.ret()
		a.mark(full)
		c.requestSavingRegisters(a, native.CompactLog)
	})
	c.stub("raise", &c.raise, raise)
	c.stub("out_of_bounds", &c.outOfBounds, func(a *assembler) {
		a.op(opLea, rax, data(heap.IndexError))
		raise(a)
	})
	c.stub("stack_overflow", &c.overflow, func(a *assembler) {
		a.op(opLea, rax, data(heap.StackOverflow.Offset()))
		raise(a)
	})
	c.emitFastPaths()
}

// enterCode switches from Go's stack to the program's.
func enterCode(a *assembler) {
	a.move(data(native.GoSP), rsp)
	a.move(data(native.GoBP), rbp)
	a.move(rsp, data(native.SP))
	a.move(r15, data(native.Young))
}

// raise emits a jump to the current handler, in its frame. The exception is in rax.
func raise(a *assembler) {
	a.move(rsp, data(native.HandlerSP))
	a.jumpTo(data(native.HandlerPC))
}

func savedRegister(r reg) mem { return data(native.Registers + heap.Offset(r)*heap.WordSize) }

// requestSavingRegisters makes a request with the registers saved around it, and returns.
func (c *compiler) requestSavingRegisters(a *assembler, request int64) {
	for _, r := range allocatable {
		a.move(savedRegister(r), r)
	}
	a.loadConst(rax, request)
	a.call(&c.request)
	for _, r := range allocatable {
		a.move(r, savedRegister(r))
	}
	a.ret()
}
