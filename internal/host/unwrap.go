package host

import (
	"slices"

	"github.com/graft/graft/ast"
)

// HideFromMerlin is the attribute that derived code bears. Its location is that of the request.
const HideFromMerlin = "merlin.hide"

// RequestOffset returns where the request for derived code stands in the source, or 0 if item
// is neither a block of such code nor one of the definitions that [UnwrapDerived] makes of it.
func RequestOffset(item ast.Node) int {
	var bearer ast.Node
	switch item := item.(type) {
	case *ast.IncludeItem:
		bearer = item.Decl
	case *ast.IncludeSigItem:
		bearer = item.Decl
	case *ast.ValueItem:
		if len(item.Bindings) == 0 {
			return 0
		}
		bearer = item.Bindings[0]
	default:
		return 0
	}
	hide := ast.FindAttribute(bearer, HideFromMerlin)
	if hide == nil || !hide.Loc.IsGhost() || hide.Loc.Start().Offset() <= item.Location().Start().Offset() {
		return 0
	}
	return hide.Loc.Start().Offset()
}

// UnwrapDerived returns f as a compiler should get it: the values that a block of derived code
// starts with stand before it, each with the block's attributes. People read a whole block more
// easily, but ocamlopt types and stores the values of an include a second time. Other items must
// stay inside, where they may be hidden by later ones, or must not reach the user's code.
func UnwrapDerived(f *ast.File) *ast.File {
	m := &ast.Mapper{
		OnItems: func(m *ast.Mapper, items []ast.Item) []ast.Item {
			items = m.DefaultItems(items)
			if !slices.ContainsFunc(items, func(item ast.Item) bool { return RequestOffset(item) != 0 }) {
				return items
			}
			var result []ast.Item
			for _, item := range items {
				result = append(result, unwrap(item)...)
			}
			return result
		},
		OnItem: func(m *ast.Mapper, item ast.Item) ast.Item {
			switch item.(type) {
			case *ast.ModuleItem, *ast.RecModuleItem, *ast.IncludeItem:
				return m.DefaultItem(item)
			}
			return item // walking all of the program would cost more than it gains
		},
	}
	return m.File(f)
}

// unwrap returns the values that item starts with if it is a block of derived code, and then what is left.
func unwrap(item ast.Item) []ast.Item {
	whole := []ast.Item{item}
	include, ok := item.(*ast.IncludeItem)
	if !ok || RequestOffset(item) == 0 {
		return whole
	}
	block, ok := include.Decl.Module.(*ast.StructModule)
	if !ok || len(block.Items) == 0 {
		return whole
	}
	warnings := ast.Floating(block.Items[0])
	if warnings == nil || warnings.Name.Text != "ocaml.warning" {
		return whole
	}
	attrs := []*ast.Attribute{warnings, ast.FindAttribute(include.Decl, HideFromMerlin)}
	var definitions []ast.Item
	for i, inner := range block.Items[1:] {
		values, ok := inner.(*ast.ValueItem)
		if !ok {
			decl := ast.Clone(include.Decl)
			decl.Module = &ast.StructModule{Meta: block.Meta, Items: slices.Concat(block.Items[:1], block.Items[1+i:])}
			return append(definitions, &ast.IncludeItem{Loc: include.Loc, Decl: decl})
		}
		definition := &ast.ValueItem{Loc: include.Loc, Rec: values.Rec}
		for _, b := range values.Bindings {
			definition.Bindings = append(definition.Bindings, ast.WithAttrs(b, slices.Concat(attrs, b.Attrs)))
		}
		definitions = append(definitions, definition)
	}
	return definitions
}
