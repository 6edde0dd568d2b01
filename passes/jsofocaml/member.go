package jsofocaml

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
)

// A kind tells what a member of object%js is. It is the name of the member's type in module Js.
type kind string

const (
	method    kind = "meth"
	readOnly  kind = "readonly_prop"
	writeOnly kind = "writeonly_prop"
	readWrite kind = "prop"
	optional  kind = "optdef_prop"
)

// A member is one field of object%js, with its code expanded.
type member struct {
	name   ast.Name
	kind   kind
	value  ast.Expr    // for a method, a function that takes the object first
	labels []ast.Label // of a method's other parameters
}

// members reads the fields of object%js. It reports those that are wrong, and leaves them out.
func (x *expander) members(body *ast.ClassBody) []member {
	var members []member
	seen := map[string]ast.Name{}
	self := mayBeUnused(body.Self)
	for _, field := range body.Fields {
		m, err := x.member(self, field)
		if err != nil {
			x.c.Report(err)
			continue
		}
		key := javaScriptName(m.name.Text)
		if first, ok := seen[key]; ok {
			x.c.Report(ast.Errorf(m.name.Loc, "%s", duplicate(m.name)).Notef(first.Loc, "%s", duplicate(first)))
			continue
		}
		seen[key] = m.name
		members = append(members, m)
	}
	return members
}

// mayBeUnused returns self with its variables made ghosts. Each method binds them anew, and
// OCaml would warn of every method that does not use them. No attribute on a pattern stops that.
func mayBeUnused(self ast.Pattern) ast.Pattern {
	ghosts := &ast.Mapper{OnPattern: func(m *ast.Mapper, p ast.Pattern) ast.Pattern {
		p = ast.Clone(m.DefaultPattern(p))
		switch p := p.(type) {
		case *ast.VarPattern:
			p.Loc, p.Name.Loc = p.Loc.Ghost(), p.Name.Loc.Ghost()
		case *ast.AliasPattern:
			p.Loc, p.Name.Loc = p.Loc.Ghost(), p.Name.Loc.Ghost()
		}
		return p
	}}
	return ghosts.Pattern(self)
}

func duplicate(name ast.Name) string {
	if key := javaScriptName(name.Text); key != name.Text {
		return fmt.Sprintf("Duplicated val or method %q (normalized to %q).", name.Text, key)
	}
	return fmt.Sprintf("Duplicated val or method %q.", name.Text)
}

func (x *expander) member(self ast.Pattern, field ast.ClassField) (member, error) {
	switch field := field.(type) {
	case *ast.ValField:
		if field.Value != nil {
			kind, err := propertyKind(field)
			return member{name: field.Name, kind: kind, value: x.mapper.Expr(field.Value)}, err
		}
	case *ast.MethodField:
		if field.Value != nil {
			return x.method(self, field)
		}
	}
	return member{}, ast.Errorf(field.Location(), "object%%js takes only val and method, and neither as virtual.")
}

// propertyKind returns the kind that mutable or an attribute gives to field.
func propertyKind(field *ast.ValField) (kind, error) {
	var kinds []kind
	for _, attr := range field.Attrs {
		name, prefixed := strings.CutPrefix(attr.Name.Text, "jsoo.")
		switch name {
		case "readonly":
			kinds = append(kinds, readOnly)
		case "writeonly":
			kinds = append(kinds, writeOnly)
		case "readwrite":
			kinds = append(kinds, readWrite)
		case "optdef":
			kinds = append(kinds, optional)
		default:
			if prefixed {
				return "", ast.Errorf(field.Loc, "Unknown jsoo attribute ([@@%s]).", attr.Name.Text)
			}
		}
	}
	switch {
	case len(kinds) > 1:
		return "", ast.Errorf(field.Loc, "Too many attributes.")
	case len(kinds) == 0 && field.Mutable:
		return readWrite, nil
	case len(kinds) == 0:
		return readOnly, nil
	case kinds[0] == readOnly && field.Mutable:
		return "", ast.Errorf(field.Loc, "A mutable field cannot be readonly.")
	}
	return kinds[0], nil
}

func (x *expander) method(self ast.Pattern, field *ast.MethodField) (member, error) {
	body := field.Value
	var annotation ast.Type
	if poly, ok := body.(*ast.Poly); ok {
		body, annotation = poly.Value, poly.Type
	}
	if _, ok := annotation.(*ast.PolyType); ok {
		return member{}, ast.Errorf(field.Loc, "Polymorphic method not supported.")
	}
	body = x.mapper.Expr(body)
	labels := parameterLabels(body)
	if annotation != nil {
		body = &ast.Constraint{Meta: ast.Meta{Loc: body.Location().Ghost()}, Value: body, Type: annotation}
	}
	return member{name: field.Name, kind: method, value: withSelf(self, body), labels: labels}, nil
}

// parameterLabels returns a label for each parameter that e is written to take.
func parameterLabels(e ast.Expr) (labels []ast.Label) {
	for {
		switch fn := e.(type) {
		case *ast.NewType:
			e = fn.Body
		case *ast.Function:
			for _, p := range fn.Params {
				if p.Pattern != nil {
					labels = append(labels, p.Label)
				}
			}
			if fn.Cases != nil {
				return append(labels, ast.Label{})
			}
			e = fn.Body
		default:
			return labels
		}
	}
}

// withSelf returns fun self -> body. If body is a function the two become one, so that
// a call from JavaScript makes no closure.
func withSelf(self ast.Pattern, body ast.Expr) ast.Expr {
	loc := body.Location().Ghost()
	params := []*ast.Param{{Loc: loc, Pattern: self}}
	if fn, ok := body.(*ast.Function); ok {
		fn = ast.Clone(fn)
		fn.Params = append(params, fn.Params...)
		return fn
	}
	return &ast.Function{Meta: ast.Meta{Loc: loc}, Params: params, Body: body}
}
