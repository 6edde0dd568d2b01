package translate

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/format"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// This file lays out data as OCaml does.

func constant(c typed.Constant) *lambda.Var {
	switch c.Shape {
	case types.StringShape:
		return lambda.StringConst(c.Text)
	case types.FloatShape:
		return lambda.FloatConst(c.Float)
	}
	return lambda.Number(kindOf(c.Shape), c.Int)
}

func formatConstant(c format.Constant) *lambda.Var {
	switch c := c.(type) {
	case format.Immediate:
		return lambda.IntConst(int(c))
	case format.Chars:
		return lambda.StringConst(string(c))
	}
	block := c.(format.Block)
	fields := make([]*lambda.Var, len(block.Fields))
	for i, f := range block.Fields {
		fields[i] = formatConstant(f)
	}
	return lambda.BlockConst(heap.Tag(block.Tag), fields...)
}

func tagHash(name string) *lambda.Var { return lambda.IntConst(types.HashTag(name)) }

func constructorTag(k *types.Constructor) heap.Tag {
	if k.Extension != nil {
		return 0
	}
	return heap.Tag(k.Tag)
}

// firstArg returns the field of k's first argument. An extension's identity precedes it.
func firstArg(k *types.Constructor) int {
	if k.Extension != nil {
		return 1
	}
	return 0
}

// isTransparent reports whether a value of k is the same as its only argument.
func isTransparent(k *types.Constructor) bool {
	return k.Inline != nil || k.Owner != nil && k.Owner.Unboxed
}

func recordTag(d *types.TypeDecl) heap.Tag {
	switch {
	case d.Flat:
		return heap.FloatArrayTag
	case d.InlineIn != nil:
		return constructorTag(d.InlineIn)
	}
	return 0
}

func firstField(d *types.TypeDecl) int {
	if d.InlineIn != nil {
		return firstArg(d.InlineIn)
	}
	return 0
}

// construct builds a constructor's value. It first walks down the last arguments, which are evaluated
// first, and then builds the blocks on the way back, so that a long list needs no stack.
func (t *Translator) construct(e *typed.Construct) (v *lambda.Var) {
	var spine []*typed.Construct
	for v == nil {
		k := e.Constructor
		switch {
		case len(e.Args) == 0 && k.Extension != nil:
			v = t.variable(k.Extension)
		case len(e.Args) == 0:
			v = lambda.IntConst(k.Tag)
		case isTransparent(k):
			if record, ok := e.Args[0].(*typed.Record); ok && k.Inline != nil {
				v = t.record(record, k)
			} else {
				v = t.value(e.Args[0])
			}
		default:
			spine = append(spine, e)
			last := e.Args[len(e.Args)-1]
			e, _ = last.(*typed.Construct)
			if e == nil {
				v = t.value(last)
			}
		}
	}
	for _, e := range slices.Backward(spine) {
		k, last := e.Constructor, len(e.Args)-1
		fields := make([]*lambda.Var, firstArg(k)+len(e.Args))
		fields[len(fields)-1] = v
		t.values(fields[firstArg(k):], e.Args[:last])
		if k.Extension != nil {
			fields[0] = t.variable(k.Extension)
		}
		v = t.Make(constructorTag(k), fields...)
	}
	return v
}

// record builds a record, which is the argument of k if that is not nil.
func (t *Translator) record(e *typed.Record, k *types.Constructor) *lambda.Var {
	d, op := e.Decl, lambda.Make
	var from *lambda.Var
	if e.From != nil {
		from = t.value(e.From)
	}
	fields := make([]*lambda.Var, firstField(d)+len(e.Fields))
	for i, f := range slices.Backward(d.Fields) {
		if f.Mutable {
			op = lambda.MakeMutable
		}
		if e.Fields[i] != nil {
			fields[firstField(d)+i] = t.value(e.Fields[i])
		} else {
			fields[firstField(d)+i] = t.field(from, f, lambda.Any)
		}
	}
	if firstField(d) > 0 {
		fields[0] = t.variable(k.Extension)
	}
	switch {
	case d.Unboxed:
		return fields[0]
	case op == lambda.Make:
		return t.Make(recordTag(d), fields...)
	}
	return t.Allocate(op, recordTag(d), fields...)
}

