package lower

import (
	"slices"
	"strconv"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
)

// Currying follows the eval/apply model. A call of an unknown function compares the closure's
// arity with the number n of its arguments. If they are equal it enters the closure's code;
// if not, it calls applyN, which this file generates.
//
// applyN calls the closure with all but the last argument, and the result with the last one.
// Those are calls of unknown functions again, so this covers both too many arguments and too
// few. It ends in apply1, whose closure takes more than one argument: that allocates a closure
// which holds both, and whose code, partialN, takes the N that remain.

// callClosure calls the last of args, whatever its arity.
func (b *body) callClosure(args []*lambda.Var, result lambda.Kind) *lambda.Var {
	fallback := b.apply(len(args) - 1)
	return b.Append(&lambda.Instr{Op: lambda.CallClosure, Fns: []*lambda.Function{fallback}, Args: args}, result)
}

// helper returns a new function of n arguments and a closure, and a body for it.
func (l *lowerer) helper(name string, n int) (*body, []*lambda.Var) {
	f := l.newFunction(name+strconv.Itoa(n), nil)
	for range n + 1 {
		f.NewParam("", lambda.Any)
	}
	return l.newBody(nil, f), f.Params
}

// apply returns the function that applies a closure to n arguments, which is not its arity.
func (l *lowerer) apply(n int) *lambda.Function {
	for len(l.applies) < n {
		b, params := l.helper("apply", len(l.applies)+1)
		l.applies = append(l.applies, b.Fn)
		if len(l.applies) == 1 {
			continue // see definePartial
		}
		last := len(params) - 1
		f := params[last]
		applied := b.callClosure(append(slices.Clone(params[:last-1]), f), lambda.Any)
		b.returnValue(b.callClosure([]*lambda.Var{params[last-1], applied}, lambda.Any))
	}
	return l.applies[n-1]
}

// definePartial fills apply1, with a case for each arity that a closure can have. So it has to come last.
func (l *lowerer) definePartial(open bool) {
	if len(l.applies) == 0 {
		return
	}
	most := 2
	for _, p := range l.order {
		if p.escapes() {
			most = max(most, len(p.source.Params))
		}
	}
	if open {
		most = lambda.MaxArity
	}
	b := l.newBody(nil, l.applies[0])
	arg, f := b.Fn.Params[0], b.Fn.Params[1]
	arity := b.Field(f, arityField, lambda.Int)
	for n := 1; n < most; n++ {
		rest, params := l.helper("partial", n)
		self := params[n]
		first := rest.Field(self, firstFree, lambda.Any)
		callee := rest.Field(self, firstFree+1, lambda.Any)
		args := slices.Concat([]*lambda.Var{first}, params[:n], []*lambda.Var{callee})
		rest.returnValue(rest.Append(&lambda.Instr{Op: lambda.CallCode, Args: args}, lambda.Any))

		// If the closure takes n+1 arguments, return one that waits for n.
		this, next := &lambda.Block{}, &lambda.Block{}
		b.branch(compare(lambda.Eq, arity, int64(n+1)), lambda.Edge{To: this}, lambda.Edge{To: next})
		b.Block = this
		b.returnValue(b.Allocate(lambda.Make, heap.ClosureTag, lambda.CodeConst(rest.Fn), lambda.IntConst(n), arg, f))
		b.Block = next
	}
}
