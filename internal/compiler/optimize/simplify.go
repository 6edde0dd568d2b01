package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A simplifier copies functions in the order of their blocks. A block is copied
// when all ways into it are known, so one that has a single way in just continues it.
type simplifier struct {
	round
	output
	number    int  // of the round, from zero
	casts     bool // as in lambda.Function
	verifying bool

	frame     *frame
	active    map[*lambda.Function]*frame // the latest frame of each function being copied
	summaries map[*lambda.Function]*summary
	special   []specialization
	budget    int // how many more instructions inlining and specializing may copy
	versions  int
	known     memo

	// What is done with is kept, to be used again.
	sweeper
	pool        lambda.Pool
	spareFrames []*frame
	spareSites  [][]site
}

// An output is the function being built.
type output struct {
	lambda.Builder
	place
	size int
}

// A place is what holds at a point of the output.
type place struct {
	node    *node  // nil if the point cannot be reached
	handler *catch // the handler in force
	memory  int    // changes with each store or call
	inLoop  bool
}

// A node is a block of the output, in the tree of dominators.
type node struct {
	parent *node
	depth  int
}

// A frame is one copying of a function.
type frame struct {
	source  *lambda.Function
	values  []*lambda.Var // for each of source's variables
	targets []target      // for each of its blocks
	returns *target       // nil if a return stays one
	depth   int           // of inlining
	// original is set if this is the only copy of source, whose functions can then be moved.
	original bool
}

// A target collects the ways into a block.
type target struct {
	sites   []site
	started bool
	block   *lambda.Block // of a loop, once it has started
}

// A site is an edge of the output that has no target yet.
type site struct {
	place
	from  *lambda.Block
	index int
	args  []*lambda.Var
	// On this edge, it is known whether tested holds.
	tested *lambda.Var
	holds  bool
}

// A catch is a handler.
type catch struct {
	target *target // its first site is the Try's; the others raise to it directly
	outer  *catch
}

