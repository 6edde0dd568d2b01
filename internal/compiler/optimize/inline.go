package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// The sizes, in instructions, up to which a function is inlined.
const (
	tinySize        = 4   // anywhere
	smallSize       = 22  // in code that may run often
	knownArgSize    = 50  // if an argument that it tests is known
	onlyUseSize     = 150 // at its only use
	higherOrderSize = 300 // if a function that it calls is known
	closureSize     = 800 // at its only use, if that saves making its closure
	unrollSize      = 24  // into itself

	maxDepth = 14
	// A function stops growing at this size, except by what shrinks the program.
	maxSize = 4000

	// All the rounds together may copy this many instructions, and so many more for each
	// one of the program. The limits above hold for one call in one round, and multiply.
	baseBudget     = 100_000
	budgetPerInstr = 50
)

// A summary is what the simplifier knows of a function that it has finished.
type summary struct {
	once      bool // it had one use, and has not been inlined since
	recursive bool
	closures  bool // it makes some
	calls     int  // in it and in its functions; not counted if it is too large to inline
	params    []paramUse

	changedIn int // the last round that made it any more worth inlining
	// These tell what is left to do in it: to simplify, to expand, and to unroll.
	unsettled, generic, compares, unrollable bool
}

type paramUse struct {
	called, tested bool
	fixed          bool // each recursive call passes it on unchanged
}

func summarize(f *lambda.Function) *summary {
	sum := &summary{params: make([]paramUse, len(f.Params))}
	selfOnly := false
	for _, free := range f.Free {
		if free.Var.Def == f.Self.Def {
			selfOnly = !sum.recursive && free.Var == f.Self && free.Uses == free.Calls
			sum.recursive = true
		}
	}
	for i, p := range f.Params {
		sum.params[i] = paramUse{called: p.Calls > 0, fixed: selfOnly}
	}
	param := func(v *lambda.Var) *paramUse {
		if v.Owner == f && int(v.ID) < len(f.Params) {
			return &sum.params[v.ID]
		}
		return &paramUse{}
	}
	var visit func(g *lambda.Function)
	visit = func(g *lambda.Function) {
		for _, b := range g.Blocks {
			if b.End == lambda.If || b.End == lambda.Switch {
				param(b.Arg).tested = true
			}
			for _, in := range b.Code {
				if in.Op == lambda.Call {
					sum.calls++
				}
				switch {
				case in.Op == lambda.Closure:
					sum.closures = true
					for _, h := range in.Fns {
						visit(h)
					}
				case in.Op == lambda.Call && in.Args[0] == f.Self && len(in.Args) == len(f.Params)+1:
					for i, p := range f.Params {
						sum.params[i].fixed = sum.params[i].fixed && in.Args[i+1] == p
					}
				case in.Op == lambda.Call:
					for _, arg := range in.Args[1:] {
						param(arg).called = true // perhaps, by the callee
					}
				case gainsFromKnownOperand(in):
					for _, arg := range in.Args {
						param(arg).tested = true
					}
				}
			}
		}
	}
	if f.Size <= closureSize {
		visit(f)
	}
	return sum
}

// gainsFromKnownOperand reports whether in would fold, or get much cheaper, if one operand were known.
func gainsFromKnownOperand(in *lambda.Instr) bool {
	if in.Op.IsArithmetic() && len(in.Args) == 2 {
		return in.Op == lambda.Div || in.Op == lambda.Mod
	}
	return in.Op.IsPure() && !in.Allocates()
}

// call copies the call of args[0], and returns its result. That is nil if it never
// returns, or if it is in tail position and has been returned.
func (s *simplifier) call(source *lambda.Instr, args []*lambda.Var, tail, cold bool) *lambda.Var {
	g, result := args[0].Fn, source.Dst
	if g != nil && s.fold {
		switch arity := len(g.Params); {
		case len(args)-1 < arity:
			return s.partial(g, args)
		case len(args)-1 > arity:
			first := s.call(&lambda.Instr{Inline: source.Inline, Dst: &lambda.Var{}}, args[:arity+1:arity+1], false, cold)
			if first == nil {
				return nil
			}
			return s.call(source, append([]*lambda.Var{first}, args[arity+1:]...), tail, cold)
		}
		if special := s.specialized(g, args[1:], cold); special != nil {
			args = special
		} else if body := s.body(source, g, args[1:], cold); body != nil {
			s.budget -= body.Size
			return s.inlined(body, args[1:], result, tail)
		}
	}
	s.size += len(args) / 2
	return s.append(&lambda.Instr{Op: lambda.Call, Inline: source.Inline, Args: args}, result.Kind, true)
}

