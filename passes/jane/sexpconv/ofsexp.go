package sexpconv

// This file derives of_sexp. The derived code has patterns only for well-formed input, and
// leaves it to helpers to work out which error is due. Those are in readhelpers.go.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// OfSexp returns the function that reads a value of type t from an S-expression, as
// [%of_sexp: t] does. It reports what is wrong with t to c.
func OfSexp(c *mapper.Context, t ast.Type) ast.Expr {
	r := newReader(derive.NewInline(c, "of_sexp"))
	f := r.function(nil, r.Read(t), false)
	if r.sourcePattern != nil {
		line := t.Location().Start().Line().Number
		f = r.bindSource(f, fmt.Sprintf("%s line %d: %s", r.path(), line, printer.String(t)))
	}
	return r.quiet(f)
}

func ofSexpType(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type("Sexplib0.Sexp.t -> $1", t)
}

// partialName names the function that raises No_variant_match for a tag that it does not
// know, so that a type that inherits the tags can try others.
func partialName(typeName string) string { return "__" + typeName + "_of_sexp__" }

// A reader writes functions that read S-expressions.
type reader struct {
	converter

	// The variable for the type's name in messages; nil until it is used.
	sourcePattern ast.Pattern
	sourceValue   ast.Expr
}

func newReader(g *derive.Generator) *reader {
	r := &reader{converter: converter{Generator: g}}
	g.Function = &derive.Function{
		Name:      derive.Around("", "_of_sexp"),
		Args:      []string{"sexp"},
		Signature: ofSexpType,
		Code:      func(_ *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr { return r.value(s, args[0]) },
		Functors:  true,
	}
	return r
}

// deriveOfSexp defines the readers of a group. Poly says that its types are polymorphic
// variants, even where their definitions do not show it.
func deriveOfSexp(g *derive.Generator, poly bool) {
	r := newReader(g)
	recursive := g.IsRecursive() || len(g.Request.Decls) > 1 && !g.Request.NonRec
	var partials, totals []derive.Value
	for _, d := range g.Request.Decls {
		params, functions := g.BindParams(d)
		total := derive.Value{Name: g.Function.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, ofSexpType)}
		partial := derive.Value{Name: partialName(d.Name.Text), Decl: d, Type: total.Type}
		hasTags := r.hasTags(d, poly)
		if !g.InSignature {
			s, source := g.ReadDecl(d), r.path()+"."+d.Name.Text
			checkExtraFields(g, s)
			pattern, sexp := g.Variable("sexp")
			switch all := append(slices.Clip(params), pattern); {
			case d.Private:
				total.Body, hasTags = g.Fun(all, g.FailPrivate()), false
			case hasTags:
				partial.Body = r.bindSource(g.Fun(all, r.partialValue(s, sexp)), source)
				call := g.App(r.userValue(partial.Name), append(functions, sexp)...)
				total.Body = r.bindSource(g.Fun(all, r.orNoMatch(call, sexp)), source)
			default:
				total.Body = r.bindSource(r.function(params, s, recursive), source)
			}
		}
		switch {
		case g.InSignature && hasTags:
			g.Emit(false, total, partial)
		case g.InSignature:
			g.Emit(false, total)
		case hasTags:
			partials, totals = append(partials, partial), append(totals, total)
		default:
			totals = append(totals, total)
		}
	}
	if recursive {
		g.Emit(true, append(partials, totals...)...)
		return
	}
	g.Emit(false, partials...)
	g.Emit(false, totals...)
}

// hasTags reports whether d is to be taken for a polymorphic variant.
func (r *reader) hasTags(d *ast.TypeDecl, poly bool) bool {
	if d.Kind == ast.AbstractKind {
		if d.Manifest == nil && r.InSignature {
			return poly
		}
		if d.Manifest != nil {
			switch r.Read(d.Manifest).Node.(type) {
			case *ast.VariantType:
				return true
			case *ast.NamedType:
				return poly
			}
		}
	}
	if poly {
		r.Fail(d, "the type "+d.Name.Text+", which is not a polymorphic variant", "Derive sexp or of_sexp instead.")
	}
	return false
}

// source returns the variable that holds the type's name for messages.
func (r *reader) source() ast.Expr {
	if r.sourcePattern == nil {
		r.sourcePattern, r.sourceValue = r.Variable("source")
	}
	return r.sourceValue
}

// bindSource gives that variable its value in the function f, if f uses it.
func (r *reader) bindSource(f ast.Expr, name string) ast.Expr {
	if r.sourcePattern == nil {
		return f
	}
	bound := ast.Clone(f.(*ast.Function))
	bound.Body = r.Let(r.sourcePattern, r.text(name), bound.Body)
	r.sourcePattern = nil
	return bound
}

