package bytecode

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/vm"
)

// none marks a form of arithmetic that the machine does not have.
const none = vm.Halt

// arithmeticOpcodes has the forms of each operation: on tagged integers, on bare words, on
// floats, and on a tagged integer and a 16-bit constant.
var arithmeticOpcodes = [...]struct{ tagged, word, float, immediate vm.Op }{
	lambda.Add:  {vm.Add, vm.Add64, vm.AddF, vm.AddI},
	lambda.Sub:  {vm.Sub, vm.Sub64, vm.SubF, none},
	lambda.Mul:  {vm.Mul, vm.Mul64, vm.MulF, vm.MulI},
	lambda.Div:  {vm.Div, vm.Div64, vm.DivF, vm.DivI},
	lambda.Mod:  {vm.Mod, vm.Mod64, none, vm.ModI},
	lambda.And:  {vm.And, vm.And, none, vm.AndI},
	lambda.Or:   {vm.Or, vm.Or, none, none},
	lambda.Xor:  {vm.Xor, vm.Xor64, none, none},
	lambda.Shl:  {vm.Shl, vm.Shl64, none, vm.ShlI},
	lambda.Shr:  {vm.Shr, vm.Shr64, none, vm.ShrI},
	lambda.Sar:  {vm.Sar, vm.Sar64, none, vm.SarI},
	lambda.Neg:  {none, none, vm.NegF, none},
	lambda.Abs:  {none, none, vm.AbsF, none},
	lambda.Sqrt: {none, none, vm.SqrtF, none},
}

// A comparison has the opcodes that compare two registers, to set a third or to branch.
// Floats need a branch for when it fails, since with nan "not <" is not ">=".
type comparison struct{ set, setFloat, branch, branchFloat, branchUnlessFloat vm.Op }

var comparisonOpcodes = [...]comparison{
	lambda.Eq: {vm.SetEq, vm.SetEqF, vm.IfEq, vm.IfEqF, vm.IfNeF},
	lambda.Ne: {vm.SetNe, vm.SetNeF, vm.IfNe, vm.IfNeF, vm.IfEqF},
	lambda.Lt: {vm.SetLt, vm.SetLtF, vm.IfLt, vm.IfLtF, vm.IfNotLtF},
	lambda.Le: {vm.SetLe, vm.SetLeF, vm.IfLe, vm.IfLeF, vm.IfNotLeF},
}

// immediateBranches compare a register with a constant.
var immediateBranches = [...]vm.Op{
	lambda.Eq: vm.IfEqI, lambda.Ne: vm.IfNeI, lambda.Lt: vm.IfLtI,
	lambda.Ge: vm.IfGeI, lambda.Gt: vm.IfGtI, lambda.Le: vm.IfLeI,
}

// checkedOpcodes has the form of each indexed access that checks its index first.
var checkedOpcodes = [...]vm.Op{
	vm.Load: vm.LoadChecked, vm.LoadByte: vm.LoadByteChecked,
	vm.Store: vm.StoreChecked, vm.StoreWord: vm.StoreWordChecked, vm.StoreByte: vm.StoreByteChecked,
}

// plainOpcodes has the operations that have one form.
var plainOpcodes = [...]vm.Op{
	lambda.Bits: vm.Move, lambda.Opaque: vm.Move, lambda.SignExtend: vm.SignExtend,
	lambda.IsInt: vm.SetIsInt, lambda.Not: vm.Not, lambda.Tag: vm.Tag, lambda.Length: vm.Length,
	lambda.Field: vm.Get, lambda.Get: vm.Get, lambda.Unbox: vm.Get,
	lambda.Load: vm.Load, lambda.LoadByte: vm.LoadByte, lambda.StoreByte: vm.StoreByte, lambda.Check: vm.Check,
}

// opcode returns the opcode that does in, with all its operands in registers.
func opcode(in *lambda.Instr) vm.Op {
	switch op := in.Op; {
	case op.IsArithmetic() && in.Kind == lambda.Float:
		return arithmeticOpcodes[op].float
	case op.IsArithmetic() && in.Kind == lambda.Int:
		return arithmeticOpcodes[op].tagged
	case op.IsArithmetic():
		return arithmeticOpcodes[op].word
	case op == lambda.Convert:
		return conversionOpcode(lambda.Kind(in.Aux), in.Kind)
	// Only a store of Kind Any needs the write barrier.
	case op == lambda.Set && in.Kind == lambda.Any:
		return vm.Set
	case op == lambda.Set:
		return vm.SetWord
	case op == lambda.Store && in.Kind == lambda.Any:
		return vm.Store
	case op == lambda.Store:
		return vm.StoreWord
	}
	return plainOpcodes[in.Op]
}

// conversionOpcode converts between a tagged integer and a float or a bare word.
func conversionOpcode(from, to lambda.Kind) vm.Op {
	switch {
	case to == lambda.Int && from == lambda.Float:
		return vm.FloatToInt
	case to == lambda.Int:
		return vm.Retag
	case to == lambda.Float:
		return vm.IntToFloat
	}
	return vm.Untag
}
