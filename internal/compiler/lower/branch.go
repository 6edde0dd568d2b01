package lower

import (
	"math"
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// fusedTest returns the instructions that become part of b's branch: a test, a Tag, or both.
func fusedTest(b *lambda.Block) (fused []*lambda.Instr) {
	here := func(v *lambda.Var) bool {
		return v.Def != nil && v.Uses == 1 && slices.Contains(b.Code[max(len(b.Code)-8, 0):], v.Def)
	}
	v := b.Arg
	if b.End == lambda.If && here(v) && v.Def.Op.IsTest() {
		fused = append(fused, v.Def)
		if !v.Def.Op.IsEquality() || v.Def.Args[1].Const == nil {
			return fused
		}
		v = v.Def.Args[0]
	}
	if (b.End == lambda.If && fused != nil || b.End == lambda.Switch) && here(v) && v.Is(lambda.Tag) {
		fused = append(fused, v.Def)
	}
	return fused
}

func (b *body) edge(e lambda.Edge) lambda.Edge {
	to := b.blocks[e.To.Index]
	args := make([]*lambda.Var, len(e.Args))
	for i, param := range to.Params {
		args[i] = b.as(e.Args[i], param.Kind)
	}
	return lambda.Edge{To: to, Args: args}
}

// branchEdge is edge for one of several. What it converts is done only on that way.
func (b *body) branchEdge(e lambda.Edge) lambda.Edge {
	if len(e.Args) == 0 {
		return b.edge(e)
	}
	nearby := b.nearby
	b.nearby = map[conversion]*lambda.Var{}
	between := b.Aside(&lambda.Block{Rare: e.To.Cold()}, func() { b.Finish(lambda.Jump, nil, b.edge(e)) })
	b.nearby = nearby
	return lambda.Edge{To: between}
}

func (b *body) end(block *lambda.Block, fused []*lambda.Instr) {
	if block.End == lambda.Jump {
		b.Finish(lambda.Jump, nil, b.edge(block.Edges[0]))
		return
	}
	edges := make([]lambda.Edge, len(block.Edges))
	for i, e := range block.Edges {
		edges[i] = b.branchEdge(e)
	}
	switch block.End {
	case lambda.Return:
		b.leave(b.find(block.Arg))
	case lambda.Raise:
		b.Finish(lambda.Raise, b.value(block.Arg))
	case lambda.If:
		b.condition(block.Arg, fused, edges)
	case lambda.Switch:
		s := switcher{body: b}
		if fused != nil {
			s.tagOf = b.value(fused[0].Args[0])
		} else {
			s.number = b.value(block.Arg)
		}
		s.lower(block.Values, edges)
	default:
		b.Finish(block.End, nil, edges...)
	}
}

func (b *body) branch(test *lambda.Instr, then, otherwise lambda.Edge) {
	test.Line, b.Block.Test = b.Line, test
	b.Finish(lambda.If, nil, then, otherwise)
}

func compare(op lambda.Op, v *lambda.Var, n int64) *lambda.Instr {
	return &lambda.Instr{Op: op, Kind: lambda.Int, Args: []*lambda.Var{v, lambda.Number(lambda.Int, n)}}
}

func hasTag(block *lambda.Var, tag int64) *lambda.Instr {
	return &lambda.Instr{Op: lambda.HasTag, Aux: int32(tag), Args: []*lambda.Var{block}}
}

func (b *body) condition(cond *lambda.Var, fused []*lambda.Instr, edges []lambda.Edge) {
	switch len(fused) {
	case 0:
		b.branch(compare(lambda.Ne, b.value(cond), 0), edges[0], edges[1])
	case 1:
		b.branch(&lambda.Instr{Op: fused[0].Op, Kind: word(fused[0].Kind), Args: b.all(fused[0].Args, fused[0].Kind)}, edges[0], edges[1])
	default:
		then, otherwise := edges[0], edges[1]
		if fused[0].Op == lambda.Ne {
			then, otherwise = otherwise, then
		}
		b.branch(hasTag(b.value(fused[1].Args[0]), fused[0].Args[1].Const.Int), then, otherwise)
	}
}

// A switcher lowers a Switch to comparisons and tables.
type switcher struct {
	*body
	number, tagOf *lambda.Var
}

// A span is the values from low to the next span's, which all take one edge.
type span struct {
	low  int64
	edge lambda.Edge
}

func (s *switcher) lower(values []int64, edges []lambda.Edge) {
	const least, most = math.MinInt64 >> 1, math.MaxInt64 >> 1
	var spans []span
	add := func(low int64, e lambda.Edge) {
		if len(spans) == 0 || spans[len(spans)-1].edge.To != e.To {
			spans = append(spans, span{low, e})
		}
	}
	next, high := int64(least), values[len(values)-1]
	if s.tagOf != nil {
		next = 0
	}
	for i, n := range values {
		if n > next && len(edges) > len(values) {
			add(next, edges[len(values)])
		}
		add(n, edges[i])
		next = n + 1
	}
	if len(edges) > len(values) && high < most {
		add(next, edges[len(values)])
		high = most
	}
	if s.tagOf != nil && len(spans) <= 3 && s.byTags(spans, high) {
		return
	}
	s.search(spans, high)
}

// byTags tests for single tags, if that leaves just one edge.
func (s *switcher) byTags(spans []span, high int64) bool {
	var rest *lambda.Block
	for i, x := range spans {
		if end(spans, i, high) > x.low {
			if rest != nil && rest != x.edge.To {
				return false
			}
			rest = x.edge.To
		}
	}
	if rest == nil {
		rest = spans[len(spans)-1].edge.To
	}
	for _, x := range spans {
		if x.edge.To != rest {
			next := &lambda.Block{}
			s.branch(hasTag(s.tagOf, x.low), x.edge, lambda.Edge{To: next})
			s.Block = next
		}
	}
	s.Jump(rest)
	return true
}

// end returns the last value of span i.
func end(spans []span, i int, high int64) int64 {
	if i+1 < len(spans) {
		return spans[i+1].low - 1
	}
	return high
}

// search dispatches on a number that is known to be from the first span's low to high.
func (s *switcher) search(spans []span, high int64) {
	n := len(spans)
	if n == 1 {
		s.Jump(spans[0].edge.To)
		return
	}
	if n >= 4 && s.table(spans, high) {
		return
	}
	if s.number == nil {
		s.number = s.Test(lambda.Tag, lambda.Int, s.tagOf)
	}
	if n == 3 && spans[0].edge.To == spans[2].edge.To {
		test := compare(lambda.Eq, s.number, spans[1].low)
		if size := spans[2].low - spans[1].low; size > 1 {
			test = compare(lambda.Below, s.Op(lambda.Add, lambda.Int, s.number, lambda.Number(lambda.Int, -spans[1].low)), size)
		}
		s.branch(test, spans[1].edge, spans[0].edge)
		return
	}
	half := func(spans []span, high int64) lambda.Edge {
		if len(spans) == 1 {
			return spans[0].edge
		}
		return lambda.Edge{To: s.Aside(&lambda.Block{}, func() { s.search(spans, high) })}
	}
	middle := n / 2
	s.branch(compare(lambda.Lt, s.number, spans[middle].low), half(spans[:middle], spans[middle].low-1), half(spans[middle:], high))
}

// table dispatches through a table, if the spans are dense enough. The first and the
// last may be wide if they take the same edge, which becomes the default.
func (s *switcher) table(spans []span, high int64) bool {
	limit := uint64(8*len(spans) + 64)
	var otherwise []lambda.Edge
	if n := len(spans); uint64(high-spans[0].low) > limit {
		wideStart, wideEnd := uint64(spans[1].low-spans[0].low) > limit/4, uint64(high-spans[n-1].low) > limit/4
		if wideStart && wideEnd && spans[0].edge.To != spans[n-1].edge.To {
			return false
		}
		if wideEnd {
			otherwise, spans, high = []lambda.Edge{spans[n-1].edge}, spans[:n-1], spans[n-1].low-1
		}
		if wideStart {
			otherwise, spans = []lambda.Edge{spans[0].edge}, spans[1:]
		}
	}
	if low := spans[0].low; uint64(high-low) > limit || max(low, -low) > 1<<28 {
		return false
	}
	var edges []lambda.Edge
	for i, x := range spans {
		for n := x.low; n <= end(spans, i, high); n++ {
			s.Block.Values, edges = append(s.Block.Values, n), append(edges, x.edge)
		}
	}
	if s.number == nil {
		s.Block.Test = &lambda.Instr{Op: lambda.Tag, Args: []*lambda.Var{s.tagOf}, Line: s.Line}
	}
	s.Finish(lambda.Switch, s.number, append(edges, otherwise...)...)
	return true
}