// value returns the code that reads a value of the shape s from sexp.
func (r *reader) value(s *derive.Shape, sexp ast.Expr) ast.Expr {
	_, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case isOpaque(r.Generator, s), s.Kind == derive.Wildcard:
		return r.App(r.Constant("Sexplib0.Sexp_conv.opaque_of_sexp"), sexp)
	case s.Kind == derive.Variable && r.isUniversal(s):
		return r.App(r.Constant("Sexplib0.Sexp_conv_error.record_poly_field_value"), r.source(), sexp)
	case s.Kind == derive.Arrow:
		return r.App(r.Constant("Sexplib0.Sexp_conv.fun_of_sexp"), sexp)
	case s.Kind == derive.Other && isDecl:
		return r.App(r.Constant("Sexplib0.Sexp_conv_error.empty_type"), r.source(), sexp)
	case isNamed(s, "sexp_list", 1):
		return r.CallWith(s, r.sequenceReader(listField), []ast.Expr{sexp})
	case isNamed(s, "sexp_array", 1):
		return r.CallWith(s, r.sequenceReader(arrayField), []ast.Expr{sexp})
	case !hasSexpForm(s):
		return r.Call(s, []ast.Expr{sexp})
	}
	if _, isCall := sexp.(*ast.Apply); isCall {
		pattern, variable := r.Variable("sexp")
		return r.Let(pattern, sexp, r.value(s, variable))
	}
	switch t := s.Node.(type) {
	case *ast.TupleType:
		patterns, tuple := r.parts(s.Alternatives[0])
		return r.Expr(`match $1 with
			| Sexplib0.Sexp.List [$2...] -> $3
			| _ -> Sexplib0.Sexp_conv_error.tuple_of_size_n_expected $4 $5 $1`,
			sexp, patterns, tuple, r.source(), len(patterns))
	case *ast.VariantType:
		return r.orNoMatch(r.tags(s.Alternatives, sexp), sexp)
	case *ast.TypeDecl:
		if t.Kind == ast.RecordKind {
			return r.record(s.Alternatives[0], sexp)
		}
	}
	return r.variant(s.Alternatives, sexp)
}

// sequenceReader returns Sexplib0's reader of lists or of arrays, whatever is in scope.
func (r *reader) sequenceReader(kind fieldKind) ast.Expr {
	if kind == listField {
		return r.Constant("Sexplib0.Sexp_conv.list_of_sexp")
	}
	return r.Constant("Sexplib0.Sexp_conv.array_of_sexp")
}

// parts returns a variable for the S-expression of each part of a, and the code that reads
// a from them, from left to right.
func (r *reader) parts(a *derive.Alternative) ([]ast.Pattern, ast.Expr) {
	patterns, values := r.Variables("sexp", len(a.Parts))
	for i, s := range a.Parts {
		values[i] = r.Apply(s, values[i])
	}
	return patterns, r.inOrder(values, func(values []ast.Expr) ast.Expr { return r.Construct(a, values) })
}

// variant reads one of the constructors of an ordinary variant.
func (r *reader) variant(constructors []*derive.Alternative, sexp ast.Expr) ast.Expr {
	constants, others := r.names(constructors)
	fail := r.App(r.badConstructor(), r.source(), constants, others, sexp)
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
	return r.text(strings.Join(without, " ")), r.text(strings.Join(with, " "))
}

// cases returns the case that reads each of the constructors or tags from sexp.
func (r *reader) cases(alternatives []*derive.Alternative, sexp ast.Expr) []*ast.Case {
	cases := make([]*ast.Case, len(alternatives))
	for i, a := range alternatives {
		name := r.Pattern("Sexplib0.Sexp.Atom $1", a.Name)
		if first := a.Name[0]; a.Form != derive.Tag && 'A' <= first && first <= 'Z' {
			name = r.Pattern("Sexplib0.Sexp.Atom ($1 | $2)", strings.ToLower(a.Name[:1])+a.Name[1:], a.Name)
		}
		switch element := splicedElement(r.Generator, a); {
		case element != nil:
			pattern, sexps := r.Variable("sexps")
			list := r.App(r.Constant("Sexplib0.Sexp_conv.list_map"), r.Closure(element), sexps)
			cases[i] = r.Case("Sexplib0.Sexp.List ($1 :: $2) -> $3", name, pattern, r.Construct(a, []ast.Expr{list}))
		case len(a.Parts) == 0:
			cases[i] = &ast.Case{Pattern: name, Body: r.Construct(a, nil)}
		case a.Form == derive.InlineRecord:
			cases[i] = r.Case("Sexplib0.Sexp.List ($1 :: _) -> $2", name, r.record(a, sexp))
		default:
			patterns, value := r.parts(a)
			cases[i] = r.Case("Sexplib0.Sexp.List [$1; $2...] -> $3", name, patterns, value)
		}
	}
	return cases
}

