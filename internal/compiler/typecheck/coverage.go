package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/matrix"
	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
	"github.com/graft/graft/internal/compiler/warning"
)

// A coverage walks the decision tree of a match, to find the cases that are never
// chosen and a value that none matches.
type coverage struct {
	*checker
	cases []*typed.Case
	typ   *types.Type // of the value
	// path has the test that led here at each step, in prefix order.
	path    []*typed.Pattern
	used    []bool
	missing *typed.Pattern
	// assumeClosed takes a polymorphic variant to have only the tags that are matched.
	assumeClosed bool
	// fuel bounds the walk, which can take exponential time. Without it the match
	// is compiled as a partial one, and nothing is reported.
	fuel int
}

const fuelPerMatch, fuelPerCase = 2_000_000, 200

func rowsOf(cases []*typed.Case, pattern func(*typed.Case) *typed.Pattern) (rows []matrix.Row) {
	for i, k := range cases {
		if p := pattern(k); p != nil {
			rows = append(rows, matrix.Row{Cols: []*typed.Pattern{p}, Case: i})
		}
	}
	return rows
}

func valuePattern(k *typed.Case) *typed.Pattern     { return k.Pattern }
func exceptionPattern(k *typed.Case) *typed.Pattern { return k.Exception }

// checkCases warns of unused cases and missing ones, and reports whether none is missing.
func (c *checker) checkCases(loc ast.Loc, cases []*typed.Case, t *types.Type) (total bool) {
	if len(cases) == 1 && cases[0].Guard == nil && cases[0].Body != nil && cases[0].Pattern != nil && isIrrefutable(cases[0].Pattern) {
		return true
	}
	v := &coverage{checker: c, cases: cases, typ: c.w.Named(c.w.Exn), used: make([]bool, len(cases)), fuel: fuelPerMatch + fuelPerCase*len(cases)}
	v.walk(rowsOf(cases, exceptionPattern))
	v.missing, v.typ = nil, t
	if t != nil {
		v.walk(rowsOf(cases, valuePattern))
	}
	if v.fuel < 0 {
		return false
	}
	if v.missing != nil && c.warns(warning.PartialMatch) {
		note := ""
		if slices.ContainsFunc(cases, func(k *typed.Case) bool { return k.Guard != nil }) {
			note = "\n(However, some guarded clause may match this value.)"
		}
		c.warn(warning.PartialMatch, loc, "this pattern-matching is not exhaustive.\nHere is an example of a case that is not matched:\n%s%s", c.showPattern(v.missing, 0), note)
	}
	for i, k := range cases {
		if !v.used[i] && k.Body != nil {
			c.warn(warning.RedundantCase, casePattern(k).Loc, "this match case is unused.")
		}
	}
	return v.missing == nil
}

func casePattern(k *typed.Case) *typed.Pattern {
	if k.Pattern != nil {
		return k.Pattern
	}
	return k.Exception
}

// checkPattern is checkCases for the one pattern of a let or a parameter.
func (c *checker) checkPattern(loc ast.Loc, p *typed.Pattern) bool {
	return isIrrefutable(p) || c.checkCases(loc, []*typed.Case{{Pattern: p, Body: &typed.Tuple{}}}, p.Type)
}

func isIrrefutable(p *typed.Pattern) bool {
	switch p.Kind {
	case typed.ConstructPattern:
		if owner := p.Constructor.Owner; owner == nil || len(owner.Constructors) > 1 {
			return false
		}
	case typed.OrPattern, typed.ConstantPattern, typed.VariantPattern, typed.ArrayPattern:
		return false
	}
	return !slices.ContainsFunc(p.Args, func(arg *typed.Pattern) bool { return !isIrrefutable(arg) })
}

func (v *coverage) walk(rows []matrix.Row) {
	if v.fuel -= len(rows) + 1; v.fuel < 0 {
		return
	}
	for len(rows) > 0 && rows[0].Irrefutable() {
		if v.cases == nil || v.choose(rows[0].Case) {
			return
		}
		rows = rows[1:]
	}
	if len(rows) == 0 {
		if v.missing == nil {
			v.missing = v.example()
		}
		return
	}
	groups, others := matrix.Split(matrix.Simplify(rows, 0, 0), 0)
	for _, g := range groups {
		v.follow(g.Head, g.Rows)
	}
	if rest := v.complement(groups); rest != nil {
		v.follow(rest, others)
	}
}

// follow walks the rows that are left if the next value is what head says. The
// arguments of a head that no row has are not among the columns.
func (v *coverage) follow(head *typed.Pattern, rows []matrix.Row) {
	v.path = append(v.path, head)
	v.walk(rows)
	v.path = v.path[:len(v.path)-1]
}

// choose notes that a case matches here, and reports whether no later one can.
func (v *coverage) choose(i int) bool {
	k := v.cases[i]
	v.used[i] = true
	if k.Body == nil {
		if example := v.example(); example != nil {
			fail(casePattern(k).Loc, "This match case could not be refuted.\nHere is an example of a value that would reach it: %s", v.showPattern(example, 0))
		}
	}
	return k.Guard == nil
}

