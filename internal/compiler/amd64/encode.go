package amd64

import (
	"encoding/binary"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/heap"
)

// A reg is a register: a general one by its number, or from xmm0 an XMM one.
type reg int8

const (
	rax reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	xmm0
	xmm15 = xmm0 + 15

	noReg reg = -1
	// static as a base is the start of the static data, and code the operand's label.
	static reg = -2
	code   reg = -3
)

func (r reg) isFloat() bool { return r >= xmm0 }

// An operand is a register or a place in memory.
type operand interface{ isOperand() }

// A mem is the memory at base + index×scale + offset.
type mem struct {
	base, index reg
	scale       uint8
	offset      int32
	label       *label
}

func (reg) isOperand() {}
func (mem) isOperand() {}

func at(base reg, offset int) mem { return mem{base: base, index: noReg, offset: int32(offset)} }

func indexed(base, index reg, scale uint8, offset int) mem {
	return mem{base: base, index: index, scale: scale, offset: int32(offset)}
}

func data(offset heap.Offset) mem { return at(static, int(offset)) }

func codeAt(l *label) mem { return mem{base: code, index: noReg, label: l} }

// A cond is a condition code. Its lowest bit negates it.
type cond int8

const (
	below     cond = 0x2
	notBelow  cond = 0x3
	equal     cond = 0x4
	notEqual  cond = 0x5
	notAbove  cond = 0x6
	above     cond = 0x7
	parity    cond = 0xa
	noParity  cond = 0xb
	less      cond = 0xc
	notLess   cond = 0xd
	lessEqual cond = 0xe
	greater   cond = 0xf
	always    cond = -1
)

// A label is a place in the code. Its offset is known once the code is linked.
type label struct {
	offset int32
	// alias is the label that this one stands for, if it marks nothing but a jump there.
	alias *label
}

// An assembler holds a run of code whose jumps have no size yet.
type assembler struct {
	code   []byte
	fixups []fixup
}

// A fixup is something at a position in the code that depends on final addresses, and is left to the linker.
type fixup struct {
	position int32
	kind     fixupKind
	cond     cond  // of a jump
	long     bool  // the jump takes a 32-bit distance
	trailing uint8 // the bytes of the instruction after a reference
	label    *label
	frame    []uint16  // of a safepoint
	line     *ast.Line // of a note
}

type fixupKind uint8

const (
	markFixup      fixupKind = iota // label is here
	jumpFixup                       // to label
	referenceFixup                  // the four bytes here get the distance to label, or else to the static data
	entryFixup                      // they are an entry for label in a jump table: its first, unless trailing is set
	safepointFixup
	noteFixup
	alignFixup
)

func (a *assembler) add(it fixup) {
	it.position = int32(len(a.code))
	a.fixups = append(a.fixups, it)
}

func (a *assembler) mark(l *label) { a.add(fixup{kind: markFixup, label: l}) }

