package codec

import (
	"reflect"
	"slices"

	"github.com/graft/graft/ast"
)

// Carrying takes new syntax through an external pass whose version of OCaml cannot express it. The node is
// kept in the [Cargo], and the pass gets a stand-in that is named after the node's index there. An
// expression, pattern or type becomes an extension node with the children as its payload, so that the pass
// still rewrites them. A declaration loses the new feature and gets an attribute:
//
//	(~x:a, b)            [%_graft.0 [| a; b |]]
//	A : 'a. 'a -> t      A : 'a -> t [@_graft.1]
//
// Unloading rebuilds the node from the kept one and the children that came back. If a stand-in does not come
// back, or has lost its shape, that is an error of the pass: the program would otherwise change in silence.

// novelty names the syntax of n and the first version to have it, if earlier
// ones have no other way to say the same.
func novelty(n ast.Node) (syntax string, since ast.Version) {
	const quantified = "a constructor with explicit type variables"
	switch n := n.(type) {
	case *ast.ConstructorDecl:
		if len(n.Vars) > 0 {
			return quantified, ast.OCaml414
		}
	case *ast.ExtensionConstructor:
		if len(n.Vars) > 0 {
			return quantified, ast.OCaml414
		}
	case *ast.OpenType:
		return "a local open in a type", ast.OCaml502
	case *ast.EffectPattern:
		return "an effect pattern", ast.OCaml503
	case *ast.Tuple:
		if slices.ContainsFunc(n.Parts, func(p *ast.Part) bool { return p.Label != "" }) {
			return "a labelled tuple", ast.OCaml504
		}
	case *ast.TuplePattern:
		if n.Open || slices.ContainsFunc(n.Parts, func(p *ast.PatternPart) bool { return p.Label != "" }) {
			return "a labelled tuple pattern", ast.OCaml504
		}
	case *ast.TupleType:
		if slices.ContainsFunc(n.Parts, func(p *ast.TypePart) bool { return p.Label != "" }) {
			return "a labelled tuple type", ast.OCaml504
		}
	case *ast.TypeParam:
		if n.Variance == ast.Bivariant {
			return "a bivariant type parameter", ast.OCaml504
		}
	case *ast.TypeDecl:
		if n.Kind == ast.ExternalKind {
			return "an external type", ast.OCaml505
		}
	case *ast.FunctorType:
		return "a function type that depends on a module", ast.OCaml505
	case *ast.LetItem:
		return "a local item", ast.OCaml505
	}
	return "", 0
}

// carry returns what stands for newer syntax: a declaration without it and with
// a mark, or an extension node that holds the children.
func (m *migration) carry(what mark) ast.Node {
	if m.cargo == nil {
		if n, ok := what.origin.(*ast.LetItem); ok && raiseLocal(n) != ast.Expr(n) {
			return raiseLocal(n)
		}
		m.refuse(what)
		return what.origin
	}
	name := m.cargo.add(m.file, what)
	at := ast.Meta{Loc: name.Loc}
	switch n := ast.Clone(what.origin).(type) {
	case *ast.ConstructorDecl:
		n.Vars = nil
		return withAttr(n, name)
	case *ast.ExtensionConstructor:
		n.Vars = nil
		return withAttr(n, name)
	case *ast.TypeDecl:
		n.Kind, n.External = ast.AbstractKind, ""
		return withAttr(n, name)
	case *ast.TypeParam:
		n.Variance, n.Type = ast.NoVariance, withAttr(n.Type, name)
		return n
	case ast.Expr:
		return &ast.ExtensionExpr{Meta: *ast.MetaOf(n), Ext: &ast.Extension{Name: name, Payload: exprChildren(n, at)}}
	case ast.Pattern:
		payload := &ast.PatternPayload{Pattern: &ast.ArrayPattern{Meta: at, Elems: patternChildren(n)}}
		return &ast.ExtensionPattern{Meta: *ast.MetaOf(n), Ext: &ast.Extension{Name: name, Payload: payload}}
	default:
		children := &ast.NamedType{Meta: at, Path: ast.NewPath(at.Loc, "carried"), Args: m.typeChildren(n.(ast.Type))}
		return &ast.ExtensionType{
			Meta: *ast.MetaOf(n),
			Ext:  &ast.Extension{Name: name, Payload: &ast.TypePayload{Type: children}},
		}
	}
}

func exprChildren(n ast.Expr, at ast.Meta) ast.Payload {
	if n, ok := n.(*ast.LetItem); ok {
		return &ast.ItemsPayload{Items: []ast.Item{n.Item, &ast.EvalItem{Meta: at, Value: n.Body}}}
	}
	return ast.NewPayload(&ast.Array{Meta: at, Elems: ast.TupleValues(n)})
}

func patternChildren(n ast.Pattern) (children []ast.Pattern) {
	switch n := n.(type) {
	case *ast.EffectPattern:
		children = []ast.Pattern{n.Effect, n.Continuation}
	case *ast.TuplePattern:
		for _, p := range n.Parts {
			children = append(children, p.Pattern)
		}
	}
	return children
}

func (m *migration) typeChildren(n ast.Type) (children []ast.Type) {
	switch n := n.(type) {
	case *ast.OpenType:
		children = []ast.Type{n.Type}
	case *ast.FunctorType:
		children = []ast.Type{m.packageType(n.Package), n.Result}
	case *ast.TupleType:
		for _, p := range n.Parts {
			children = append(children, p.Type)
		}
	}
	return children
}

