package amd64

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
)

// placesFor returns where parameters are passed: in the registers of their class, in
// order, and then in the state. None is on the stack, so any call can be a tail call.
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

// receive starts the function.
func (e *emitter) receive() {
	e.state = state{}
	places := placesFor(e.f.Params)
	for i, p := range e.f.Params {
		if r, ok := places[i].(reg); ok {
			e.put(r, p, false)
		} else if e.live.After(e.block, -1, p) {
			e.frame()
			e.move(e.slot(p), places[i])
		}
	}
}

// The fields of a closure.
const codeOffset, arityOffset = 0, heap.WordSize

// target passes a call's arguments, and returns the address to go to: a label, or else
// an operand. If a closure may have another arity, the flags then tell.
func (e *emitter) target(call *lambda.Instr, tail bool) (direct *label, indirect operand) {
	places := argumentPlaces(call)
	e.assignAll(places, call.Args)
	if tail {
		e.unframe()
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
	direct, indirect := e.target(call, true)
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
	if in.Op != lambda.Prim {
		e.frame()
	}
	for r, v := range e.holds {
		if v != nil && e.live.After(e.block, e.index, v) {
			e.save(reg(r))
		}
	}
	if in.Op == lambda.Prim {
		e.primitive(in)
	} else if direct, indirect := e.target(in, false); indirect == nil {
		e.call(direct)
	} else {
		away := &label{}
		back := &label{}
		here := e.assembler
		if direct != nil {
			e.jump(notEqual, away)
			e.assembler = e.slow
			e.mark(away)
			e.call(direct)
			e.returned()
			e.jump(always, back)
			e.assembler = here
		}
		e.callTo(indirect)
		e.mark(back)
	}
	e.returned()
	result := classOf(in.Dst.Kind)[0]
	if in.Op == lambda.Prim && in.Kind == lambda.Float {
		e.move(result, savedRegister(xmm0))
	}
	e.put(result, in.Dst, false)
	e.reserved = 0
}

// returned follows a call.
func (e *emitter) returned() {
	clear(e.holds[:])
	e.safepoint(e.index, 0)
}

func (e *emitter) primitive(in *lambda.Instr) {
	if fast := e.fast[in.Primitive().Name]; fast != nil {
		e.assignAll(placesFor(in.Args), in.Args)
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

// handlerSlot returns where the try that is depth deep saves the handler around it: its
// stack pointer, relative to this frame's so that the stack could move, and its code.
func (e *emitter) handlerSlot(depth int) (sp, pc mem) {
	first := (e.handlers + 2*depth) * heap.WordSize
	return at(rsp, first), at(rsp, first+heap.WordSize)
}

func (e *emitter) pushHandler(handler *lambda.Block) {
	e.frame()
	for _, v := range e.live.In[handler.Index] {
		if r := e.find(v); r != noReg {
			e.save(r)
		}
	}
	sp, pc := e.handlerSlot(e.depths[e.block.Index])
	e.move(r11, data(native.HandlerSP))
	e.op(opSub, r11, rsp)
	e.move(sp, r11)
	e.move(r11, data(native.HandlerPC))
	e.move(pc, r11)
	e.move(data(native.HandlerSP), rsp)
	e.op(opLea, r11, codeAt(e.labelOf(handler)))
	e.move(data(native.HandlerPC), r11)
}

func (e *emitter) popHandler(depth int) {
	sp, pc := e.handlerSlot(depth)
	e.move(r11, sp)
	e.op(opAdd, r11, rsp)
	e.move(data(native.HandlerSP), r11)
	e.move(r11, pc)
	e.move(data(native.HandlerPC), r11)
}
