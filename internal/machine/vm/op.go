// Package vm runs bytecode: a register machine whose registers are a window on the stack.
package vm

// A Word is an instruction, or more of its operands. In the table below, a, b and c
// are the registers that its fields name, B and C the fields as signed numbers, and
// N the two as one. Integers are tagged, also in those. A jump counts words from the
// instruction's own.
type Word struct {
	Op      Op
	A, B, C uint16
}

// N returns the 32-bit operand.
func (w Word) N() int32 { return int32(uint32(w.B) | uint32(w.C)<<16) }

// An Op is an opcode.
type Op uint16

// The opcodes. Their order means nothing: opInfos has their properties.
//
// A call ends with a word that has the callee in N, the size of the caller's window in Op,
// and the register for the result in A. The callee's window starts one word past the end
// of the caller's; that word holds the return address.
const (
	Move      Op = iota // a = b
	Const               // a = N
	Const64             // a = the next word
	Static              // a = the address N in the static data
	CodeAt              // a = the address of the code at N
	GetStatic           // a = the static word at N
	SetStatic           // the static word at N = a, with no write barrier

	Add // a = b + c, and so on
	Sub
	Mul
	Div
	Mod
	And
	Or
	Xor
	Shl
	Shr
	Sar
	Add64 // the same on bare words; a shift's count is tagged
	Sub64
	Mul64
	Div64
	Mod64
	Xor64
	Shl64
	Shr64
	Sar64
	AddI // a = b + C, where C is not tagged, and so on
	MulI
	DivI
	ModI
	AndI
	ShlI
	ShrI
	SarI
	Not // a = not b
	SignExtend
	Untag
	Retag

	AddF
	SubF
	MulF
	DivF
	NegF
	AbsF
	SqrtF
	IntToFloat
	FloatToInt
	PrimF // a = the float primitive that the next word's N names, of b and c

	SetEq // a = (b = c), and so on
	SetNe
	SetLt
	SetLe
	SetEqF
	SetNeF
	SetLtF
	SetLeF
	SetIsInt

	Jump // to N
	IfEq // to C if a = b, and so on
	IfNe
	IfLt
	IfLe
	IfBelow
	IfNotBelow
	IfEqI // to C if a = B, and so on
	IfNeI
	IfLtI
	IfGeI
	IfGtI
	IfLeI
	IfEqF
	IfNeF
	IfLtF
	IfLeF
	IfNotLtF
	IfNotLeF
	IfInt // to C if a is an integer
	IfBlock
	IfTag // to C if a's tag is B
	IfNotTag
	Next      // a += 1, then to C if a <> b
	Switch    // on a - N, among the 32-bit jumps that follow a word that has their number and the default
	SwitchTag // the same on a's tag, with N not tagged

	Tag    // a = the tag of b
	Length // a = the length of b
	Get    // a = field C of b
	Get2   // a, and the next word's a = fields C and the next word's C of b
	Load   // a = element c of b
	LoadChecked
	LoadByte
	LoadByteChecked
	Set     // field C of a = b
	SetWord // the same with no write barrier
	Bump    // field C of a += B, where B is not tagged
	Store   // element b of a = c
	StoreChecked
	StoreWord
	StoreWordChecked
	StoreByte
	StoreByteChecked
	Check // raise unless b is an index of a
	Box   // a = a block of b with tag C
	Pair  // a = a block of b and c with tag 0
	Make  // a = a block with tag B of C registers, which the next words list

	Call1 // with a
	Call2 // with a and b
	Call3
	CallN    // with A registers, which the next words list
	Apply1   // the closure b with a, or the callee if that is not its arity
	Apply2   // the closure c with a and b
	ApplyN   // as CallN; the last register is the closure
	TailCall // these have a last word too. Their arguments are in place.
	TailApply
	Prim // a = primitive B of C registers, which the next words list
	Return
	ReturnConst // N
	Try         // save the handler in a and the next register, and make it N
	EndTry      // restore it
	Caught      // a = the exception
	Raise
	Poll // stop if the user has asked to
	Halt
	Uncaught

	ops
)

// listWords returns the number of words that list n registers.
func listWords(n int) int { return (n + 3) / 4 }

// Size returns the number of words in the instruction that code starts with.
func Size(code []Word) int {
	switch w := code[0]; w.Op {
	case Const64, PrimF, Get2, Call1, Call2, Call3, Apply1, Apply2, TailCall, TailApply:
		return 2
	case Make, Prim:
		return 1 + listWords(int(w.C))
	case CallN, ApplyN:
		return 2 + listWords(int(w.A))
	case Switch, SwitchTag:
		return 2 + (int(Table(code)[0])+1)/2
	}
	return 1
}
