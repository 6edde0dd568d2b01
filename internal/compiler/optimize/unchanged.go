package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Most functions are as simple as they will get after one round. A later round moves such
// a function to the output and only renames its free variables, which costs a fraction of
// copying it. It has to be copied if its summary lists work that this round does, or if
// this round has learnt something about one of its free variables.

// A function that has more variables than this goes through the first round and the last only.
const hugeVars = 20_000

// isUnchanged reports whether copying f in this round would change nothing, or cost too much.
func (s *simplifier) isUnchanged(f *lambda.Function) bool {
	sum := s.summaries[f]
	// A function inside a body that is copied more than once cannot be moved: each copy needs its own.
	if sum == nil || !s.frame.original {
		return false
	}
	if f.Vars > hugeVars && !s.last {
		sum.needsRound = true
		return true
	}
	if sum.needsRound || s.expand && sum.generic || s.last && sum.compares || s.unroll && sum.unrollable {
		return false
	}
	return !slices.ContainsFunc(f.Free, func(free lambda.FreeVar) bool {
		was := free.Var
		if was.Def == f.Self.Def { // of f's own recursive group
			return false
		}
		v := s.value(was)
		// Has it turned out to be a constant, or of a kind, or a known function or block?
		if v.Const != nil || v.Kind != was.Kind ||
			(v.Fn == nil) != (was.Fn == nil) || v.Is(lambda.Make) != was.Is(lambda.Make) {
			return true
		}
		// Is it a function that may have become worth inlining?
		callee := s.summaries[v.Fn]
		return s.inline && callee != nil && callee.changedIn == s.number &&
			!callee.recursive && (callee.singleUse || v.Fn.Size <= knownArgSize)
	})
}

// moveUnchanged moves a group of functions to the output.
func (s *simplifier) moveUnchanged(fns []*lambda.Function) {
	for _, f := range fns {
		was, sum := f.Self, s.summaries[f]
		s.define(was, s.Fn.Bind(f))
		if was.Uses == 1 && !sum.singleUse {
			sum.changedIn = s.number
		}
		sum.singleUse = was.Uses == 1
	}
	s.Closures(fns...)
	for _, f := range fns {
		for _, b := range f.Blocks {
			rename(b, func(v *lambda.Var) *lambda.Var {
				if v.Owner == f {
					return v
				}
				return s.value(v)
			})
		}
		for i := range f.Free {
			f.Free[i].Var = s.value(f.Free[i].Var)
		}
		s.size += f.Size
	}
}

// notePending records in f's summary what later rounds have to do in it, or in its functions.
func (s *simplifier) notePending(f *lambda.Function, sum *summary) {
	sum.changedIn = s.number
	sum.unrollable = sum.recursive && f.Size <= unrollSize
	for _, b := range f.Blocks {
		for _, in := range b.Code {
			sum.generic = sum.generic || isGeneric(in)
			sum.compares = sum.compares || in.Op == lambda.Cmp
			for _, g := range in.Fns {
				inner := s.summaries[g]
				sum.needsRound = sum.needsRound || inner.needsRound || g.Self.Uses == 1 && g.Self.Calls == 1 && s.inline
				sum.generic = sum.generic || inner.generic
				sum.compares = sum.compares || inner.compares
				sum.unrollable = sum.unrollable || inner.unrollable
			}
		}
	}
}

// isGeneric reports whether in has to be expanded before the last round.
func isGeneric(in *lambda.Instr) bool {
	if in.Op.IsComparison() || in.Op == lambda.Cmp {
		return in.Kind == lambda.Any || in.Kind == lambda.NoFloat || in.Kind == lambda.String && in.Op != lambda.Cmp
	}
	return (in.Op == lambda.Load || in.Op == lambda.Store) && in.Kind == lambda.Any
}
