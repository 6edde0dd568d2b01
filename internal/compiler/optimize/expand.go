package optimize

import (
	"encoding/binary"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// A diamond builds the branches of one operation, which all end by giving its result.
type diamond struct {
	*simplifier
	sites []site
}

// unless runs a branch if cond is false. It must give a result.
func (d *diamond) unless(cond *lambda.Var, rare bool, branch func() *lambda.Var) {
	otherwise, here := &lambda.Block{Rare: rare}, d.place
	d.Unless(cond, otherwise)
	d.Aside(otherwise, func() {
		d.node = &node{here.node, here.node.depth + 1}
		d.give(branch())
	})
	d.place = here
	d.node = &node{here.node, here.node.depth + 1}
}

func (d *diamond) give(v *lambda.Var) { d.sites = append(d.sites, d.leave([]*lambda.Var{v})) }

// close gives the last result, and returns whichever was given.
func (d *diamond) close(last *lambda.Var, kind lambda.Kind) *lambda.Var {
	d.give(last)
	return d.arrive(d.sites, []*lambda.Var{{Kind: kind}}, false)[0]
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
	a, b := in.Args[0], in.Args[1]
	order := s.emit(lambda.Sub, lambda.Int, s.emit(lambda.Gt, in.Kind, a, b), s.emit(lambda.Lt, in.Kind, a, b))
	if in.Kind != lambda.Float {
		return order
	}
	// nan is equal to itself and less than all else.
	return s.emit(lambda.Add, lambda.Int, order, s.emit(lambda.Sub, lambda.Int, s.emit(lambda.Eq, in.Kind, a, a), s.emit(lambda.Eq, in.Kind, b, b)))
}

func (s *simplifier) genericElement(in *lambda.Instr, result lambda.Kind) *lambda.Var {
	as := func(kind lambda.Kind) *lambda.Var {
		return s.append(&lambda.Instr{Op: in.Op, Kind: kind, Args: append([]*lambda.Var(nil), in.Args...)}, kind, in.Op == lambda.Load)
	}
	d := diamond{simplifier: s}
	d.unless(s.emit(lambda.Ne, lambda.Int, s.emit(lambda.Tag, lambda.Int, in.Args[0]), lambda.IntConst(int(heap.FloatArrayTag))), true,
		func() *lambda.Var { return as(lambda.Float) })
	return d.close(as(lambda.NoFloat), result)
}

// structural compares two integers in line, and leaves the rest to a primitive.
func (s *simplifier) structural(in *lambda.Instr) *lambda.Var {
	name := [...]string{
		lambda.Eq: "caml_equal", lambda.Ne: "caml_notequal", lambda.Lt: "caml_lessthan", lambda.Ge: "caml_greaterequal",
		lambda.Gt: "caml_greaterthan", lambda.Le: "caml_lessequal", lambda.Cmp: "caml_compare",
	}[in.Op]
	slow := func() *lambda.Var { return s.primitive(name, append([]*lambda.Var(nil), in.Args...)) }
	if isBlock(in.Args[0]) || isBlock(in.Args[1]) {
		return slow()
	}
	d := diamond{simplifier: s}
	d.unless(s.emit(lambda.IsInt, lambda.Int, in.Args[0]), true, slow)
	if in.Op != lambda.Eq && in.Op != lambda.Ne {
		d.unless(s.emit(lambda.IsInt, lambda.Int, in.Args[1]), true, slow)
	}
	return d.close(s.emit(in.Op, lambda.Int, in.Args[0], in.Args[1]), lambda.Int)
}

// equalStrings compares lengths and then words, which are padded with zeros.
func (s *simplifier) equalStrings(a, b *lambda.Var) *lambda.Var {
	const maxWords = 3
	d := diamond{simplifier: s}
	no := func() *lambda.Var { return lambda.BoolConst(false) }
	word := func(v *lambda.Var, i int) *lambda.Var {
		if !isConstant(v, lambda.String) {
			return s.append(&lambda.Instr{Op: lambda.Get, Kind: lambda.Int64, Aux: int32(i), Args: []*lambda.Var{v}}, lambda.Int64, true)
		}
		var bytes [heap.WordSize]byte
		copy(bytes[:], v.Const.Text[min(i*heap.WordSize, len(v.Const.Text)):])
		return lambda.Number(lambda.Int64, int64(binary.NativeEndian.Uint64(bytes[:])))
	}
	sameWord := func(i int) *lambda.Var { return s.emit(lambda.Eq, lambda.Int64, word(a, i), word(b, i)) }
	size := s.emit(lambda.Length, lambda.Int, b)
	d.unless(s.emit(lambda.Eq, lambda.Int, s.emit(lambda.Length, lambda.Int, a), size), false, no)
	if isConstant(b, lambda.String) && len(b.Const.Text) <= maxWords*heap.WordSize {
		last := max(len(b.Const.Text)-1, 0) / heap.WordSize
		for i := range last {
			d.unless(sameWord(i), false, no)
		}
		return d.close(sameWord(last), lambda.Int)
	}
	d.unless(sameWord(0), false, no)
	d.unless(s.emit(lambda.Le, lambda.Int, size, lambda.IntConst(heap.WordSize)), true, func() *lambda.Var {
		return s.primitive("caml_string_equal", []*lambda.Var{a, b})
	})
	return d.close(lambda.BoolConst(true), lambda.Int)
}
