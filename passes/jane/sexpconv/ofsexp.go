package sexpconv

// This file derives of_sexp. The derived code has patterns only for well-formed input, and
// leaves it to helpers to work out which error is due. Those are in readhelpers.go.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

// OfSexp returns the function that reads a value of type t from an S-expression, as
// [%of_sexp: t] does. It reports what is wrong with t to c.
func OfSexp(c *mapper.Context, t ast.Type) ast.Expr {
	return newReader(derive.NewInline(c, "of_sexp")).Inline(t)
}

// A reader writes functions that read S-expressions.
type reader struct{ *conv.Reader }

func newReader(g *derive.Generator) *reader {
	r := &reader{}
	r.Reader = format.NewReader(g, r.value, r.tags)
	return r
}

// value returns the code that reads a value of the shape s from sexp.
func (r *reader) value(s *derive.Shape, sexp ast.Expr) ast.Expr {
	switch {
	case r.IsOpaque(s), s.Kind == derive.Wildcard:
		return r.App(r.Constant("Sexplib0.Sexp_conv.opaque_of_sexp"), sexp)
	case r.IsUniversal(s):
		return r.App(r.Constant("Sexplib0.Sexp_conv_error.record_poly_field_value"), r.Source(), sexp)
	case s.Kind == derive.Arrow:
		return r.App(r.Constant("Sexplib0.Sexp_conv.fun_of_sexp"), sexp)
	case conv.IsAbstract(s):
		return r.App(r.Constant("Sexplib0.Sexp_conv_error.empty_type"), r.Source(), sexp)
	case conv.IsNamed(s, "sexp_list", 1):
		return r.CallWith(s, r.sequenceReader(conv.ListField), []ast.Expr{sexp})
	case conv.IsNamed(s, "sexp_array", 1):
		return r.CallWith(s, r.sequenceReader(conv.ArrayField), []ast.Expr{sexp})
	case conv.IsLabelledTuple(s):
		return r.labelledTuple(s.Alternatives[0], sexp)
	case !conv.IsConvertible(s):
		return r.Call(s, []ast.Expr{sexp})
	}
	if _, isCall := sexp.(*ast.Apply); isCall {
		pattern, variable := r.Variable("sexp")
		return r.Let(pattern, sexp, r.value(s, variable))
	}
	switch t := s.Node.(type) {
	case *ast.TupleType:
		patterns, tuple := r.Parts(s.Alternatives[0])
		return r.Expr(`match $1 with
			| Sexplib0.Sexp.List [$2...] -> $3
			| _ -> Sexplib0.Sexp_conv_error.tuple_of_size_n_expected $4 $5 $1`,
			sexp, patterns, tuple, r.Source(), len(patterns))
	case *ast.VariantType:
		return r.OrNoMatch(r.tags(s.Alternatives, sexp), sexp)
	case *ast.TypeDecl:
		if t.Kind == ast.RecordKind {
			return r.record(s.Alternatives[0], sexp)
		}
	}
	return r.variant(s.Alternatives, sexp)
}

// sequenceReader returns Sexplib0's reader of lists or of arrays, whatever is in scope.
func (r *reader) sequenceReader(kind conv.FieldKind) ast.Expr {
	if kind == conv.ListField {
		return r.Constant("Sexplib0.Sexp_conv.list_of_sexp")
	}
	return r.Constant("Sexplib0.Sexp_conv.array_of_sexp")
}

// variant reads one of the constructors of an ordinary variant.
func (r *reader) variant(constructors []*derive.Alternative, sexp ast.Expr) ast.Expr {
	constants, others := r.names(constructors)
	fail := r.App(r.badConstructor(), r.Source(), constants, others, sexp)
	return r.Match(sexp, append(r.cases(constructors, sexp), r.Case("_ -> $1", fail)))
}

// names returns the names of the constructors or tags with no arguments, parted by spaces,
// and then those of the others.
func (r *reader) names(alternatives []*derive.Alternative) (constants, others ast.Expr) {
	var without, with []string
	for _, a := range alternatives {
		if len(a.Parts) == 0 {
			without = append(without, a.Name)
		} else {
			with = append(with, a.Name)
		}
	}
	return r.Text(strings.Join(without, " ")), r.Text(strings.Join(with, " "))
}

