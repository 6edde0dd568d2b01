package lambda

// An Op is what an [Instr] does. Below, a, b and c are its Args.
type Op uint8

// The operations. Their order means nothing: what the compiler may assume of each is in
// the table opInfos.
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

	opCount
)
