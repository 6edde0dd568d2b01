package mapper

import "github.com/graft/graft/ast"

// fullBlock is the number of values after which a block of derived code ends. ocamlopt
// keeps all the values of an include live until its end, and the time to allocate their
// registers grows at least with the square of their number.
const fullBlock = 50

// splitBlock cuts derived items into blocks. What follows an open or a floating attribute
// stays with it.
func splitBlock[N ast.Node](items []N) (blocks [][]N) {
	start, values := 0, 0
	for i, item := range items {
		if values >= fullBlock {
			blocks = append(blocks, items[start:i:i])
			start, values = i, 0
		}
		switch item := ast.Node(item).(type) {
		case *ast.OpenItem, *ast.AttributeItem:
			return append(blocks, items[start:])
		case *ast.ValueItem:
			for _, b := range item.Bindings {
				for range ast.All[*ast.VarPattern](b.Pattern) {
					values++
				}
			}
		}
	}
	return append(blocks, items[start:])
}
