package typecheck

import (
	"math"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/matrix"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// Exhaustiveness and redundancy are checked together, by walking the decision tree of the match
// without building it. At each step the first column of the pattern matrix is split: into a
// specialized matrix for each head that occurs there and, if those heads are not a complete signature,
// the default matrix. Where the first row has only wildcards, its case is used; if it has a guard, the
// walk goes on with the rows below. Where no row is left, the tests on the path from the root spell
// out a value that is not matched.
//
// Such a counterexample counts only if it can be typed, which with GADTs it may not (example.go). The
// tree can be exponential, so the walk has a budget. When that runs out nothing is reported, and the
// match is compiled with a failure case, which is always safe.

// A coverage is the state of the walk over one match. With no cases, it only looks for a missing
// value.
type coverage struct {
	*checker
	cases []*typed.Case
	typ   *types.Type // of the value
	// path has the test that led here at each step, in prefix order.
	path []step
	used []bool // by case: some value reaches it
	// reached has the marks of the alternatives that some value takes.
	reached map[*types.Symbol]bool
	// missing is the first counterexample that was found.
	missing *typed.Pattern
	// guards counts the guarded cases that the path has passed, and missingGuarded tells if missing had any.
	guards         int
	missingGuarded bool
	// assumeClosed takes a polymorphic variant to have only the tags that are matched.
	assumeClosed bool
	// fuel bounds the walk, which can take exponential time. Without it the match
	// is compiled as a partial one, and nothing is reported.
	fuel int
}

// A step is a test on the way to a leaf of the tree: the value is what head says, or
// else it is none of the heads of groups. Those other values are listed only for an example.
type step struct {
	head   *typed.Pattern
	groups []matrix.Group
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
	if len(cases) == 1 && cases[0].Guard == nil && cases[0].Body != nil && cases[0].Pattern != nil &&
		isIrrefutable(cases[0].Pattern) {
		return true
	}
	v := &coverage{
		checker: c,
		cases:   cases,
		typ:     c.w.Named(c.w.Exn),
		used:    make([]bool, len(cases)),
		fuel:    fuelPerMatch + fuelPerCase*len(cases),
	}
	var marks [][]alternative
	marked := cases
	if c.warns(warning.RedundantSubpattern) {
		marked, marks = markAlternatives(cases)
		v.reached = map[*types.Symbol]bool{}
	}
	// Exception cases need not be exhaustive. With missing set, the walk looks for no counterexample.
	v.missing = typed.Any
	v.walk(rowsOf(marked, exceptionPattern))
	v.missing, v.typ = nil, t
	if t != nil {
		v.walk(rowsOf(marked, valuePattern))
	}
	if v.fuel < 0 {
		return false
	}
	if v.missing != nil && c.warns(warning.PartialMatch) {
		note := ""
		if v.missingGuarded {
			note = "\n(However, some guarded clause may match this value.)"
		}
		if strings.Contains(c.showPattern(v.missing, 0), "*extension*") {
			note += "\nMatching over values of extensible variant types (the *extension* above)\n" +
				"must include a wild card pattern in order to be exhaustive."
		}
		text := "Here is an example of a case that is not matched:\n" + c.showPattern(v.missing, 0) + note
		if !slices.ContainsFunc(cases, func(k *typed.Case) bool { return k.Guard == nil }) {
			text = "All clauses in this pattern-matching are guarded."
		}
		c.warn(warning.PartialMatch, loc, "this pattern-matching is not exhaustive.\n%s", text)
	}
	for i, k := range cases {
		if !v.used[i] && k.Body != nil {
			c.warn(warning.RedundantCase, casePattern(k).Loc, "this match case is unused.")
		} else if marks != nil && k.Body != nil {
			v.warnAlternatives(marks[i])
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

// walk visits the subtree for rows, the matrix that is left after the tests in v.path.
func (v *coverage) walk(rows []matrix.Row) {
	v.fuel -= cost(rows)
	if v.fuel < 0 {
		return
	}
	guards := v.guards
	// A leaf: the first row matches every value that gets here, unless its guard fails.
	for len(rows) > 0 && rows[0].Irrefutable() {
		if v.cases == nil || v.markUsed(rows[0]) {
			v.guards = guards
			return
		}
		rows = rows[1:]
		v.guards++
	}
	if len(rows) > 0 {
		v.split(rows)
	} else if v.missing == nil {
		v.missing, v.missingGuarded = v.example(len(v.cases) == 1), v.guards > 0
	}
	v.guards = guards
}

// cost is the fuel that splitting rows takes.
func cost(rows []matrix.Row) int {
	if len(rows) == 0 {
		return 1
	}
	return len(rows) * (1 + len(rows[0].Cols)/16)
}

// split visits each outcome of a test on the first column.
func (v *coverage) split(rows []matrix.Row) {
	simple := matrix.Simplify(rows, 0, 0)
	v.fuel -= copies(simple)
	if v.fuel < 0 {
		return
	}
	groups, others := matrix.Split(simple, 0)
	if slices.ContainsFunc(groups, func(g matrix.Group) bool { return !coherent(g.Head, groups[0].Head) }) {
		// The equations that led here contradict each other, so no value comes.
		for _, r := range simple {
			if v.cases != nil {
				v.used[r.Case] = true
			}
		}
		return
	}
	for _, g := range groups {
		v.follow(step{head: g.Head}, g.Rows)
	}
	// The default matrix counts only if some value has none of these heads.
	if v.complement(groups, 1) != nil {
		v.follow(step{groups: groups}, others)
	}
}

// copies bounds the work of giving each group the rows that test nothing in the first column.
func copies(rows []matrix.Row) int {
	wild := 0
	for _, r := range rows {
		if r.Cols[0].Kind == typed.AnyPattern {
			wild++
		}
	}
	return wild * (len(rows) - wild) / 16
}

// coherent reports whether two tests can be of one type.
func coherent(p, q *typed.Pattern) bool {
	switch {
	case p.Kind != q.Kind:
		return false
	case p.Kind == typed.ConstructPattern:
		a, b := p.Constructor.Owner, q.Constructor.Owner
		return a == b || a != nil && b != nil && a.Constants == b.Constants &&
			len(a.Constructors) == len(b.Constructors)
	case p.Kind == typed.TuplePattern, p.Kind == typed.RecordPattern:
		return len(p.Args) == len(q.Args)
	}
	return p.Constant.Shape == q.Constant.Shape
}

// follow walks the rows that are left if the next value passes a test. The
// arguments of a head that no row has are not among the columns.
func (v *coverage) follow(test step, rows []matrix.Row) {
	v.path = append(v.path, test)
	v.walk(rows)
	v.path = v.path[:len(v.path)-1]
}

// markUsed notes that a case matches here, and reports whether no later one can.
func (v *coverage) markUsed(r matrix.Row) bool {
	k := v.cases[r.Case]
	v.used[r.Case] = true
	for b := r.Bound; b != nil && v.reached != nil; b = b.Next {
		v.reached[b.Sym] = true
	}
	// A refutation case, p -> ., claims that no value gets here.
	if k.Body == nil {
		if example := v.example(true); example != nil {
			fail(casePattern(k).Loc, "This match case could not be refuted.\n"+
				"Here is an example of a value that would reach it: %s", quote(v.showPattern(example, 0)))
		}
	}
	return k.Guard == nil
}

// example returns a value that follows the path, or nil if types rule them all out. If
// thorough, it looks into wildcards for empty types.
func (v *coverage) example(thorough bool) *typed.Pattern {
	path := v.path
	// The path lists the tests in prefix order, so each head is followed by its arguments.
	var next func() *typed.Pattern
	next = func() *typed.Pattern {
		if len(path) == 0 {
			return typed.Any
		}
		test := path[0]
		path = path[1:]
		if test.head == nil {
			rest := *v.complement(test.groups, math.MaxInt)
			return &rest
		}
		p := *test.head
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
	v.fuel -= len(v.path)
	if thorough {
		return v.inhabitant(example, v.typ, explosions)
	}
	return v.inhabitant(example, v.typ, 0)
}

// complement returns the or-pattern of what no group matches, or nil if there is none.
// It stops at a number of alternatives.
func (v *coverage) complement(groups []matrix.Group, limit int) *typed.Pattern {
	if len(groups) == 0 {
		return typed.Any
	}
	head, rest := groups[0].Head, &typed.Pattern{Kind: typed.OrPattern}
	if k := head.Constructor; head.Kind == typed.TuplePattern || head.Kind == typed.RecordPattern ||
		head.Kind == typed.LazyPattern ||
		k != nil && k.Owner != nil && len(groups) == len(k.Owner.Constructors) {
		return nil
	}
	matched := make(map[matrix.Key]bool, len(groups))
	for _, g := range groups {
		matched[matrix.KeyOf(g.Head)] = true
	}
	// offer adds p to the result unless a group has its head, and reports whether there is a result.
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
			if len(rest.Args) == limit {
				break
			}
			offer(typed.Pattern{Kind: typed.ConstructPattern, Constructor: k}, len(k.Args))
		}
	case typed.VariantPattern:
		t := v.w.Expand(head.Type)
		if t.Kind != types.Variant { // known only by a GADT's equation
			return typed.Any
		}
		for _, tag := range t.Row.Tags() {
			if len(rest.Args) == limit {
				break
			}
			if tag.Present || tag.Matched || !v.assumeClosed || t.Rigid || t.Row.Private != nil {
				offer(typed.Pattern{Kind: typed.VariantPattern, Tag: tag.Name}, min(len(tag.Args), 1))
			}
		}
		if !t.Row.Closed && len(rest.Args) == 0 && (!v.assumeClosed || t.Rigid || t.Row.Private != nil) {
			return &typed.Pattern{Tag: "`AnyOtherTag"}
		}
	case typed.ArrayPattern:
		for n := 0; !offer(typed.Pattern{Kind: typed.ArrayPattern}, n); n++ {
		}
	default:
		// Constants: the first that no group has will do.
		other := *head
		isChar := v.w.ExpandPrivate(head.Type).Is(v.w.Char)
		for n := 0; !isChar || n < 256; n++ {
			other.Constant = nthConstant(head.Constant.Shape, n, isChar)
			if offer(other, 0) {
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
