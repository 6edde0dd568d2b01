// Package sexpconv derives conversions to and from S-expressions, and their grammars,
// in place of ppx_sexp_conv. The code that it writes needs only the library sexplib0.
package sexpconv

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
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
	conversions := []mapper.Rule{
		opaqueAttr, optionAttr, listAttr, arrayAttr, boolAttr, omitNilAttr, extraFieldsAttr, defaultAttr,
		dropIfAttr, dropDefaultAttr, dropByCompareAttr, dropByEqualAttr, dropBySexpAttr,
	}
	sexpOf := derive.New("sexp_of", deriveSexpOf)
	sexpOf.Attributes, sexpOf.Extensions = conversions, true
	ofSexp := derive.New("of_sexp", func(g *derive.Generator) { deriveOfSexp(g, false) })
	ofSexp.Attributes = conversions
	ofSexpPoly := derive.New("of_sexp_poly", func(g *derive.Generator) { deriveOfSexp(g, true) })
	ofSexpPoly.Attributes = conversions
	both := derive.New("sexp", deriveBoth)
	both.Attributes, both.Extensions = conversions, true
	grammar := derive.New("sexp_grammar", deriveGrammar)
	grammar.Attributes = slices.Concat(conversions, []mapper.Rule{customAttr, anyAttr, tagAttr, tagsAttr})
	grammar.Options = []mapper.AnyOption{docTagsOption}
	return slices.Concat(
		[]mapper.Rule{sexpOf, ofSexp, both, ofSexpPoly, derive.Alias("sexp_poly", ofSexpPoly, sexpOf), grammar},
		inlineRules("sexp_of", SexpOf, sexpOfType),
		inlineRules("of_sexp", OfSexp, ofSexpType),
		inlineRules("sexp_grammar", inlineGrammar, grammarType),
	)
}

// deriveBoth defines the two conversions in the order that ppx_sexp_conv gives them. The order
// matters, since two module types are equal only if their values come in the same order.
func deriveBoth(g *derive.Generator) {
	switch {
	case g.Request.Extension != nil:
		deriveSexpOf(g)
	case g.InSignature && !isSexpable(g):
		deriveSexpOf(g)
		deriveOfSexp(g, false)
	default:
		deriveOfSexp(g, false)
		deriveSexpOf(g)
	}
}

// isSexpable reports whether one of the module types of Sexplib0.Sexpable fits the group.
func isSexpable(g *derive.Generator) bool {
	const maxParams = 3
	d := g.Request.Decls[0]
	return len(g.Request.Decls) == 1 && d.Name.Text == "t" && len(d.Params) <= maxParams &&
		len(d.Constraints) == 0 && !newReader(g).hasTags(d, false)
}

// inlineRules returns the rules for [%name: type], as an expression and as a type.
func inlineRules(name string, value func(*mapper.Context, ast.Type) ast.Expr, typeOf derive.Signature) []mapper.Rule {
	return []mapper.Rule{
		mapper.ExprExtension(name, mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
			return value(c, t), nil
		}),
		mapper.TypeExtension(name, mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Type, error) {
			return typeOf(derive.NewInline(c, name), t, t), nil
		}),
	}
}
