package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// Inlining happens while the simplifier copies a call: it copies the callee's body instead,
// with the parameters bound to the arguments, so that the body is folded against them at
// once. Functions are copied in the order of their definitions, so the callee has been
// simplified and has a summary. A recursive function is not inlined, but it may be
// specialized (specialize.go), or unrolled once into itself.
//
// Whether to inline is a matter of the callee's size, against a limit that depends on the
// call. Three bounds make it end: the depth of nested inlining, the size of the caller, and
// a budget for the whole program.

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

// copyCall copies the call of args[0], and returns its result. That is nil if it never
// returns, or if it is in tail position and has been returned.
func (s *simplifier) copyCall(source *lambda.Instr, args []*lambda.Var, tail, cold bool) *lambda.Var {
	g, result := args[0].Fn, source.Dst
	if g != nil && s.fold {
		switch arity := len(g.Params); {
		case len(args)-1 < arity:
			return s.partial(g, args)
		case len(args)-1 > arity:
			// An over-application is a full call, and then a call of its result.
			full := &lambda.Instr{Inline: source.Inline, Dst: &lambda.Var{}}
			first := s.copyCall(full, args[:arity+1:arity+1], false, cold)
			if first == nil {
				return nil
			}
			return s.copyCall(source, append([]*lambda.Var{first}, args[arity+1:]...), tail, cold)
		}
		if special := s.specialized(g, args[1:], cold); special != nil {
			args = special
		} else if body := s.bodyToInline(source, g, args[1:], cold); body != nil {
			s.budget -= body.Size
			return s.inlineBody(body, args[1:], result, tail)
		}
	}
	s.size += len(args) / 2
	return s.append(&lambda.Instr{Op: lambda.Call, Inline: source.Inline, Args: args}, result.Kind, true)
}

// partial turns a partial application of g into a function that takes the remaining arguments.
func (s *simplifier) partial(g *lambda.Function, args []*lambda.Var) *lambda.Var {
	f := s.declareCopy(g, args[1:])
	f.Inline = lambda.AlwaysInline
	s.Closures(f)
	b := lambda.Build(f)
	b.Finish(lambda.Return, b.Call(g.Result, args[0], slices.Concat(args[1:], f.Params)...))
	s.finish(f)
	return f.Self
}

// bodyToInline returns the code to inline for a call of g, or nil.
func (s *simplifier) bodyToInline(
	call *lambda.Instr, g *lambda.Function, args []*lambda.Var, cold bool,
) *lambda.Function {
	if !s.inline || s.frame.depth >= maxDepth || g.Inline == lambda.NeverInline || call.Inline == lambda.NeverInline {
		return nil
	}
	if source := s.frame.source; g == s.Fn {
		// g calls itself. Its output is not finished, so it is the source that is unrolled.
		if s.unroll && s.frame.depth == 0 && source.Size <= unrollSize && call.Args[0] == source.Self && !cold {
			return source
		}
		return nil
	}
	sum := s.summaries[g]
	switch {
	case sum == nil: // it is still being copied
		return nil
	case g.Inline == lambda.AlwaysInline && g.Size <= 3*maxUnboxedFields && sum.calls <= 1 && s.active[g] == nil:
		// A small wrapper is inlined even if it is in a recursive group with the function that it wraps.
		return g
	case sum.recursive:
		return nil
	}
	// [@inline] overrides the limit for this call, but not the bounds on growth.
	forced := (g.Inline == lambda.AlwaysInline || call.Inline == lambda.AlwaysInline) && g.Size <= closureSize
	if g.Size > s.sizeLimit(sum, g, args, cold) && !forced {
		return nil
	}
	// Inlining a function's only use moves its code, and a tiny one is no larger than the call.
	grows := !sum.singleUse && (g.Size > tinySize || sum.calls > 1)
	if grows && s.isFull() {
		return nil
	}
	sum.singleUse = false
	return g
}

// isFull reports whether the output may grow no more. The main function is exempt from
// maxSize near the top, or the first phrases of a long program would use up its room.
func (s *simplifier) isFull() bool {
	return s.budget <= 0 || s.size > maxSize && (s.Fn.Self != nil || s.frame.depth > 2)
}

// sizeLimit returns the size up to which g is worth inlining here.
func (s *simplifier) sizeLimit(sum *summary, g *lambda.Function, args []*lambda.Var, cold bool) int {
	size := tinySize
	// Top-level code runs once, unless it is in a loop.
	often := !cold && (s.Fn.Self != nil || s.inLoop)
	if often || sum.closures {
		size = smallSize
	}
	// A known argument that the callee calls or tests lets part of it fold away.
	for i, arg := range args {
		_, _, isKnown := arg.Block()
		if arg.Fn != nil && sum.params[i].called && !cold {
			size = max(size, higherOrderSize)
		} else if (isKnown || arg.Const != nil) && sum.params[i].tested && often {
			size = max(size, knownArgSize)
		}
	}
	switch {
	case sum.singleUse && !cold && g.Self.Owner.Self != nil: // a local function, whose closure goes away
		size = closureSize
	case sum.singleUse && often:
		size = max(size, onlyUseSize)
	}
	return size
}

// inlineBody copies the body of a function in place of a call.
func (s *simplifier) inlineBody(body *lambda.Function, args []*lambda.Var, result *lambda.Var, tail bool) *lambda.Var {
	if tail {
		// The callee's returns are the caller's, so its tail calls stay tail calls.
		s.copyBody(body, args, s.frame.returns, s.frame.depth+1)
		return nil
	}
	// Its returns become jumps to the code after the call.
	var returns join
	line := s.Line
	s.copyBody(body, args, &returns, s.frame.depth+1)
	if len(returns.preds) == 0 {
		return nil // it always raises or loops
	}
	s.Line = line
	if result.Kind == lambda.Any {
		result = &lambda.Var{Name: result.Name, Kind: body.Result}
	}
	return s.startJoin(&returns, []*lambda.Var{result}, false)[0]
}
