package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// machineKind returns the kind of instruction that works on bare numbers of kind k.
func machineKind(k lambda.Kind) lambda.Kind {
	if k.Boxed() && k != lambda.Float {
		return lambda.Int64
	}
	return k
}

// instr lowers in, and returns its result.
func (b *body) instr(in *lambda.Instr) *lambda.Var {
	out := &lambda.Instr{Op: in.Op, Kind: machineKind(in.Kind), Aux: in.Aux}
	switch in.Op {
	case lambda.Closure:
		b.closures(in.Fns)
		return nil
	case lambda.Call:
		return b.call(in)
	case lambda.Make, lambda.MakeMutable:
		if g := b.global(in.Dst); g != nil && g.block != nil {
			// The block is allocated statically, and only has to be initialized.
			b.fill(g.block, in.Kind, in.Args)
			return g.block
		}
		return b.allocate(heap.Tag(in.Aux), in.Kind, in.Args)
	case lambda.Convert:
		return b.convertNumber(in)
	case lambda.Bits:
		from := lambda.Float
		if in.Kind == lambda.Float {
			from = lambda.Int64
		}
		out.Args = b.all(in.Args, from)
		return b.Append(out, in.Kind)
	case lambda.Prim:
		// Such a primitive takes and returns unboxed floats.
		if in.Primitive().Float != nil {
			out.Kind = lambda.Float
			out.Args = b.all(in.Args, lambda.Float)
			return b.Append(out, lambda.Float)
		}
	case lambda.GetGlobal, lambda.SetGlobal:
		out.Global = b.place(in.Global, true)
	case lambda.Set, lambda.Store:
		b.store(out, b.all(in.Args[:len(in.Args)-1], lambda.Any), in.Args[len(in.Args)-1])
		return nil
	}
	if in.Op.IsArithmetic() {
		return b.arithmetic(in)
	}
	if in.Op.IsComparison() {
		out.Args = b.all(in.Args, in.Kind)
		return b.Append(out, lambda.Int)
	}
	// All other operations take values.
	out.Args = b.all(in.Args, lambda.Any)
	if in.Dst == nil {
		b.Do(out)
		return nil
	}
	if in.Kind.Boxed() {
		return b.Append(out, in.Kind)
	}
	return b.Append(out, asValue(in.Dst.Kind))
}

// store finishes a Set or a Store of v. Its Kind becomes Float, Any if it needs the write
// barrier, or else Int. Integers and static data are never young, so they need none.
func (b *body) store(out *lambda.Instr, place []*lambda.Var, v *lambda.Var) {
	if out.Kind == lambda.Float {
		v = b.as(v, lambda.Float)
	} else {
		v = b.value(v)
		if out.Kind == lambda.Int || v.Kind == lambda.Int || v.Const != nil {
			out.Kind = lambda.Int
		} else {
			out.Kind = lambda.Any
		}
	}
	out.Args = append(place, v)
	b.Do(out)
}

func (b *body) arithmetic(in *lambda.Instr) *lambda.Var {
	kind := in.Kind
	op := func(op lambda.Op, args ...*lambda.Var) *lambda.Var {
		return b.Append(&lambda.Instr{Op: op, Kind: machineKind(kind), Args: args}, kind)
	}
	args := []*lambda.Var{b.as(in.Args[0], kind)}
	if in.Op.IsShift() {
		args = append(args, b.value(in.Args[1]))
	} else if len(in.Args) > 1 {
		args = append(args, b.as(in.Args[1], kind))
	}
	if kind != lambda.Int32 {
		return op(in.Op, args...)
	}
	// An int32 is kept sign-extended in a word.
	switch in.Op {
	case lambda.Mod, lambda.And, lambda.Or, lambda.Xor, lambda.Sar: // their results are extended already
		return op(in.Op, args...)
	case lambda.Add, lambda.Sub, lambda.Mul: // the low half of the result depends on no high half
		args[0], args[1] = b.lowBits(in.Args[0], args[0]), b.lowBits(in.Args[1], args[1])
	case lambda.Shr: // zeros have to come in at bit 31
		args[0] = op(lambda.And, args[0], lambda.Number(lambda.Int64, 1<<32-1))
	}
	return op(lambda.SignExtend, op(in.Op, args...))
}

