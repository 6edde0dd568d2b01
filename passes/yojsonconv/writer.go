package yojsonconv

// This file derives yojson_of. A record is an object. A tuple is an array, and so is a
// constructor or a tag, with its name first.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

// A writer writes functions that make JSON.
type writer struct{ *conv.Writer }

func newWriter(g *derive.Generator) *writer {
	w := &writer{}
	w.Writer = format.NewWriter(g, w.json)
	return w
}

// json returns the JSON for x, of the shape s.
func (w *writer) json(s *derive.Shape, x ast.Expr) ast.Expr {
	switch {
	case w.IsOpaque(s), w.IsUniversal(s):
		return w.App(w.Constant("Ppx_yojson_conv_lib.Yojson_conv.yojson_of_opaque"), x)
	case s.Kind == derive.Wildcard, w.IsExistential(s):
		return w.Ignoring(x, w.tag("String", w.Text("_")))
	case s.Kind == derive.Arrow:
		return w.Ignoring(x, w.Constant("Ppx_yojson_conv_lib.Yojson_conv.yojson_of_fun Ppx_yojson_conv_lib.ignore"))
	case conv.IsAbstract(s):
		return w.Unreachable()
	case conv.IsConvertible(s):
		return w.Cases(s, x, w.alternative)
	}
	return w.Call(s, []ast.Expr{x})
}

// tag returns a case of Yojson's type, such as `List arg.
func (w *writer) tag(name string, arg ast.Expr) ast.Expr {
	return &ast.Variant{Meta: w.Meta(), Tag: name, Arg: arg}
}

func (w *writer) alternative(a *derive.Alternative, parts []ast.Expr) ast.Expr {
	switch a.Form {
	case derive.Inherit:
		return w.Apply(a.Parts[0], parts[0])
	case derive.Record:
		return w.object(a, parts)
	case derive.Tuple:
		return w.array(nil, w.ApplyAll(a, parts))
	}
	leave := w.EnterConstructor(a)
	defer leave()
	name := []ast.Expr{w.tag("String", w.Text(nameOf(w.Generator, a)))}
	if a.Form == derive.InlineRecord {
		return w.array(name, []ast.Expr{w.object(a, parts)})
	}
	if tuple := splicedTuple(a); tuple != nil {
		return w.Cases(tuple, parts[0], func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			return w.array(name, w.ApplyAll(a, parts))
		})
	}
	return w.array(name, w.ApplyAll(a, parts))
}

// array returns the array of the constants and then the elements.
func (w *writer) array(constants, elements []ast.Expr) ast.Expr {
	return w.LeftToRight(elements, func(elements []ast.Expr) ast.Expr {
		return w.tag("List", w.Expr("[$1...]", slices.Concat(constants, elements)))
	})
}

// object returns the object for the record a. Its fields are converted from the last to
// the first, as in ppx_yojson_conv.
func (w *writer) object(a *derive.Alternative, values []ast.Expr) ast.Expr {
	members := w.Constant("[]")
	for i, s := range slices.Backward(a.Parts) {
		w.EnterField(s)
		members = w.member(s, values[i], members)
	}
	w.LeaveFields()
	return w.tag("Assoc", members)
}

// member returns rest, after the member for the field x of shape s unless that is left out.
func (w *writer) member(s *derive.Shape, x, rest ast.Expr) ast.Expr {
	key := w.Text(keyOf(w.Generator, s))
	switch f := w.FieldToWrite(s); f.Kind {
	case conv.Required:
		return w.Expr("($1, $2) :: $3", key, w.Apply(s, x), rest)
	case conv.OptionField:
		return w.Expr("let rest = $1 in match $2 with None -> rest | Some x -> ($3, $4 x) :: rest",
			rest, x, key, w.Closure(s.Args[0]))
	case conv.DropByData:
		helper := w.Helper("member_unless_default", `fun key yojson_of default x rest ->
			let json = yojson_of x in
			if yojson_of default = json then rest else (key, json) :: rest`)
		return w.App(helper, key, w.Closure(s), w.DefaultOf(s), x, rest)
	default:
		return w.Expr("let rest = $1 in if $2 then rest else ($3, $4) :: rest",
			rest, w.IsDropped(f, s, x), key, w.Apply(s, x))
	}
}