// cases returns the case that reads each of the constructors or tags from sexp.
func (r *reader) cases(alternatives []*derive.Alternative, sexp ast.Expr) []*ast.Case {
	cases := make([]*ast.Case, len(alternatives))
	for i, a := range alternatives {
		name := r.Pattern("Sexplib0.Sexp.Atom $1", a.Name)
		if first := a.Name[0]; a.Form != derive.Tag && 'A' <= first && first <= 'Z' {
			name = r.Pattern("Sexplib0.Sexp.Atom ($1 | $2)", strings.ToLower(a.Name[:1])+a.Name[1:], a.Name)
		}
		switch element := splicedElement(&r.Converter, a); {
		case element != nil:
			pattern, sexps := r.Variable("sexps")
			list := r.App(r.Constant("Sexplib0.Sexp_conv.list_map"), r.Closure(element), sexps)
			cases[i] = r.Case("Sexplib0.Sexp.List ($1 :: $2) -> $3", name, pattern, r.Construct(a, []ast.Expr{list}))
		case len(a.Parts) == 0:
			cases[i] = &ast.Case{Pattern: name, Body: r.Construct(a, nil)}
		case a.Form == derive.InlineRecord:
			cases[i] = r.Case("Sexplib0.Sexp.List ($1 :: _) -> $2", name, r.record(a, sexp))
		default:
			patterns, value := r.Parts(a)
			cases[i] = r.Case("Sexplib0.Sexp.List [$1; $2...] -> $3", name, patterns, value)
		}
	}
	return cases
}

// tags tries the rows of a polymorphic variant in order: an inherited type alone, and a run
// of tags in one match.
func (r *reader) tags(rows []*derive.Alternative, sexp ast.Expr) ast.Expr {
	if len(rows) == 0 {
		return r.Constant("Sexplib0.Sexp_conv_error.no_variant_match ()")
	}
	end := slices.IndexFunc(rows, func(a *derive.Alternative) bool { return a.Form == derive.Inherit })
	if end == 0 {
		inherited := r.Construct(rows[0], []ast.Expr{r.PartialValue(rows[0].Parts[0], sexp)})
		if len(rows) == 1 {
			return inherited
		}
		return r.OrElse(inherited, r.tags(rows[1:], sexp))
	}
	if end < 0 {
		end = len(rows)
	}
	run := rows[:end]
	known := r.Pattern("$1", run[0].Name)
	for _, a := range run[1:] {
		known = r.Pattern("$1 | $2", known, a.Name)
	}
	constants, _ := r.names(run)
	malformed := r.Case(`Sexplib0.Sexp.Atom $1
		| Sexplib0.Sexp.List ([] | (Sexplib0.Sexp.Atom $1 | Sexplib0.Sexp.List _) :: _) -> $2`,
		known, r.App(r.badTag(), r.Source(), constants, sexp))
	return r.Match(sexp, append(r.cases(run, sexp), malformed, r.Case("_ -> $1", r.tags(rows[end:], sexp))))
}

// record reads the record a from sexp, which starts with its constructor if it has one.
func (r *reader) record(a *derive.Alternative, sexp ast.Expr) ast.Expr {
	pattern, fields := r.Variable("fields")
	names, values := make([]string, len(a.Parts)), make([]ast.Expr, len(a.Parts))
	kinds := make([]byte, len(a.Parts))
	var indices []*ast.Case
	for i, s := range a.Parts {
		r.EnterField(s)
		names[i] = s.Label
		values[i], kinds[i] = r.field(s, r.App(r.Constant("Array.unsafe_get"), fields, r.Number(i)))
		indices = append(indices, r.Case("$1 -> $2", s.Label, i))
	}
	r.LeaveFields()
	sorted := r.Expr("$1 $2 $3 $4 (function $5... | _ -> -1) $6 $7", r.recordFields(a.Form == derive.InlineRecord),
		r.Source(), strings.Join(names, " "), string(kinds), indices, extraFieldsAttr.Has(r.Context, a.Node), sexp)
	return r.Let(pattern, sorted, r.Construct(a, values))
}

// field reads the field of shape s from its slot in the result of [reader.sortFields]. It also
// returns the field's letter for that helper.
func (r *reader) field(s *derive.Shape, slot ast.Expr) (value ast.Expr, letter byte) {
	f := r.FieldToRead(s)
	switch f.Kind {
	case conv.BoolField:
		return r.Expr("$1 != $2", slot, r.absent()), 'b'
	case conv.OptionField:
		return r.App(r.optionalField(), r.Closure(s.Args[0]), slot), 'o'
	case conv.ListField:
		return r.App(r.listField(), r.Closure(s.Args[0]), slot), 'o'
	case conv.ArrayField:
		return r.App(r.sequenceReader(f.Kind), r.Closure(s.Args[0]), r.App(r.orNil(), slot)), 'o'
	case conv.OmitNil:
		return r.Apply(s, r.App(r.orNil(), slot)), 'o'
	case conv.WithDefault:
		return r.Expr("if $1 != $2 then $3 else $4", slot, r.absent(), r.Apply(s, slot), f.Payload), 'o'
	}
	return r.Apply(s, slot), 'r'
}
