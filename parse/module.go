package parse

import "github.com/graft/graft/ast"

// module-expr = module-atom | module-expr paren-module | module-expr ( ) | module-expr attribute
func (p *parser) moduleExpr() ast.ModuleExpr {
	p.enter()
	defer p.leave()
	start, m := p.start(), p.moduleAtom()
	for {
		switch p.tok.kind {
		case kAttribute:
			p.annotate(m)
		case kLParen:
			apply := &ast.ApplyModule{Functor: m}
			if paren := p.opener(); !p.got(kRParen) {
				apply.Arg = p.parenModule(paren)
			}
			apply.Meta, m = p.meta(start), apply
		default:
			return m
		}
	}
}

// module-atom = module-path | paren-module | extension | struct { attribute } structure end
//
//	| functor { attribute } functor-module
func (p *parser) moduleAtom() ast.ModuleExpr {
	start := p.start()
	switch {
	case p.atUpper():
		return &ast.IdentModule{Path: p.modulePath(plainPath), Meta: p.meta(start)}
	case p.at(kStruct):
		keyword := opener{kStruct, p.tok.loc}
		h, items := p.plainHead(), p.structure()
		p.close(keyword, kEnd)
		return &ast.StructModule{Meta: p.headMeta(h), Items: items}
	case p.at(kFunctor):
		return prepend(p.plainHead().attrs, p.functorModule())
	case p.at(kLParen):
		return p.parenModule(p.opener())
	case p.atExtension():
		return &ast.ExtensionModule{Ext: p.extension(), Meta: p.meta(start)}
	}
	panic(failure{p.unexpected("a module")})
}

// functor-module = functor-param ( functor-module | -> module-expr )
func (p *parser) functorModule() ast.ModuleExpr {
	p.enter()
	defer p.leave()
	start, m := p.start(), &ast.FunctorModule{Param: p.functorParam()}
	if p.at(kLParen) {
		m.Body = p.functorModule()
	} else {
		p.want(kArrow)
		m.Body = p.moduleExpr()
	}
	m.Meta = p.meta(start)
	return m
}

// functorParam returns nil for ().
//
//	functor-param = ( [ module-name : module-type ] )
func (p *parser) functorParam() *ast.FunctorParam {
	paren := p.wantOpener(kLParen)
	if p.got(kRParen) {
		return nil
	}
	name := p.moduleName()
	p.want(kColon)
	param := &ast.FunctorParam{Name: name, Type: p.moduleType()}
	p.close(paren, kRParen)
	return param
}

// parenModule parses what follows the parenthesis.
//
//	paren-module = ( module-expr [ : module-type ] ) | ( val { attribute } packed-value )
func (p *parser) parenModule(paren opener) ast.ModuleExpr {
	if p.at(kVal) {
		h, value := p.plainHead(), p.packedValue()
		p.close(paren, kRParen)
		h.start = paren.start()
		return &ast.UnpackModule{Meta: p.headMeta(h), Value: value}
	}
	m := p.moduleExpr()
	if !p.got(kColon) {
		p.close(paren, kRParen)
		return m
	}
	typ := p.moduleType()
	p.close(paren, kRParen)
	return &ast.ConstraintModule{Meta: p.meta(paren.start()), Module: m, Type: typ}
}

// packed-value = expr [ : package ] [ :> package ]
func (p *parser) packedValue() ast.Expr {
	start, e := p.start(), p.expr()
	var a *ast.Annotation
	var from ast.Type
	if p.got(kColon) {
		from = p.packageType()
		a = &ast.Annotation{Type: from}
	}
	if p.got(kColonGreater) {
		a = &ast.Annotation{Coerce: true, From: from, Type: p.packageType()}
	}
	if p.version >= ast.OCaml505 {
		return constrain(e, a, p.span(start))
	}
	return constrain(e, a, p.span(start).Ghost())
}

// module-definition = [ : module-type ] = module-expr | functor-param module-definition
func (p *parser) moduleDefinition() ast.ModuleExpr {
	start := p.start()
	switch {
	case p.at(kLParen):
		p.enter()
		defer p.leave()
		return &ast.FunctorModule{Param: p.functorParam(), Body: p.moduleDefinition(), Meta: p.meta(start)}
	case p.got(kColon):
		typ := p.moduleType()
		p.want(kEqual)
		return &ast.ConstraintModule{Type: typ, Module: p.moduleExpr(), Meta: p.meta(start)}
	}
	p.want(kEqual)
	return p.moduleExpr()
}

