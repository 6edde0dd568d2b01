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
	name, format, _ := strings.Cut(formats[w.Op], " ")
	parts := []string{name}
	add := func(format string, operand int) { parts = append(parts, fmt.Sprintf(format, operand)) }
	for _, letter := range format {
		n := map[rune]int{'a': int(w.A), 'b': int(w.B), 'c': int(w.C), 'B': int(int16(w.B)), 'C': int(int16(w.C)), 'N': int(w.N()), 'j': at + int(int16(w.C)), 'J': at + int(w.N())}[letter]
		switch letter {
		case 'a', 'b', 'c':
			add("r%d", n)
		case 'j', 'J':
			add("@%d", n)
		default:
			add("%d", n)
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
	if last := code[Size(code)-1]; w.Op >= Call1 && w.Op <= TailApply {
		add("@%d", at+int(last.N()))
		if w.Op < TailCall {
			add("-> r%d", int(last.A))
		}
	}
	return strings.Join(parts, " ")
}
