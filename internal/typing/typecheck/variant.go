package typecheck

import (
	"slices"

	"github.com/graft/graft/internal/typing/matrix"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// The tags in patterns of polymorphic variants start as Matched: neither required nor merely allowed.
// Once all patterns of a match are checked, the pattern matrix decides, as in Garrigue's "Typing deep
// pattern-matching in presence of polymorphic variants". A variant type is closed, [< `A | `B ], if a
// value with some other tag would match no case. Otherwise it stays open and its matched tags become
// present, [> `A | `B ].

// finalizeVariants closes or opens the types of variants, the tag patterns in cases, and clears their
// Matched marks.
func (c *checker) finalizeVariants(cases []*typed.Case, variants []*typed.Pattern) {
	if len(variants) == 0 {
		return
	}
	fuel := fuelPerMatch + fuelPerCase*len(cases)
	c.closeVariants(rowsOf(cases, valuePattern), &fuel)
	for _, p := range variants {
		c.w.Refuel()
		t := c.w.Expand(p.Type)
		if t.Kind != types.Variant || !t.Row.Find(p.Tag).IsMatched() {
			continue
		}
		c.w.SetRow(t, t.Row.MapTags(func(tag *types.Tag) {
			tag.Present, tag.Matched = tag.Present || tag.Matched && !t.Row.Closed, false
		}))
	}
}

// watchVariants rejects, at the end of the unit, a pattern whose type has lost its tag since.
func (c *checker) watchVariants(variants []*typed.Pattern) {
	if len(variants) == 0 {
		return
	}
	c.delayed = append(c.delayed, func() {
		for _, p := range variants {
			c.w.Refuel()
			if t := c.w.Expand(p.Type); t.Kind == types.Variant && t.Row.Static() && t.Row.Find(p.Tag) == nil {
				tag := types.Tag{Name: p.Tag, Constant: len(p.Args) == 0, Matched: true, Args: c.w.Vars(len(p.Args))}
				c.unify(p.Loc, aPattern, c.w.Variant(types.NewRow(false, tag)), t)
			}
		}
	})
}

// closedRow returns the row that allows only the tags of r that are present or matched.
func closedRow(r *types.Row) *types.Row {
	tags := slices.DeleteFunc(slices.Clone(r.Tags()), func(tag types.Tag) bool { return !tag.Present && !tag.Matched })
	closed := types.NewRow(true, tags...)
	if len(tags) == len(r.Tags()) {
		closed.Name = r.Name
	}
	return closed
}

// closeVariants closes the type of the first column if its default matrix is not exhaustive, and goes
// on in each specialized matrix.
func (c *checker) closeVariants(rows []matrix.Row, fuel *int) {
	*fuel -= cost(rows)
	if *fuel < 0 || !slices.ContainsFunc(rows, func(r matrix.Row) bool { return !r.Irrefutable() }) {
		return
	}
	groups, others := matrix.Split(matrix.Simplify(rows, 0, 0), 0)
	if len(groups) > 0 && groups[0].Head.Kind == typed.VariantPattern {
		v := &coverage{checker: c, assumeClosed: true, fuel: *fuel}
		v.walk(others)
		*fuel = v.fuel
		if t := c.w.Expand(groups[0].Head.Type); v.missing != nil && t.Kind == types.Variant && t.IsVariable() &&
			!t.Rigid {
			c.w.SetRow(t, closedRow(t.Row))
		}
	}
	for _, g := range groups {
		c.closeVariants(g.Rows, fuel)
	}
	if len(groups) == 0 {
		c.closeVariants(others, fuel)
	}
}
