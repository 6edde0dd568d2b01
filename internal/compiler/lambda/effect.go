package lambda

// An effect is what an operation does besides computing its result. It decides whether
// the optimizer may remove or move an instruction.
type effect uint8

const (
	// pure depends only on its operands. Allocating counts as pure: it may be delayed or
	// removed, though two allocations may not be merged.
	pure   effect = iota + 1
	reads         // mutable memory, so it may be removed but not moved
	writes        // mutable memory
	raises        // an exception, perhaps
	pinned        // nothing, but it has to stay where it is
	calls         // other code, which may do anything
)

// A trait puts an operation into a family that some stage treats alike.
type trait uint8

const (
	arithmetic  trait = 1 << iota // its result has the instruction's Kind
	commutative                   // arithmetic whose operands may be exchanged
	shift                         // arithmetic whose second operand is an Int, whatever the Kind
	conversion                    // from one kind of number to another
	predicate                     // its result is a truth value or an ordering
	test                          // a predicate that the machines can branch on
	comparison                    // one of the six tests =, <>, <, >=, > and <=
	allocates                     // it builds a block from its operands
)

type opInfo struct {
	name             string
	effect           effect
	traits           trait
	negated, swapped Op // of a comparison
}

// opInfos describes each operation. Two cases also depend on the instruction: a
// structural comparison may raise, and some primitives are pure.
var opInfos = [opCount]opInfo{
	Add:  {name: "add", effect: pure, traits: arithmetic | commutative},
	Mul:  {name: "mul", effect: pure, traits: arithmetic | commutative},
	And:  {name: "and", effect: pure, traits: arithmetic | commutative},
	Or:   {name: "or", effect: pure, traits: arithmetic | commutative},
	Xor:  {name: "xor", effect: pure, traits: arithmetic | commutative},
	Sub:  {name: "sub", effect: pure, traits: arithmetic},
	Div:  {name: "div", effect: pure, traits: arithmetic},
	Mod:  {name: "mod", effect: pure, traits: arithmetic},
	Neg:  {name: "neg", effect: pure, traits: arithmetic},
	Abs:  {name: "abs", effect: pure, traits: arithmetic},
	Sqrt: {name: "sqrt", effect: pure, traits: arithmetic},
	Shl:  {name: "shl", effect: pure, traits: arithmetic | shift},
	Shr:  {name: "shr", effect: pure, traits: arithmetic | shift},
	Sar:  {name: "sar", effect: pure, traits: arithmetic | shift},

	Convert: {name: "convert", effect: pure, traits: conversion},
	Bits:    {name: "bits", effect: pure, traits: conversion},

	Eq:     {name: "eq", effect: pure, traits: predicate | test | comparison, negated: Ne, swapped: Eq},
	Ne:     {name: "ne", effect: pure, traits: predicate | test | comparison, negated: Eq, swapped: Ne},
	Lt:     {name: "lt", effect: pure, traits: predicate | test | comparison, negated: Ge, swapped: Gt},
	Ge:     {name: "ge", effect: pure, traits: predicate | test | comparison, negated: Lt, swapped: Le},
	Gt:     {name: "gt", effect: pure, traits: predicate | test | comparison, negated: Le, swapped: Lt},
	Le:     {name: "le", effect: pure, traits: predicate | test | comparison, negated: Gt, swapped: Ge},
	Below:  {name: "below", effect: pure, traits: predicate | test},
	IsInt:  {name: "isint", effect: pure, traits: predicate | test},
	HasTag: {name: "hastag", effect: pure, traits: predicate | test},
	Not:    {name: "not", effect: pure, traits: predicate},
	Cmp:    {name: "cmp", effect: pure, traits: predicate},

	Tag:         {name: "tag", effect: pure},
	Length:      {name: "length", effect: pure},
	Field:       {name: "field", effect: pure},
	Closure:     {name: "closure", effect: pure},
	Unbox:       {name: "unbox", effect: pure},
	SignExtend:  {name: "signextend", effect: pure},
	Make:        {name: "make", effect: pure, traits: allocates},
	MakeMutable: {name: "makemutable", effect: pure, traits: allocates},
	Box:         {name: "box", effect: pure, traits: allocates},

	Get:         {name: "get", effect: reads},
	Load:        {name: "load", effect: reads},
	LoadByte:    {name: "loadbyte", effect: reads},
	GetGlobal:   {name: "getglobal", effect: reads},
	Set:         {name: "set", effect: writes},
	Store:       {name: "store", effect: writes},
	StoreByte:   {name: "storebyte", effect: writes},
	SetGlobal:   {name: "setglobal", effect: writes},
	Check:       {name: "check", effect: raises},
	Opaque:      {name: "opaque", effect: pinned},
	Caught:      {name: "caught", effect: pinned},
	Prim:        {name: "prim", effect: calls},
	Call:        {name: "call", effect: calls},
	CallDirect:  {name: "calldirect", effect: calls},
	CallClosure: {name: "callclosure", effect: calls},
	CallCode:    {name: "callcode", effect: calls},
}

