package stable

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// The kinds of change from the type being defined to the other version.
const (
	add    = "add"
	remove = "remove"
	modify = "modify"
	set    = "set"
)

var kinds = []string{add, remove, modify, set}

// changes has the sorted names of the fields or constructors, for each kind of change.
type changes map[string][]string

type options struct {
	version   *mapper.Option[*ast.NamedType]
	lists     []*mapper.Option[[]string] // one for each kind
	attribute *mapper.Attribute[changes] // gives the lists instead, for other rewriters to write
}

func newOptions() *options {
	version := mapper.NewShape("a type, as in V1.t or [%stable: 'a V1.t]", decodeVersion)
	attribute := mapper.NewShape(`"" and then ~add, ~remove, ~modify or ~set, each once with a list`, decodeChanges)
	o := &options{
		version:   mapper.NewOption("version", version, nil),
		attribute: mapper.NewAttribute("stable.changes", attribute),
	}
	names := mapper.NewShape("a list of fields or constructors", decodeNames)
	for _, kind := range kinds {
		o.lists = append(o.lists, mapper.NewOption(kind, names, nil))
	}
	return o
}

func (o *options) all() []mapper.AnyOption {
	all := []mapper.AnyOption{o.version}
	for _, list := range o.lists {
		all = append(all, list)
	}
	return all
}

// changes returns what the options, or else the attribute, say of d.
func (o *options) changes(g *derive.Generator, d *ast.TypeDecl) (changes, error) {
	c, hasAttribute := o.attribute.Get(g.Context, d)
	if !hasAttribute {
		c = changes{}
	}
	for _, list := range o.lists {
		names := list.Get(g.Request)
		switch {
		case !hasAttribute:
			c[list.Name] = names
		case len(names) > 0:
			return nil, g.Errorf("The option ~%s cannot be given along with [@@stable.changes].", list.Name)
		}
	}
	kindOf := map[string]string{}
	for _, kind := range kinds {
		for _, name := range c[kind] {
			if first, seen := kindOf[name]; seen {
				return nil, g.At(d).Errorf("%s is in both ~%s and ~%s, but may be in only one.", name, first, kind)
			}
			kindOf[name] = kind
		}
	}
	return c, nil
}

func decodeVersion(e ast.Expr) (*ast.NamedType, bool) {
	switch e := e.(type) {
	case *ast.Ident:
		path := e.Path
		path.Loc = path.Loc.Ghost()
		return &ast.NamedType{Meta: ast.Meta{Loc: path.Loc}, Path: path}, true
	case *ast.ExtensionExpr:
		if payload, ok := e.Ext.Payload.(*ast.TypePayload); ok && e.Ext.Name.Text == "stable" {
			t, isNamed := payload.Type.(*ast.NamedType)
			return t, isNamed && !strings.Contains(t.Path.String(), "(")
		}
	}
	return nil, false
}

func decodeNames(e ast.Expr) ([]string, bool) {
	elems, ok := ast.ListElems(e)
	var names []string
	for _, elem := range elems {
		var path ast.Path
		switch elem := elem.(type) {
		case *ast.Ident:
			path = elem.Path
		case *ast.Construct:
			path = elem.Path
			ok = ok && elem.Arg == nil
		}
		ok = ok && path.Name != "" && path.Prefix == nil
		names = append(names, path.Name)
	}
	return sorted(names), ok
}

func decodeChanges(e ast.Expr) (changes, bool) {
	call, ok := e.(*ast.Apply)
	if !ok {
		return nil, false
	}
	c := changes{}
	for _, arg := range call.Args {
		names, isList := decodeNames(arg.Value)
		_, seen := c[arg.Label.Name]
		if !isList || seen || arg.Label.Kind != ast.Labelled || !slices.Contains(kinds, arg.Label.Name) {
			return nil, false
		}
		c[arg.Label.Name] = names
	}
	text, isString := ast.StringValue(call.Fn)
	return c, isString && text == ""
}
