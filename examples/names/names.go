// Package names is an example of a deriver, with an attribute.
package names

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass serves [@@deriving names].
var Pass = &mapper.Pass{
	Name: "names",
	Doc:  "[@@deriving names] on a variant type t defines t_name, which names a constructor",
	Rules: []mapper.Rule{&mapper.Deriver{
		Name:       "names",
		Attributes: []mapper.Rule{rename},
		Items:      define,
		SigItems:   declare,
	}},
}

var rename = mapper.NewAttribute("names.rename", mapper.String)

func define(c *mapper.Context, d *mapper.Derivation) (items []ast.Item, _ error) {
	for _, decl := range variants(c, d) {
		var cases []*ast.Case
		for _, k := range decl.Constructors {
			text, ok := rename.Get(c, k)
			if !ok {
				text = k.Name.Text
			}
			template := "$1 _ -> $2"
			if len(k.Args)+len(k.Fields) == 0 {
				template = "$1 -> $2"
			}
			cases = append(cases, c.Case(template, k.Name, text))
		}
		items = append(items, c.Items("let $1 = function $2...", c.Name(decl.Name.Text+"_name"), cases)...)
	}
	return items, nil
}

func declare(c *mapper.Context, d *mapper.Derivation) (items []ast.SigItem, _ error) {
	for _, decl := range variants(c, d) {
		var params []ast.Type
		for _, p := range decl.Params {
			params = append(params, p.Type)
		}
		items = append(items, c.SigItems("val $1 : ($2...) $3 -> string", decl.Name.Text+"_name", params, decl.Name)...)
	}
	return items, nil
}

// variants returns the types that have constructors, and reports the others.
func variants(c *mapper.Context, d *mapper.Derivation) (list []*ast.TypeDecl) {
	for _, decl := range d.Decls {
		if len(decl.Constructors) == 0 {
			c.Report(c.At(decl).Errorf("The type %s has no constructors to name.", decl.Name.Text))
		} else {
			list = append(list, decl)
		}
	}
	return list
}
