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

// Program returns main optimized, or if not asked to, just fit for lowering.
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
	prepare(main, round{fold: optimize})
	casts := main.Casts
	summaries, known := map[*lambda.Function]*summary{}, &memo{}
	for i, r := range rounds {
		r.casts, r.number = casts, i
		s := &simplifier{round: r, summaries: summaries, known: known, active: map[*lambda.Function]*frame{}}
		out := lambda.NewFunction(main.Name, main.Line)
		s.function(out, main, nil)
		main = out
	}
	if optimize {
		sinkAll(main)
	}
	return main
}

// prepare tidies what the translator made, from the inside out.
func prepare(f *lambda.Function, r round) {
	f.Order()
	f.Nested(func(g *lambda.Function) { prepare(g, r) })
	tidy(f, r)
}

// tidy cleans up the ordered function f, and leaves it ordered and counted. It reports
// whether that has left something for the simplifier to do.
func tidy(f *lambda.Function, r round) (changed bool) {
	reorder := func(changed bool) bool {
		if changed {
			f.Order()
		}
		return changed
	}
	if r.fold {
		changed = reorder(loopify(f))
		changed = reorder(dropIdleHandlers(f)) || changed
		changed = promoteCells(f) || changed
		changed = dropSameParams(f) || changed
	}
	dropDeadCode(f)
	if f.Count(); !r.fold || len(f.Blocks) == 1 {
		return changed
	}
	if reorder(skipEmptyBlocks(f)) {
		f.Count()
	}
	if r.last {
		return changed
	}
	if threaded := threadJumps(f); spreadParams(f) || threaded {
		f.Count()
		return true
	}
	return changed
}
