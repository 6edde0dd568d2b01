// Package variantsconv derives functions for the constructors of a variant, as ppx_variants_conv does.
package variantsconv

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/iterate"
)

// Pass serves [@@deriving variants].
var Pass = &mapper.Pass{
	Name: "variants_conv",
	Doc:  "[@@deriving variants] gives functions for each constructor, as in ppx_variants_conv",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		deriver := derive.New("variants", generate)
		return func(*mapper.Context) []mapper.Rule { return []mapper.Rule{deriver} }
	},
}

type term = iterate.Term

// A variant writes the values for one variant type.
type variant struct {
	iterate.Writer
	shape        *derive.Shape
	self         term // the parameter that is a value of the type
	constructors []constructor
	isGADT       bool // some constructor states its result
}

type constructor struct {
	*derive.Alternative
	name   string // of its function
	params []term // of its function, labelled for an inline record
	result ast.Type
	isGADT bool
}

func generate(g *derive.Generator) {
	d := g.Request.Decls[0]
	g.Decl = d
	v := &variant{Writer: iterate.Writer{Generator: g}, shape: g.ReadDecl(d)}
	if v.shape.Kind == derive.Private {
		v.shape = v.shape.Args[0]
	}
	row, isRow := v.shape.Node.(*ast.VariantType)
	switch {
	case g.Request.NonRec:
		g.Fail(d, "a nonrec type", "Remove nonrec, and give the hidden type a second name if it is needed.")
	case len(g.Request.Decls) > 1:
		g.Fail(d, "a group of types", "Restate the variant alone, as in type u = t = A | B, and derive for that.")
	case v.shape.Kind != derive.Composite || d.Kind != ast.VariantKind && !isRow:
		g.Fail(d, "the type "+d.Name.Text, "Only variants have constructors.")
	case isRow && (row.Open || row.AtMost):
		g.Fail(row, "a polymorphic variant with a row variable", "List its tags exactly, as in [ `A | `B ].")
	case v.shape.IsPrivate() && !g.InSignature:
		g.Fail(d, "the private type "+d.Name.Text, "Derive where the type is not private.")
	case v.readConstructors():
		g.MarkUsed()
		v.emit()
	}
}

// readConstructors fills in v from its shape, and reports whether each constructor can have functions.
func (v *variant) readConstructors() bool {
	v.self = v.Param("", v.Instance(v.Decl, ""))
	owners := map[string]string{}
	for _, a := range v.shape.Alternatives {
		name := v.functionName(a.Name)
		switch {
		case a.Form == derive.Inherit:
			v.Fail(a.Node, "a polymorphic variant that inherits "+a.Path.String(), "List all its tags.")
			return false
		case strings.ContainsAny(name, "([:"):
			v.Fail(a.Node, "the constructor "+a.Name, "No function can be named after it.")
			return false
		case owners[name] != "":
			v.Fail(a.Node, "both "+owners[name]+" and "+a.Name, "Each would have the function "+name+". Rename one.")
			return false
		}
		owners[name] = a.Name
		v.constructors = append(v.constructors, v.readConstructor(a, name))
	}
	return true
}

func (v *variant) functionName(constructor string) string {
	name := strings.ToLower(constructor)
	if token.IsKeyword(name, int(v.Version())) {
		return name + "_"
	}
	return name
}

func (v *variant) readConstructor(a *derive.Alternative, name string) constructor {
	c := constructor{Alternative: a, name: name, result: v.self.Type}
	var args []ast.Type
	switch node := a.Node.(type) {
	case *ast.TagRow:
		args = node.Args
	case *ast.ConstructorDecl:
		args = node.Args
		for _, f := range node.Fields {
			c.params = append(c.params, v.Param(f.Name.Text, iterate.Bare(f.Type)))
		}
		if node.Result != nil {
			c.result = iterate.Bare(node.Result)
			c.isGADT, v.isGADT = true, true
		}
	}
	for _, t := range args {
		c.params = append(c.params, v.Param("", iterate.Bare(t)))
	}
	return c
}
