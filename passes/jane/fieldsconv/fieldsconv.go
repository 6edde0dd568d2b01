// Package fieldsconv derives accessors and iterators for records, as ppx_fields_conv does.
package fieldsconv

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving fields].
var Pass = &mapper.Pass{
	Name:  "fields_conv",
	Doc:   "[@@deriving fields] gives a record accessors and iterators, as in ppx_fields_conv",
	Setup: setup,
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	const flag = "deriving-fields-require-selectors"
	required := flags.Bool(flag, false, "if `BOOL` is true, refuse a [@@deriving fields] that selects nothing")
	flags.Lookup(flag).NoOptDefVal = "" // it takes its value, as the original's does

	s := newSelectors()
	deriver := derive.New("fields", func(g *derive.Generator) {
		chosen, selects := s.read(g.Request)
		switch {
		case selects:
		case *required:
			g.Fail(g.Request.Decls[0], "a type with no selector",
				"Select what to define, as in [@@deriving fields ~getters ~iterators:(create, fold)].")
			return
		default:
			chosen = byDefault()
		}
		generate(g, chosen)
	})
	deriver.Options = []mapper.AnyOption{s.getters, s.setters, s.names, s.fields, s.iterators, s.direct}
	return func(*mapper.Context) []mapper.Rule { return []mapper.Rule{deriver} }
}

// A selection tells which values to derive.
type selection struct {
	getters, setters, names, fields bool
	iterators, direct               []string // in Fields and in Fields.Direct
}

// iteratorNames and directNames list the iterators in the order of their definitions.
func iteratorNames() []string {
	return strings.Fields("make_creator create map iter fold map_poly for_all exists to_list fold_right")
}

func directNames() []string {
	return strings.Fields("iter fold for_all exists to_list fold_right map set_all_mutable_fields")
}

func byDefault() selection {
	isOptional := func(name string) bool { return name == "fold_right" }
	return selection{
		getters: true, setters: true, names: true, fields: true,
		iterators: slices.DeleteFunc(iteratorNames(), isOptional),
		direct:    slices.DeleteFunc(directNames(), isOptional),
	}
}

// withDependencies adds what the definitions of the selected values use.
func (s selection) withDependencies() selection {
	s.fields = s.fields || len(s.iterators)+len(s.direct) > 0
	s.getters = s.getters || s.fields
	s.setters = s.setters || s.fields
	return s
}

// selectors are the deriver's options.
type selectors struct {
	getters, setters, names, fields *mapper.Option[bool]
	iterators, direct               *mapper.Option[[]string]
}

func newSelectors() selectors {
	flag := func(name string) *mapper.Option[bool] {
		isBare := func(e ast.Expr) (bool, bool) { return true, plainName(e) == name }
		return mapper.NewOption(name, mapper.NewShape("no value", isBare), false)
	}
	someOf := func(name string, valid []string) *mapper.Option[[]string] {
		decode := func(e ast.Expr) (names []string, ok bool) {
			for _, part := range ast.TupleValues(e) {
				if !slices.Contains(valid, plainName(part)) {
					return nil, false
				}
				names = append(names, plainName(part))
			}
			return names, len(names) > 0
		}
		choices := strings.Join(slices.Sorted(slices.Values(valid)), ", ")
		return mapper.NewOption(name, mapper.NewShape("one or a tuple of "+choices, decode), nil)
	}
	return selectors{
		getters: flag("getters"), setters: flag("setters"), names: flag("names"), fields: flag("fields"),
		iterators: someOf("iterators", iteratorNames()),
		direct:    someOf("direct_iterators", directNames()),
	}
}

// plainName returns the name that e is, or "".
func plainName(e ast.Expr) string {
	if ident, ok := e.(*ast.Ident); ok && ident.Path.Prefix == nil {
		return ident.Path.Name
	}
	return ""
}

// read returns what d selects, and whether that is anything.
func (s selectors) read(d *mapper.Derivation) (selection, bool) {
	chosen := selection{
		getters: s.getters.Get(d), setters: s.setters.Get(d), names: s.names.Get(d), fields: s.fields.Get(d),
		iterators: s.iterators.Get(d), direct: s.direct.Get(d),
	}
	all := chosen.withDependencies()
	return chosen, all.getters || all.setters || all.names
}

func generate(g *derive.Generator, chosen selection) {
	decls := g.Request.Decls
	isRecord := func(d *ast.TypeDecl) bool { return d.Kind == ast.RecordKind }
	switch {
	case g.Request.NonRec:
		g.Fail(decls[0], "a nonrec type", "Remove nonrec, and give the hidden type a second name if it is needed.")
		return
	case !slices.ContainsFunc(decls, isRecord):
		g.Fail(decls[0], "the type "+decls[0].Name.Text, "Only records have fields.")
		return
	case !g.InSignature:
		chosen = chosen.withDependencies()
		g.MarkUsed()
	}
	for _, d := range decls {
		if isRecord(d) {
			newRecord(g, d).emit(chosen)
		}
	}
}
