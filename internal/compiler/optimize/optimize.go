// Package optimize rewrites a whole program in lambda form, for both back ends.
//
// A round copies the program through the simplifier, which inlines, specializes and
// folds as it goes. Each function that comes out is then tidied, by changes to its
// graph that give the next round more to fold. The last rounds also expand the
// operations that no back end has.
package optimize

import "github.com/graft/graft/internal/compiler/lambda"

// A round tells what one pass over the program does.
type round struct {
	fold, inline bool
	reuse        bool // use an earlier result in place of the same operation
	unroll       bool // inline small recursive functions into themselves
	expand       bool // polymorphic and string operations become tests and primitives
	casts        bool // as in lambda.Function
	last         bool
	number       int
}

// Program returns main optimized, or if not asked to, just fit for lowering. It uses up
// the functions in main.
func Program(main *lambda.Function, optimize bool) *lambda.Function {
	rounds := []round{{expand: true, last: true}}
	if optimize {
		rounds = []round{
			{fold: true, inline: true, reuse: true},
			{fold: true, inline: true, reuse: true},
			{fold: true, inline: true, reuse: true, unroll: true, expand: true},
			{fold: true, reuse: true, expand: true, last: true},
		}
	}
	s := &simplifier{round: round{fold: optimize}, summaries: map[*lambda.Function]*summary{}, active: map[*lambda.Function]*frame{}}
	s.prepare(main)
	s.budget = baseBudget + budgetPerInstr*main.Size
	casts := main.Casts
	for i, r := range rounds {
		r.casts, r.number = casts, i
		s.round = r
		out := s.pool.Function(main.Name, main.Line)
		s.function(out, main, nil)
		main = out
	}
	if optimize {
		sinkAll(main)
	}
	return main
}

// prepare tidies what the translator made, from the inside out.
func (s *simplifier) prepare(f *lambda.Function) {
	f.Order()
	f.Nested(s.prepare)
	s.tidy(f)
}

// tidy cleans up the ordered function f, and leaves it ordered and counted. It reports
// whether that has left something for the simplifier to do.
func (s *simplifier) tidy(f *lambda.Function) (changed bool) {
	reorder := func(changed bool) bool {
		if changed {
			f.Order()
		}
		return changed
	}
	if s.fold {
		changed = reorder(loopify(f))
		changed = reorder(dropIdleHandlers(f)) || changed
		changed = promoteCells(f) || changed
		changed = dropSameParams(f) || changed
	}
	s.dropDeadCode(f)
	f.Count()
	if !s.fold || len(f.Blocks) == 1 {
		return changed
	}
	if skipEmptyBlocks(f) {
		f.Count()
	}
	if s.last {
		return changed
	}
	if threaded := threadJumps(f); spreadParams(f) || threaded {
		f.Count()
		return true
	}
	return changed
}
