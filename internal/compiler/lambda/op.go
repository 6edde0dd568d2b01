package lambda

// An Op is what an [Instr] does. Below, a, b and c are its Args.
type Op uint8

// The operations.
const (
	// Arithmetic on numbers of the instruction's Kind. A divisor is not zero, and a
	// shift's count is an Int.
	Add Op = iota
	Sub
	Mul
	Div
	Mod
	And
	Or
	Xor
	Shl
	Shr // logical
	Sar // arithmetic
	Neg // of a float
	Abs
	Sqrt
	Convert // from the kind Aux
	Bits    // between a Float and the Int64 that has its bits

	// Comparisons of two values of the Kind. As Int they compare words, and so any
	// two values physically; as Any they are structural.
	Eq
	Ne
	Lt
	Ge
	Gt
	Le
	Below // unsigned, of Ints
	IsInt
	HasTag // Aux; only after lowering
	Not
	Cmp // -1, 0 or 1

	Tag    // of the block a
	Length // of the block or string a
	// Make builds an immutable block of tag Aux. With Kind Float, its fields are
	// bare floats, and so for Field, Get and Set.
	Make
	MakeMutable
	Field // Aux of a, which does not change. With Kind Int64 it is a bare word.
	Get   // the mutable field Aux of a
	// Load reads element b of the array a. Kind Any means that it may be flat.
	Load
	LoadByte
	Closure // binds Fns, which may use one another, each to its Self
	GetGlobal

	Set   // field Aux of a to b. Kind Int needs no write barrier.
	Store // element b of a to c, with Kinds as for Load and Set
	StoreByte
	SetGlobal
	Check  // raises unless b is an index of a
	Opaque // a, hidden from the optimizer
	Caught // the exception, at the start of a handler
	Prim   // calls primitive Aux of prim.Table
	Call   // a, with the other Args

	// These exist only after lowering.

	CallDirect  // Fns[0]
	CallClosure // the last of Args, through Fns[0] unless it takes as many as the others
	CallCode    // the last of Args, which takes as many as the others
	Box
	Unbox
	SignExtend // from 32 bits
)

var opNames = [...]string{
	"add", "sub", "mul", "div", "mod", "and", "or", "xor", "shl", "shr", "sar", "neg", "abs", "sqrt", "convert", "bits",
	"eq", "ne", "lt", "ge", "gt", "le", "below", "isint", "hastag", "not", "cmp",
	"tag", "length", "make", "makemutable", "field", "get", "load", "loadbyte", "closure", "getglobal",
	"set", "store", "storebyte", "setglobal", "check", "opaque", "caught", "prim", "call",
	"calldirect", "callclosure", "callcode", "box", "unbox", "signextend",
}

func (op Op) String() string { return opNames[op] }

// IsComparison reports whether op is one of Eq to Le.
func (op Op) IsComparison() bool { return op >= Eq && op <= Le }

// IsTest reports whether op is a comparison that a machine can branch on.
func (op Op) IsTest() bool { return op >= Eq && op <= HasTag }

// IsCall reports whether op runs other code, which may allocate and raise.
func (op Op) IsCall() bool { return op >= Prim && op <= CallCode }

// Negated returns the comparison of integers that holds when op does not.
func (op Op) Negated() Op { return Eq + ((op - Eq) ^ 1) }

// Swapped returns the comparison that op is with its operands exchanged.
func (op Op) Swapped() Op { return [...]Op{Eq, Ne, Gt, Le, Lt, Ge}[op-Eq] }

// isStructural reports whether in compares values that may hold functions.
func (in *Instr) isStructural() bool {
	return (in.Op.IsComparison() || in.Op == Cmp) && (in.Kind == Any || in.Kind == NoFloat)
}

// MayRaise reports whether in can raise an exception.
func (in *Instr) MayRaise() bool {
	return in.Op == Check || in.Op.IsCall() && !in.Removable() || in.isStructural()
}

// Removable reports whether in can be dropped if its result is unused.
func (in *Instr) Removable() bool {
	if in.Op == Prim {
		return in.Primitive().Pure || in.Primitive().Float != nil
	}
	return in.Op < Set && !in.isStructural() || in.Op >= Box
}

// Movable reports whether in gives the same result if it is run later.
func (in *Instr) Movable() bool {
	return in.Op <= Field && !in.isStructural() && in.Kind != String || in.Op == Closure
}

// Allocates reports whether the lowered instruction builds a block in line.
func (in *Instr) Allocates() bool { return in.Op == Make || in.Op == MakeMutable || in.Op == Box }

// Element returns the Kind of a Load or a Store on an array of values of kind k.
func (k Kind) Element() Kind {
	if k > Float {
		return NoFloat
	}
	return k
}
