package printer

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A modLevel is to modules and their types what a level is to expressions.
//
// They open no groups of their own, so that struct and sig stay on the line of
// their declaration, and end lines up with it.
type modLevel uint8

const (
	modFunctor modLevel = iota // functor (X : S) -> M
	modWith                    // S with type t = u
	modApply                   // F (M)   module type of M
	modAtom
)

func (p *printer) moduleBindings(rec bool, bindings ...*ast.ModuleBinding) {
	p.require(len(bindings) > 0, p.near, "an empty list of modules")
	for i, b := range bindings {
		t := p.begin(i, "module", b.Attrs, docBefore)
		p.wordIf(rec && i == 0, " rec")
		p.moduleBinding(&b.Name, b.Module)
		p.end(t)
	}
}

// moduleBinding writes " Name (X : S) : T = M".
func (p *printer) moduleBinding(name *ast.Name, m ast.ModuleExpr) {
	p.char(' ')
	p.name(name, binderName)
	for len(m.Attributes()) == 0 {
		f, ok := m.(*ast.FunctorModule)
		if !ok {
			break
		}
		p.functorParam(f.Param)
		m = f.Body
	}
	if c, ok := m.(*ast.ConstraintModule); ok && len(c.Attrs) == 0 {
		p.signed(" :", c.Type, modFunctor)
		m = c.Module
	}
	p.word(" =")
	p.soft(2)
	p.module(m, modFunctor)
}

// signed writes a sign and the module type after it.
func (p *printer) signed(sign string, t ast.ModuleType, least modLevel) {
	p.word(sign)
	p.soft(2)
	p.moduleType(t, least)
}

func (p *printer) functorParam(param *ast.FunctorParam) {
	p.soft(4)
	p.char('(')
	if param != nil {
		p.name(&param.Name, binderName)
		p.word(" : ")
		p.moduleType(param.Type, modFunctor)
	}
	p.char(')')
}

func (p *printer) moduleStatement(keyword string, m ast.ModuleExpr, attrs []*ast.Attribute) {
	t := p.begin(0, keyword, attrs, docBefore)
	p.char(' ')
	p.module(m, modFunctor)
	p.end(t)
}

func (p *printer) moduleDecl(d *ast.ModuleDecl) {
	attrs := d.Attrs
	alias, isAlias := d.Type.(*ast.AliasModuleType)
	if isAlias {
		attrs = slices.Concat(alias.Attrs, attrs) // only the declaration can have them
	}
	t := p.begin(0, "module", attrs, docBefore)
	p.char(' ')
	p.name(&d.Name, binderName)
	if isAlias {
		p.word(" = ")
		p.path(&alias.Path, upperName)
	} else {
		result := d.Type
		for len(result.Attributes()) == 0 {
			f, ok := result.(*ast.FunctorModuleType)
			if !ok {
				break
			}
			p.functorParam(f.Param)
			result = f.Result
		}
		p.signed(" :", result, modFunctor)
	}
	p.end(t)
}

func (p *printer) recModuleDecls(decls []*ast.ModuleDecl) {
	p.require(len(decls) > 0, p.near, "an empty list of modules")
	for i, d := range decls {
		t := p.begin(i, "module", d.Attrs, docBefore)
		p.wordIf(i == 0, " rec")
		p.char(' ')
		p.name(&d.Name, binderName)
		p.signed(" :", d.Type, modApply) // a with would take the next and
		p.end(t)
	}
}

func (p *printer) moduleTypeDecl(d *ast.ModuleTypeDecl, sign string) {
	t := p.begin(0, "module type", d.Attrs, docBefore)
	p.char(' ')
	p.name(&d.Name, eitherName)
	if d.Type != nil {
		p.signed(sign, d.Type, modFunctor)
	}
	p.end(t)
}

// enter opens the parentheses that a module, a module type or a class needs:
// one pair for its attributes, and one if parens is set. leave closes them.
func (p *printer) enter(attrs []*ast.Attribute, parens bool) {
	p.wordIf(len(attrs) > 0, "(")
	p.wordIf(parens, "(")
}

func (p *printer) leave(attrs []*ast.Attribute, parens bool) {
	p.wordIf(parens, ")")
	p.attributes(attrs)
	p.wordIf(len(attrs) > 0, ")")
}

