package lower

import (
	"math"

	"github.com/graft/graft/internal/compiler/lambda"
)

// A Switch is first turned into spans: sorted ranges of values, each with one target. Those are
// split by binary search until a part is dense enough for a jump table, or small enough for a
// single test. A few cases on a block's tag are tested in the header, without loading the tag.

// A switcher lowers a Switch to comparisons and tables.
type switcher struct {
	*body
	// It switches on number, or on the tag of tagOf, which is loaded into number only if need be.
	number, tagOf *lambda.Var
}

// A span is the values from low to the next span's, which all take one edge.
type span struct {
	low  int64
	edge lambda.Edge
}

// lower dispatches to edges[i] on values[i], and to the one extra edge, if any, on all else.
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
	// The default fills the gaps between cases. Without one, a value in a gap cannot occur.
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

// byTags dispatches by tests for single tags, if all the wider spans share one target. It reports whether it did.
func (s *switcher) byTags(spans []span, high int64) bool {
	var rest *lambda.Block
	for i, x := range spans {
		if spanEnd(spans, i, high) > x.low {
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

// spanEnd returns the last value of span i.
func spanEnd(spans []span, i int, high int64) int64 {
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
		// One range inside a default takes one test: unsigned, after subtracting its start.
		test := compare(lambda.Eq, s.number, spans[1].low)
		if size := spans[2].low - spans[1].low; size > 1 {
			offset := s.Op(lambda.Add, lambda.Int, s.number, lambda.Number(lambda.Int, -spans[1].low))
			test = compare(lambda.Below, offset, size)
		}
		s.branch(test, spans[1].edge, spans[0].edge)
		return
	}
	// Otherwise split the spans in two.
	half := func(spans []span, high int64) lambda.Edge {
		if len(spans) == 1 {
			return spans[0].edge
		}
		return lambda.Edge{To: s.Aside(&lambda.Block{}, func() { s.search(spans, high) })}
	}
	middle := n / 2
	pivot := spans[middle].low
	s.branch(compare(lambda.Lt, s.number, pivot), half(spans[:middle], pivot-1), half(spans[middle:], high))
}

// table dispatches through a table, if the spans are dense enough. The first and the
// last may be wide if they take the same edge, which becomes the default.
func (s *switcher) table(spans []span, high int64) bool {
	limit := uint64(8*len(spans) + 64)
	var otherwise []lambda.Edge
	// Too wide as a whole: try without a wide span at either end.
	if n := len(spans); uint64(high-spans[0].low) > limit {
		wideStart := uint64(spans[1].low-spans[0].low) > limit/4
		wideEnd := uint64(high-spans[n-1].low) > limit/4
		if wideStart && wideEnd && spans[0].edge.To != spans[n-1].edge.To {
			return false
		}
		if wideEnd {
			otherwise = []lambda.Edge{spans[n-1].edge}
			high = spans[n-1].low - 1
			spans = spans[:n-1]
		}
		if wideStart {
			otherwise = []lambda.Edge{spans[0].edge}
			spans = spans[1:]
		}
	}
	if low := spans[0].low; uint64(high-low) > limit || max(low, -low) > 1<<28 {
		return false
	}
	var edges []lambda.Edge
	for i, x := range spans {
		for n := x.low; n <= spanEnd(spans, i, high); n++ {
			s.Block.Values, edges = append(s.Block.Values, n), append(edges, x.edge)
		}
	}
	if s.number == nil {
		s.Block.Test = &lambda.Instr{Op: lambda.Tag, Args: []*lambda.Var{s.tagOf}, Line: s.Line}
	}
	s.Finish(lambda.Switch, s.number, append(edges, otherwise...)...)
	return true
}
