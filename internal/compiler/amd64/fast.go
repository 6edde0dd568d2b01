package amd64

import (
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/prim"
)

// A request to Go takes longer than the whole work of some primitives on small values, so
// those have a fast path in machine code. Each takes its arguments as a function does, in rax,
// rbx, rdi, rsi and rdx. It leaves them alone for as long as it may still jump to the slow
// label, which makes the request. Its results must be those of package prim.

func (c *compiler) emitFastPaths() {
	c.fast = map[string]*label{}
	for _, path := range []struct {
		name string
		emit func(a *assembler, slow *label)
	}{
		{"caml_blit_bytes", blitBytes}, {"caml_blit_string", blitBytes}, {"caml_create_bytes", createBytes},
		{"caml_array_make", makeArray}, {"caml_string_compare", compareStrings}, {"caml_string_equal", equalStrings},
		{"caml_compare", ofStrings(compareStrings)}, {"caml_equal", ofStrings(equalStrings)}, {"caml_hash", hash},
	} {
		index, _ := prim.Find(path.name)
		c.fast[path.name] = &label{}
		c.stub(path.name, c.fast[path.name], func(a *assembler) {
			slow := &label{}
			path.emit(a, slow)
			a.mark(slow)
			for i := range prim.Table()[index].Arity {
				a.move(data(native.Args+heap.Offset(i)*heap.WordSize), allocatable[i])
			}
			a.loadConst(rax, int64(index))
			a.jump(always, &c.request)
		})
	}
}

const narrow = ^wide // masks an opcode to its 32-bit form

func returnConst(a *assembler, v heap.Value) {
	a.loadConst(rax, int64(v))
	a.ret()
}

// lengthOf sets r to the length of a block.
func lengthOf(a *assembler, r, block reg) {
	a.move(r, at(block, -heap.WordSize))
	a.shift(shr, r, heap.LengthShift)
}

// blitBytes copies up to 32 bytes as two pieces that may overlap, both read before either is written.
func blitBytes(a *assembler, slow *label) {
	a.immediate(opCmp, rdx, int64(heap.Int(32)))
	a.jump(above, slow)
	for _, r := range []reg{rbx, rsi, rdx} {
		a.shift(sar, r, 1)
	}
	a.op(opAdd, rax, rbx)
	a.op(opAdd, rdi, rsi)
	for _, piece := range []struct {
		size        int
		load, store opcode
		first       reg
	}{
		{16, opMovups, opMovupsTo, xmm0},
		{8, opMov, opMovTo, r8},
		{4, opMov & narrow, opMovTo & narrow, r8},
		{2, prefix66 | 0x8b, prefix66 | 0x89, r8},
		{1, opMovzxb, opMovbTo, r8},
	} {
		smaller := &label{}
		a.immediate(opCmp, rdx, int64(piece.size))
		a.jump(below, smaller)
		a.op(piece.load, piece.first, at(rax, 0))
		a.op(piece.load, piece.first+1, indexed(rax, rdx, 1, -piece.size))
		a.op(piece.store, piece.first, at(rdi, 0))
		a.op(piece.store, piece.first+1, indexed(rdi, rdx, 1, -piece.size))
		returnConst(a, heap.Unit)
		a.mark(smaller)
	}
	returnConst(a, heap.Unit)
}

// takeYoung allocates the bytes that rcx says for a block of tag and of the tagged length
// in rax, which becomes the block. rcx becomes the address of its end.
func takeYoung(a *assembler, tag heap.Tag, slow *label) {
	a.move(rdx, r15)
	a.op(opSub, rdx, rcx)
	a.op(opCmp, rdx, data(native.YoungLimit))
	a.jump(below, slow)
	a.move(rcx, r15)
	a.move(r15, rdx)
	// Make the header. The addition also takes away the length's tag bit.
	a.shift(shl, rax, heap.LengthShift-1)
	a.immediate(opAdd, rax, int64(tag)-1<<(heap.LengthShift-1))
	a.move(at(r15, 0), rax)
	a.op(opLea, rax, at(r15, heap.WordSize))
}

func createBytes(a *assembler, slow *label) {
	a.immediate(opCmp, rax, int64(heap.Int(heap.MaxYoungWords)))
	a.jump(above, slow)
	// The size is a header, the bytes and at least one zero after them, in whole words.
	a.op(opLea, rcx, at(rax, 4*heap.WordSize))
	a.shift(shr, rcx, 1)
	a.immediate(opAnd, rcx, -heap.WordSize)
	takeYoung(a, heap.StringTag, slow)
	a.storeConst(at(rcx, -heap.WordSize), 0)
	a.ret()
}

// makeArray makes a short array of anything but floats.
func makeArray(a *assembler, slow *label) {
	plain, loop := &label{}, &label{}
	a.op(opLea, rcx, at(rax, -int(heap.Int(1))))
	a.immediate(opCmp, rcx, 2*64)
	a.jump(above, slow)
	a.testBit(rbx)
	a.jump(notEqual, plain)
	a.cmpByte(at(rbx, -heap.WordSize), byte(heap.FloatTag))
	a.jump(equal, slow)
	a.mark(plain)
	a.op(opLea, rcx, indexed(noReg, rax, heap.WordSize/2, heap.WordSize/2))
	takeYoung(a, 0, slow)
	a.mark(loop)
	a.immediate(opSub, rcx, heap.WordSize)
	a.move(at(rcx, 0), rbx)
	a.op(opCmp, rcx, rax)
	a.jump(above, loop)
	a.ret()
}