func (p *printer) module(m ast.ModuleExpr, least modLevel) {
	attrs := m.Attributes()
	_, parens := m.(*ast.FunctorModule)
	parens = parens && (least > modFunctor || len(attrs) > 0)
	p.enter(attrs, parens)
	switch m := m.(type) {
	case *ast.IdentModule:
		p.path(&m.Path, upperName)
	case *ast.StructModule:
		p.word("struct")
		block(p, m.Items, (*printer).item)
	case *ast.FunctorModule:
		p.word("functor")
		p.functorParam(m.Param)
		p.word(" ->")
		p.soft(2)
		p.module(m.Body, modFunctor)
	case *ast.ApplyModule:
		p.module(m.Functor, modApply)
		if _, hugs := m.Arg.(*ast.StructModule); hugs {
			p.char(' ')
		} else {
			p.soft(4)
		}
		p.functorArg(m.Arg)
	case *ast.ConstraintModule:
		p.char('(')
		p.module(m.Module, modFunctor)
		p.signed(" :", m.Type, modFunctor)
		p.char(')')
	case *ast.UnpackModule:
		p.unpack(m.Value)
	case *ast.ExtensionModule:
		p.extension("%", m.Ext)
	default:
		p.unknown(m)
	}
	p.leave(attrs, parens)
}

func (p *printer) functorArg(m ast.ModuleExpr) {
	parens := true
	switch m.(type) {
	case nil:
		p.word("()")
		return
	case *ast.ConstraintModule, *ast.UnpackModule:
		parens = false
	}
	parens = parens && len(m.Attributes()) == 0
	p.wordIf(parens, "(")
	p.module(m, modFunctor)
	p.wordIf(parens, ")")
}

func (p *printer) unpack(e ast.Expr) {
	var pkg *ast.Package
	if c, ok := e.(*ast.Constraint); ok && len(c.Attrs) == 0 {
		pkg = packageOf(c.Type)
		if pkg != nil {
			e = c.Value
		}
	}
	p.open()
	p.word("(val ")
	p.expr(e, levelExpr, beforeEnd)
	p.packageConstraint(pkg)
	p.char(')')
	p.close()
}

func moduleTypeLevel(t ast.ModuleType) modLevel {
	switch t.(type) {
	case *ast.FunctorModuleType:
		return modFunctor
	case *ast.WithModuleType:
		return modWith
	case *ast.TypeOfModuleType:
		return modApply
	}
	return modAtom
}

func (p *printer) moduleType(t ast.ModuleType, least modLevel) {
	attrs := t.Attributes()
	if len(attrs) > 0 {
		least = modAtom
	}
	parens := moduleTypeLevel(t) < least
	p.enter(attrs, parens)
	switch t := t.(type) {
	case *ast.IdentModuleType:
		p.longPath(&t.Path, eitherName)
	case *ast.SigModuleType:
		p.word("sig")
		block(p, t.SigItems, (*printer).sigItem)
	case *ast.FunctorModuleType:
		if t.Param != nil && t.Param.Name.Text == "_" {
			p.moduleType(t.Param.Type, modAtom)
		} else {
			p.word("functor")
			p.functorParam(t.Param)
		}
		p.signed(" ->", t.Result, modFunctor)
	case *ast.WithModuleType:
		p.moduleType(t.Type, modApply)
		p.nest()
		for i, c := range t.Constraints {
			p.space(2 + int8(min(i, 1))) // and lines up with the end of with
			p.word(firstOrAnd(i, "with"))
			p.char(' ')
			p.with(c)
		}
		p.close()
	case *ast.TypeOfModuleType:
		p.word("module type of ")
		p.module(t.Module, modApply)
	case *ast.ExtensionModuleType:
		p.extension("%", t.Ext)
	case *ast.AliasModuleType:
		p.require(false, t.Loc, "a module alias that is not the whole type of a module declaration")
	default:
		p.unknown(t)
	}
	p.leave(attrs, parens)
}

func withSign(subst bool) string {
	if subst {
		return " :="
	}
	return " ="
}

func (p *printer) with(c ast.With) {
	p.open()
	switch c := c.(type) {
	case *ast.TypeWith:
		d := c.Decl
		isAbbreviation := d.Manifest != nil && d.Kind == ast.AbstractKind
		p.require(isAbbreviation && (!c.Subst || !d.Private && len(d.Constraints) == 0),
			d.Loc, "this kind of type definition after with")
		p.word("type")
		p.typeParams(d.Params, '(', ')')
		p.path(&c.Path, lowerName)
		p.typeDefinition(d, withSign(c.Subst))
	case *ast.ModuleWith:
		p.word("module ")
		p.path(&c.Path, upperName)
		p.word(withSign(c.Subst))
		p.char(' ')
		p.longPath(&c.Module, upperName)
	case *ast.ModuleTypeWith:
		p.word("module type ")
		p.longPath(&c.Path, eitherName)
		p.signed(withSign(c.Subst), c.Type, modAtom)
	}
	p.close()
}
