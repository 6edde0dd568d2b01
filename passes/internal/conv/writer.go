package conv

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/compare"
)

// A Writer writes the functions that turn values into data, such as sexp_of_t.
type Writer struct {
	Converter
	result ast.Type // that the constructor at hand states, if it does
}

// NewWriter returns a writer for which code gives the data for x, of the shape s.
func (f *Format) NewWriter(g *derive.Generator, code func(s *derive.Shape, x ast.Expr) ast.Expr) *Writer {
	g.Function = &derive.Function{
		Name:      derive.Around(f.Name+"_of_", ""),
		Args:      []string{"x"},
		Inputs:    1,
		Signature: f.WriterType,
		Code:      func(_ *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr { return code(s, args[0]) },
		GADTs:     true,
		Functors:  true,
	}
	return &Writer{Converter: Converter{Generator: g, Format: f}}
}

// WriterType is the [derive.Signature] of writers.
func (f *Format) WriterType(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type("$1 -> "+f.Type, t)
}

// Inline returns the function for t, as [%sexp_of: t] does.
func (w *Writer) Inline(t ast.Type) ast.Expr { return w.quiet(w.function(nil, w.Read(t), false)) }

// DefineAll defines the writers of the group.
func (w *Writer) DefineAll() {
	recursive := w.IsRecursive()
	var values []derive.Value
	for _, d := range w.Request.Decls {
		params, _ := w.BindParams(d)
		v := derive.Value{Name: w.Function.Name(d.Name.Text), Decl: d, Type: w.TypeOf(d, w.Function.Signature)}
		if !w.InSignature {
			v.Body = w.function(params, w.ReadDecl(d), recursive)
		}
		values = append(values, v)
	}
	w.Emit(recursive, values...)
}

// EnterConstructor makes a the one at hand until leave is called, unless it is only a tag.
func (w *Writer) EnterConstructor(a *derive.Alternative) (leave func()) {
	outer := w.result
	if k, ok := a.Node.(*ast.ConstructorDecl); ok {
		w.result = k.Result
	}
	return func() { w.result = outer }
}

// IsExistential reports whether s is a variable that the constructor at hand hides.
func (w *Writer) IsExistential(s *derive.Shape) bool {
	return s.Kind == derive.Variable && s.Param == nil && w.result != nil &&
		!slices.Contains(derive.FreeVariables(w.result), s.Name)
}

// Ignoring returns data, which does not depend on x. If x is a field, it is still read, or
// OCaml would warn that it is unused.
func (w *Writer) Ignoring(x, data ast.Expr) ast.Expr {
	if _, isField := x.(*ast.Field); isField {
		return w.Expr("let _ = $1 in $2", x, data)
	}
	return data
}

// ApplyAll returns the data for each of the parts of a.
func (w *Writer) ApplyAll(a *derive.Alternative, parts []ast.Expr) []ast.Expr {
	data := make([]ast.Expr, len(parts))
	for i, part := range parts {
		data[i] = w.Apply(a.Parts[i], part)
	}
	return data
}

// IsDropped returns the test of whether the field x, of shape s, is left out. It is for the
// kinds from [DropIf] to [DropByEqual].
func (w *Writer) IsDropped(f Field, s *derive.Shape, x ast.Expr) ast.Expr {
	t := s.Node.(ast.Type)
	known := w.Erase(t) // lets the user's function use constructors and fields that are not in scope
	if w.Request.NonRec && w.MentionsGroup(known) {
		known = w.Type("_")
	}
	switch {
	case f.Kind == DropIf:
		return w.Expr("($1 : $2 -> _) $3", f.Payload, known, x)
	case f.Payload != nil:
		return w.Expr("($1 : $2 -> $2 -> _) $3 $4", f.Payload, known, w.DefaultOf(s), x)
	case f.Kind == DropDefault:
		w.At(s.Field).Warn(fmt.Sprintf("[@%[1]s] needs an equality: give a function, as in "+
			"[@%[1]s Poly.equal], or write [@%[1]s.compare], .equal or .%[2]s.", f.attr, w.Format.Name))
		return w.Expr("$1 = $2", w.DefaultOf(s), x)
	case len(derive.FreeVariables(t)) > 0 || s.Recurs && !w.Request.NonRec:
		return w.Fail(s.Field, "a field with [@"+f.attr+"] whose type has a variable or is being defined",
			fmt.Sprintf("Use [@%s f] or [@%s].", shortName(w.Format.DropIf.Name), shortName(w.Format.DropByData.Name)))
	}
	return w.App(w.equality(f.Kind, TypeNode(s).(ast.Type)), w.DefaultOf(s), x)
}

// equality returns the function that tells whether two values of type t are the same.
func (w *Writer) equality(kind FieldKind, t ast.Type) ast.Expr {
	if kind == DropByCompare {
		return compare.EqualByCompare(w.Context, t)
	}
	return compare.Equal(w.Context, t)
}

// DefaultOf returns the default of the field of shape s, which must have one.
func (w *Writer) DefaultOf(s *derive.Shape) ast.Expr {
	e, ok := w.Format.Default.Get(w.Context, s.Field)
	if !ok {
		return w.Fail(s.Field, "a field that has no default to drop", "Give it one, as in [@default 0].")
	}
	return w.Typed(e, s)
}
