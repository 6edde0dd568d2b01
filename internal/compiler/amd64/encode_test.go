package amd64

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

func registers(first, last reg) (all []reg) {
	for r := first; r <= last; r++ {
		all = append(all, r)
	}
	return all
}

// name returns a register as the decoder has it. first is the lowest one of its size.
func name(first x86asm.Reg, r reg) x86asm.Reg {
	switch {
	case r.isFloat():
		return x86asm.X0 + x86asm.Reg(r-xmm0)
	case r == noReg:
		return 0
	case first == x86asm.AL && r >= rsp:
		return x86asm.SPB + x86asm.Reg(r-rsp)
	}
	return first + x86asm.Reg(r)
}

// text describes an operand in the way that decode does.
func text(first x86asm.Reg, x operand) string {
	m, isMem := x.(mem)
	if !isMem {
		return name(first, x.(reg)).String()
	}
	return memoryText(x86asm.Mem{Base: name(x86asm.RAX, m.base), Index: name(x86asm.RAX, m.index), Scale: m.scale, Disp: int64(m.offset)})
}

func memoryText(m x86asm.Mem) string {
	if m.Index == 0 {
		m.Scale = 0
	}
	return fmt.Sprintf("[%d+%d*%d%+d]", m.Base, m.Index, m.Scale, int32(m.Disp))
}

// decode describes code that is at an offset. Places that are relative to it are given as @OFFSET.
func decode(t *testing.T, code []byte, offset int) string {
	t.Helper()
	var all []string
	for len(code) > 0 {
		in, err := x86asm.Decode(code, 64)
		if err != nil {
			t.Fatalf("% x: %v", code, err)
		}
		code, offset = code[in.Len:], offset+in.Len
		parts := []string{in.Op.String()}
		for _, arg := range in.Args {
			switch arg := arg.(type) {
			case nil:
			case x86asm.Mem:
				if arg.Base == x86asm.RIP {
					parts = append(parts, fmt.Sprint("@", offset+int(int32(arg.Disp))))
				} else {
					parts = append(parts, memoryText(arg))
				}
			case x86asm.Rel:
				parts = append(parts, fmt.Sprint("@", offset+int(arg)))
			case x86asm.Imm:
				parts = append(parts, fmt.Sprint(int64(arg)))
			default:
				parts = append(parts, arg.String())
			}
		}
		all = append(all, strings.Join(parts, " "))
	}
	return strings.Join(all, "; ")
}

// staticDistance is how far before the code the tests' static data is.
const staticDistance = 1 << 16

func link(emit func(a *assembler)) []byte {
	var a assembler
	var l linker
	a.ret() // the linker takes a label at zero for one that has no place yet
	emit(&a)
	l.function("test", []*assembler{&a})
	l.resolve(staticDistance)
	return l.code
}

func expect(t *testing.T, emit func(a *assembler), want ...any) {
	t.Helper()
	code := link(emit)[1:]
	if got, want := decode(t, code, 1), strings.TrimSpace(fmt.Sprintln(want...)); got != want {
		t.Fatalf("% x is %s, want %s", code, got, want)
	}
}

// eachMemory calls f on each base and index with some scale and offset, on each
// base with each size of offset, and on a place in the static data.
func eachMemory(f func(m mem, text string)) {
	offsets := []int{0, 1, -1, 127, 128, -128, -129, math.MaxInt32, math.MinInt32}
	visit := func(m mem) { f(m, text(0, m)) }
	for _, base := range registers(noReg, r15) {
		for i, index := range registers(rax, r15) {
			if index != rsp {
				visit(indexed(base, index, 1<<((i+int(base)+1)%4), offsets[i%len(offsets)]))
			}
		}
		for _, offset := range offsets {
			if base != noReg {
				visit(at(base, offset))
			}
		}
	}
	f(data(40), fmt.Sprint("@", 40-staticDistance))
}

// eachOperand calls f on the places in memory, and on the registers of a size.
func eachOperand(first x86asm.Reg, f func(x operand, text string)) {
	eachMemory(func(m mem, text string) { f(m, text) })
	for _, r := range ofSize(first) {
		f(r, text(first, r))
	}
}

func ofSize(first x86asm.Reg) []reg {
	switch first {
	case 0:
		return nil
	case x86asm.X0:
		return registers(xmm0, xmm15)
	}
	return registers(rax, r15)
}

var conditions = map[cond]string{
	below: "B", notBelow: "AE", equal: "E", notEqual: "NE", notAbove: "BE", above: "A",
	parity: "P", noParity: "NP", less: "L", notLess: "GE", lessEqual: "LE", greater: "G",
}

