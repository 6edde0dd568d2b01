package printer

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A typeLevel is to types what a level is to expressions.
type typeLevel uint8

const (
	typeAlias typeLevel = iota // t as 'a
	typeArrow                  // t -> u
	typeTuple                  // t * u
	typeAtom                   // t list
)

func levelOfType(t ast.Type) typeLevel {
	switch t := t.(type) {
	case *ast.AliasType:
		return typeAlias
	case *ast.ArrowType, *ast.FunctorType:
		return typeArrow
	case *ast.TupleType:
		if t.Parts[0].Label != "" {
			return typeAlias // before an arrow, the label would be the parameter's
		}
		return typeTuple
	}
	return typeAtom
}

func isPoly(t ast.Type) bool {
	_, ok := t.(*ast.PolyType)
	return ok
}

// packageOf returns what t describes if it is a package type without attributes.
func packageOf(t ast.Type) *ast.Package {
	if t, ok := t.(*ast.PackageType); ok && len(t.Attrs) == 0 {
		return t.Package
	}
	return nil
}

// polyAnnotation writes " : t" where t may be polymorphic.
func (p *printer) polyAnnotation(t ast.Type, offset int8) {
	p.word(" :")
	p.fill(offset)
	p.polyType(t)
}

func (p *printer) polyType(t ast.Type) {
	poly, ok := t.(*ast.PolyType)
	if !ok {
		p.typ(t, typeAlias)
		return
	}
	p.open()
	p.quantifier(poly.Vars, 0)
	t = poly.Type
	if len(poly.Attrs) > 0 { // only the body can have them
		t = ast.WithAttrs(t, slices.Concat(t.Attributes(), poly.Attrs))
	}
	p.typ(t, typeAlias)
	p.close()
}

// quantifier writes "'a 'b. ", or nothing if there are no variables.
func (p *printer) quantifier(vars []ast.Name, offset int8) {
	for i := range vars {
		p.wordIf(i > 0, " ")
		p.typeVar(vars[i].Text, &vars[i].Loc)
	}
	if len(vars) > 0 {
		p.char('.')
		p.fill(offset)
	}
}

func (p *printer) typ(t ast.Type, least typeLevel) {
	attrs := t.Attributes()
	if len(attrs) > 0 {
		p.openAttributed()
		least = typeAtom
	}
	parens := levelOfType(t) < least
	p.wordIf(parens, "(")
	p.typeForm(t)
	p.wordIf(parens, ")")
	if len(attrs) > 0 {
		p.closeAttributed(attrs)
	}
}

func (p *printer) typeForm(t ast.Type) {
	switch t := t.(type) {
	case *ast.AnyType:
		p.char('_')
	case *ast.VarType:
		p.typeVar(t.Name, &t.Loc)
	case *ast.ArrowType:
		p.arrows(t)
	case *ast.TupleType:
		p.open()
		for i, part := range t.Parts {
			if i > 0 {
				p.operator("*", markFill)
			}
			if part.Label != "" {
				p.need(ast.OCaml504, t.Loc, labelledTuple)
				p.typeLabel(ast.Label{Kind: ast.Labelled, Name: part.Label}, &t.Loc)
			}
			p.typ(part.Type, typeAtom)
		}
		p.close()
	case *ast.NamedType:
		p.typeArgs(t.Args)
		p.longPath(&t.Path, lowerName)
	case *ast.ObjectType:
		p.objectType(t)
	case *ast.SubclassType:
		p.typeArgs(t.Args)
		p.char('#')
		p.longPath(&t.Path, lowerName)
	case *ast.AliasType:
		p.typ(t.Type, typeTuple)
		p.word(" as ")
		p.typeVar(t.Name.Text, &t.Name.Loc)
	case *ast.VariantType:
		p.variantType(t)
	case *ast.PackageType:
		p.open()
		p.word("(module ")
		p.packageType(t.Package)
		p.char(')')
		p.close()
	case *ast.OpenType:
		p.need(ast.OCaml502, t.Loc, "Opening a module in a type")
		p.longPath(&t.Path, upperName)
		p.word(".(")
		p.typ(t.Type, typeAlias)
		p.char(')')
	case *ast.ExtensionType:
		p.extension("%", t.Ext)
	case *ast.FunctorType:
		p.need(ast.OCaml505, t.Loc, "A function type that names its module parameter")
		p.require(t.Label.Kind != ast.Optional && t.Name.Text != "_", t.Loc,
			"a module parameter of a type that is optional or has no name")
		p.open()
		p.typeLabel(t.Label, &t.Loc)
		p.unpackPattern(&t.Name, t.Package)
		p.word(" ->")
		p.space(0)
		p.typ(t.Result, typeArrow)
		p.close()
	case *ast.PolyType:
		p.require(false, t.Loc, "an explicitly polymorphic type in this place")
	default:
		p.unknown(t)
	}
}