func (a *assembler) jump(c cond, to *label) { a.add(fixup{kind: jumpFixup, cond: c, label: to}) }

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *assembler) int32(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

func fits8(n int64) bool  { return n == int64(int8(n)) }
func fits32(n int64) bool { return n == int64(int32(n)) }

// An opcode is an instruction that has a ModRM byte: its prefix, whether it is 64 bits
// wide, whether it is of the two-byte map, and its last byte.
type opcode uint32

const (
	wide     opcode = 1 << 8
	twoBytes opcode = 1 << 9
	byteReg  opcode = 1 << 10 // an operand is a byte register, which needs a REX prefix
	prefix66 opcode = 0x66 << 16
	prefixF2 opcode = 0xf2 << 16
)

// The opcodes. Those named "to" have the memory operand as destination.
const (
	opAdd      = wide | 0x03
	opOr       = wide | 0x0b
	opAnd      = wide | 0x23
	opSub      = wide | 0x2b
	opSbb      = wide | 0x1b
	opXor      = wide | 0x33
	opCmp      = wide | 0x3b
	opTest     = wide | 0x85
	opMov      = wide | 0x8b
	opMovTo    = wide | 0x89
	opMovbTo   = byteReg | 0x88
	opLea      = wide | 0x8d
	opImul     = wide | twoBytes | 0xaf
	opMovsxd   = wide | 0x63
	opMovzxb   = byteReg | twoBytes | 0xb6
	opCmov     = wide | twoBytes | 0x40 // plus the condition
	opMovsd    = prefixF2 | twoBytes | 0x10
	opMovsdTo  = prefixF2 | twoBytes | 0x11
	opMovups   = twoBytes | 0x10
	opMovupsTo = twoBytes | 0x11
	opMovaps   = twoBytes | 0x28
	opSqrtsd   = prefixF2 | twoBytes | 0x51
	opAndps    = twoBytes | 0x54
	opXorps    = twoBytes | 0x57
	opAddsd    = prefixF2 | twoBytes | 0x58
	opMulsd    = prefixF2 | twoBytes | 0x59
	opSubsd    = prefixF2 | twoBytes | 0x5c
	opDivsd    = prefixF2 | twoBytes | 0x5e
	opUcomisd  = prefix66 | twoBytes | 0x2e
	opCvtsi2sd = prefixF2 | wide | twoBytes | 0x2a
	opCvttsd2i = prefixF2 | wide | twoBytes | 0x2c
	opMovqToX  = prefix66 | wide | twoBytes | 0x6e
	opMovqTo   = prefix66 | wide | twoBytes | 0x7e
)

// op emits an instruction of a register and an operand.
func (a *assembler) op(o opcode, r reg, x operand) { a.encode(o, r, x, 0) }

// encode emits an instruction's prefixes, opcode, ModRM and SIB bytes, and displacement.
// trailing is the size of the immediate that the caller will add.
func (a *assembler) encode(o opcode, r reg, x operand, trailing uint8) {
	m, isMem := x.(mem)
	if !isMem {
		m = at(x.(reg), 0)
	}
	high := func(r reg) byte {
		if r < 0 {
			return 0
		}
		return byte(r) >> 3 & 1
	}
	if o>>16 != 0 {
		a.bytes(byte(o >> 16))
	}
	// The bits of REX are W, for 64 bits, and then the fourth bit of each register's number.
	rex := byte(o&wide>>5) | high(r)<<2 | high(m.index)<<1 | high(m.base)
	if rex != 0 || o&byteReg != 0 {
		a.bytes(0x40 | rex)
	}
	if o&twoBytes != 0 {
		a.bytes(0x0f)
	}
	field, base := byte(r)&7<<3, byte(m.base)&7
	a.bytes(byte(o))
	if !isMem {
		a.bytes(0xc0 | field | base)
		return
	}
	if m.base == static || m.base == code { // relative to rip
		a.bytes(field | 5)
		a.add(fixup{kind: referenceFixup, label: m.label, trailing: trailing})
		a.int32(m.offset)
		return
	}
	var mode byte // the size of the displacement: none, 0x40 for a byte, or 0x80 for four
	switch {
	case m.base == noReg:
		base = 5
	case !fits8(int64(m.offset)):
		mode = 0x80
	case m.offset != 0 || base == 5: // rbp and r13 have no form without one
		mode = 0x40
	}
	if m.index != noReg {
		a.bytes(mode|field|4, [...]byte{2: 1, 4: 2, 8: 3}[m.scale]<<6|byte(m.index)&7<<3|base)
	} else {
		a.bytes(mode | field | base)
		if base == 4 {
			a.bytes(0x24) // rsp and r12 need a SIB byte, with no index
		}
	}
	if mode == 0x40 {
		a.bytes(byte(m.offset))
	} else if mode == 0x80 || m.base == noReg {
		a.int32(m.offset)
	}
}

// immediate emits one of opAdd to opCmp with a constant, which fits 32 bits.
func (a *assembler) immediate(o opcode, x operand, n int64) {
	if which := reg(byte(o) >> 3); fits8(n) {
		a.encode(wide|0x83, which, x, 1)
		a.bytes(byte(n))
	} else {
		a.encode(wide|0x81, which, x, 4)
		a.int32(int32(n))
	}
}

// A shift is one of the shifts, by its extension of the opcode.
type shift reg

const (
	rol shift = 0
	shl shift = 4
	shr shift = 5
	sar shift = 7
)

func (a *assembler) shift(s shift, r reg, n int) {
	switch n & 63 {
	case 0:
	case 1:
		a.op(wide|0xd1, reg(s), r)
	default:
		a.op(wide|0xc1, reg(s), r)
		a.bytes(byte(n & 63))
	}
}

func (a *assembler) shiftByCL(s shift, r reg) { a.op(wide|0xd3, reg(s), r) }

func (a *assembler) swapBytes(r reg) { a.bytes(0x48|byte(r)>>3, 0x0f, 0xc8|byte(r)&7) }

func (a *assembler) neg(r reg) { a.op(wide|0xf7, 3, r) }

// imulWide multiplies rax by x, into rdx and rax.
func (a *assembler) imulWide(x operand) { a.op(wide|0xf7, 5, x) }

// idiv divides rax by x, and leaves the remainder in rdx.
func (a *assembler) idiv(x operand) {
	a.bytes(0x48, 0x99) // cqo
	a.op(wide|0xf7, 7, x)
}

func (a *assembler) imulBy(r reg, x operand, n int32) {
	a.encode(wide|0x69, r, x, 4)
	a.int32(n)
}

// testBit tests the lowest bit of x.
func (a *assembler) testBit(x operand) {
	a.encode(byteReg|0xf6, 0, x, 1)
	a.bytes(1)
}

func (a *assembler) cmpByte(m mem, n byte) {
	a.encode(0x80, 7, m, 1)
	a.bytes(n)
}

func (a *assembler) storeByte(m mem, n byte) {
	a.encode(0xc6, 0, m, 1)
	a.bytes(n)
}

// set sets the low byte of r to whether c holds.
func (a *assembler) set(c cond, r reg) { a.op(byteReg|twoBytes|0x90|opcode(c), 0, r) }

// storeConst stores a constant that fits 32 bits as a word.
func (a *assembler) storeConst(x operand, n int64) {
	a.encode(wide|0xc7, 0, x, 4)
	a.int32(int32(n))
}

// loadConst sets a general register. It leaves the flags alone.
func (a *assembler) loadConst(r reg, n int64) {
	switch {
	case n == int64(uint32(n)):
		a.short(0xb8, r)
		a.int32(int32(n))
	case fits32(n):
		a.storeConst(r, n)
	default:
		a.bytes(0x48|byte(r)>>3, 0xb8|byte(r)&7)
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n))
	}
}

