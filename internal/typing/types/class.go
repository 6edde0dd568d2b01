package types

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
)

// A class c is three items: the class, a class type of that name, and the abbreviation c for the closed
// type of its objects. A class type is the last two. The open type #c is the class type's Self.

// A ClassType describes a class: its parameters, and the members of its objects.
type ClassType struct {
	// Function has an arrow for each parameter of the class, and ends in Self.
	Function *Type
	// Self is an open object type that has the public methods.
	Self          *Type
	Vars, Methods Members
	// Name is the object type of the class type that has the same members, or nil. It is for printing.
	Name *Type
}

// A ClassDecl defines a class or a class type.
type ClassDecl struct {
	ClassType
	Params []*Type
	// Object is the abbreviation for the type of its objects.
	Object *Symbol
	// New is the type of "new c", or nil.
	New     *Type
	Virtual bool
	// Implied marks the class type that a class defines.
	Implied bool
	// Subclass is the type #c, followed by its arguments, while the group of c is checked. All the uses there
	// share it.
	Subclass []*Type
	// Approximate marks one in a recursive module, whose members are not known yet.
	Approximate bool
	// Follows tells that the declaration is joined to the one before it by "and".
	Follows bool
}

// Class returns the definition of a class or a class type.
func (s *Symbol) Class() *ClassDecl { return s.Decl().(*ClassDecl) }

// Types lists the types in t.
func (t *ClassType) Types() []*Type {
	list := slices.Concat([]*Type{t.Function, t.Self}, t.Vars.Types(), t.Methods.Types())
	if t.Name != nil {
		list = append(list, t.Name)
	}
	return list
}

// arrows lists the Arrow nodes of t's parameters.
func (t *ClassType) arrows() (list []*Type) {
	for arrow := t.Function.Repr(); arrow.Kind == Arrow; arrow = arrow.Args[1].Repr() {
		list = append(list, arrow)
	}
	return list
}

// HasParameters reports whether the class takes arguments.
func (t *ClassType) HasParameters() bool { return t.Function.Repr().Kind == Arrow }

func (t *ClassType) mapTypes(f func(*Type) *Type) ClassType {
	member := func(m Member) Member {
		m.Type = f(m.Type)
		return m
	}
	image := ClassType{Function: f(t.Function), Self: f(t.Self)}
	image.Vars, image.Methods = mapAll(t.Vars, member), mapAll(t.Methods, member)
	if t.Name != nil {
		image.Name = f(t.Name)
	}
	return image
}

func (d *ClassDecl) substitute(s *substitution) Decl {
	image := *d
	image.ClassType = d.mapTypes(s.typ)
	image.Params = s.all(d.Params)
	image.Object = s.Symbol(d.Object)
	image.New = s.typ(d.New)
	return &image
}

// InstantiateClass returns a fresh instance of d's type, and of its type parameters. A class of the
// recursive group that is being checked is polymorphic only in the type of self.
func (w *World) InstantiateClass(d *ClassDecl) (ClassType, []*Type) {
	image := w.Instantiate().Of
	if rest := d.Self.Rest(); rest.Level != Generic {
		image = w.copyAround([]*Type{rest}, append(d.Types(), d.Params...))
	}
	return d.mapTypes(image), mapAll(d.Params, image)
}

// CloseClass returns the type of d's objects, the parameters of its abbreviation, and the type of "new". They
// are what d's types become once no method can be added to self.
func (w *World) CloseClass(d *ClassDecl) (object *Type, params []*Type, constructor *Type) {
	t, params := w.InstantiateClass(d)
	w.link(t.Self.Rest(), w.Nil())
	constructor = w.Named(d.Object, params...)
	for _, arrow := range slices.Backward(t.arrows()) {
		constructor = w.Arrow(arrow.ArgLabel(), arrow.Args[0], constructor)
	}
	return t.Self, params, constructor
}

// diffClassShapes tells why the class type have does not fit want, whatever the types in them, or returns "".
func diffClassShapes(have, want *ClassType) string {
	sameLabel := func(a, b *Type) bool { return a.ArgLabel() == b.ArgLabel() }
	if !slices.EqualFunc(have.arrows(), want.arrows(), sameLabel) {
		return "Their parameters differ."
	}
	if why := diffMembers("method", have.Methods, want.Methods); why != "" {
		return why
	}
	for _, m := range have.Methods {
		switch other := want.Methods.Find(m.Name); {
		case m.Private:
		case other == nil:
			return "The public method " + m.Name + " cannot be hidden"
		case other.Private:
			return "The public method " + m.Name + " cannot become private"
		}
	}
	return diffMembers("instance variable", have.Vars, want.Vars)
}