func (p *printer) arrows(t *ast.ArrowType) {
	p.open()
	for {
		p.arrowParam(t.Label, t.Param, &t.Loc)
		rest, ok := t.Result.(*ast.ArrowType)
		if !ok || len(rest.Attrs) > 0 {
			break
		}
		t = rest
	}
	p.typ(t.Result, typeArrow)
	p.close()
}

// arrowParam writes "label:t -> ".
func (p *printer) arrowParam(label ast.Label, t ast.Type, loc *ast.Loc) {
	p.typeLabel(label, loc)
	if isPoly(t) {
		p.char('(')
		p.paramType(t)
		p.char(')')
	} else {
		p.typ(t, typeTuple)
	}
	p.word(" ->")
	p.space(0)
}

func (p *printer) typeLabel(l ast.Label, loc *ast.Loc) {
	if l.Kind == ast.Labelled {
		p.spell(l.Name, lowerName, loc)
		p.char(':')
	} else {
		p.label(l, *loc)
	}
}

// typeArgs writes what precedes a type constructor.
func (p *printer) typeArgs(args []ast.Type) {
	switch len(args) {
	case 0:
	case 1:
		p.typ(args[0], typeAtom)
		p.char(' ')
	default:
		p.char('(')
		p.types(args)
		p.word(") ")
	}
}

func (p *printer) types(types []ast.Type) {
	p.open()
	for i, t := range types {
		if i > 0 {
			p.char(',')
			p.fill(0)
		}
		p.typ(t, typeAlias)
	}
	p.close()
}

func (p *printer) objectType(t *ast.ObjectType) {
	p.wordIf(p.after('['), " ")
	p.word("< ")
	p.open()
	for i, f := range t.Fields {
		attrs, doc := p.cutDoc(f.Attributes())
		switch f := f.(type) {
		case *ast.MethodObjectField:
			p.typedField(&f.Name, f.Type, attrs)
		case *ast.InheritObjectField:
			p.typ(f.Type, typeAtom)
		}
		more := i < len(t.Fields)-1 || t.Open
		p.wordIf(more, ";")
		p.info(doc, 2)
		if more {
			p.space(0)
		}
	}
	p.wordIf(t.Open, "..")
	p.close()
	p.wordIf(len(t.Fields) > 0 || t.Open, " ")
	p.char('>')
}

// typedField writes "name : t [@attrs]".
func (p *printer) typedField(name *ast.Name, t ast.Type, attrs []*ast.Attribute) {
	p.nest()
	p.name(name, lowerName)
	p.polyAnnotation(t, 4)
	p.attributes(attrs)
	p.close()
}

func (p *printer) variantType(t *ast.VariantType) {
	p.require(t.Open && !t.AtMost || !t.Open && len(t.Rows) > 0, t.Loc, "a variant type with these bounds")
	p.open()
	p.char('[')
	p.wordIf(t.Open, ">")
	p.wordIf(t.AtMost, "<")
	for i, row := range t.Rows {
		if i > 0 {
			p.space(0)
			p.char('|')
		} else if _, inherits := row.(*ast.InheritRow); inherits && len(t.Rows) == 1 && p.after('[') {
			p.word(" |")
		}
		p.char(' ')
		p.row(row)
	}
	for i, tag := range t.Present {
		if i == 0 {
			p.space(0)
			p.char('>')
		}
		p.fill(2)
		p.tag(tag, &t.Loc)
	}
	p.word(" ]")
	p.close()
}

func (p *printer) row(row ast.Row) {
	switch row := row.(type) {
	case *ast.InheritRow:
		p.typ(row.Type, typeAtom)
	case *ast.TagRow:
		p.require(row.Constant || len(row.Args) > 0, row.Loc, "a tag that is not constant and has no argument")
		attrs, doc := p.cutDoc(row.Attrs)
		p.open()
		p.tag(row.Tag.Text, &row.Tag.Loc)
		for i, arg := range row.Args {
			p.wordIf(i == 0, " of")
			p.wordIf(i > 0 || row.Constant, " &")
			p.fill(2)
			p.typ(arg, typeArrow)
		}
		p.attributes(attrs)
		p.close()
		p.info(doc, 4)
	}
}

// packageConstraint writes " : S with …", or nothing if pkg is nil.
func (p *printer) packageConstraint(pkg *ast.Package) {
	if pkg != nil {
		p.word(" :")
		p.soft(2)
		p.packageType(pkg)
	}
}

func (p *printer) packageType(pkg *ast.Package) {
	p.nest()
	p.longPath(&pkg.Path, eitherName)
	for i, c := range pkg.Types {
		p.space(2)
		p.word(firstOrAnd(i, "with"))
		p.word(" type ")
		p.path(&c.Path, lowerName)
		p.word(" = ")
		p.typ(c.Type, typeAlias)
	}
	p.attributes(pkg.Attrs)
	p.close()
}
