package scope

import "github.com/graft/graft/ast"

// item resolves an item of a structure or a signature, and leaves what it declares in scope.
func (r *resolver) item(n ast.Node) {
	r.place(n)
	switch n := n.(type) {
	case *ast.ValueItem:
		r.bindings(Member, n.Rec, n.Bindings)
	case *ast.TypeItem:
		r.typeDecls(Member, !n.NonRec, n.Decls)
	case *ast.TypeSigItem:
		r.typeDecls(Member, !n.NonRec, n.Decls)
	case *ast.TypeSubstSigItem:
		r.typeDecls(Local, false, n.Decls)
	case *ast.ModuleTypeSubstSigItem:
		r.place(n.Decl)
		r.moduleTypeDecl(Local, n.Decl)
	case *ast.RecModuleItem:
		r.recModules(n.Bindings)
	case *ast.RecModuleSigItem:
		r.recModuleDecls(n.Decls)
	case *ast.ClassItem:
		r.classes(n.Decls)
	case *ast.ClassSigItem:
		r.classTypes(Class, n.Decls)
	case *ast.ClassTypeItem:
		r.classTypes(ClassType, n.Decls)
	case *ast.ClassTypeSigItem:
		r.classTypes(ClassType, n.Decls)
	case *ast.ExtensionItem:
		r.extensionItem(n, n.Ext)
	case *ast.ExtensionSigItem:
		r.extensionItem(n, n.Ext)
	default:
		r.children(n)
	}
	r.after = append(r.after, fact[Env]{n, r.env})
}

func (r *resolver) extensionItem(item ast.Node, e *ast.Extension) {
	walkAll(r, item.Attributes())
	if _, isPattern := e.Payload.(*ast.PatternPayload); isPattern {
		r.walk(e)
	} else {
		r.transparent(e)
	}
}

// declaration resolves n if it is the one declaration of an item, and leaves what
// it declares in scope. It reports whether the children of n are still to be visited.
func (r *resolver) declaration(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ValueDecl:
		r.children(n)
		r.declare(n, Member, Value, n.Name)
	case *ast.TypeDecl: // only as the root
		r.typeDecls(Member, true, []*ast.TypeDecl{n})
	case *ast.TypeExtension:
		r.typeExtension(n)
	case *ast.ExceptionDecl:
		walkAll(r, n.Attrs)
		r.extensionConstructor(Member, n.Constructor)
	case *ast.ModuleBinding:
		walkAll(r, n.Attrs)
		module := r.moduleExpr(n.Module)
		r.declare(n, Member, Module, n.Name).contents = module
	case *ast.ModuleDecl:
		walkAll(r, n.Attrs)
		module := r.moduleType(n.Type)
		r.declare(n, Member, Module, n.Name).contents = module
	case *ast.ModuleSubst:
		walkAll(r, n.Attrs)
		module := r.use(n, Module, &n.Path)
		r.declare(n, Local, Module, n.Name).contents = module
	case *ast.ModuleTypeDecl:
		r.moduleTypeDecl(Member, n)
	case *ast.OpenDecl:
		walkAll(r, n.Attrs)
		r.open(n, r.moduleExpr(n.Module))
	case *ast.OpenPath:
		walkAll(r, n.Attrs)
		r.open(n, r.use(n, Module, &n.Path))
	case *ast.IncludeDecl:
		r.include(n, r.moduleExpr(n.Module))
	case *ast.IncludeSigDecl:
		r.include(n, r.moduleType(n.Type))
	default:
		return true
	}
	return false
}

func (r *resolver) include(n ast.Node, module *contents) {
	walkAll(r, n.Attributes())
	r.open(n, module)
	r.exports.include(n, module)
}

func (r *resolver) moduleTypeDecl(kind Kind, d *ast.ModuleTypeDecl) {
	walkAll(r, d.Attrs)
	signature := opaque()
	if d.Type != nil {
		signature = r.moduleType(d.Type)
	}
	r.declare(d, kind, ModuleType, d.Name).contents = signature
}

