package bytecode

import (
	"math"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/vm"
)

// An emitter compiles one function. Its window has the variables, a spare register,
// and two for each handler.
type emitter struct {
	*compiler
	live   *lower.Liveness
	slots  []int32
	spare  uint16
	window uint16
	depths []int

	block  *lambda.Block
	next   *lambda.Block // the one whose code follows
	values []*lambda.Var // has the traced variables that are live, among others
	starts []int         // of each block
	// far is set if the function is too long for the 16-bit jump of a branch.
	far      bool
	jumps    []reference[*lambda.Block]
	branches []reference[*lambda.Block]
	tables   []reference[*lambda.Block] // at counts halves of words
}

func (c *compiler) function(f *lambda.Function) error {
	loadConstants(f)
	f.Count()
	e := &emitter{compiler: c, live: lower.Live(f), starts: make([]int, len(f.Blocks))}
	var count, handlers int
	e.slots, count = e.live.Slots(f, func(*lambda.Var) bool { return true })
	e.depths, handlers = lower.TryDepths(f)
	for _, b := range f.Blocks {
		if b.End == lambda.TailCall {
			count = max(count, len(b.Test.Args))
		}
	}
	if count+1+2*handlers > vm.MaxRegisters {
		return ast.Errorf(ast.Loc{}, "The function %s needs more than %d registers, which is the limit.", f.Name, vm.MaxRegisters)
	}
	e.spare, e.window = uint16(count), uint16(count+1+2*handlers)
	if c.Listing != nil {
		c.notes[len(c.code)], c.line = "\n"+f.Name+":\n", nil
		c.note(f.Line)
	}
	size := 0
	for _, b := range f.Blocks {
		b.AllOperands(func(**lambda.Var) { size += 2 })
		size += 2*len(b.Code) + len(b.Edges) + 8
	}
	e.far = size > math.MaxInt16
	order := slices.DeleteFunc(lower.Layout(f), func(b *lambda.Block) bool { return b != f.Entry && e.through(b) != b })
	for i, b := range order {
		e.block, e.next = b, nil
		if i+1 < len(order) {
			e.next = order[i+1]
		}
		e.starts[b.Index] = len(e.code)
		e.values = append(append(e.values[:0], e.live.In[b.Index]...), b.Params...)
		if b == f.Entry {
			e.values = append(e.values, f.Params...)
		}
		if c.Poll && (b == f.Entry || b.IsHeader()) {
			e.emit(vm.Poll, 0, 0, 0)
		}
		e.body()
	}
	for _, r := range e.jumps {
		setN(&e.code[r.at], e.starts[r.to.Index]-r.from)
	}
	for _, r := range e.branches {
		e.code[r.at].C = uint16(e.starts[r.to.Index] - r.from)
	}
	for _, r := range e.tables {
		vm.Table(e.code[r.from:])[r.at] = int32(e.starts[r.to.Index] - r.from)
	}
	return nil
}

func (e *emitter) reg(v *lambda.Var) uint16 { return uint16(e.slots[v.ID]) }

func (e *emitter) emit(op vm.Op, a, b, c uint16) {
	e.code = append(e.code, vm.Word{Op: op, A: a, B: b, C: c})
}

func (e *emitter) emitN(op vm.Op, a uint16, n int) { e.emit(op, a, uint16(n), uint16(n>>16)) }

// hasMoves reports whether a jump has anything to copy.
func (e *emitter) hasMoves(edge lambda.Edge) bool {
	for i, v := range edge.Args {
		if v.Const != nil || e.reg(v) != e.reg(edge.To.Params[i]) {
			return true
		}
	}
	return false
}

// through returns the block that going to b comes to, past those that need no code.
func (e *emitter) through(b *lambda.Block) *lambda.Block {
	for len(b.Code) == 0 && b.End == lambda.Jump && !b.IsHeader() && !e.hasMoves(b.Edges[0]) {
		b = b.Edges[0].To
	}
	return b
}

