package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A recursive function cannot be inlined, but it can be specialized. If it is given a known
// function for a parameter that its recursive calls pass on unchanged, as List.map is, the
// caller gets a local copy without that parameter. The calls of the parameter in the copy are
// then direct, and can be inlined.

// A specialization is a copy of a recursive function for some arguments.
type specialization struct {
	of, copy *lambda.Function
	given    []*lambda.Var // nil for a parameter that stays one
}

// arguments returns the call of the copy for args, or nil if it is not for them.
func (sp specialization) arguments(args []*lambda.Var) []*lambda.Var {
	call := []*lambda.Var{sp.copy.Self}
	for i, arg := range args {
		if sp.given[i] == nil {
			call = append(call, arg)
		} else if sp.given[i] != arg {
			return nil
		}
	}
	return call
}

// specialized returns a call of a copy of g in which the functions among args are
// known, or nil if g gains nothing by that.
func (s *simplifier) specialized(g *lambda.Function, args []*lambda.Var, cold bool) []*lambda.Var {
	// Inside a copy, a recursive call with the same known arguments calls that copy.
	for _, sp := range s.specializing {
		if sp.of == g {
			if call := sp.arguments(args); call != nil {
				return call
			}
		}
	}
	sum := s.summaries[g]
	if sum == nil || !sum.recursive || g.Size > higherOrderSize || g.Inline == lambda.NeverInline {
		return nil
	}
	if cold || s.frame.depth >= maxDepth/2 || s.isFull() {
		return nil
	}
	// Bind each invariant parameter that gets a known function. One parameter has to stay.
	sp := specialization{of: g, given: make([]*lambda.Var, len(args))}
	left := len(args)
	for i, arg := range args {
		if arg.Fn != nil && sum.params[i].invariant && sum.params[i].called && left > 1 {
			sp.given[i] = arg
			left--
		}
	}
	if left == len(args) {
		return nil
	}
	sp.copy = s.declareCopy(g, sp.given)
	s.Closures(sp.copy)
	// The source's parameters get the known functions, and the copy's own parameters in between.
	values, params := slices.Clone(sp.given), sp.copy.Params
	for i, v := range values {
		if v == nil {
			values[i], params = params[0], params[1:]
		}
	}
	s.specializing = append(s.specializing, sp)
	s.budget -= g.Size
	s.frame.depth++
	s.copyFunction(sp.copy, g, values)
	s.frame.depth--
	s.specializing = s.specializing[:len(s.specializing)-1]
	s.size += sp.copy.Size
	return sp.arguments(args)
}
