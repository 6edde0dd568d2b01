// Package lambda is the compiler's intermediate representation: nested functions,
// each a graph of blocks in single-assignment form. Blocks take parameters where
// other such forms have phi nodes. A function's body may use the variables of the
// functions around it, until package lower closes it.
//
// A call that ends a block which returns its result is a tail call. An exception takes no
// edge: a Try names the handler for the blocks up to its EndTry, and any instruction in them
// that raises goes there.
//
// [Function.Order] and [Function.Count] compute what passes need to know of a function, and
// [Function.Verify] checks its invariants. "Block" also means a block of the heap, as in
// OCaml, and a "bare" number is one that is neither boxed nor tagged.
package lambda

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/heap"
)

// A Kind is what is known of a value. After lowering it is its representation:
// floats and boxed integers are bare, and the collector sees only [Kind.Traced] ones.
type Kind uint8

// The kinds.
const (
	Any Kind = iota // nothing is known
	Int             // never a block
	Float
	String
	Int32
	Int64
	Nativeint
	NoFloat // any value but a float, so an array of them is not flat
)

// Boxed reports whether k is a number that lives in a block when it is a value.
func (k Kind) Boxed() bool { return k == Float || k == Int32 || k == Int64 || k == Nativeint }

// Traced reports whether a lowered variable of kind k may point into the heap.
func (k Kind) Traced() bool { return k != Int && !k.Boxed() }

// BoxTag returns the tag of the block that holds a number of kind k.
func (k Kind) BoxTag() heap.Tag {
	return [...]heap.Tag{
		Float: heap.FloatTag, Int32: heap.Int32Tag, Int64: heap.Int64Tag, Nativeint: heap.NativeintTag,
	}[k]
}

// Element returns the Kind of a Load or a Store on an array of values of kind k.
func (k Kind) Element() Kind {
	if k == Any || k == Int || k == Float {
		return k
	}
	return NoFloat
}

// A Var is a variable, or a constant.
type Var struct {
	Name  string
	Kind  Kind
	ID    int32     // its index among the variables of Owner
	Owner *Function // nil for a constant
	Const *Const
	Def   *Instr    // nil for a parameter
	Fn    *Function // the function that Def makes, if it is a Closure

	// Uses counts the places that mention the variable, and Calls those of them
	// that call Fn with all its arguments. [Function.Count] sets both.
	Uses, Calls int32
}

// A Const is a constant's value, by its variable's kind: a number, a string, or
// else a block.
type Const struct {
	Int    int64 // also a float's bits
	Text   string
	Tag    heap.Tag
	Fields []*Var
	// Offset is the place of the constant in the static data, once it has one.
	Offset heap.Offset
	// Code makes this the address of a function, after lowering.
	Code *Function
}

// A Global is a variable that outlives a program: the REPL's next phrase can read it.
type Global struct {
	Name   string
	Offset heap.Offset // zero until it is lowered
}

// An Instr computes Dst from Args. See [Op] for the other fields.
type Instr struct {
	Op     Op
	Kind   Kind
	Inline Inlining
	Aux    int32
	Dst    *Var // nil if there is no result
	Args   []*Var
	Fns    []*Function
	Global *Global
	Line   *ast.Line
}

// An Inlining is what the source asks of the optimizer.
type Inlining uint8

// The requests.
const (
	MayInline Inlining = iota
	AlwaysInline
	NeverInline
)

// An End is a block's terminator: how control leaves it.
type End uint8

// The ends.
const (
	Unreachable End = iota
	Return          // Arg
	Raise           // Arg
	Jump            // to Edges[0]
	If              // to Edges[0] if Arg is true, else Edges[1]
	Switch          // to Edges[i] if Arg is Values[i], else to the one extra edge if there is one
	Try             // to Edges[0], with Edges[1] as the handler, which starts with Caught
	EndTry          // to Edges[0], without the current handler
	TailCall        // after lowering: Test is the call
)

// An Edge passes Args to the parameters of To.
type Edge struct {
	To   *Block
	Args []*Var
}

// A Pred is an edge from a predecessor: From.Edges[Index].
type Pred struct {
	From  *Block
	Index int
}

// Edge returns the edge that p refers to.
func (p Pred) Edge() *Edge { return &p.From.Edges[p.Index] }

// A Block is a basic block: instructions that run in sequence, and an end.
type Block struct {
	Params []*Var
	Code   []*Instr
	End    End
	Arg    *Var
	Values []int64 // sorted; consecutive after lowering
	Edges  []Edge
	// Test stands in for Arg after lowering: an If's comparison, the Tag that a
	// Switch is on, or a TailCall's call.
	Test *Instr
	// Rare marks the slow path of an operation.
	Rare bool

	// [Function.Order] sets the rest.
	Index   int    // in Function.Blocks
	Preds   []Pred // the edges into it
	Handler *Block // the handler in force
	Loop    *Block // the header of the innermost loop around the block; a header is in its own
	Outer   *Block // of a header: that of the next loop out
	visited uint32
	extent  int32 // of a header: how many blocks its loop has
}

