package jsofocaml

import "github.com/graft/graft/ast"

// get expands o##.p.
func (x *expander) get(access operation) (*ast.Apply, error) {
	name, err := memberName(access.right)
	if err != nil {
		return nil, err
	}
	object := x.receiver(access.left)
	w := x.wrapper(access.loc)
	result, objectType := w.declare("res"), w.newType()
	target := w.pass(&ast.Arg{Value: object}, w.jsType("t", objectType))
	w.witness(selector(object.Loc, name.Loc, object.Loc, name), w.arrow(objectType, w.property("get", result)))
	return w.apply(access.loc, w.typed(w.unsafe("get", target, w.js("string", w.key(name))), result)), nil
}

// set expands o##.p := value, which is at loc.
func (x *expander) set(loc ast.Loc, access operation, value ast.Expr) (*ast.Apply, error) {
	name, err := memberName(access.right)
	if err != nil {
		return nil, err
	}
	object := x.hiddenReceiver(access.left)
	value = x.mapper.Expr(value)
	w := x.wrapper(loc)
	valueType, objectType := w.newType(), w.newType()
	target := w.pass(&ast.Arg{Value: object}, w.jsType("t", objectType))
	value = w.pass(&ast.Arg{Value: value}, valueType)
	setter := w.property("set", x.c.AtLoc(loc).Type("$1 -> unit", valueType))
	w.witness(selector(name.Loc, access.loc, object.Loc, name), w.arrow(objectType, setter))
	return w.apply(loc, w.unsafe("set", target, w.js("string", w.key(name)), value)), nil
}

// call expands o##m args, which is at loc.
func (x *expander) call(loc ast.Loc, access operation, args []*ast.Arg) (*ast.Apply, error) {
	name, err := memberName(access.right)
	if err != nil {
		return nil, err
	}
	object := x.hiddenReceiver(access.left)
	args, labels := x.arguments(args)
	w := x.wrapper(loc)
	result, objectType := w.declare("res"), w.newType()
	params := w.parameters(labels)
	target := w.pass(&ast.Arg{Value: object}, w.jsType("t", objectType))
	array := w.passAll(args, params)
	method := w.arrows(params, w.jsType("meth", result))
	w.witness(selector(access.loc, access.loc, object.Loc, name), w.arrow(objectType, method))
	return w.apply(loc, w.typed(w.unsafe("meth_call", target, w.key(name), array), result)), nil
}

// construct expands new%js constructor args, which is at loc.
func (x *expander) construct(loc ast.Loc, constructor ast.Path, args []*ast.Arg) *ast.Apply {
	args, labels := x.arguments(args)
	w := x.wrapper(loc)
	result := w.jsType("t", w.declare("res"))
	params := w.parameters(labels)
	value := &ast.Ident{Meta: ast.Meta{Loc: constructor.Loc}, Path: constructor}
	target := w.pass(&ast.Arg{Value: value}, w.jsType("constr", w.arrows(params, result)))
	array := w.passAll(args, params)
	return w.apply(loc, w.typed(w.unsafe("new_obj", target, array), result))
}

// arguments expands args, and returns their labels too.
func (x *expander) arguments(args []*ast.Arg) ([]*ast.Arg, []ast.Label) {
	expanded, labels := make([]*ast.Arg, len(args)), make([]ast.Label, len(args))
	for i, arg := range args {
		if arg.Label.Kind == ast.Optional {
			x.c.Report(x.c.At(arg.Value).Errorf("JavaScript cannot take the optional argument ?%s.", arg.Label.Name))
		}
		expanded[i] = &ast.Arg{Label: arg.Label, Value: x.mapper.Expr(arg.Value)}
		labels[i] = arg.Label
	}
	return expanded, labels
}

// passAll adds args, and returns the array in which a primitive takes them.
func (w *wrapper) passAll(args []*ast.Arg, params []parameter) ast.Expr {
	elems := make([]ast.Expr, len(args))
	for i, arg := range args {
		elems[i] = w.unsafe("inject", w.pass(arg, params[i].typ))
	}
	return &ast.Array{Meta: w.meta(), Elems: elems}
}

// property returns the type < accessor : t; .. > Js.gen_prop.
func (w *wrapper) property(accessor string, t ast.Type) ast.Type {
	field := &ast.MethodObjectField{Meta: w.meta(), Name: ast.Name{Text: accessor, Loc: w.loc}, Type: t}
	return w.jsType("gen_prop", &ast.ObjectType{Meta: w.meta(), Fields: []ast.ObjectField{field}, Open: true})
}

// receiver expands the left side of ## or ##., and returns (object : < .. > Js.t).
func (x *expander) receiver(object ast.Expr) *ast.Constraint {
	meta := ast.Meta{Loc: object.Location().Ghost()}
	anyObject := jsType(meta.Loc, "t", &ast.ObjectType{Meta: meta, Open: true})
	return &ast.Constraint{Meta: meta, Value: x.mapper.Expr(object), Type: anyObject}
}

// hiddenReceiver is for the forms whose selector covers the object. Merlin must find the selector
// there, to complete the member's name.
func (x *expander) hiddenReceiver(object ast.Expr) *ast.Constraint {
	receiver := x.receiver(object)
	receiver.Meta = hidden(receiver.Loc)
	return receiver
}

// selector returns the witness fun x -> x#member, at loc. A member of the wrong type is
// reported at send, and a missing one at object.
func selector(loc, send, object ast.Loc, member ast.Name) ast.Expr {
	loc = loc.Ghost()
	return &ast.Function{
		Meta:   ast.Meta{Loc: loc},
		Params: []*ast.Param{{Loc: loc, Pattern: variable(object, "x")}},
		Body:   &ast.Send{Meta: ast.Meta{Loc: send}, Object: ast.NewIdent(object, "x"), Method: member},
	}
}
