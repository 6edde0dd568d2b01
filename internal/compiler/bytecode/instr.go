package bytecode

import (
	"slices"
	"unsafe"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/vm"
)

func (e *emitter) constant(to uint16, v *lambda.Var) {
	c, bits := v.Const, v.Const.Int
	e.remark(v.Text)
	switch {
	case c.Code != nil:
		e.calls = append(e.calls, reference[*lambda.Function]{len(e.code), len(e.code), c.Code})
		e.emit(vm.CodeAt, to, 0, 0)
		return
	case v.Kind.Traced():
		e.emitN(vm.Static, to, int(c.Offset))
		return
	case v.Kind == lambda.Int:
		bits = 2*bits + 1
	}
	if bits == int64(int32(bits)) {
		e.emitN(vm.Const, to, int(bits))
		return
	}
	e.emit(vm.Const64, to, 0, 0)
	e.code = append(e.code, *(*vm.Word)(unsafe.Pointer(&bits)))
}

func isGet(in *lambda.Instr) bool {
	return (in.Op == lambda.Field || in.Op == lambda.Get) && !isStatic(in)
}

// fusePair emits one instruction for two, and reports whether it could: for two loads from one
// block, or for a bounds check and its access.
func (e *emitter) fusePair(first, second *lambda.Instr) bool {
	switch {
	case isGet(first) && isGet(second) && first.Args[0] == second.Args[0]:
		e.emit(vm.Get2, e.reg(first.Dst), e.reg(first.Args[0]), uint16(first.Aux))
		e.emit(0, e.reg(second.Dst), 0, uint16(second.Aux))
	case first.Op == lambda.Check && len(second.Args) >= 2 && slices.Equal(first.Args, second.Args[:2]) &&
		slices.Contains([]lambda.Op{lambda.Load, lambda.LoadByte, lambda.Store, lambda.StoreByte}, second.Op):
		e.instr(0, second, true)
	default:
		return false
	}
	return true
}

// fuseIncrement emits one instruction for three, if all they do is add a constant to a field.
func (e *emitter) fuseIncrement(get, add, set *lambda.Instr) bool {
	if op, immediate := immediateOp(add); !immediate || op != vm.AddI {
		return false
	}
	if !isGet(get) || set.Op != lambda.Set || set.Args[0] != get.Args[0] || set.Aux != get.Aux {
		return false
	}
	if add.Args[0] != get.Dst || set.Args[1] != add.Dst || get.Dst.Uses > 1 || add.Dst.Uses > 1 {
		return false
	}
	e.emit(vm.Bump, e.reg(get.Args[0]), uint16(add.Args[1].Const.Int), uint16(get.Aux))
	return true
}

// instr emits instruction i of the block. A checked access tests its index first.
func (e *emitter) instr(i int, in *lambda.Instr, checked bool) {
	var r [4]uint16 // the result if there is one, then the operands
	operands := r[:0]
	if in.Dst != nil {
		operands = append(operands, e.reg(in.Dst))
	}
	for _, v := range in.Args[:min(len(in.Args), 3)] {
		if v.Const == nil {
			operands = append(operands, e.reg(v))
		}
	}
	switch op := in.Op; {
	case op == lambda.Opaque && in.Args[0].Const != nil:
		e.constant(r[0], in.Args[0])
	case isStatic(in), op == lambda.GetGlobal, op == lambda.SetGlobal:
		e.static(in, r[0])
	case op.IsCall():
		e.call(in)
		e.safepoint(i)
	case in.Allocates():
		e.allocate(in, r)
		e.safepoint(i - 1) // it is run again after a collection, so its operands are live
	case op == lambda.Caught: // a handler starts by restoring the one around it
		e.emit(vm.EndTry, e.handlerRegister(e.depths[e.block.Index]), 0, 0)
		e.emit(vm.Caught, r[0], 0, 0)
	case op == lambda.Below: // too rare as a value to have an instruction
		e.emit(vm.IfBelow, r[1], r[2], 3)
		e.constant(r[0], lambda.BoolConst(false))
		e.emitN(vm.Jump, 0, 2)
		e.constant(r[0], lambda.BoolConst(true))
	case op.IsComparison():
		opcodes, a, b := ordered(op, r[1], r[2])
		if in.Kind == lambda.Float {
			e.emit(opcodes.setFloat, r[0], a, b)
		} else {
			e.emit(opcodes.set, r[0], a, b)
		}
	case op == lambda.Field, op == lambda.Get, op == lambda.Set, op == lambda.Unbox:
		e.emit(opcode(in), r[0], r[1], uint16(in.Aux))
	default:
		code := opcode(in)
		if immediate, ok := immediateOp(in); ok {
			code, r[2] = immediate, uint16(in.Args[1].Const.Int)
		} else if checked {
			code = checkedOpcodes[code]
		}
		// A move to the same register needs no code.
		if code != vm.Move || r[0] != r[1] {
			e.emit(code, r[0], r[1], r[2])
		}
	}
}

