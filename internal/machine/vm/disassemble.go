package vm

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/graft/graft/internal/machine/prim"
)

// Bytes returns instructions as they are stored.
func Bytes(code []Word) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&code[0])), len(code)*8) }

// Table returns what follows the Switch that code starts with: the number of cases,
// the default jump, and each case's.
func Table(code []Word) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(&code[1])), 2*(len(code)-1))
}

// List returns the registers that follow the instruction which code starts with.
func List(code []Word) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(&code[1])), 4*(len(code)-1))
}

// Disassemble returns the text of the instruction that code starts with, which is
// word number at of the program.
func Disassemble(code []Word, at int) string {
	w := code[0]
	info := opInfos[w.Op]
	parts := []string{info.name}
	add := func(format string, operand int) { parts = append(parts, fmt.Sprintf(format, operand)) }
	for _, letter := range info.operands {
		switch letter {
		case 'a':
			add("r%d", int(w.A))
		case 'b':
			add("r%d", int(w.B))
		case 'c':
			add("r%d", int(w.C))
		case 'B':
			add("%d", int(int16(w.B)))
		case 'C':
			add("%d", int(int16(w.C)))
		case 'N':
			add("%d", int(w.N()))
		case 'j':
			add("@%d", at+int(int16(w.C)))
		case 'J':
			add("@%d", at+int(w.N()))
		}
	}
	registers := func(n uint16) {
		for _, r := range List(code)[:n] {
			add("r%d", int(r))
		}
	}
	switch w.Op {
	case Const64:
		add("%#x", *(*int)(unsafe.Pointer(&code[1])))
	case Get2:
		add("r%d", int(code[1].A))
		add("%d", int(code[1].C))
	case PrimF:
		parts = append(parts, prim.Table()[code[1].N()].Name)
	case Prim:
		parts = append(parts, prim.Table()[w.B].Name)
		registers(w.C)
	case Make:
		registers(w.C)
	case CallN, ApplyN:
		registers(w.A)
	case Switch, SwitchTag:
		table := Table(code)
		for _, jump := range table[2:][:table[0]] {
			add("@%d", at+int(jump))
		}
		add("else @%d", at+int(table[1]))
	}
	if info.flow == calls || info.flow == tailCalls {
		last := code[Size(code)-1]
		add("@%d", at+int(last.N()))
		if info.flow == calls {
			add("-> r%d", int(last.A))
		}
	}
	return strings.Join(parts, " ")
}
