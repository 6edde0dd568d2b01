package printer

import "github.com/graft/graft/ast"

// typeDecls writes type … and …, with sign, which is " =" or " :=", after each name.
func (p *printer) typeDecls(decls []*ast.TypeDecl, nonrec bool, sign string) {
	p.require(len(decls) > 0, p.near, "an empty list of types")
	for i, d := range decls {
		style := docBefore
		if d.Kind == ast.VariantKind {
			style = docOnlyBefore
		}
		t := p.begin(i, "type", d.Attrs, style)
		p.wordIf(nonrec && i == 0, " nonrec")
		p.typeParams(d.Params, '(', ')')
		p.name(&d.Name, lowerName)
		p.require(sign == " =" || d.Manifest != nil || d.Kind != ast.AbstractKind,
			d.Loc, "a type substitution without a right side")
		p.typeDefinition(d, sign)
		p.end(t)
	}
}

// typeParams writes a space, and the parameters of a type or a class with a space after them.
func (p *printer) typeParams(params []*ast.TypeParam, opening, closing byte) {
	p.char(' ')
	if len(params) == 0 {
		return
	}
	brackets := len(params) > 1 || opening == '['
	if brackets {
		p.char(opening)
	}
	for i, param := range params {
		if i > 0 {
			p.char(',')
			p.soft(4)
		}
		p.typeParam(param)
	}
	if brackets {
		p.char(closing)
	}
	p.char(' ')
}

func (p *printer) typeParam(param *ast.TypeParam) {
	if param.Variance == ast.Bivariant {
		p.need(ast.OCaml504, param.Type.Location(), "A bivariant type parameter")
	}
	p.word([...]string{"", "+", "-", "+-"}[param.Variance])
	p.wordIf(param.Injective, "!")
	switch t := param.Type.(type) {
	case *ast.VarType, *ast.AnyType:
		p.typeForm(t) // attributes have no syntax here, and no meaning
	default:
		p.require(false, t.Location(), "a type parameter that is neither a variable nor _")
	}
}

// typeDefinition writes what follows a type's name.
func (p *printer) typeDefinition(d *ast.TypeDecl, sign string) {
	p.nest()
	if d.Manifest != nil {
		p.nest()
		p.word(sign)
		p.wordIf(d.Private && d.Kind == ast.AbstractKind, " private")
		p.space(2)
		p.typ(d.Manifest, typeAlias)
		p.close()
		sign = " ="
	}
	if d.Kind != ast.AbstractKind {
		p.word(sign)
		p.wordIf(d.Private, " private")
	}
	switch d.Kind {
	case ast.VariantKind:
		p.wordIf(len(d.Constructors) == 0, " |")
		for i, c := range d.Constructors {
			p.alternative(i, 2)
			p.constructorDecl(c)
		}
	case ast.RecordKind:
		p.fieldDecls(d.Fields)
	case ast.OpenKind:
		p.word(" ..")
	case ast.ExternalKind:
		p.need(ast.OCaml505, d.Loc, "An external type")
		p.require(d.Manifest == nil && !d.Private, d.Loc, "an external type that is private or equal to another")
		p.word(" external ")
		p.escaped(d.External, '"')
	}
	p.close()
	for _, c := range d.Constraints {
		p.space(2)
		p.word("constraint ")
		p.equation(c.Left, c.Right)
	}
}

func (p *printer) equation(left, right ast.Type) {
	p.open()
	p.typ(left, typeAlias)
	p.word(" =")
	p.fill(2)
	p.typ(right, typeAlias)
	p.close()
}

// fieldDecls writes " { … }", with the fields indented under the enclosing group.
func (p *printer) fieldDecls(fields []*ast.FieldDecl) {
	p.word(" {")
	p.nest()
	last := markSemi
	for i, f := range fields {
		attrs, doc := p.cutDoc(f.Attrs)
		p.space(2)
		p.fieldDecl(f, attrs)
		p.wordIf(i < len(fields)-1 || doc != "", ";")
		p.info(doc, 4)
		if i == len(fields)-1 && doc != "" {
			last = markSpace
		}
	}
	p.split(last, 0)
	p.char('}')
	p.close()
}

