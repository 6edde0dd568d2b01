package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// The simplifier builds a new function from an old one, the source, in a single walk. It keeps
// a map from the source's variables to their values in the output, so constants and copies
// propagate by lookup. Each instruction goes through folding (fold.go), expansion (expand.go)
// and the elimination of common subexpressions (cse.go); a call may be inlined (inline.go).
//
// The source's blocks are visited in order, so a block is reached after all its predecessors
// but those on back edges. An edge of the output is left pending until then (control.go). A
// block with no pending edge is unreachable, and is skipped. One with a single pending jump is
// merged into its predecessor, with its parameters bound to the arguments. Otherwise it
// starts a new block, which has parameters only for the arguments that differ.
//
// Copyings nest: for a function that is defined inside another, and for an inlined body. Each
// has a frame. The source is used up, and its blocks go back to the pool.

// A simplifier has the state of all the rounds.
type simplifier struct {
	round
	output
	number    int  // of the round, from zero
	casts     bool // as in lambda.Function
	verifying bool

	frame        *frame
	active       map[*lambda.Function]*frame // the latest frame of each function being copied
	summaries    map[*lambda.Function]*summary
	specializing []specialization // those being copied
	budget       int              // how many more instructions inlining and specializing may copy
	versions     int              // of memory, so far
	expressions  expressionTable

	// Memory that is recycled.
	deadCodeTables
	pool        lambda.Pool
	spareFrames []*frame
	sparePreds  [][]pendingEdge
}

// An output is the function being built.
type output struct {
	lambda.Builder
	point
	size int
}

// A point is what is known at a position in the output.
type point struct {
	node    *domNode      // its block, in the dominator tree
	handler *handlerScope // the handler in force
	memory  int           // the version of memory: see cse.go
	inLoop  bool
}

// A domNode is a block of the output, in the tree of dominators.
type domNode struct {
	parent *domNode
	depth  int
}

// A frame is one copying of a function.
type frame struct {
	source  *lambda.Function
	values  []*lambda.Var // for each of source's variables
	joins   []join        // for each of its blocks
	returns *join         // where an inlined body's returns go; nil if they stay returns
	depth   int           // of inlining
	// original is set if this is the only copy of source, whose functions can then be moved.
	original bool
}

// value returns what the source's variable v has become in the output.
func (s *simplifier) value(v *lambda.Var) *lambda.Var {
	// v is the current frame's, a constant, or a variable of a function around the source.
	fr := s.frame
	if v.Owner != fr.source {
		if v.Owner == nil {
			return v
		}
		fr = s.active[v.Owner]
		if fr == nil {
			return v // a free variable of an inlined function, which belongs to the output already
		}
	}
	return fr.values[v.ID]
}

func (s *simplifier) values(list []*lambda.Var) []*lambda.Var {
	if len(list) == 0 {
		return nil
	}
	result := make([]*lambda.Var, len(list))
	for i, v := range list {
		result[i] = s.value(v)
	}
	return result
}

// define makes v, of the current frame, stand for the value to.
func (s *simplifier) define(v, to *lambda.Var) {
	s.frame.values[v.ID] = to
	if to.Name == "" && to.Const == nil {
		to.Name = v.Name
	}
	s.refine(to, v.Kind)
}

// refine notes that v is used as a value of some kind. A kind holds for the whole life of a
// variable, but with GADTs a use may be well-typed only because of an earlier test. So v gets
// the kind only if it was defined shortly before, in this block, with no call between.
func (s *simplifier) refine(v *lambda.Var, kind lambda.Kind) {
	if v.Kind != lambda.Any || kind == lambda.Any || v.Def == nil {
		return
	}
	code := s.Block.Code
	// Look back for the definition.
	for _, in := range slices.Backward(code[max(len(code)-16, 0):]) {
		if in == v.Def {
			v.Kind = kind
		}
		if in == v.Def || in.Op.IsCall() {
			return
		}
	}
}

// copyFunction fills f with a copy of source. args gives source's parameters their values.
func (s *simplifier) copyFunction(f, source *lambda.Function, args []*lambda.Var) {
	outer, depth := s.output, 0
	if s.frame != nil {
		depth = s.frame.depth
	}
	// Set the enclosing function's output aside while f is built.
	s.output = output{Builder: lambda.Build(f), point: point{node: &domNode{}}}
	s.copyBody(source, args, nil, depth)
	s.output = outer
	s.finish(f)
}

