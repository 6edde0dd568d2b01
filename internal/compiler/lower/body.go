package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// A body lowers the code of one function.
type body struct {
	*lowerer
	lambda.Builder
	plan   *plan
	own    []*lambda.Var               // for each variable of the source
	outer  map[*lambda.Var]*lambda.Var // the free variables that are at hand everywhere
	slots  map[*lambda.Var]int         // the others' fields in env
	env    *lambda.Var
	blocks []*lambda.Block
	// nearby has what the current block has loaded, boxed or unboxed.
	nearby map[conversion]*lambda.Var
	source *lambda.Block
	// start runs first. What loops need from outside is loaded there.
	start lambda.Builder
}

type conversion struct {
	from *lambda.Var
	op   lambda.Op
}

// The fields of a closure.
const codeField, arityField, firstFree = 0, 1, 2

func (l *lowerer) newBody(p *plan, f *lambda.Function) *body {
	return &body{lowerer: l, Builder: lambda.Build(f), start: lambda.Build(f), plan: p, nearby: map[conversion]*lambda.Var{}}
}

func (l *lowerer) define(p *plan) {
	source, b := p.source, l.newBody(p, p.code)
	b.own, b.outer, b.slots = make([]*lambda.Var, source.Vars), map[*lambda.Var]*lambda.Var{}, map[*lambda.Var]int{}
	for i, v := range source.Params {
		b.own[v.ID] = p.code.Params[i]
	}
	for i, v := range p.free {
		b.slots[v] = firstFree + i
		if p.lifted {
			b.outer[v] = p.code.Params[len(source.Params)+i]
		}
	}
	if p.hasEnv() {
		b.env = p.code.Params[len(source.Params)]
		b.outer[source.Self] = b.env
	}
	for _, block := range source.Blocks {
		lowered := &lambda.Block{Rare: block.Rare}
		for _, v := range block.Params {
			b.own[v.ID] = p.code.NewVar(v.Name, representation(v.Kind))
			lowered.Params = append(lowered.Params, b.own[v.ID])
		}
		b.blocks = append(b.blocks, lowered)
	}
	for i, block := range source.Blocks {
		b.Block, b.source = b.blocks[i], block
		clear(b.nearby)
		b.block(block)
	}
	entry := p.code.Entry
	entry.Code = append(entry.Code, b.blocks[0].Code...)
	b.blocks[0].Code = entry.Code
	*entry = *b.blocks[0]
	if p.entry != p.code {
		l.defineEntry(p)
	}
}

// defineEntry fills the function that p's closure calls.
func (l *lowerer) defineEntry(p *plan) {
	b := l.newBody(p, p.entry)
	var args []*lambda.Var
	for _, param := range p.code.Params {
		args = append(args, b.convert(p.entry.NewParam(param.Name, asValue(param.Kind)), param.Kind))
	}
	b.leave(b.Append(&lambda.Instr{Op: lambda.CallDirect, Fns: []*lambda.Function{p.code}, Args: args}, p.code.Result))
}

// leave returns the lowered variable v, by a tail call if it is the last thing computed.
func (b *body) leave(v *lambda.Var) {
	block := b.Block
	b.Finish(lambda.Return, b.convert(v, b.Fn.Result))
	if call := block.TailCall(); call != nil {
		block.End = lambda.TailCall
		block.Arg = nil
		block.Test = call
		block.Code = block.Code[:len(block.Code)-1]
		call.Dst = nil
	}
}

