// Package iterate writes the functions that take a labelled callback for each member of a
// type, as Fields.fold does for the fields of a record and Variants.fold for constructors.
// Each is described once, by its code and its type, and so serves structures and signatures.
package iterate

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// A Term is an expression and its type. As an argument, it may have a label.
type Term struct {
	Label string
	Expr  ast.Expr
	Type  ast.Type
}

// A Writer writes the values for the type that is its Generator's Decl.
type Writer struct{ *derive.Generator }

// Param returns a fresh variable of type t, for [Writer.Lambda] to bind.
func (w Writer) Param(label string, t ast.Type) Term {
	_, variable := w.Variable("x")
	return Term{Label: label, Expr: variable, Type: t}
}

// NewType returns a fresh type variable.
func (w Writer) NewType(stem string) ast.Type {
	return &ast.VarType{Meta: w.Meta(), Name: w.Fresh(stem).Text}
}

// Bare returns the type of a field or an argument as it can stand in the type of a value:
// with no attributes and no quantifier.
func Bare(t ast.Type) ast.Type {
	if poly, ok := t.(*ast.PolyType); ok {
		t = poly.Type
	}
	return derive.ReplaceVariables(t, func(v *ast.VarType) ast.Type { return v })
}

// Ident returns the value called name.
func (w Writer) Ident(name string) ast.Expr { return ast.NewIdent(w.Loc.Ghost(), name) }

func (t Term) label() ast.Label {
	if t.Label == "" {
		return ast.Label{}
	}
	return ast.Label{Kind: ast.Labelled, Name: t.Label}
}

// Binder returns the pattern that binds param.
func (w Writer) Binder(param Term) ast.Pattern {
	pattern, _ := w.Named(w.Name(param.Expr.(*ast.Ident).Path.Name))
	return pattern
}

// Arrow returns the type of a function that takes args.
func (w Writer) Arrow(args []Term, result ast.Type) ast.Type {
	for _, arg := range slices.Backward(args) {
		result = &ast.ArrowType{Meta: w.Meta(), Label: arg.label(), Param: arg.Type, Result: result}
	}
	return result
}

// Lambda returns the function of params, or its body if there are none.
func (w Writer) Lambda(params []Term, body Term) Term {
	if len(params) == 0 {
		return body
	}
	f := &ast.Function{Meta: w.Meta(), Body: body.Expr}
	for _, param := range params {
		f.Params = append(f.Params, &ast.Param{Loc: f.Loc, Label: param.label(), Pattern: w.Binder(param)})
	}
	return Term{Expr: f, Type: w.Arrow(params, body.Type)}
}

// Call returns the call of f on args.
func (w Writer) Call(f ast.Expr, args ...Term) ast.Expr {
	call := &ast.Apply{Meta: w.Meta(), Fn: f}
	for _, arg := range args {
		call.Args = append(call.Args, &ast.Arg{Label: arg.label(), Value: arg.Expr})
	}
	return call
}

// Value returns what defines name as t in a structure, or declares it in a signature.
// A definition has no annotation, which spares the compiler work.
func (w Writer) Value(name string, t Term) derive.Value {
	if w.InSignature {
		return derive.Value{Name: name, Decl: w.Decl, Type: t.Type}
	}
	return derive.Value{Name: name, Decl: w.Decl, Body: t.Expr}
}

// ModuleName returns stem for the type t, and stem_of_foo for the type foo.
func (w Writer) ModuleName(stem string) string {
	if w.Decl.Name.Text == "t" {
		return stem
	}
	return stem + "_of_" + w.Decl.Name.Text
}

// Module emits a module with what generate emits, unless that is nothing.
func (w Writer) Module(name string, generate func()) {
	items, sigItems := w.Collect(generate)
	if len(items) > 0 {
		w.EmitItems(w.Items("module $1 = struct $2... end", w.Name(name), items)...)
	}
	if len(sigItems) > 0 {
		w.EmitSigItems(w.SigItems("module $1 : sig $2... end", w.Name(name), sigItems)...)
	}
}

// A Member is a field or a constructor.
type Member struct {
	Label string // of its callback
	Args  []Term // what its callback is told about it
}

// Callback returns the parameter that is the callback for m, and its call on args.
func (w Writer) Callback(m Member, args []Term, result ast.Type) (callback, call Term) {
	callback = w.Param(m.Label, w.Arrow(args, result))
	return callback, Term{Expr: w.Call(callback.Expr, args...), Type: result}
}

// Callbacks returns a callback for each member, whose result has the given type, and their calls.
func (w Writer) Callbacks(members []Member, result ast.Type) (callbacks []Term, calls []ast.Expr) {
	for _, m := range members {
		callback, call := w.Callback(m, m.Args, result)
		callbacks, calls = append(callbacks, callback), append(calls, call.Expr)
	}
	return callbacks, calls
}

// Iter returns the parameters and the body of a function that calls each callback in order.
func (w Writer) Iter(members []Member) ([]Term, Term) {
	unit := w.Type("unit")
	callbacks, calls := w.Callbacks(members, unit)
	for i, call := range calls {
		calls[i] = &ast.Constraint{Meta: w.Meta(), Value: call, Type: unit}
	}
	return callbacks, Term{Expr: w.Sequence(calls), Type: unit}
}

// Fold is like [Writer.Iter], but hands ~init from callback to callback. Each may change its type.
func (w Writer) Fold(members []Member) ([]Term, Term) {
	start := w.Param("init", w.NewType("acc"))
	params := []Term{start}
	acc := Term{Expr: start.Expr, Type: start.Type}
	for _, m := range members {
		var callback Term
		callback, acc = w.Callback(m, slices.Concat([]Term{acc}, m.Args), w.NewType("acc"))
		params = append(params, callback)
	}
	return params, acc
}

// Staged is like [Writer.Fold], but the accumulator comes last, and each callback also returns
// a function, whose type is in stages. The result is what combine makes of those functions,
// paired with the accumulator.
func (w Writer) Staged(members []Member, stages []ast.Type, combine func([]ast.Expr) Term) ([]Term, Term) {
	start := w.Param("", w.NewType("acc"))
	acc := start
	patterns, functions := w.Variables("stage", len(members))
	params, calls := make([]Term, len(members)), make([]Term, len(members))
	for i, m := range members {
		next := w.NewType("acc")
		params[i], calls[i] = w.Callback(m, slices.Concat(m.Args, []Term{acc}), w.Type("$1 * $2", stages[i], next))
		acc.Type = next
	}
	combined := combine(functions)
	body := ast.NewTuple(w.Loc.Ghost(), combined.Expr, acc.Expr)
	for i, call := range slices.Backward(calls) {
		body = w.Let(w.TuplePattern(patterns[i], w.Binder(acc)), call.Expr, body)
	}
	return append(params, start), Term{Expr: body, Type: w.Type("$1 * $2", combined.Type, acc.Type)}
}
