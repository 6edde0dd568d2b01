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
}

// Program returns main optimized, or if not asked to, just fit for lowering.
func Program(main *lambda.Function, optimize bool) *lambda.Function {
	rounds := []round{{expand: true, last: true}}
	if optimize {
		rounds = []round{
			{fold: true, inline: true},
			{fold: true, inline: true, reuse: true},
			{fold: true, inline: true, reuse: true, unroll: true, expand: true},
			{fold: true, reuse: true, expand: true, last: true},
		}
	}
	prepare(main, round{fold: optimize})
	casts := main.Casts
	for _, r := range rounds {
		r.casts = casts
		s := &simplifier{round: r, summaries: map[*lambda.Function]*summary{}, active: map[*lambda.Function]*frame{}}
		out := lambda.NewFunction(main.Name, main.Line)
		s.function(out, main, nil)
		main = out
	}
	return main
}

// prepare tidies what the translator made, from the inside out.
func prepare(f *lambda.Function, r round) {
	f.Order()
	f.Nested(func(g *lambda.Function) { prepare(g, r) })
	tidy(f, r)
}

// tidy cleans up the ordered function f, and leaves it ordered and counted.
func tidy(f *lambda.Function, r round) {
	reorder := func(changed bool) {
		if changed {
			f.Order()
		}
	}
	if r.fold {
		reorder(loopify(f))
		reorder(dropIdleHandlers(f))
		f.Count()
		promoteCells(f)
		dropSameParams(f)
	}
	dropDeadCode(f)
	f.Count()
	if !r.fold || len(f.Blocks) == 1 {
		return
	}
	reorder(skipEmptyBlocks(f))
	if r.last {
		sink(f)
	} else {
		f.Count()
		threadJumps(f)
		spreadParams(f)
	}
	f.Count()
}
