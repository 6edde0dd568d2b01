package sexpconv

// A labelled tuple is a list of pairs, in which a part with no label has a dot: (~x:1, 2) is
// ((~x 1) (. 2)).

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

func labelAtom(part *derive.Shape) string {
	if part.Label == "" {
		return "."
	}
	return "~" + part.Label
}

func (w *writer) labelledTuple(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	return w.LeftToRight(w.ApplyAll(a, parts), func(sexps []ast.Expr) ast.Expr {
		pairs := make([]ast.Expr, len(sexps))
		for i, sexp := range sexps {
			pairs[i] = w.tagged(labelAtom(a.Parts[i]), w.Expr("[$1]", sexp))
		}
		return w.list(w.Expr("[$1...]", pairs))
	})
}

// labelledTuple reads a through Sexplib0, which gives the parts as nested pairs.
func (r *reader) labelledTuple(a *derive.Alternative, sexp ast.Expr) ast.Expr {
	patterns, parts := r.Variables("part", len(a.Parts))
	fields, nested := r.Constant("Sexplib0.Sexp_conv_labeled_tuple.Fields.Empty"), r.Pattern("()")
	for i := len(a.Parts) - 1; i >= 0; i-- {
		fields = r.Expr("Sexplib0.Sexp_conv_labeled_tuple.Fields.Field { name = $1; conv = $2; rest = $3 }",
			labelAtom(a.Parts[i]), r.Closure(a.Parts[i]), fields)
		nested = r.Pattern("$1, $2", patterns[i], nested)
	}
	return r.Expr(`Sexplib0.Sexp_conv_labeled_tuple.labeled_tuple_of_sexp
		~caller:$1 ~fields:$2 ~create:(fun $3 -> $4) $5`, r.Source(), fields, nested, r.Construct(a, parts), sexp)
}

// labelledTuple describes each pair as a variant with one constructor.
func (d *describer) labelledTuple(a *derive.Alternative) ast.Expr {
	items := d.sequence()
	for i := len(a.Parts) - 1; i >= 0; i-- {
		clause := d.Expr(`Sexplib0.Sexp_grammar.No_tag
			{ Sexplib0.Sexp_grammar.name = $1; clause_kind = List_clause { args = $2 } }`,
			labelAtom(a.Parts[i]), d.sequence(a.Parts[i]))
		pair := d.Expr("Sexplib0.Sexp_grammar.Variant { case_sensitivity = Case_sensitive; clauses = [$1] }", clause)
		items = d.Expr("Sexplib0.Sexp_grammar.Cons ($1, $2)", pair, items)
	}
	return d.list(items)
}
