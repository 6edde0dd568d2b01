package amd64

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Registers are allocated greedily, as the code is emitted. The state says which variable each
// register holds; a live variable that is in none is in its slot of the frame. A variable is
// reloaded when an instruction needs it, and its register is freed at its last use. If no
// register is free, the one whose next use is furthest is evicted, after Belady.
//
// A variable never changes, so once spilled its slot stays valid, and a second eviction costs
// no store. Live ranges are thereby split wherever that happens: a variable may be in different
// registers at different points, and edge.go reconciles those. To save moves, a variable is put in
// the register that it is hinted to: where it will be passed or returned, or that of the block's
// parameter that it flows to.
//
// An instruction locks each register that it gets, so that getting the next does not evict it.
// Inside a loop, the registers of its parameters are avoided, so that they are free at the jump back.
// r11 and xmm15 are scratch registers, and r15 is the allocation pointer: no variable gets those.

// allocatable lists the general registers in the order that they take arguments, and
// then the float ones.
var allocatable = [...]reg{
	rax, rbx, rdi, rsi, rdx, rcx, r8, r9, r10, r12, r13, r14, rbp,
	xmm0, xmm0 + 1, xmm0 + 2, xmm0 + 3, xmm0 + 4, xmm0 + 5, xmm0 + 6, xmm0 + 7,
	xmm0 + 8, xmm0 + 9, xmm0 + 10, xmm0 + 11, xmm0 + 12, xmm0 + 13, xmm0 + 14,
}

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

// A regState tells where the live variables are. One that is in no register is in its slot.
type regState struct {
	holds    [32]*lambda.Var
	spilled  regSet // those whose variable is in its slot too
	hasFrame bool   // the frame is set up, which is done only on the paths that need it
}

func (s *regState) find(v *lambda.Var) reg {
	for _, r := range classOf(v.Kind) {
		if s.holds[r] == v {
			return r
		}
	}
	return noReg
}

// isSpilled reports whether the live variable v is in its slot.
func (s *regState) isSpilled(v *lambda.Var) bool {
	r := s.find(v)
	return r == noReg || s.spilled.has(r)
}

func (s *regState) put(r reg, v *lambda.Var, spilled bool) {
	s.holds[r], s.spilled = v, s.spilled&^r.set()
	if spilled {
		s.spilled |= r.set()
	}
}

