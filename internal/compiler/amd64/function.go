package amd64

import (
	"math"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/native"
)

// An emitter compiles one function. Its frame has a slot for each variable that may
// leave its register, and then two for each handler.
type emitter struct {
	*compiler
	*assembler
	state
	f    *lambda.Function
	live *lower.Liveness

	slots   []int32
	spilled []bool // the variables that have a slot
	again   bool   // one more turned out to need it
	// size is that of the frame in words, and handlers the first of theirs.
	size, handlers int
	depths         []int
	calls          bool // so the stack can overflow

	hints   []reg
	flowsTo []*lambda.Var
	loops   []loop // for each header
	pieces  []piece
	slow    *assembler // code for rare events, which goes last

	block   *lambda.Block
	index   int
	values  []*lambda.Var // has the live variables, among others
	locked  regSet
	avoided regSet // those that the current loop's parameters are in
	// reserved is the room that is left of an allocation for several blocks.
	reserved int
	line     *ast.Line
}

// A piece is the code of a block.
type piece struct {
	assembler
	label *label
	entry state
	exit  state
	// last emits what ends the block, once it is known which block follows.
	last func(next *lambda.Block)
}

// A loop tells how the variables are used in one, outside its cold blocks.
type loop struct {
	uses  map[*lambda.Var]int
	calls bool
}

func (c *compiler) compile(f *lambda.Function) error {
	e := &emitter{compiler: c, f: f, live: lower.Live(f), spilled: make([]bool, f.Vars), flowsTo: lower.FlowsTo(f)}
	var deepest int
	e.depths, deepest = lower.TryDepths(f)
	e.survey()
	order := lower.Layout(f)
	for e.again = true; e.again; {
		e.again = false
		e.slots, e.handlers = e.live.Slots(f, func(v *lambda.Var) bool { return e.spilled[v.ID] })
		e.size = e.handlers + 2*deepest
		if e.size > math.MaxUint16-native.FrameSlots {
			return ast.Errorf(ast.Loc{}, "The function %s needs a frame of more than %d words, which is the limit.", f.Name, math.MaxUint16-native.FrameSlots)
		}
		e.emit()
	}
	c.function(f.Name, e.arrange(order))
	return nil
}

// survey finds the variables that live across calls or into handlers, and what the loops do.
func (e *emitter) survey() {
	e.loops = make([]loop, len(e.f.Blocks))
	for _, b := range e.f.Blocks {
		e.enter(b)
		for i, in := range b.Code {
			if in.Op.IsCall() || in.Op == lambda.Caught {
				e.calls = e.calls || in.Op.CallsFunction()
				for _, v := range e.liveAfter(i) {
					e.spilled[v.ID] = true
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
		for header, weight := b.Loop, 1; header != nil && !b.Cold() && weight < 1<<12; header, weight = header.Outer, 4*weight {
			l := &e.loops[header.Index]
			l.calls = l.calls || calls
			b.AllOperands(func(v **lambda.Var) { l.uses[*v] += weight })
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
	e.spare = slices.Grow(e.spare, len(e.f.Blocks))
	e.pieces, e.slow = e.spare[:len(e.f.Blocks)], &assembler{}
	for i := range e.pieces {
		p := &e.pieces[i]
		*p = piece{assembler: assembler{p.code[:0], p.items[:0]}, label: &label{}}
	}
	e.findHints()
	for _, b := range e.f.Blocks {
		p := &e.pieces[b.Index]
		e.locked = 0
		e.avoided = 0
		e.reserved = 0
		e.line = nil
		e.enter(b)
		switch {
		case b == e.f.Entry:
			e.assembler = &p.assembler
			e.receive()
		case b.Preds[0].From.End == lambda.Jump:
			e.join(b)
		default:
			e.state = p.entry
		}
		p.entry, e.assembler = e.state, &p.assembler
		for r, v := range e.holds {
			if v != nil && !e.live.After(b, -1, v) {
				e.holds[r] = nil
			}
		}
		for i := 0; b.Loop != nil && i < len(b.Loop.Params); i++ {
			if r := e.hints[b.Loop.Params[i].ID]; r != noReg {
				e.avoided |= r.set()
			}
		}
		for i, in := range b.Code {
			e.index, e.locked = i, 0
			e.note(in.Line)
			e.instr(in)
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
		e.add(item{kind: noteItem, line: line})
		e.line = line
	}
}

// findHints notes the register in which each variable is first passed or returned.
func (e *emitter) findHints() {
	e.hints = slices.Repeat([]reg{noReg}, int(e.f.Vars))
	want := func(v *lambda.Var, place operand) {
		if r, ok := place.(reg); ok && v.Const == nil {
			e.hints[v.ID] = r
		}
	}
	call := func(in *lambda.Instr) {
		if in.Op.CallsFunction() {
			for i, place := range argumentPlaces(in) {
				want(in.Args[i], place)
			}
		}
	}
	for _, b := range slices.Backward(e.f.Blocks) {
		switch b.End {
		case lambda.Return, lambda.Raise:
			want(b.Arg, classOf(b.Arg.Kind)[0])
		case lambda.TailCall:
			call(b.Test)
		}
		for _, in := range slices.Backward(b.Code) {
			call(in)
		}
	}
}

// arrange ends the blocks and puts them in order, without those that only jump.
func (e *emitter) arrange(order []*lambda.Block) []*assembler {
	order = slices.DeleteFunc(order, func(b *lambda.Block) bool {
		p := &e.pieces[b.Index]
		if b == e.f.Entry || b.IsHeader() || b.End != lambda.Jump || len(p.code) > 0 || slices.ContainsFunc(p.items, func(it item) bool { return it.kind != noteItem }) {
			return false
		}
		p.label.same = e.labelOf(b.Edges[0].To)
		return true
	})
	start := &assembler{}
	start.mark(&e.entries[e.f.Index])
	if e.listed && e.f.Line != nil {
		start.add(item{kind: noteItem, line: e.f.Line})
	}
	all := []*assembler{start}
	for i, b := range order {
		p, before := &e.pieces[b.Index], all[len(all)-1]
		if b.Loop != nil && !b.Cold() && !e.loops[b.Loop.Index].calls && !order[i-1].In(b.Loop) {
			before.add(item{kind: alignItem})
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

func (e *emitter) labelOf(b *lambda.Block) *label { return e.pieces[b.Index].label }

// isNext reports whether going to b is going on with next.
func (e *emitter) isNext(b, next *lambda.Block) bool {
	return next != nil && e.labelOf(b).final() == e.labelOf(next)
}

func (e *emitter) goTo(b, next *lambda.Block) {
	if !e.isNext(b, next) {
		e.jump(always, e.labelOf(b))
	}
}

// safepoint tells the collector where the values are that are live after instruction i.
func (e *emitter) safepoint(i, allocated int) {
	frame := []uint16{native.FrameAllocated: uint16(allocated), native.FrameRegisters: 0}
	if e.framed {
		frame[native.FrameWords] = uint16(e.size)
	}
	for _, v := range e.liveAfter(i) {
		if !v.Kind.Traced() {
			continue
		}
		if r := e.find(v); r != noReg {
			frame[native.FrameRegisters] |= uint16(r.set())
		}
		if e.isSaved(v) {
			frame = append(frame, uint16(e.slots[v.ID]))
		}
	}
	e.add(item{kind: safepointItem, frame: frame})
}

// rarely jumps to code that is out of the way if c holds, and comes back.
func (e *emitter) rarely(c cond, code func(back *label)) {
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