func (p *printer) fieldDecl(f *ast.FieldDecl, attrs []*ast.Attribute) {
	p.open()
	p.wordIf(f.Mutable, "mutable ")
	p.typedField(&f.Name, f.Type, attrs)
	p.close()
}

func (p *printer) constructorDecl(c *ast.ConstructorDecl) {
	attrs, doc := p.cutDoc(c.Attrs)
	p.constructor(c, attrs)
	p.info(doc, 4)
}

// constructor writes c with attrs in place of its own attributes.
func (p *printer) constructor(c *ast.ConstructorDecl, attrs []*ast.Attribute) {
	p.open()
	p.name(&c.Name, constructorName)
	p.require(len(c.Vars) == 0 || c.Result != nil, c.Loc,
		"a constructor that binds type variables but has no result type")
	hasArgs := len(c.Args)+len(c.Fields) > 0
	if c.Result != nil {
		p.word(" :")
	} else if hasArgs {
		p.word(" of")
	}
	for i := range c.Vars {
		p.char(' ')
		p.typeVar(c.Vars[i].Text, &c.Vars[i].Loc)
	}
	if len(c.Vars) > 0 {
		p.need(ast.OCaml414, c.Loc, "A constructor that binds type variables")
		p.char('.')
	}
	for i, arg := range c.Args {
		p.fill(2)
		p.wordIf(i > 0, "* ")
		p.typ(arg, typeAtom)
	}
	if len(c.Fields) > 0 {
		p.fieldDecls(c.Fields)
	}
	if c.Result != nil {
		p.soft(2)
		p.wordIf(hasArgs, "-> ")
		p.typ(c.Result, typeAtom)
	}
	p.attributes(attrs)
	p.close()
}

// extensionConstructor writes c with attrs in place of its own attributes.
func (p *printer) extensionConstructor(c *ast.ExtensionConstructor, attrs []*ast.Attribute) {
	if c.Rebind == nil {
		p.constructor(&ast.ConstructorDecl{
			Meta:   c.Meta,
			Name:   c.Name,
			Vars:   c.Vars,
			Args:   c.Args,
			Fields: c.Fields,
			Result: c.Result,
		}, attrs)
		return
	}
	p.name(&c.Name, constructorName)
	p.word(" = ")
	p.path(c.Rebind, constructorName)
	p.attributes(attrs)
}

func (p *printer) typeExtension(d *ast.TypeExtension) {
	p.require(len(d.Constructors) > 0, d.Loc, "a type extension without constructors")
	t := p.begin(0, "type", d.Attrs, docOnlyBefore)
	p.typeParams(d.Params, '(', ')')
	p.longPath(&d.Path, lowerName)
	p.word(" +=")
	p.wordIf(d.Private, " private")
	for i, c := range d.Constructors {
		attrs, doc := p.cutDoc(c.Attrs)
		p.alternative(i, 2)
		p.extensionConstructor(c, attrs)
		p.info(doc, 4)
	}
	p.end(t)
}

// exception writes an exception, whose comments belong to its constructor.
func (p *printer) exception(d *ast.ExceptionDecl) {
	t := p.begin(0, "exception", d.Constructor.Attrs, docBefore)
	p.char(' ')
	p.extensionConstructor(d.Constructor, t.attrs)
	p.end(trailer{d.Attrs, t.doc})
}

// declaresOnly checks that a constructor can stand in a signature.
func (p *printer) declaresOnly(constructors ...*ast.ExtensionConstructor) {
	for _, c := range constructors {
		p.require(c.Rebind == nil, c.Loc, "renaming a constructor in a signature")
	}
}
