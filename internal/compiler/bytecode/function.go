package bytecode

import (
	"math"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/lower"
	"github.com/graft/graft/internal/machine/vm"
)

// An emitter compiles one function. Its window has the variables, a scratch register for
// parallel moves, and two registers for each try that can be open at once.
type emitter struct {
	*compiler
	live    *lower.Liveness
	slots   []int32 // the register of each variable
	scratch uint16
	window  uint16 // how many registers there are
	depths  []int  // how many trys each block is in

	block  *lambda.Block
	next   *lambda.Block // the one whose code follows
	values []*lambda.Var // has the traced variables that are live, among others
	starts []int         // of each block
	// longBranches is set if the function is too long for the 16-bit jump of a branch.
	longBranches bool
	jumps        []reference[*lambda.Block]
	branches     []reference[*lambda.Block]
	tables       []reference[*lambda.Block] // at counts halves of words
}

func (c *compiler) function(f *lambda.Function) error {
	loadConstants(f)
	f.Count()
	e := &emitter{compiler: c, live: lower.Live(f), starts: make([]int, len(f.Blocks))}
	var count, handlers int
	e.slots, count = e.live.Slots(f, func(*lambda.Var) bool { return true })
	e.depths, handlers = lower.TryDepths(f)
	// A tail call's arguments are put at the start of this window.
	for _, b := range f.Blocks {
		if b.End == lambda.TailCall {
			count = max(count, len(b.Test.Args))
		}
	}
	if count+1+2*handlers > vm.MaxRegisters {
		return ast.Errorf(ast.Loc{}, "The function %s needs more than %d registers, which is the limit.",
			f.Name, vm.MaxRegisters)
	}
	e.scratch, e.window = uint16(count), uint16(count+1+2*handlers)
	if c.Listing != nil {
		c.notes[len(c.code)], c.line = "\n"+f.Name+":\n", nil
		c.note(f.Line)
	}
	// Estimate the code's length from above, to choose the form of branches before emitting any.
	size := 0
	for _, b := range f.Blocks {
		b.AllOperands(func(**lambda.Var) { size += 2 })
		size += 2*len(b.Code) + len(b.Edges) + 8
	}
	e.longBranches = size > math.MaxInt16
	isSkipped := func(b *lambda.Block) bool { return b != f.Entry && e.skipEmpty(b) != b }
	order := slices.DeleteFunc(lower.Layout(f), isSkipped)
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
		// Any run that does not end passes an entry or a loop's header again and again.
		if c.Poll && (b == f.Entry || b.IsHeader()) {
			e.emit(vm.Poll, 0, 0, 0)
		}
		e.body()
	}
	// Patch the jumps, now that each block has its address.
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

// body emits the current block, and fuses its instructions where it can.
func (e *emitter) body() {
	b := e.block
	e.live.Enter(b)
	code := b.Code
	stepping := e.endsWithLoopStep(b)
	if stepping {
		code = code[:len(code)-1]
	}
	for i := 0; i < len(code); i++ {
		e.note(code[i].Line)
		first := i
		if i+2 < len(code) && e.fuseIncrement(code[i], code[i+1], code[i+2]) {
			i += 2
		} else if i+1 < len(code) && e.fusePair(code[i], code[i+1]) {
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

// endsWithLoopStep reports whether b ends by adding one to a register and comparing it, as a for loop does.
func (e *emitter) endsWithLoopStep(b *lambda.Block) bool {
	if b.End != lambda.If || len(b.Code) == 0 {
		return false
	}
	if b.Test.Op != lambda.Ne || b.Test.Kind != lambda.Int || b.Test.Args[1].Const != nil {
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
	e.values = slices.DeleteFunc(e.values, func(v *lambda.Var) bool {
		return !v.Kind.Traced() || !e.live.After(e.block, i, v)
	})
	registers := make([]uint16, len(e.values))
	for j, v := range e.values {
		registers[j] = e.reg(v)
	}
	e.frames.Add(int32(e.offset(len(e.code))), registers)
}