// recModules resolves all the signatures first, so that each body sees into each module.
func (r *resolver) recModules(list []*ast.ModuleBinding) {
	binders := make([]*Binder, len(list))
	for i, b := range list {
		r.enter(b)
		binders[i] = r.declare(b, Member, Module, b.Name)
	}
	for i, b := range list {
		if sealed, ok := b.Module.(*ast.ConstraintModule); ok {
			r.enter(sealed)
			binders[i].contents = r.moduleType(sealed.Type)
		}
	}
	for i, b := range list {
		if sealed, ok := b.Module.(*ast.ConstraintModule); ok {
			r.moduleExpr(sealed.Module)
		} else {
			binders[i].contents = r.moduleExpr(b.Module)
		}
	}
}

func (r *resolver) recModuleDecls(list []*ast.ModuleDecl) {
	binders := make([]*Binder, len(list))
	for i, d := range list {
		r.enter(d)
		binders[i] = r.declare(d, Member, Module, d.Name)
	}
	for i, d := range list {
		binders[i].contents = r.moduleType(d.Type)
	}
}

// structure resolves a list of items in a scope of its own, and returns what they export.
func structure[N ast.Node](r *resolver, items []N) *contents {
	start := r.mark()
	outer := r.exports
	exports := &contents{}
	r.exports = exports
	walkAll(r, items)
	r.exports = outer
	r.leave(start)
	return exports
}

func (r *resolver) moduleExpr(e ast.ModuleExpr) *contents {
	r.enter(e)
	switch e := e.(type) {
	case *ast.IdentModule:
		return r.use(e, Module, &e.Path)
	case *ast.StructModule:
		return structure(r, e.Items)
	case *ast.FunctorModule:
		defer r.leave(r.mark())
		r.functorParam(e.Param)
		return &contents{result: r.moduleExpr(e.Body)}
	case *ast.ApplyModule:
		functor := r.moduleExpr(e.Functor)
		r.walk(e.Arg)
		return functor.applied()
	case *ast.ConstraintModule:
		r.moduleExpr(e.Module)
		return r.moduleType(e.Type)
	case *ast.UnpackModule:
		r.walk(e.Value)
		if typed, ok := e.Value.(*ast.Constraint); ok {
			if t, ok := typed.Type.(*ast.PackageType); ok {
				return r.packageContents(t.Package)
			}
		}
	case *ast.ExtensionModule:
		r.walk(e.Ext)
	}
	return opaque()
}

// functorParam brings p, which may be nil, into scope.
func (r *resolver) functorParam(p *ast.FunctorParam) {
	if p != nil {
		r.place(p)
		module := r.moduleType(p.Type)
		r.declare(p, Local, Module, p.Name).contents = module
	}
}

func (r *resolver) moduleType(t ast.ModuleType) *contents {
	r.enter(t)
	switch t := t.(type) {
	case *ast.IdentModuleType:
		return r.use(t, ModuleType, &t.Path)
	case *ast.AliasModuleType:
		return r.use(t, Module, &t.Path)
	case *ast.SigModuleType:
		return structure(r, t.SigItems)
	case *ast.FunctorModuleType:
		defer r.leave(r.mark())
		r.functorParam(t.Param)
		return &contents{result: r.moduleType(t.Result)}
	case *ast.WithModuleType:
		signature := r.moduleType(t.Type)
		for _, c := range t.Constraints {
			signature = r.constrain(signature, c)
		}
		return signature
	case *ast.TypeOfModuleType:
		shape := *r.moduleExpr(t.Module)
		shape.external = nil // the same names, but not the same module
		return &shape
	case *ast.ExtensionModuleType:
		r.walk(t.Ext)
	}
	return opaque()
}

// constrain returns a signature with a constraint applied. The constraint becomes
// the binder of the member that it fixes.
func (r *resolver) constrain(signature *contents, c ast.With) *contents {
	r.place(c)
	fix := func(n ast.Node, space Namespace, path *ast.Path, subst bool, inner *contents) *contents {
		if subst {
			return signature.with(space, path, nil)
		}
		b := r.newBinder(n, Member, space, ast.Name{Text: path.Name, Loc: path.Loc})
		b.contents = inner
		return signature.with(space, path, b)
	}
	switch c := c.(type) {
	case *ast.TypeWith:
		r.typeDecl(c.Decl)
		return fix(c.Decl, Type, &c.Path, c.Subst, nil)
	case *ast.ModuleWith:
		return fix(c, Module, &c.Path, c.Subst, r.use(c, Module, &c.Module))
	case *ast.ModuleTypeWith:
		return fix(c, ModuleType, &c.Path, c.Subst, r.moduleType(c.Type))
	}
	return signature
}