// findFree returns an empty register for a kind that is not locked, or noReg. It takes hint if
// it can. Otherwise it takes the one least likely to be wanted: not among avoided, and late in
// the order of arguments.
func (s *regState) findFree(kind lambda.Kind, hint reg, locked, avoided regSet) reg {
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

// spill makes sure that the variable in r is in its slot too.
func (e *emitter) spill(r reg) {
	if !e.spilled.has(r) {
		e.ensureFrame()
		e.move(e.slot(e.holds[r]), r)
		e.spilled |= r.set()
	}
}

func (e *emitter) evict(r reg) {
	e.spill(r)
	e.holds[r] = nil
}

// allocateReg returns an empty register, and locks it until the end of the instruction. If it
// has to, it evicts the variable that is needed last; of equals, one that is spilled already.
func (e *emitter) allocateReg(kind lambda.Kind, hint reg) reg {
	r := e.findFree(kind, hint, e.locked, e.avoided)
	if r == noReg {
		best := -1
		for _, other := range classOf(kind) {
			if !e.locked.has(other) {
				if score := 2*e.nextUseDistance(e.holds[other]) + heap.Bool(e.spilled.has(other)).Int(); score > best {
					r, best = other, score
				}
			}
		}
		e.evict(r)
	}
	e.locked |= r.set()
	return r
}

// nextUseDistance estimates how many instructions it is until v is used.
func (e *emitter) nextUseDistance(v *lambda.Var) int {
	const horizon = 48
	code := e.block.Code[min(e.index, len(e.block.Code)):]
	for i, in := range code[:min(len(code), horizon)] {
		if slices.Contains(in.Args, v) {
			return i
		}
		// The call would evict it anyway.
		if in.Op.IsCall() {
			return 3 * horizon
		}
	}
	// Past the horizon, rank it: used by the block's end, or in this loop, or neither.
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

// clobber empties and locks the registers that an instruction is bound to use. Their variables
// move to other registers, or are spilled.
func (e *emitter) clobber(regs ...reg) {
	for _, r := range regs {
		e.locked |= r.set()
	}
	for _, r := range regs {
		v := e.holds[r]
		if v == nil {
			continue
		}
		if to := e.findFree(v.Kind, noReg, e.locked, e.avoided); to != noReg {
			e.move(to, r)
			e.put(to, v, e.spilled.has(r))
			e.holds[r] = nil
		} else {
			e.evict(r)
		}
	}
}

// use returns a locked register that has v.
func (e *emitter) use(v *lambda.Var) reg {
	if v.Const != nil {
		r := e.allocateReg(v.Kind, noReg)
		e.assign(r, v)
		return r
	}
	r := e.find(v)
	if r == noReg {
		// Reload it. Its slot stays valid.
		r = e.allocateReg(v.Kind, e.hint(v))
		e.move(r, e.slot(v))
		e.put(r, v, true)
	}
	e.locked |= r.set()
	return r
}

// useOrMemory returns v as an operand that may be in memory. A spilled variable is read from
// its slot at its last use, and a constant float, int32, int64 or nativeint from the static data.
func (e *emitter) useOrMemory(v *lambda.Var) operand {
	if v.Const != nil && v.Kind.Boxed() && v.Const.Code == nil {
		return e.word(v.Const.Int)
	}
	if v.Const == nil && e.find(v) == noReg && !e.live.After(e.block, e.index, v) {
		return e.slot(v)
	}
	return e.use(v)
}

// location returns where the variable v is.
func (e *emitter) location(v *lambda.Var) operand {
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
		e.move(to, e.location(v))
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

// define returns the register for in's result, which may be that of an operand that dies
// here. It prefers the result's hint, and then fallback, which may be noReg: an instruction
// that overwrites its operand gives that one's register, to save a move.
func (e *emitter) define(in *lambda.Instr, fallback reg) reg {
	e.release(in.Args...)
	hint := e.hint(in.Dst)
	if hint == noReg || e.holds[hint] != nil || e.locked.has(hint) {
		hint = fallback
	}
	r := e.allocateReg(in.Dst.Kind, hint)
	e.put(r, in.Dst, false)
	return r
}

// hint returns the register that v, or a parameter that it flows to, is wanted in, or noReg.
func (e *emitter) hint(v *lambda.Var) reg {
	const maxSteps = 4 // the parameters of a loop may flow to each other for ever
	for range maxSteps {
		if e.hints[v.ID] != noReg || e.flowsTo[v.ID] == nil {
			break
		}
		v = e.flowsTo[v.ID]
	}
	return e.hints[v.ID]
}

// findHints notes the register in which each variable is first passed or returned.
func (e *emitter) findHints() {
	e.hints = slices.Repeat([]reg{noReg}, int(e.f.Vars))
	want := func(v *lambda.Var, place operand) {
		if r, ok := place.(reg); ok && v.Const == nil {
			e.hints[v.ID] = r
		}
	}
	call := func(in *lambda.Instr) {
		if in.Op.CallsFunction() {
			for i, place := range argumentPlaces(in) {
				want(in.Args[i], place)
			}
		}
	}
	// Going backwards, the earliest demand on a variable is the one that stays.
	for _, b := range slices.Backward(e.f.Blocks) {
		switch b.End {
		case lambda.Return, lambda.Raise:
			want(b.Arg, classOf(b.Arg.Kind)[0])
		case lambda.TailCall:
			call(b.Test) // which holds the call
		}
		for _, in := range slices.Backward(b.Code) {
			call(in)
		}
	}
}
