package sexpconv

// This file derives sexp_of. Each field and each constructor is one call to a helper that
// the file has once, where building its lists in place would cost the compiler far more.
// Helpers get a name as an atom, which is a constant and so is not allocated at each call.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

// SexpOf returns the function that turns a value of type t into an S-expression, as
// [%sexp_of: t] does. It reports what is wrong with t to c.
func SexpOf(c *mapper.Context, t ast.Type) ast.Expr {
	return newWriter(derive.NewInline(c, "sexp_of")).Inline(t)
}

// A writer writes functions that make S-expressions.
type writer struct{ *conv.Writer }

func newWriter(g *derive.Generator) *writer {
	w := &writer{}
	w.Writer = format.NewWriter(g, w.sexp)
	return w
}

func deriveSexpOf(g *derive.Generator) {
	if g.Request.Extension != nil {
		newWriter(g).registerException(g.Request.Extension)
	} else {
		newWriter(g).DefineAll()
	}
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
		body := w.constructor(a, derive.Place(w.Context)+"."+a.Name, parts)
		w.EmitItems(w.Items(`let () =
			Sexplib0.Sexp_conv.Exn_converter.add [%extension_constructor $1] (function $2 -> $3 | _ -> $4)`,
			&ast.Construct{Meta: w.Meta(), Path: a.Path}, pattern, body, w.Unreachable())...)
	}
}

// sexp returns the S-expression for x, of the shape s.
func (w *writer) sexp(s *derive.Shape, x ast.Expr) ast.Expr {
	switch {
	case w.IsOpaque(s), w.IsUniversal(s):
		return w.App(w.Constant("Sexplib0.Sexp_conv.sexp_of_opaque"), x)
	case s.Kind == derive.Wildcard, w.IsExistential(s):
		return w.Ignoring(x, w.atom("_"))
	case s.Kind == derive.Arrow:
		return w.Ignoring(x, w.Constant("Sexplib0.Sexp_conv.sexp_of_fun Sexplib0.Sexp_conv.ignore"))
	case conv.IsAbstract(s):
		return w.Unreachable() // a type with no definition has no values
	case conv.IsLabelledTuple(s):
		return w.Cases(s, x, w.labelledTuple)
	case conv.IsConvertible(s):
		return w.Cases(s, x, w.alternative)
	}
	return w.Call(s, []ast.Expr{x})
}

func (w *writer) alternative(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	switch a.Form {
	case derive.Inherit:
		return w.Apply(a.Parts[0], parts[0])
	case derive.Record:
		return w.list(w.fields(a, parts))
	case derive.Tuple:
		return w.LeftToRight(w.ApplyAll(a, parts), func(sexps []ast.Expr) ast.Expr {
			return w.list(w.Expr("[$1...]", sexps))
		})
	}
	return w.constructor(a, a.Name, parts)
}

// constructor returns the S-expression for a constructor or a tag, written as name.
func (w *writer) constructor(a *derive.Alternative, name string, parts []ast.Expr) ast.Expr {
	leave := w.EnterConstructor(a)
	defer leave()
	if element := splicedElement(&w.Converter, a); element != nil {
		return w.tagged(name, w.App(w.Constant("Sexplib0.Sexp_conv.list_map"), w.Closure(element), parts[0]))
	}
	if a.Form == derive.InlineRecord {
		return w.tagged(name, w.fields(a, parts))
	}
	return w.LeftToRight(w.ApplyAll(a, parts), func(sexps []ast.Expr) ast.Expr {
		switch len(sexps) {
		case 0:
			return w.atom(name)
		case 1:
			tagged := w.Helper("tagged1", "fun name a -> Sexplib0.Sexp.List [name; a]")
			return w.App(tagged, w.atom(name), sexps[0])
		case 2:
			tagged := w.Helper("tagged2", "fun name a b -> Sexplib0.Sexp.List [name; a; b]")
			return w.App(tagged, w.atom(name), sexps[0], sexps[1])
		}
		return w.tagged(name, w.Expr("[$1...]", sexps))
	})
}

func (w *writer) atom(text string) ast.Expr { return w.Expr("Sexplib0.Sexp.Atom $1", text) }

