// Package sexpconv derives conversions to and from S-expressions, and their grammars,
// in place of ppx_sexp_conv. The code that it writes needs only the library sexplib0.
package sexpconv

import (
	"slices"

	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
	"github.com/spf13/pflag"
)

// Pass is the pass sexp_conv.
var Pass = &mapper.Pass{
	Name: "sexp_conv",
	Doc:  "[@@deriving sexp] converts values to and from S-expressions, as ppx_sexp_conv does",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := rules()
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

func rules() []mapper.Rule {
	conversions := format.Attributes()
	sexpOf := derive.New("sexp_of", deriveSexpOf)
	sexpOf.Attributes, sexpOf.Extensions = conversions, true
	ofSexp := derive.New("of_sexp", func(g *derive.Generator) { newReader(g).DefineAll(false) })
	ofSexp.Attributes = conversions
	ofSexpPoly := derive.New("of_sexp_poly", func(g *derive.Generator) { newReader(g).DefineAll(true) })
	ofSexpPoly.Attributes = conversions
	both := derive.New("sexp", deriveBoth)
	both.Attributes, both.Extensions = conversions, true
	grammar := derive.New("sexp_grammar", deriveGrammar)
	grammar.Attributes = slices.Concat(conversions, []mapper.Rule{customAttr, anyAttr, tagAttr, tagsAttr})
	grammar.Options = []mapper.AnyOption{docTagsOption}
	return slices.Concat(
		[]mapper.Rule{sexpOf, ofSexp, both, ofSexpPoly, derive.Alias("sexp_poly", ofSexpPoly, sexpOf), grammar},
		conv.InlineRules("sexp_of", SexpOf, format.WriterType),
		conv.InlineRules("of_sexp", OfSexp, format.ReaderType),
		conv.InlineRules("sexp_grammar", inlineGrammar, grammarType),
	)
}

// deriveBoth defines the two conversions in the order that ppx_sexp_conv gives them.
func deriveBoth(g *derive.Generator) {
	switch {
	case g.Request.Extension != nil:
		deriveSexpOf(g)
	case conv.WriterComesFirst(g):
		deriveSexpOf(g)
		newReader(g).DefineAll(false)
	default:
		newReader(g).DefineAll(false)
		deriveSexpOf(g)
	}
}
