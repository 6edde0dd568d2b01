package amd64

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
)

// instr selects and emits the code for one instruction.
func (e *emitter) instr(in *lambda.Instr) {
	switch op := in.Op; {
	case op.IsArithmetic() && in.Kind == lambda.Float:
		e.float(in)
	case op.IsArithmetic():
		e.integer(in)
	case op.IsTest():
		e.boolean(in)
	case op.IsCall():
		e.callInstr(in)
	case in.Allocates():
		e.allocate(in)
	case in.Dst == nil:
		e.effect(in)
	default:
		e.compute(in)
	}
}

func (e *emitter) compute(in *lambda.Instr) {
	load := func(from mem) { e.move(e.define(in, noReg), from) }
	switch in.Op {
	case lambda.Convert:
		e.convert(in)
	case lambda.Bits, lambda.Opaque:
		e.unary(in)
	case lambda.Not: // false is 1, and true 3
		e.immediate(opXor, e.unary(in), 2)
	case lambda.SignExtend:
		a := e.use(in.Args[0])
		e.op(opMovsxd, e.define(in, a), a)
	case lambda.Field, lambda.Get, lambda.Unbox:
		load(e.field(in.Args[0], int(in.Aux)))
	case lambda.GetGlobal:
		load(data(in.Global.Offset))
	case lambda.Load:
		load(e.element(in.Args[0], in.Args[1]))
	case lambda.Tag:
		e.loadByte(in, e.field(in.Args[0], -1))
	case lambda.LoadByte:
		e.loadByte(in, e.character(in.Args[0], in.Args[1]))
	case lambda.Length:
		header := e.field(in.Args[0], -1)
		d := e.define(in, noReg)
		e.move(d, header)
		// Shifting one bit less leaves twice the length, ready for its tag bit.
		e.shift(shr, d, heap.LengthShift-1)
		e.immediate(opAdd, d, 1)
	case lambda.Caught:
		e.popHandler(e.depths[e.block.Index])
		e.put(rax, in.Dst, false)
	default:
		panic("amd64: unexpected " + in.Op.String())
	}
}

func (e *emitter) loadByte(in *lambda.Instr, from mem) {
	d := e.define(in, noReg)
	e.op(opMovzxb, d, from)
	e.op(opLea, d, indexed(d, d, 1, 1))
}

func (e *emitter) effect(in *lambda.Instr) {
	switch in.Op {
	case lambda.Set:
		e.store(e.field(in.Args[0], int(in.Aux)), in.Args[1], in.Kind == lambda.Any)
	case lambda.Store:
		e.store(e.element(in.Args[0], in.Args[1]), in.Args[2], in.Kind == lambda.Any)
	case lambda.SetGlobal:
		e.store(data(in.Global.Offset), in.Args[0], in.Kind == lambda.Any)
	case lambda.StoreByte:
		if n, ok := in.Args[2].Int(); ok {
			e.storeByte(e.character(in.Args[0], in.Args[1]), byte(n))
			return
		}
		value := e.allocateReg(lambda.Int, noReg)
		e.assign(value, in.Args[2])
		e.shift(sar, value, 1)
		e.op(opMovbTo, value, e.character(in.Args[0], in.Args[1]))
	case lambda.Check:
		header := e.field(in.Args[0], -1)
		if i, ok := in.Args[1].Int(); ok && i >= 0 && i < 1<<20 {
			// The length is the top of the header, so the header can be compared whole.
			e.immediate(opCmp, header, (i+1)<<heap.LengthShift)
			e.jump(below, &e.outOfBounds)
			return
		}
		// Compare the tagged index with twice the length, unsigned, so that a negative one fails too.
		index := e.use(in.Args[1])
		e.move(r11, header)
		e.shift(shr, r11, heap.LengthShift-1)
		e.op(opCmp, index, r11)
		e.jump(notBelow, &e.outOfBounds)
	default:
		panic("amd64: unexpected " + in.Op.String())
	}
}

// field returns the place of a block's field.
func (e *emitter) field(block *lambda.Var, i int) mem {
	if block.Const != nil && block.Kind.Traced() {
		return data(block.Const.Offset + heap.Offset(i)*heap.WordSize)
	}
	return at(e.use(block), i*heap.WordSize)
}

func (e *emitter) element(array, index *lambda.Var) mem {
	if i, ok := index.Int(); ok && i >= 0 && i < 1<<20 {
		return e.field(array, int(i))
	}
	// The index is 2i+1, so this is the array plus 8i.
	return indexed(e.use(array), e.use(index), heap.WordSize/2, -heap.WordSize/2)
}

// character returns the place of a string's byte. It may use r11.
func (e *emitter) character(s, index *lambda.Var) mem {
	base := e.use(s)
	if i, ok := index.Int(); ok && fits32(i) {
		return at(base, int(i))
	}
	e.move(r11, e.use(index))
	e.shift(sar, r11, 1)
	return indexed(base, r11, 1, 0)
}

// store assigns a word. The write barrier logs the place for the next minor collection, if the
// value is young and the place is not.
func (e *emitter) store(place mem, v *lambda.Var, barrier bool) {
	if v.Const != nil {
		e.assign(place, v)
		return
	}
	r := e.use(v)
	e.move(place, r)
	if !barrier {
		return
	}
	// isYoung sets "below" if the address in r11 is in the young generation.
	isYoung := func() {
		e.op(opSub, r11, data(native.YoungBase))
		e.immediate(opCmp, r11, heap.YoungSpan)
	}
	e.move(r11, r)
	isYoung()
	e.outOfLine(below, func(back *label) {
		// A young block needs no logging. Static data is never young.
		if place.base != static {
			e.op(opLea, r11, place)
			isYoung()
			e.jump(below, back)
		}
		e.op(opLea, r11, place)
		e.call(&e.remember)
	})
}

// allocate builds a block by lowering the allocation pointer. Allocations with no call between
// them are combined: the first takes the room for all, and checks the limit once.
func (e *emitter) allocate(in *lambda.Instr) {
	if e.heapReserved == 0 {
		for _, next := range e.block.Code[e.index:min(e.index+64, len(e.block.Code))] {
			if next.Op.IsCall() || next.Allocates() && e.heapReserved+len(next.Args) >= heap.MaxYoungWords {
				break
			}
			if next.Allocates() {
				e.heapReserved += len(next.Args) + 1
			}
		}
		e.immediate(opSub, r15, int64(e.heapReserved*heap.WordSize))
		e.op(opCmp, r15, data(native.YoungLimit))
		e.outOfLine(below, func(*label) {
			e.call(&e.collect)
			e.safepoint(e.index-1, e.heapReserved) // in's operands are still needed
		})
	}
	tag := heap.Tag(in.Aux)
	if in.Op == lambda.Box {
		tag = in.Kind.BoxTag()
	}
	// Each block takes the top of what is left of the room.
	e.heapReserved -= len(in.Args) + 1
	start := e.heapReserved * heap.WordSize
	e.storeConst(at(r15, start), int64(heap.Header(tag, len(in.Args))))
	for i, v := range in.Args {
		place := at(r15, start+(i+1)*heap.WordSize)
		if v.Const == nil && e.find(v) == noReg {
			e.move(r11, e.slot(v))
			e.move(place, r11)
		} else {
			e.assign(place, v)
		}
	}
	e.op(opLea, e.define(in, noReg), at(r15, start+heap.WordSize))
}