func (op Op) String() string { return opInfos[op].name }

func (op Op) has(t trait) bool { return opInfos[op].traits&t != 0 }

// IsPure reports whether op depends only on its operands, and at most allocates.
func (op Op) IsPure() bool { return opInfos[op].effect == pure }

// IsArithmetic reports whether op computes a number from numbers of the same kind.
func (op Op) IsArithmetic() bool { return op.has(arithmetic) }

// IsCommutative reports whether op is arithmetic whose operands may be exchanged.
func (op Op) IsCommutative() bool { return op.has(commutative) }

// IsShift reports whether op is a shift, whose count is always an Int.
func (op Op) IsShift() bool { return op.has(shift) }

// IsConversion reports whether op turns one kind of number into another.
func (op Op) IsConversion() bool { return op.has(conversion) }

// IsPredicate reports whether op gives a truth value or an ordering.
func (op Op) IsPredicate() bool { return op.has(predicate) }

// IsTest reports whether op is a predicate that a machine can branch on.
func (op Op) IsTest() bool { return op.has(test) }

// IsComparison reports whether op is Eq, Ne, Lt, Ge, Gt or Le.
func (op Op) IsComparison() bool { return op.has(comparison) }

// IsEquality reports whether op is Eq or Ne.
func (op Op) IsEquality() bool { return op == Eq || op == Ne }

// IsCall reports whether op runs a function or a primitive, which may allocate and raise.
func (op Op) IsCall() bool { return opInfos[op].effect == calls }

// CallsFunction reports whether op runs a function of the program, and no primitive.
func (op Op) CallsFunction() bool { return op.IsCall() && op != Prim }

// Negated returns the comparison of integers that holds when op does not.
func (op Op) Negated() Op { return opInfos[op].negated }

// Swapped returns the comparison that op is with its operands exchanged.
func (op Op) Swapped() Op { return opInfos[op].swapped }

// isStructural reports whether in is a polymorphic comparison, which raises if it meets a function.
func (in *Instr) isStructural() bool {
	return (in.Op.IsComparison() || in.Op == Cmp) && (in.Kind == Any || in.Kind == NoFloat)
}

// MayRaise reports whether in can raise an exception.
func (in *Instr) MayRaise() bool {
	return opInfos[in.Op].effect == raises || in.Op.IsCall() && !in.Removable() || in.isStructural()
}

// Removable reports whether in can be dropped if its result is unused.
func (in *Instr) Removable() bool {
	if in.Op == Prim {
		return in.Primitive().Pure || in.Primitive().Float != nil
	}
	effect := opInfos[in.Op].effect
	return (effect == pure || effect == reads) && !in.isStructural()
}

// Movable reports whether in gives the same result if it is run later. A comparison of
// strings does not, as they may be mutable bytes.
func (in *Instr) Movable() bool {
	return in.Op.IsPure() && !in.isStructural() && in.Kind != String
}

// Allocates reports whether in builds a block from its operands, with no call.
func (in *Instr) Allocates() bool { return in.Op.has(allocates) }
