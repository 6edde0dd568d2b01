package amd64

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/native"
)

// The parts of a listing, in order.
const (
	ownPart = iota
	mainPart
	libraryPart
	stubPart
	parts
)

func partOf(f *lambda.Function) int {
	switch {
	case f == nil:
		return stubPart
	case f.Index == 0:
		return mainPart
	case f.InLibrary():
		return libraryPart
	}
	return ownPart
}

// list disassembles the code, with the names of functions and source lines.
func (c *compiler) list(w io.Writer, functions []*lambda.Function) error {
	var texts [parts]bytes.Buffer
	out, names := &texts[stubPart], map[uint64]string{}
	var headed []*lambda.Function // what each name is of: the stubs come first
	for _, n := range c.notes {
		if n.line == nil {
			names[uint64(n.offset)] = n.name
			headed = append(headed, nil)
		}
	}
	copy(headed[len(headed)-len(functions):], functions)
	symbol := func(address uint64) (string, uint64) {
		if name := names[address]; name != "" {
			return name, address
		}
		return "", 0
	}
	notes, tables := c.notes, c.tables
	for at := int32(0); int(at) < len(c.code); {
		for ; len(notes) > 0 && notes[0].offset <= at; notes = notes[1:] {
			if n := notes[0]; n.line == nil {
				out, headed = &texts[partOf(headed[0])], headed[1:]
				fmt.Fprintf(out, "\n%s:\n", n.name)
			} else {
				fmt.Fprintf(out, "        ; %s:%d\n", n.line.File, n.line.Number)
			}
		}
		if len(tables) > 0 && tables[0][0] == at {
			fmt.Fprintf(out, "%6x  table of %d jumps\n", at, (tables[0][1]-at)/4)
			at, tables = tables[0][1], tables[1:]
			continue
		}
		in, err := x86asm.Decode(c.code[at:], 64)
		if err != nil {
			return fmt.Errorf("amd64: the code at %#x does not decode: %w", at, err)
		}
		if c.code[at] != 0xcc {
			fmt.Fprintf(out, "%6x  %s\n", at, c.text(in, int(at), symbol))
		}
		at += int32(in.Len)
	}
	for i := range texts {
		if _, err := texts[i].WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) text(in x86asm.Inst, at int, symbol x86asm.SymLookup) string {
	text := strings.ReplaceAll(x86asm.IntelSyntax(in, uint64(at), symbol), "qword ptr ", "")
	for _, arg := range in.Args {
		if m, ok := arg.(x86asm.Mem); ok && m.Base == x86asm.RIP {
			if offset := at + in.Len + int(int32(m.Disp)); offset < 0 {
				before, rest, _ := strings.Cut(text, "[")
				_, after, _ := strings.Cut(rest, "]")
				text = fmt.Sprintf("%s[static+%d]%s", before, offset+native.CodeOffset(c.image), after)
			}
		}
	}
	return text
}
