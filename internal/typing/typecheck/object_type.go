package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file reads object types, #c, and the types of methods.

func (c *checker) objectType(t *ast.ObjectType) *types.Type {
	var methods types.Members
	add := func(loc ast.Loc, m types.Member) {
		if earlier := methods.Find(m.Name); earlier == nil {
			methods.Add(m)
		} else {
			how := phrasing{has: "Method " + quote(m.Name) + " has type", wanted: "which should be"}
			c.unify(loc, how, m.Type, earlier.Type)
		}
	}
	for _, field := range t.Fields {
		switch field := field.(type) {
		case *ast.MethodObjectField:
			before := c.pushWarnings(field.Attrs...)
			add(field.Type.Location(), types.Member{Name: field.Name.Text, Type: c.methodType(field.Type, c.innerType)})
			c.popWarnings(before)
		case *ast.InheritObjectField:
			for _, m := range c.inheritedMethods(field.Type) {
				add(field.Type.Location(), m)
			}
		}
	}
	if t.Open {
		return c.w.Object(methods, c.w.Var())
	}
	return c.w.Object(methods, c.w.Nil())
}

// inheritedMethods returns the methods of t, which must be a closed object type.
func (c *checker) inheritedMethods(t ast.Type) types.Members {
	written := c.innerType(t)
	object := c.w.Expand(written)
	if object.Kind != types.Object {
		fail(t.Location(), "The type %s is not an object type", c.show(written))
	}
	methods, rest := c.w.Methods(object)
	if rest.Kind != types.Nil || rest.Sym != nil {
		fail(t.Location(), "Illegal open object type")
	}
	return methods
}

// methodType returns the Poly node that t denotes. read reads it if it has no quantifier.
func (c *checker) methodType(t ast.Type, read func(ast.Type) *types.Type) *types.Type {
	if poly, ok := t.(*ast.PolyType); ok && len(poly.Vars) > 0 {
		vars, body := c.polyType(poly.Vars, poly.Type)
		return c.w.Poly(body, vars...)
	}
	return c.w.Poly(read(t))
}

// specifiedMethodType is [checker.methodType] for a public method of a class type. With no quantifier, it is
// polymorphic in the variables that the class has not named.
func (c *checker) specifiedMethodType(t ast.Type) *types.Type {
	if poly, ok := t.(*ast.PolyType); ok && len(poly.Vars) > 0 {
		return c.methodType(t, c.typ)
	}
	c.w.Enter()
	varLevel := c.varLevel
	c.varLevel = c.w.Level
	body := c.typ(t)
	c.varLevel = varLevel
	c.w.Leave()
	isOuter := func(v *types.Type) bool { return v.Level <= c.w.Level }
	for name, v := range c.typeVars {
		if !isOuter(v.Repr()) {
			delete(c.typeVars, name)
		}
	}
	vars := slices.DeleteFunc(c.w.Variables(body), isOuter)
	if len(vars) == 0 {
		c.w.Lower(body, c.w.Level)
	}
	return c.w.Poly(body, vars...)
}

// subclassType reads #c, the type of the objects that have at least the methods of c.
func (c *checker) subclassType(t *ast.SubclassType) *types.Type {
	d := c.find(types.ClassTypeSymbol, &t.Path).Class()
	if d.Approximate {
		notCovered(t.Loc, "the type #"+t.Path.String()+" in the signatures of its recursive modules")
	}
	instance := d.Subclass
	if instance == nil {
		instance = c.subclassInstance(d)
	}
	params := instance[1:]
	if len(t.Args) != len(params) {
		fail(t.Loc, "The type constructor %s expects %d argument(s),\nbut is here applied to %d argument(s)",
			quote(t.Path.String()), len(params), len(t.Args))
	}
	for i, arg := range t.Args {
		c.unify(arg.Location(), aType, c.innerType(arg), params[i])
	}
	return instance[0]
}

// subclassInstance returns a fresh #c, followed by its arguments.
func (c *checker) subclassInstance(d *types.ClassDecl) []*types.Type {
	class, params := c.w.InstantiateClass(d)
	return append([]*types.Type{class.Self}, params...)
}