func (w *writer) list(sexps ast.Expr) ast.Expr { return w.Expr("Sexplib0.Sexp.List $1", sexps) }

func (w *writer) tagged(name string, sexps ast.Expr) ast.Expr {
	tagged := w.Helper("tagged", "fun name sexps -> Sexplib0.Sexp.List (name :: sexps)")
	return w.App(tagged, w.atom(name), sexps)
}

// fields returns the list of S-expressions for the fields of a record. Two in a row that are
// always written share a call.
func (w *writer) fields(a *derive.Alternative, values []ast.Expr) ast.Expr {
	sexps := w.Constant("[]")
	var waiting []ast.Expr // the names and S-expressions of the fields that go before sexps
	flush := func() {
		switch len(waiting) {
		case 2:
			sexps = w.App(w.addField(), append(waiting, sexps)...)
		case 4:
			addTwo := w.Helper("two_fields",
				"fun name1 a name2 b rest -> Sexplib0.Sexp.List [name1; a] :: Sexplib0.Sexp.List [name2; b] :: rest")
			sexps = w.App(addTwo, append(waiting, sexps)...)
		}
		waiting = nil
	}
	for i, s := range slices.Backward(a.Parts) {
		w.EnterField(s)
		f := w.FieldToWrite(s)
		if f.Kind != conv.Required || len(waiting) == 4 {
			flush()
		}
		if f.Kind == conv.Required {
			waiting = append([]ast.Expr{w.atom(s.Label), w.Apply(s, values[i])}, waiting...)
		} else {
			sexps = w.optionalField(f, s, values[i], sexps)
		}
	}
	flush()
	w.LeaveFields()
	return sexps
}

// addField returns the helper that puts a field before others.
func (w *writer) addField() ast.Expr {
	return w.Helper("field", "fun name sexp rest -> Sexplib0.Sexp.List [name; sexp] :: rest")
}

// optionalField returns rest, after the S-expression for the field x of shape s unless f leaves that out.
func (w *writer) optionalField(f conv.Field, s *derive.Shape, x, rest ast.Expr) ast.Expr {
	name, add := w.atom(s.Label), w.addField()
	switch f.Kind {
	case conv.BoolField:
		helper := w.Helper("bool_field",
			"fun name x rest -> if x then Sexplib0.Sexp.List [name] :: rest else rest")
		return w.App(helper, name, x, rest)
	case conv.OptionField:
		helper := w.Helper("option_field",
			"fun name sexp_of x rest -> match x with None -> rest | Some x -> $1 name (sexp_of x) rest", add)
		return w.App(helper, name, w.Closure(s.Args[0]), x, rest)
	case conv.ListField:
		helper := w.Helper("list_field",
			"fun name all one x rest -> match x with [] -> rest | _ -> $1 name (all one x) rest", add)
		return w.App(helper, name, w.UserValue("sexp_of_list"), w.Closure(s.Args[0]), x, rest)
	case conv.ArrayField:
		helper := w.Helper("array_field",
			"fun name all one x rest -> match x with [||] -> rest | _ -> $1 name (all one x) rest", add)
		return w.App(helper, name, w.UserValue("sexp_of_array"), w.Closure(s.Args[0]), x, rest)
	case conv.OmitNil:
		helper := w.Helper("field_unless_nil",
			"fun name sexp rest -> match sexp with Sexplib0.Sexp.List [] -> rest | _ -> $1 name sexp rest", add)
		return w.App(helper, name, w.Apply(s, x), rest)
	case conv.DropByData:
		helper := w.Helper("field_unless_default",
			"fun name sexp_of default x rest -> let sexp = sexp_of x in "+
				"if sexp_of default = sexp then rest else $1 name sexp rest", add)
		return w.App(helper, name, w.Closure(s), w.DefaultOf(s), x, rest)
	default:
		helper := w.Helper("field_unless",
			"fun dropped name sexp_of x rest -> if dropped then rest else $1 name (sexp_of x) rest", add)
		return w.App(helper, w.IsDropped(f, s, x), name, w.Closure(s), x, rest)
	}
}
