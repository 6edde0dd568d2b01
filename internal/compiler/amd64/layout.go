package amd64

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// layOut puts the blocks' code in order and adds their final jumps. A block that only jumps
// is left out, and its label becomes an alias of its target's.
func (e *emitter) layOut(order []*lambda.Block) []*assembler {
	order = slices.DeleteFunc(order, func(b *lambda.Block) bool {
		p := &e.blocks[b.Index]
		if b == e.f.Entry || b.IsHeader() || b.End != lambda.Jump {
			return false
		}
		if len(p.code) > 0 || slices.ContainsFunc(p.fixups, func(it fixup) bool { return it.kind != noteFixup }) {
			return false
		}
		p.label.alias = e.labelOf(b.Edges[0].To)
		return true
	})
	start := &assembler{}
	start.mark(&e.entries[e.f.Index])
	if e.listed && e.f.Line != nil {
		start.add(fixup{kind: noteFixup, line: e.f.Line})
	}
	all := []*assembler{start}
	for i, b := range order {
		p, before := &e.blocks[b.Index], all[len(all)-1]
		// Align the top of a loop that makes no call.
		if b.Loop != nil && !b.Cold() && !e.loops[b.Loop.Index].calls && !order[i-1].In(b.Loop) {
			before.add(fixup{kind: alignFixup})
		}
		before.mark(p.label)
		var next *lambda.Block
		if i+1 < len(order) {
			next = order[i+1]
		}
		e.assembler = &p.assembler
		if p.last != nil {
			p.last(next)
		}
		all = append(all, e.assembler)
	}
	return append(all, e.slow)
}

func (e *emitter) labelOf(b *lambda.Block) *label { return e.blocks[b.Index].label }

// isNext reports whether going to b is going on with next.
func (e *emitter) isNext(b, next *lambda.Block) bool {
	return next != nil && e.labelOf(b).final() == e.labelOf(next)
}

func (e *emitter) goTo(b, next *lambda.Block) {
	if !e.isNext(b, next) {
		e.jump(always, e.labelOf(b))
	}
}

// outOfLine branches, if c holds, to code after the function's end, which then jumps back.
// That code must leave the register state as it is.
func (e *emitter) outOfLine(c cond, code func(back *label)) {
	away := &label{}
	back := &label{}
	here := e.assembler
	e.jump(c, away)
	e.mark(back)
	e.assembler = e.slow
	e.mark(away)
	code(back)
	e.jump(always, back)
	e.assembler = here
}