// IsHeader reports whether b starts a loop.
func (b *Block) IsHeader() bool { return b.Loop == b }

// In reports whether b is in the loop with that header. All blocks are in the nil loop.
func (b *Block) In(header *Block) bool {
	if header == nil {
		return true
	}
	return b.Loop != nil && header.Index <= b.Loop.Index && b.Loop.Index < header.Index+int(header.extent)
}

// Cold reports whether b is expected to run rarely.
func (b *Block) Cold() bool { return b.Rare || b.End == Raise || b.End == Unreachable }

// Operands calls f on the place of each variable that b's end uses.
func (b *Block) Operands(f func(**Var)) {
	if b.Arg != nil {
		f(&b.Arg)
	}
	if b.Test != nil {
		for i := range b.Test.Args {
			f(&b.Test.Args[i])
		}
	}
	for _, e := range b.Edges {
		for i := range e.Args {
			f(&e.Args[i])
		}
	}
}

// AllOperands calls f on the place of each variable that b uses, but for those
// that only its closures use.
func (b *Block) AllOperands(f func(**Var)) {
	for _, in := range b.Code {
		for i := range in.Args {
			f(&in.Args[i])
		}
	}
	b.Operands(f)
}

// A Function is a function's code. The program is one that has no parameter.
type Function struct {
	Name   string
	Line   *ast.Line
	Self   *Var // the variable that it is bound to, in the function around it
	Params []*Var
	Result Kind
	Inline Inlining
	// TopLevel marks a function of a structure, which lives as long as the program.
	TopLevel bool
	// Casts marks a program that uses Obj.magic, in which an array of floats may not be flat.
	Casts  bool
	Entry  *Block   // has no parameter and no predecessor
	Blocks []*Block // set by Order
	Vars   int32    // how many there are

	// Free lists the outer variables that it uses, and Size counts its instructions,
	// both with those of the functions in it. [Function.Count] sets both.
	Free []FreeVar
	Size int
	// Index is its position in the program, after lowering.
	Index int
	// Pool supplies its new variables. It may be nil.
	Pool *Pool

	visits uint32
	dead   *Block // takes the code that nothing reaches
}

// A FreeVar counts a function's uses of an outer variable, as [Var] does.
type FreeVar struct {
	Var         *Var
	Uses, Calls int32
}

// MaxArity limits the parameters of a function and the arguments of a call.
// Longer ones are curried.
const MaxArity = 32

// NewFunction returns a function that has an empty entry block.
func NewFunction(name string, line *ast.Line) *Function { return (*Pool)(nil).Function(name, line) }

// NewVar returns a new variable of f.
func (f *Function) NewVar(name string, kind Kind) *Var {
	v := f.Pool.variable()
	*v = Var{Name: name, Kind: kind, ID: f.Vars, Owner: f}
	f.Vars++
	return v
}

// NewParam adds a parameter to f.
func (f *Function) NewParam(name string, kind Kind) *Var {
	f.Params = append(f.Params, f.NewVar(name, kind))
	return f.Params[len(f.Params)-1]
}

// Bind gives the function g, which is defined in f, its variable.
func (f *Function) Bind(g *Function) *Var {
	g.Self = f.NewVar(g.Name, NoFloat)
	g.Self.Fn = g
	return g.Self
}

// Nested calls visit on each function that is defined directly in f.
func (f *Function) Nested(visit func(*Function)) {
	for _, b := range f.Blocks {
		for _, in := range b.Code {
			if in.Op == Closure {
				for _, g := range in.Fns {
					visit(g)
				}
			}
		}
	}
}

// Is reports whether v is the result of op.
func (v *Var) Is(op Op) bool { return v.Def != nil && v.Def.Op == op }

// Int returns v's value if it is a constant of kind Int.
func (v *Var) Int() (int64, bool) {
	if v.Const == nil || v.Kind != Int {
		return 0, false
	}
	return v.Const.Int, true
}

// Block returns v's tag and fields if it is known to be an immutable block.
func (v *Var) Block() (tag heap.Tag, fields []*Var, ok bool) {
	switch {
	case v.Is(Make):
		return heap.Tag(v.Def.Aux), v.Def.Args, true
	case v.Const != nil && v.Kind == NoFloat && len(v.Const.Fields) > 0:
		return v.Const.Tag, v.Const.Fields, true
	}
	return 0, nil, false
}
