package lower

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A body is lowered in one walk, block for block. Each variable of the source maps to one
// lowered variable, in the representation that its definition gives: a sum of floats is
// unboxed, and a field of a tuple is boxed. Each use asks for the representation that it needs,
// and gets a Box or an Unbox if that is another. So a number is boxed only where it escapes.
//
// A free variable is loaded from the closure, or from its global, where it is used. Such
// loads and conversions are cached until the end of the block or the next call. A load in a
// loop is hoisted to the function's entry instead.

// A body lowers the code of one function.
type body struct {
	*lowerer
	lambda.Builder
	plan      *plan
	locals    []*lambda.Var               // for each variable of the source
	outer     map[*lambda.Var]*lambda.Var // the free variables that are parameters, or loaded on entry
	envFields map[*lambda.Var]int         // the others' fields in env
	env       *lambda.Var                 // the function's own closure, if it takes that
	blocks    []*lambda.Block             // for each block of the source
	// cache has what the current block has loaded, boxed or unboxed.
	cache  map[conversion]*lambda.Var
	source *lambda.Block // the one being lowered
	// prologue takes the loads that are hoisted out of loops.
	prologue lambda.Builder
}

// A conversion is a key of the cache. Its op is Box, Unbox, or GetGlobal for any load of a free variable.
type conversion struct {
	from *lambda.Var
	op   lambda.Op
}

// The fields of a closure.
const codeField, arityField, firstFree = 0, 1, 2

func (l *lowerer) newBody(p *plan, f *lambda.Function) *body {
	return &body{
		lowerer:  l,
		Builder:  lambda.Build(f),
		prologue: lambda.Build(f),
		plan:     p,
		cache:    map[conversion]*lambda.Var{},
	}
}

// define lowers the body of a function that has been declared.
func (l *lowerer) define(p *plan) {
	source, b := p.source, l.newBody(p, p.code)
	b.locals = make([]*lambda.Var, source.Vars)
	b.outer = map[*lambda.Var]*lambda.Var{}
	b.envFields = map[*lambda.Var]int{}
	for i, v := range source.Params {
		b.locals[v.ID] = p.code.Params[i]
	}
	for i, v := range p.free {
		b.envFields[v] = firstFree + i
		if p.lifted {
			b.outer[v] = p.code.Params[len(source.Params)+i]
		}
	}
	if p.hasEnv() {
		b.env = p.code.Params[len(source.Params)]
		b.outer[source.Self] = b.env
	}
	// Make all the blocks first, since an edge converts its arguments to the kinds of its target's parameters.
	for _, block := range source.Blocks {
		lowered := &lambda.Block{Rare: block.Rare}
		for _, v := range block.Params {
			b.locals[v.ID] = p.code.NewVar(v.Name, representation(v.Kind))
			lowered.Params = append(lowered.Params, b.locals[v.ID])
		}
		b.blocks = append(b.blocks, lowered)
	}
	for i, block := range source.Blocks {
		b.Block, b.source = b.blocks[i], block
		clear(b.cache)
		b.block(block)
	}
	// The entry is the prologue followed by the source's first block.
	entry := p.code.Entry
	entry.Code = append(entry.Code, b.blocks[0].Code...)
	b.blocks[0].Code = entry.Code
	*entry = *b.blocks[0]
	if p.entry != p.code {
		l.defineEntry(p)
	}
}

// defineEntry fills the wrapper that p's closure calls. It unboxes the arguments, and boxes the result.
func (l *lowerer) defineEntry(p *plan) {
	b := l.newBody(p, p.entry)
	var args []*lambda.Var
	for _, param := range p.code.Params {
		args = append(args, b.convert(p.entry.NewParam(param.Name, asValue(param.Kind)), param.Kind))
	}
	call := &lambda.Instr{Op: lambda.CallDirect, Fns: []*lambda.Function{p.code}, Args: args}
	b.returnValue(b.Append(call, p.code.Result))
}

// returnValue returns the lowered variable v, by a tail call if it is the last thing computed.
func (b *body) returnValue(v *lambda.Var) {
	block := b.Block
	b.Finish(lambda.Return, b.convert(v, b.Fn.Result))
	// If a conversion was needed, the call is no longer last, and stays an ordinary one.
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
	// The places to look, cheapest first.
	if p := b.plans[v.Fn]; p != nil && len(p.free) == 0 {
		return b.staticClosure(p)
	}
	if v.Owner == b.plan.source {
		return b.locals[v.ID]
	}
	if known := b.outer[v]; known != nil {
		return known
	}
	g := b.global(v)
	if g != nil && g.block != nil {
		return g.block
	}
	// It has to be loaded, from a global or from the closure.
	key := conversion{v, lambda.GetGlobal}
	if b.cache[key] == nil {
		at := &b.Builder
		const maxHoisted = 24 // more would only be spilled
		if b.source.Loop != nil && !b.source.Cold() && len(b.outer) < maxHoisted {
			at = &b.prologue
			defer func() { b.outer[v] = b.cache[key] }()
		}
		if g != nil {
			b.cache[key] = at.Append(&lambda.Instr{Op: lambda.GetGlobal, Global: g.slot}, representation(v.Kind))
		} else {
			b.cache[key] = at.Field(b.env, b.envFields[v], asValue(v.Kind))
		}
		b.cache[key].Name = v.Name
	}
	return b.cache[key]
}

// as returns v in the representation of a kind.
func (b *body) as(v *lambda.Var, kind lambda.Kind) *lambda.Var { return b.convert(b.find(v), kind) }

// value returns v as an OCaml value: tagged or boxed.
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
		return v // they share a class of register
	case v.Const != nil && !kind.Boxed(): // a constant is boxed statically
		return b.constant(v)
	case v.Kind.Boxed():
		// If kind is a number too, this mixes floats and integers. Only code that cannot run
		// does so, and going through a box keeps its registers in their classes.
		v = b.convertOnce(lambda.Box, v, v.Kind, lambda.Any)
	}
	if kind.Boxed() {
		return b.convertOnce(lambda.Unbox, b.convert(v, lambda.Any), kind, kind)
	}
	return v
}

// convertOnce adds a Box or an Unbox of v, unless its result is in the cache.
func (b *body) convertOnce(op lambda.Op, v *lambda.Var, kind, result lambda.Kind) *lambda.Var {
	key := conversion{v, op}
	if known := b.cache[key]; known == nil || known.Kind != result {
		b.cache[key] = b.Append(&lambda.Instr{Op: op, Kind: kind, Args: []*lambda.Var{v}}, result)
	}
	return b.cache[key]
}

// bind maps the source's variable v to the lowered one to, and stores that if v is a global.
func (b *body) bind(v, to *lambda.Var) {
	b.locals[v.ID] = to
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
		b.bind(v, b.locals[v.ID])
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
			clear(b.cache) // loading again is cheaper than spilling across the call
		}
	}
	b.end(block, fused)
}