// value returns what v has become.
func (s *simplifier) value(v *lambda.Var) *lambda.Var {
	fr := s.frame
	if v.Owner != fr.source {
		if v.Owner == nil {
			return v
		}
		fr = s.active[v.Owner]
		if fr == nil {
			return v // free in a function that is being inlined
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

// refine notes that v has a kind here. That is also true where v was defined only if
// nothing between could have been the test that proved it.
func (s *simplifier) refine(v *lambda.Var, kind lambda.Kind) {
	if v.Kind != lambda.Any || kind == lambda.Any || v.Def == nil {
		return
	}
	code := s.Block.Code
	for _, in := range slices.Backward(code[max(len(code)-16, 0):]) {
		if in == v.Def {
			v.Kind = kind
		}
		if in == v.Def || in.Op.IsCall() {
			return
		}
	}
}

// function fills f with a copy of source. args gives source's parameters their values.
func (s *simplifier) function(f, source *lambda.Function, args []*lambda.Var) {
	outer, depth := s.output, 0
	if s.frame != nil {
		depth = s.frame.depth
	}
	s.output = output{Builder: lambda.Build(f), place: place{node: &node{}}}
	s.copy(source, args, nil, depth)
	s.output = outer
	s.finish(f)
}

func (s *simplifier) finish(f *lambda.Function) {
	f.Order()
	s.verify("simplify", f.VerifyBody)
	if changed := s.cleanUp(f); s.inline && f.Self != nil {
		s.summaries[f] = summarize(f)
		s.summaries[f].unsettled = changed
		s.notePending(f, s.summaries[f])
	}
}

// copy continues the output with the body of source.
func (s *simplifier) copy(source *lambda.Function, args []*lambda.Var, returns *target, depth int) {
	outer, hidden := s.frame, s.active[source]
	fr := pop(&s.spareFrames)
	if fr == nil {
		fr = &frame{}
	}
	fr.source = source
	fr.returns = returns
	fr.depth = depth
	zeroed(&fr.values, int(source.Vars))
	zeroed(&fr.targets, len(source.Blocks))
	fr.original = depth == 0 && (outer == nil || outer.original) && (!s.unroll || source.Size > unrollSize || source.Self == nil)
	s.frame, s.active[source] = fr, fr
	for i, p := range source.Params {
		s.define(p, args[i])
	}
	inLoop := s.inLoop
	for _, b := range source.Blocks {
		if b == source.Entry || s.start(b) {
			s.inLoop = inLoop || b.Loop != nil
			s.block(b)
		}
	}
	s.frame, s.inLoop = outer, inLoop
	s.active[source] = hidden
	if hidden == nil {
		delete(s.active, source)
	}
	// The translator may still know the variables of its main function.
	s.spareFrames = append(s.spareFrames, fr)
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

// wait adds a way into t.
func (s *simplifier) wait(t *target, at site) {
	if t.sites == nil {
		t.sites = pop(&s.spareSites)
	}
	t.sites = append(t.sites, at)
}

// enter is arrive for all the ways into t.
func (s *simplifier) enter(t *target, params []*lambda.Var, loop bool) []*lambda.Var {
	values := s.arrive(t.sites, params, loop)
	s.spareSites, t.sites = append(s.spareSites, t.sites[:0]), nil
	return values
}

// start goes on where the ways into b meet, and reports whether there is any.
func (s *simplifier) start(b *lambda.Block) bool {
	t := &s.frame.targets[b.Index]
	t.started = true
	if len(t.sites) == 0 {
		return false
	}
	params := b.Params
	if len(b.Code) > 0 && b.Code[0].Op == lambda.Caught {
		s.arrive(t.sites[:1], nil, false)
		s.forget()
		t.sites[0] = s.leave([]*lambda.Var{s.Append(&lambda.Instr{Op: lambda.Caught}, lambda.NoFloat)})
		params = []*lambda.Var{b.Code[0].Dst}
	}
	for i, v := range s.enter(t, params, b.IsHeader()) {
		s.define(params[i], v)
	}
	t.block = s.Block
	if len(s.Block.Code) == 0 && s.Block != s.Fn.Entry {
		s.Block.Rare = s.Block.Rare || b.Rare
	}
	return true
}

// leave ends the block with a jump that has no target yet.
func (s *simplifier) leave(args []*lambda.Var) site {
	from := s.Block
	s.branch(lambda.Jump, nil, 0)
	return site{place: s.place, from: from, args: args}
}

// branch ends the block with n blank edges.
func (s *simplifier) branch(end lambda.End, arg *lambda.Var, n int) {
	s.Finish(end, arg, zeroed(&s.Block.Edges, n)...)
}

// edge returns the edge of at. A jump has none until then, since most are never made.
func (at *site) edge() *lambda.Edge {
	if len(at.from.Edges) == 0 {
		zeroed(&at.from.Edges, 1)
	}
	return &at.from.Edges[at.index]
}

// arrive goes on where sites meet, and returns the values that they pass for params.
func (s *simplifier) arrive(sites []site, params []*lambda.Var, loop bool) []*lambda.Var {
	first := sites[0]
	s.place = first.place
	if len(sites) == 1 && !loop && first.from.End == lambda.Jump {
		s.Block = first.from
		return first.args
	}
	s.Block = s.pool.Block()
	values := make([]*lambda.Var, len(params))
	for i, p := range params {
		same, kind := !loop, first.args[i].Kind
		for _, site := range sites[1:] {
			same = same && sameValue(site.args[i], first.args[i])
			if site.args[i].Kind != kind {
				kind = lambda.Any
			}
		}
		values[i] = first.args[i]
		if same {
			continue
		}
		if loop || kind == lambda.Any || p.Kind != lambda.Any && p.Kind != lambda.NoFloat {
			kind = p.Kind
		}
		values[i] = s.Fn.NewVar(p.Name, kind)
		s.Block.Params = append(s.Block.Params, values[i])
		for _, site := range sites {
			edge := site.edge()
			edge.Args = append(edge.Args, site.args[i])
		}
	}
	for _, site := range sites {
		site.edge().To = s.Block
		s.node = commonDominator(s.node, site.node)
		if loop || site.memory != s.memory {
			s.forget()
		}
	}
	s.node = &node{s.node, s.node.depth + 1}
	if len(sites) == 1 && first.tested != nil {
		s.remember(outcome(first.tested, first.holds), lambda.BoolConst(first.holds))
	}
	return values
}

func sameValue(a, b *lambda.Var) bool { return operandOf(a) == operandOf(b) }

// block copies b's code and its end.
func (s *simplifier) block(b *lambda.Block) {
	tail := b.TailCall()
	for _, in := range b.Code {
		if in.Line != nil {
			s.Line = in.Line
		}
		var v *lambda.Var
		switch in.Op {
		case lambda.Caught:
			continue
		case lambda.Closure:
			s.closures(in.Fns)
		case lambda.Call:
			v = s.call(in, s.values(in.Args), in == tail, b.Cold())
			if v == nil {
				return
			}
		default:
			v = s.instr(in, s.values(in.Args))
		}
		if in.Dst != nil {
			s.define(in.Dst, v)
		}
	}
	s.end(b)
}

// closures copies functions that are defined together.
func (s *simplifier) closures(sources []*lambda.Function) {
	if !slices.ContainsFunc(sources, func(f *lambda.Function) bool { return !s.keeps(f) }) {
		s.keep(sources)
		return
	}
	fns := make([]*lambda.Function, len(sources))
	for i, source := range sources {
		fns[i] = s.outline(source, nil)
		s.define(source.Self, fns[i].Self)
	}
	s.Closures(fns...)
	for i, source := range sources {
		s.function(fns[i], source, fns[i].Params)
		s.size += fns[i].Size
		if sum := s.summaries[fns[i]]; sum != nil {
			sum.once = source.Self.Uses == 1
		}
	}
}

// outline returns an empty function that has the parameters of source that are not given.
func (s *simplifier) outline(source *lambda.Function, given []*lambda.Var) *lambda.Function {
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

func (s *simplifier) end(b *lambda.Block) {
	var arg *lambda.Var
	if b.Arg != nil {
		arg = s.value(b.Arg)
	}
	switch b.End {
	case lambda.Return:
		s.giveBack(arg)
	case lambda.Raise:
		if h := s.handler; s.fold && h != nil && !h.target.started {
			s.endTry()
			s.wait(h.target, s.leave([]*lambda.Var{arg}))
			return
		}
		s.Finish(lambda.Raise, arg)
	case lambda.EndTry:
		s.endTry()
		fallthrough
	case lambda.Jump:
		s.jump(b.Edges[0])
	case lambda.Try:
		from := s.Block
		s.branch(lambda.Try, nil, 2)
		s.follow(b.Edges[1], site{place: s.place, from: from, index: 1})
		s.handler = &catch{&s.frame.targets[b.Edges[1].To.Index], s.handler}
		s.follow(b.Edges[0], site{place: s.place, from: from})
	case lambda.If, lambda.Switch:
		s.choice(b, arg)
	default:
		s.Finish(lambda.Unreachable, nil)
	}
}

// giveBack returns v from the function that is being copied.
func (s *simplifier) giveBack(v *lambda.Var) {
	if t := s.frame.returns; t != nil {
		s.wait(t, s.leave([]*lambda.Var{v}))
	} else {
		s.Finish(lambda.Return, v)
	}
}

func (s *simplifier) endTry() {
	next := s.pool.Block()
	s.Finish(lambda.EndTry, nil, lambda.Edge{To: next})
	s.Block = next
	s.handler = s.handler.outer
	s.node = &node{s.node, s.node.depth + 1}
}

func (s *simplifier) jump(e lambda.Edge) { s.follow(e, s.leave(nil)) }

// follow makes at a way into the target of e.
func (s *simplifier) follow(e lambda.Edge, at site) {
	at.args = s.values(e.Args)
	if t := &s.frame.targets[e.To.Index]; t.started {
		*at.edge() = lambda.Edge{To: t.block, Args: at.args}
	} else {
		s.wait(t, at)
	}
}

// choice copies an If or a Switch on arg.
func (s *simplifier) choice(b *lambda.Block, arg *lambda.Var) {
	edges, values := b.Edges, b.Values
	if b.End == lambda.If {
		values = []int64{1}
		for s.fold && arg.Is(lambda.Not) {
			arg, edges = arg.Def.Args[0], []lambda.Edge{edges[1], edges[0]}
		}
	}
	if known := s.truth(arg); known != nil {
		arg = known
	}
	n, isConstant := arg.Int()
	if i, found := slices.BinarySearch(values, n); isConstant && found {
		s.jump(edges[i])
		return
	}
	if isConstant || len(edges) == 1 {
		s.jump(edges[len(edges)-1])
		return
	}
	end, from := b.End, s.Block
	if end == lambda.Switch && len(edges) == 2 {
		end, arg = lambda.If, s.emit(lambda.Eq, lambda.Int, arg, lambda.Number(lambda.Int, values[0]))
		s.choice(&lambda.Block{End: end, Edges: edges}, arg)
		return
	}
	s.branch(end, arg, len(edges))
	from.Values = nil
	if end == lambda.Switch {
		from.Values = values
	}
	for i, e := range edges {
		at := site{place: s.place, from: from, index: i}
		if end == lambda.If && s.reuse {
			at.tested, at.holds = arg, i == 0
		}
		s.follow(e, at)
	}
}
