package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// The fields of a class or an object are checked in two passes. The first takes in the parents, checks the
// values of the instance variables, and declares each method with what its annotation or its syntax shows.
// The second checks the methods and initializers, which can then call any method. Both passes bind the
// names of self, ancestors and instance variables in order, but only the second may use them.

// A classBody is "object … end" in a class or an expression.
type classBody struct {
	*classSignature
	// inMethods is set in the second pass.
	inMethods bool
	inherits  bool
	// defined has the members that the fields themselves define.
	defined map[memberKey]bool
	// code has the values of the fields.
	code []typed.Expr
}

type memberKey struct{ kind, name string }

// A role is what a name means to the object that binds it.
type role struct {
	kind      roleKind
	body      *classBody
	inherited types.Members // the methods of an ancestor
}

// A roleKind is the word for a role in messages.
type roleKind string

const (
	selfRole     roleKind = "self variable"
	ancestorRole roleKind = "ancestor variable"
	variableRole roleKind = "instance variable"
)

func (c *checker) classBody(loc ast.Loc, written *ast.ClassBody, kind classKind) *classBody {
	b := &classBody{classSignature: c.newClassSignature(kind), defined: map[memberKey]bool{}}
	outside, warnings := c.env.mark(), c.warnings
	if c.roles == nil {
		c.roles = map[*types.Symbol]*role{}
	}
	if !kind.final {
		defer func(outer []*types.Type) { c.openSelves = outer }(c.openSelves)
		c.openSelves = append(c.openSelves, b.Self)
	}
	b.bindSelf(written.Self)

	start := c.env.mark()
	names := make([][]*types.Symbol, len(written.Fields))
	for i, field := range written.Fields {
		names[i] = b.declare(field)
		for _, s := range names[i] {
			c.env.add(s)
		}
	}
	b.settle(loc)
	// The methods may yet make a private one public, by way of the type of self.
	if kind.final && !slices.ContainsFunc(b.Methods, func(m types.Member) bool { return m.Private }) {
		b.close(loc)
	}

	c.env.restore(start)
	c.warnings = warnings
	outer := c.self
	c.self, b.inMethods = b, true
	for i, field := range written.Fields {
		b.define(field)
		for _, s := range names[i] {
			c.env.add(s)
		}
	}
	c.self = outer
	c.env.restore(outside)
	c.warnings = warnings
	b.warnOfPublished(loc)
	b.settle(loc)
	if kind.final {
		b.close(loc)
	}
	return b
}

// warnOfPublished warns of the private methods that the code of the methods has added to the type of self.
func (b *classBody) warnOfPublished(loc ast.Loc) {
	public, _ := b.w.Methods(b.w.Expand(b.Self))
	published := slices.DeleteFunc(public.Names(), func(name string) bool {
		m := b.Methods.Find(name)
		return m == nil || !m.Private
	})
	if len(published) > 0 {
		b.warn(warning.ImplicitPublic, loc, "the following private methods were made public implicitly:\n %s.",
			strings.Join(published, " "))
	}
}

// close ends the type of an immediate object with the methods that it has.
func (b *classBody) close(loc ast.Loc) {
	rest := b.w.Expand(b.Self).Rest()
	if slices.ContainsFunc(b.openSelves, func(self *types.Type) bool { return self.Rest() == rest }) {
		fail(loc, "Cannot close type of object literal: %s\n"+
			"it has been unified with the self type of a class that is not yet completely defined.", b.show(b.Self))
	}
	if rest.Kind == types.Var {
		b.unify(loc, anExpression, rest, b.w.Nil())
	}
}

func (b *classBody) bindSelf(p ast.Pattern) {
	binder := binder{checker: b.checker, noModules: true, noLocalTypes: "self patterns"}
	t := b.w.Var()
	binder.rootPattern(p, t)
	if !b.w.Unifiable(t, b.Self) {
		fail(p.Location(), "This pattern cannot match self: it only matches values of type %s", b.show(t))
	}
	binder.bindAll()
	for _, s := range binder.vars {
		b.roles[s] = &role{kind: selfRole, body: b}
	}
}

// name returns a new symbol for one of the object's names.
func (b *classBody) name(name ast.Name, t *types.Type, kind roleKind) *types.Symbol {
	s := b.variable(name, t)
	b.roles[s] = &role{kind: kind, body: b}
	return s
}

// declare is the first pass on a field. It returns the names that the field binds.
func (b *classBody) declare(field ast.ClassField) []*types.Symbol {
	if f, ok := field.(*ast.AttributeField); ok {
		b.pushWarnings(f.Attr)
		return nil
	}
	defer b.popWarnings(b.pushWarnings(field.Attributes()...))
	b.visit(field)
	switch f := field.(type) {
	case *ast.InheritField:
		return b.declareParent(f)
	case *ast.ValField:
		v := types.Member{Name: f.Name.Text, Mutable: f.Mutable, Virtual: f.Value == nil}
		if v.Virtual {
			v.Type = b.typ(f.Type)
		} else {
			b.checkDefinition(f.Loc, memberKey{"instance variable", v.Name}, f.Override, b.Vars)
			if !f.Override && hasDefinition(b.Vars, v.Name) {
				b.warn(warning.VariableOverride, f.Name.Loc, "the instance variable %s is overridden.", v.Name)
			}
			v.Type = b.w.Var()
			b.code = append(b.code, b.expr(f.Value, v.Type))
		}
		b.addVariable(f.Loc, v)
		return []*types.Symbol{b.name(f.Name, v.Type, variableRole)}
	case *ast.MethodField:
		b.declareMethod(f)
	case *ast.ConstraintField:
		b.constrain(f.Loc, f.Left, f.Right)
	case *ast.ExtensionField:
		uninterpreted(f.Ext)
	}
	return nil
}

