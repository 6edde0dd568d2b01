package typecheck

import (
	"maps"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A class expression is checked at one level throughout, that of its self. A class with parameters has the
// type of a function that returns self, so its arguments are matched as those of a call are.

// classExpr returns the type of a class, and adds the expressions in it to code.
func (c *checker) classExpr(e ast.ClassExpr, kind classKind, code *[]typed.Expr) types.ClassType {
	defer c.popWarnings(c.pushWarnings(e.Attributes()...))
	c.visit(e)
	switch e := e.(type) {
	case *ast.NamedClass:
		return c.namedClass(e.Loc, c.find(types.ClassSymbol, &e.Path), e.Args, kind)
	case *ast.ObjectClass:
		body := c.classBody(e.Loc, e.Body, kind)
		*code = append(*code, body.code...)
		return body.ClassType
	case *ast.FunClass:
		return c.classFunction(e, kind, code)
	case *ast.ApplyClass:
		t := c.classExpr(e.Class, kind, code)
		if !t.HasParameters() {
			fail(e.Class.Location(), "This class expression is not a class function, it cannot be applied")
		}
		call := &typed.Apply{Fn: &typed.Untranslated{Node: typed.Node{Loc: e.Class.Location(), Type: t.Function}}}
		call.Args, t.Function = c.callArguments(e.Loc, call.Fn, e.Args)
		*code = append(*code, call)
		return t
	case *ast.LetClass:
		return c.classLet(e, kind, code)
	case *ast.ConstraintClass:
		have := c.withLocalTypeVars(e.Loc, func() types.ClassType { return c.classExpr(e.Class, kind, code) })
		want := c.withLocalTypeVars(e.Loc, func() types.ClassType { return c.classType(e.Type, kind) })
		if why := c.w.ConstrainClass(&have, &want); why != "" {
			fail(e.Class.Location(), "The class type\n  %s\nis not matched by the class type\n  %s\n%s",
				c.w.Printer().ClassType(&have), c.w.Printer().ClassType(&want), why)
		}
		return want
	case *ast.OpenClass:
		defer c.env.restore(c.env.mark())
		c.open(e.Decl.Loc, &e.Decl.Path, e.Decl.Override)
		return c.classExpr(e.Body, kind, code)
	case *ast.ExtensionClass:
		uninterpreted(e.Ext)
	}
	panic(unexpected(e))
}

// withLocalTypeVars returns the class type that f finds. The type variables that f names are its own.
func (c *checker) withLocalTypeVars(loc ast.Loc, f func() types.ClassType) types.ClassType {
	outer := c.typeVars
	c.typeVars = maps.Clone(outer)
	t := f()
	c.typeVars = outer
	return c.completeClass(loc, t)
}

func (c *checker) classLet(e *ast.LetClass, kind classKind, code *[]typed.Expr) types.ClassType {
	defer c.env.restore(c.env.mark())
	for _, b := range e.Bindings {
		for p := range ast.All[*ast.UnpackPattern](b.Pattern) {
			fail(p.Loc, "Modules are not allowed in this pattern.")
		}
	}
	define, _ := c.define(e.Rec, e.Bindings, false)
	for _, b := range define.Bindings {
		*code = append(*code, b.Value)
	}
	if d := kind.class; d != nil && !d.hasParameter {
		// All the objects share these values, so the class cannot be polymorphic in their weak variables.
		d.lets = append(d.lets, define)
		level := c.w.Level
		c.w.Level = d.decl.Object.Scope
		for _, b := range define.Bindings {
			if isExpansive(b.Value) {
				c.w.Weaken(b.Pattern.Type)
			}
		}
		c.w.Level = level
	}
	return c.classExpr(e.Body, kind, code)
}

func (c *checker) classFunction(e *ast.FunClass, kind classKind, code *[]typed.Expr) types.ClassType {
	defer c.env.restore(c.env.mark())
	if kind.class != nil {
		kind.class.hasParameter = true
	}
	param := c.w.Var()
	inner := param
	if e.Label.Kind == ast.Optional {
		param = c.w.Named(c.w.Option, inner)
		if e.Default == nil {
			inner = param
		}
	}
	b := binder{checker: c, noModules: true, noLocalTypes: "class arguments"}
	pattern := b.rootPattern(e.Pattern, inner)
	c.finalizeVariants([]*typed.Case{{Pattern: pattern}}, b.variants)
	if e.Default != nil {
		*code = append(*code, c.expr(e.Default, inner))
	}
	c.checkPattern(e.Pattern.Location(), pattern)
	b.bindAll()
	t := c.classExpr(e.Body, kind, code)
	if e.Label.Kind == ast.Optional {
		c.checkErasable(e.Pattern, t.Function)
	}
	t.Function = c.w.Arrow(e.Label, param, t.Function)
	return t
}

// approximateClass returns what the syntax of e tells of the type of "new".
func (c *checker) approximateClass(e ast.ClassExpr) *types.Type {
	switch e := e.(type) {
	case *ast.FunClass:
		return c.approximateArrow(e.Label, c.approximateClass(e.Body))
	case *ast.LetClass:
		return c.approximateClass(e.Body)
	case *ast.ConstraintClass:
		return c.approximateClass(e.Class)
	}
	return c.w.Var()
}
