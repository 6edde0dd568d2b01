package amd64

import (
	"math"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/native"
)

// A function is compiled in three steps. analyze finds the variables that are live across a call
// or into a handler, which surely need a slot in the frame, and weighs the uses in each loop.
// emit compiles each block into a buffer of its own, predecessors first. layOut puts the buffers
// in their final order, and adds the jumps between them.
//
// The frame's size is part of the code, but only emit finds out which other variables get
// spilled for lack of registers. If it finds any, its code is thrown away, slots are assigned
// again, and it runs once more.

// An emitter compiles one function. It embeds the buffer that it is writing to, and the register state there.
type emitter struct {
	*compiler
	*assembler
	regState
	f    *lambda.Function
	live *lower.Liveness

	slots     []int32 // each variable's slot in the frame, or -1
	needsSlot []bool  // the variables that are to have one
	retry     bool    // one more turned out to need one
	frameSize int     // of the frame, in words
	handlers  int     // the first slot for saved handlers
	depths    []int   // how many trys each block is in
	calls     bool    // it calls a function, so the stack can overflow

	hints   []reg         // the register that each variable had best be in, or noReg
	flowsTo []*lambda.Var // see lower.FlowsTo
	loops   []loop        // for each header
	blocks  []blockCode   // for each block
	slow    *assembler    // code for rare events, which goes last

	block   *lambda.Block
	index   int           // of the instruction in block
	values  []*lambda.Var // the live variables, and dead ones that liveAfter has yet to remove
	locked  regSet        // those that the current instruction uses
	avoided regSet        // those that the current loop's parameters are in
	// heapReserved is how many words are left of a combined allocation.
	heapReserved int
	line         *ast.Line
}

// A blockCode is the code of a block.
type blockCode struct {
	assembler
	label *label
	entry regState
	exit  regState // if it ends in a Jump
	// last emits what ends the block, once it is known which block follows.
	last func(next *lambda.Block)
}

// A loop tells how the variables are used in one, outside its cold blocks.
type loop struct {
	uses  map[*lambda.Var]int // a use in an inner loop counts four times for each level
	calls bool
}

func (c *compiler) compile(f *lambda.Function) error {
	e := &emitter{compiler: c, f: f, live: lower.Live(f), flowsTo: lower.FlowsTo(f)}
	e.needsSlot = make([]bool, f.Vars)
	var deepest int
	e.depths, deepest = lower.TryDepths(f)
	e.analyze()
	order := lower.Layout(f)
	// Each retry gives more variables a slot, so this ends.
	for e.retry = true; e.retry; {
		e.retry = false
		e.slots, e.handlers = e.live.Slots(f, func(v *lambda.Var) bool { return e.needsSlot[v.ID] })
		e.frameSize = e.handlers + 2*deepest
		if e.frameSize > math.MaxUint16-native.FrameSlots {
			return ast.Errorf(ast.Loc{}, "The function %s needs a frame of more than %d words, which is the limit.",
				f.Name, math.MaxUint16-native.FrameSlots)
		}
		e.emit()
	}
	c.function(f.Name, e.layOut(order))
	return nil
}

// analyze finds the variables that live across calls or into handlers, and what the loops do.
func (e *emitter) analyze() {
	e.loops = make([]loop, len(e.f.Blocks))
	for _, b := range e.f.Blocks {
		e.enter(b)
		for i, in := range b.Code {
			if in.Op.IsCall() || in.Op == lambda.Caught {
				e.calls = e.calls || in.Op.CallsFunction()
				for _, v := range e.liveAfter(i) {
					e.needsSlot[v.ID] = true
				}
			}
			if in.Dst != nil {
				e.values = append(e.values, in.Dst)
			}
		}
		if b.IsHeader() {
			e.loops[b.Index].uses = map[*lambda.Var]int{}
		}
		calls := slices.ContainsFunc(b.Code, func(in *lambda.Instr) bool { return in.Op.IsCall() })
		weight := 1
		for header := b.Loop; header != nil && !b.Cold() && weight < 1<<12; header = header.Outer {
			l := &e.loops[header.Index]
			l.calls = l.calls || calls
			b.AllOperands(func(v **lambda.Var) { l.uses[*v] += weight })
			weight *= 4
		}
	}

	e.live.Reset()
}

// enter starts following the live variables through b.
func (e *emitter) enter(b *lambda.Block) {
	e.block, e.index = b, -1
	e.live.Enter(b)
	e.values = append(append(e.values[:0], e.live.In[b.Index]...), b.Params...)
	if b == e.f.Entry {
		e.values = append(e.values, e.f.Params...)
	}
}

// liveAfter lists the variables that are needed after instruction i, but for its result.
func (e *emitter) liveAfter(i int) []*lambda.Var {
	e.values = slices.DeleteFunc(e.values, func(v *lambda.Var) bool { return !e.live.After(e.block, i, v) })
	return e.values
}

// emit compiles the blocks, each after those that lead to it.
func (e *emitter) emit() {
	e.spareBlocks = slices.Grow(e.spareBlocks, len(e.f.Blocks))
	e.blocks = e.spareBlocks[:len(e.f.Blocks)]
	e.slow = &assembler{}
	for i := range e.blocks {
		p := &e.blocks[i]
		*p = blockCode{assembler: assembler{p.code[:0], p.fixups[:0]}, label: &label{}}
	}
	e.findHints()
	for _, b := range e.f.Blocks {
		p := &e.blocks[b.Index]
		e.locked = 0
		e.avoided = 0
		e.heapReserved = 0
		e.line = nil
		e.enter(b)
		switch {
		case b == e.f.Entry:
			e.assembler = &p.assembler
			e.receiveParams()
		case b.Preds[0].From.End == lambda.Jump:
			e.startJoin(b)
		default: // its only predecessor has set its state
			e.regState = p.entry
		}
		p.entry, e.assembler = e.regState, &p.assembler
		// Free the registers of the variables that are dead on this path.
		for r, v := range e.holds {
			if v != nil && !e.live.After(b, -1, v) {
				e.holds[r] = nil
			}
		}
		// Keep temporaries out of the registers that the back edge will have to fill.
		for i := 0; b.Loop != nil && i < len(b.Loop.Params); i++ {
			if r := e.hints[b.Loop.Params[i].ID]; r != noReg {
				e.avoided |= r.set()
			}
		}
		for i, in := range b.Code {
			e.index, e.locked = i, 0
			e.note(in.Line)
			e.instr(in)
			// Free the registers of the operands that die here, and that of a result with no use.
			e.release(in.Args...)
			if in.Dst != nil {
				e.values = append(e.values, in.Dst)
				e.release(in.Dst)
			}
		}
		e.index, e.locked = len(b.Code), 0
		e.end(b, p)
	}
	e.live.Reset()
}

func (e *emitter) note(line *ast.Line) {
	if e.listed && line != nil && (e.line == nil || *line != *e.line) {
		e.add(fixup{kind: noteFixup, line: line})
		e.line = line
	}
}
