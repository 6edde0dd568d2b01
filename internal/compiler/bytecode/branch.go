package bytecode

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/vm"
)

// hasMoves reports whether a jump has anything to copy.
func (e *emitter) hasMoves(edge lambda.Edge) bool {
	for i, v := range edge.Args {
		if v.Const != nil || e.reg(v) != e.reg(edge.To.Params[i]) {
			return true
		}
	}
	return false
}

// skipEmpty returns the block that a jump to b ends up in, past those that need no code.
func (e *emitter) skipEmpty(b *lambda.Block) *lambda.Block {
	for len(b.Code) == 0 && b.End == lambda.Jump && !b.IsHeader() && !e.hasMoves(b.Edges[0]) {
		b = b.Edges[0].To
	}
	return b
}

func (e *emitter) jumpTo(op vm.Op, a uint16, to *lambda.Block) {
	e.jumps = append(e.jumps, reference[*lambda.Block]{len(e.code), len(e.code), e.skipEmpty(to)})
	e.emit(op, a, 0, 0)
}

// goTo ends the block by going to another. If that is only a test or a return, it is copied
// here, which saves a dispatch in each iteration of a loop.
func (e *emitter) goTo(to *lambda.Block) {
	to = e.skipEmpty(to)
	switch {
	case to == e.next:
	case len(to.Code) == 0 && to.End == lambda.If && to != e.block && !e.Poll:
		e.block = to
		e.branch(to, true)
	case len(to.Code) == 0 && to.End == lambda.Return:
		e.end(to)
	default:
		e.jumpTo(vm.Jump, 0, to)
	}
}

func (e *emitter) branchTo(op vm.Op, a, b uint16, to *lambda.Block) {
	if e.longBranches {
		// If taken, the branch lands on a long jump; if not, a jump skips that.
		e.emit(op, a, b, 2)
		e.emitN(vm.Jump, 0, 2)
		e.jumpTo(vm.Jump, 0, to)
		return
	}
	e.branches = append(e.branches, reference[*lambda.Block]{len(e.code), len(e.code), e.skipEmpty(to)})
	e.emit(op, a, b, 0)
}

// branch emits b's If. isCopy tells that it stands in for a jump to b; its own targets are
// then not copied in turn, which might never end.
func (e *emitter) branch(b *lambda.Block, isCopy bool) {
	then, otherwise := e.skipEmpty(b.Edges[0].To), e.skipEmpty(b.Edges[1].To)
	// Fall through to the next block. If neither target is next, branch to the one that stays in the loop.
	negate := then == e.next || otherwise != e.next && otherwise.Loop != nil && !then.In(otherwise.Loop)
	if negate {
		then, otherwise = otherwise, then
	}
	e.note(b.Test.Line)
	op, x, y := e.test(b.Test, negate)
	e.branchTo(op, x, y, then)
	if !isCopy {
		e.goTo(otherwise)
	} else if otherwise != e.next {
		e.jumpTo(vm.Jump, 0, otherwise)
	}
}

// test returns the branch that is taken if a test holds, or if it does not.
func (e *emitter) test(in *lambda.Instr, negate bool) (_ vm.Op, a, b uint16) {
	pick := func(holds, fails vm.Op) vm.Op {
		if negate {
			return fails
		}
		return holds
	}
	a, op := e.reg(in.Args[0]), in.Op
	switch op {
	case lambda.IsInt:
		return pick(vm.IfInt, vm.IfBlock), a, 0
	case lambda.HasTag:
		return pick(vm.IfTag, vm.IfNotTag), a, uint16(in.Aux)
	case lambda.Below:
		return pick(vm.IfBelow, vm.IfNotBelow), a, e.reg(in.Args[1])
	}
	// A comparison of floats has no negation among the six, because of nan.
	if negate && in.Kind != lambda.Float {
		op = op.Negated()
	}
	if n, ok := in.Args[1].Int(); ok {
		return immediateBranches[op], a, uint16(2*n + 1)
	}
	opcodes, a, b := ordered(op, a, e.reg(in.Args[1]))
	if in.Kind == lambda.Float {
		return pick(opcodes.branchFloat, opcodes.branchUnlessFloat), a, b
	}
	return opcodes.branch, a, b
}

