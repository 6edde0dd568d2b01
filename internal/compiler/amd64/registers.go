package amd64

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
)

// allocatable lists the general registers in the order that they take arguments, and
// then the float ones.
var allocatable = [...]reg{rax, rbx, rdi, rsi, rdx, rcx, r8, r9, r10, r12, r13, r14, rbp,
	xmm0, xmm0 + 1, xmm0 + 2, xmm0 + 3, xmm0 + 4, xmm0 + 5, xmm0 + 6, xmm0 + 7, xmm0 + 8, xmm0 + 9, xmm0 + 10, xmm0 + 11, xmm0 + 12, xmm0 + 13, xmm0 + 14}

const generalCount = 13

// classOf returns the registers that can hold a variable of kind k.
func classOf(k lambda.Kind) []reg {
	if k == lambda.Float {
		return allocatable[generalCount:]
	}
	return allocatable[:generalCount]
}

// A regSet has a bit for each register.
type regSet uint32

func (s regSet) has(r reg) bool { return s>>r&1 != 0 }
func (r reg) set() regSet       { return 1 << r }

// A state tells where the live variables are. One that is in no register is in its slot.
type state struct {
	holds  [32]*lambda.Var
	saved  regSet // those whose variable is in its slot too
	framed bool
}

func (s *state) find(v *lambda.Var) reg {
	for _, r := range classOf(v.Kind) {
		if s.holds[r] == v {
			return r
		}
	}
	return noReg
}

func (s *state) isSaved(v *lambda.Var) bool {
	r := s.find(v)
	return r == noReg || s.saved.has(r)
}

func (s *state) put(r reg, v *lambda.Var, saved bool) {
	s.holds[r], s.saved = v, s.saved&^r.set()
	if saved {
		s.saved |= r.set()
	}
}

// free returns an empty register for a kind that is not among locked, or noReg. It takes
// hint if it can, and else the least likely to be wanted: not among avoided, nor an early argument's.
func (s *state) free(kind lambda.Kind, hint reg, locked, avoided regSet) reg {
	class, found := classOf(kind), noReg
	if hint != noReg && hint.isFloat() == (kind == lambda.Float) && s.holds[hint] == nil && !locked.has(hint) {
		return hint
	}
	for _, r := range slices.Backward(class) {
		if s.holds[r] == nil && !locked.has(r) {
			if !avoided.has(r) {
				return r
			}
			found = r
		}
	}
	return found
}

// slot returns the place of v in the frame.
func (e *emitter) slot(v *lambda.Var) mem {
	if e.slots[v.ID] < 0 {
		e.spilled[v.ID], e.again = true, true
	}
	return at(rsp, int(e.slots[v.ID])*heap.WordSize)
}

// frame makes sure that there is a frame.
func (e *emitter) frame() {
	if e.framed {
		return
	}
	e.framed = true
	if e.size > 0 {
		e.op(opLea, rsp, at(rsp, -e.size*heap.WordSize)) // which keeps the flags
	}
	if e.calls {
		e.op(opCmp, rsp, data(native.StackLimit))
		e.jump(below, &e.overflow)
	}
}

func (e *emitter) unframe() {
	if e.framed && e.size > 0 {
		e.immediate(opAdd, rsp, int64(e.size*heap.WordSize))
	}
	e.framed = false
}

// save makes sure that the variable in r is in its slot too.
func (e *emitter) save(r reg) {
	if !e.saved.has(r) {
		e.frame()
		e.move(e.slot(e.holds[r]), r)
		e.saved |= r.set()
	}
}

func (e *emitter) evict(r reg) {
	e.save(r)
	e.holds[r] = nil
}

// take returns an empty register, and locks it until the end of the instruction. If it
// has to, it evicts the variable that is needed last.
func (e *emitter) take(kind lambda.Kind, hint reg) reg {
	r := e.free(kind, hint, e.locked, e.avoided)
	if r == noReg {
		best := -1
		for _, other := range classOf(kind) {
			if !e.locked.has(other) {
				if score := 2*e.distance(e.holds[other]) + heap.Bool(e.saved.has(other)).Int(); score > best {
					r, best = other, score
				}
			}
		}
		e.evict(r)
	}
	e.locked |= r.set()
	return r
}

