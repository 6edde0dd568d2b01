package amd64

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
)

// The calling convention: arguments go in rax, rbx, rdi, rsi, rdx, rcx, r8 to r10, r12 to r14 and
// rbp, and unboxed floats in xmm0 to xmm14. Any more go in a static area, native.Extra, which the
// callee copies to its frame at once. A closure is the last argument. The result is in rax, or xmm0.
//
// A call destroys all registers, so what is live across it is spilled first, and the collector
// need look only at frames. A primitive is a request to Go, with its arguments in
// native.Args, unless it has a fast path in machine code (fast.go).

// placesFor returns where parameters are passed: in the registers of their class, in order,
// and then in the static area. None is on the stack, so any call can be a tail call.
func placesFor(params []*lambda.Var) []operand {
	places := make([]operand, len(params))
	used := map[bool]int{}
	extra := heap.Offset(0)
	for i, p := range params {
		isFloat := p.Kind == lambda.Float
		if class := classOf(p.Kind); used[isFloat] < len(class) {
			places[i] = class[used[isFloat]]
			used[isFloat]++
		} else {
			places[i] = data(native.Extra + extra)
			extra += heap.WordSize
		}
	}
	return places
}

func argumentPlaces(call *lambda.Instr) []operand {
	if call.Op == lambda.CallDirect {
		return placesFor(call.Fns[0].Params)
	}
	return placesFor(call.Args)
}

// receiveParams sets the register state at the function's entry.
func (e *emitter) receiveParams() {
	e.regState = regState{}
	places := placesFor(e.f.Params)
	for i, p := range e.f.Params {
		if r, ok := places[i].(reg); ok {
			e.put(r, p, false)
		} else if e.live.After(e.block, -1, p) {
			e.ensureFrame()
			e.move(e.slot(p), places[i])
		}
	}
}

// The fields of a closure.
const codeOffset, arityOffset = 0, heap.WordSize

// passArguments moves a call's arguments into place, pops the frame for a tail call, and returns
// where to go: a label for a direct call, or the closure's code as an operand. If the closure's
// arity is unknown it returns both, and has set the flags: the label, of the function that
// curries, is for "not equal".
func (e *emitter) passArguments(call *lambda.Instr, tail bool) (direct *label, indirect operand) {
	places := argumentPlaces(call)
	e.parallelMove(places, call.Args)
	if tail {
		e.popFrame()
	}
	if call.Op == lambda.CallDirect {
		return &e.entries[call.Fns[0].Index], nil
	}
	closure, inRegister := places[len(places)-1].(reg)
	if !inRegister {
		e.move(r11, places[len(places)-1])
		closure = r11
	}
	if call.Op == lambda.CallClosure {
		e.immediate(opCmp, at(closure, arityOffset), int64(heap.Int(len(call.Args)-1)))
		direct = &e.entries[call.Fns[0].Index]
	}
	return direct, at(closure, codeOffset)
}

func (e *emitter) tailCall(call *lambda.Instr) {
	direct, indirect := e.passArguments(call, true)
	if indirect == nil {
		e.jump(always, direct)
		return
	}
	if direct != nil {
		e.jump(notEqual, direct)
	}
	e.jumpTo(indirect)
}

func (e *emitter) callInstr(in *lambda.Instr) {
	// The frame comes with the check for stack overflow, which a primitive does not need.
	if in.Op != lambda.Prim {
		e.ensureFrame()
	}
	// Spill what is live across the call.
	for r, v := range e.holds {
		if v != nil && e.live.After(e.block, e.index, v) {
			e.spill(reg(r))
		}
	}
	if in.Op == lambda.Prim {
		e.primitive(in)
	} else if direct, indirect := e.passArguments(in, false); indirect == nil {
		e.call(direct)
	} else {
		away := &label{}
		back := &label{}
		here := e.assembler
		if direct != nil {
			// The call for another arity is out of line.
			e.jump(notEqual, away)
			e.assembler = e.slow
			e.mark(away)
			e.call(direct)
			e.afterCall()
			e.jump(always, back)
			e.assembler = here
		}
		e.callTo(indirect)
		e.mark(back)
	}
	e.afterCall()
	result := classOf(in.Dst.Kind)[0]
	if in.Op == lambda.Prim && in.Kind == lambda.Float {
		e.move(result, savedRegister(xmm0))
	}
	e.put(result, in.Dst, false)
	// A call may collect, so no combined allocation goes past one.
	e.heapReserved = 0
}

// afterCall notes that no register has survived, and records the safepoint at the return address.
func (e *emitter) afterCall() {
	clear(e.holds[:])
	e.safepoint(e.index, 0)
}

func (e *emitter) primitive(in *lambda.Instr) {
	if fast := e.fast[in.Primitive().Name]; fast != nil {
		e.parallelMove(placesFor(in.Args), in.Args)
		e.call(fast)
		return
	}
	for i, v := range in.Args {
		if in.Kind == lambda.Float {
			e.assign(savedRegister(xmm0+reg(i)), v)
		} else {
			e.assign(data(native.Args+heap.Offset(i)*heap.WordSize), v)
		}
	}
	e.loadConst(rax, int64(in.Aux))
	e.call(&e.request)
}
