// Package stable replaces ppx_stable: it derives conversions between two versions of a
// record or a variant that differ in a few fields or constructors.
package stable

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving stable_record] and [@@deriving stable_variant].
var Pass = &mapper.Pass{
	Name:  "stable",
	Doc:   "[@@deriving stable_record ~version:V1.t] and stable_variant, as ppx_stable",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule { return rules },
}

func rules(*mapper.Context) []mapper.Rule {
	o := newOptions()
	var list []mapper.Rule
	for _, name := range []string{"stable_record", "stable_variant"} {
		deriver := derive.New(name, func(g *derive.Generator) {
			if err := generate(g, o); err != nil {
				g.Report(err)
			}
		})
		deriver.Options, deriver.Attributes = o.all(), []mapper.Rule{o.attribute}
		list = append(list, deriver)
	}
	return list
}

func generate(g *derive.Generator, o *options) error {
	if g.InSignature {
		return g.Errorf("%s cannot be derived in a signature. Declare its functions with val.", g.Deriver)
	}
	if len(g.Request.Decls) > 1 {
		return g.Errorf("Cannot derive %s for types that are defined together.", g.Deriver)
	}
	d := g.Request.Decls[0]
	g.BindParams(d)
	s := g.ReadDecl(d)
	other := o.version.Get(g.Request)
	changes, err := o.changes(g, d)
	if err != nil {
		return err
	}
	g.MarkUsed()
	row, isRow := d.Manifest.(*ast.VariantType)
	switch {
	case d.Kind == ast.RecordKind && other == nil:
		return g.At(d).Errorf("%s needs the other version of the type, as in ~version:V1.t.", g.Deriver)
	case d.Kind == ast.RecordKind:
		return convert(g, s, other, changes)
	case d.Kind == ast.VariantKind, isRow && !row.Open && !row.AtMost && s.Kind == derive.Composite:
		if err := defineHelper(g, s); err != nil || other == nil {
			return err
		}
		if len(changes[set]) > 0 {
			return g.At(d).Errorf("The option ~set is only for records.")
		}
		return convert(g, s, other, changes)
	case d.Kind == ast.OpenKind || d.Manifest == nil:
		return g.At(d).Errorf("Cannot derive %s for an abstract or extensible type.", g.Deriver)
	case other != nil || isRow && !row.Open && !row.AtMost:
		return g.At(d).Errorf("Cannot derive %s for the type %s.", g.Deriver, printer.String(d.Manifest))
	}
	return nil
}

// A version is one of the two types, with the sorted names of its fields or constructors.
type version struct {
	typ   *ast.NamedType
	names []string
}

// A conversion is a function to be written, from one version to the other.
type conversion struct {
	*derive.Generator
	shape    *derive.Shape // of the type being defined, which is one of the two
	from, to version
	changes  changes

	params []*ast.Param // the labelled ones
	self   ast.Name     // converts the parts of a recursive type
	recurs bool         // self is used
}

// convert emits the functions to and from the other version.
func convert(g *derive.Generator, s *derive.Shape, other *ast.NamedType, c changes) error {
	d, write := g.Decl, recordConversion
	own := version{typ: g.Instance(d, "")}
	for _, f := range d.Fields {
		own.names = append(own.names, f.Name.Text)
	}
	if d.Kind != ast.RecordKind {
		write = variantConversion
		for _, a := range s.Alternatives {
			own.names = append(own.names, a.Name)
		}
	}
	own.names = sorted(own.names)
	for _, kind := range []string{remove, modify, set} {
		if unknown := without(c[kind], own.names); len(unknown) > 0 {
			return g.At(d).Errorf("The option ~%s names %s, which the type %s does not have.",
				kind, strings.Join(unknown, ", "), d.Name.Text)
		}
	}
	target := version{other, without(sorted(own.names, c[add]), c[remove])}
	emit := func(direction string, from, to version) {
		name := direction + "_" + strings.ReplaceAll(other.Path.String(), ".", "_")
		if d.Name.Text != "t" {
			name = d.Name.Text + "_" + name
		}
		body := write(&conversion{Generator: g, shape: s, from: from, to: to, changes: c, self: g.Fresh("convert")})
		g.Emit(false, derive.Value{Name: name, Decl: d, Body: body})
	}
	emit("to", own, target)
	emit("of", target, own)
	return nil
}

// sorted returns the names in all the lists, in order, each once.
func sorted(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func without(names, dropped []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(dropped, name) })
}
