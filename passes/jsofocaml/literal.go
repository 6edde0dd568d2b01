package jsofocaml

import (
	"slices"

	"github.com/graft/graft/ast"
)

// literal expands object%js … end, which is at loc. For val p = 1 and method m x = e, the wrapper takes:
//
//	1                : t1
//	fun self x -> e  : res Js.t -> t0 -> t2
//	fun self p m -> object method p = p method m = m self end
//	                 : res Js.t -> t1 Js.readonly_prop -> (res Js.t -> t0 -> t2 Js.meth) -> res
func (x *expander) literal(loc ast.Loc, object *ast.Object) *ast.Apply {
	members := x.members(object.Body)
	w := x.wrapper(loc)
	objectType := w.declare("res")
	self := parameter{typ: w.jsType("t", objectType)}
	params := make([][]parameter, len(members))
	for i, m := range members {
		if m.kind == method {
			params[i] = append([]parameter{self}, w.parameters(m.labels)...)
		}
	}
	declared := []parameter{self}
	pairs := make([]ast.Expr, len(members))
	for i, m := range members {
		var t ast.Type = w.newType()
		declared = append(declared, parameter{typ: w.arrows(params[i], w.jsType(string(m.kind), t))})
		if m.kind == optional {
			t = w.jsType("optdef", t)
		}
		value := w.pass(&ast.Arg{Value: m.value}, w.arrows(params[i], t))
		if m.kind == method {
			value = w.js("wrap_meth_callback", value)
		}
		pairs[i] = ast.NewTuple(w.loc, w.key(m.name), w.unsafe("inject", value))
	}
	w.witness(w.model(members), w.arrows(declared, objectType))
	out := w.apply(loc, w.typed(w.unsafe("obj", &ast.Array{Meta: w.meta(), Elems: pairs}), self.typ))
	out.Attrs = object.Attrs
	return out
}

// model returns the witness of a literal: a function from the members to an OCaml object that has them.
func (w *wrapper) model(members []member) ast.Expr {
	self := "_self"
	for slices.ContainsFunc(members, func(m member) bool { return m.name.Text == self }) {
		self += "'"
	}
	params := []*ast.Param{{Loc: w.loc, Pattern: variable(w.loc, self)}}
	body := &ast.ClassBody{Self: &ast.AnyPattern{Meta: w.meta()}}
	for _, m := range members {
		params = append(params, &ast.Param{Loc: w.loc, Pattern: variable(w.loc, m.name.Text)})
		var value ast.Expr = ast.NewIdent(m.name.Loc, m.name.Text)
		if m.kind == method {
			value = w.callOf(value, ast.NewIdent(w.loc, self))
		}
		meta := ast.Meta{Loc: m.name.Loc}
		field := &ast.MethodField{Meta: meta, Name: m.name, Value: &ast.Poly{Meta: meta, Value: value}}
		body.Fields = append(body.Fields, field)
	}
	return &ast.Function{Meta: hidden(w.loc), Params: params, Body: &ast.Object{Meta: w.meta(), Body: body}}
}
