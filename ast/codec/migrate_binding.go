package codec

import (
	"slices"

	"github.com/graft/graft/ast"
)

// Before OCaml 5.1 a binding has no annotation, and the parser writes instead:
//
//	let p : t = e            (p : t) = e           also for x : 'a. t
//	let x : t = e            (x : . t) = (e : t)   a PolyType without variables
//	let x :> t = e           (x : . t) = (e :> t)
//	let x : type a. t = e    (x : 'a. t') = fun (type a) -> (e : t)
//
// The places of a binding are the locations of these extra nodes: the pattern's,
// then the PolyType's and the expression's, if there are such. Unless they are the
// usual ones, a raised binding keeps them as its Stack, which OCaml does not use.

func usualPlaces(b *ast.Binding) []ast.Loc {
	a, start := b.Annotation, b.Pattern.Location().Start()
	pattern, whole := ast.Span(start, a.Type.Location().End()).Ghost(), ast.Span(start, b.Value.Location().End())
	_, isPoly := a.Type.(*ast.PolyType)
	switch {
	case len(a.Vars) > 0:
		return []ast.Loc{pattern, whole.Ghost(), whole}
	case a.Coerce || isName(b.Pattern) && !isPoly:
		return []ast.Loc{pattern, a.Type.Location().Ghost(), whole.Ghost()}
	}
	return []ast.Loc{pattern}
}

func isName(p ast.Pattern) bool {
	_, ok := p.(*ast.VarPattern)
	return ok && isBare(p)
}

func spreadAnnotation(b *ast.Binding) *ast.Binding {
	a := b.Annotation
	if a == nil {
		return b
	}
	places := unstack(b.Stack)
	_, isPoly := a.Type.(*ast.PolyType)
	tooFew := len(places) == 0 || len(places) < 3 && (a.Coerce || len(a.Vars) > 0)
	tooMany := isPoly && len(places) > 1
	if tooFew || tooMany {
		places = usualPlaces(b)
	}
	old, typ := &ast.Binding{Meta: b.Meta, Value: b.Value}, a.Type
	if len(places) > 1 {
		typ = &ast.PolyType{Meta: ast.Meta{Loc: places[1]}, Vars: a.Vars, Type: varify(a.Vars, a.Type)}
	}
	if len(places) > 2 {
		old.Value = constrain(places[2], b.Value, a)
		for _, name := range slices.Backward(a.Vars) {
			old.Value = &ast.NewType{Meta: ast.Meta{Loc: places[2]}, Name: name, Body: old.Value}
		}
	}
	old.Pattern = &ast.ConstraintPattern{Meta: ast.Meta{Loc: places[0]}, Pattern: b.Pattern, Type: typ}
	return old
}

// varify turns the locally abstract types of t into variables.
func varify(vars []ast.Name, t ast.Type) ast.Type {
	if len(vars) == 0 {
		return t
	}
	abstract := map[string]bool{}
	for _, v := range vars {
		abstract[v.Text] = true
	}
	m := ast.Mapper{
		OnPayload: func(_ *ast.Mapper, p ast.Payload) ast.Payload { return p },
		OnType: func(m *ast.Mapper, t ast.Type) ast.Type {
			if n, ok := t.(*ast.NamedType); ok && len(n.Args) == 0 && n.Path.Prefix == nil && abstract[n.Path.Name] {
				return &ast.VarType{Meta: n.Meta, Name: n.Path.Name}
			}
			return m.DefaultType(t)
		},
	}
	return m.Type(t)
}

func gatherAnnotation(old *ast.Binding, origin ast.Node) *ast.Binding {
	model, _ := origin.(*ast.Binding)
	pattern, ok := old.Pattern.(*ast.ConstraintPattern)
	if !ok || !isBare(pattern) || model != nil && model.Annotation == nil {
		return old
	}
	b := &ast.Binding{
		Meta:       old.Meta,
		Pattern:    pattern.Pattern,
		Annotation: &ast.Annotation{Type: pattern.Type},
		Value:      old.Value,
	}
	places := []ast.Loc{pattern.Loc}
	poly, isPoly := pattern.Type.(*ast.PolyType)
	switch {
	case !isPoly && model == nil && (isName(b.Pattern) || !pattern.Loc.IsGhost()):
		return old
	case isPoly && isBare(poly):
		value, a := repeatedAnnotation(old.Value, poly)
		if a != nil &&
			(model == nil || len(model.Annotation.Vars) == len(a.Vars) && model.Annotation.Coerce == a.Coerce) {
			b.Value, b.Annotation = value, a
			places = append(places, poly.Loc, old.Value.Location())
		} else if len(poly.Vars) == 0 {
			b.Annotation.Type = poly.Type
			places = append(places, poly.Loc)
		}
	}
	b.Stack = stackUnless(places, usualPlaces(b))
	return b
}

// repeatedAnnotation takes from e the constraint that says the same as poly, if any.
func repeatedAnnotation(e ast.Expr, poly *ast.PolyType) (ast.Expr, *ast.Annotation) {
	loc := e.Location()
	for _, v := range poly.Vars {
		layer, ok := e.(*ast.NewType)
		if !ok || !isBare(e) || !layer.Loc.Equal(loc) || layer.Name.Text != v.Text || !layer.Name.Loc.Equal(v.Loc) {
			return nil, nil
		}
		e = layer.Body
	}
	value, a := unconstrain(e)
	if a == nil || !isBare(e) || !e.Location().Equal(loc) || a.Coerce && len(poly.Vars) > 0 ||
		!ast.Equal(varify(poly.Vars, a.Type), poly.Type) {
		return nil, nil
	}
	a.Vars = poly.Vars
	return value, a
}
