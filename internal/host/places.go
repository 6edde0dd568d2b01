package host

import "github.com/graft/graft/ast"

// PlaceDeriver is the deriver by which a driver asks for a numbered place among the code of
// ppxlib's derivers. What graft's derivers after it in the list generate gets a [PlaceMark].
// The library ppx_graft.ppxlib knows this name, and that of the mark.
const PlaceDeriver = "graft_place"

const placeMark = "graft.place"

// PlaceRequest returns the element of [@@deriving …] that asks for a place, from 1 up.
func PlaceRequest(loc ast.Loc, place int) ast.Expr {
	id := &ast.Arg{Label: ast.Label{Kind: ast.Labelled, Name: "id"}, Value: ast.NewInt(loc, place)}
	return &ast.Apply{Meta: ast.Meta{Loc: loc}, Fn: ast.NewIdent(loc, PlaceDeriver), Args: []*ast.Arg{id}}
}

// PlaceMark returns the attribute that stands for a place.
func PlaceMark(loc ast.Loc, place int) *ast.Attribute {
	return ast.NewAttribute(loc, placeMark, ast.NewInt(loc, place))
}

// PlaceOf returns the place that attr stands for, or 0 if it is nil or no mark.
func PlaceOf(attr *ast.Attribute) int {
	if attr == nil || attr.Name.Text != placeMark {
		return 0
	}
	place, _ := ast.IntValue(ast.PayloadExpr(attr.Payload))
	return place
}
