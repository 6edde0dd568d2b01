// Package inline keeps derived code in the source, between [@@deriving_inline …] and [@@@end].
//
// No pass knows of that. The derivers run on a probe: a copy of the file in which each block
// is empty, asks with a plain [@@deriving …], and stands between two marks. What they put
// between the marks is the code that the block should have. It gets its own copy of the
// helpers that it uses, and its fresh names are numbered anew, so that it does not depend on
// the rest of the file. That code is compared with the block as a tree, whatever its layout.
package inline

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// Attribute is the name that asks for a block. A file whose bytes lack it has none.
const Attribute = host.DerivingInline

// A Block is a definition with [@@deriving_inline …], and what follows it up to [@@@end].
type Block struct {
	subject ast.Node       // the definition
	request *ast.Attribute // its first [@@deriving_inline …]
	code    []ast.Node
	end     ast.Node
}

// Loc returns the place of the attribute that asks for b.
func (b *Block) Loc() ast.Loc { return b.request.Loc }

// key tells b from the other blocks of its file.
func (b *Block) key() int { return b.request.Name.Loc.Start().Offset() }

func isRequest(attr *ast.Attribute) bool {
	return attr.Name.Text == Attribute || attr.Name.Text == "ppxlib."+Attribute
}

func isEnd(item ast.Node) bool {
	attr := ast.Floating(item)
	return attr != nil && (attr.Name.Text == "end" || attr.Name.Text == "deriving.end")
}

// requestOf returns the attribute by which item opens a block, or nil.
func requestOf(item ast.Node) *ast.Attribute {
	switch item.(type) {
	case *ast.TypeItem, *ast.TypeExtensionItem, *ast.ExceptionItem,
		*ast.TypeSigItem, *ast.TypeExtensionSigItem, *ast.ExceptionSigItem:
		for attr := range ast.All[*ast.Attribute](item) {
			if isRequest(attr) {
				return attr
			}
		}
	}
	return nil
}

// A replacer returns the items that take the place of a whole block.
type replacer func(*Block) []ast.Node

// replaceBlocks returns f with each block replaced, and an error for each that has no end.
func replaceBlocks(f *ast.File, replace replacer) (*ast.File, ast.Diagnostics) {
	var errs ast.Diagnostics
	m := &ast.Mapper{
		OnItems: func(m *ast.Mapper, items []ast.Item) []ast.Item {
			return m.DefaultItems(replaceInList(items, replace, &errs))
		},
		OnSigItems: func(m *ast.Mapper, items []ast.SigItem) []ast.SigItem {
			return m.DefaultSigItems(replaceInList(items, replace, &errs))
		},
	}
	return m.File(f), errs
}

func replaceInList[N ast.Node](items []N, replace replacer, errs *ast.Diagnostics) (result []N) {
	for i := 0; i < len(items); i++ {
		request := requestOf(items[i])
		if request == nil {
			result = append(result, items[i])
			continue
		}
		rest := items[i+1:]
		length := slices.IndexFunc(rest, func(item N) bool { return isEnd(item) || requestOf(item) != nil })
		if length < 0 || !isEnd(rest[length]) {
			missing := ast.Errorf(request.Loc, "This [@@deriving_inline] has no [@@@end].")
			*errs = append(*errs, missing.Notef(ast.Loc{}, "Put it after the definition. The code goes between the two."))
			result = append(result, items[i])
			continue
		}
		block := &Block{subject: items[i], request: request, code: convert[ast.Node](rest[:length]), end: rest[length]}
		result = append(result, convert[N](replace(block))...)
		i += length + 1
	}
	return result
}

// convert returns the same nodes as a list of another category, which they must have.
func convert[To, From ast.Node](nodes []From) []To {
	result := make([]To, len(nodes))
	for i, n := range nodes {
		result[i] = ast.Node(n).(To)
	}
	return result
}

// mapItem applies m to an item of a structure or of a signature.
func mapItem(m *ast.Mapper, item ast.Node) ast.Node {
	if sigItem, ok := item.(ast.SigItem); ok {
		return m.SigItem(sigItem)
	}
	return m.Item(item.(ast.Item))
}

// dropAttributes returns a mapper that takes away the attributes for which drop holds.
func dropAttributes(drop func(*ast.Attribute) bool) *ast.Mapper {
	return &ast.Mapper{OnAttributes: func(m *ast.Mapper, attrs []*ast.Attribute) []*ast.Attribute {
		return m.DefaultAttributes(slices.DeleteFunc(slices.Clone(attrs), drop))
	}}
}

// renameAttributes returns item with a new name for the attributes that are chosen.
func renameAttributes(item ast.Node, chosen func(*ast.Attribute) bool, name string) ast.Node {
	return mapItem(&ast.Mapper{OnAttribute: func(_ *ast.Mapper, attr *ast.Attribute) *ast.Attribute {
		if chosen(attr) {
			attr = ast.Clone(attr)
			attr.Name.Text = name
		}
		return attr
	}}, item)
}

// Dissolve returns f with the code of its blocks as ordinary code, of which no rewriter and
// no check has more to say. The blocks in keep stay as they are.
func Dissolve(f *ast.File, keep []*Block) *ast.File {
	kept := map[int]bool{}
	for _, b := range keep {
		kept[b.key()] = true
	}
	f, _ = replaceBlocks(f, func(b *Block) []ast.Node {
		if kept[b.key()] {
			return slices.Concat([]ast.Node{b.subject}, b.code, []ast.Node{b.end})
		}
		subject := renameAttributes(b.subject, isRequest, host.Derived)
		return slices.Concat([]ast.Node{subject}, b.code, []ast.Node{b.mark("deriving.end", nil)})
	})
	return f
}
