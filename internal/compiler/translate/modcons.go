package translate

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/typed"
)

// Tail recursion modulo constructors. A function with [@tail_mod_cons] is translated twice: in direct
// style, and in destination-passing style (DPS), where it takes a block and an index and stores its
// result there. Where a constructor in tail position has a call of such a function as an argument, the
// block is allocated first with a hole in that field, and the DPS variant is called to fill it. In the
// DPS variant itself that is a tail call, so a recursion runs in constant stack.

// dpsFunction emits e in destination-passing style, as the body of f.
func (t *Translator) dpsFunction(f *lambda.Function, e *typed.Function) *lambda.Function {
	f.Line = e.Loc.Start().Line()
	t.inFunction(f, func() {
		t.params(e, nil, destination{
			modCons: true,
			block:   f.NewParam("block", lambda.NoFloat),
			index:   f.NewParam("index", lambda.Int),
		})
	})
	return f
}

// dpsVariant returns the DPS variant of the function that e calls with all its arguments, or nil.
func (t *Translator) dpsVariant(e *typed.Apply) *value {
	id, ok := e.Fn.(*typed.Ident)
	if !ok || slices.Contains(e.Args, nil) {
		return nil
	}
	f, ok := t.scope.find(id.Sym).(*value) // a path, or a function that is not in scope yet, has none
	if !ok {
		return nil
	}
	if f.force != nil {
		f.force()
	}
	if f.dps == nil || len(f.v.Fn.Params) != len(e.Args) {
		return nil
	}
	return f.dps
}

// countDPSCalls counts the calls in e that could fill a hole. One with [@tailcall] counts for many.
func (t *Translator) countDPSCalls(e typed.Expr) (n int) {
	add := func(e typed.Expr) { n += t.countDPSCalls(e) }
	if call, ok := e.(*typed.Apply); ok {
		if t.dpsVariant(call) == nil {
			return 0
		}
		if call.Tailcall {
			return 1 << 20
		}
		return 1
	}
	if _, _, parts := t.blockParts(e); !typed.Results(e, add) {
		for _, part := range parts {
			add(part)
		}
	}
	return n
}

// endsInDPSCall reports whether e has a call in tail position that has a DPS variant.
func (t *Translator) endsInDPSCall(e typed.Expr) (found bool) {
	if call, ok := e.(*typed.Apply); ok {
		return t.dpsVariant(call) != nil
	}
	typed.Results(e, func(e typed.Expr) { found = found || t.endsInDPSCall(e) })
	return found
}

// blockParts returns the tag of the block that e builds, and the expressions of its
// fields after the first few. There are none if e does anything else.
func (t *Translator) blockParts(e typed.Expr) (tag heap.Tag, first int, parts []typed.Expr) {
	switch e := e.(type) {
	case *typed.Tuple:
		return 0, 0, e.Parts
	case *typed.Variant:
		if e.Arg != nil {
			return 0, 1, []typed.Expr{e.Arg}
		}
	case *typed.Construct:
		if k := e.Constructor; k.Inline != nil {
			return t.blockParts(e.Args[0])
		} else if k.Extension == nil && !k.Owner.Unboxed {
			return constructorTag(k), 0, e.Args
		}
	case *typed.Record:
		if d := e.Decl; e.From == nil && !d.Flat && !d.Unboxed && firstField(d) == 0 {
			return recordTag(d), 0, e.Fields
		}
	}
	return 0, 0, nil
}

// modCons emits e for a destination if e is a call that has a DPS variant, or builds a block around
// one. It reports whether it has.
func (t *Translator) modCons(e typed.Expr, to destination) bool {
	if call, ok := e.(*typed.Apply); ok && to.block != nil && t.dpsVariant(call) != nil {
		args := make([]*lambda.Var, len(call.Args))
		t.values(args, call.Args)
		t.leave(to, t.Call(lambda.Int, t.read(t.dpsVariant(call)),
			append([]*lambda.Var{to.block, to.index}, args...)...))
		return true
	}
	tag, first, parts := t.blockParts(e)
	// The hole is the field with the most such calls, and the last of several.
	hole, most := -1, 0
	for i, part := range parts {
		if n := t.countDPSCalls(part); n > 0 && n >= most {
			hole, most = i, n
		}
	}
	if hole < 0 {
		return false
	}
	// With nothing to store into, only the innermost block needs a hole.
	nested := to.block == nil && !t.endsInDPSCall(parts[hole])
	fields := make([]*lambda.Var, first+len(parts))
	if variant, ok := e.(*typed.Variant); ok {
		fields[0] = tagHash(variant.Tag)
	}
	for i, part := range slices.Backward(parts) {
		fields[first+i] = lambda.Unit()
		if i != hole {
			fields[first+i] = t.value(part)
		} else if nested {
			join := t.NewBlock(lambda.Any)
			t.emitTo(part, destination{modCons: true, join: join})
			t.Block, fields[first+i] = join, join.Params[0]
		}
	}
	if nested {
		t.leave(to, t.Make(tag, fields...))
		return true
	}
	inner := destination{
		modCons: true,
		block:   t.Allocate(lambda.MakeMutable, tag, fields...),
		index:   lambda.IntConst(first + hole),
	}
	if to.block != nil {
		// Fill the caller's hole with the new block first. Filling the new hole is then a tail call.
		t.store(to, inner.block)
		inner.join = to.join
		t.emitTo(parts[hole], inner)
		return true
	}
	// In direct style, fill the hole and then return the block.
	inner.join = t.NewBlock(lambda.Int)
	t.emitTo(parts[hole], inner)
	t.Block = inner.join
	t.leave(to, inner.block)
	return true
}

func (t *Translator) store(to destination, v *lambda.Var) {
	t.Do(&lambda.Instr{Op: lambda.Store, Kind: lambda.NoFloat, Args: []*lambda.Var{to.block, to.index, v}})
}
