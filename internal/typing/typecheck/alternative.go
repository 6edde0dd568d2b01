package typecheck

import (
	"slices"

	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// This file finds the alternatives of or-patterns that no value takes. Each is bound
// to a symbol of its own, which the rows that come from it then carry.

// An alternative is one side of an or-pattern that the user wrote.
type alternative struct {
	mark  *types.Symbol
	inner []alternative
}

// markAlternatives returns the cases with marked patterns, and each one's alternatives.
func markAlternatives(cases []*typed.Case) (marked []*typed.Case, marks [][]alternative) {
	marked, marks = slices.Clone(cases), make([][]alternative, len(cases))
	for i, k := range cases {
		value, exception := mark(k.Pattern, &marks[i]), mark(k.Exception, &marks[i])
		if marks[i] != nil {
			marked[i] = &typed.Case{Pattern: value, Exception: exception}
		}
	}
	return marked, marks
}

func mark(p *typed.Pattern, list *[]alternative) *typed.Pattern {
	if p == nil {
		return nil
	}
	result := p
	for i, arg := range p.Args {
		var marked *typed.Pattern
		if p.Kind == typed.OrPattern && arg.Loc != p.Loc { // as it is in an interval and in #t
			a := alternative{mark: &types.Symbol{Loc: arg.Loc}}
			marked = &typed.Pattern{Kind: typed.BindPattern, Sym: a.mark, Args: []*typed.Pattern{mark(arg, &a.inner)}}
			*list = append(*list, a)
		} else {
			marked = mark(arg, list)
			if marked == arg {
				continue
			}
		}
		if result == p {
			copied := *p
			copied.Args, result = slices.Clone(p.Args), &copied
		}
		result.Args[i] = marked
	}
	return result
}

func (v *coverage) warnAlternatives(list []alternative) {
	for _, a := range list {
		if v.reached[a.mark] {
			v.warnAlternatives(a.inner)
		} else {
			v.warn(warning.RedundantSubpattern, a.mark.Loc, "this sub-pattern is unused.")
		}
	}
}