// partial returns the function that takes the rest of g's arguments.
func (s *simplifier) partial(g *lambda.Function, args []*lambda.Var) *lambda.Var {
	f := s.outline(g, args[1:])
	f.Inline = lambda.AlwaysInline
	s.Closures(f)
	b := lambda.Build(f)
	b.Finish(lambda.Return, b.Call(g.Result, args[0], slices.Concat(args[1:], f.Params)...))
	s.finish(f)
	return f.Self
}

// body returns the code to inline for a call of g, or nil.
func (s *simplifier) body(call *lambda.Instr, g *lambda.Function, args []*lambda.Var, cold bool) *lambda.Function {
	if !s.inline || s.frame.depth >= maxDepth || g.Inline == lambda.NeverInline || call.Inline == lambda.NeverInline {
		return nil
	}
	if source := s.frame.source; g == s.Fn {
		if s.unroll && s.frame.depth == 0 && source.Size <= unrollSize && call.Args[0] == source.Self && !cold {
			return source
		}
		return nil
	}
	sum := s.summaries[g]
	switch {
	case sum == nil:
		return nil
	case g.Inline == lambda.AlwaysInline && g.Size <= 3*maxSpread && sum.calls <= 1 && s.active[g] == nil:
		return g // a wrapper, perhaps of a function that is being defined with it
	case sum.recursive:
		return nil
	}
	forced := (g.Inline == lambda.AlwaysInline || call.Inline == lambda.AlwaysInline) && g.Size <= closureSize
	if g.Size > s.allowance(sum, g, args, cold) && !forced {
		return nil
	}
	grows := !sum.once && (g.Size > tinySize || sum.calls > 1)
	if grows && s.full() {
		return nil
	}
	sum.once = false
	return g
}

const maxSpread = 8

// full reports whether the output may grow no more. The main function has no limit
// but the program's, and that of each thing that it inlines.
func (s *simplifier) full() bool {
	return s.budget <= 0 || s.size > maxSize && (s.Fn.Self != nil || s.frame.depth > 2)
}

// allowance returns the size up to which g is worth inlining here.
func (s *simplifier) allowance(sum *summary, g *lambda.Function, args []*lambda.Var, cold bool) int {
	size := tinySize
	often := !cold && (s.Fn.Self != nil || s.inLoop)
	if often || sum.closures {
		size = smallSize
	}
	for i, arg := range args {
		_, _, isKnown := arg.Block()
		if arg.Fn != nil && sum.params[i].called && !cold {
			size = max(size, higherOrderSize)
		} else if (isKnown || arg.Const != nil) && sum.params[i].tested && often {
			size = max(size, knownArgSize)
		}
	}
	switch {
	case sum.once && !cold && g.Self.Owner.Self != nil:
		size = closureSize
	case sum.once && often:
		size = max(size, onlyUseSize)
	}
	return size
}

// inlined copies the body of a function in place of a call.
func (s *simplifier) inlined(body *lambda.Function, args []*lambda.Var, result *lambda.Var, tail bool) *lambda.Var {
	if tail {
		s.copy(body, args, s.frame.returns, s.frame.depth+1)
		return nil
	}
	var returns target
	line := s.Line
	s.copy(body, args, &returns, s.frame.depth+1)
	if len(returns.sites) == 0 {
		return nil
	}
	s.Line = line
	if result.Kind == lambda.Any {
		result = &lambda.Var{Name: result.Name, Kind: body.Result}
	}
	return s.enter(&returns, []*lambda.Var{result}, false)[0]
}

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
	for _, sp := range s.special {
		if sp.of == g {
			if call := sp.arguments(args); call != nil {
				return call
			}
		}
	}
	sum := s.summaries[g]
	if sum == nil || !sum.recursive || cold || g.Size > higherOrderSize || g.Inline == lambda.NeverInline || s.frame.depth >= maxDepth/2 || s.full() {
		return nil
	}
	sp, left := specialization{of: g, given: make([]*lambda.Var, len(args))}, len(args)
	for i, arg := range args {
		if arg.Fn != nil && sum.params[i].fixed && sum.params[i].called && left > 1 {
			sp.given[i] = arg
			left--
		}
	}
	if left == len(args) {
		return nil
	}
	sp.copy = s.outline(g, sp.given)
	s.Closures(sp.copy)
	values, params := slices.Clone(sp.given), sp.copy.Params
	for i, v := range values {
		if v == nil {
			values[i], params = params[0], params[1:]
		}
	}
	s.special = append(s.special, sp)
	s.budget -= g.Size
	s.frame.depth++
	s.function(sp.copy, g, values)
	s.frame.depth--
	s.special = s.special[:len(s.special)-1]
	s.size += sp.copy.Size
	return sp.arguments(args)
}
