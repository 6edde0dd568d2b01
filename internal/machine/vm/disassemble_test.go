package vm

import (
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine/prim"
)

func TestEveryOpcodeDisassembles(t *testing.T) {
	seen := map[string]Op{}
	for op := range ops {
		code := append([]Word{{op, 1, 2, 3}}, make([]Word, 8)...)
		name, operands := opInfos[op].name, opInfos[op].operands
		if other, taken := seen[name]; taken || name == "" {
			t.Errorf("opcode %d is named %q, as is %d", op, name, other)
		}
		seen[name] = op
		// It reads no further than its size.
		size := Size(code)
		words := strings.Fields(Disassemble(code[:size:size], 100))
		if words[0] != name || len(words) <= len(operands) || strings.Trim(operands, "abcBCNjJ") != "" {
			t.Errorf("%q is shown as %q", name+" "+operands, words)
		}
	}
}

func TestOperands(t *testing.T) {
	const minusTwo = 0xfffe
	compare, _ := prim.Find("caml_compare")
	for want, code := range map[string][]Word{
		"add r1 r2 r3":                    {{Add, 1, 2, 3}},
		"addi r1 r2 -2":                   {{AddI, 1, 2, minusTwo}},
		"const r1 65539":                  {{Const, 1, 3, 1}},
		"ifeqi r1 -2 @98":                 {{IfEqI, 1, minusTwo, minusTwo}},
		"jump @98":                        {{Jump, 0, minusTwo, 0xffff}},
		"make r1 7 r2 r3 r4 r5 r6":        {{Make, 1, 7, 5}, {2, 3, 4, 5}, {6, 0, 0, 0}},
		"prim r1 caml_compare r4 r5":      {{Prim, 1, uint16(compare), 2}, {4, 5, 0, 0}},
		"call2 r1 r2 @110 -> r3":          {{Call2, 1, 2, 0}, {9, 3, 10, 0}},
		"switch r1 1 @104 @105 else @103": {{Switch, 1, 1, 0}, {2, 0, 3, 0}, {4, 0, 5, 0}},
	} {
		if got := Disassemble(code, 100); got != want || Size(code) != len(code) {
			t.Errorf("got %q in %d words, want %q in %d", got, Size(code), want, len(code))
		}
	}
}
