package translate

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/matrix"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A match is compiled to a decision tree, from a pattern matrix (package matrix). The first row
// chooses the column: the leftmost one that it tests. One multiway test on that value leads to the
// specialized matrix of each head, and to the default matrix. When the first row tests nothing, its
// case is chosen. Each case's body is emitted once, as a block that takes the pattern's variables, so
// the leaves are only jumps. That block and the case's guard are its action. A guard is emitted at each leaf.
//
// A tree copies each row with a wildcard into all branches, and each row with an or-pattern once for
// each alternative, so it can be exponential. Both kinds of copying have a budget that is linear in
// the number of rows. Past it, the matrix is cut in two, as in a backtracking automaton: the upper
// rows are compiled with the lower ones as their failure continuation.
//
// Throughout, cols[i] is the index in decision.parts of the value that column i stands for, and
// otherwise is the block to go to if no row matches, or nil if some row must.

// A decision is the state of compiling one match.
type decision struct {
	*Translator
	actions    []action
	parts      []*lambda.Var // the scrutinee, and the fields that have been loaded from it
	copyBudget int           // how many more rows may be copied for their wildcards
	orBudget   int           // how many more may be copied for the alternatives of an or-pattern
	// guardFailed is where a case goes if its guard is false, while a cut separates its rows.
	guardFailed map[int]*lambda.Block
}

// decide emits the tests of v that lead to actions. otherwise is nil if some row must match.
func (t *Translator) decide(actions []action, rows []matrix.Row, v *lambda.Var, otherwise *lambda.Block) {
	d := &decision{
		Translator:  t,
		actions:     actions,
		parts:       []*lambda.Var{v},
		copyBudget:  64 + 8*len(rows),
		orBudget:    256 + 32*len(rows),
		guardFailed: map[int]*lambda.Block{},
	}
	d.compile(rows, []int{0}, otherwise)
}

func (d *decision) fail(otherwise *lambda.Block) {
	if otherwise == nil {
		d.Finish(lambda.Unreachable, nil)
	} else {
		d.Jump(otherwise)
	}
}

// compile emits the tests of rows, whose columns stand for the given parts.
func (d *decision) compile(rows []matrix.Row, cols []int, otherwise *lambda.Block) {
	for len(rows) > 0 {
		col := rows[0].FirstTest()
		if col < 0 {
			// The first row matches. If its guard fails, go on with the next case.
			if !d.succeed(rows[0], cols) {
				return
			}
			rows = rows[caseEnd(rows, 1):]
			continue
		}
		// Cut the matrix if copying the rows with wildcards would exceed the budget.
		if n := max(d.rowsSharingTest(rows, col), 1); n < len(rows) {
			rows = d.cut(rows, n, cols)
			continue
		}
		// Likewise for or-patterns. If even the first row is too costly, test its column apart.
		if n := d.rowsToExpand(rows, col); max(n, 1) < len(rows) {
			rows = d.cut(rows, max(n, 1), cols)
			continue
		} else if n == 0 {
			rows = []matrix.Row{d.testAlone(rows[0], col, cols[col], otherwise)}
			continue
		}
		// Expand the column's or-patterns into rows, and move its variables to the rows' bindings.
		rows = matrix.Simplify(rows, col, cols[col])
		// Extension constructors cannot share a switch: cut after the rows of the first one.
		if n := sameExtension(rows, col); n < len(rows) {
			rows = d.cut(rows, n, cols)
			continue
		}
		d.test(rows, col, cols, otherwise)
		return
	}
	d.fail(otherwise)
}

// caseEnd returns the first row from n on that is of another case than the one before.
func caseEnd(rows []matrix.Row, n int) int {
	for n < len(rows) && rows[n].Case == rows[n-1].Case {
		n++
	}
	return n
}

// cut emits the tests of the first n rows, and returns the rows that are left
// for where they fail. A guard runs once, however many alternatives fit.
func (d *decision) cut(rows []matrix.Row, n int, cols []int) []matrix.Row {
	later, last := &lambda.Block{}, rows[n-1].Case
	// If the cut falls among the rows of a guarded case, a false guard must skip the rest of them.
	if end := caseEnd(rows, n); end > n && d.actions[last].guard != nil && d.guardFailed[last] == nil {
		d.guardFailed[last] = later
		defer delete(d.guardFailed, last)
		first := d.Aside(&lambda.Block{}, func() { d.compile(rows[n:end], cols, later) })
		d.compile(rows[:n], cols, first)
		d.Block = later
		return rows[end:]
	}
	d.compile(rows[:n], cols, later)
	d.Block = later
	return rows[n:]
}