// module-type = module-type-atom | module-type attribute | module-type -> module-type
//
//	| module-type with with-constraint { and with-constraint }
func (p *parser) moduleType() ast.ModuleType { return p.moduleTypeUpTo(true, true) }

// moduleTypeUpTo parses a module-type that stops at an arrow or a "with" unless
// it may have them.
func (p *parser) moduleTypeUpTo(arrow, with bool) ast.ModuleType {
	p.enter()
	defer p.leave()
	start, typ := p.start(), p.moduleTypeAtom()
	for {
		switch {
		case p.at(kAttribute):
			p.annotate(typ)
		case arrow && p.got(kArrow):
			param := &ast.FunctorParam{Name: ast.Name{Text: "_"}, Type: typ}
			typ = &ast.FunctorModuleType{Param: param, Result: p.moduleType(), Meta: p.meta(start)}
		case with && p.got(kWith):
			typ = &ast.WithModuleType{Type: typ, Constraints: separated(p, kAnd, p.withConstraint), Meta: p.meta(start)}
		default:
			return typ
		}
	}
}

// module-type-atom = module-type-path | ( module-type ) | extension | sig { attribute } signature end
//
//	| [ functor { attribute } ] functor-type | module type of { attribute } module-expr
func (p *parser) moduleTypeAtom() ast.ModuleType {
	start := p.start()
	switch p.tok.kind {
	case kUpper, kLower:
		return &ast.IdentModuleType{Path: p.moduleTypePath(), Meta: p.meta(start)}
	case kSig:
		keyword := opener{kSig, p.tok.loc}
		h, items := p.plainHead(), p.signature()
		p.close(keyword, kEnd)
		return &ast.SigModuleType{Meta: p.headMeta(h), SigItems: items}
	case kFunctor:
		return prepend(p.plainHead().attrs, p.functorType())
	case kModule:
		h := p.keyword()
		p.want(kType)
		p.want(kOf)
		h.attrs = p.attributes(kAttribute)
		return &ast.TypeOfModuleType{Module: p.moduleExpr(), Meta: p.headMeta(h)}
	case kLParen:
		if next := p.peek(1); next == kRParen || next == kUnderscore || p.peek(2) == kColon {
			return p.functorType()
		}
		paren, typ := p.opener(), p.moduleType()
		p.close(paren, kRParen)
		return typ
	case kExtension, kQuotedExpr:
		return &ast.ExtensionModuleType{Ext: p.extension(), Meta: p.meta(start)}
	}
	panic(failure{p.unexpected("a module type")})
}

// functorType ends where its result does, which leaves out any parentheses.
//
//	functor-type = functor-param ( functor-type | -> module-type )
func (p *parser) functorType() ast.ModuleType {
	p.enter()
	defer p.leave()
	start, typ := p.start(), &ast.FunctorModuleType{Param: p.functorParam()}
	if p.at(kLParen) {
		typ.Result = p.functorType()
	} else {
		p.want(kArrow)
		typ.Result = p.moduleType()
	}
	typ.Loc = ast.Span(start, typ.Result.Location().End())
	return typ
}

// with-constraint = with-type | module module-path ( = | := ) module-path
//
//	| module type module-type-path ( = | := ) module-type
func (p *parser) withConstraint() ast.With {
	switch {
	case p.at(kType):
		return p.withType()
	case !p.got(kModule):
		p.expected(`"type" or "module"`)
	case p.got(kType):
		path, subst := p.moduleTypePath(), p.substitutes()
		// := binds less tightly than an arrow, and = more tightly.
		return &ast.ModuleTypeWith{Path: path, Subst: subst, Type: p.moduleTypeUpTo(subst, false)}
	}
	return &ast.ModuleWith{Path: p.modulePath(plainPath), Subst: p.substitutes(), Module: p.modulePath(withFunctors)}
}

// substitutes parses = or :=, and reports whether it is the latter.
func (p *parser) substitutes() bool {
	subst := p.got(kColonEqual)
	if !subst && !p.got(kEqual) {
		p.expected(`"=" or ":="`)
	}
	return subst
}

// with-type = type type-params lower-path ( = [ private ] alias-type type-constraints | := alias-type )
func (p *parser) withType() ast.With {
	start, d := p.keyword().start, &ast.TypeDecl{Params: p.typeParams()}
	with := &ast.TypeWith{Path: p.lowerPath(plainPath), Subst: p.substitutes(), Decl: d}
	d.Private = !with.Subst && p.got(kPrivate)
	d.Name, d.Manifest = lastName(with.Path), p.aliasType()
	if !with.Subst {
		d.Constraints = p.typeConstraints()
	}
	d.Meta = p.meta(start)
	return with
}
