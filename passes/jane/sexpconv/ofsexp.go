package sexpconv

// This file derives of_sexp. The derived code handles only well-formed input: it picks
// a constructor by its name, and asks helpers for the parts. The helpers, which are in
// readhelpers.go, check the input and work out which error is due.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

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
		f = r.bindSource(f, fmt.Sprintf("%s line %d: %s", r.path(), t.Location().Start().Line().Number, printer.String(t)))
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
			case s.IsPrivate() || d.Private:
				total.Body, hasTags = g.Fun(all, g.FailPrivate()), false
			case hasTags:
				partial.Body = r.bindSource(g.Fun(all, r.partialValue(s, sexp)), source)
				call := g.App(r.userValue(partial.Name), append(functions, sexp)...)
				total.Body = r.bindSource(g.Fun(all, r.orNoMatch(call, sexp)), source)
			default:
				total.Body = r.bindSource(r.function(params, s, recursive), source)
			}
		}
		totals = append(totals, total)
		if hasTags {
			partials = append(partials, partial)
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
		return r.sequence(listField, s, sexp)
	case isNamed(s, "sexp_array", 1):
		return r.sequence(arrayField, s, sexp)
	case !hasSexpForm(s):
		return r.Call(s, []ast.Expr{sexp})
	}
	if _, isCall := sexp.(*ast.Apply); isCall {
		pattern, variable := r.Variable("sexp")
		return r.Let(pattern, sexp, r.value(s, variable))
	}
	switch t := s.Node.(type) {
	case *ast.TupleType:
		a := s.Alternatives[0]
		return r.parts(a, r.App(r.firstPart(), r.source(), r.number(len(a.Parts)), sexp), sexp, 0)
	case *ast.VariantType:
		return r.orNoMatch(r.tags(s.Alternatives, sexp), sexp)
	case *ast.TypeDecl:
		if t.Kind == ast.RecordKind {
			return r.record(s.Alternatives[0], sexp, r.App(r.recordItems(), r.source(), sexp))
		}
	}
	return r.variant(s.Alternatives, sexp)
}

// sequence reads the list or the array s with Sexplib0's function, whatever is in scope.
func (r *reader) sequence(kind fieldKind, s *derive.Shape, sexp ast.Expr) ast.Expr {
	if kind == listField {
		return r.App(r.Constant("Sexplib0.Sexp_conv.list_of_sexp"), r.Closure(s.Args[0]), sexp)
	}
	return r.App(r.Constant("Sexplib0.Sexp_conv.array_of_sexp"), r.Closure(s.Args[0]), sexp)
}

// parts reads the parts of a from left to right. First checks their number and gives the
// first of them, which has the index start in sexp.
func (r *reader) parts(a *derive.Alternative, first, sexp ast.Expr, start int) ast.Expr {
	values := make([]ast.Expr, len(a.Parts))
	for i, s := range a.Parts {
		part := first
		if i > 0 {
			part = r.App(r.nthPart(), sexp, r.number(start+i))
		}
		values[i] = r.Apply(s, part)
	}
	return r.inOrder(values, func(values []ast.Expr) ast.Expr { return r.Construct(a, values) })
}

// variant reads one of the constructors of an ordinary variant.
func (r *reader) variant(constructors []*derive.Alternative, sexp ast.Expr) ast.Expr {
	unknown := r.App(r.badConstructor(), r.source(), r.names(constructors), sexp)
	return r.choose(constructors, sexp, unknown)
}

// names returns the names of the constructors or tags, parted by spaces.
func (r *reader) names(alternatives []*derive.Alternative) ast.Expr {
	var names []string
	for _, a := range alternatives {
		if a.Form != derive.Inherit {
			names = append(names, a.Name)
		}
	}
	return r.text(strings.Join(names, " "))
}

