package quoted

import "github.com/graft/graft/ast"

func typeExpr(t ast.Type) doc {
	if hasAttributes(t) {
		return parens(parens(typeExpr(ast.WithAttrs(t, nil))), anywhere.attributes("@", t))
	}
	switch t := t.(type) {
	case *ast.ArrowType:
		param := simpleType(t.Param)
		switch t.Label.Kind {
		case ast.Labelled:
			param = cat{text(t.Label.Name + ":"), param}
		case ast.Optional:
			param = cat{text("?" + t.Label.Name + ":"), param}
		}
		return block(2, words(param, text("->"), typeExpr(t.Result)))
	case *ast.AliasType:
		return block(2, words(simpleType(t.Type), text("as"), typeVariable(t.Name)))
	case *ast.PolyType:
		return block(2, words(join(t.Vars, typeVariable, space), text("."), typeExpr(t.Type)))
	}
	return block(2, simpleType(t))
}

func typeVariable(name ast.Name) doc { return plain(&ast.VarType{Name: name.Text}) }

// simpleType shows t, in parentheses unless it may be the argument of another.
func simpleType(t ast.Type) doc {
	if hasAttributes(t) {
		return typeExpr(t)
	}
	switch t := t.(type) {
	case *ast.ArrowType, *ast.AliasType, *ast.PolyType:
		return parens(typeExpr(t))
	case *ast.TupleType:
		return parens(join(t.Parts, typePart, space, text("*"), space))
	case *ast.NamedType:
		switch len(t.Args) {
		case 0:
			return path(t.Path)
		case 1:
			return words(simpleType(t.Args[0]), path(t.Path))
		}
		return words(parens(join(t.Args, typeExpr, text(","), space)), path(t.Path))
	case *ast.VariantType:
		if len(t.Rows) > 0 {
			return variantType(t)
		}
	case *ast.PackageType:
		return packageType(t.Package)
	case *ast.ExtensionType:
		return anywhere.extension(t.Ext)
	}
	return plain(t)
}

func typePart(p *ast.TypePart) doc {
	if p.Label == "" {
		return simpleType(p.Type)
	}
	return cat{text(p.Label + ":"), simpleType(p.Type)}
}

func variantType(t *ast.VariantType) doc {
	opening := text("[")
	switch _, inherits := t.Rows[0].(*ast.InheritRow); {
	case t.Open:
		opening = "[>"
	case t.AtMost:
		opening = "[<"
	case inherits:
		opening = "[ |"
	}
	rows := join(t.Rows, row, dedent, text("| "))
	if len(t.Present) > 0 {
		rows = cat{rows, text(">"), space, join(t.Present, func(tag string) doc { return text("`" + tag) }, space)}
	}
	return block(2, opening, space, rows, text("]"))
}

func row(r ast.Row) doc {
	tag, ok := r.(*ast.TagRow)
	if !ok {
		return typeExpr(r.(*ast.InheritRow).Type)
	}
	var head doc = text("`" + tag.Tag.Text)
	if len(tag.Args) > 0 {
		head = words(head, text("of"), join(tag.Args, typeExpr, text("&")))
	}
	return block(2, head, space, anywhere.attributes("@", tag))
}

func packageType(p *ast.Package) doc {
	contents := words(text("module"), path(p.Path))
	if len(p.Types) > 0 {
		equation := func(c *ast.PackageConstraint) doc {
			return cat{text("type "), words(path(c.Path), text("="), typeExpr(c.Type))}
		}
		contents = words(contents, text("with"), join(p.Types, equation, space, text("and"), space))
	}
	return fill(2, parens(contents))
}