func (b *classBody) declareParent(f *ast.InheritField) (names []*types.Symbol) {
	parent := b.classExpr(f.Class, classKind{virtual: true, mark: max(b.kind.mark, types.ParentSelf)}, &b.code)
	overridden := redefined(parent.Vars, b.Vars)
	if !f.Override && overridden != nil {
		name := "inherited"
		if parent.Name != nil && parent.Name.Repr().Kind == types.Named {
			name = parent.Name.Repr().Sym.String()
		}
		b.warn(warning.VariableOverride, f.Loc,
			"the following instance variables are overridden by the class %s :\n  %s",
			name, strings.Join(overridden, " "))
	}
	if f.Override && overridden == nil && redefined(parent.Methods, b.Methods) == nil {
		fail(f.Loc, "This inheritance does not override any methods or instance variables\n"+
			"but is explicitly marked as overriding with %s.", quote("!"))
	}
	b.inherit(f.Class.Location(), &parent)
	b.inherits = true
	for _, v := range parent.Vars {
		names = append(names, b.name(ast.Name{Text: v.Name, Loc: f.Loc}, v.Type, variableRole))
	}
	if f.Alias != nil {
		ancestor := b.name(*f.Alias, b.Self, ancestorRole)
		b.roles[ancestor].inherited = parent.Methods
		names = append(names, ancestor)
	}
	return names
}

func hasDefinition(members types.Members, name string) bool {
	m := members.Find(name)
	return m != nil && !m.Virtual
}

// redefined lists the members that are defined in both lists.
func redefined(later, earlier types.Members) (names []string) {
	for _, m := range later {
		if !m.Virtual && hasDefinition(earlier, m.Name) {
			names = append(names, m.Name)
		}
	}
	return names
}

// checkDefinition rejects a member's second definition, and one that claims to override but does not.
func (b *classBody) checkDefinition(loc ast.Loc, key memberKey, override bool, earlier types.Members) {
	if b.defined[key] {
		fail(loc, "The %s %s has multiple definitions in this object", key.kind, quote(key.name))
	}
	b.defined[key] = true
	if override && !hasDefinition(earlier, key.name) {
		fail(loc, "The %s %s has no previous definition", key.kind, quote(key.name))
	}
}

// methodValue returns the code of a concrete method, and its annotation or nil.
func methodValue(f *ast.MethodField) (ast.Expr, ast.Type) {
	if poly, ok := f.Value.(*ast.Poly); ok {
		return poly.Value, poly.Type
	}
	return f.Value, nil
}

func (b *classBody) declareMethod(f *ast.MethodField) {
	m := types.Member{Name: f.Name.Text, Private: f.Private, Virtual: f.Value == nil}
	if m.Virtual {
		m.Type = b.methodType(f.Type, b.typ)
		b.addMethod(f.Loc, m)
		return
	}
	b.checkDefinition(f.Loc, memberKey{"method", m.Name}, f.Override, b.Methods)
	value, annotation := methodValue(f)
	m.Type = b.w.Var()
	if annotation != nil {
		m.Type = b.methodType(annotation, b.typ)
	}
	b.addMethod(f.Loc, m)
	if m.Type.Repr().Kind == types.Var {
		// Give the calls that come before it what the syntax shows, such as labels.
		b.w.Unify(m.Type, b.w.Poly(b.approximate(value)))
	}
}

// define is the second pass on a field.
func (b *classBody) define(field ast.ClassField) {
	if f, ok := field.(*ast.AttributeField); ok {
		b.pushWarningsQuietly([]*ast.Attribute{f.Attr})
		return
	}
	defer b.popWarnings(b.pushWarningsQuietly(field.Attributes()))
	switch f := field.(type) {
	case *ast.MethodField:
		if f.Value == nil {
			return
		}
		value, _ := methodValue(f)
		declared := b.Methods.Find(f.Name.Text).Type
		b.w.Enter()
		t, vars := b.w.Open(declared)
		fixRows(vars)
		method := b.functionOfSelf(value, t)
		b.w.Leave()
		b.checkPolymorphic("method", method, t, vars, declared)
	case *ast.InitializerField:
		b.functionOfSelf(f.Value, b.w.Named(b.w.Unit))
	}
}

// functionOfSelf checks the code of a method or an initializer, which runs only once there is an object.
func (b *classBody) functionOfSelf(e ast.Expr, want *types.Type) typed.Expr {
	f := &typed.Function{Node: typed.Node{Loc: e.Location(), Type: want}}
	tailcalls := len(b.tailcalls)
	f.Body = b.expr(e, want)
	b.checkTailcalls(tailcalls, f)
	b.code = append(b.code, f)
	return f
}
