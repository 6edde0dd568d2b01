package randtree

import "github.com/graft/graft/ast"

// repair finishes a node whose fields were drawn each on its own.
func (g *generator) repair(n ast.Node) {
	g.shape(n)
	g.enrich(n)
	if !g.loose || !g.oneIn(4) {
		g.restrict(n)
	}
}

func nonEmpty[T any](g *generator, list *[]T) {
	if len(*list) == 0 {
		*list = draw[[]T](g, "min=1")
	}
}

func (g *generator) typ() ast.Type { return draw[ast.Type](g, "") }

// shape makes n pass ast.Check, and leaves out what the version lacks.
func (g *generator) shape(n ast.Node) {
	switch n := n.(type) {
	case *ast.Function:
		if n.Cases != nil {
			n.Body = nil
		} else {
			n.Body, n.Params = draw[ast.Expr](g, ""), append(n.Params, &ast.Param{Pattern: draw[ast.Pattern](g, "")})
		}
		if n.Result != nil {
			n.Result.Vars = nil
		}
	case *ast.Param:
		if n.TypeName != nil && g.oneIn(2) {
			*n = ast.Param{Loc: n.Loc, TypeName: n.TypeName}
		} else {
			n.TypeName = nil
			if n.Pattern == nil {
				n.Pattern = draw[ast.Pattern](g, "")
			}
		}
	case *ast.Annotation:
		if n.Coerce {
			n.Vars = nil
		} else {
			n.From = nil
		}
	case *ast.Pack:
		if g.version < ast.OCaml504 {
			n.Type = nil
		}
	case *ast.UnpackPattern:
		if g.version < ast.OCaml505 {
			n.Type = nil
		}
	case *ast.Package:
		if g.version < ast.OCaml504 {
			n.Meta = ast.Meta{}
		}
	case *ast.ConstructPattern:
		if n.Arg == nil {
			n.Vars = nil
		}
	case *ast.TuplePattern:
		n.Open = n.Open && g.version >= ast.OCaml504
		if !n.Open && len(n.Parts) < 2 {
			n.Parts = append(n.Parts, draw[*ast.PatternPart](g, ""))
		}
	case *ast.VariantType:
		if !n.AtMost {
			n.Present = nil
		}
	case *ast.InheritRow, *ast.InheritObjectField:
		ast.MetaOf(n).Attrs = nil
	case *ast.TypeParam:
		n.Type = pick[ast.Type](g, &ast.VarType{Name: g.lower()}, &ast.AnyType{})
		n.Variance = ast.Variance(g.below(4))
		if n.Variance == ast.Bivariant && g.version < ast.OCaml504 {
			n.Variance = ast.NoVariance
		}
	case *ast.TypeDecl:
		g.representation(n)
	case *ast.ConstructorDecl:
		g.arguments(&n.Vars, &n.Args, n.Fields, n.Result)
	case *ast.ExtensionConstructor:
		g.arguments(&n.Vars, &n.Args, n.Fields, n.Result)
		if n.Rebind != nil {
			*n = ast.ExtensionConstructor{Meta: n.Meta, Name: n.Name, Rebind: n.Rebind}
		}
	case *ast.ModuleTypeSubstSigItem:
		n.Decl.Type = draw[ast.ModuleType](g, "")
	case *ast.ValField:
		n.Type = nil
		if n.Value == nil {
			n.Type, n.Override = g.typ(), false
		}
	case *ast.MethodField:
		if n.Value == nil {
			n.Type, n.Override = g.poly(g.typ()), false
		} else {
			n.Type, n.Value = nil, &ast.Poly{Value: n.Value, Type: g.poly(n.Type)}
		}
	case *ast.LetOp:
		n.Let.Op.Text = pick(g, "let*", "let<+")
	case *ast.OpBinding:
		n.Op.Text = "and+"
	}
}