func (e *emitter) body() {
	b := e.block
	e.live.Enter(b)
	code := b.Code
	stepping := e.isStep(b)
	if stepping {
		code = code[:len(code)-1]
	}
	for i := 0; i < len(code); i++ {
		e.note(code[i].Line)
		first := i
		if i+2 < len(code) && e.bump(code[i], code[i+1], code[i+2]) {
			i += 2
		} else if i+1 < len(code) && e.pair(code[i], code[i+1]) {
			i++
		} else {
			e.instr(i, code[i], false)
		}
		for _, in := range code[first : i+1] {
			if in.Dst != nil {
				e.values = append(e.values, in.Dst)
			}
		}
	}
	if stepping {
		e.branchTo(vm.Next, e.reg(b.Test.Args[0]), e.reg(b.Test.Args[1]), b.Edges[0].To)
		e.goTo(b.Edges[1].To)
		return
	}
	e.end(b)
}

// isStep reports whether b ends by adding one to a register and comparing it, as a for loop does.
func (e *emitter) isStep(b *lambda.Block) bool {
	if b.End != lambda.If || len(b.Code) == 0 || b.Test.Op != lambda.Ne || b.Test.Kind != lambda.Int || b.Test.Args[1].Const != nil {
		return false
	}
	last := b.Code[len(b.Code)-1]
	if last.Dst != b.Test.Args[0] || last.Op != lambda.Add || last.Kind != lambda.Int {
		return false
	}
	n, _ := last.Args[1].Int()
	return n == 1 && e.reg(last.Dst) == e.reg(last.Args[0])
}

// safepoint records the values that are live after instruction i, for the code that follows.
func (e *emitter) safepoint(i int) {
	e.values = slices.DeleteFunc(e.values, func(v *lambda.Var) bool { return !v.Kind.Traced() || !e.live.After(e.block, i, v) })
	registers := make([]uint16, len(e.values))
	for j, v := range e.values {
		registers[j] = e.reg(v)
	}
	e.frames.Add(int32(e.offset(len(e.code))), registers)
}

func (e *emitter) jumpTo(op vm.Op, a uint16, to *lambda.Block) {
	e.jumps = append(e.jumps, reference[*lambda.Block]{len(e.code), len(e.code), e.through(to)})
	e.emit(op, a, 0, 0)
}

// goTo ends the block. A jump to a bare test makes that test itself, which saves a
// step in each turn of a loop.
func (e *emitter) goTo(to *lambda.Block) {
	to = e.through(to)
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
	if e.far {
		e.emit(op, a, b, 2)
		e.emitN(vm.Jump, 0, 2)
		e.jumpTo(vm.Jump, 0, to)
		return
	}
	e.branches = append(e.branches, reference[*lambda.Block]{len(e.code), len(e.code), e.through(to)})
	e.emit(op, a, b, 0)
}

// branch emits b's If. A copy of it is elsewhere than b, and is not followed by more copies.
func (e *emitter) branch(b *lambda.Block, isCopy bool) {
	then, otherwise := e.through(b.Edges[0].To), e.through(b.Edges[1].To)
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

// assign copies values to registers, all at once.
func (e *emitter) assign(values []*lambda.Var, register func(i int) uint16) {
	var moves []lower.Move[uint16]
	for i, v := range values {
		if v.Const == nil {
			moves = append(moves, lower.Move[uint16]{To: register(i), From: e.reg(v)})
		}
	}
	lower.Sequence(moves, func(uint16) uint16 { return e.spare }, func(to, from uint16) { e.emit(vm.Move, to, from, 0) })
	for i, v := range values {
		if v.Const != nil {
			e.constant(register(i), v)
		}
	}
}

// handlerRegister returns where the try that is depth deep saves the handler around it.
func (e *emitter) handlerRegister(depth int) uint16 { return e.spare + 1 + 2*uint16(depth) }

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
		e.assign(b.Edges[0].Args, func(i int) uint16 { return e.reg(b.Edges[0].To.Params[i]) })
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
		e.assign(b.Test.Args, func(i int) uint16 { return uint16(i) })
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
	e.code = append(e.code, make([]vm.Word, 1+(len(b.Values)+1)/2)...)
	vm.Table(e.code[start:])[0] = int32(len(b.Values))
	e.tables = append(e.tables, reference[*lambda.Block]{start, 1, e.through(b.Edges[len(b.Edges)-1].To)})
	for i := range b.Values {
		e.tables = append(e.tables, reference[*lambda.Block]{start, 2 + i, e.through(b.Edges[i].To)})
	}
}
