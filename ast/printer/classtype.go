package printer

import (
	"slices"

	"github.com/graft/graft/ast"
)

// classTypeDecls writes "class type c = …" if defines is set, else "class c : …".
func (p *printer) classTypeDecls(decls []*ast.ClassTypeDecl, defines bool) {
	p.require(len(decls) > 0, p.near, "an empty list of classes")
	keyword := "class"
	if defines {
		keyword = "class type"
	}
	for i, d := range decls {
		t := p.begin(i, keyword, d.Attrs, docBefore)
		p.classHead(d.Virtual, d.Params, &d.Name)
		if defines {
			p.word(" =")
			p.soft(2)
			p.classSignature(d.Type)
		} else {
			p.classAnnotation(d.Type)
		}
		p.end(t)
	}
}

func (p *printer) classType(t ast.ClassType) {
	if _, ok := t.(*ast.ArrowClassType); !ok {
		p.classSignature(t)
		return
	}
	p.open()
	var attrs []*ast.Attribute // class types have no parentheses, so only the result can have them
	for arrow, ok := t.(*ast.ArrowClassType); ok; arrow, ok = t.(*ast.ArrowClassType) {
		p.require(!isPoly(arrow.Param), arrow.Loc, "a polymorphic parameter in a class type")
		p.arrowParam(arrow.Label, arrow.Param, &arrow.Loc)
		attrs, t = append(attrs, arrow.Attrs...), arrow.Result
	}
	if len(attrs) > 0 {
		t = ast.WithAttrs(t, slices.Concat(t.Attributes(), attrs))
	}
	p.classSignature(t)
	p.close()
}

// classSignature writes a class type where it cannot take parameters.
func (p *printer) classSignature(t ast.ClassType) {
	switch t := t.(type) {
	case *ast.NamedClassType:
		p.classArgs(t.Args)
		p.longPath(&t.Path, lowerName)
	case *ast.ObjectClassType:
		p.word("object")
		if self, ok := t.Self.(*ast.AnyType); !ok || len(self.Attrs) > 0 {
			p.word(" (")
			p.typ(t.Self, typeAlias)
			p.char(')')
		}
		block(p, t.Fields, (*printer).classTypeField)
	case *ast.ExtensionClassType:
		p.extension("%", t.Ext)
	case *ast.OpenClassType:
		p.classOpen(t.Decl, t.Attrs)
		p.classSignature(t.Body)
		p.close()
		return
	case *ast.ArrowClassType:
		p.require(false, t.Loc, "a class type with a parameter in this place")
	default:
		p.unknown(t)
	}
	p.attributes(t.Attributes())
}

func (p *printer) classTypeField(f ast.ClassTypeField) {
	switch f := f.(type) {
	case *ast.InheritTypeField:
		t := p.begin(0, "inherit", f.Attrs, docBefore)
		p.char(' ')
		p.classSignature(f.Type)
		p.end(t)
	case *ast.ValTypeField:
		t := p.begin(0, "val", f.Attrs, docAfter)
		p.member(f.Mutable, " mutable", f.Virtual, &f.Name)
		p.annotation(&ast.Annotation{Type: f.Type}, 2)
		p.end(t)
	case *ast.MethodTypeField:
		t := p.begin(0, "method", f.Attrs, docAfter)
		p.member(f.Private, " private", f.Virtual, &f.Name)
		p.polyAnnotation(f.Type, 2)
		p.end(t)
	case *ast.ConstraintTypeField:
		p.end(p.constraintField(f.Left, f.Right, f.Attrs))
	case *ast.AttributeTypeField:
		p.floatingAttribute(f.Attr)
	case *ast.ExtensionTypeField:
		p.extensionItem(f.Ext, f.Attrs)
	default:
		p.unknown(f)
	}
}