func TestRegisterAndOperand(t *testing.T) {
	const q, d, b, x, memoryOnly = x86asm.RAX, x86asm.EAX, x86asm.AL, x86asm.X0, 0
	type form struct {
		op         opcode
		name       string
		reg, other x86asm.Reg
		to         bool
	}
	forms := []form{
		{opAdd, "ADD", q, q, false}, {opOr, "OR", q, q, false}, {opAnd, "AND", q, q, false}, {opSub, "SUB", q, q, false},
		{opXor, "XOR", q, q, false}, {opCmp, "CMP", q, q, false}, {opTest, "TEST", q, q, true}, {opMov, "MOV", q, q, false},
		{opMovTo, "MOV", q, q, true}, {opMovbTo, "MOV", b, b, true}, {opLea, "LEA", q, memoryOnly, false}, {opImul, "IMUL", q, q, false},
		{opMovsxd, "MOVSXD", q, d, false}, {opMovzxb, "MOVZX", d, b, false},
		{opMovsd, "MOVSD_XMM", x, x, false}, {opMovsdTo, "MOVSD_XMM", x, x, true}, {opMovaps, "MOVAPS", x, x, false},
		{opSqrtsd, "SQRTSD", x, x, false}, {opAndps, "ANDPS", x, x, false}, {opXorps, "XORPS", x, x, false},
		{opAddsd, "ADDSD", x, x, false}, {opMulsd, "MULSD", x, x, false}, {opSubsd, "SUBSD", x, x, false}, {opDivsd, "DIVSD", x, x, false},
		{opUcomisd, "UCOMISD", x, x, false}, {opCvtsi2sd, "CVTSI2SD", x, q, false}, {opCvttsd2i, "CVTTSD2SI", q, x, false},
		{opMovqToX, "MOVQ", x, q, false}, {opMovqTo, "MOVQ", x, q, true},
	}
	for c, suffix := range conditions {
		forms = append(forms, form{opCmov | opcode(c), "CMOV" + suffix, q, q, false})
	}
	for _, f := range forms {
		for _, r := range ofSize(f.reg) {
			eachOperand(f.other, func(other operand, second string) {
				first := text(f.reg, r)
				if f.to {
					first, second = second, first
				}
				expect(t, func(a *assembler) { a.op(f.op, r, other) }, f.name, first, second)
			})
		}
	}
}

var immediates = []int64{0, 1, -1, 127, 128, -128, -129, math.MaxInt32, math.MinInt32}

func TestOneOperand(t *testing.T) {
	eachOperand(x86asm.RAX, func(x operand, text string) {
		for _, n := range immediates {
			for op, name := range map[opcode]string{opAdd: "ADD", opOr: "OR", opAnd: "AND", opSub: "SUB", opXor: "XOR", opCmp: "CMP"} {
				expect(t, func(a *assembler) { a.immediate(op, x, n) }, name, text, n)
			}
			expect(t, func(a *assembler) { a.storeConst(x, n) }, "MOV", text, n)
			expect(t, func(a *assembler) { a.imulBy(r9, x, int32(n)) }, "IMUL R9", text, n)
		}
		expect(t, func(a *assembler) { a.imulWide(x) }, "IMUL", text)
		expect(t, func(a *assembler) { a.idiv(x) }, "CQO; IDIV", text)
		expect(t, func(a *assembler) { a.callTo(x) }, "CALL", text)
		expect(t, func(a *assembler) { a.jumpTo(x) }, "JMP", text)
	})
	eachOperand(x86asm.AL, func(x operand, text string) { expect(t, func(a *assembler) { a.testBit(x) }, "TEST", text, 1) })
	eachMemory(func(m mem, text string) {
		expect(t, func(a *assembler) { a.cmpByte(m, 100) }, "CMP", text, 100)
		expect(t, func(a *assembler) { a.storeByte(m, 100) }, "MOV", text, 100)
	})
}

func TestOneRegister(t *testing.T) {
	for _, r := range registers(rax, r15) {
		q := name(x86asm.RAX, r)
		for s, name := range map[shift]string{rol: "ROL", shl: "SHL", shr: "SHR", sar: "SAR"} {
			expect(t, func(a *assembler) { a.shift(s, r, 0) })
			for _, n := range []int{1, 2, 63} {
				expect(t, func(a *assembler) { a.shift(s, r, n) }, name, q, n)
			}
			expect(t, func(a *assembler) { a.shiftByCL(s, r) }, name, q, "CL")
		}
		for c, suffix := range conditions {
			expect(t, func(a *assembler) { a.set(c, r) }, "SET"+suffix, name(x86asm.AL, r))
		}
		for _, n := range []int64{0, 1, math.MaxInt32, math.MaxUint32} {
			expect(t, func(a *assembler) { a.loadConst(r, n) }, "MOV", name(x86asm.EAX, r), int32(n))
		}
		for _, n := range []int64{-1, math.MinInt32, math.MinInt32 - 1, math.MaxUint32 + 1, math.MinInt64, math.MaxInt64} {
			expect(t, func(a *assembler) { a.loadConst(r, n) }, "MOV", q, n)
		}
		expect(t, func(a *assembler) { a.neg(r) }, "NEG", q)
		expect(t, func(a *assembler) { a.push(r) }, "PUSH", q)
		expect(t, func(a *assembler) { a.pop(r) }, "POP", q)
	}
	expect(t, func(a *assembler) { a.trap(); a.ret() }, "UD2; RET")
}

