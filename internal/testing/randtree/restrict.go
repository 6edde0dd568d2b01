package randtree

import "github.com/graft/graft/ast"

// restrict takes out of n what no source denotes exactly.
func (g *generator) restrict(n ast.Node) {
	g.fillLists(n)
	switch n := n.(type) {
	case *ast.Function:
		if len(n.Params) == 0 {
			n.Result, n.Cases.Attrs = nil, nil
		} else if n.Result != nil {
			n.Result = &ast.Annotation{Type: n.Result.Type}
		}
	case *ast.Param:
		if n.Label.Kind != ast.Optional {
			n.Default = nil
		}
	case *ast.FunClass:
		if n.Label.Kind != ast.Optional {
			n.Default = nil
		}
	case *ast.Binding:
		if a := n.Annotation; a != nil && (a.Coerce || a.Vars != nil) {
			n.Pattern = &ast.VarPattern{Name: ast.Name{Text: g.name("VarPattern.Name")}}
		}
	case *ast.LetException:
		n.Constructor.Rebind = nil
	case *ast.Open:
		if g.version < ast.OCaml505 {
			n.Decl.Attrs = nil
		}
	case *ast.LetItem:
		switch n.Item.(type) {
		case *ast.EvalItem, *ast.ValueItem, *ast.IncludeItem, *ast.OpenItem, *ast.ModuleItem, *ast.ExceptionItem:
			n.Item = draw[*ast.TypeItem](g, "")
		}
	case *ast.FunctorType:
		if n.Label.Kind == ast.Optional {
			n.Label.Kind = ast.Labelled
		}
	case *ast.VariantType:
		n.Open = n.Open && !n.AtMost
		if !n.Open {
			nonEmpty(g, &n.Rows)
		}
	case *ast.TagRow:
		n.Constant = n.Constant || n.Args == nil
	case *ast.TypeDecl:
		n.Private = n.Private && (n.Manifest != nil || n.Kind != ast.AbstractKind)
	case *ast.TypeWith:
		d := n.Decl
		n.Decl = &ast.TypeDecl{Name: ast.Name{Text: n.Path.Name}, Params: d.Params, Manifest: g.typ()}
		if !n.Subst {
			n.Decl.Private, n.Decl.Constraints = d.Private, d.Constraints
		}
	case *ast.TypeSubstSigItem:
		for _, d := range n.Decls {
			if d.Kind == ast.AbstractKind {
				d.Manifest = g.typ()
			}
		}
	case *ast.TypeExtensionSigItem:
		for _, c := range n.Decl.Constructors {
			c.Rebind = nil
		}
	case *ast.ExceptionSigItem:
		n.Decl.Constructor.Rebind = nil
	case *ast.OpenClass:
		n.Decl.Attrs = nil
	case *ast.OpenClassType:
		n.Decl.Attrs = nil
	case *ast.AttributeField, *ast.AttributeTypeField:
		ast.MetaOf(n).Attrs = nil
	}
}

// fillLists gives an element to each list that may be empty in a tree, but not in source.
func (g *generator) fillLists(n ast.Node) {
	switch n := n.(type) {
	case *ast.Match:
		nonEmpty(g, &n.Cases)
	case *ast.Try:
		nonEmpty(g, &n.Cases)
	case *ast.FunctionCases:
		nonEmpty(g, &n.Cases)
	case *ast.LetClass:
		nonEmpty(g, &n.Bindings)
	case *ast.WithModuleType:
		nonEmpty(g, &n.Constraints)
	case *ast.TypeExtension:
		nonEmpty(g, &n.Constructors)
	case *ast.RecModuleItem:
		nonEmpty(g, &n.Bindings)
	case *ast.ClassItem:
		nonEmpty(g, &n.Decls)
	case *ast.ClassTypeItem:
		nonEmpty(g, &n.Decls)
	case *ast.TypeSubstSigItem:
		nonEmpty(g, &n.Decls)
	case *ast.RecModuleSigItem:
		nonEmpty(g, &n.Decls)
	case *ast.ClassSigItem:
		nonEmpty(g, &n.Decls)
	case *ast.ClassTypeSigItem:
		nonEmpty(g, &n.Decls)
	}
}