// distance estimates how many instructions it is until v is used.
func (e *emitter) distance(v *lambda.Var) int {
	const horizon = 48
	code := e.block.Code[min(e.index, len(e.block.Code)):]
	for i, in := range code[:min(len(code), horizon)] {
		if slices.Contains(in.Args, v) {
			return i
		}
		if in.Op.IsCall() {
			return 3 * horizon
		}
	}
	distance := 3 * horizon
	if e.block.Loop != nil && e.loops[e.block.Loop.Index].uses[v] > 0 {
		distance = 2*horizon - min(e.loops[e.block.Loop.Index].uses[v], horizon/2)
	}
	e.block.Operands(func(p **lambda.Var) {
		if *p == v {
			distance = horizon
		}
	})
	return distance
}

// claim empties particular registers, and locks them.
func (e *emitter) claim(regs ...reg) {
	for _, r := range regs {
		e.locked |= r.set()
	}
	for _, r := range regs {
		v := e.holds[r]
		if v == nil {
			continue
		}
		if to := e.free(v.Kind, noReg, e.locked, e.avoided); to != noReg {
			e.move(to, r)
			e.put(to, v, e.saved.has(r))
			e.holds[r] = nil
		} else {
			e.evict(r)
		}
	}
}

// use returns a locked register that has v.
func (e *emitter) use(v *lambda.Var) reg {
	if v.Const != nil {
		r := e.take(v.Kind, noReg)
		e.assign(r, v)
		return r
	}
	r := e.find(v)
	if r == noReg {
		r = e.take(v.Kind, e.hint(v))
		e.move(r, e.slot(v))
		e.put(r, v, true)
	}
	e.locked |= r.set()
	return r
}

// source is use for an operand that may be in memory.
func (e *emitter) source(v *lambda.Var) operand {
	if v.Const != nil && v.Kind.Boxed() && v.Const.Code == nil {
		return e.word(v.Const.Int)
	}
	if v.Const == nil && e.find(v) == noReg && !e.live.After(e.block, e.index, v) {
		return e.slot(v)
	}
	return e.use(v)
}

// place returns where the variable v is.
func (e *emitter) place(v *lambda.Var) operand {
	if r := e.find(v); r != noReg {
		return r
	}
	return e.slot(v)
}

// bits returns the word that v is, if it is a constant but no address.
func bits(v *lambda.Var) (int64, bool) {
	switch {
	case v.Const == nil || v.Kind.Traced() || v.Const.Code != nil:
		return 0, false
	case v.Kind == lambda.Int:
		return 2*v.Const.Int + 1, true
	}
	return v.Const.Int, true
}

// immediateOf returns the word that v is, if that is a constant of 32 bits.
func immediateOf(v *lambda.Var) (int64, bool) {
	n, ok := bits(v)
	return n, ok && fits32(n)
}

// assign copies v to a place. It may use the scratch registers.
func (e *emitter) assign(to operand, v *lambda.Var) {
	r, toReg := to.(reg)
	n, isBits := bits(v)
	switch {
	case v.Const == nil:
		e.move(to, e.place(v))
	case isBits && !toReg && fits32(n):
		e.storeConst(to, n)
	case isBits && toReg && r.isFloat() && n == 0:
		e.op(opXorps, r, r)
	case isBits && toReg && r.isFloat():
		e.move(r, e.word(n))
	case !toReg || r.isFloat():
		e.assign(r11, v)
		e.move(to, r11)
	case isBits:
		e.loadConst(r, n)
	case v.Const.Code != nil:
		e.op(opLea, r, codeAt(&e.entries[v.Const.Code.Index]))
	default:
		e.op(opLea, r, data(v.Const.Offset))
	}
}

// release frees the registers of the variables that are dead after this instruction.
func (e *emitter) release(vars ...*lambda.Var) {
	for _, v := range vars {
		if v.Const == nil && !e.live.After(e.block, e.index, v) {
			if r := e.find(v); r != noReg {
				e.holds[r], e.locked = nil, e.locked&^r.set()
			}
		}
	}
}

// define returns the register for in's result, which may be that of an operand which
// dies here. It prefers the register that v will be wanted in, and then like.
func (e *emitter) define(in *lambda.Instr, like reg) reg {
	e.release(in.Args...)
	hint := e.hint(in.Dst)
	if hint == noReg || e.holds[hint] != nil || e.locked.has(hint) {
		hint = like
	}
	r := e.take(in.Dst.Kind, hint)
	e.put(r, in.Dst, false)
	return r
}

// hint returns the register that v is on its way to, or noReg.
func (e *emitter) hint(v *lambda.Var) reg {
	for range 4 {
		if e.hints[v.ID] != noReg || e.flowsTo[v.ID] == nil {
			break
		}
		v = e.flowsTo[v.ID]
	}
	return e.hints[v.ID]
}
