// Package optimize rewrites a whole program in lambda form, for both back ends.
//
// It works in rounds. A round copies the program through the simplifier (simplify.go),
// which inlines, specializes, folds constants and eliminates common subexpressions as it
// goes. As soon as a function has been copied, the cleanup passes change its graph in
// place, so a callee is at its smallest before a caller weighs inlining it. The cleanup
// passes also run once before the first round, and code sinking once after the last.
//
// The later rounds expand the operations that no back end has, so one round runs even
// with the optimizer off. The tables of rounds and of cleanup passes are in passes.go.
package optimize

import "github.com/graft/graft/internal/compiler/lambda"

// Options configures the optimizer.
type Options struct {
	// Disabled does only what lowering needs.
	Disabled bool
	// Verify checks the invariants of the code after each pass.
	Verify bool
}

// Program returns main optimized and fit for lowering. It uses up the functions in main.
// Its only error is a [*lambda.PassError], if asked to verify.
func Program(main *lambda.Function, options Options) (result *lambda.Function, err error) {
	// Invalid code would derail the passes that follow, so the first fault unwinds them all.
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *lambda.PassError:
			result, err = nil, r
		default:
			panic(r)
		}
	}()
	s := &simplifier{
		round:     round{name: "prepare", fold: !options.Disabled},
		verifying: options.Verify,
		summaries: map[*lambda.Function]*summary{},
		active:    map[*lambda.Function]*frame{},
	}
	s.prepare(main)
	s.budget = baseBudget + budgetPerInstr*main.Size
	s.casts = main.Casts
	rounds := optimizingRounds
	if options.Disabled {
		rounds = requiredRounds
	}
	for i, r := range rounds {
		s.round, s.number = r, i
		out := s.pool.Function(main.Name, main.Line)
		s.copyFunction(out, main, nil)
		main = out
		s.verify("simplify", main.Verify)
	}
	if !options.Disabled {
		s.round = round{name: "finish"}
		sinkAll(main)
		s.verify("sink", main.Verify)
	}
	return main, nil
}

// prepare cleans up what the translator made, innermost functions first.
func (s *simplifier) prepare(f *lambda.Function) {
	f.Order()
	f.Nested(s.prepare)
	s.cleanUp(f)
}

// verify runs a check if that is asked for, and blames a fault on the named pass.
func (s *simplifier) verify(pass string, check func() error) {
	if !s.verifying {
		return
	}
	if err := check(); err != nil {
		panic(&lambda.PassError{Pass: s.name + "/" + pass, Err: err})
	}
}
