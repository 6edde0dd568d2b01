package ppxdriver

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// The code of a deriver may use that of any before it in the list, so ours must end up among
// that of ppxlib's. In [@@deriving theirs, ours], a request for a numbered place goes between
// the two. Its deriver, in ppx_graft.ppxlib, leaves a mark with that number after their code.
// The mapper puts the code of ours right after the type, as always, but with the same mark.
// The last step of the chain moves it to the first mark.

// requests returns the elements of [@@deriving a, b], and nil for any other attribute.
func requests(attr *ast.Attribute) []ast.Expr {
	if !host.IsDeriving(attr) {
		return nil
	}
	return host.Requests(attr)
}

func withRequests(attr *ast.Attribute, list []ast.Expr) *ast.Attribute {
	attr = ast.Clone(attr)
	attr.Payload = ast.NewPayload(ast.NewTuple(attr.Loc.Ghost(), list...))
	return attr
}

// deriverName returns the name in a request, or "" if it is malformed.
func deriverName(request ast.Expr) string {
	if call, ok := request.(*ast.Apply); ok {
		request = call.Fn
	}
	if id, ok := request.(*ast.Ident); ok {
		return id.Path.String()
	}
	return ""
}

// askForPlaces asks for a place before each request of ours that follows one of theirs. In
// a signature the order does not matter.
func askForPlaces(f *ast.File, theirs []string) *ast.File {
	places := 0
	afterTheirs := false
	inItem := &ast.Mapper{OnAttribute: func(_ *ast.Mapper, attr *ast.Attribute) *ast.Attribute {
		var list []ast.Expr
		before := places
		for _, request := range requests(attr) {
			isTheirs := slices.Contains(theirs, deriverName(request))
			if afterTheirs && !isTheirs {
				places++
				list = append(list, host.PlaceRequest(request.Location().Ghost(), places))
			}
			afterTheirs = isTheirs
			list = append(list, request)
		}
		if places == before {
			return attr
		}
		return withRequests(attr, list)
	}}
	m := &ast.Mapper{OnItem: func(m *ast.Mapper, item ast.Item) ast.Item {
		switch item.(type) {
		case *ast.TypeItem, *ast.TypeExtensionItem, *ast.ExceptionItem:
			afterTheirs = false
			return inItem.Item(item)
		}
		return m.DefaultItem(item)
	}}
	return m.File(f)
}

// moveToPlaces moves each marked piece of derived code to its place, and takes away the
// marks and the requests for them. Code whose place a rewriter has dropped stays where it is.
func moveToPlaces(f *ast.File) *ast.File {
	exists := map[int]bool{}
	for item := range ast.All[*ast.AttributeItem](f) {
		if place := host.PlaceOf(item.Attr); place != 0 {
			exists[place] = true
		}
	}
	if len(exists) == 0 {
		return f
	}
	waiting := map[int][]ast.Item{}
	m := &ast.Mapper{
		OnItems: func(m *ast.Mapper, items []ast.Item) (result []ast.Item) {
			for _, item := range items {
				if place := host.PlaceOf(ast.Floating(item)); place != 0 {
					result = append(result, waiting[place]...)
					delete(waiting, place)
				} else if place := destination(item); exists[place] {
					waiting[place] = append(waiting[place], m.Item(item))
				} else {
					result = append(result, m.Item(item))
				}
			}
			return result
		},
		OnAttributes: func(m *ast.Mapper, attrs []*ast.Attribute) []*ast.Attribute {
			return m.DefaultAttributes(withoutPlaces(attrs))
		},
	}
	return m.File(f)
}

// destination returns the place that the mapper has marked item for, or 0.
func destination(item ast.Item) int {
	if include, ok := item.(*ast.IncludeItem); ok {
		for _, attr := range include.Decl.Attrs {
			if place := host.PlaceOf(attr); place != 0 {
				return place
			}
		}
	}
	return 0
}

// withoutPlaces returns attrs with no marks, and no requests for places.
func withoutPlaces(attrs []*ast.Attribute) (result []*ast.Attribute) {
	isPlace := func(request ast.Expr) bool { return deriverName(request) == host.PlaceDeriver }
	for _, attr := range attrs {
		list := requests(attr)
		rest := slices.DeleteFunc(slices.Clone(list), isPlace)
		switch {
		case host.PlaceOf(attr) != 0:
		case len(rest) == len(list):
			result = append(result, attr)
		case len(rest) > 0:
			result = append(result, withRequests(attr, rest))
		}
	}
	return result
}