// choose reads the one of the constructors or tags that sexp names, or else gives otherwise.
func (r *reader) choose(alternatives []*derive.Alternative, sexp, otherwise ast.Expr) ast.Expr {
	// A constructor may be written with a small first letter. A helper makes that a capital,
	// which halves the cases, unless the type has a constructor such as true.
	capitalize := !slices.ContainsFunc(alternatives, func(a *derive.Alternative) bool {
		return a.Form == derive.Tag || unicode.IsLower(rune(a.Name[0]))
	})
	var constants, others []*ast.Case
	for _, a := range alternatives {
		name := r.Pattern("$1", a.Name)
		if !capitalize && a.Form != derive.Tag && unicode.IsUpper(rune(a.Name[0])) {
			name = r.Pattern("$1 | $2", name, strings.ToLower(a.Name[:1])+a.Name[1:])
		}
		c := &ast.Case{Pattern: name, Body: r.arguments(a, sexp)}
		if len(a.Parts) == 0 {
			constants = append(constants, c)
		} else {
			others = append(others, c)
		}
	}
	e := otherwise
	if len(others) > 0 {
		e = r.Match(r.App(r.headName(capitalize), sexp), append(others, r.Case("_ -> $1", e)))
	}
	if len(constants) > 0 {
		e = r.Match(r.App(r.atomName(capitalize), sexp), append(constants, r.Case("_ -> $1", e)))
	}
	return e
}

// arguments reads the constructor or the tag a from sexp, which is known to name it.
func (r *reader) arguments(a *derive.Alternative, sexp ast.Expr) ast.Expr {
	if element := splicedElement(r.Generator, a); element != nil {
		list := r.App(r.Constant("Sexplib0.Sexp_conv.list_map"), r.Closure(element), r.App(r.allArguments(), sexp))
		return r.Construct(a, []ast.Expr{list})
	}
	switch {
	case len(a.Parts) == 0:
		return r.Construct(a, nil)
	case a.Form == derive.InlineRecord:
		return r.record(a, sexp, r.App(r.allArguments(), sexp))
	case a.Form == derive.Tag:
		return r.parts(a, r.App(r.tagArgument(), r.source(), sexp), sexp, 1)
	case len(a.Parts) == 1:
		return r.parts(a, r.App(r.onlyArgument(), r.source(), sexp), sexp, 1)
	}
	return r.parts(a, r.App(r.firstArgument(), r.source(), r.number(len(a.Parts)), sexp), sexp, 1)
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

// tags tries the rows of a polymorphic variant in order. The code is built from the last.
func (r *reader) tags(rows []*derive.Alternative, sexp ast.Expr) ast.Expr {
	isTag := func(a *derive.Alternative) bool { return a.Form == derive.Tag }
	firstTag := slices.IndexFunc(rows, isTag)
	var e ast.Expr
	if firstTag >= 0 {
		e = r.App(r.badTag(), r.source(), r.names(rows), sexp)
	}
	for end := len(rows); end > 0; {
		start := end - 1
		if a := rows[start]; isTag(a) {
			for start > 0 && isTag(rows[start-1]) {
				start--
			}
			if start == firstTag && end < len(rows) { // a list with no tag is this type's error, not the next's
				e = r.Sequence([]ast.Expr{r.App(r.checkTagged(), r.source(), sexp), e})
			}
			e = r.choose(rows[start:end], sexp, e)
		} else if inherited := r.Construct(a, []ast.Expr{r.partialValue(a.Parts[0], sexp)}); e == nil {
			e = inherited
		} else {
			e = r.orElse(inherited, e)
		}
		end = start
	}
	return e
}

// fieldsPerStep is how many fields are reached from one place in their list, which keeps
// the time for a long record linear.
const fieldsPerStep = 8

// record reads the record a from items, the fields that sexp has.
func (r *reader) record(a *derive.Alternative, sexp, items ast.Expr) ast.Expr {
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
	sorted := r.Expr("$1 $2 [$3...] $4 $5 $6 $7",
		r.sortFields(), r.source(), names, string(kinds), extraFieldsAttr.Has(r.Context, a.Node), sexp, items)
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
	}
	sexp := r.App(r.fieldValue(), fields, index)
	switch f.kind {
	case listField, arrayField:
		return r.sequence(f.kind, s, sexp), 'o'
	case omitNil:
		return r.Apply(s, sexp), 'o'
	case withDefault:
		return r.Expr("if $1 then $2 else $3", r.App(r.hasField(), fields, index), r.Apply(s, sexp), f.payload), 'o'
	}
	return r.Apply(s, sexp), 'r'
}
