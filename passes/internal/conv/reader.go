package conv

// A polymorphic variant has two readers. The partial one raises No_variant_match for a tag
// that it does not know, so that a type that inherits the tags can try others. The total
// one makes an error of that.

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/quoted"
)

// A Reader writes the functions that turn data into values, such as t_of_sexp.
type Reader struct {
	Converter
	tags func(rows []*derive.Alternative, data ast.Expr) ast.Expr

	// The variable for the type's name in messages; nil until it is used.
	sourcePattern ast.Pattern
	sourceValue   ast.Expr
}

// NewReader returns a reader for which value gives the code that reads any shape, and tags
// the code that reads a polymorphic variant or raises No_variant_match.
func (f *Format) NewReader(g *derive.Generator, value func(s *derive.Shape, data ast.Expr) ast.Expr,
	tags func(rows []*derive.Alternative, data ast.Expr) ast.Expr) *Reader {
	g.Function = &derive.Function{
		Name:      derive.Around("", "_of_"+f.Name),
		Args:      []string{f.Name},
		Signature: f.ReaderType,
		Code:      func(_ *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr { return value(s, args[0]) },
		Functors:  true,
	}
	return &Reader{Converter: Converter{Generator: g, Format: f}, tags: tags}
}

// ReaderType is the [derive.Signature] of readers.
func (f *Format) ReaderType(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type(f.Type+" -> $1", t)
}

func (r *Reader) partialName(typeName string) string { return "__" + r.Function.Name(typeName) + "__" }

// Inline returns the function for t, as [%of_sexp: t] does.
func (r *Reader) Inline(t ast.Type) ast.Expr {
	f := r.function(nil, r.Read(t), false)
	if r.sourcePattern != nil {
		line := t.Location().Start().Line().Number
		f = r.bindSource(f, fmt.Sprintf("%s line %d: %s", derive.Place(r.Context), line, quoted.Type(t)))
	}
	return r.quiet(f)
}

// DefineAll defines the readers of the group. Poly says that its types are polymorphic
// variants, even where their definitions do not show it.
func (r *Reader) DefineAll(poly bool) {
	recursive := r.IsRecursive() || len(r.Request.Decls) > 1 && !r.Request.NonRec
	var partials, totals []derive.Value
	for _, d := range r.Request.Decls {
		params, functions := r.BindParams(d)
		total := derive.Value{Name: r.Function.Name(d.Name.Text), Decl: d, Type: r.TypeOf(d, r.Function.Signature)}
		partial := derive.Value{Name: r.partialName(d.Name.Text), Decl: d, Type: total.Type}
		hasTags := r.hasTags(d, poly)
		if !r.InSignature {
			s, source := r.ReadDecl(d), r.QualifiedName(d)
			r.CheckExtraFields(s)
			pattern, data := r.Variable(r.Format.Name)
			switch all := append(slices.Clip(params), pattern); {
			case d.Private:
				total.Body, hasTags = r.Fun(all, r.FailPrivate()), false
			case hasTags:
				partial.Body = r.bindSource(r.Fun(all, r.PartialValue(s, data)), source)
				call := r.App(r.UserValue(partial.Name), append(functions, data)...)
				total.Body = r.bindSource(r.Fun(all, r.OrNoMatch(call, data)), source)
			default:
				total.Body = r.bindSource(r.function(params, s, recursive), source)
			}
		}
		switch {
		case r.InSignature && hasTags:
			r.Emit(false, total, partial)
		case r.InSignature:
			r.Emit(false, total)
		case hasTags:
			partials, totals = append(partials, partial), append(totals, total)
		default:
			totals = append(totals, total)
		}
	}
	if recursive {
		r.Emit(true, append(partials, totals...)...)
		return
	}
	r.Emit(false, partials...)
	r.Emit(false, totals...)
}

// hasTags reports whether d is to be taken for a polymorphic variant.
func (r *Reader) hasTags(d *ast.TypeDecl, poly bool) bool {
	if definesTags(r.Generator, d) {
		return true
	}
	if poly && !r.mayHaveTags(d) {
		r.Fail(d, "the type "+d.Name.Text+", which is not a polymorphic variant",
			fmt.Sprintf("Derive %[1]s or of_%[1]s instead.", r.Format.Name))
		return false
	}
	return poly
}

// mayHaveTags reports whether d may stand for a polymorphic variant that is written elsewhere.
func (r *Reader) mayHaveTags(d *ast.TypeDecl) bool {
	if d.Kind != ast.AbstractKind {
		return false
	}
	if d.Manifest == nil {
		return r.InSignature
	}
	_, isNamed := r.Read(d.Manifest).Node.(*ast.NamedType)
	return isNamed
}

// Source returns the variable that holds the type's name for messages.
func (r *Reader) Source() ast.Expr {
	if r.sourcePattern == nil {
		r.sourcePattern, r.sourceValue = r.Variable("source")
	}
	return r.sourceValue
}

// bindSource gives that variable its value in the function f, if f uses it.
func (r *Reader) bindSource(f ast.Expr, name string) ast.Expr {
	if r.sourcePattern == nil {
		return f
	}
	bound := ast.Clone(f.(*ast.Function))
	bound.Body = r.Let(r.sourcePattern, r.Text(name), bound.Body)
	r.sourcePattern = nil
	return bound
}

// Parts returns a variable for the data of each part of a, and the code that reads a from
// them, from left to right.
func (r *Reader) Parts(a *derive.Alternative) ([]ast.Pattern, ast.Expr) {
	patterns, values := r.Variables(r.Format.Name, len(a.Parts))
	for i, s := range a.Parts {
		values[i] = r.Apply(s, values[i])
	}
	return patterns, r.LeftToRight(values, func(values []ast.Expr) ast.Expr { return r.Construct(a, values) })
}

// PartialValue reads the polymorphic variant s, and raises No_variant_match for an unknown tag.
func (r *Reader) PartialValue(s *derive.Shape, data ast.Expr) ast.Expr {
	switch {
	case r.IsOpaque(s):
	case s.Kind == derive.Named:
		return r.CallWith(s, r.ValueFor(*s.Path, r.partialName), []ast.Expr{data})
	case IsConvertible(s):
		return r.tags(s.Alternatives, data)
	}
	return r.Apply(s, data)
}

// OrNoMatch makes an error of the No_variant_match that e may raise.
func (r *Reader) OrNoMatch(e, data ast.Expr) ast.Expr {
	return r.OrElse(e, r.App(r.Constant(r.Format.Errors+".no_matching_variant_found"), r.Source(), data))
}

// OrElse goes on with otherwise if e raises No_variant_match.
func (r *Reader) OrElse(e, otherwise ast.Expr) ast.Expr {
	return r.Expr("try $1 with "+r.Format.Errors+".No_variant_match -> $2", e, otherwise)
}
