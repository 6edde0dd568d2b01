package ppxdriver

import "github.com/graft/graft/ast"

// restoreDeriving gives the declarations of tree the [@@deriving …] that they have in input,
// and that passes have taken. Merlin's expand-ppx tells a declaration from its derived code by that.
func restoreDeriving(tree, input *ast.File) *ast.File {
	original := attributesAt{}
	for n := range ast.All[ast.Node](input) {
		if ast.MetaOf(n) != nil && ast.FindAttribute(n, "deriving") != nil {
			original[spanOf(n)] = n.Attributes()
		}
	}
	if len(original) == 0 {
		return tree
	}
	m := &ast.Mapper{
		OnTypeDecl:      func(_ *ast.Mapper, d *ast.TypeDecl) *ast.TypeDecl { return restore(original, d) },
		OnTypeExtension: func(_ *ast.Mapper, d *ast.TypeExtension) *ast.TypeExtension { return restore(original, d) },
		OnExceptionDecl: func(_ *ast.Mapper, d *ast.ExceptionDecl) *ast.ExceptionDecl { return restore(original, d) },
	}
	return m.File(tree)
}

// A span is the offsets at which a node starts and ends.
type span struct{ start, end int }

func spanOf(n ast.Node) span { return span{n.Location().Start().Offset(), n.Location().End().Offset()} }

// attributesAt has the attributes of each declaration that asks for derivers.
type attributesAt map[span][]*ast.Attribute

func restore[N ast.Node](original attributesAt, decl N) N {
	attrs, asked := original[spanOf(decl)]
	if !asked || decl.Location().IsGhost() {
		return decl
	}
	return ast.WithAttrs(decl, attrs)
}
