package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A counterexample to exhaustiveness is real only if some value has both its shape and the scrutinee's
// type. This file decides that by a backtracking search, like Prolog's: a goal is a pattern with a
// type, a constructor's goal unifies its result type and leaves goals for its arguments, and an
// or-pattern is a choice point, undone by a probe. A wildcard is exploded into the constructors of its
// type, to a bounded depth, in case they are all impossible. In doubt the example is taken to be real.

// inhabitant returns example if some value of type t fits it, or nil. With GADTs,
// not every pattern has one. It drops the alternatives at the top that have none.
func (c *checker) inhabitant(example *typed.Pattern, t *types.Type, depth int) *typed.Pattern {
	possible := func(p *typed.Pattern) bool {
		defer c.leave(c.enter())
		c.searched = 0
		return c.w.Probe(func() bool { return c.inhabited(&goal{p, t, depth, nil}) })
	}
	if example.Kind == typed.OrPattern {
		example.Args = slices.DeleteFunc(slices.Clone(example.Args),
			func(p *typed.Pattern) bool { return !possible(p) })
	}
	if !possible(example) {
		return nil
	}
	return example
}

// explosions is how deep a wildcard is split into constructors, to show it empty.
const explosions = 5

// maxSearch bounds the patterns that are tried for one example, which is then taken to be real.
const maxSearch = 20_000

// A goal lists patterns that must all have a value of their type.
type goal struct {
	pattern *typed.Pattern
	typ     *types.Type
	depth   int
	next    *goal
}

// inhabited reports whether all the goals in the list g can hold at once.
func (c *checker) inhabited(g *goal) bool {
	for ; g != nil; g = g.next {
		c.w.Refuel()
		c.searched++
		if c.searched > maxSearch {
			return true
		}
		p, t := g.pattern, c.w.Expand(g.typ)
		var parts []*types.Type
		switch p.Kind {
		case typed.AnyPattern:
			if wider := c.explode(t, g.depth); wider != nil {
				return c.inhabited(&goal{wider, t, g.depth - 1, g.next})
			}
		case typed.OrPattern:
			return slices.ContainsFunc(p.Args, func(alternative *typed.Pattern) bool {
				return c.w.Probe(func() bool { return c.inhabited(&goal{alternative, t, g.depth, g.next}) })
			})
		case typed.ConstructPattern:
			var bad *types.Mismatch
			parts, _, bad = c.matchConstructor(p.Constructor, t, true)
			if bad != nil {
				return false
			}
		case typed.TuplePattern:
			if t.Kind == types.Tuple {
				parts = t.Args
			}
		case typed.LazyPattern:
			if t.Is(c.w.Lazy) && p.Args[0].Kind != typed.AnyPattern { // forcing may not return
				parts = t.Args
			}
		case typed.ArrayPattern:
			if t.Is(c.w.Array) {
				parts = slices.Repeat(t.Args, len(p.Args))
			}
		case typed.VariantPattern:
			if t.Kind == types.Variant && t.Row.Find(p.Tag) != nil {
				parts = t.Row.Find(p.Tag).Args
			}
		case typed.RecordPattern:
			for _, f := range p.Record.Fields {
				record, field, _ := c.fieldType(f)
				c.w.Unify(record, t)
				parts = append(parts, field)
			}
		}
		if len(parts) == len(p.Args) {
			// Put the subpatterns' goals first. The loop's step skips the empty goal in front of them.
			rest := g.next
			for i, part := range slices.Backward(parts) {
				rest = &goal{p.Args[i], part, g.depth, rest}
			}
			g = &goal{next: rest}
		}
	}
	return true
}

// explode returns a pattern for all values of t, if that might show there are none.
func (c *checker) explode(t *types.Type, depth int) *typed.Pattern {
	if depth == 0 {
		return nil
	}
	wild := func(n int) []*typed.Pattern { return slices.Repeat([]*typed.Pattern{typed.Any}, n) }
	if t.Kind == types.Tuple {
		return &typed.Pattern{Kind: typed.TuplePattern, Args: wild(len(t.Args))}
	}
	if t.Kind == types.Named && t.Sym.Type().Kind == ast.RecordKind {
		return &typed.Pattern{Kind: typed.RecordPattern, Record: t.Sym.Type(), Args: wild(len(t.Sym.Type().Fields))}
	}
	if t.Kind != types.Named || t.Sym.Type().Kind != ast.VariantKind {
		return nil
	}
	all := &typed.Pattern{Kind: typed.OrPattern}
	for _, k := range t.Sym.Type().Constructors {
		if !k.GADT && len(t.Sym.Type().Constructors) > 1 {
			return nil
		}
		all.Args = append(all.Args, &typed.Pattern{
			Kind:        typed.ConstructPattern,
			Constructor: k,
			Args:        wild(len(k.Args)),
		})
	}
	return all
}
