// Package amd64 compiles a lowered program to x86-64 code, for package native.
//
// It makes one pass over each function, choosing registers as it emits. A function
// sets up its frame only on the paths that need one. All registers are the caller's
// to save; R11 and XMM15 are scratch, and R15 is the heap's Young.
package amd64

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/program"
)

type compiler struct {
	linker
	stubs
	image   *heap.Image
	entries []label               // of each function
	words   map[int64]heap.Offset // constants that are read from memory
	listed  bool
}

// Compile returns the code for p. If listing is not nil, it gets the code as text.
func Compile(p *lower.Program, listing io.Writer) (*program.Program, error) {
	c := &compiler{image: p.Image, entries: make([]label, len(p.Functions)), words: map[int64]heap.Offset{}, listed: listing != nil}
	c.emitStubs()
	for _, f := range p.Functions {
		if err := c.compile(f); err != nil {
			return nil, err
		}
	}
	c.resolve(native.CodeOffset(p.Image))
	p.Link(func(f *lambda.Function) int { return int(c.entries[f.Index].offset) })
	result := &program.Program{Native: true, Code: c.code, Entry: c.start.offset, Static: p.Image, Frames: c.frames}
	if listing != nil {
		return result, c.list(listing)
	}
	return result, nil
}

// word returns a static word that holds n.
func (c *compiler) word(n int64) mem {
	if c.words[n] == 0 {
		c.words[n] = c.image.Word()
		c.image.Set(c.words[n], heap.Value(n))
	}
	return data(c.words[n])
}

// list disassembles the code, with the names of functions and source lines.
func (c *compiler) list(w io.Writer) error {
	out, names := bufio.NewWriter(w), map[uint64]string{}
	for _, n := range c.notes {
		if n.line == nil {
			names[uint64(n.offset)] = n.name
		}
	}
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
	return out.Flush()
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