func TestMove(t *testing.T) {
	m, n := at(rsp, 8), at(r13, 0)
	for _, c := range []struct {
		to, from operand
		name     string
	}{
		{r8, rbx, "MOV"}, {r8, m, "MOV"}, {m, r8, "MOV"}, {xmm15, xmm0, "MOVAPS"}, {xmm15, rsi, "MOVQ"},
		{rsi, xmm15, "MOVQ"}, {xmm0, m, "MOVSD_XMM"}, {m, xmm0, "MOVSD_XMM"},
	} {
		expect(t, func(a *assembler) { a.move(c.to, c.from) }, c.name, text(x86asm.RAX, c.to), text(x86asm.RAX, c.from))
	}
	expect(t, func(a *assembler) { a.move(m, m); a.move(rax, rax) })
	expect(t, func(a *assembler) { a.move(n, m) }, "MOVSD_XMM X15", text(0, m)+";", "MOVSD_XMM", text(0, n), "X15")
}

func TestReferences(t *testing.T) {
	var l label
	expect(t, func(a *assembler) { a.call(&l); a.op(opLea, rax, codeAt(&l)); a.mark(&l); a.ret() }, "CALL @13; LEA RAX @13; RET")
}

func TestAlignment(t *testing.T) {
	for n := 1; n <= loopAlignment; n++ {
		code := link(func(a *assembler) { a.bytes(make([]byte, n-1)...); a.add(fixup{kind: alignFixup}) })
		if got := decode(t, code[n:], n); len(code) != loopAlignment || n < len(code) && strings.Count(got, "NOP") != strings.Count(got, ";")+1 {
			t.Errorf("the filler after %d bytes is %s, up to %d", n, got, len(code))
		}
	}
}

// A jump is short exactly when its distance fits a byte.
func TestJumpSizes(t *testing.T) {
	for gap := 120; gap < 135; gap++ {
		for _, c := range []cond{always, below, greater, equal} {
			name, long := "J"+conditions[c], 6
			if c == always {
				name, long = "JMP", 5
			}
			size := func(fits bool) int { return map[bool]int{true: 2, false: long}[fits] }
			var ahead, behind label
			code := link(func(a *assembler) { a.jump(c, &ahead); a.bytes(make([]byte, gap)...); a.mark(&ahead) })
			if got := decode(t, code[1:len(code)-gap], 1); got != fmt.Sprint(name, " @", len(code)) || len(code)-gap-1 != size(gap <= 127) {
				t.Errorf("forward over %d bytes: %s, in %d bytes", gap, got, len(code)-gap-1)
			}
			code = link(func(a *assembler) { a.mark(&behind); a.bytes(make([]byte, gap)...); a.jump(c, &behind) })
			if got := decode(t, code[1+gap:], 1+gap); got != name+" @1" || len(code)-gap-1 != size(gap <= 126) {
				t.Errorf("back over %d bytes: %s, in %d bytes", gap, got, len(code)-gap-1)
			}
		}
	}
}

// Each of these jumps spans the next, and has to grow once that one has.
func TestJumpsThatGrowInTurn(t *testing.T) {
	const gap = 125
	for _, n := range []int{2, 5, 40} {
		labels := make([]label, n)
		code := link(func(a *assembler) {
			for i := range labels {
				a.jump(equal, &labels[i])
				if i > 0 {
					a.mark(&labels[i-1])
				}
				a.bytes(slices.Repeat([]byte{0xc3}, gap)...)
			}
			a.bytes(0xc3, 0xc3, 0xc3)
			a.mark(&labels[n-1])
		})
		var want []string
		for i := range n - 1 {
			want = append(want, fmt.Sprint("JE @", 1+(i+1)*(6+gap)+6))
		}
		want = append(want, fmt.Sprint("JE @", len(code)))
		if got := slices.DeleteFunc(strings.Split(decode(t, code, 0), "; "), func(s string) bool { return s == "RET" }); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
