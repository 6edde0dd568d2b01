package scope

import "github.com/graft/graft/ast"

// typ resolves t, and reports whether its children are still to be visited. A type
// variable has a binder only if it is a parameter or is explicitly quantified.
func (r *resolver) typ(t ast.Type) bool {
	r.place(t)
	switch t := t.(type) {
	case *ast.VarType:
		r.useName(t, TypeVariable, ast.Name{Text: t.Name, Loc: t.Loc})
	case *ast.AliasType:
		r.useName(t, TypeVariable, t.Name)
	case *ast.NamedType:
		r.use(t, Type, &t.Path)
	case *ast.SubclassType:
		r.use(t, ClassType, &t.Path)
	case *ast.PolyType:
		start := r.mark()
		r.declareLocals(t, TypeVariable, t.Vars)
		r.children(t)
		r.leave(start)
		return false
	case *ast.OpenType:
		start := r.mark()
		r.open(t, r.use(t, Module, &t.Path))
		r.children(t)
		r.leave(start)
		return false
	case *ast.FunctorType:
		walkAll(r, t.Attrs)
		r.walk(t.Package)
		start, module := r.mark(), r.packageContents(t.Package)
		r.declare(t, Local, Module, t.Name).contents = module
		r.walk(t.Result)
		r.leave(start)
		return false
	}
	return true
}

func (r *resolver) typeParams(params []*ast.TypeParam) {
	for _, p := range params {
		r.place(p)
		r.enter(p.Type)
		if v, ok := p.Type.(*ast.VarType); ok {
			r.declare(v, Local, TypeVariable, ast.Name{Text: v.Name, Loc: v.Loc})
		}
	}
}

// typeDecls resolves those of one item, and leaves what they declare in scope.
func (r *resolver) typeDecls(kind Kind, rec bool, decls []*ast.TypeDecl) {
	types, parts := &group{}, &group{}
	for _, d := range decls {
		types.binders = append(types.binders, r.newBinder(d, kind, Type, d.Name))
	}
	// Where two types of one item have a constructor or a field of one name, OCaml takes the first.
	for i := len(decls) - 1; i >= 0; i-- {
		for _, c := range decls[i].Constructors {
			b := r.newBinder(c, kind, Constructor, c.Name)
			b.contents = r.inlineRecord(kind, c.Fields)
			parts.binders = append(parts.binders, b)
		}
		for _, f := range decls[i].Fields {
			parts.binders = append(parts.binders, r.newBinder(f, kind, Field, f.Name))
		}
	}
	if rec {
		r.bindGroup(types)
	}
	for _, d := range decls {
		r.typeDecl(d)
	}
	if !rec {
		r.bindGroup(types)
	}
	r.bindGroup(parts)
}

// typeDecl resolves the uses in d.
func (r *resolver) typeDecl(d *ast.TypeDecl) {
	r.enter(d)
	start := r.mark()
	r.typeParams(d.Params)
	r.walk(d.Manifest)
	for _, c := range d.Constructors {
		r.constructorType(c, c.Vars)
	}
	walkAll(r, d.Fields)
	walkAll(r, d.Constraints)
	r.leave(start)
}

// constructorType resolves the uses in the declaration of a constructor.
func (r *resolver) constructorType(c ast.Node, vars []ast.Name) {
	r.place(c)
	start := r.mark()
	r.declareLocals(c, TypeVariable, vars)
	r.children(c)
	r.leave(start)
}

// inlineRecord returns the fields of a constructor, or nil if it has none.
func (r *resolver) inlineRecord(kind Kind, fields []*ast.FieldDecl) *contents {
	if len(fields) == 0 {
		return nil
	}
	record := &contents{}
	for _, f := range fields {
		record.add(Field, r.newBinder(f, kind, Field, f.Name))
	}
	return record
}

func (r *resolver) extensionConstructor(kind Kind, c *ast.ExtensionConstructor) {
	r.introduce(Constructor, r.newExtensionConstructor(kind, c))
}

// newExtensionConstructor resolves c, and returns its binder, which is not yet in scope.
func (r *resolver) newExtensionConstructor(kind Kind, c *ast.ExtensionConstructor) *Binder {
	r.constructorType(c, c.Vars)
	b := r.newBinder(c, kind, Constructor, c.Name)
	b.contents = r.inlineRecord(kind, c.Fields)
	if c.Rebind != nil {
		b.contents = r.use(c, Constructor, c.Rebind)
	}
	return b
}

func (r *resolver) typeExtension(e *ast.TypeExtension) {
	walkAll(r, e.Attrs)
	r.use(e, Type, &e.Path)
	start, constructors := r.mark(), &group{}
	r.typeParams(e.Params)
	for _, c := range e.Constructors {
		constructors.binders = append(constructors.binders, r.newExtensionConstructor(Member, c))
	}
	r.leave(start)
	r.bindGroup(constructors)
}
