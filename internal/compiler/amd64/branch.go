package amd64

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// end compiles the end of b, but for the jumps that depend on the order of the blocks.
func (e *emitter) end(b *lambda.Block, p *piece) {
	if b.Test != nil {
		e.note(b.Test.Line)
	}
	first := func(next *lambda.Block) { e.goTo(b.Edges[0].To, next) }
	switch b.End {
	case lambda.Return:
		e.assign(classOf(e.f.Result)[0], b.Arg)
		e.unframe()
		e.ret()
	case lambda.Raise:
		e.assign(rax, b.Arg)
		raise(e.assembler)
	case lambda.TailCall:
		e.tailCall(b.Test)
	case lambda.Jump:
		p.exit, p.last = e.state, first
		if b.Edges[0].To.Index <= b.Index {
			e.transfer(b.Edges[0])
		}
		return
	case lambda.If:
		holds, floatEquality := e.test(b.Test)
		p.last = func(next *lambda.Block) { e.choose(b, holds, floatEquality, next) }
	case lambda.Switch:
		e.table(b)
	case lambda.Try:
		e.pushHandler(b.Edges[1].To)
		e.pieces[b.Edges[0].To.Index].entry, e.pieces[b.Edges[1].To.Index].entry, p.last = e.state, state{framed: true}, first
		return
	case lambda.EndTry:
		e.popHandler(e.depths[b.Index] - 1)
		p.last = first
	default:
		e.trap()
	}
	for _, edge := range b.Edges {
		e.pieces[edge.To.Index].entry = e.state
	}
}

// choose jumps to one of an If's targets. Equality of floats also needs them to be ordered.
func (e *emitter) choose(b *lambda.Block, holds cond, floatEquality bool, next *lambda.Block) {
	then, otherwise := b.Edges[0].To, b.Edges[1].To
	if floatEquality && holds == equal {
		e.jump(parity, e.labelOf(otherwise))
	} else if floatEquality {
		e.jump(parity, e.labelOf(then))
	}
	if e.isNext(then, next) || !e.isNext(otherwise, next) && otherwise.Loop != nil && !then.In(otherwise.Loop) {
		then, otherwise, holds = otherwise, then, holds^1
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
		e.testBit(e.source(a))
		return notEqual, false
	case lambda.HasTag:
		e.cmpByte(e.field(a, -1), byte(in.Aux))
		return equal, false
	}
	b := in.Args[1]
	if in.Kind == lambda.Float {
		// Only "above" is false of nan.
		if op == lambda.Lt || op == lambda.Le {
			a, b, op = b, a, op.Swapped()
		}
		e.op(opUcomisd, e.use(a), e.source(b))
		return floatConds[op], op.IsEquality()
	}
	if n, ok := immediateOf(b); ok {
		e.immediate(opCmp, e.source(a), n)
	} else {
		e.op(opCmp, e.use(a), e.source(b))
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
		index = e.take(lambda.Int, noReg)
		e.op(opMovzxb, index, header)
	} else {
		index, step, low = e.use(b.Arg), 2, int64(heap.Int(int(low)))
	}
	target, table := e.take(lambda.Int, noReg), &label{}
	if len(b.Edges) > len(b.Values) {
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
		e.slow.add(item{kind: entryItem, label: e.labelOf(b.Edges[i].To), trailing: uint8(min(i, 1))})
		e.slow.int32(0)
	}
}
