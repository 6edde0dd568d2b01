package sexpconv

// This file derives sexp_of. Each field and each constructor is one call to a helper that
// the file has once, where building its lists in place would cost the compiler far more.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/compare"
)

// SexpOf returns the function that turns a value of type t into an S-expression, as
// [%sexp_of: t] does. It reports what is wrong with t to c.
func SexpOf(c *mapper.Context, t ast.Type) ast.Expr {
	w := newWriter(derive.NewInline(c, "sexp_of"))
	return w.quiet(w.function(nil, w.Read(t), false))
}

func sexpOfType(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type("$1 -> Sexplib0.Sexp.t", t)
}

// A writer writes functions that make S-expressions.
type writer struct {
	converter
	result ast.Type // that the constructor at hand states, if it does
}

func newWriter(g *derive.Generator) *writer {
	w := &writer{converter: converter{Generator: g}}
	g.Function = &derive.Function{
		Name:      derive.Around("sexp_of_", ""),
		Args:      []string{"x"},
		Inputs:    1,
		Signature: sexpOfType,
		Code:      func(_ *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr { return w.sexp(s, args[0]) },
		GADTs:     true,
		Functors:  true,
	}
	return w
}

func deriveSexpOf(g *derive.Generator) {
	w := newWriter(g)
	if g.Request.Extension != nil {
		w.registerException(g.Request.Extension)
		return
	}
	recursive := g.IsRecursive()
	var values []derive.Value
	for _, d := range g.Request.Decls {
		params, _ := g.BindParams(d)
		v := derive.Value{Name: g.Function.Name(d.Name.Text), Decl: d, Type: g.TypeOf(d, sexpOfType)}
		if !g.InSignature {
			v.Body = w.function(params, g.ReadDecl(d), recursive)
		}
		values = append(values, v)
	}
	g.Emit(recursive, values...)
}

// registerException tells sexp_of_exn how to write the exception that x defines.
func (w *writer) registerException(x *ast.TypeExtension) {
	if !x.Path.Is("exn") {
		w.Fail(x, "an extension of the type "+x.Path.String(), "Write the function by hand.")
		return
	}
	if w.InSignature {
		return
	}
	for _, k := range x.Constructors {
		if k.Rebind != nil {
			w.Fail(k, "an exception that renames another", "Derive it where the exception is defined.")
		}
	}
	for _, a := range w.ReadDecl(derive.ExtensionDecl(x)).Alternatives {
		pattern, parts := w.Destruct(a, "x")
		a.Node = ast.WithAttrs(a.Node, x.Attrs) // an exception's attributes follow its whole definition
		body := w.constructor(a, w.path()+"."+a.Name, parts)
		w.EmitItems(w.Items(`let () =
			Sexplib0.Sexp_conv.Exn_converter.add [%extension_constructor $1] (function $2 -> $3 | _ -> $4)`,
			&ast.Construct{Meta: w.Meta(), Path: a.Path}, pattern, body, w.unreachable())...)
	}
}

// sexp returns the S-expression for x, of the shape s.
func (w *writer) sexp(s *derive.Shape, x ast.Expr) ast.Expr {
	_, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case isOpaque(w.Generator, s), s.Kind == derive.Variable && w.isUniversal(s):
		return w.App(w.Constant("Sexplib0.Sexp_conv.sexp_of_opaque"), x)
	case s.Kind == derive.Wildcard, w.isExistential(s):
		return w.atom("_")
	case s.Kind == derive.Arrow:
		return w.Constant("Sexplib0.Sexp_conv.sexp_of_fun Sexplib0.Sexp_conv.ignore")
	case s.Kind == derive.Other && isDecl:
		return w.unreachable() // a type with no definition has no values
	case hasSexpForm(s):
		return w.Cases(s, x, w.alternative)
	}
	return w.Call(s, []ast.Expr{x})
}

