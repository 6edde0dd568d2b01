package lambda

import (
	"math"
	"slices"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/prim"
)

func constant(kind Kind, c Const) *Var {
	// One allocation holds both.
	both := &struct {
		v Var
		c Const
	}{Var{Kind: kind}, c}
	both.v.Const = &both.c
	return &both.v
}

const smallInts = 64

// smallInt returns the integers from -1 on, which all programs share.
var smallInt = sync.OnceValue(func() (all *[smallInts]*Var) {
	all = new([smallInts]*Var)
	for i := range all {
		all[i] = constant(Int, Const{Int: int64(i - 1)})
	}
	return all
})

// Number returns a constant of a kind of number, wrapped to its size. A float is given by its bits.
func Number(kind Kind, n int64) *Var {
	switch kind {
	case Int:
		n = n << 1 >> 1
		if n >= -1 && n < smallInts-1 {
			return smallInt()[n+1]
		}
	case Int32:
		n = int64(int32(n))
	}
	return constant(kind, Const{Int: n})
}

// IntConst returns a constant integer.
func IntConst(n int) *Var { return Number(Int, int64(n)) }

// BoolConst returns true or false.
func BoolConst(b bool) *Var { return IntConst(heap.Bool(b).Int()) }

// Unit returns ().
func Unit() *Var { return IntConst(0) }

// FloatConst returns a constant float.
func FloatConst(f float64) *Var { return Number(Float, int64(math.Float64bits(f))) }

// Float returns the value of a float constant.
func (c *Const) Float() float64 { return math.Float64frombits(uint64(c.Int)) }

// StringConst returns a constant string.
func StringConst(s string) *Var { return constant(String, Const{Text: s}) }

// BlockConst returns an immutable block of constants.
func BlockConst(tag heap.Tag, fields ...*Var) *Var {
	if len(fields) == 0 {
		return Static(heap.EmptyArray)
	}
	return constant(NoFloat, Const{Tag: tag, Fields: fields})
}

// Static returns the block at a place in the static data.
func Static(at heap.Offset) *Var { return constant(NoFloat, Const{Offset: at}) }

// CodeConst returns the address of a lowered function.
func CodeConst(f *Function) *Var { return constant(Int64, Const{Code: f}) }

// AllConstant reports whether each of vars is a constant.
func AllConstant(vars []*Var) bool {
	return !slices.ContainsFunc(vars, func(v *Var) bool { return v.Const == nil })
}

// Primitive returns what the Prim instruction calls.
func (in *Instr) Primitive() *prim.Primitive { return &prim.Table()[in.Aux] }

// A Builder appends code to a function.
type Builder struct {
	Fn *Function
	// Block is being filled. After an end it is one that nothing reaches.
	Block *Block
	Line  *ast.Line
}

// Build returns a builder at the entry of f.
func Build(f *Function) Builder { return Builder{f, f.Entry, f.Line} }

// Append adds in, and returns a new variable of a kind for its result.
func (b *Builder) Append(in *Instr, result Kind) *Var {
	in.Dst = b.Fn.NewVar("", result)
	in.Dst.Def = in
	b.Do(in)
	return in.Dst
}

// Do adds an instruction that has its result already, or has none.
func (b *Builder) Do(in *Instr) {
	in.Line = b.Line
	b.Block.Code = append(b.Block.Code, in)
}

// Op adds arithmetic on numbers of a kind.
func (b *Builder) Op(op Op, kind Kind, args ...*Var) *Var {
	return b.Append(&Instr{Op: op, Kind: kind, Args: args}, kind)
}

// Test adds an operation on values of a kind, whose result is an integer.
func (b *Builder) Test(op Op, kind Kind, args ...*Var) *Var {
	return b.Append(&Instr{Op: op, Kind: kind, Args: args}, Int)
}

// Make returns an immutable block, which is a constant if it can be.
func (b *Builder) Make(tag heap.Tag, fields ...*Var) *Var {
	if AllConstant(fields) {
		return BlockConst(tag, fields...)
	}
	return b.Allocate(Make, tag, fields...)
}

// Allocate adds a Make or a MakeMutable.
func (b *Builder) Allocate(op Op, tag heap.Tag, fields ...*Var) *Var {
	in := &Instr{Op: op, Aux: int32(tag), Args: fields}
	if tag == heap.FloatArrayTag {
		in.Kind = Float
	}
	return b.Append(in, NoFloat)
}

// Field reads an immutable field that holds a value.
func (b *Builder) Field(block *Var, i int, result Kind) *Var {
	return b.Append(&Instr{Op: Field, Aux: int32(i), Args: []*Var{block}}, result)
}

// Set assigns a field that holds a value.
func (b *Builder) Set(block *Var, i int, v *Var) {
	b.Do(&Instr{Op: Set, Aux: int32(i), Args: []*Var{block, v}})
}

// Call applies a function to any number of arguments.
func (b *Builder) Call(result Kind, f *Var, args ...*Var) *Var {
	for ; len(args) > MaxArity; args = args[MaxArity:] {
		f = b.Call(Any, f, args[:MaxArity]...)
	}
	return b.Append(&Instr{Op: Call, Args: append([]*Var{f}, args...)}, result)
}

// Prim calls a primitive that the runtime is known to have.
func (b *Builder) Prim(name string, result Kind, args ...*Var) *Var {
	i, ok := prim.Find(name)
	if !ok {
		panic("lambda: no primitive " + name)
	}
	return b.Append(&Instr{Op: Prim, Aux: int32(i), Args: args}, result)
}

// Closures defines functions, which [Function.Bind] has given their variables.
func (b *Builder) Closures(fns ...*Function) *Instr {
	in := &Instr{Op: Closure}
	in.SetFns(fns)
	b.Do(in)
	return in
}

// SetFns makes the Closure instruction define fns.
func (in *Instr) SetFns(fns []*Function) {
	in.Fns = fns
	for _, f := range fns {
		f.Self.Def = in
	}
}

// NewBlock returns a block that has parameters of these kinds.
func (b *Builder) NewBlock(params ...Kind) *Block {
	block := &Block{}
	for _, kind := range params {
		block.Params = append(block.Params, b.Fn.NewVar("", kind))
	}
	return block
}

// Finish ends the current block.
func (b *Builder) Finish(end End, arg *Var, edges ...Edge) {
	b.Block.End = end
	b.Block.Arg = arg
	b.Block.Edges = edges
	if b.Fn.dead == nil {
		b.Fn.dead = b.Fn.Pool.nowhere()
	}
	b.Block = b.Fn.dead
	b.Block.Code, b.Block.Values = nil, nil
}

// Jump ends the block by going to another.
func (b *Builder) Jump(to *Block, args ...*Var) { b.Finish(Jump, nil, Edge{to, args}) }

// If ends the block with a choice.
func (b *Builder) If(cond *Var, then, otherwise *Block) {
	b.Finish(If, cond, Edge{To: then}, Edge{To: otherwise})
}

// Unless leaves by an edge if cond is false, and goes on in a new block.
func (b *Builder) Unless(cond *Var, to *Block, args ...*Var) {
	next := &Block{}
	b.Finish(If, cond, Edge{To: next}, Edge{to, args})
	b.Block = next
}

// Aside fills another block, and comes back.
func (b *Builder) Aside(block *Block, fill func()) *Block {
	current := b.Block
	b.Block = block
	fill()
	b.Block = current
	return block
}

// Join goes to a block, and goes on there.
func (b *Builder) Join(to *Block, args ...*Var) {
	b.Jump(to, args...)
	b.Block = to
}