// rowsSharingTest returns how many of the first rows can share one test of a column, and charges the budget
// if that is all of them. A row with a wildcard there, and with other tests or a guard, is copied into
// the branch of each row that has none.
func (d *decision) rowsSharingTest(rows []matrix.Row, col int) int {
	top := func(r matrix.Row) *typed.Pattern {
		p := r.Cols[col]
		for p.Kind == typed.BindPattern || p.Kind == typed.OrPattern && len(p.Args) > 0 {
			p = p.Args[0]
		}
		return p
	}
	head := top(rows[0])
	// These have one branch, so no row is copied.
	if head.Kind == typed.TuplePattern || head.Kind == typed.RecordPattern || head.Kind == typed.LazyPattern {
		return len(rows)
	}
	firstCopied, copied := -1, 0
	for i, r := range rows {
		switch p := top(r); {
		case head.Constructor != nil && head.Constructor.Extension != nil && matrix.KeyOf(p) != matrix.KeyOf(head):
			return i
		case p.Kind != typed.AnyPattern:
			if copied*(i+1-copied) > d.copyBudget {
				return firstCopied // no need to count them all
			}
		case !r.Irrefutable() || d.actions[r.Case].guard != nil:
			copied++
			if firstCopied < 0 {
				firstCopied = i
			}
		}
	}
	if cost := copied * (len(rows) - copied); cost <= d.copyBudget {
		d.copyBudget -= cost
		return len(rows)
	}
	return firstCopied
}

// alternatives returns how many rows p becomes when it is simplified.
func alternatives(p *typed.Pattern) (n int) {
	if p.Kind != typed.OrPattern && p.Kind != typed.BindPattern {
		return 1
	}
	for _, arg := range p.Args {
		n += alternatives(arg)
	}
	return n
}

// rowsToExpand returns how many of the first rows can have their or-patterns in a column expanded within
// the budget, and charges the budget if that is all of them. A row with no other test is free.
func (d *decision) rowsToExpand(rows []matrix.Row, col int) int {
	cost := 0
	for i, r := range rows {
		if n := alternatives(r.Cols[col]); n > 1 && !without(r, col).Irrefutable() {
			cost += n - 1
			if cost > d.orBudget {
				return i
			}
		}
	}
	d.orBudget -= cost
	return len(rows)
}

// without returns r with no test in a column.
func without(r matrix.Row, col int) matrix.Row {
	r.Cols = slices.Clone(r.Cols)
	r.Cols[col] = typed.Any
	return r
}

// testAlone emits the tests of one column of r, whose alternatives then join, and returns the rest of r.
func (d *decision) testAlone(r matrix.Row, col, part int, otherwise *lambda.Block) matrix.Row {
	a := d.newAction(r.Cols[col], nil)
	d.decide([]action{a}, []matrix.Row{{Cols: r.Cols[col : col+1]}}, d.parts[part], otherwise)
	d.Block = a.block
	for i, s := range a.vars {
		r.Bound = &matrix.Binding{Sym: s, Value: len(d.parts), Next: r.Bound}
		d.parts = append(d.parts, a.block.Params[i])
	}
	return without(r, col)
}