// static emits a load or a store of a word of the static data.
func (e *emitter) static(in *lambda.Instr, register uint16) {
	op := vm.SetStatic
	if in.Dst != nil {
		op = vm.GetStatic
	}
	if in.Op == lambda.GetGlobal || in.Op == lambda.SetGlobal {
		e.remark(func() string { return in.Global.Name })
		e.emitN(op, register, int(in.Global.Offset))
	} else {
		e.emitN(op, register, int(in.Args[0].Const.Offset)+int(in.Aux)*heap.WordSize)
	}
}

// list appends the registers of vars to the last instruction, four to a word.
func (e *emitter) list(vars []*lambda.Var) {
	start := len(e.code) - 1
	e.code = append(e.code, make([]vm.Word, (len(vars)+3)/4)...)
	for i, v := range vars {
		vm.List(e.code[start:])[i] = e.reg(v)
	}
}

func (e *emitter) allocate(in *lambda.Instr, r [4]uint16) {
	switch tag := uint16(in.Aux); {
	case in.Op == lambda.Box:
		e.emit(vm.Box, r[0], r[1], uint16(in.Kind.BoxTag()))
	case len(in.Args) == 1:
		e.emit(vm.Box, r[0], r[1], tag)
	case len(in.Args) == 2 && tag == 0:
		e.emit(vm.Pair, r[0], r[1], r[2])
	default:
		e.emit(vm.Make, r[0], tag, uint16(len(in.Args)))
		e.list(in.Args)
	}
}

func (e *emitter) call(in *lambda.Instr) {
	start := len(e.code)
	n := len(in.Args)
	result := e.reg(in.Dst)
	var r [3]uint16
	for i, v := range in.Args[:min(n, 3)] {
		r[i] = e.reg(v)
	}
	e.callee(in)
	switch {
	case in.Op == lambda.Prim && in.Kind == lambda.Float:
		e.emit(vm.PrimF, result, r[0], r[1])
		e.emitN(0, 0, int(in.Aux))
		return
	case in.Op == lambda.Prim:
		e.emit(vm.Prim, result, uint16(in.Aux), uint16(n))
		e.list(in.Args)
		return
	case n > 3 && in.Op == lambda.CallDirect:
		e.emit(vm.CallN, uint16(n), 0, 0)
		e.list(in.Args)
	case n > 3:
		e.emit(vm.ApplyN, uint16(n), 0, 0)
		e.list(in.Args)
	case in.Op == lambda.CallDirect:
		e.emit([...]vm.Op{1: vm.Call1, 2: vm.Call2, 3: vm.Call3}[n], r[0], r[1], r[2])
	default:
		// The closure is one of the n.
		e.emit([...]vm.Op{2: vm.Apply1, 3: vm.Apply2}[n], r[0], r[1], r[2])
	}
	e.finishCall(start, in, result)
}

// callee names the function of a direct call in the listing.
func (e *emitter) callee(in *lambda.Instr) {
	if in.Op == lambda.CallDirect {
		e.remark(func() string { return in.Fns[0].Name })
	}
}

// finishCall emits a call's last word, which has the size of the window in place of an
// opcode, the register for the result, and the callee.
func (e *emitter) finishCall(start int, in *lambda.Instr, result uint16) {
	if in.Fns != nil {
		e.calls = append(e.calls, reference[*lambda.Function]{start, len(e.code), in.Fns[0]})
	}
	e.emit(vm.Op(e.window), result, 0, 0)
}