// finish cleans up a function of the output, and summarizes it for its callers.
func (s *simplifier) finish(f *lambda.Function) {
	f.Order()
	s.verify("simplify", f.VerifyBody)
	if changed := s.cleanUp(f); s.inline && f.Self != nil {
		s.summaries[f] = summarize(f)
		s.summaries[f].needsRound = changed
		s.notePending(f, s.summaries[f])
	}
}

// copyBody continues the output with the body of source, whose parameters have the values args.
func (s *simplifier) copyBody(source *lambda.Function, args []*lambda.Var, returns *join, depth int) {
	// A function that is unrolled has two frames at once, and the inner one hides the outer.
	outer, hidden := s.frame, s.active[source]
	fr := pop(&s.spareFrames)
	if fr == nil {
		fr = &frame{}
	}
	fr.source = source
	fr.returns = returns
	fr.depth = depth
	zeroed(&fr.values, int(source.Vars))
	zeroed(&fr.joins, len(source.Blocks))
	mayUnroll := s.unroll && source.Size <= unrollSize && source.Self != nil
	fr.original = depth == 0 && (outer == nil || outer.original) && !mayUnroll
	s.frame, s.active[source] = fr, fr
	for i, p := range source.Params {
		s.define(p, args[i])
	}
	inLoop := s.inLoop
	// The entry continues the current block. Any other is copied only if an edge reaches it.
	for _, b := range source.Blocks {
		if b == source.Entry || s.startBlock(b) {
			s.inLoop = inLoop || b.Loop != nil
			s.copyBlock(b)
		}
	}
	s.frame, s.inLoop = outer, inLoop
	s.active[source] = hidden
	if hidden == nil {
		delete(s.active, source)
	}

	s.spareFrames = append(s.spareFrames, fr)
	// Recycle a source that nothing will copy again. The translator may still know the variables
	// of the main function that it made, so that one is left alone.
	if fr.original && (source.Self != nil || s.number > 0) {
		for _, b := range source.Blocks {
			s.pool.PutBlock(b)
		}
	}
}

// pop takes the last of list, or returns zero.
func pop[T any](list *[]T) (last T) {
	if n := len(*list) - 1; n >= 0 {
		last, *list = (*list)[n], (*list)[:n]
	}
	return last
}

// copyBlock copies b's code and its end.
func (s *simplifier) copyBlock(b *lambda.Block) {
	tail := b.TailCall()
	for _, in := range b.Code {
		if in.Line != nil {
			s.Line = in.Line
		}
		var v *lambda.Var
		switch in.Op {
		case lambda.Caught:
			continue // startBlock has made it
		case lambda.Closure:
			s.copyClosures(in.Fns)
		case lambda.Call:
			v = s.copyCall(in, s.values(in.Args), in == tail, b.Cold())
			if v == nil {
				return
			}
		default:
			v = s.copyInstr(in, s.values(in.Args))
		}
		if in.Dst != nil {
			s.define(in.Dst, v)
		}
	}
	s.copyEnd(b)
}

// copyClosures copies functions that are defined together.
func (s *simplifier) copyClosures(sources []*lambda.Function) {
	// A recursive group is moved only if all its members can be.
	if !slices.ContainsFunc(sources, func(f *lambda.Function) bool { return !s.isUnchanged(f) }) {
		s.moveUnchanged(sources)
		return
	}
	// All are declared before any is copied, as they may call one another.
	fns := make([]*lambda.Function, len(sources))
	for i, source := range sources {
		fns[i] = s.declareCopy(source, nil)
		s.define(source.Self, fns[i].Self)
	}
	s.Closures(fns...)
	for i, source := range sources {
		s.copyFunction(fns[i], source, fns[i].Params)
		s.size += fns[i].Size
		if sum := s.summaries[fns[i]]; sum != nil {
			sum.singleUse = source.Self.Uses == 1
		}
	}
}

// declareCopy returns an empty function that has the parameters of source that are not given.
func (s *simplifier) declareCopy(source *lambda.Function, given []*lambda.Var) *lambda.Function {
	f := s.pool.Function(source.Name, source.Line)
	f.Result = source.Result
	f.Inline = source.Inline
	f.TopLevel = source.TopLevel
	s.Fn.Bind(f)
	for i, p := range source.Params {
		if i >= len(given) || given[i] == nil {
			f.NewParam(p.Name, p.Kind)
		}
	}
	return f
}