// ordered returns the opcodes for a comparison of two registers, and those in the order to
// give them. The machine has no > or >= of registers.
func ordered(op lambda.Op, a, b uint16) (_ comparison, first, second uint16) {
	if op == lambda.Gt || op == lambda.Ge {
		return comparisonOpcodes[op.Swapped()], b, a
	}
	return comparisonOpcodes[op], a, b
}

// parallelMove copies values to registers, all at once.
func (e *emitter) parallelMove(values []*lambda.Var, register func(i int) uint16) {
	var moves []lower.Move[uint16]
	for i, v := range values {
		if v.Const == nil {
			moves = append(moves, lower.Move[uint16]{To: register(i), From: e.reg(v)})
		}
	}
	scratch := func(uint16) uint16 { return e.scratch }
	lower.ParallelMove(moves, scratch, func(to, from uint16) { e.emit(vm.Move, to, from, 0) })
	// Constants come last, when the registers that they overwrite have been read.
	for i, v := range values {
		if v.Const != nil {
			e.constant(register(i), v)
		}
	}
}

// handlerRegister returns where the try that is depth deep saves the handler around it.
func (e *emitter) handlerRegister(depth int) uint16 { return e.scratch + 1 + 2*uint16(depth) }

func (e *emitter) end(b *lambda.Block) {
	switch b.End {
	case lambda.Return:
		if isSmall(b.Arg) {
			e.emitN(vm.ReturnConst, 0, int(2*b.Arg.Const.Int+1))
		} else {
			e.emit(vm.Return, e.reg(b.Arg), 0, 0)
		}
	case lambda.Raise:
		e.emit(vm.Raise, e.reg(b.Arg), 0, 0)
	case lambda.Jump:
		e.parallelMove(b.Edges[0].Args, func(i int) uint16 { return e.reg(b.Edges[0].To.Params[i]) })
		e.goTo(b.Edges[0].To)
	case lambda.If:
		e.branch(b, false)
	case lambda.Switch:
		e.table(b)
	case lambda.Try:
		e.jumpTo(vm.Try, e.handlerRegister(e.depths[b.Index]), b.Edges[1].To)
		e.goTo(b.Edges[0].To)
	case lambda.EndTry:
		e.emit(vm.EndTry, e.handlerRegister(e.depths[b.Index]-1), 0, 0)
		e.goTo(b.Edges[0].To)
	case lambda.TailCall:
		e.note(b.Test.Line)
		e.parallelMove(b.Test.Args, func(i int) uint16 { return uint16(i) })
		start, op := len(e.code), vm.TailApply
		if b.Test.Op == lambda.CallDirect {
			op = vm.TailCall
		}
		e.callee(b.Test)
		e.emit(op, uint16(len(b.Test.Args)-1), 0, 0)
		e.finishCall(start, b.Test, 0)
	default:
		e.emit(vm.Halt, 0, 0, 0)
	}
}

func (e *emitter) table(b *lambda.Block) {
	start := len(e.code)
	if b.Test != nil {
		e.emitN(vm.SwitchTag, e.reg(b.Test.Args[0]), int(b.Values[0]))
	} else {
		e.emitN(vm.Switch, e.reg(b.Arg), int(2*b.Values[0]+1))
	}
	// The table has 32-bit entries: the number of cases, the default, and then the cases.
	e.code = append(e.code, make([]vm.Word, 1+(len(b.Values)+1)/2)...)
	vm.Table(e.code[start:])[0] = int32(len(b.Values))
	e.tables = append(e.tables, reference[*lambda.Block]{start, 1, e.skipEmpty(b.Edges[len(b.Edges)-1].To)})
	for i := range b.Values {
		e.tables = append(e.tables, reference[*lambda.Block]{start, 2 + i, e.skipEmpty(b.Edges[i].To)})
	}
}
