// Package bytecode compiles a lowered program for the machine of package vm.
//
// The machine has a register for each variable that is live, so nothing is spilled. For each
// function, constants that cannot be immediate operands are put into variables (operands.go),
// [lower.Liveness.Slots] assigns the registers, and one walk emits the blocks. It fuses some
// common sequences into one instruction. Jumps and calls are patched when their targets are known.
//
// A call copies its arguments to the first registers of the callee's window, which starts
// one word after the caller's. A tail call moves them to the start of the caller's own. At
// each call and allocation, a safepoint lists the registers that the collector has to scan.
package bytecode

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/vm"
)

// Options configures a compilation.
type Options struct {
	// Offset is the size of the code that the machine has loaded before.
	Offset int
	// Poll lets loops and calls be interrupted.
	Poll bool
	// Listing, if set, gets the code as text, with constants and source lines.
	Listing io.Writer
}

type compiler struct {
	Options
	code    []vm.Word
	frames  program.Frames
	entries []int                         // the first word of each function
	calls   []reference[*lambda.Function] // to be patched
	notes   map[int]string                // what the listing says before an instruction
	remarks map[int]string                // and after it
	line    *ast.Line
}

// A reference is an operand to be patched: the word at gets the distance from the word from to a target.
type reference[T any] struct {
	from, at int
	to       T
}

// Compile returns the bytecode for p.
func Compile(p *lower.Program, options Options) (*program.Program, error) {
	c := &compiler{Options: options}
	if c.Listing != nil {
		c.notes, c.remarks = map[int]string{}, map[int]string{}
	}
	if c.Offset == 0 {
		c.code = vm.Prologue()
	}
	for _, f := range p.Functions {
		c.entries = append(c.entries, len(c.code))
		if err := c.function(f); err != nil {
			return nil, err
		}
	}
	for _, r := range c.calls {
		setN(&c.code[r.at], c.entries[r.to.Index]-r.from)
	}
	p.Link(func(f *lambda.Function) int { return c.offset(c.entries[f.Index]) })
	entry := int32(c.offset(c.entries[0]))
	result := &program.Program{Code: vm.Bytes(c.code), Entry: entry, Static: p.Image, Frames: c.frames}
	if c.Listing != nil {
		return result, c.list(p.Functions)
	}
	return result, nil
}

// offset returns the place of a word in the machine's code.
func (c *compiler) offset(word int) int { return c.Offset + word*heap.WordSize }

func setN(w *vm.Word, n int) { w.B, w.C = uint16(n), uint16(n>>16) }

// list writes the program's own functions, then main, and then the library's.
func (c *compiler) list(functions []*lambda.Function) error {
	own, rest := []int{}, []int{0}
	for _, f := range functions[1:] {
		if f.InLibrary() {
			rest = append(rest, f.Index)
		} else {
			own = append(own, f.Index)
		}
	}
	out := bufio.NewWriter(c.Listing)
	bounds := append(slices.Clip(c.entries), len(c.code))
	for _, i := range append(own, rest...) {
		for at := bounds[i]; at < bounds[i+1]; at += vm.Size(c.code[at:]) {
			number := c.offset(at) / heap.WordSize
			fmt.Fprintf(out, "%s%6d  %s%s\n", c.notes[at], number, vm.Disassemble(c.code[at:], number), c.remarks[at])
		}
	}
	return out.Flush()
}

// note tells the listing of the source line of the next instruction.
func (c *compiler) note(line *ast.Line) {
	if c.Listing != nil && line != nil && (c.line == nil || *line != *c.line) {
		c.notes[len(c.code)] += fmt.Sprintf("        ; %s:%d\n", line.File, line.Number)
		c.line = line
	}
}

// remark comments on the next instruction in the listing.
func (c *compiler) remark(text func() string) {
	if c.Listing != nil {
		c.remarks[len(c.code)] = "  ; " + text()
	}
}
