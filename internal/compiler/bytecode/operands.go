package bytecode

import (
	"math"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/vm"
)

// immediateOp returns the opcode that does the arithmetic in with its second
// operand in the instruction.
func immediateOp(in *lambda.Instr) (vm.Op, bool) {
	if !in.Op.IsArithmetic() || in.Kind != lambda.Int || arithmeticOpcodes[in.Op].immediate == none {
		return none, false
	}
	n, ok := in.Args[1].Int()
	return arithmeticOpcodes[in.Op].immediate, ok && n == int64(int16(n))
}

// comparesImmediate reports whether a branch's second operand fits in the instruction.
func comparesImmediate(test *lambda.Instr) bool {
	if !test.Op.IsComparison() || test.Kind != lambda.Int {
		return false
	}
	n, ok := test.Args[1].Int()
	return ok && n >= math.MinInt16/2 && n <= math.MaxInt16/2
}

// isStatic reports whether in reads or writes a static word with no barrier.
func isStatic(in *lambda.Instr) bool {
	isPlain := in.Op == lambda.Field || in.Op == lambda.Get || in.Op == lambda.Set && in.Kind != lambda.Any
	return isPlain && in.Args[0].Const != nil
}

// loadConstants puts each constant that an instruction needs in a register into a variable,
// by an Opaque. Those of a loop are shared, and hoisted out of the outermost loop around it.
func loadConstants(f *lambda.Function) {
	const maxHoisted = 24
	type key struct {
		kind lambda.Kind
		c    *lambda.Const
		n    int64
	}
	var hoisted map[key]*lambda.Var
	var loop, before *lambda.Block // the outermost loop, and the block that dominates it
	for _, b := range f.Blocks {
		if b.IsHeader() && b.Outer == nil {
			loop = b
			before = preheader(f, b)
			hoisted = map[key]*lambda.Var{}
		}
		out, code := lambda.Builder{Fn: f, Block: b}, b.Code
		load := func(p **lambda.Var) {
			v := *p
			if v.Const == nil {
				return
			}
			k := key{kind: v.Kind, c: v.Const}
			at := out
			kind := v.Kind
			if kind.Traced() || v.Const.Code != nil {
				kind = lambda.Int // static, so the collector need not know
			} else {
				k.c, k.n = nil, v.Const.Int
			}
			inLoop := loop != nil && b.In(loop)
			// Reuse a load that has been hoisted, or hoist this one if there is room.
			*p = hoisted[k]
			if inLoop && *p != nil {
				return
			}
			hoist := inLoop && !b.Cold() && len(hoisted) < maxHoisted
			if hoist {
				at.Block = before
			}
			*p = at.Op(lambda.Opaque, kind, v)
			if hoist {
				hoisted[k] = *p
			}
		}
		b.Code = make([]*lambda.Instr, 0, len(code))
		for _, in := range code {
			legalize(in)
			_, immediate := immediateOp(in)
			for i := range in.Args {
				if in.Op != lambda.Opaque && (i != 1 || !immediate) && (i != 0 || !isStatic(in)) {
					out.Line = in.Line
					load(&in.Args[i])
				}
			}
			b.Code = append(b.Code, in)
		}
		// The end's operands. Those of edges and tail calls are loaded straight into place.
		switch {
		case b.End == lambda.If, b.End == lambda.Switch && b.Test != nil:
			immediate := comparesImmediate(b.Test)
			for i := range b.Test.Args {
				if i != 1 || !immediate {
					load(&b.Test.Args[i])
				}
			}
		case b.Arg != nil && (b.End != lambda.Return || !isSmall(b.Arg)):
			load(&b.Arg)
		}
	}
}

// preheader returns a block that all ways into a loop come through.
func preheader(f *lambda.Function, header *lambda.Block) (only *lambda.Block) {
	for _, p := range header.Preds {
		if p.From.Index < header.Index {
			if only != nil {
				return f.Entry
			}
			only = p.From
		}
	}
	return only
}

// isSmall reports whether v is an integer that fits in 32 bits when it is tagged.
func isSmall(v *lambda.Var) bool {
	n, ok := v.Int()
	return ok && n >= math.MinInt32/2 && n <= math.MaxInt32/2
}

// legalize rewrites the accesses that the machine has no instruction for: a store to a global
// that needs the write barrier, and a field whose index is past 16 bits.
func legalize(in *lambda.Instr) {
	if in.Op == lambda.SetGlobal && in.Kind == lambda.Any {
		in.Op = lambda.Set
		in.Args = []*lambda.Var{lambda.Static(in.Global.Offset), in.Args[0]}
	}
	if in.Aux <= math.MaxUint16 || isStatic(in) {
		return
	}
	switch index := lambda.IntConst(int(in.Aux)); in.Op {
	case lambda.Field, lambda.Get:
		in.Op = lambda.Load
		in.Args = []*lambda.Var{in.Args[0], index}
	case lambda.Set:
		in.Op = lambda.Store
		in.Args = []*lambda.Var{in.Args[0], index, in.Args[1]}
	}
}
