package scope

import "github.com/graft/graft/ast"

// The contents of a class or a class type are its instance variables, which
// inherit brings into scope as open does with the members of a module.

// declareClass brings a class or a class type into scope in each of its namespaces.
func (r *resolver) declareClass(n ast.Node, space Namespace, name ast.Name) *Binder {
	b := r.declare(n, Member, space, name)
	if space == Class {
		r.introduce(ClassType, b)
	}
	r.introduce(Type, b)
	return b
}

func (r *resolver) classes(decls []*ast.ClassDecl) {
	binders := make([]*Binder, len(decls))
	for i, d := range decls {
		binders[i] = r.declareClass(d, Class, d.Name)
	}
	for i, d := range decls {
		r.enter(d)
		start := r.mark()
		r.typeParams(d.Params)
		binders[i].contents = r.classExpr(d.Class)
		r.leave(start)
	}
}

func (r *resolver) classTypes(space Namespace, decls []*ast.ClassTypeDecl) {
	binders := make([]*Binder, len(decls))
	for i, d := range decls {
		binders[i] = r.declareClass(d, space, d.Name)
	}
	for i, d := range decls {
		r.enter(d)
		start := r.mark()
		r.typeParams(d.Params)
		binders[i].contents = r.classType(d.Type)
		r.leave(start)
	}
}

func (r *resolver) classExpr(e ast.ClassExpr) *contents {
	r.enter(e)
	defer r.leave(r.mark())
	switch e := e.(type) {
	case *ast.NamedClass:
		walkAll(r, e.Args)
		return r.use(e, Class, &e.Path)
	case *ast.ObjectClass:
		r.place(e.Body)
		return r.classBody(e.Body)
	case *ast.FunClass:
		r.walk(e.Default)
		r.bindPattern(Local, e.Pattern)
		return r.classExpr(e.Body)
	case *ast.ApplyClass:
		class := r.classExpr(e.Class)
		walkAll(r, e.Args)
		return class
	case *ast.LetClass:
		r.bindings(Local, e.Rec, e.Bindings)
		return r.classExpr(e.Body)
	case *ast.ConstraintClass:
		r.classExpr(e.Class)
		return r.classType(e.Type)
	case *ast.OpenClass:
		r.walk(e.Decl)
		return r.classExpr(e.Body)
	case *ast.ExtensionClass:
		r.walk(e.Ext)
	}
	return opaque()
}

// classBody resolves the fields in order: each sees the instance variables before it.
func (r *resolver) classBody(body *ast.ClassBody) *contents {
	defer r.leave(r.mark())
	class := &contents{}
	r.bindPattern(Self, body.Self)
	for _, field := range body.Fields {
		switch f := field.(type) {
		case *ast.InheritField:
			r.enter(f)
			parent := r.classExpr(f.Class)
			r.open(f, parent)
			class.include(f, parent)
			if f.Alias != nil {
				r.declare(f, Self, Value, *f.Alias)
			}
		case *ast.ValField:
			r.walk(f)
			b := r.instanceVariable(class, f, f.Name)
			r.bind(Value, b)
			r.bind(InstanceVariable, b)
		default:
			r.walk(f)
		}
	}
	return class
}

func (r *resolver) instanceVariable(class *contents, n ast.Node, name ast.Name) *Binder {
	b := r.newBinder(n, Instance, Value, name)
	class.add(Value, b)
	class.add(InstanceVariable, b)
	return b
}

func (r *resolver) classType(t ast.ClassType) *contents {
	r.enter(t)
	switch t := t.(type) {
	case *ast.NamedClassType:
		walkAll(r, t.Args)
		return r.use(t, ClassType, &t.Path)
	case *ast.ObjectClassType:
		return r.classSignature(t)
	case *ast.ArrowClassType:
		r.walk(t.Param)
		return r.classType(t.Result)
	case *ast.OpenClassType:
		defer r.leave(r.mark())
		r.walk(t.Decl)
		return r.classType(t.Body)
	case *ast.ExtensionClassType:
		r.walk(t.Ext)
	}
	return opaque()
}

func (r *resolver) classSignature(t *ast.ObjectClassType) *contents {
	class := &contents{}
	r.walk(t.Self)
	for _, field := range t.Fields {
		switch f := field.(type) {
		case *ast.InheritTypeField:
			r.enter(f)
			class.include(f, r.classType(f.Type))
		case *ast.ValTypeField:
			r.walk(f)
			r.instanceVariable(class, f, f.Name)
		default:
			r.walk(f)
		}
	}
	return class
}