// lowBits returns the lowered v, for a use that ignores its high half. If v is a recent
// SignExtend, and this is the only use of its source, the extension is deleted.
func (b *body) lowBits(source, v *lambda.Var) *lambda.Var {
	code := b.Block.Code
	start := max(len(code)-8, 0)
	i := slices.Index(code[start:], v.Def)
	if i < 0 || source.Uses != 1 || !v.Is(lambda.SignExtend) {
		return v
	}
	b.Block.Code = slices.Delete(code, start+i, start+i+1)
	return v.Def.Args[0]
}

// convertNumber converts a number to another kind.
func (b *body) convertNumber(in *lambda.Instr) *lambda.Var {
	from := lambda.Kind(in.Aux)
	v := b.as(in.Args[0], lambda.Kind(in.Aux))
	if machineKind(from) != machineKind(in.Kind) {
		out := &lambda.Instr{Op: lambda.Convert, Kind: machineKind(in.Kind), Aux: int32(machineKind(from))}
		out.Args = []*lambda.Var{v}
		v = b.Append(out, in.Kind)
	} else if in.Kind != lambda.Int32 {
		return b.Op(lambda.Opaque, in.Kind, v) // the same bits, in another box
	}
	if in.Kind == lambda.Int32 {
		return b.Op(lambda.SignExtend, lambda.Int32, v)
	}
	return v
}

// maxInline is the size of the largest block that is built in line.
const maxInline = 64

func (b *body) allocate(tag heap.Tag, kind lambda.Kind, fields []*lambda.Var) *lambda.Var {
	if len(fields) <= maxInline {
		out := &lambda.Instr{Op: lambda.Make, Kind: kind, Aux: int32(tag), Args: b.all(fields, kind)}
		return b.Append(out, lambda.Any)
	}
	// Building a large block at once would need all its fields live together.
	block := b.allocateEmpty(tag, len(fields))
	b.fill(block, kind, fields)
	return block
}

func (b *body) allocateEmpty(tag heap.Tag, size int) *lambda.Var {
	return b.Prim("caml_alloc_dummy", lambda.Any, lambda.IntConst(int(tag)), lambda.IntConst(size))
}

func (b *body) fill(block *lambda.Var, kind lambda.Kind, fields []*lambda.Var) {
	for i, v := range fields {
		b.store(&lambda.Instr{Op: lambda.Set, Kind: kind, Aux: int32(i)}, []*lambda.Var{block}, v)
	}
}

// closures allocates the closures of a recursive group. A field for a member that does not
// exist yet holds unit at first, and is patched once all do.
func (b *body) closures(fns []*lambda.Function) {
	var patches []func()
	for _, f := range fns {
		p := b.plans[f]
		if !p.hasEnv() {
			return // the whole group is static or lifted
		}
		fields := append([]*lambda.Var{lambda.CodeConst(p.entry), lambda.IntConst(len(f.Params))}, p.free...)
		for i, v := range fields {
			if v.Def == f.Self.Def && b.locals[v.ID] == nil {
				fields[i] = lambda.Unit()
				patches = append(patches, func() { b.Set(b.locals[f.Self.ID], i, b.locals[v.ID]) })
			}
		}
		b.bind(f.Self, b.allocate(heap.ClosureTag, lambda.Any, fields))
	}
	for _, patch := range patches {
		patch()
	}
}

// call lowers a Call. A full call of a known function is direct, and passes what its plan
// says after the arguments: the closure, the free variables, or nothing.
func (b *body) call(in *lambda.Instr) *lambda.Var {
	args := append(slices.Clone(in.Args[1:]), in.Args[0])
	p := b.callee(in)
	if p == nil {
		return b.callClosure(b.all(args, lambda.Any), asValue(in.Dst.Kind))
	}
	if !p.hasEnv() {
		args = append(args[:len(args)-1], p.free...)
	}
	// Each argument is converted to the representation that the callee takes.
	for i, param := range p.code.Params {
		args[i] = b.as(args[i], param.Kind)
	}
	result := p.code.Result
	if !p.unboxedResult && in.Dst.Kind == lambda.Int {
		result = lambda.Int
	}
	return b.Append(&lambda.Instr{Op: lambda.CallDirect, Fns: []*lambda.Function{p.code}, Args: args}, result)
}