// isExistential reports whether s is a variable that the constructor at hand hides.
func (w *writer) isExistential(s *derive.Shape) bool {
	return s.Kind == derive.Variable && s.Param == nil && w.result != nil &&
		!slices.Contains(derive.FreeVariables(w.result), s.Name)
}

func (w *writer) alternative(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	switch a.Form {
	case derive.Inherit:
		return w.Apply(a.Parts[0], parts[0])
	case derive.Record:
		return w.list(w.fields(a, parts))
	case derive.Tuple:
		return w.inOrder(w.sexps(a, parts), func(sexps []ast.Expr) ast.Expr { return w.list(w.Expr("[$1...]", sexps)) })
	}
	return w.constructor(a, a.Name, parts)
}

// constructor returns the S-expression for a constructor or a tag, written as name.
func (w *writer) constructor(a *derive.Alternative, name string, parts []ast.Expr) ast.Expr {
	if k, ok := a.Node.(*ast.ConstructorDecl); ok {
		w.result = k.Result
		defer func() { w.result = nil }()
	}
	if element := splicedElement(w.Generator, a); element != nil {
		return w.tagged(name, w.App(w.Constant("Sexplib0.Sexp_conv.list_map"), w.Closure(element), parts[0]))
	}
	if a.Form == derive.InlineRecord {
		return w.tagged(name, w.fields(a, parts))
	}
	return w.inOrder(w.sexps(a, parts), func(sexps []ast.Expr) ast.Expr {
		switch len(sexps) {
		case 0:
			return w.atom(name)
		case 1:
			tagged := w.Helper("tagged1", "fun name a -> Sexplib0.Sexp.List [Sexplib0.Sexp.Atom name; a]")
			return w.App(tagged, w.text(name), sexps[0])
		case 2:
			tagged := w.Helper("tagged2", "fun name a b -> Sexplib0.Sexp.List [Sexplib0.Sexp.Atom name; a; b]")
			return w.App(tagged, w.text(name), sexps[0], sexps[1])
		}
		return w.tagged(name, w.Expr("[$1...]", sexps))
	})
}

func (w *writer) sexps(a *derive.Alternative, parts []ast.Expr) []ast.Expr {
	sexps := make([]ast.Expr, len(parts))
	for i, part := range parts {
		sexps[i] = w.Apply(a.Parts[i], part)
	}
	return sexps
}

// unreachable returns assert false as written, which has any type even if false is redefined.
func (w *writer) unreachable() ast.Expr { return w.Verbatim().Expr("assert false") }

func (w *writer) atom(text string) ast.Expr { return w.Expr("Sexplib0.Sexp.Atom $1", text) }

func (w *writer) list(sexps ast.Expr) ast.Expr { return w.Expr("Sexplib0.Sexp.List $1", sexps) }

func (w *writer) tagged(name string, sexps ast.Expr) ast.Expr {
	tagged := w.Helper("tagged", "fun name sexps -> Sexplib0.Sexp.List (Sexplib0.Sexp.Atom name :: sexps)")
	return w.App(tagged, w.text(name), sexps)
}

// fields returns the list of S-expressions for the fields of a record.
func (w *writer) fields(a *derive.Alternative, values []ast.Expr) ast.Expr {
	sexps := w.Constant("[]")
	for i, s := range slices.Backward(a.Parts) {
		w.enterField(s)
		sexps = w.field(s, values[i], sexps)
	}
	w.universals = nil
	return sexps
}

