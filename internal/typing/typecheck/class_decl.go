package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A group of classes, or of class types, is checked like a let rec. First each name is bound: the type of the
// objects abbreviates an open object type with no method yet, and "new" has an unknown type. Neither is
// generic. Then each definition is checked, and a closed copy of its type of self is unified with what the
// uses so far have made of those two. A later class of the group may inherit from it. Last, all of the
// group is generalized, and must have no variable in a public method but its parameters and self.

// A classDefinition is a class, the specification of one, or a class type, that is being checked.
type classDefinition struct {
	*ast.ClassTypeDecl
	// expr defines a class. Otherwise the ClassTypeDecl has a Type.
	expr ast.ClassExpr
	decl *types.ClassDecl
	// items has the class, if there is one, the class type, and the type of the objects.
	items []*types.Symbol
	// hasParameter is set once the class is known to take an argument.
	hasParameter bool
	// lets has the definitions that come before any parameter, and so are evaluated with the class.
	lets []*typed.Define
	// selfCoercion is the place of some (self :> c) in the class c.
	selfCoercion ast.Loc
}

// classes checks and binds classes.
func (c *checker) classes(list []*ast.ClassDecl, sig *items) typed.Item {
	var group []*classDefinition
	for _, d := range list {
		head := &ast.ClassTypeDecl{Meta: d.Meta, Virtual: d.Virtual, Params: d.Params, Name: d.Name}
		group = append(group, &classDefinition{ClassTypeDecl: head, expr: d.Class})
	}
	code := &typed.Untranslated{Parts: c.classGroup(group, types.ClassSymbol, sig), Expansive: true}
	return &typed.Define{Bindings: []*typed.Binding{{Pattern: typed.Any, Value: code, Total: true}}}
}

// classTypes checks and binds class types or, if kind is that of classes, their specifications.
func (c *checker) classTypes(list []*ast.ClassTypeDecl, kind types.SymbolKind, sig *items) {
	var group []*classDefinition
	for _, d := range list {
		group = append(group, &classDefinition{ClassTypeDecl: d})
	}
	c.classGroup(group, kind, sig)
}

func (c *checker) classGroup(group []*classDefinition, kind types.SymbolKind, sig *items) (code []typed.Expr) {
	scope, inFunctor := c.newScope(), c.inFunctor
	c.inFunctor = false
	c.w.Enter()
	for i, d := range group {
		c.bindClass(d, kind, scope, i > 0)
		sig.add(false, d.items...)
	}
	c.w.Enter() // so that self cannot get into the types that were just bound
	for _, d := range group {
		c.withTypeVars(func() { c.defineClass(d, kind, &code) })
	}
	c.w.Leave()
	c.w.Leave()
	c.inFunctor = inFunctor

	var objects []*types.TypeDecl
	for _, d := range group {
		c.generalizeClass(d)
		objects = append(objects, d.decl.Object.Type())
	}
	if c.approximating {
		for _, object := range objects {
			object.Manifest = nil
		}
		return nil
	}
	c.w.InferVariance(objects)
	for _, d := range group {
		c.checkClass(d)
		c.checkClassRecursion(d, group)
	}
	return code
}

// bindClass binds the names that d defines, before anything is known of them.
func (c *checker) bindClass(d *classDefinition, kind types.SymbolKind, scope int32, follows bool) {
	add := func(kind types.SymbolKind, decl types.Decl) *types.Symbol {
		s := c.symbol(kind, d.Name, decl)
		s.Scope = scope
		s.Loc = d.Loc
		s.Attrs = d.Attrs
		c.env.add(s)
		d.items = append(d.items, s)
		return s
	}
	d.decl = &types.ClassDecl{Virtual: d.Virtual, Follows: follows, Approximate: c.approximating}
	d.decl.Subclass = append([]*types.Type{c.w.Object(nil, c.w.Var())}, c.w.Vars(len(d.Params))...)
	add(kind, d.decl)
	if kind == types.ClassSymbol {
		add(types.ClassTypeSymbol, d.decl) // until generalizeClass gives it a copy
		if !d.Virtual {
			d.decl.New = c.approximateClass(d.expr)
		}
	}
	d.decl.Object = add(types.TypeSymbol, c.w.PendingObjectType(len(d.Params)))
}

