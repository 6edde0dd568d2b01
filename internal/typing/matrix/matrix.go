// Package matrix splits the patterns of a match by what they test, for the check
// of exhaustiveness and for compilation alike.
//
// A match is a pattern matrix, as in Maranget's papers: a row for each case, and a column for each
// value still to be tested. [Split] gives the specialized matrix of each head constructor in a column,
// and the default matrix. Rows keep their order, so the first that matches wins.
package matrix

import (
	"math"
	"slices"

	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A Row is one way to reach a case. It has a pattern for each value still to be tested.
type Row struct {
	Cols  []*typed.Pattern
	Case  int
	Bound *Binding
}

// A Binding lists the variables that a row has bound, each to the number of a value.
type Binding struct {
	Sym   *types.Symbol
	Value int
	Next  *Binding
}

// Irrefutable reports whether r tests nothing.
func (r Row) Irrefutable() bool { return r.FirstTest() < 0 }

// FirstTest returns the first column where r does more than bind, or -1.
func (r Row) FirstTest() int {
	return slices.IndexFunc(r.Cols, func(p *typed.Pattern) bool {
		for p.Kind == typed.BindPattern {
			p = p.Args[0]
		}
		return p.Kind != typed.AnyPattern
	})
}

// Simplify returns rows with no binding and no alternative at the top of a column,
// which tests the value with that number.
func Simplify(rows []Row, col, value int) []Row {
	simple := make([]Row, 0, len(rows))
	var add func(r Row, p *typed.Pattern)
	add = func(r Row, p *typed.Pattern) {
		for p.Kind == typed.BindPattern {
			r.Bound, p = &Binding{p.Sym, value, r.Bound}, p.Args[0]
		}
		if p.Kind == typed.OrPattern {
			for _, alternative := range p.Args {
				add(r, alternative)
			}
			return
		}
		if p != r.Cols[col] {
			r.Cols = slices.Clone(r.Cols)
			r.Cols[col] = p
		}
		simple = append(simple, r)
	}
	for _, r := range rows {
		add(r, r.Cols[col])
	}
	return simple
}

// A Key is equal for two patterns of one type that make the same test.
type Key struct {
	Int       int64 // a constant, a tag, or a length
	Text      string
	Extension *types.Symbol
	HasArgs   bool
	// Arity tells apart patterns of different types, which GADTs can put in one column.
	Arity int
}

// KeyOf returns the test that the top of a simplified pattern makes.
func KeyOf(p *typed.Pattern) Key {
	switch p.Kind {
	case typed.ConstantPattern:
		if c := p.Constant; c.Shape == types.FloatShape {
			return Key{Int: int64(math.Float64bits(c.Float + 0))} // adding zero makes -0 into 0
		}
		return Key{Int: p.Constant.Int, Text: p.Constant.Text}
	case typed.ConstructPattern:
		return Key{
			Int:       int64(p.Constructor.Tag),
			Extension: p.Constructor.Extension,
			HasArgs:   len(p.Args) > 0,
			Arity:     len(p.Args),
		}
	case typed.VariantPattern:
		return Key{Int: int64(types.HashTag(p.Tag)), HasArgs: len(p.Args) > 0, Arity: len(p.Args)}
	}
	return Key{Int: int64(len(p.Args)), Arity: len(p.Args)}
}

// A Group has the rows that can match once a test has succeeded. In them, the
// column that was tested has given way to the arguments of Head.
type Group struct {
	Head *typed.Pattern
	Rows []Row
}

// Split sorts simplified rows by their test in a column. The others are the rows
// that match when no test succeeds, without that column.
func Split(rows []Row, col int) (groups []Group, others []Row) {
	var index map[Key]int
	var wild []Row
	for _, r := range rows {
		p := r.Cols[col]
		if p.Kind == typed.AnyPattern {
			// A wildcard matches whatever the test finds: it joins each group, present and future.
			for i := range groups {
				groups[i].add(r, col)
			}
			wild = append(wild, r)
			r.Cols = slices.Concat(r.Cols[:col], r.Cols[col+1:])
			others = append(others, r)
			continue
		}
		key := KeyOf(p)
		i, known := index[key]
		if index == nil {
			i = slices.IndexFunc(groups, func(g Group) bool { return KeyOf(g.Head) == key })
			known = i >= 0
		}
		if !known {
			i = len(groups)
			groups = append(groups, Group{Head: p})
			for _, earlier := range wild {
				groups[i].add(earlier, col)
			}
			if i == 8 { // past a few, searching is slower than hashing
				index = map[Key]int{}
				for j, g := range groups {
					index[KeyOf(g.Head)] = j
				}
			} else if index != nil {
				index[key] = i
			}
		}
		groups[i].add(r, col)
	}
	return groups, others
}

func (g *Group) add(r Row, col int) {
	args := r.Cols[col].Args
	if r.Cols[col].Kind == typed.AnyPattern {
		args = slices.Repeat([]*typed.Pattern{typed.Any}, len(g.Head.Args))
	}
	r.Cols = slices.Concat(r.Cols[:col], args, r.Cols[col+1:])
	g.Rows = append(g.Rows, r)
}
