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
	"github.com/graft/graft/internal/host"
)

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
			for end < len(items) && host.RequestOffset(items[end]) != 0 {
				end++
			}
			slices.SortStableFunc(items[start:end], func(a, b N) int {
				return cmp.Compare(host.RequestOffset(a), host.RequestOffset(b))
			})
			start = end
		}
		return items
	}
}
