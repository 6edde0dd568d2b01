// Package quote parses templates, which are OCaml source with holes, and fills
// or matches them. Package mapper documents the notation.
//
// The parser reads a hole as an identifier whose name is its text, "$1" or "$1...".
package quote

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/parse"
)

// A Kind is the category of a template. It has the name of the method of
// mapper.Context that takes such a template.
type Kind string

// The kinds of template. Items and SigItems parse to an *ast.File.
const (
	Expr       Kind = "Expr"
	Pattern    Kind = "Pattern"
	Type       Kind = "Type"
	Items      Kind = "Items"
	SigItems   Kind = "SigItems"
	ModuleExpr Kind = "ModuleExpr"
	ModuleType Kind = "ModuleType"
	Case       Kind = "Case"
	Binding    Kind = "Binding"

	ConstructorDecl Kind = "ConstructorDecl"
	FieldDecl       Kind = "FieldDecl"
	Row             Kind = "Row"
)

// Kinds lists the kinds of template.
func Kinds() []Kind {
	return []Kind{
		Expr, Pattern, Type, Items, SigItems, ModuleExpr, ModuleType, Case, Binding, ConstructorDecl, FieldDecl, Row,
	}
}

// KindOf returns the kind of template that can match n.
func KindOf(n ast.Node) Kind {
	switch n.(type) {
	case ast.Expr:
		return Expr
	case ast.Pattern:
		return Pattern
	case ast.Type:
		return Type
	case ast.Item:
		return Items
	case ast.SigItem:
		return SigItems
	case ast.ModuleExpr:
		return ModuleExpr
	case ast.ModuleType:
		return ModuleType
	case *ast.Case:
		return Case
	case *ast.Binding:
		return Binding
	case *ast.ConstructorDecl:
		return ConstructorDecl
	case *ast.FieldDecl:
		return FieldDecl
	case ast.Row:
		return Row
	}
	panic(fmt.Sprintf("no template can match a %T", n))
}

// A Template is parsed source with holes. It never changes.
type Template struct {
	Holes int // the highest number of a hole

	text     string
	verbatim ast.Node
	hygienic func() markedTemplate
}

type key struct {
	kind Kind
	text string
}

// parsed remembers each template, by key. It is only a cache, so passes that run
// in parallel cannot affect one another through it.
var parsed sync.Map

// Parse returns the template for text.
func Parse(kind Kind, text string) (*Template, error) {
	if t, ok := parsed.Load(key{kind, text}); ok {
		return t.(*Template), nil
	}
	root, err := parseAs(kind, text)
	if err != nil {
		return nil, err
	}
	t := &Template{text: text, verbatim: root}
	t.hygienic = sync.OnceValue(func() markedTemplate { return markNames(kind, root) })
	tokens, err := parse.Tokens(templateName, text, parse.Options{Holes: true})
	if err != nil {
		return nil, err
	}
	for _, tok := range tokens {
		if h, ok := holeNamed(strings.Trim(tok.Text, "~?:")); ok {
			t.Holes = max(t.Holes, h.index+1)
		}
	}
	parsed.Store(key{kind, text}, t)
	return t, nil
}

// CheckCount returns an error unless the template takes that many arguments.
func (t *Template) CheckCount(args int) error {
	if args != t.Holes {
		return fmt.Errorf("its holes take %d arguments, but it was given %d", t.Holes, args)
	}
	return nil
}

const templateName = "template"

func parseAs(kind Kind, text string) (ast.Node, error) {
	opts := parse.Options{Holes: true}
	switch kind {
	case Expr:
		return parse.Expr(templateName, text, opts)
	case Pattern:
		return parse.Pattern(templateName, text, opts)
	case Type:
		return parse.Type(templateName, text, opts)
	case ModuleExpr:
		return parse.ModuleExpr(templateName, text, opts)
	case ModuleType:
		return parse.ModuleType(templateName, text, opts)
	case Items:
		items, err := parse.Items(templateName, text, opts)
		return &ast.File{Items: items}, err
	case SigItems:
		items, err := parse.SigItems(templateName, text, opts)
		return &ast.File{Interface: true, SigItems: items}, err
	case Case:
		e, err := parse.Expr(templateName, "function "+text, opts)
		if f, ok := e.(*ast.Function); ok && err == nil && len(f.Cases.Cases) == 1 {
			return f.Cases.Cases[0], nil
		}
		return nil, errors.Join(err, errors.New("expected one case"))
	case Binding:
		e, err := parse.Expr(templateName, "let "+text+" in ()", opts)
		if let, ok := e.(*ast.Let); ok && err == nil && len(let.Bindings) == 1 && !let.Rec {
			return let.Bindings[0], nil
		}
		return nil, errors.Join(err, errors.New("expected one binding"))
	case ConstructorDecl:
		return parseMember[*ast.ConstructorDecl]("type t = | "+text, "constructor")
	case FieldDecl:
		return parseMember[*ast.FieldDecl]("type t = { "+text+" }", "field")
	case Row:
		return parseMember[ast.Row]("type t = [ | "+text+" ]", "row")
	}
	panic("unknown kind of template " + kind)
}

// parseMember returns the only constructor, field or row of a type's declaration.
func parseMember[N ast.Node](declaration, what string) (ast.Node, error) {
	items, err := parse.Items(templateName, declaration, parse.Options{Holes: true})
	var members []ast.Node
	ast.Inspect(&ast.File{Items: items}, func(n ast.Node) bool {
		_, isMember := n.(N)
		if isMember {
			members = append(members, n)
		}
		return !isMember
	})
	if len(items) != 1 || len(members) != 1 || isSequence(members[0]) {
		return nil, errors.Join(err, errors.New("expected one "+what))
	}
	return members[0], nil
}

// isConstructor reports whether name is that of a constructor or a module.
func isConstructor(name string) bool {
	switch name {
	case "()", "[]", "::", "true", "false":
		return true
	}
	return token.IsUpper(name)
}
