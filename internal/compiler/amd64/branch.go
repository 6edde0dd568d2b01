package amd64

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// end compiles the end of b, and hands the register state on to its successors. The final jumps
// depend on which block comes next in the layout, so they are left to p.last.
func (e *emitter) end(b *lambda.Block, p *blockCode) {
	if b.Test != nil {
		e.note(b.Test.Line)
	}
	first := func(next *lambda.Block) { e.goTo(b.Edges[0].To, next) }
	switch b.End {
	case lambda.Return:
		e.assign(classOf(e.f.Result)[0], b.Arg)
		e.popFrame()
		e.ret()
	case lambda.Raise:
		e.assign(rax, b.Arg)
		raise(e.assembler)
	case lambda.TailCall:
		e.tailCall(b.Test)
	case lambda.Jump:
		p.exit, p.last = e.regState, first
		// A loop's header has its entry state already. A forward jump gets its moves when its target is reached.
		if b.Edges[0].To.Index <= b.Index {
			e.resolveEdge(b.Edges[0])
		}
		return
	case lambda.If:
		holds, floatEquality := e.test(b.Test)
		p.last = func(next *lambda.Block) { e.conditionalJump(b, holds, floatEquality, next) }
	case lambda.Switch:
		e.table(b)
	case lambda.Try:
		e.pushHandler(b.Edges[1].To)
		e.blocks[b.Edges[0].To.Index].entry = e.regState
		e.blocks[b.Edges[1].To.Index].entry = regState{hasFrame: true} // the handler finds everything in the frame
		p.last = first
		return
	case lambda.EndTry:
		e.popHandler(e.depths[b.Index] - 1)
		p.last = first
	default:
		e.trap()
	}
	// No edge is critical, so b is the only predecessor of each of these.
	for _, edge := range b.Edges {
		e.blocks[edge.To.Index].entry = e.regState
	}
}

// conditionalJump jumps to one of an If's targets. Equality of floats also tests the parity flag, which nan sets.
func (e *emitter) conditionalJump(b *lambda.Block, holds cond, floatEquality bool, next *lambda.Block) {
	then, otherwise := b.Edges[0].To, b.Edges[1].To
	if floatEquality && holds == equal {
		e.jump(parity, e.labelOf(otherwise))
	} else if floatEquality {
		e.jump(parity, e.labelOf(then))
	}
	// Fall through to the next block. If neither target is next, branch to the one that stays in the loop.
	if e.isNext(then, next) || !e.isNext(otherwise, next) && otherwise.Loop != nil && !then.In(otherwise.Loop) {
		then, otherwise = otherwise, then
		holds ^= 1 // negated
	}
	e.jump(holds, e.labelOf(then))
	e.goTo(otherwise, next)
}

// The condition codes of the comparisons, after cmp and after ucomisd.
var (
	integerConds = [...]cond{
		lambda.Eq: equal, lambda.Ne: notEqual, lambda.Lt: less, lambda.Ge: notLess,
		lambda.Gt: greater, lambda.Le: lessEqual, lambda.Below: below,
	}
	floatConds = [...]cond{lambda.Eq: equal, lambda.Ne: notEqual, lambda.Ge: notBelow, lambda.Gt: above}
)

// test sets the flags, and returns the condition under which in holds.
func (e *emitter) test(in *lambda.Instr) (holds cond, floatEquality bool) {
	a, op := in.Args[0], in.Op
	switch op {
	case lambda.IsInt:
		e.testBit(e.useOrMemory(a))
		return notEqual, false
	case lambda.HasTag: // the tag is the low byte of the header
		e.cmpByte(e.field(a, -1), byte(in.Aux))
		return equal, false
	}
	b := in.Args[1]
	if in.Kind == lambda.Float {
		// nan sets the flags as "below" and "equal" do, so only > and >= come out false for it.
		if op == lambda.Lt || op == lambda.Le {
			a, b = b, a
			op = op.Swapped()
		}
		e.op(opUcomisd, e.use(a), e.useOrMemory(b))
		return floatConds[op], op.IsEquality()
	}
	if n, ok := immediateOf(b); ok {
		e.immediate(opCmp, e.useOrMemory(a), n)
	} else {
		e.op(opCmp, e.use(a), e.useOrMemory(b))
	}
	return integerConds[op], false
}

// table jumps through a table of distances, which follows the function.
func (e *emitter) table(b *lambda.Block) {
	// The index is tagged unless it is a tag, and steps through the table accordingly.
	step, low := int64(1), b.Values[0]
	var index reg
	if b.Test != nil {
		header := e.field(b.Test.Args[0], -1)
		index = e.allocateReg(lambda.Int, noReg)
		e.op(opMovzxb, index, header)
	} else {
		index = e.use(b.Arg)
		step = 2
		low = int64(heap.Int(int(low)))
	}
	target, table := e.allocateReg(lambda.Int, noReg), &label{}
	if len(b.Edges) > len(b.Values) {
		// There is a default. One unsigned comparison checks both bounds.
		e.op(opLea, target, at(index, int(-low)))
		e.immediate(opCmp, target, step*int64(len(b.Values)))
		e.jump(notBelow, e.labelOf(b.Edges[len(b.Values)].To))
		index, low = target, 0
	}
	e.op(opLea, r11, codeAt(table))
	e.op(opMovsxd, target, indexed(r11, index, uint8(4/step), int(-low*4/step)))
	e.op(opAdd, r11, target)
	e.jumpTo(r11)
	e.slow.mark(table)
	for i := range b.Values {
		e.slow.add(fixup{kind: entryFixup, label: e.labelOf(b.Edges[i].To), trailing: uint8(min(i, 1))})
		e.slow.int32(0)
	}
}