// unload returns the syntax that a stand-in was made for. It returns any other node
// unchanged, and also a stand-in that has lost its shape, which is reported later.
func (m *migration) unload(old ast.Node) ast.Node {
	if len(m.cargo.marks) == 0 {
		return old
	}
	var ext *ast.Extension
	switch n := old.(type) {
	case *ast.ExtensionExpr:
		ext = n.Ext
	case *ast.ExtensionPattern:
		ext = n.Ext
	case *ast.ExtensionType:
		ext = n.Ext
	case *ast.ConstructorDecl, *ast.ExtensionConstructor, *ast.TypeDecl:
		return m.unloadDeclaration(n, n.Attributes())
	case *ast.TypeParam:
		return m.unloadDeclaration(n, n.Type.Attributes())
	default:
		return old
	}
	i := m.cargo.index(ext.Name)
	if i < 0 {
		return old
	}
	var n ast.Node
	switch origin := m.cargo.marks[i].origin; old.(type) {
	case ast.Expr:
		n = refillExpr(origin, ext.Payload)
	case ast.Pattern:
		n = refillPattern(origin, ext.Payload)
	default:
		n = m.refillType(origin, ext.Payload)
	}
	if n == nil {
		return old
	}
	*ast.MetaOf(n) = *ast.MetaOf(old)
	m.restored[i] = true
	return n
}

func (m *migration) unloadDeclaration(old ast.Node, attrs []*ast.Attribute) ast.Node {
	for _, attr := range attrs {
		i := m.cargo.index(attr.Name)
		if i < 0 {
			continue
		}
		n, origin := ast.Clone(old), m.cargo.marks[i].origin
		if reflect.TypeOf(n) != reflect.TypeOf(origin) {
			continue
		}
		switch n := n.(type) {
		case *ast.ConstructorDecl:
			n.Vars = origin.(*ast.ConstructorDecl).Vars
		case *ast.ExtensionConstructor:
			n.Vars = origin.(*ast.ExtensionConstructor).Vars
		case *ast.TypeParam:
			n.Variance = ast.Bivariant
		case *ast.TypeDecl:
			if n.Kind != ast.AbstractKind {
				continue
			}
			n.Kind, n.External = ast.ExternalKind, origin.(*ast.TypeDecl).External
		}
		m.restored[i] = true
		return n
	}
	return old
}

func refillExpr(origin ast.Node, payload ast.Payload) ast.Node {
	switch origin := origin.(type) {
	case *ast.Tuple:
		if array, ok := ast.PayloadExpr(payload).(*ast.Array); ok && len(array.Elems) == len(origin.Parts) {
			n := &ast.Tuple{}
			for i, p := range origin.Parts {
				n.Parts = append(n.Parts, &ast.Part{Label: p.Label, Value: array.Elems[i]})
			}
			return n
		}
	case *ast.LetItem: // a deriver may have added items, and each gets a let of its own
		p, ok := payload.(*ast.ItemsPayload)
		if !ok || len(p.Items) < 2 {
			return nil
		}
		last := len(p.Items) - 1
		if body, ok := p.Items[last].(*ast.EvalItem); ok {
			e := body.Value
			for _, item := range slices.Backward(p.Items[:last]) {
				e = &ast.LetItem{Meta: ast.Meta{Loc: origin.Loc.Ghost()}, Item: item, Body: e}
			}
			return e
		}
	}
	return nil
}

func refillPattern(origin ast.Node, payload ast.Payload) ast.Node {
	var children []ast.Pattern
	if p, ok := payload.(*ast.PatternPayload); ok && p.Guard == nil {
		if array, ok := p.Pattern.(*ast.ArrayPattern); ok {
			children = array.Elems
		}
	}
	switch origin := origin.(type) {
	case *ast.EffectPattern:
		if len(children) == 2 {
			return &ast.EffectPattern{Effect: children[0], Continuation: children[1]}
		}
	case *ast.TuplePattern:
		if len(children) == len(origin.Parts) {
			n := &ast.TuplePattern{Open: origin.Open}
			for i, p := range origin.Parts {
				n.Parts = append(n.Parts, &ast.PatternPart{Label: p.Label, Pattern: children[i]})
			}
			return n
		}
	}
	return nil
}

func (m *migration) refillType(origin ast.Node, payload ast.Payload) ast.Node {
	var children []ast.Type
	if p, ok := payload.(*ast.TypePayload); ok {
		if named, ok := p.Type.(*ast.NamedType); ok {
			children = named.Args
		}
	}
	switch origin := origin.(type) {
	case *ast.OpenType:
		if len(children) == 1 {
			return &ast.OpenType{Path: origin.Path, Type: children[0]}
		}
	case *ast.FunctorType:
		if len(children) != 2 {
			return nil
		}
		if pkg := m.packageOf(children[0]); pkg != nil {
			return &ast.FunctorType{Label: origin.Label, Name: origin.Name, Package: pkg, Result: children[1]}
		}
	case *ast.TupleType:
		if len(children) == len(origin.Parts) {
			n := &ast.TupleType{}
			for i, p := range origin.Parts {
				n.Parts = append(n.Parts, &ast.TypePart{Label: p.Label, Type: children[i]})
			}
			return n
		}
	}
	return nil
}