// succeed goes to the action of a row that has no test left. It reports whether
// that has a guard, in which case code goes on where the guard is false.
func (d *decision) succeed(r matrix.Row, cols []int) (guarded bool) {
	a := d.actions[r.Case]
	// The row's variables were bound on the way here, or are still in its columns.
	found := make(map[*types.Symbol]*lambda.Var, len(a.vars))
	for b := r.Bound; b != nil; b = b.Next {
		found[b.Sym] = d.parts[b.Value]
	}
	for i, p := range r.Cols {
		for ; p.Kind == typed.BindPattern; p = p.Args[0] {
			found[p.Sym] = d.parts[cols[i]]
		}
	}
	args := make([]*lambda.Var, len(a.vars))
	for i, s := range a.vars {
		args[i] = found[s]
	}
	if a.guard == nil {
		d.Jump(a.block, args...)
		return false
	}
	for i, s := range a.vars {
		d.bind(s, args[i])
	}
	// The guard is emitted here, with the variables bound to this leaf's values.
	next := &lambda.Block{}
	d.branch(a.guard, d.Aside(&lambda.Block{}, func() { d.Jump(a.block, args...) }), next)
	d.Block = next
	if d.guardFailed[r.Case] != nil {
		d.Jump(d.guardFailed[r.Case])
		return false
	}
	return true
}

// test emits the test of one column of simplified rows.
func (d *decision) test(rows []matrix.Row, col int, cols []int, otherwise *lambda.Block) {
	v := d.parts[cols[col]]
	groups, others := matrix.Split(rows, col)
	if len(groups) == 0 {
		d.compile(others, slices.Concat(cols[:col], cols[col+1:]), otherwise)
		return
	}
	branches := make([]branch, len(groups))
	for i, g := range groups {
		branches[i] = branch{g.Head, &lambda.Block{}}
	}
	rest := otherwise
	// With a complete signature there is no default branch.
	if k := groups[0].Head.Constructor; k != nil && k.Owner != nil && len(groups) == len(k.Owner.Constructors) {
		rest, others = nil, nil
	} else if len(others) > 0 {
		rest = &lambda.Block{}
	}
	reached := d.dispatch(v, branches, rest)
	for i, g := range groups {
		d.Block = branches[i].block
		d.compile(g.Rows, slices.Concat(cols[:col], d.read(v, g, col), cols[col+1:]), otherwise)
	}
	if reached && len(others) > 0 {
		d.Block = rest
		d.compile(others, slices.Concat(cols[:col], cols[col+1:]), otherwise)
	}
}

// sameExtension returns how many of the simplified rows can share a test. Two names
// may be of one extension constructor, so each needs a test of its own.
func sameExtension(rows []matrix.Row, col int) int {
	if len(rows) == 0 {
		return 0
	}
	first := matrix.KeyOf(rows[0].Cols[col])
	for i, r := range rows {
		if key := matrix.KeyOf(r.Cols[col]); key != first && (key.Extension != nil || first.Extension != nil) {
			return i
		}
	}
	return len(rows)
}

// read loads the arguments of a group's head from v, and returns their indexes in d.parts. One that
// all the rows ignore is not loaded, and its index means nothing. A lazy value is always forced.
func (d *decision) read(v *lambda.Var, g matrix.Group, col int) []int {
	head := g.Head
	cols := make([]int, len(head.Args))
	for i := range cols {
		j := slices.IndexFunc(g.Rows, func(r matrix.Row) bool { return r.Cols[col+i].Kind != typed.AnyPattern })
		if j < 0 && head.Kind != typed.LazyPattern {
			continue
		}
		// A GADT's equation may make a type more precise in one row than in others.
		kind := d.kind(g.Rows[max(j, 0)].Cols[col+i].Type)
		differs := func(r matrix.Row) bool {
			t := r.Cols[col+i].Type
			return t == nil || d.kind(t) != kind
		}
		if slices.ContainsFunc(g.Rows, differs) {
			kind = lambda.Any
		}
		var part *lambda.Var
		switch k := head.Constructor; {
		case head.Kind == typed.RecordPattern:
			part = d.field(v, head.Record.Fields[i], kind)
		case head.Kind == typed.LazyPattern:
			part = d.force(v, kind)
		case head.Kind == typed.ArrayPattern:
			part = d.Append(&lambda.Instr{
				Op:   lambda.Load,
				Kind: kind.Element(),
				Args: []*lambda.Var{v, lambda.IntConst(i)},
			}, kind)
		case head.Kind == typed.VariantPattern:
			part = d.Field(v, 1, kind)
		case k == nil: // a tuple
			part = d.Field(v, i, kind)
		case isTransparent(k):
			part = v
		default:
			part = d.Field(v, firstArg(k)+i, kind)
		}
		cols[i], d.parts = len(d.parts), append(d.parts, part)
	}
	return cols
}
