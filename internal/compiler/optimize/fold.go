package optimize

import (
	"cmp"
	"math"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Folding applies local rules to each instruction as it is copied: constant folding,
// algebraic identities, and reading a field of a block whose allocation is known. The
// operands have been simplified already, so a rule looks only at them and at their
// definitions. It returns the variable or constant that stands for the result, or nil if
// the instruction has to be emitted; it may then have made the instruction cheaper in place.
//
// Code that a GADT or a constant rules out may be ill-typed, so each rule checks the kinds
// of the constants that it reads.

// copyInstr copies an instruction that is no call, and returns its result.
func (s *simplifier) copyInstr(source *lambda.Instr, args []*lambda.Var) *lambda.Var {
	in := &lambda.Instr{Op: source.Op, Kind: source.Kind, Aux: source.Aux, Global: source.Global, Args: args}
	if source.Dst == nil {
		return s.simplify(in, lambda.Any, false)
	}
	return s.simplify(in, source.Dst.Kind, true)
}

// emit adds arithmetic, or an operation whose result is an integer, and simplifies it like any other.
func (s *simplifier) emit(op lambda.Op, kind lambda.Kind, args ...*lambda.Var) *lambda.Var {
	result := kind
	if !op.IsArithmetic() {
		result = lambda.Int
	}
	return s.simplify(&lambda.Instr{Op: op, Kind: kind, Args: args}, result, true)
}

// simplify returns the result of in, whose operands belong to the output. It tries folding,
// then expansion, and otherwise appends in.
func (s *simplifier) simplify(in *lambda.Instr, result lambda.Kind, hasResult bool) (v *lambda.Var) {
	if s.fold {
		switch {
		case in.Op.IsConversion():
			v = foldConversion(in)
		case in.Op.IsArithmetic():
			v = s.foldArithmetic(in)
		case in.Op.IsPredicate():
			v = s.foldPredicate(in)
		default:
			v = s.foldAccess(in, result)
		}
	}
	if v == nil && s.expand {
		v = s.expansion(in, result)
	}
	if v == nil {
		v = s.append(in, result, hasResult)
	}
	return v
}

func isConstant(v *lambda.Var, kind lambda.Kind) bool { return v.Const != nil && v.Kind == kind }

func (s *simplifier) foldArithmetic(in *lambda.Instr) *lambda.Var {
	a, kind := in.Args[0], in.Kind
	s.refine(a, kind)
	if len(in.Args) == 1 {
		if !isConstant(a, lambda.Float) {
			return nil
		}
		x := a.Const.Float()
		results := [...]float64{lambda.Neg: -x, lambda.Abs: math.Abs(x), lambda.Sqrt: math.Sqrt(x)}
		return lambda.FloatConst(results[in.Op])
	}
	b, second := in.Args[1], kind
	if in.Op.IsShift() {
		second = lambda.Int
	}
	s.refine(b, second)
	switch op := in.Op; {
	case isConstant(a, kind) && isConstant(b, second):
		return calculate(op, kind, a.Const, b.Const)
	case kind == lambda.Float: // nan, -0. and rounding break the identities below
		return nil
		// A constant goes to the right, where the rules below and the back ends look for it.
	case a.Const != nil && b.Const == nil && op.IsCommutative():
		return s.emit(op, kind, b, a)
	case !isConstant(b, second):
		return nil
	}
	// Identities with a constant on the right.
	switch op, n := in.Op, b.Const.Int; {
	case n == 0 && (op == lambda.Mul || op == lambda.And):
		return b
	case n == 0 && op != lambda.Div && op != lambda.Mod, n == 1 && (op == lambda.Mul || op == lambda.Div):
		return a
	case n == -1 && op == lambda.Div:
		return s.emit(lambda.Sub, kind, lambda.Number(kind, 0), a)
	case (n == 1 || n == -1) && op == lambda.Mod:
		return lambda.Number(kind, 0)
	case kind == lambda.Int32 && n > 1 && (op == lambda.Div || op == lambda.Mod):
		// Machine code divides an Int by a constant with a multiplication, and an int32 fits in an Int.
		widened := s.convert(a, kind, lambda.Int)
		return s.convert(s.emit(op, lambda.Int, widened, lambda.Number(lambda.Int, n)), lambda.Int, kind)
	case op == lambda.Sub: // so that the next rule can gather constants
		return s.emit(lambda.Add, kind, a, lambda.Number(kind, -n))
	case op == lambda.Add && a.Is(lambda.Add) && a.Owner == s.Fn && isConstant(a.Def.Args[1], kind):
		// (x + m) + n is x + (m + n). An x of an outer function would be one more variable to capture.
		return s.emit(op, kind, a.Def.Args[0], lambda.Number(kind, n+a.Def.Args[1].Const.Int))
	}
	return nil
}

// calculate returns the result of an operation on constants, or nil if it has none.
func calculate(op lambda.Op, kind lambda.Kind, a, b *lambda.Const) *lambda.Var {
	if kind == lambda.Float {
		x, y := a.Float(), b.Float()
		results := [...]float64{lambda.Add: x + y, lambda.Sub: x - y, lambda.Mul: x * y, lambda.Div: x / y}
		return lambda.FloatConst(results[op])
	}
	x := a.Int
	y := b.Int
	bits := int64(64)
	switch kind {
	case lambda.Int:
		bits = 63
	case lambda.Int32:
		bits = 32
	}
	// These are left to the machine, so that the result is the same with the optimizer off.
	if (op == lambda.Div || op == lambda.Mod) && y == 0 || op.IsShift() && (y < 0 || y >= bits) {
		return nil
	}
	switch op {
	case lambda.Div:
		return lambda.Number(kind, x/y)
	case lambda.Mod:
		return lambda.Number(kind, x%y)
	case lambda.Shl:
		return lambda.Number(kind, x<<y)
	case lambda.Shr: // first clear the copies of the sign above the number's own bits
		return lambda.Number(kind, int64(uint64(x)<<(64-bits)>>(64-bits)>>y))
	case lambda.Sar:
		return lambda.Number(kind, x>>y)
	}
	return lambda.Number(kind, [...]int64{
		lambda.Add: x + y, lambda.Sub: x - y, lambda.Mul: x * y,
		lambda.And: x & y, lambda.Or: x | y, lambda.Xor: x ^ y,
	}[op])
}

func (s *simplifier) convert(v *lambda.Var, from, to lambda.Kind) *lambda.Var {
	in := &lambda.Instr{Op: lambda.Convert, Kind: to, Aux: int32(from), Args: []*lambda.Var{v}}
	return s.simplify(in, to, true)
}

func foldConversion(in *lambda.Instr) *lambda.Var {
	a, from := in.Args[0], lambda.Kind(in.Aux)
	switch {
	case in.Op == lambda.Bits:
		if a.Const != nil && a.Kind.Boxed() {
			return lambda.Number(in.Kind, a.Const.Int)
		}
	case isConstant(a, from) && in.Kind == lambda.Float:
		return lambda.FloatConst(float64(a.Const.Int))
	case isConstant(a, from) && from == lambda.Float:
		// What a float out of range gives is left to the machine.
		if f := a.Const.Float(); math.Abs(f) < 1<<62 {
			return lambda.Number(in.Kind, int64(f))
		}
	case isConstant(a, from):
		return lambda.Number(in.Kind, a.Const.Int)
	case a.Is(lambda.Convert) && lambda.Kind(a.Def.Aux) == in.Kind:
		// A round trip through a kind that is at least as wide changes nothing.
		if from == lambda.Int64 || from == lambda.Int && in.Kind == lambda.Int32 {
			return a.Def.Args[0]
		}
	}
	return nil
}

// isBlock reports whether v is known not to be an integer.
func isBlock(v *lambda.Var) bool {
	if v.Kind != lambda.Any && v.Kind != lambda.NoFloat {
		return v.Kind != lambda.Int
	}
	return v.Const != nil || v.Fn != nil || v.Is(lambda.Make) || v.Is(lambda.MakeMutable)
}

func (s *simplifier) foldPredicate(in *lambda.Instr) *lambda.Var {
	a := in.Args[0]
	switch in.Op {
	case lambda.IsInt:
		if a.Kind == lambda.Int || isBlock(a) {
			return lambda.BoolConst(a.Kind == lambda.Int)
		}
		return nil
	case lambda.Not:
		if n, ok := a.Int(); ok {
			return lambda.BoolConst(n == 0)
		}
		return nil
	case lambda.Below:
		if lambda.AllConstant(in.Args) {
			return lambda.BoolConst(uint64(a.Const.Int) < uint64(in.Args[1].Const.Int))
		}
		return nil
	}
	b, equality := in.Args[1], in.Op.IsEquality()
	if in.Kind == lambda.Any || in.Kind == lambda.NoFloat {
		// Both operands have one type, so the kind of either specializes the comparison. But an
		// integer may be a constant constructor of a type that also has blocks: then only equality can.
		for _, v := range in.Args {
			isKnown := v.Kind != lambda.Any && v.Kind != lambda.NoFloat
			if isKnown && (v.Kind != lambda.Int || equality || a.Kind == b.Kind) {
				in.Kind = v.Kind
			}
		}
	}
	if order, ok := compareConstants(in.Kind, a, b, equality); ok {
		if in.Op == lambda.Cmp {
			return lambda.IntConst(order)
		}
		return lambda.BoolConst([...]bool{
			lambda.Eq: order == 0, lambda.Ne: order != 0, lambda.Lt: order < 0,
			lambda.Ge: order >= 0, lambda.Gt: order > 0, lambda.Le: order <= 0,
		}[in.Op])
	}
	n, isInt := b.Int()
	switch {
	case in.Op == lambda.Cmp:
	case a.Const != nil && b.Const == nil:
		// A constant goes to the right.
		return s.emit(in.Op.Swapped(), in.Kind, b, a)
		// The remaining rules compare an integer with the result of an instruction of this function.
	case !isInt || a.Def == nil || a.Owner != s.Fn:
	case n == 0 && a.Is(lambda.Cmp) && a.Def.Movable() && a.Def.Kind != lambda.Float:
		// compare x y < 0 is x < y, and so on.
		return s.emit(in.Op, a.Def.Kind, a.Def.Args...)
	case n == 0 && a.Is(lambda.Cmp) && a.Def.Kind == lambda.String && equality && a.Def == s.lastInstr():
		// So too for strings, if nothing can have changed their bytes since.
		return s.emit(in.Op, lambda.String, a.Def.Args...)
	case n == 0 && equality && a.Is(lambda.And) && isHighMask(a.Def.Args[1]):
		// x land -2ⁿ = 0 is 0 <= x < 2ⁿ.
		below := s.emit(lambda.Below, lambda.Int, a.Def.Args[0], lambda.Number(lambda.Int, -a.Def.Args[1].Const.Int))
		if in.Op == lambda.Ne {
			return s.emit(lambda.Not, lambda.Int, below)
		}
		return below
	case equality && n>>1 == 0 && (a.Def.Op.IsTest() || a.Is(lambda.Not)):
		// A truth value is compared with true or false.
		if (n == 1) == (in.Op == lambda.Eq) {
			return a
		}
		return s.emit(lambda.Not, lambda.Int, a)
	}
	return nil
}

// isHighMask reports whether v is minus a small power of two.
func isHighMask(v *lambda.Var) bool {
	n, ok := v.Int()
	return ok && n < 0 && n >= -1<<30 && -n&(-n-1) == 0
}

func (s *simplifier) lastInstr() *lambda.Instr {
	if code := s.Block.Code; len(code) > 0 {
		return code[len(code)-1]
	}
	return nil
}

// compareConstants returns the order of a and b if it is known. For equality, any
// order but 0 will do.
func compareConstants(kind lambda.Kind, a, b *lambda.Var, equality bool) (order int, ok bool) {
	if isConstant(a, kind) && isConstant(b, kind) {
		switch x, y := a.Const, b.Const; kind {
		case lambda.Float:
			return cmp.Compare(x.Float(), y.Float()), !math.IsNaN(x.Float() + y.Float())
		case lambda.String:
			return cmp.Compare(x.Text, y.Text), true
		case lambda.NoFloat:
			return 0, false
		default:
			return cmp.Compare(x.Int, y.Int), true
		}
	}
	// What is left is physical equality.
	switch {
	case kind != lambda.Int || !equality:
		return 0, false
	case a == b:
		return 0, true
	case isConstant(a, lambda.NoFloat) && isConstant(b, lambda.NoFloat):
		if a.Const.Offset != 0 && a.Const.Offset == b.Const.Offset {
			return 0, true
		}
		return 1, true
	}
	return 1, a.Kind == lambda.Int && isBlock(b) || b.Kind == lambda.Int && isBlock(a)
}

// length returns the length of the block or string v, if it is known.
func length(v *lambda.Var) (int, bool) {
	if _, fields, ok := v.Block(); ok {
		return len(fields), true
	}
	if v.Is(lambda.MakeMutable) {
		return len(v.Def.Args), true
	}
	if isConstant(v, lambda.String) {
		return len(v.Const.Text), true
	}
	return 0, false
}

// foldAccess folds the operations on blocks. It may also change in to a cheaper one.
func (s *simplifier) foldAccess(in *lambda.Instr, result lambda.Kind) *lambda.Var {
	if len(in.Args) == 0 {
		return nil
	}
	a := in.Args[0]
	tag, fields, isKnown := a.Block()
	switch in.Op {
	case lambda.Make:
		if lambda.AllConstant(in.Args) {
			return lambda.BlockConst(heap.Tag(in.Aux), in.Args...)
		}
	case lambda.Tag:
		if a.Is(lambda.MakeMutable) {
			return lambda.IntConst(int(a.Def.Aux))
		} else if isKnown {
			return lambda.IntConst(int(tag))
		}
	case lambda.Length:
		if n, ok := length(a); ok {
			return lambda.IntConst(n)
		}
	case lambda.Field, lambda.Get: // fst and snd are Gets, though their block is immutable
		if int(in.Aux) < len(fields) {
			return fields[in.Aux]
		}
	case lambda.Set:
		// Storing an integer needs no write barrier.
		if in.Kind == lambda.Any && in.Args[1].Kind == lambda.Int {
			in.Kind = lambda.Int
		}
	case lambda.Check:
		// A bounds check goes if both the length and the index are known.
		s.refine(in.Args[1], lambda.Int)
		n, hasLength := length(a)
		if i, ok := in.Args[1].Int(); ok && hasLength && i >= 0 && i < int64(n) {
			return unit
		}
	case lambda.Load, lambda.Store:
		return s.foldElement(in, result)
	}
	return nil
}

// foldElement specializes a Load or a Store in place, by the kind of the element and by a
// constant index. It always returns nil.
func (s *simplifier) foldElement(in *lambda.Instr, kind lambda.Kind) *lambda.Var {
	if in.Op == lambda.Store {
		kind = in.Args[2].Kind
	}
	// The element's kind tells the array's layout, unless Obj.magic may have built an array of boxed floats.
	if in.Kind == lambda.Any && (kind != lambda.Float || !s.casts) || in.Op == lambda.Store && kind == lambda.Int {
		in.Kind = kind.Element()
	}
	// With a small constant index, it is an access to a field.
	i, ok := in.Args[1].Int()
	if !ok || in.Kind == lambda.Any || i < 0 || i >= heap.MaxYoungWords {
		return nil
	}
	in.Aux = int32(i)
	if in.Op == lambda.Load {
		in.Op = lambda.Get
		in.Kind = getKind(in.Kind)
		in.Args = in.Args[:1]
	} else {
		in.Op = lambda.Set
		in.Args = []*lambda.Var{in.Args[0], in.Args[2]}
		if in.Kind == lambda.NoFloat {
			in.Kind = lambda.Any
		}
	}
	return nil
}