// ofStrings does a polymorphic comparison whose arguments are both strings.
func ofStrings(compare func(*assembler, *label)) func(*assembler, *label) {
	return func(a *assembler, slow *label) {
		for _, r := range []reg{rax, rbx} {
			a.testBit(r)
			a.jump(notEqual, slow)
			a.cmpByte(at(r, -heap.WordSize), byte(heap.StringTag))
			a.jump(notEqual, slow)
		}
		compare(a, slow)
	}
}

// firstDifference compares the strings in rax and rbx by words, as far as the shorter one
// reaches. It jumps to differ with the unequal words in r8 and r9, or else falls through with
// the lengths in rdi and rsi.
func firstDifference(a *assembler, differ, slow *label) {
	loop := &label{}
	lengthOf(a, rdi, rax)
	lengthOf(a, rsi, rbx)
	a.move(rdx, rdi)
	a.op(opCmp, rsi, rdi)
	a.op(opCmov|opcode(below), rdx, rsi)
	a.immediate(opCmp, rdx, 256)
	a.jump(above, slow)
	a.loadConst(rcx, 0)
	a.mark(loop)
	a.move(r8, indexed(rax, rcx, 1, 0))
	a.move(r9, indexed(rbx, rcx, 1, 0))
	a.op(opCmp, r8, r9)
	a.jump(notEqual, differ)
	a.immediate(opAdd, rcx, heap.WordSize)
	a.op(opCmp, rcx, rdx)
	a.jump(below, loop)
}

func equalStrings(a *assembler, slow *label) {
	differ := &label{}
	firstDifference(a, differ, slow)
	a.op(opCmp, rdi, rsi)
	a.jump(notEqual, differ)
	returnConst(a, heap.True)
	a.mark(differ)
	returnConst(a, heap.False)
}

// compareStrings orders two strings. The zeros that pad the shorter one can take part, since no byte is less.
func compareStrings(a *assembler, slow *label) {
	differ, order := &label{}, &label{}
	firstDifference(a, differ, slow)
	a.op(opCmp, rdi, rsi)
	a.jump(notEqual, order)
	returnConst(a, heap.Int(0))
	a.mark(differ)
	// The first byte has to be the most significant.
	a.swapBytes(r8)
	a.swapBytes(r9)
	a.op(opCmp, r8, r9)
	a.mark(order)
	a.op(opSbb, rax, rax)
	a.op(opLea, rax, indexed(noReg, rax, 4, 3)) // -1 or 1, tagged
	a.ret()
}

// hash is MurmurHash3 of an integer or a string, in edi, as in package prim.
func hash(a *assembler, slow *label) {
	times := func(r reg, n uint32) {
		a.encode(0x69, r, r, 4)
		a.int32(int32(n))
	}
	rotate := func(s shift, r reg, n byte) {
		a.op(0xc1, reg(s), r)
		a.bytes(n)
	}
	mix := func() { // ecx
		times(rcx, 0xcc9e2d51)
		rotate(rol, rcx, 15)
		times(rcx, 0x1b873593)
		a.op(opXor&narrow, rdi, rcx)
		rotate(rol, rdi, 13)
		a.op(opLea&narrow, rdi, indexed(rdi, rdi, 4, 0xe6546b64-1<<32))
	}
	fold := func(n byte) {
		a.op(opMov&narrow, rcx, rdi)
		rotate(shr, rcx, n)
		a.op(opXor&narrow, rdi, rcx)
	}
	isInt := &label{}
	loop := &label{}
	done := &label{}
	finish := &label{}
	a.immediate(opCmp, rax, int64(heap.Int(0)))
	a.jump(lessEqual, slow)
	a.testBit(rsi)
	a.jump(notEqual, isInt)
	a.cmpByte(at(rsi, -heap.WordSize), byte(heap.StringTag))
	a.jump(notEqual, slow)
	a.shift(sar, rdi, 1)
	lengthOf(a, rdx, rsi)
	a.loadConst(rax, 0)
	a.mark(loop)
	a.op(opCmp, rax, rdx)
	a.jump(notBelow, done)
	a.op(opMov&narrow, rcx, indexed(rsi, rax, 1, 0))
	mix()
	a.immediate(opAdd, rax, 4)
	a.jump(always, loop)
	a.mark(done)
	a.op(opXor&narrow, rdi, rdx)
	a.jump(always, finish)

	a.mark(isInt)
	a.shift(sar, rdi, 1)
	a.move(rcx, rsi)
	for _, n := range []int{32, 31} {
		a.shift(sar, rsi, n)
		a.op(opXor, rcx, rsi)
	}
	mix()
	a.mark(finish)
	fold(16)
	times(rdi, 0x85ebca6b)
	fold(13)
	times(rdi, 0xc2b2ae35)
	fold(16)
	a.immediate(opAnd, rdi, 1<<30-1)
	a.op(opLea, rax, indexed(rdi, rdi, 1, 1))
	a.ret()
}