func diffMembers(kind string, have, want Members) string {
	for _, m := range want {
		switch found := have.Find(m.Name); {
		case found == nil:
			return fmt.Sprintf("The first class type has no %s %s", kind, m.Name)
		case m.Mutable && !found.Mutable:
			return fmt.Sprintf("The non-mutable %s %s cannot become mutable", kind, m.Name)
		case found.Virtual && !m.Virtual:
			return fmt.Sprintf("The virtual %s %s cannot become concrete", kind, m.Name)
		}
	}
	for _, m := range have.without(want) {
		if m.Virtual {
			return fmt.Sprintf("The virtual %s %s cannot be hidden", kind, m.Name)
		}
	}
	return ""
}

// A classPart is a type that two classes must agree on.
type classPart struct {
	what       string
	have, want *Type
}

// classParts pairs the types of two class types whose shapes fit.
func classParts(have, want *ClassType) []classPart {
	var parts []classPart
	wanted := want.arrows()
	for i, arrow := range have.arrows() {
		parts = append(parts, classPart{"A parameter", arrow.Args[0], wanted[i].Args[0]})
	}
	for _, m := range want.Methods {
		parts = append(parts, classPart{"The method " + m.Name, have.Methods.Find(m.Name).Type, m.Type})
	}
	for _, v := range want.Vars {
		parts = append(parts, classPart{"The instance variable " + v.Name, have.Vars.Find(v.Name).Type, v.Type})
	}
	return append(parts, classPart{"Self", have.Self, want.Self})
}

// ConstrainClass unifies the type of a class with the one that is written for it, which may hide some
// members. It tells why it cannot, or returns "".
func (w *World) ConstrainClass(have, want *ClassType) string {
	if why := diffClassShapes(have, want); why != "" {
		return why
	}
	// The variables that only the written type has stand for any type.
	shared := w.Variables(have.Types()...)
	own := slices.DeleteFunc(w.Variables(want.Types()...), func(v *Type) bool { return slices.Contains(shared, v) })
	refined := func(v *Type) bool { return !v.Repr().IsVariable() }
	for _, part := range classParts(have, want) {
		w.topUpFuel()
		s := w.Snapshot()
		if w.Unify(part.have, part.want) != nil || slices.ContainsFunc(own, refined) {
			w.Restore(s)
			p := w.Printer(part.have, part.want)
			return fmt.Sprintf("%s has type %s but is expected to have type %s", part.what, p.Expanded(part.have),
				p.Expanded(part.want))
		}
		w.Keep()
	}
	return ""
}

// diffClasses tells why the class have does not fit its specification, or returns "".
func (w *World) diffClasses(have, want *ClassDecl) string {
	if len(have.Params) != len(want.Params) {
		return "The classes do not have the same number of type parameters"
	}
	if have.New == nil && want.New != nil {
		return "A class cannot be changed from virtual to concrete"
	}
	if why := diffClassShapes(&have.ClassType, &want.ClassType); why != "" {
		return why
	}
	general, specific := slices.Clone(have.Params), slices.Clone(want.Params)
	for _, part := range classParts(&have.ClassType, &want.ClassType) {
		general, specific = append(general, part.have), append(specific, part.want)
	}
	if !w.MoreGeneral(w.GenericTuple(general), w.GenericTuple(specific)) {
		return "The types of their parameters or members differ."
	}
	return ""
}

// diffClassTypes tells why two class types are not the same, or returns "".
func (w *World) diffClassTypes(have, want *ClassDecl) string {
	// What a class's specification hides is hidden in its class type too.
	if why := w.diffClasses(have, want); why != "" || want.Implied {
		return why
	}
	return w.diffClasses(want, have)
}

// PendingObjectType returns the abbreviation for the objects of a class whose body is yet to be checked. It
// is not generic: the uses of the class in its own group must agree, and may constrain it.
func (w *World) PendingObjectType(arity int) *TypeDecl {
	d := &TypeDecl{Kind: ast.AbstractKind, Params: w.Vars(arity), Manifest: w.Object(nil, w.Var()), OfClass: true}
	d.Manifest.Annotated = true // or it could become a link to its own name
	d.Variance = slices.Repeat([]Variance{Invariant | Injective}, arity)
	return d
}
