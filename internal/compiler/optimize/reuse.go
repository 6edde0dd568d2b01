package optimize

import (
	"cmp"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// An operation identifies a computation, so that an earlier result can stand for it.
type operation struct {
	op     lambda.Op
	kind   lambda.Kind
	aux    int32
	memory int // zero if it reads nothing that can change
	a, b   operand
}

// An operand is a variable, or else an integer.
type operand struct {
	v *lambda.Var
	n int64
}

func operandOf(v *lambda.Var) operand {
	if n, ok := v.Int(); ok {
		return operand{n: n}
	}
	return operand{v: v}
}

// A result holds in the blocks that its node dominates.
type result struct {
	operation
	v    *lambda.Var
	node *node
}

// reach bounds the walks up the dominators, which keeps them linear.
const reach = 24

// commonDominator returns a block that dominates both. If the nearest is far, it
// returns a root, where nothing is known.
func commonDominator(a, b *node) *node {
	for range 4 * reach {
		if a == b {
			return a
		}
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.parent
		if a == nil {
			break
		}
	}
	return &node{}
}

// operationOf returns what identifies in, if its result can be reused.
func (s *simplifier) operationOf(in *lambda.Instr) (op operation, ok bool) {
	op = operation{op: in.Op, kind: in.Kind, aux: in.Aux}
	switch in.Op {
	case lambda.Make, lambda.MakeMutable:
		return op, false
	case lambda.Get, lambda.Load, lambda.LoadByte:
		op.memory = s.memory + 1
	case lambda.Check:
	default:
		if !in.Movable() {
			return op, false
		}
	}
	op.a = operandOf(in.Args[0])
	if len(in.Args) > 1 {
		op.b = operandOf(in.Args[1])
	}
	return op, s.reuse
}

// A memo has recent results. A new one takes the place of any that has its hash.
type memo [1024]result

func (m *memo) place(op operation) *result {
	h := uint64(op.op)<<32 + uint64(op.aux) + uint64(op.memory)<<40
	for _, x := range [...]operand{op.a, op.b} {
		h = h*31 + uint64(x.n)
		if x.v != nil {
			h += uint64(x.v.ID) * 1021
		}
	}
	return &m[h*0x9e3779b97f4a7c15>>54]
}

func (s *simplifier) remember(op operation, v *lambda.Var) {
	*s.known.place(op) = result{op, v, s.node}
}

func (s *simplifier) recall(op operation) *lambda.Var {
	r := s.known.place(op)
	for n := s.node; r.node != nil && r.operation == op && n != nil && n.depth >= r.node.depth && s.node.depth-n.depth < reach; n = n.parent {
		if n == r.node {
			return r.v
		}
	}
	return nil
}

// outcome identifies a branch on v. The two are remembered apart, since one is often
// copied while the other is still under way.
func outcome(v *lambda.Var, holds bool) operation {
	return operation{op: lambda.Opaque, aux: int32(heap.Bool(holds).Int()), a: operandOf(v)}
}

// truth returns the value that an earlier branch has found v to have, or nil.
func (s *simplifier) truth(v *lambda.Var) *lambda.Var {
	return cmp.Or(s.recall(outcome(v, true)), s.recall(outcome(v, false)))
}

// forget notes that memory may have changed.
func (s *simplifier) forget() {
	s.versions++
	s.memory = s.versions
}

// append adds a copy of in to the output, unless its result is known.
func (s *simplifier) append(in *lambda.Instr, result lambda.Kind, hasResult bool) (v *lambda.Var) {
	op, reusable := s.operationOf(in)
	if reusable {
		// A branch on a new test is cheaper than keeping an old one's result, unless that is known.
		v = s.recall(op)
		if v != nil && (!in.Op.IsTest() || in.Kind == lambda.String || s.truth(v) != nil) {
			return v
		}
	}
	s.size++
	if hasResult {
		v = s.Append(s.pool.Instr(in), result)
	} else {
		s.Do(s.pool.Instr(in))
		v = unit
	}
	switch {
	case reusable:
		s.remember(op, v)
	case in.Op == lambda.Set && s.reuse:
		s.forget()
		read := lambda.Instr{Op: lambda.Get, Kind: flatness(in.Kind), Aux: in.Aux, Args: in.Args[:1]}
		op, _ = s.operationOf(&read)
		s.remember(op, in.Args[1])
	case !in.Removable():
		s.forget()
	}
	return v
}

// unit stands for the result of what has none.
var unit = &lambda.Var{Kind: lambda.Int, Const: &lambda.Const{}}

// flatness returns the Kind of the Get that reads what a Set or a Load of some Kind touches.
func flatness(k lambda.Kind) lambda.Kind {
	if k == lambda.Float {
		return k
	}
	return lambda.Any
}
