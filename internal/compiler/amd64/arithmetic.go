package amd64

import (
	"math"
	mathbits "math/bits"

	"github.com/graft/graft/internal/compiler/lambda"
)

// An Int n is the tagged word 2n+1, and arithmetic works on that where it can: a sum is a+b-1, a
// difference a-b+1, and a product (a-1)(b>>1)+1. "lea d, [x+x+1]" tags x. An Int64 is a bare word.
//
// Each function here gets its operands' registers (use) before its result's (define), which
// may be that of an operand that dies. So the result is written only once the operands have been read.

// binary emits result = a op b, with an instruction that overwrites its first operand.
func (e *emitter) binary(in *lambda.Instr, o opcode) reg {
	// Overwriting an operand that dies here saves a move. Exchanging floats may change which
	// of two nans is the result, but OCaml does not specify that either.
	dies := func(v *lambda.Var) bool { return v.Const == nil && !e.live.After(e.block, e.index, v) }
	if in.Op.IsCommutative() && dies(in.Args[1]) && !dies(in.Args[0]) {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	a := e.use(in.Args[0])
	if n, ok := immediateOf(in.Args[1]); ok && !a.isFloat() && o != opImul {
		d := e.define(in, a)
		e.move(d, a)
		e.immediate(o, d, n)
		return d
	}
	b := e.useOrMemory(in.Args[1])
	d := e.define(in, a)
	switch scratch := r11; {
	case b != operand(d) || a == d:
		e.move(d, a)
		e.op(o, d, b)
		// Otherwise d is b's register, and copying a there would destroy b.
	case in.Op.IsCommutative():
		e.op(o, d, a)
	default:
		if d.isFloat() {
			scratch = xmm15
		}
		e.move(scratch, a)
		e.op(o, scratch, b)
		e.move(d, scratch)
	}
	return d
}

// unary returns the register of the result, which starts as a copy of the first operand.
func (e *emitter) unary(in *lambda.Instr) reg {
	a := e.use(in.Args[0])
	d := e.define(in, a)
	e.move(d, a)
	return d
}

func (e *emitter) float(in *lambda.Instr) {
	switch in.Op {
	case lambda.Sqrt:
		d := e.unary(in)
		e.op(opSqrtsd, d, d)
	case lambda.Neg: // flip the sign bit
		e.move(xmm15, e.word(math.MinInt64))
		e.op(opXorps, e.unary(in), xmm15)
	case lambda.Abs: // clear it
		e.move(xmm15, e.word(math.MaxInt64))
		e.op(opAndps, e.unary(in), xmm15)
	default:
		e.binary(in, [...]opcode{
			lambda.Add: opAddsd, lambda.Sub: opSubsd, lambda.Mul: opMulsd, lambda.Div: opDivsd,
		}[in.Op])
	}
}

// integer emits arithmetic on tagged integers or on bare words.
func (e *emitter) integer(in *lambda.Instr) {
	tagged := in.Kind == lambda.Int
	switch in.Op {
	case lambda.Div, lambda.Mod:
		e.divide(in)
	case lambda.Shl, lambda.Shr, lambda.Sar:
		e.shiftBy(in)
	case lambda.And:
		e.binary(in, opAnd)
	case lambda.Or:
		e.binary(in, opOr)
	case lambda.Xor:
		if d := e.binary(in, opXor); tagged {
			e.immediate(opOr, d, 1)
		}
	case lambda.Sub:
		if n, ok := immediateOf(in.Args[0]); ok && tagged && n < math.MaxInt32 {
			b := e.use(in.Args[1])
			d := e.define(in, b)
			e.move(d, b)
			e.neg(d)
			e.immediate(opAdd, d, n+1)
		} else if d := e.binary(in, opSub); tagged {
			e.immediate(opAdd, d, 1)
		}
	case lambda.Add:
		a, bias := e.use(in.Args[0]), 0
		if tagged {
			bias = -1
		}
		if n, ok := immediateOf(in.Args[1]); ok {
			e.op(opLea, e.define(in, a), at(a, int(n)+bias))
		} else {
			b := e.use(in.Args[1])
			e.op(opLea, e.define(in, a), indexed(a, b, 1, bias))
		}
	case lambda.Mul:
		if tagged {
			e.multiply(in)
		} else {
			e.binary(in, opImul)
		}
	}
}

// multiply emits a product of tagged integers.
func (e *emitter) multiply(in *lambda.Instr) {
	a := e.use(in.Args[0])
	n, isConstant := in.Args[1].Int()
	if isConstant && fits32(n) && fits32(1-n) {
		e.scale(e.define(in, a), a, n)
		return
	}
	if isConstant {
		d := e.define(in, a)
		e.op(opLea, d, at(a, -1))
		e.op(opImul, d, e.word(n))
		e.immediate(opAdd, d, 1)
		return
	}
	b := e.use(in.Args[1])
	d := e.define(in, a)
	e.move(r11, b)
	e.shift(sar, r11, 1)
	e.op(opLea, d, at(a, -1))
	e.op(opImul, d, r11)
	e.immediate(opAdd, d, 1)
}

// scale sets d to the tagged integer a times n: (a-1)n + 1.
func (e *emitter) scale(d, a reg, n int64) {
	switch n {
	case 2, 3, 5, 9:
		e.op(opLea, d, indexed(a, a, uint8(n-1), int(1-n)))
	case 4, 8:
		e.op(opLea, d, indexed(noReg, a, uint8(n), int(1-n)))
	default:
		if n > 0 && n&(n-1) == 0 {
			e.move(d, a)
			e.shift(shl, d, mathbits.TrailingZeros64(uint64(n)))
		} else {
			e.imulBy(d, a, int32(n))
		}
		e.immediate(opAdd, d, 1-n)
	}
}

func (e *emitter) shiftBy(in *lambda.Instr) {
	s := [...]shift{lambda.Shl: shl, lambda.Shr: shr, lambda.Sar: sar}[in.Op]
	tagged := in.Kind == lambda.Int
	n, isConstant := in.Args[1].Int()
	if isConstant && tagged && s == shl && n >= 0 && n < 31 {
		a := e.use(in.Args[0])
		e.scale(e.define(in, a), a, 1<<n)
		return
	}
	if !isConstant {
		// A variable count has to be in cl.
		e.clobber(rcx)
		e.assign(rcx, in.Args[1])
		e.shift(sar, rcx, 1)
	}
	d := e.unary(in)
	if tagged && s == shl {
		e.immediate(opSub, d, 1)
	}
	if isConstant {
		e.shift(s, d, int(n))
	} else {
		e.shiftByCL(s, d)
	}
	if tagged {
		e.immediate(opOr, d, 1)
	}
}

func (e *emitter) divide(in *lambda.Instr) {
	if n, ok := in.Args[1].Int(); ok && in.Kind == lambda.Int && n > 1 {
		e.divideBy(in, n)
		return
	}
	// idiv takes its dividend in rax, and overwrites rdx too.
	e.clobber(rax, rdx)
	e.assign(rax, in.Args[0])
	e.assign(r11, in.Args[1])
	result := rax
	if in.Op == lambda.Mod {
		result = rdx
	}
	if in.Kind == lambda.Int {
		e.shift(sar, rax, 1)
		e.shift(sar, r11, 1)
		e.idiv(r11)
		e.locked = 0
		e.op(opLea, e.define(in, result), indexed(result, result, 1, 1))
		return
	}
	// The processor traps on the least number divided by -1, so x / -1 is done as -x / 1.
	e.immediate(opCmp, r11, -1)
	e.outOfLine(equal, func(*label) {
		e.neg(rax)
		e.neg(r11)
	})
	e.idiv(r11)
	e.locked = 0
	e.move(e.define(in, result), result)
}

// divideBy divides a tagged integer by a constant of 2 or more, with shifts or a multiplication.
func (e *emitter) divideBy(in *lambda.Instr, n int64) {
	log, isPower := mathbits.Len64(uint64(n-1)), n&(n-1) == 0
	if !isPower {
		e.clobber(rax, rdx)
	}
	a, quotient := e.use(in.Args[0]), r11
	if isPower {
		// A negative number is raised by n-1 first, so that it rounds towards zero.
		e.move(r11, a)
		e.shift(sar, r11, 63)
		e.shift(shr, r11, 64-log)
		e.op(opLea, r11, indexed(a, r11, 2, 0))
		e.shift(sar, r11, log+1)
	} else {
		// For 63-bit x, x/n is the top of x × (2^(62+log)/n + 1), plus one if x < 0.
		magic, _ := mathbits.Div64(1<<(log-2), 0, uint64(n))
		e.move(r11, a)
		e.shift(sar, r11, 1)
		e.loadConst(rax, int64(magic+1))
		e.imulWide(r11)
		e.shift(sar, rdx, log-2)
		e.shift(sar, r11, 63)
		e.op(opSub, rdx, r11)
		quotient, e.locked = rdx, e.locked&^rax.set()
	}
	if in.Op == lambda.Div {
		e.op(opLea, e.define(in, a), indexed(quotient, quotient, 1, 1))
		return
	}
	// The remainder is a - 2n × quotient, which keeps a's tag.
	switch {
	case isPower:
		e.shift(shl, quotient, log+1)
	case fits32(2 * n):
		e.imulBy(quotient, quotient, int32(2*n))
	default:
		e.op(opImul, quotient, e.word(2*n))
	}
	d := e.define(in, a)
	e.move(d, a)
	e.op(opSub, d, quotient)
}

func (e *emitter) convert(in *lambda.Instr) {
	a := e.use(in.Args[0])
	d := e.define(in, a)
	switch from := lambda.Kind(in.Aux); {
	case in.Kind == lambda.Float:
		e.move(r11, a)
		e.shift(sar, r11, 1)
		e.op(opXorps, d, d) // breaks a false dependency on what d held before
		e.op(opCvtsi2sd, d, r11)
	case from == lambda.Float:
		e.op(opCvttsd2i, d, a)
		e.op(opLea, d, indexed(d, d, 1, 1))
	case from == lambda.Int:
		e.move(d, a)
		e.shift(sar, d, 1)
	default:
		e.op(opLea, d, indexed(a, a, 1, 1))
	}
}

// boolean emits a test whose result is a value.
func (e *emitter) boolean(in *lambda.Instr) {
	// All registers are chosen before the test, since a spill may set up the frame, which changes the flags.
	for _, v := range in.Args {
		if v.Const == nil {
			e.use(v)
		}
	}
	d := e.allocateReg(lambda.Int, e.hint(in.Dst))
	holds, floatEquality := e.test(in)
	e.set(holds, d)
	if floatEquality && holds == equal {
		e.set(noParity, r11)
		e.op(opAnd, d, r11)
	} else if floatEquality {
		e.set(parity, r11)
		e.op(opOr, d, r11)
	}
	e.op(opMovzxb, d, d)
	e.op(opLea, d, indexed(d, d, 1, 1))
	e.put(d, in.Dst, false)
}