func (t *Translator) field(record *lambda.Var, f *types.Field, result lambda.Kind) *lambda.Var {
	if f.Owner.Unboxed {
		return record
	}
	in := &lambda.Instr{Op: lambda.Field, Aux: int32(firstField(f.Owner) + f.Index), Args: []*lambda.Var{record}}
	if f.Mutable {
		in.Op = lambda.Get
	}
	if f.Owner.Flat {
		in.Kind, result = lambda.Float, lambda.Float
	}
	return t.Append(in, result)
}

// fieldKind returns the Kind of the Set that stores a value of some type in f.
func (t *Translator) fieldKind(f *types.Field, typ *types.Type) lambda.Kind {
	switch {
	case f.Owner.Flat:
		return lambda.Float
	case t.kind(typ) == lambda.Int:
		return lambda.Int
	}
	return lambda.Any
}

// elementKind returns the Kind of a Load or a Store on an array of some type.
func (t *Translator) elementKind(array *types.Type) lambda.Kind {
	if array == nil || !t.w.ExpandPrivate(array).Is(t.w.Array) {
		return lambda.Any
	}
	return t.kind(t.w.ExpandPrivate(array).Args[0]).Element()
}

func (t *Translator) array(e *typed.Array) *lambda.Var {
	elems := t.valueList(e.Elems...)
	kind := t.elementKind(e.Type)
	tag := heap.Tag(0)
	if len(elems) == 0 {
		return lambda.Static(heap.EmptyArray)
	}
	if kind == lambda.Float {
		tag = heap.FloatArrayTag
	}
	var v *lambda.Var
	if len(elems) > 8 && lambda.AllConstant(elems) {
		// Copying a static block takes less code than storing each element.
		v = t.Prim("caml_obj_dup", lambda.NoFloat, lambda.BlockConst(tag, elems...))
	} else {
		v = t.Allocate(lambda.MakeMutable, tag, elems...)
	}
	if kind == lambda.Any {
		// The elements may be floats, in which case the runtime makes the array flat.
		return t.Prim("caml_make_array", lambda.NoFloat, v)
	}
	return v
}

// The fields of a lazy value. In state 0 the second is the result; in state 1 it is the thunk.
const lazyState, lazyValue = 0, 1

func (t *Translator) delay(thunk *lambda.Var) *lambda.Var {
	return t.Allocate(lambda.MakeMutable, heap.LazyTag, lambda.IntConst(1), thunk)
}

// lazy delays e, unless it is a value already.
func (t *Translator) lazy(e typed.Expr) *lambda.Var {
	k, isConstructor := e.(*typed.Construct)
	switch e.(type) {
	case *typed.Literal, *typed.Ident, *typed.Function:
	default:
		if !isConstructor || len(k.Args) > 0 {
			thunk := t.newFunction("lazy")
			thunk.NewParam("", lambda.Int)
			t.inFunction(thunk, func() { t.emitTo(e, destination{}) })
			t.Closures(thunk)
			return t.delay(thunk.Self)
		}
	}
	return t.Allocate(lambda.MakeMutable, heap.LazyTag, lambda.IntConst(0), t.value(e))
}

// force emits Lazy.force, with the test for a value that is already computed in line.
func (t *Translator) force(v *lambda.Var, result lambda.Kind) *lambda.Var {
	get := func(i int32, kind lambda.Kind) *lambda.Var {
		return t.Append(&lambda.Instr{Op: lambda.Get, Aux: i, Args: []*lambda.Var{v}}, kind)
	}
	join := t.NewBlock(result)
	slow := t.Aside(&lambda.Block{}, func() { t.Jump(join, t.Call(result, t.library("CamlinternalLazy", "force"), v)) })
	t.Unless(t.Test(lambda.Eq, lambda.Int, get(lazyState, lambda.Int), lambda.IntConst(0)), slow)
	t.Join(join, get(lazyValue, result))
	return join.Params[0]
}
