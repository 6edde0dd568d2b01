package quickcheck

// This file defines the values for a group of types.
//
// Generators are not functions, so let rec cannot tie them together. In a recursive group,
// a type with parameters gets a function whose result is delayed by of_lazy. A type with
// none gets a lazy value under a fresh name, and each body that uses it binds its real
// name to of_lazy of that.

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

func (w *writer) define(r role) {
	if !w.InSignature && w.IsRecursive() {
		w.defineRecursive(r)
		return
	}
	w.MarkUsed()
	var values []derive.Value
	for _, d := range w.Request.Decls {
		v := derive.Value{Name: r.name(d.Name.Text), Decl: d, Type: w.typeOf(r, d)}
		if !w.InSignature {
			params, s := w.enter(r, d)
			v.Body = w.Fun(params, w.value(r, s))
			if !needsAnnotation(r, s) {
				v.Type = nil
			}
		}
		values = append(values, v)
	}
	w.Emit(false, values...)
}

// needsAnnotation reports whether the value for s might otherwise get another type's
// constructors, or a row that cannot be generalised.
func needsAnnotation(r role, s *derive.Shape) bool {
	if _, isRow := s.Node.(*ast.VariantType); isRow {
		return r != generator // a generator of tags stays open, so that it can serve a wider type
	}
	if s.Kind == derive.Private {
		return false
	}
	for range ast.All[*ast.VariantType](s.Node) {
		return true
	}
	return s.Kind == derive.Composite
}

// enter makes d the type at hand. It returns the variables for its parameters, and its shape.
func (w *writer) enter(r role, d *ast.TypeDecl) ([]ast.Pattern, *derive.Shape) {
	params, _ := w.BindParams(d)
	w.paramRoles = map[string]role{}
	for _, p := range d.Params {
		w.paramRoles[derive.VariableName(p.Type)] = r.forParam(p)
	}
	return params, w.ReadDecl(d)
}

func (w *writer) typeOf(r role, d *ast.TypeDecl) ast.Type {
	instance := w.Instance(d, "")
	t := w.Type("$1 $2", instance, w.library(r, "t"))
	for i, p := range slices.Backward(d.Params) {
		t = w.Type("$1 $2 -> $3", instance.Args[i], w.library(r.forParam(p), "t"), t)
	}
	return t
}

func (w *writer) defineRecursive(r role) {
	ofLazy := w.library(r, "of_lazy")
	lazies := map[string]ast.Name{}
	for _, d := range w.Request.Decls {
		if len(d.Params) == 0 {
			lazies[r.name(d.Name.Text)] = w.Fresh(r.String())
		}
	}
	var inner, outer []derive.Value
	for _, d := range w.Request.Decls {
		name := r.name(d.Name.Text)
		params, s := w.enter(r, d)
		delayed := w.Expr("lazy $1", w.bindLazies(w.value(r, s), lazies, ofLazy))
		if lazy, ok := lazies[name]; ok {
			t := w.Type("$1 lazy_t", w.typeOf(r, d))
			inner = append(inner, derive.Value{Name: lazy.Text, Decl: d, Type: t, Body: delayed})
			outer = append(outer, derive.Value{Name: name, Decl: d, Body: w.Expr("$1 $2", ofLazy, lazy)})
			continue
		}
		body := w.Fun(params, w.Expr("$1 $2", ofLazy, delayed))
		inner = append(inner, derive.Value{Name: name, Decl: d, Type: w.typeOf(r, d), Body: body})
		outer = append(outer, derive.Value{Name: name, Decl: d, Body: w.Expr("$1", w.Name(name))})
	}
	hidden, _ := w.Collect(func() { w.Emit(true, inner...) })
	w.EmitItems(w.Items("open struct $1... end", hidden)...)
	w.Emit(false, outer...)
}

// bindLazies binds around body the names of the lazy values that it may use. The user's
// code in it can hold an extension, which may come to use any of them.
func (w *writer) bindLazies(body ast.Expr, lazies map[string]ast.Name, ofLazy ast.Path) ast.Expr {
	used := map[string]bool{}
	for ident := range ast.All[*ast.Ident](body) {
		used[ident.Path.Name] = true
	}
	hasExtension := false
	for range ast.All[*ast.ExtensionExpr](body) {
		hasExtension = true
	}
	for _, name := range slices.Sorted(maps.Keys(lazies)) {
		if used[name] || hasExtension {
			pattern, _ := w.Named(w.Name(name))
			body = w.Let(pattern, w.Expr("$1 $2", ofLazy, lazies[name]), body)
		}
	}
	return body
}