// short emits an instruction that has its register in its opcode.
func (a *assembler) short(first byte, r reg) {
	if r >= r8 {
		a.bytes(0x41)
	}
	a.bytes(first | byte(r)&7)
}

func (a *assembler) push(r reg) { a.short(0x50, r) }
func (a *assembler) pop(r reg)  { a.short(0x58, r) }
func (a *assembler) ret()       { a.bytes(0xc3) }
func (a *assembler) trap()      { a.bytes(0x0f, 0x0b) }

func (a *assembler) call(to *label) {
	a.bytes(0xe8)
	a.add(fixup{kind: referenceFixup, label: to})
	a.int32(0)
}

func (a *assembler) callTo(x operand) { a.op(0xff, 2, x) }
func (a *assembler) jumpTo(x operand) { a.op(0xff, 4, x) }

// move copies a word between any two places. From memory to memory it uses xmm15.
func (a *assembler) move(to, from operand) {
	r, toReg := to.(reg)
	s, fromReg := from.(reg)
	switch {
	case to == from:
	case toReg && fromReg && r.isFloat() && s.isFloat():
		a.op(opMovaps, r, s)
	case toReg && fromReg && r.isFloat():
		a.op(opMovqToX, r, s)
	case toReg && fromReg && s.isFloat():
		a.op(opMovqTo, s, r)
	case toReg && r.isFloat():
		a.op(opMovsd, r, from)
	case toReg:
		a.op(opMov, r, from)
	case fromReg && s.isFloat():
		a.op(opMovsdTo, s, to)
	case fromReg:
		a.op(opMovTo, s, to)
	default:
		a.op(opMovsd, xmm15, from)
		a.op(opMovsdTo, xmm15, to)
	}
}