func (c *checker) defineClass(d *classDefinition, symbolKind types.SymbolKind, code *[]typed.Expr) {
	defer c.popWarnings(c.pushWarnings(d.Attrs...))
	kind := classKind{noun: "non-virtual class type", virtual: d.Virtual, mark: types.ClassSelf, class: d}
	if symbolKind == types.ClassSymbol {
		kind.noun = "non-virtual class"
	}
	d.decl.Params = c.typeParams(d.Params)
	switch {
	case d.expr != nil:
		d.decl.ClassType = c.classExpr(d.expr, kind, code)
	case c.approximating:
		d.decl.ClassType = c.newClassSignature(kind).ClassType
	default:
		d.decl.ClassType = c.classType(d.Type, kind)
	}
	c.visit(d.ClassTypeDecl)
	d.decl.ClassType = c.completeClass(d.Loc, d.decl.ClassType)
	c.collapseConjunctions(d)
	checkConcrete(d.Loc, &d.decl.ClassType, kind)
	if rest := d.decl.Self.Rest(); rest.Kind != types.Var || rest.Level < c.w.Level {
		fail(d.Loc, "The type of self cannot be closed, nor escape its class; it is %s", c.show(d.decl.Self))
	}

	c.w.NameObject(d.decl.Self, c.w.Named(d.decl.Object, d.decl.Params...))
	pending := d.decl.Object.Type()
	object, params, constructor := c.w.CloseClass(d.decl)
	for i, param := range params {
		how := phrasing{
			has:    "The abbreviation " + quote(d.Name.Text) + " is used with parameter",
			wanted: "which is incompatible with constraint",
		}
		c.unify(d.Loc, how, pending.Params[i], param)
	}
	how := phrasing{has: "The abbreviation " + quote(d.Name.Text) + " expands to type", wanted: "but is used with type"}
	c.unify(d.Loc, how, object, pending.Manifest)
	c.w.NameObject(pending.Manifest, c.w.Named(d.decl.Object, pending.Params...))
	if d.decl.New != nil {
		how.has = "The expression " + quote("new "+d.Name.Text) + " has type"
		c.unify(d.Loc, how, constructor, d.decl.New)
		d.decl.New = constructor
	}
	how.has = "The abbreviation " + quote("#"+d.Name.Text) + " expands to type"
	for i, t := range c.subclassInstance(d.decl) {
		c.unify(d.Loc, how, t, d.decl.Subclass[i])
	}

	// The rest of the group shares the variables of the class, so no later self may get into them.
	for _, v := range c.w.Variables(d.decl.Types()...) {
		if v.Kind == types.Var && v != d.decl.Self.Rest() {
			c.w.Lower(v, c.w.Level-1)
		}
	}
}

// collapseConjunctions gives each tag in the constraints of d's parameters one type of argument.
func (c *checker) collapseConjunctions(d *classDefinition) {
	how := phrasing{
		has:    "The type of this class contains non-collapsible conjunctive types in constraints. Type",
		wanted: "is not compatible with type",
	}
	for _, v := range c.w.Variables(d.decl.Params...) {
		if v.Kind != types.Variant {
			continue
		}
		for _, tag := range v.Row.Tags() {
			for _, arg := range tag.Args {
				c.unify(d.Loc, how, tag.Args[0], arg)
			}
		}
	}
}

// checkClassRecursion rejects a class that needs an object of its own group before it is defined.
func (c *checker) checkClassRecursion(d *classDefinition, group []*classDefinition) {
	uses := usage{c.w, map[*types.Symbol]mode{}}
	for _, define := range slices.Backward(d.lets) {
		uses.item(define, returned)
	}
	if slices.ContainsFunc(group, func(other *classDefinition) bool { return uses.of[other.items[0]] > guarded }) {
		fail(d.expr.Location(), "This kind of recursive class expression is not allowed")
	}
}

func (c *checker) generalizeClass(d *classDefinition) {
	c.visit(d.ClassTypeDecl)
	c.w.MarkSelf(d.decl.Self, types.NotSelf)
	d.decl.Subclass = nil
	object := d.decl.Object.Type()
	all := slices.Concat(d.decl.Types(), d.decl.Params, object.Params, []*types.Type{object.Manifest})
	if d.decl.New != nil {
		all = append(all, d.decl.New)
	}
	c.w.Generalize(c.w.GenericTuple(all))
	object.Variance = nil
	for _, p := range d.Params {
		object.Variance = append(object.Variance, declaredVariance(p))
	}
	if d.items[0].Kind == types.ClassSymbol {
		implied := *d.decl
		implied.Function = implied.Self
		implied.New = nil
		implied.Implied = true
		d.items[1].Define(&implied)
	}
}

// checkClass checks what can be known only once the group of d is generalized.
func (c *checker) checkClass(d *classDefinition) {
	c.visit(d.ClassTypeDecl)
	show := func() string { return c.w.Printer().Item(d.items[0], 1) }
	for _, v := range c.w.Variables(d.decl.Types()...) {
		if v.Level != types.Generic {
			fail(d.Loc, "The type of this class,\n  %s,\ncontains the non-generalizable type variable(s): %s.", show(),
				quote(c.w.Printer(v).Scheme(v)))
		}
	}

	bound := append(c.w.Variables(d.decl.Params...), d.decl.Self.Rest())
	for _, m := range d.decl.Methods {
		if v := c.unboundVariable(m.Type, d.decl.Self, bound); v != nil && !m.Private {
			p := c.w.Printer(m.Type)
			fail(d.Loc, "Some type variables are unbound in this type:\n  %s\n"+
				"The method %s has type %s where %s is unbound", show(), quote(m.Name), quote(p.Type(m.Type)),
				quote(p.Type(v)))
		}
	}

	object := d.decl.Object.Type()
	if !c.provisional {
		c.checkVariance(&ast.TypeDecl{Meta: d.Meta, Name: d.Name, Params: d.Params}, object)
	}

	if !d.selfCoercion.IsNone() {
		t, params := c.w.InstantiateClass(d.decl)
		target := c.w.Named(d.decl.Object, params...)
		if c.w.Subtype(t.Self, target) != nil || t.Self.Rest().Kind != types.Var {
			fail(d.selfCoercion, "The type of self cannot be coerced to the type of the current class: %s.\n"+
				"Some occurrences are contravariant", c.show(target))
		}
	}
}

// unboundVariable returns a variable of t, outside self, that is not among bound; or nil.
func (c *checker) unboundVariable(t, self *types.Type, bound []*types.Type) (found *types.Type) {
	c.w.Walk(func(part *types.Type) bool {
		if found == nil && part.IsVariable() && !slices.Contains(bound, part) {
			found = part
		}
		return found == nil && part != self.Repr()
	}, t)
	return found
}