// example returns a value that follows the path, or nil if types rule them all out.
func (v *coverage) example() *typed.Pattern {
	path := v.path
	var next func() *typed.Pattern
	next = func() *typed.Pattern {
		if len(path) == 0 {
			return typed.Any
		}
		p := *path[0]
		if path = path[1:]; p.Kind == typed.OrPattern || p.Kind == typed.AnyPattern {
			return &p // a complement
		}
		p.Args = slices.Clone(p.Args)
		for i := range p.Args {
			p.Args[i] = next()
		}
		return &p
	}
	example := next()
	if v.typ == nil {
		return example
	}
	return v.inhabitant(example, v.typ)
}

// complement returns the or-pattern of what no group matches, or nil if there is none.
func (v *coverage) complement(groups []matrix.Group) *typed.Pattern {
	if len(groups) == 0 {
		return typed.Any
	}
	head, rest := groups[0].Head, &typed.Pattern{Kind: typed.OrPattern}
	if k := head.Constructor; head.Kind == typed.TuplePattern || head.Kind == typed.RecordPattern || head.Kind == typed.LazyPattern ||
		k != nil && k.Owner != nil && len(groups) == len(k.Owner.Constructors) {
		return nil
	}
	matched := make(map[matrix.Key]bool, len(groups))
	for _, g := range groups {
		matched[matrix.KeyOf(g.Head)] = true
	}
	offer := func(p typed.Pattern, arity int) bool {
		p.Args = slices.Repeat([]*typed.Pattern{typed.Any}, arity)
		if !matched[matrix.KeyOf(&p)] {
			rest.Args = append(rest.Args, &p)
		}
		return len(rest.Args) > 0
	}
	switch head.Kind {
	case typed.ConstructPattern:
		if head.Constructor.Owner == nil {
			return &typed.Pattern{Tag: "*extension*"}
		}
		for _, k := range head.Constructor.Owner.Constructors {
			offer(typed.Pattern{Kind: typed.ConstructPattern, Constructor: k}, len(k.Args))
		}
	case typed.VariantPattern:
		t := v.w.Expand(head.Type)
		if t.Kind != types.Variant { // known only by a GADT's equation
			return typed.Any
		}
		for _, tag := range t.Row.Tags {
			if tag.Present || !v.assumeClosed {
				offer(typed.Pattern{Kind: typed.VariantPattern, Tag: tag.Name}, min(len(tag.Args), 1))
			}
		}
		if !t.Row.Closed && len(rest.Args) == 0 && (!v.assumeClosed || t.Row.Private != nil) {
			return &typed.Pattern{Tag: "`AnyOtherTag"}
		}
	case typed.ArrayPattern:
		for n := 0; !offer(typed.Pattern{Kind: typed.ArrayPattern}, n); n++ {
		}
	default:
		other := *head
		isChar := v.w.Reveal(head.Type).Is(v.w.Char)
		for n := 0; !isChar || n < 256; n++ {
			if other.Constant = nthConstant(head.Constant.Shape, n, isChar); offer(other, 0) {
				break
			}
		}
	}
	if len(rest.Args) == 0 {
		return nil
	}
	return rest
}

func nthConstant(shape types.Shape, n int, isChar bool) typed.Constant {
	switch {
	case isChar:
		n = (n + 'a') % 256
	case shape == types.StringShape:
		return typed.Constant{Shape: shape, Text: string(slices.Repeat([]byte{'*'}, n))}
	}
	return typed.Constant{Shape: shape, Int: int64(n), Float: float64(n)}
}

// settleVariants decides what the matched tags of polymorphic variants mean. A type
// is closed where a match would otherwise be partial; in an open one they are present.
func (c *checker) settleVariants(cases []*typed.Case, variants []*typed.Pattern) {
	if len(variants) == 0 {
		return
	}
	fuel := fuelPerMatch + fuelPerCase*len(cases)
	c.closeVariants(rowsOf(cases, valuePattern), &fuel)
	for _, p := range variants {
		t := c.w.Expand(p.Type)
		if t.Kind != types.Variant || !t.Row.Find(p.Tag).IsMatched() {
			continue
		}
		row := *t.Row
		row.Tags = slices.Clone(row.Tags)
		for i := range row.Tags {
			tag := &row.Tags[i]
			tag.Present, tag.Matched = tag.Present || tag.Matched && !row.Closed, false
		}
		c.w.SetRow(t, &row)
	}
}

func (c *checker) closeVariants(rows []matrix.Row, fuel *int) {
	if *fuel -= len(rows); *fuel < 0 || !slices.ContainsFunc(rows, func(r matrix.Row) bool { return !r.Irrefutable() }) {
		return
	}
	groups, others := matrix.Split(matrix.Simplify(rows, 0, 0), 0)
	if len(groups) > 0 && groups[0].Head.Kind == typed.VariantPattern {
		v := &coverage{checker: c, assumeClosed: true, fuel: *fuel}
		v.walk(others)
		if t := c.w.Expand(groups[0].Head.Type); v.missing != nil && t.Kind == types.Variant && t.IsVariable() {
			row := &types.Row{Closed: true, Tags: slices.DeleteFunc(slices.Clone(t.Row.Tags), func(tag types.Tag) bool { return !tag.Present && !tag.Matched })}
			if len(row.Tags) == len(t.Row.Tags) {
				row.Name = t.Row.Name
			}
			c.w.SetRow(t, row)
		}
	}
	for _, g := range groups {
		c.closeVariants(g.Rows, fuel)
	}
	if len(groups) == 0 {
		c.closeVariants(others, fuel)
	}
}