// find returns the lowered variable for v, in whatever representation it has.
func (b *body) find(v *lambda.Var) *lambda.Var {
	if v.Const != nil {
		return v
	}
	if p := b.plans[v.Fn]; p != nil && len(p.free) == 0 {
		return b.staticClosure(p)
	}
	if v.Owner == b.plan.source {
		return b.own[v.ID]
	}
	if known := b.outer[v]; known != nil {
		return known
	}
	g := b.global(v)
	if g != nil && g.block != nil {
		return g.block
	}
	key := conversion{v, lambda.GetGlobal}
	if b.nearby[key] == nil {
		at := &b.Builder
		if b.source.Loop != nil && !b.source.Cold() && len(b.outer) < 24 {
			at = &b.start
			defer func() { b.outer[v] = b.nearby[key] }()
		}
		if g != nil {
			b.nearby[key] = at.Append(&lambda.Instr{Op: lambda.GetGlobal, Global: g.slot}, representation(v.Kind))
		} else {
			b.nearby[key] = at.Field(b.env, b.slots[v], asValue(v.Kind))
		}
		b.nearby[key].Name = v.Name
	}
	return b.nearby[key]
}

// as returns v in the representation of a kind.
func (b *body) as(v *lambda.Var, kind lambda.Kind) *lambda.Var { return b.convert(b.find(v), kind) }

func (b *body) value(v *lambda.Var) *lambda.Var { return b.as(v, lambda.Any) }

func (b *body) all(list []*lambda.Var, kind lambda.Kind) []*lambda.Var {
	result := make([]*lambda.Var, len(list))
	for i, v := range list {
		result[i] = b.as(v, kind)
	}
	return result
}

// convert boxes or unboxes the lowered variable v, as a kind needs.
func (b *body) convert(v *lambda.Var, kind lambda.Kind) *lambda.Var {
	switch {
	case v.Kind.Boxed() && kind.Boxed() && (v.Kind == lambda.Float) == (kind == lambda.Float):
		return v
	case v.Const != nil && !kind.Boxed():
		return b.constant(v)
	case v.Kind.Boxed():
		v = b.once(lambda.Box, v, v.Kind, lambda.Any) // and unboxed below only in code that cannot run
	}
	if kind.Boxed() {
		return b.once(lambda.Unbox, b.convert(v, lambda.Any), kind, kind)
	}
	return v
}

func (b *body) once(op lambda.Op, v *lambda.Var, kind, result lambda.Kind) *lambda.Var {
	key := conversion{v, op}
	if known := b.nearby[key]; known == nil || known.Kind != result {
		b.nearby[key] = b.Append(&lambda.Instr{Op: op, Kind: kind, Args: []*lambda.Var{v}}, result)
	}
	return b.nearby[key]
}

// bind makes the lowered variable to stand for v, and publishes it if it is a global.
func (b *body) bind(v, to *lambda.Var) {
	b.own[v.ID] = to
	if to.Name == "" && to.Const == nil {
		to.Name = v.Name
	}
	if g := b.global(v); g != nil && g.slot != nil {
		kind := representation(v.Kind)
		b.Do(&lambda.Instr{Op: lambda.SetGlobal, Kind: kind, Global: g.slot, Args: []*lambda.Var{b.convert(to, kind)}})
	}
}

func (b *body) block(block *lambda.Block) {
	for _, v := range block.Params {
		b.bind(v, b.own[v.ID])
	}
	fused := fusedTest(block)
	for _, in := range block.Code {
		if in.Line != nil {
			b.Line = in.Line
		}
		if slices.Contains(fused, in) {
			continue
		}
		if v := b.instr(in); in.Dst != nil {
			b.bind(in.Dst, v)
		}
		if in.Op.IsCall() {
			clear(b.nearby) // loading again is cheaper than saving
		}
	}
	b.end(block, fused)
}

// word returns the kind of instruction that works on bare numbers of kind k.
func word(k lambda.Kind) lambda.Kind {
	if k.Boxed() && k != lambda.Float {
		return lambda.Int64
	}
	return k
}

