package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// This file checks the expressions that make and use objects.

// requireCheckOnly refuses a construct that has a type, but that no back end translates.
func (c *checker) requireCheckOnly(loc ast.Loc, feature string) {
	if !c.CheckOnly {
		notCovered(loc, feature)
	}
}

func (c *checker) objectExpr(e ast.Expr, want *types.Type) typed.Expr {
	c.requireCheckOnly(e.Location(), "objects")
	result := &typed.Untranslated{Expansive: true}
	var t *types.Type
	switch e := e.(type) {
	case *ast.Send:
		object, method := c.method(e)
		result.Parts = []typed.Expr{object}
		t, _ = c.w.Open(method)
	case *ast.New:
		s := c.find(types.ClassSymbol, &e.Path)
		d := s.Class()
		if d.New == nil {
			fail(e.Loc, "Cannot instantiate the virtual class %s", quote(e.Path.String()))
		}
		t = c.w.Instance(d.New)
		result.Parts = []typed.Expr{&typed.Ident{Sym: s}}
		result.Expansive = t.Repr().Kind != types.Arrow
	case *ast.SetInstanceVar:
		result.Parts = []typed.Expr{c.expr(e.Value, c.assignedVariable(e))}
		t = c.w.Named(c.w.Unit)
	case *ast.Override:
		result.Parts = c.overrides(e)
		t = c.self.Self
	case *ast.Object:
		body := c.classBody(e.Loc, e.Body, immediateObject)
		t = body.Self
		result.Parts = body.code
		result.Expansive = body.inherits || slices.ContainsFunc(body.code, isExpansive) ||
			slices.ContainsFunc(body.Vars, func(v types.Member) bool { return v.Mutable })
	default:
		fail(e.Location(), "A polymorphic type is allowed only on a method.")
	}
	result.Node = c.expectType(e, t, want)
	return result
}

// roleOf returns what e is to an object around it, or nil if e is not one of an object's names.
func (c *checker) roleOf(e ast.Expr) *role {
	if id, ok := e.(*ast.Ident); ok && id.Path.Prefix == nil && c.roles != nil {
		return c.roles[c.env.find(types.Key{Kind: types.ValueSymbol, Name: id.Path.Name})]
	}
	return nil
}

// checkRole rejects the use of s as a value, if it is a name of an object that cannot be used so here.
func (c *checker) checkRole(loc ast.Loc, s *types.Symbol) {
	switch r := c.roles[s]; {
	case r == nil:
	case !r.body.inMethods:
		fail(loc, "The %s %s\ncannot be accessed from the definition of another instance variable", r.kind,
			quote(s.Name))
	case r.kind == ancestorRole:
		fail(loc, "Ancestor names can only be used to select inherited methods")
	}
}

// method checks the object of a call, and returns the type of the method.
func (c *checker) method(e *ast.Send) (typed.Expr, *types.Type) {
	name, r := e.Method.Text, c.roleOf(e.Object)
	if r != nil && r.kind == ancestorRole && r.body.inMethods {
		m := r.inherited.Find(name)
		if m == nil || m.Virtual {
			noSuchMethod(e, r.inherited)
		}
		return &typed.Untranslated{}, m.Type
	}

	object := c.infer(e.Object)
	id, isVariable := object.(*typed.Ident)
	if isVariable {
		r = c.roles[id.Sym] // self is still self under an annotation
	}
	if r != nil && r.kind == selfRole {
		// Self has the private methods too. In a virtual class, a call is enough to declare one.
		if r.body.Methods.Find(name) == nil && r.body.kind.virtual {
			r.body.Methods.Add(types.Member{Name: name, Type: r.body.newVar(), Private: true, Virtual: true})
			c.warn(warning.UndeclaredVirtual, e.Loc, "the virtual method %s is not declared.", name)
		}
		m := r.body.Methods.Find(name)
		if m == nil {
			noSuchMethod(e, r.body.Methods)
		}
		return object, m.Type
	}

	t := object.Base().Type
	// The type of what is computed under the equation may be ambiguous.
	if scope := c.w.MethodScope(t); scope > 0 && (!isVariable || id.Sym.Scope > scope && c.refined[id.Sym]) {
		notCovered(e.Loc, "this call of a method that only the equation of a GADT reveals")
	}
	method := c.w.Method(t, name)
	if method == nil {
		expanded := c.w.Expand(t)
		if expanded.Kind != types.Object {
			fail(e.Object.Location(), "This expression is not an object;\nit has type %s", c.show(t))
		}
		methods, _ := c.w.Methods(expanded)
		message := "This expression has type " + c.show(t) + "\nIt has no method " + quote(name)
		failWithHint(e.Object.Location(), message, name, methods.Names())
	}
	return object, method
}

// noSuchMethod fails on a call of a method that self, or an ancestor, does not have.
func noSuchMethod(e *ast.Send, methods types.Members) {
	name := e.Method.Text
	failWithHint(e.Object.Location(), "This expression has no method "+quote(name), name, methods.Names())
}

// assignedVariable returns the type of the instance variable that e assigns.
func (c *checker) assignedVariable(e *ast.SetInstanceVar) *types.Type {
	name := e.Name.Text
	s := c.env.find(types.Key{Kind: types.ValueSymbol, Name: name})
	if s == nil {
		fail(e.Loc, "Unbound instance variable %s", quote(name))
	}
	r := c.roles[s]
	if r == nil || r.kind != variableRole {
		fail(e.Loc, "The value %s is not an instance variable", quote(name))
	}
	c.checkRole(e.Loc, s)
	if !r.body.Vars.Find(name).Mutable {
		fail(e.Loc, "The instance variable %s is not mutable", quote(name))
	}
	return s.Value().Type
}

// overrides checks the new values in {< … >}.
func (c *checker) overrides(e *ast.Override) (values []typed.Expr) {
	if c.self == nil {
		fail(e.Loc, "This object duplication occurs outside a method definition")
	}
	for i, v := range e.Vars {
		name := v.Name.Text
		if slices.ContainsFunc(e.Vars[:i], func(other *ast.InstanceValue) bool { return other.Name.Text == name }) {
			fail(e.Loc, "The instance variable %s is overridden several times", quote(name))
		}
		declared := c.self.Vars.Find(name)
		if declared == nil {
			failWithHint(e.Loc, "Unbound instance variable "+quote(name), name, c.self.Vars.Names())
		}
		values = append(values, c.expr(v.Value, declared.Type))
	}
	return values
}

// coercesSelf reports whether (e :> target) takes self to the type of its own class. The methods of that are
// not known yet, so the coercion is checked when they are.
func (c *checker) coercesSelf(e ast.Expr, target *types.Type, loc ast.Loc) bool {
	r := c.roleOf(e)
	if r == nil || r.kind != selfRole || r.body.kind.class == nil || !target.Repr().Is(r.body.kind.class.decl.Object) {
		return false
	}
	r.body.kind.class.selfCoercion = loc
	return true
}
