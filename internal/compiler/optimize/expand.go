package optimize

import (
	"encoding/binary"
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Expansion replaces the operations that no back end has: polymorphic comparisons, those of
// strings, Cmp, and access to an array that may be a flat one of floats. Most become a test
// for the common case, in line, with a call of a primitive for the rest. The new code goes
// through the simplifier's own emit, so it is folded as it is made.

// A diamond builds the branches that one operation expands to, which all meet again with its result.
type diamond struct {
	*simplifier
	preds []pendingEdge
}

// unless adds a branch that computes the result if cond is false. The output goes on where cond is true.
func (d *diamond) unless(cond *lambda.Var, rare bool, branch func() *lambda.Var) {
	otherwise, here := &lambda.Block{Rare: rare}, d.point
	d.Unless(cond, otherwise)
	d.Aside(otherwise, func() {
		d.node = &domNode{here.node, here.node.depth + 1}
		d.yield(branch())
	})
	d.point = here
	d.node = &domNode{here.node, here.node.depth + 1}
}

// yield ends the current branch with v as the result.
func (d *diamond) yield(v *lambda.Var) { d.preds = append(d.preds, d.pendingJump([]*lambda.Var{v})) }

// finishWith ends the last branch, and returns the result where all the branches meet.
func (d *diamond) finishWith(last *lambda.Var, kind lambda.Kind) *lambda.Var {
	d.yield(last)
	return d.merge(d.preds, []*lambda.Var{{Kind: kind}}, false)[0]
}

func (s *simplifier) primitive(name string, args []*lambda.Var) *lambda.Var {
	s.size++
	return s.Prim(name, lambda.Int, args...)
}

// expansion replaces an operation that no back end has, or returns nil.
func (s *simplifier) expansion(in *lambda.Instr, result lambda.Kind) *lambda.Var {
	generic := in.Kind == lambda.Any || in.Kind == lambda.NoFloat
	switch {
	case (in.Op == lambda.Load || in.Op == lambda.Store) && in.Kind == lambda.Any:
		return s.genericElement(in, result)
	case !in.Op.IsComparison() && in.Op != lambda.Cmp:
		return nil
	case generic:
		return s.structural(in)
	case in.Kind == lambda.String && in.Op == lambda.Eq:
		return s.equalStrings(in.Args[0], in.Args[1])
	case in.Kind == lambda.String && in.Op == lambda.Ne:
		return s.emit(lambda.Not, lambda.Int, s.equalStrings(in.Args[0], in.Args[1]))
	case in.Kind == lambda.String && in.Op != lambda.Cmp:
		return s.emit(in.Op, lambda.Int, s.primitive("caml_string_compare", in.Args), unit)
	case in.Op != lambda.Cmp || !s.last:
		return nil
	case in.Kind == lambda.String:
		return s.primitive("caml_string_compare", in.Args)
	}
	// Cmp of numbers is (a > b) - (a < b).
	a, b := in.Args[0], in.Args[1]
	order := s.emit(lambda.Sub, lambda.Int, s.emit(lambda.Gt, in.Kind, a, b), s.emit(lambda.Lt, in.Kind, a, b))
	if in.Kind != lambda.Float {
		return order
	}
	// nan is equal to itself and less than all else.
	aIsNumber := s.emit(lambda.Eq, in.Kind, a, a)
	bIsNumber := s.emit(lambda.Eq, in.Kind, b, b)
	return s.emit(lambda.Add, lambda.Int, order, s.emit(lambda.Sub, lambda.Int, aIsNumber, bIsNumber))
}

// genericElement expands a Load or a Store into a test of the array's tag, and an access for each layout.
func (s *simplifier) genericElement(in *lambda.Instr, result lambda.Kind) *lambda.Var {
	as := func(kind lambda.Kind) *lambda.Var {
		access := &lambda.Instr{Op: in.Op, Kind: kind, Args: slices.Clone(in.Args)}
		return s.append(access, kind, in.Op == lambda.Load)
	}
	d := diamond{simplifier: s}
	tag := s.emit(lambda.Tag, lambda.Int, in.Args[0])
	notFlat := s.emit(lambda.Ne, lambda.Int, tag, lambda.IntConst(int(heap.FloatArrayTag)))
	d.unless(notFlat, true, func() *lambda.Var { return as(lambda.Float) })
	return d.finishWith(as(lambda.NoFloat), result)
}

// structural compares two integers in line, and leaves the rest to a primitive.
func (s *simplifier) structural(in *lambda.Instr) *lambda.Var {
	name := [...]string{
		lambda.Eq: "caml_equal", lambda.Ne: "caml_notequal", lambda.Lt: "caml_lessthan", lambda.Ge: "caml_greaterequal",
		lambda.Gt: "caml_greaterthan", lambda.Le: "caml_lessequal", lambda.Cmp: "caml_compare",
	}[in.Op]
	slow := func() *lambda.Var { return s.primitive(name, slices.Clone(in.Args)) }
	if isBlock(in.Args[0]) || isBlock(in.Args[1]) {
		return slow()
	}
	d := diamond{simplifier: s}
	d.unless(s.emit(lambda.IsInt, lambda.Int, in.Args[0]), true, slow)
	// An integer is equal only to the same word, so equality need not look at the other operand.
	if !in.Op.IsEquality() {
		d.unless(s.emit(lambda.IsInt, lambda.Int, in.Args[1]), true, slow)
	}
	return d.finishWith(s.emit(in.Op, lambda.Int, in.Args[0], in.Args[1]), lambda.Int)
}

// equalStrings compares lengths and then words, which are padded with zeros.
func (s *simplifier) equalStrings(a, b *lambda.Var) *lambda.Var {
	const maxWords = 3
	d := diamond{simplifier: s}
	no := func() *lambda.Var { return lambda.BoolConst(false) }
	word := func(v *lambda.Var, i int) *lambda.Var {
		if !isConstant(v, lambda.String) {
			get := &lambda.Instr{Op: lambda.Get, Kind: lambda.Int64, Aux: int32(i), Args: []*lambda.Var{v}}
			return s.append(get, lambda.Int64, true)
		}
		var bytes [heap.WordSize]byte
		copy(bytes[:], v.Const.Text[min(i*heap.WordSize, len(v.Const.Text)):])
		return lambda.Number(lambda.Int64, int64(binary.NativeEndian.Uint64(bytes[:])))
	}
	sameWord := func(i int) *lambda.Var { return s.emit(lambda.Eq, lambda.Int64, word(a, i), word(b, i)) }
	size := s.emit(lambda.Length, lambda.Int, b)
	d.unless(s.emit(lambda.Eq, lambda.Int, s.emit(lambda.Length, lambda.Int, a), size), false, no)
	// A short constant is compared whole.
	if isConstant(b, lambda.String) && len(b.Const.Text) <= maxWords*heap.WordSize {
		last := max(len(b.Const.Text)-1, 0) / heap.WordSize
		for i := range last {
			d.unless(sameWord(i), false, no)
		}
		return d.finishWith(sameWord(last), lambda.Int)
	}
	// Otherwise the first word settles most cases, and a primitive the rest.
	d.unless(sameWord(0), false, no)
	d.unless(s.emit(lambda.Le, lambda.Int, size, lambda.IntConst(heap.WordSize)), true, func() *lambda.Var {
		return s.primitive("caml_string_equal", []*lambda.Var{a, b})
	})
	return d.finishWith(lambda.BoolConst(true), lambda.Int)
}
