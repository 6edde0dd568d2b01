// Package amd64 compiles a lowered program to x86-64 code, for package native.
//
// There is no intermediate form below lambda. One walk over a function (function.go) selects
// instructions and allocates registers as it emits (regalloc.go), and reconciles the
// allocations where paths meet (edge.go). A frame is set up only on the paths that need one
// (frame.go). The linker then gives each jump its shortest form (link.go).
//
// All registers are the caller's to save. R11 and XMM15 are scratch, and R15 is the
// allocation pointer. The calling convention is in call.go.
package amd64

import (
	"io"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/program"
)

type compiler struct {
	linker
	stubs
	image       *heap.Image
	entries     []label               // of each function
	words       map[int64]heap.Offset // constants that are read from memory
	listed      bool
	spareBlocks []blockCode // recycled from one function to the next
}

// Compile returns the code for p. If listing is not nil, it gets the code as text.
func Compile(p *lower.Program, listing io.Writer) (*program.Program, error) {
	c := &compiler{
		image:   p.Image,
		entries: make([]label, len(p.Functions)),
		words:   map[int64]heap.Offset{},
		listed:  listing != nil,
	}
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
		return result, c.list(listing, p.Functions)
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
