package printer

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A classLevel is to classes what a level is to expressions.
type classLevel uint8

const (
	classOpen  classLevel = iota // fun x -> c   let x = e in c
	classApply                   // c x   [%ext]
	classAtom
)

// classHead writes " virtual ['a] name".
func (p *printer) classHead(virtual bool, params []*ast.TypeParam, name *ast.Name) {
	p.wordIf(virtual, " virtual")
	p.typeParams(params, '[', ']')
	p.name(name, lowerName)
}

func (p *printer) classDecls(decls []*ast.ClassDecl) {
	p.require(len(decls) > 0, p.near, "an empty list of classes")
	for i, d := range decls {
		t := p.begin(i, "class", d.Attrs, docBefore)
		p.nest()
		p.classHead(d.Virtual, d.Params, &d.Name)
		c := d.Class
		for len(c.Attributes()) == 0 {
			f, ok := c.(*ast.FunClass)
			if !ok {
				break
			}
			p.classParam(f)
			c = f.Body
		}
		if typed, ok := c.(*ast.ConstraintClass); ok && len(typed.Attrs) == 0 {
			p.classAnnotation(typed.Type)
			c = typed.Class
		}
		p.word(" =")
		p.close()
		if _, ok := c.(*ast.ObjectClass); ok {
			p.char(' ')
		} else {
			p.space(2)
		}
		p.class(c, classOpen)
		p.end(t)
	}
}

func (p *printer) classParam(f *ast.FunClass) {
	p.fill(4)
	p.param(&ast.Param{Loc: f.Loc, Label: f.Label, Pattern: f.Pattern, Default: f.Default})
}

func (p *printer) classAnnotation(t ast.ClassType) {
	p.word(" :")
	if _, ok := t.(*ast.ArrowClassType); ok {
		p.fill(2)
	} else {
		p.soft(2)
	}
	p.classType(t)
}

func levelOfClass(c ast.ClassExpr) classLevel {
	switch c.(type) {
	case *ast.FunClass, *ast.LetClass, *ast.OpenClass:
		return classOpen
	case *ast.ApplyClass, *ast.ExtensionClass:
		return classApply
	}
	return classAtom
}

func (p *printer) class(c ast.ClassExpr, least classLevel) {
	attrs := c.Attributes()
	if len(attrs) > 0 {
		least = classApply
	}
	parens := levelOfClass(c) < least
	p.enter(attrs, parens)
	switch c := c.(type) {
	case *ast.NamedClass:
		p.classArgs(c.Args)
		p.path(&c.Path, lowerName)
	case *ast.ObjectClass:
		p.object(c.Body)
	case *ast.FunClass:
		p.open()
		p.word("fun")
		p.classParam(c)
		p.word(" ->")
		p.space(2)
		p.classBody(c.Body)
	case *ast.ApplyClass:
		p.open()
		p.class(c.Class, classAtom)
		for _, a := range c.Args {
			p.fill(2)
			p.arg(a)
		}
		p.close()
	case *ast.LetClass:
		p.require(len(c.Bindings) > 0, c.Loc, "a let without bindings")
		p.open()
		p.open()
		p.localBindings(c.Rec, c.Bindings)
		p.in()
		p.line(0)
		p.classBody(c.Body)
	case *ast.ConstraintClass:
		p.char('(')
		p.class(c.Class, classOpen)
		p.classAnnotation(c.Type)
		p.char(')')
	case *ast.ExtensionClass:
		p.extension("%", c.Ext)
	case *ast.OpenClass:
		p.classOpen(c.Decl, nil)
		p.classBody(c.Body)
	default:
		p.unknown(c)
	}
	p.leave(attrs, parens)
}

// classBody writes the class that ends a group, and closes the group.
func (p *printer) classBody(c ast.ClassExpr) {
	p.open()
	p.class(c, classOpen)
	p.close()
	p.close()
}

// classOpen opens a group, and writes "let open M in".
func (p *printer) classOpen(d *ast.OpenPath, attrs []*ast.Attribute) {
	p.open()
	p.keyword(withOverride("let open!", d.Override), slices.Concat(d.Attrs, attrs))
	p.char(' ')
	p.path(&d.Path, upperName)
	p.word(" in")
	p.line(0)
}

func (p *printer) classArgs(args []ast.Type) {
	if len(args) > 0 {
		p.char('[')
		p.types(args)
		p.closeBracket()
		p.char(' ')
	}
}

func (p *printer) object(body *ast.ClassBody) {
	p.word("object")
	if !isWildcard(body.Self) {
		p.word(" (")
		p.typedPattern(body.Self)
		p.char(')')
	}
	block(p, body.Fields, (*printer).classField)
}

// member writes the rest of a variable's or a method's keywords, and its name.
func (p *printer) member(modified bool, modifier string, virtual bool, name *ast.Name) {
	p.wordIf(modified, modifier)
	p.wordIf(virtual, " virtual")
	p.char(' ')
	p.name(name, lowerName)
}

func (p *printer) classField(f ast.ClassField) {
	var t trailer
	switch f := f.(type) {
	case *ast.InheritField:
		t = p.begin(0, withOverride("inherit!", f.Override), f.Attrs, docBefore)
		p.char(' ')
		p.class(f.Class, classOpen)
		if f.Alias != nil {
			p.word(" as ")
			p.name(f.Alias, lowerName)
		}
	case *ast.ValField:
		t = p.begin(0, withOverride("val!", f.Override && f.Value != nil), f.Attrs, docBefore)
		p.member(f.Mutable, " mutable", f.Value == nil, &f.Name)
		if f.Value == nil {
			p.annotation(&ast.Annotation{Type: f.Type}, 2)
		} else {
			p.nest()
			p.equals(f.Value)
		}
	case *ast.MethodField:
		t = p.begin(0, withOverride("method!", f.Override && f.Value != nil), f.Attrs, docBefore)
		p.member(f.Private, " private", f.Value == nil, &f.Name)
		if f.Value == nil {
			p.polyAnnotation(f.Type, 2)
		} else {
			p.method(f.Value)
		}
	case *ast.ConstraintField:
		t = p.constraintField(f.Left, f.Right, f.Attrs)
	case *ast.InitializerField:
		t = p.begin(0, "initializer", f.Attrs, docBefore)
		p.space(2)
		p.body(f.Value)
	case *ast.AttributeField:
		p.floatingAttribute(f.Attr)
		return
	case *ast.ExtensionField:
		p.extensionItem(f.Ext, f.Attrs)
		return
	default:
		p.unknown(f)
		return
	}
	p.end(t)
}

// method writes what follows the name of a concrete method.
func (p *printer) method(value ast.Expr) {
	p.nest()
	if poly, ok := value.(*ast.Poly); ok {
		value = poly.Value
		if len(poly.Attrs) > 0 { // only the body can have them
			value = ast.WithAttrs(value, slices.Concat(value.Attributes(), poly.Attrs))
		}
		if poly.Type != nil {
			p.polyAnnotation(poly.Type, 4)
			p.equals(value)
			return
		}
	}
	p.definition(value)
}

func (p *printer) constraintField(left, right ast.Type, attrs []*ast.Attribute) trailer {
	t := p.begin(0, "constraint", attrs, docBefore)
	p.char(' ')
	p.equation(left, right)
	return t
}
