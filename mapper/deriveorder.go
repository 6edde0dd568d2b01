package mapper

// The code of a deriver may use or hide that of any before it in the list, whichever
// passes serve them. A pass puts its code right after the type, and so before that of
// earlier passes. So each block of derived code remembers where one of its requests stood,
// as the location of its [@@merlin.hide], and the blocks after a type are sorted by that.
// A location needs no removing afterwards, and reaches a pass in another process too.

import (
	"cmp"
	"slices"

	"github.com/graft/graft/ast"
)

const hideFromMerlin = "merlin.hide"

// requestOffset returns where the request for a block of derived code stands in the
// source, or 0 if item is no such block.
func requestOffset(item ast.Node) int {
	var block ast.Node
	switch item := item.(type) {
	case *ast.IncludeItem:
		block = item.Decl
	case *ast.IncludeSigItem:
		block = item.Decl
	default:
		return 0
	}
	hide := ast.FindAttribute(block, hideFromMerlin)
	if hide == nil || !hide.Loc.IsGhost() || hide.Loc.Start().Offset() <= item.Location().Start().Offset() {
		return 0
	}
	return hide.Loc.Start().Offset()
}

// inRequestOrder returns a hook like list, whose result has the blocks of derived code
// after each type in the order of their requests.
func inRequestOrder[N ast.Node](list func(*Mapper, []N) []N) func(*Mapper, []N) []N {
	return func(m *Mapper, before []N) []N {
		items := list(m, before)
		if len(items) == 0 || &items[0] == &before[0] { // nothing has changed
			return items
		}
		for start := 0; start < len(items); start++ {
			end := start
			for end < len(items) && requestOffset(items[end]) != 0 {
				end++
			}
			slices.SortStableFunc(items[start:end], func(a, b N) int {
				return cmp.Compare(requestOffset(a), requestOffset(b))
			})
			start = end
		}
		return items
	}
}