func (g *generator) representation(d *ast.TypeDecl) {
	fields, constructors := d.Fields, d.Constructors
	d.Fields, d.Constructors = nil, nil
	switch kind := ast.TypeKind(g.below(5)); {
	case kind == ast.RecordKind && fields != nil:
		d.Kind, d.Fields = kind, fields
	case kind == ast.VariantKind:
		d.Kind, d.Constructors = kind, constructors
	case kind == ast.OpenKind:
		d.Kind = kind
	case kind == ast.ExternalKind && g.version >= ast.OCaml505:
		d.Kind, d.External = kind, g.text()
		d.Manifest, d.Private = nil, false
	}
}

func (g *generator) arguments(vars *[]ast.Name, args *[]ast.Type, fields []*ast.FieldDecl, result ast.Type) {
	if fields != nil {
		*args = nil
	}
	if result == nil || g.version < ast.OCaml414 {
		*vars = nil
	}
}

// poly sometimes makes t explicitly polymorphic.
func (g *generator) poly(t ast.Type) ast.Type {
	if t == nil || !g.oneIn(3) {
		return t
	}
	return &ast.PolyType{Vars: draw[[]ast.Name](g, "min=1"), Type: t}
}

// enrich adds the nodes that stand only in some places, and the shapes that have sugar.
func (g *generator) enrich(n ast.Node) {
	switch n := n.(type) {
	case *ast.Apply:
		if !g.oneIn(3) {
			n.Fn = g.callee()
			n.Args = append(n.Args, draw[*ast.Arg](g, ""))[g.below(2):]
			for _, arg := range n.Args[g.below(8)/7:] {
				arg.Label = ast.Label{}
			}
		}
	case *ast.Construct:
		if n.Path.Name == "::" && !g.oneIn(4) {
			n.Arg = ast.NewTuple(n.Loc, draw[ast.Expr](g, ""), pick(g, ast.NewList(n.Loc), draw[ast.Expr](g, "")))
		}
	case *ast.ConstructPattern:
		if n.Path.Name == "::" && !g.oneIn(4) {
			tail := pick(g, ast.Pattern(&ast.ConstructPattern{Path: ast.Path{Name: "[]"}}), draw[ast.Pattern](g, ""))
			n.Vars, n.Arg = nil, &ast.TuplePattern{Parts: []*ast.PatternPart{
				{Pattern: draw[ast.Pattern](g, "")},
				{Pattern: tail},
			}}
		}
	case *ast.Case:
		if n.Guard == nil && g.oneIn(8) {
			n.Body = &ast.Unreachable{}
		}
	case *ast.Attribute:
		if g.oneIn(2) {
			*n = *ast.NewAttribute(n.Loc, pick(g, "ocaml.doc", "ocaml.text"), ast.NewString(n.Loc, g.text()))
		}
	case *ast.FieldDecl:
		n.Type = g.poly(n.Type)
	case *ast.MethodObjectField:
		n.Type = g.poly(n.Type)
	case *ast.MethodTypeField:
		n.Type = g.poly(n.Type)
	case *ast.ValueDecl:
		if g.version >= ast.OCaml414 {
			n.Type = g.poly(n.Type)
		}
	case *ast.ArrowType:
		if g.version >= ast.OCaml505 {
			n.Param = g.poly(n.Param)
		}
	case *ast.Param:
		if g.version >= ast.OCaml505 && n.Pattern != nil && g.oneIn(4) {
			n.Pattern = &ast.ConstraintPattern{Pattern: n.Pattern, Type: g.poly(g.typ())}
		}
	case *ast.ModuleSigItem:
		if g.oneIn(4) {
			n.Decl.Type = &ast.AliasModuleType{Path: g.path("AliasModuleType.Path")}
		}
	case *ast.ClassSigItem:
		for _, d := range n.Decls {
			for g.oneIn(2) {
				d.Type = &ast.ArrowClassType{Label: draw[ast.Label](g, ""), Param: g.typ(), Result: d.Type}
			}
		}
	}
}