// field returns rest, after the S-expression for the field x of shape s unless that is left out.
func (w *writer) field(s *derive.Shape, x, rest ast.Expr) ast.Expr {
	name := w.text(s.Label)
	add := w.Helper("field", "fun name sexp rest -> Sexplib0.Sexp.List [Sexplib0.Sexp.Atom name; sexp] :: rest")
	switch f := fieldToWrite(w.Generator, s); f.kind {
	case required:
		return w.App(add, name, w.Apply(s, x), rest)
	case boolField:
		helper := w.Helper("bool_field",
			"fun name x rest -> if x then Sexplib0.Sexp.List [Sexplib0.Sexp.Atom name] :: rest else rest")
		return w.App(helper, name, x, rest)
	case optionField:
		helper := w.Helper("option_field",
			"fun name sexp_of x rest -> match x with None -> rest | Some x -> $1 name (sexp_of x) rest", add)
		return w.App(helper, name, w.Closure(s.Args[0]), x, rest)
	case listField:
		helper := w.Helper("list_field",
			"fun name all one x rest -> match x with [] -> rest | _ -> $1 name (all one x) rest", add)
		return w.App(helper, name, w.userValue("sexp_of_list"), w.Closure(s.Args[0]), x, rest)
	case arrayField:
		helper := w.Helper("array_field",
			"fun name all one x rest -> match x with [||] -> rest | _ -> $1 name (all one x) rest", add)
		return w.App(helper, name, w.userValue("sexp_of_array"), w.Closure(s.Args[0]), x, rest)
	case omitNil:
		helper := w.Helper("field_unless_nil",
			"fun name sexp rest -> match sexp with Sexplib0.Sexp.List [] -> rest | _ -> $1 name sexp rest", add)
		return w.App(helper, name, w.Apply(s, x), rest)
	case dropBySexp:
		helper := w.Helper("field_unless_default",
			"fun name sexp_of default x rest -> let sexp = sexp_of x in "+
				"if sexp_of default = sexp then rest else $1 name sexp rest", add)
		return w.App(helper, name, w.Closure(s), w.defaultOf(s), x, rest)
	default:
		helper := w.Helper("field_unless",
			"fun dropped name sexp_of x rest -> if dropped then rest else $1 name (sexp_of x) rest", add)
		return w.App(helper, w.isDropped(f, s, x), name, w.Closure(s), x, rest)
	}
}

// isDropped returns the test of whether the field x, of shape s, is left out.
func (w *writer) isDropped(f field, s *derive.Shape, x ast.Expr) ast.Expr {
	t := s.Node.(ast.Type)
	known := w.Erase(t) // lets the user's function use constructors and fields that are not in scope
	if w.Request.NonRec && w.MentionsGroup(known) {
		known = w.Type("_")
	}
	switch {
	case f.kind == dropIf:
		return w.Expr("($1 : $2 -> _) $3", f.payload, known, x)
	case f.payload != nil:
		return w.Expr("($1 : $2 -> $2 -> _) $3 $4", f.payload, known, w.defaultOf(s), x)
	case f.kind == dropDefault:
		w.At(s.Field).Warn("[@sexp_drop_default] needs an equality: give a function, as in " +
			"[@sexp_drop_default Poly.equal], or write [@sexp_drop_default.compare], .equal or .sexp.")
		return w.App(w.Constant("Sexplib0.Sexp_conv.( = )"), w.defaultOf(s), x)
	case len(derive.FreeVariables(t)) > 0 || s.Recurs && !w.Request.NonRec:
		return w.Fail(s.Field, "a field with [@"+f.attr+"] whose type has a variable or is being defined",
			"Use [@sexp_drop_if f] or [@sexp_drop_default.sexp].")
	}
	return w.App(w.equality(f.kind, typeNode(s).(ast.Type)), w.defaultOf(s), x)
}

// equality returns the function that tells whether two values of type t are the same.
func (w *writer) equality(kind fieldKind, t ast.Type) ast.Expr {
	if kind == dropByCompare {
		return compare.EqualByCompare(w.Context, t)
	}
	return compare.Equal(w.Context, t)
}

// defaultOf returns the default of the field of shape s, which must have one.
func (w *writer) defaultOf(s *derive.Shape) ast.Expr {
	e, ok := defaultAttr.Get(w.Context, s.Field)
	if !ok {
		return w.Fail(s.Field, "a field that has no default to drop", "Give it one, as in [@default 0].")
	}
	return w.Typed(e, s)
}