// instr lowers in, and returns its result.
func (b *body) instr(in *lambda.Instr) *lambda.Var {
	out := &lambda.Instr{Op: in.Op, Kind: word(in.Kind), Aux: in.Aux}
	switch in.Op {
	case lambda.Closure:
		b.closures(in.Fns)
		return nil
	case lambda.Call:
		return b.call(in)
	case lambda.Make, lambda.MakeMutable:
		if g := b.global(in.Dst); g != nil && g.block != nil {
			b.fill(g.block, in.Kind, in.Args)
			return g.block
		}
		return b.allocate(heap.Tag(in.Aux), in.Kind, in.Args)
	case lambda.Convert:
		return b.change(in)
	case lambda.Bits:
		from := lambda.Float
		if in.Kind == lambda.Float {
			from = lambda.Int64
		}
		out.Args = b.all(in.Args, from)
		return b.Append(out, in.Kind)
	case lambda.Prim:
		if in.Primitive().Float != nil {
			out.Kind, out.Args = lambda.Float, b.all(in.Args, lambda.Float)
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

// store finishes a Set or a Store of v. Its Kind becomes Float, Int, or Any for a write barrier.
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
		return b.Append(&lambda.Instr{Op: op, Kind: word(kind), Args: args}, kind)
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

// lowBits returns v, which source has become, for a use that ignores its high half. If
// that is its only use, it takes back a recent extension of its sign.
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

// change converts a number to another kind.
func (b *body) change(in *lambda.Instr) *lambda.Var {
	from, v := lambda.Kind(in.Aux), b.as(in.Args[0], lambda.Kind(in.Aux))
	if word(from) != word(in.Kind) {
		v = b.Append(&lambda.Instr{Op: lambda.Convert, Kind: word(in.Kind), Aux: int32(word(from)), Args: []*lambda.Var{v}}, in.Kind)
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
		return b.Append(&lambda.Instr{Op: lambda.Make, Kind: kind, Aux: int32(tag), Args: b.all(fields, kind)}, lambda.Any)
	}
	block := b.blank(tag, len(fields))
	b.fill(block, kind, fields)
	return block
}

func (b *body) blank(tag heap.Tag, size int) *lambda.Var {
	return b.Prim("caml_alloc_dummy", lambda.Any, lambda.IntConst(int(tag)), lambda.IntConst(size))
}

func (b *body) fill(block *lambda.Var, kind lambda.Kind, fields []*lambda.Var) {
	for i, v := range fields {
		b.store(&lambda.Instr{Op: lambda.Set, Kind: kind, Aux: int32(i)}, []*lambda.Var{block}, v)
	}
}

// closures builds the closures of a group. Those that a later one is needed for are patched.
func (b *body) closures(fns []*lambda.Function) {
	var patches []func()
	for _, f := range fns {
		p := b.plans[f]
		if !p.hasEnv() {
			return
		}
		fields := append([]*lambda.Var{lambda.CodeConst(p.entry), lambda.IntConst(len(f.Params))}, p.free...)
		for i, v := range fields {
			if v.Def == f.Self.Def && b.own[v.ID] == nil {
				fields[i] = lambda.Unit()
				patches = append(patches, func() { b.Set(b.own[f.Self.ID], i, b.own[v.ID]) })
			}
		}
		b.bind(f.Self, b.allocate(heap.ClosureTag, lambda.Any, fields))
	}
	for _, patch := range patches {
		patch()
	}
}

func (b *body) call(in *lambda.Instr) *lambda.Var {
	args := append(slices.Clone(in.Args[1:]), in.Args[0])
	p := b.callee(in)
	if p == nil {
		return b.callClosure(b.all(args, lambda.Any), asValue(in.Dst.Kind))
	}
	if !p.hasEnv() {
		args = append(args[:len(args)-1], p.free...)
	}
	for i, param := range p.code.Params {
		args[i] = b.as(args[i], param.Kind)
	}
	result := p.code.Result
	if !p.bare && in.Dst.Kind == lambda.Int {
		result = lambda.Int
	}
	return b.Append(&lambda.Instr{Op: lambda.CallDirect, Fns: []*lambda.Function{p.code}, Args: args}, result)
}
