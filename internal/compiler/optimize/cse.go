package optimize

import (
	"cmp"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Common subexpressions are eliminated while the simplifier emits code. Each instruction is
// looked up in a table of recent results, and an entry is available if the block that
// computed it dominates the current one. The simplifier builds the output's dominator tree
// as it goes, out of domNodes.
//
// Memory has a version number, which changes at each store, at each call, and at a join
// whose predecessors disagree. The version is part of a load's key, so nothing has to be
// removed from the table. A store records the load that would read it back, and a branch
// records its condition's value on each side.
//
// The table is a cache of fixed size, and walks up the tree are bounded. Both can miss a
// result, which is safe, and they keep the pass linear.

// An expression is the key of a computation in the table.
type expression struct {
	op     lambda.Op
	kind   lambda.Kind
	aux    int32
	memory int // the version that it reads, plus one; zero if it reads nothing that can change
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

// An available result can be used in the blocks that its node dominates.
type available struct {
	expression
	v    *lambda.Var
	node *domNode
}

// maxWalk bounds the walks up the dominators, which keeps them linear.
const maxWalk = 24

// commonDominator returns a block that dominates both. If the nearest is far, it
// returns a root, where nothing is known.
func commonDominator(a, b *domNode) *domNode {
	for range 4 * maxWalk {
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
	return &domNode{}
}

// expressionOf returns what identifies in, if its result can be reused.
func (s *simplifier) expressionOf(in *lambda.Instr) (op expression, ok bool) {
	op = expression{op: in.Op, kind: in.Kind, aux: in.Aux}
	switch in.Op {
	case lambda.Make, lambda.MakeMutable: // each has its own identity
		return op, false
	case lambda.Get, lambda.Load, lambda.LoadByte:
		op.memory = s.memory + 1
	case lambda.Check: // lengths never change, so a check that has passed passes again
	default:
		if !in.Movable() {
			return op, false
		}
	}
	op.a = operandOf(in.Args[0])
	if len(in.Args) > 1 {
		op.b = operandOf(in.Args[1])
	}
	return op, s.cse
}

// An expressionTable is a direct-mapped cache: a new result evicts any that has its hash.
type expressionTable [1024]available

func (m *expressionTable) entry(op expression) *available {
	h := uint64(op.op)<<32 + uint64(op.aux) + uint64(op.memory)<<40
	for _, x := range [...]operand{op.a, op.b} {
		h = h*31 + uint64(x.n)
		if x.v != nil {
			h += uint64(x.v.ID) * 1021
		}
	}
	// Fibonacci hashing, to the ten bits of an index.
	return &m[h*0x9e3779b97f4a7c15>>54]
}

// record makes v the result of op, in the blocks that the current one dominates.
func (s *simplifier) record(op expression, v *lambda.Var) {
	*s.expressions.entry(op) = available{op, v, s.node}
}

// lookup returns the result of op if it is available here, or nil.
func (s *simplifier) lookup(op expression) *lambda.Var {
	r := s.expressions.entry(op)
	if r.node == nil || r.expression != op {
		return nil
	}
	for n := s.node; n != nil && n.depth >= r.node.depth && s.node.depth-n.depth < maxWalk; n = n.parent {
		if n == r.node {
			return r.v
		}
	}
	return nil
}

// outcome is the key for the fact that a branch on v went one way. It borrows Opaque, which
// is never a key otherwise. The two ways have different keys, since the blocks on one side
// are often copied between those on the other, and would evict each other's fact.
func outcome(v *lambda.Var, holds bool) expression {
	return expression{op: lambda.Opaque, aux: int32(heap.Bool(holds).Int()), a: operandOf(v)}
}

// knownOutcome returns the value that an earlier branch has found v to have, or nil.
func (s *simplifier) knownOutcome(v *lambda.Var) *lambda.Var {
	return cmp.Or(s.lookup(outcome(v, true)), s.lookup(outcome(v, false)))
}

// clobberMemory starts a new version of memory, so that no earlier load is available.
func (s *simplifier) clobberMemory() {
	s.versions++
	s.memory = s.versions
}

// append adds a copy of in to the output, unless its result is known.
func (s *simplifier) append(in *lambda.Instr, result lambda.Kind, hasResult bool) (v *lambda.Var) {
	op, reusable := s.expressionOf(in)
	if reusable {
		// A test is made again unless its outcome is known: it then fuses with its branch, which
		// is cheaper than keeping the old result in a register. That of strings is no single instruction.
		v = s.lookup(op)
		if v != nil && (!in.Op.IsTest() || in.Kind == lambda.String || s.knownOutcome(v) != nil) {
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
		s.record(op, v)
	case in.Op == lambda.Set && s.cse:
		s.clobberMemory()
		// Forward the stored value to later loads of the field.
		read := lambda.Instr{Op: lambda.Get, Kind: getKind(in.Kind), Aux: in.Aux, Args: in.Args[:1]}
		op, _ = s.expressionOf(&read)
		s.record(op, in.Args[1])
	case !in.Removable():
		s.clobberMemory()
	}
	return v
}

// unit stands for the result of what has none.
var unit = &lambda.Var{Kind: lambda.Int, Const: &lambda.Const{}}

// getKind returns the Kind of the Get that reads what a Set or a Load of some Kind touches.
func getKind(k lambda.Kind) lambda.Kind {
	if k == lambda.Float {
		return k
	}
	return lambda.Any
}