// partialValue reads the polymorphic variant s, and raises No_variant_match for an unknown tag.
func (r *reader) partialValue(s *derive.Shape, sexp ast.Expr) ast.Expr {
	switch {
	case isOpaque(r.Generator, s):
	case s.Kind == derive.Named:
		return r.CallWith(s, r.ValueFor(*s.Path, partialName), []ast.Expr{sexp})
	case hasSexpForm(s):
		return r.tags(s.Alternatives, sexp)
	}
	return r.value(s, sexp)
}

// orNoMatch makes an error of the No_variant_match that e may raise.
func (r *reader) orNoMatch(e, sexp ast.Expr) ast.Expr {
	return r.orElse(e, r.App(r.Constant("Sexplib0.Sexp_conv_error.no_matching_variant_found"), r.source(), sexp))
}

func (r *reader) orElse(e, otherwise ast.Expr) ast.Expr {
	return r.Expr("try $1 with Sexplib0.Sexp_conv_error.No_variant_match -> $2", e, otherwise)
}

// tags tries the rows of a polymorphic variant in order: an inherited type alone, and a run
// of tags in one match.
func (r *reader) tags(rows []*derive.Alternative, sexp ast.Expr) ast.Expr {
	if len(rows) == 0 {
		return r.Constant("Sexplib0.Sexp_conv_error.no_variant_match ()")
	}
	end := slices.IndexFunc(rows, func(a *derive.Alternative) bool { return a.Form == derive.Inherit })
	if end == 0 {
		inherited := r.Construct(rows[0], []ast.Expr{r.partialValue(rows[0].Parts[0], sexp)})
		if len(rows) == 1 {
			return inherited
		}
		return r.orElse(inherited, r.tags(rows[1:], sexp))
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
		known, r.App(r.badTag(), r.source(), constants, sexp))
	return r.Match(sexp, append(r.cases(run, sexp), malformed, r.Case("_ -> $1", r.tags(rows[end:], sexp))))
}

// fieldsPerStep is how many fields are reached from one place in their list, which keeps
// the time for a long record linear.
const fieldsPerStep = 8

// record reads the record a from sexp, which starts with its constructor if it has one.
func (r *reader) record(a *derive.Alternative, sexp ast.Expr) ast.Expr {
	patterns, lists := r.Variables("fields", (len(a.Parts)+fieldsPerStep-1)/fieldsPerStep)
	names, values := make([]ast.Expr, len(a.Parts)), make([]ast.Expr, len(a.Parts))
	kinds := make([]byte, len(a.Parts))
	for i, s := range a.Parts {
		r.enterField(s)
		names[i] = r.text(s.Label)
		values[i], kinds[i] = r.field(s, lists[i/fieldsPerStep], r.number(i%fieldsPerStep))
	}
	r.universals = nil
	e := r.Construct(a, values)
	for i := len(lists) - 1; i > 0; i-- {
		e = r.Let(patterns[i], r.App(r.drop(), lists[i-1], r.number(fieldsPerStep)), e)
	}
	sorted := r.Expr("$1 $2 [$3...] $4 $5 $6", r.recordFields(a.Form == derive.InlineRecord),
		r.source(), names, string(kinds), extraFieldsAttr.Has(r.Context, a.Node), sexp)
	return r.Let(patterns[0], sorted, e)
}

// field reads the field of shape s, which has that index in fields. It also returns the
// field's letter for [reader.sortFields].
func (r *reader) field(s *derive.Shape, fields, index ast.Expr) (value ast.Expr, letter byte) {
	f := fieldToRead(r.Generator, s)
	switch f.kind {
	case boolField:
		return r.App(r.hasField(), fields, index), 'b'
	case optionField:
		return r.App(r.optionalField(), r.Closure(s.Args[0]), fields, index), 'o'
	case listField, arrayField:
		return r.App(r.readFieldWith(), r.sequenceReader(f.kind), r.Closure(s.Args[0]), fields, index), 'o'
	}
	value = r.fieldValue(s, fields, index)
	switch f.kind {
	case omitNil:
		return value, 'o'
	case withDefault:
		return r.Expr("if $1 then $2 else $3", r.App(r.hasField(), fields, index), value, f.payload), 'o'
	}
	return value, 'r'
}

// fieldValue reads the field of shape s, or () if it is absent.
func (r *reader) fieldValue(s *derive.Shape, fields, index ast.Expr) ast.Expr {
	switch functions := r.plainCall(s); len(functions) {
	case 1:
		return r.App(r.readField(), functions[0], fields, index)
	case 2:
		return r.App(r.readFieldWith(), functions[0], functions[1], fields, index)
	}
	return r.Apply(s, r.App(r.fieldSexp(), fields, index))
}
