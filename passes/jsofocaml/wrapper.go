package jsofocaml

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
)

// A wrapper builds the function that gives types to one use of a primitive. For o##.p that is
// the first of these three:
//
//	(fun (type res t0) (a0 : t0 Js.t) (_ : t0 -> < get : res; .. > Js.gen_prop) ->
//	   (Js.Unsafe.get a0 (Js.string "p") : res))
//	  (o : < .. > Js.t)
//	  (fun x -> x#p)
//
// The last argument is a witness. It is never called, but it makes the type checker look for p in
// the type of o, and complain at the right place. The types are locally abstract because a named
// type variable would be shared by all the uses in one definition. Each use has a function of its
// own, since js_of_ocaml writes o.p only where it sees the name as a constant.
//
// The user's code stays outside the function, so none of its names can be captured. The types
// are named as in js_of_ocaml-ppx, because those names show in errors.
type wrapper struct {
	*expander
	loc    ast.Loc // a ghost
	locals []*ast.Param
	params []*ast.Param
	args   []*ast.Arg
}

func (x *expander) wrapper(loc ast.Loc) *wrapper { return &wrapper{expander: x, loc: loc.Ghost()} }

func (w *wrapper) meta() ast.Meta { return ast.Meta{Loc: w.loc} }

// declare adds a locally abstract type.
func (w *wrapper) declare(name string) *ast.NamedType {
	w.locals = append(w.locals, &ast.Param{Loc: w.loc, TypeName: &ast.Name{Text: name, Loc: w.loc}})
	return &ast.NamedType{Meta: w.meta(), Path: ast.Path{Loc: w.loc, Name: name}}
}

// newType adds a locally abstract type with the next number.
func (w *wrapper) newType() *ast.NamedType {
	name := "t" + strconv.Itoa(w.types)
	w.types++
	return w.declare(name)
}

// pass adds arg, and a parameter of type t for it, which it returns.
func (w *wrapper) pass(arg *ast.Arg, t ast.Type) ast.Expr {
	name := "a" + strconv.Itoa(len(w.args))
	w.add(arg, variable(w.loc, name), t)
	return ast.NewIdent(w.loc, name)
}

// witness adds an argument that is there only to be checked against t.
func (w *wrapper) witness(e ast.Expr, t ast.Type) {
	w.add(&ast.Arg{Value: e}, &ast.AnyPattern{Meta: w.meta()}, t)
}

func (w *wrapper) add(arg *ast.Arg, p ast.Pattern, t ast.Type) {
	typed := &ast.ConstraintPattern{Meta: w.meta(), Pattern: p, Type: t}
	w.params = append(w.params, &ast.Param{Loc: w.loc, Label: arg.Label, Pattern: typed})
	w.args = append(w.args, arg)
}

// apply returns the function with its arguments, as an expression at loc.
func (w *wrapper) apply(loc ast.Loc, body ast.Expr) *ast.Apply {
	fn := &ast.Function{Meta: hidden(w.loc), Params: slices.Concat(w.locals, w.params), Body: body}
	return &ast.Apply{Meta: ast.Meta{Loc: loc}, Fn: fn, Args: w.args}
}

// jsType returns the type t Js.name.
func (w *wrapper) jsType(name string, t ast.Type) ast.Type { return jsType(w.loc, name, t) }

// js returns a call of Js.name.
func (w *wrapper) js(name string, args ...ast.Expr) ast.Expr {
	return w.callOf(ast.NewIdent(w.loc, library, "Js", name), args...)
}

// unsafe returns a call of Js.Unsafe.name.
func (w *wrapper) unsafe(name string, args ...ast.Expr) ast.Expr {
	return w.callOf(ast.NewIdent(w.loc, library, "Js", "Unsafe", name), args...)
}

func (w *wrapper) callOf(fn ast.Expr, values ...ast.Expr) ast.Expr {
	args := make([]*ast.Arg, len(values))
	for i, value := range values {
		args[i] = &ast.Arg{Value: value}
	}
	return &ast.Apply{Meta: w.meta(), Fn: fn, Args: args}
}

// key returns a member's JavaScript name as an OCaml string.
func (w *wrapper) key(member ast.Name) ast.Expr {
	return ast.NewString(w.loc, javaScriptName(member.Text))
}

func (w *wrapper) typed(e ast.Expr, t ast.Type) ast.Expr {
	return &ast.Constraint{Meta: w.meta(), Value: e, Type: t}
}

func (w *wrapper) arrow(param, result ast.Type) ast.Type {
	return &ast.ArrowType{Meta: w.meta(), Param: param, Result: result}
}

// A parameter is one parameter of a method or a constructor.
type parameter struct {
	label ast.Label
	typ   ast.Type
}

// parameters gives a new type to each label.
func (w *wrapper) parameters(labels []ast.Label) []parameter {
	params := make([]parameter, len(labels))
	for i, label := range labels {
		params[i] = parameter{label, w.newType()}
	}
	return params
}

// arrows returns the type of a function from params to result.
func (w *wrapper) arrows(params []parameter, result ast.Type) ast.Type {
	for _, p := range slices.Backward(params) {
		result = &ast.ArrowType{Meta: w.meta(), Label: p.label, Param: p.typ, Result: result}
	}
	return result
}

const library = "Js_of_ocaml"

func jsType(loc ast.Loc, name string, t ast.Type) ast.Type {
	return &ast.NamedType{Meta: ast.Meta{Loc: loc}, Path: ast.NewPath(loc, library, "Js", name), Args: []ast.Type{t}}
}

func variable(loc ast.Loc, name string) ast.Pattern {
	return &ast.VarPattern{Meta: ast.Meta{Loc: loc}, Name: ast.Name{Text: name, Loc: loc}}
}

// hidden returns the Meta of a node that Merlin is to pass over when it looks for the cursor.
func hidden(loc ast.Loc) ast.Meta {
	return ast.Meta{Loc: loc, Attrs: []*ast.Attribute{ast.NewAttribute(loc, "merlin.hide", nil)}}
}
