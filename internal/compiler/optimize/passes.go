package optimize

import "github.com/graft/graft/internal/compiler/lambda"

// A round tells what the simplifier does in one copying of the program.
type round struct {
	name   string
	fold   bool // fold constants and branches, and run the optional cleanup passes
	inline bool // inline and specialize functions
	cse    bool // eliminate common subexpressions
	unroll bool // inline small recursive functions into themselves
	expand bool // turn polymorphic and string operations into tests and primitives
	last   bool // also expand Cmp, which is kept until now as a test of its result may fold
}

// Expansion waits for two rounds, since inlining often reveals an operand's kind, and
// then the polymorphic operation needs no test at run time.
var optimizingRounds = []round{
	{name: "inline1", fold: true, inline: true, cse: true},
	{name: "inline2", fold: true, inline: true, cse: true},
	{name: "expand", fold: true, inline: true, cse: true, unroll: true, expand: true},
	{name: "final", fold: true, cse: true, expand: true, last: true},
}

var requiredRounds = []round{{name: "final", expand: true, last: true}}

// A cleanupPass changes one function in place. It takes the function ordered, leaves it
// ordered, and reports whether it changed anything.
type cleanupPass struct {
	name string
	run  func(f *lambda.Function) (changed bool)
	// runWith stands in for run in a pass that keeps its tables from one function to the next.
	runWith func(s *deadCodeTables, f *lambda.Function)

	required    bool // it runs even with the optimizer off
	needsCounts bool // it reads the variables' counts of uses, so they are refreshed first
	enables     bool // a change gives the simplifier more to do in the function
	speculative bool // it pays only if another round follows
}

// cleanupPasses run in this order on each function.
var cleanupPasses = []cleanupPass{
	{name: "loopify", run: loopify, enables: true},
	{name: "dead-handlers", run: dropDeadHandlers, enables: true},
	{name: "scalar-replacement", run: promoteCells, enables: true},
	{name: "redundant-params", run: dropRedundantParams, enables: true},
	{name: "dead-code", runWith: (*deadCodeTables).dropDeadCode, required: true},
	{name: "empty-blocks", run: skipEmptyBlocks, needsCounts: true},
	{name: "jump-threading", run: threadJumps, needsCounts: true, enables: true, speculative: true},
	// It reads counts too, but only as a heuristic, so those from before threading will do.
	{name: "unbox-params", run: unboxParams, enables: true, speculative: true},
}

// cleanUp runs the cleanup passes on the ordered function f, and leaves it ordered and
// counted. It reports whether they have left something for the simplifier to do.
func (s *simplifier) cleanUp(f *lambda.Function) (enabled bool) {
	counted := false
	for i := range cleanupPasses {
		pass := &cleanupPasses[i]
		if !pass.required && !s.fold || pass.speculative && s.last {
			continue
		}
		if pass.needsCounts && !counted {
			f.Count()
			counted = true
		}
		if pass.runWith != nil {
			pass.runWith(&s.deadCodeTables, f)
			counted = false
		} else if pass.run(f) {
			counted = false
			enabled = enabled || pass.enables
		}
		s.verify(pass.name, f.VerifyBody)
	}
	if !counted {
		f.Count()
	}
	return enabled
}
