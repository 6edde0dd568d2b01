// Package yojsonconv derives conversions to and from JSON, in place of ppx_yojson_conv.
// The code that it writes needs the library ppx_yojson_conv_lib.
package yojsonconv

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

// Pass is the pass yojson_conv.
var Pass = &mapper.Pass{
	Name: "yojson_conv",
	Doc:  "[@@deriving yojson] converts values to and from JSON, as ppx_yojson_conv does",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := rules()
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

var (
	keyAttr    = mapper.NewAttribute("yojson.key", mapper.String)
	nameAttr   = mapper.NewAttribute("yojson.name", mapper.String)
	optionAttr = mapper.NewAttribute("yojson.option", mapper.Empty)

	format = &conv.Format{
		Name:   "yojson",
		Type:   "Ppx_yojson_conv_lib.Yojson.Safe.t",
		Errors: "Ppx_yojson_conv_lib.Yojson_conv_error",

		Opaque:      mapper.NewAttribute("yojson.opaque", mapper.Empty),
		ExtraFields: mapper.NewAttribute("yojson.allow_extra_fields", mapper.Empty),
		FieldFlags:  []conv.FieldFlag{{Kind: conv.OptionField, Attr: optionAttr, TypeName: "option", Arity: 1}},

		Default:       mapper.NewAttribute("yojson.default", mapper.Expr),
		DropIf:        mapper.NewAttribute("yojson.yojson_drop_if", mapper.Expr),
		DropDefault:   mapper.NewAttribute("yojson.yojson_drop_default", mapper.Optional(mapper.Expr, nil)),
		DropByCompare: mapper.NewAttribute("yojson.yojson_drop_default.compare", mapper.Empty),
		DropByEqual:   mapper.NewAttribute("yojson.yojson_drop_default.equal", mapper.Empty),
		DropByData:    mapper.NewAttribute("yojson.yojson_drop_default.yojson", mapper.Empty),
	}
)

func rules() []mapper.Rule {
	attributes := append(format.Attributes(), keyAttr, nameAttr)
	deriver := func(name string, generate func(*derive.Generator)) *mapper.Deriver {
		d := derive.New(name, generate)
		d.Attributes = attributes
		return d
	}
	yojsonOf := deriver("yojson_of", func(g *derive.Generator) { newWriter(g).DefineAll() })
	ofYojson := deriver("of_yojson", func(g *derive.Generator) { newReader(g).DefineAll(false) })
	ofYojsonPoly := deriver("of_yojson_poly", func(g *derive.Generator) { newReader(g).DefineAll(true) })
	inlineWriter := func(c *mapper.Context, t ast.Type) ast.Expr {
		return newWriter(derive.NewInline(c, "yojson_of")).Inline(t)
	}
	inlineReader := func(c *mapper.Context, t ast.Type) ast.Expr {
		return newReader(derive.NewInline(c, "of_yojson")).Inline(t)
	}
	return slices.Concat(
		[]mapper.Rule{
			yojsonOf, ofYojson, ofYojsonPoly, deriver("yojson", deriveBoth),
			derive.Alias("yojson_poly", ofYojsonPoly, yojsonOf), deriver("yojson_fields", deriveKeys),
		},
		conv.InlineRules("yojson_of", inlineWriter, format.WriterType),
		conv.InlineRules("of_yojson", inlineReader, format.ReaderType),
	)
}

func deriveBoth(g *derive.Generator) {
	if conv.WriterComesFirst(g) {
		newWriter(g).DefineAll()
		newReader(g).DefineAll(false)
	} else {
		newReader(g).DefineAll(false)
		newWriter(g).DefineAll()
	}
}

// deriveKeys defines yojson_fields_of_t, the list of a record's keys.
func deriveKeys(g *derive.Generator) {
	for _, d := range g.Request.Decls {
		v := derive.Value{Name: "yojson_fields_of_" + d.Name.Text, Decl: d, Type: g.Type("string list")}
		if d.Kind == ast.RecordKind {
			var keys []ast.Expr
			for _, s := range g.ReadDecl(d).Alternatives[0].Parts {
				keys = append(keys, ast.NewString(g.Loc.Ghost(), keyOf(g, s)))
			}
			v.Body = g.Expr("[$1...]", keys)
		} else {
			v.Body = g.Fail(d, "the type "+d.Name.Text+", which is not a record", "Only a record has fields.")
		}
		g.Emit(false, v)
	}
	if !g.InSignature {
		g.MarkUsed()
	}
}

// keyOf returns the key in JSON of the field of type s.
func keyOf(g *derive.Generator, s *derive.Shape) string {
	if key, ok := keyAttr.Get(g.Context, s.Field); ok {
		return key
	}
	return s.Label
}

// nameOf returns the name in JSON of a constructor or a tag.
func nameOf(g *derive.Generator, a *derive.Alternative) string {
	if name, ok := nameAttr.Get(g.Context, a.Node); ok {
		return name
	}
	return a.Name
}

// splicedTuple returns the tuple that the tag a takes, or nil. Its parts are written as
// if they were the tag's own arguments.
func splicedTuple(a *derive.Alternative) *derive.Shape {
	if a.Form != derive.Tag || len(a.Parts) == 0 {
		return nil
	}
	if _, isTuple := a.Parts[0].Node.(*ast.TupleType); isTuple && conv.IsConvertible(a.Parts[0]) {
		return a.Parts[0]
	}
	return nil
}
