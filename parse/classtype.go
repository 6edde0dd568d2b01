package parse

import "github.com/graft/graft/ast"

// class-description = class-name : class-type { item-attribute }
func (p *parser) classDescription(h head) *ast.ClassTypeDecl {
	return p.namedClassType(h, kColon, p.classType)
}

// class-type-decl = class-name = class-signature { item-attribute }
func (p *parser) classTypeDecl(h head) *ast.ClassTypeDecl {
	return p.namedClassType(h, kEqual, p.classSignature)
}

func (p *parser) namedClassType(h head, binder kind, body func() ast.ClassType) *ast.ClassTypeDecl {
	virtual, params, name := p.className()
	p.want(binder)
	return &ast.ClassTypeDecl{Virtual: virtual, Params: params, Name: name, Type: body(), Meta: p.declMeta(h)}
}

// classType reads what could be either form as a type, until it is clear that no
// arrow follows.
//
//	class-type = class-signature | type-label tuple-type -> class-type
func (p *parser) classType() ast.ClassType {
	if p.at(kObject) || p.at(kLet) {
		return p.classSignature()
	}
	p.enter()
	defer p.leave()
	start, label := p.start(), p.typeLabel()
	first := p.tok.kind
	var param ast.Type
	if label.Kind == ast.NoLabel && first == kLBracket && p.peek(1) != kBackquote && p.peek(1) != kBar {
		bracket, row := p.opener(), p.row().(*ast.InheritRow)
		if !p.at(kBar) {
			return p.classTypeName(start, p.typeArgs(row.Type, bracket, kRBracket))
		}
		param = p.tupleTypeFrom(start, p.typeApplications(start, p.variantType(bracket, row)))
	} else {
		param = p.tupleType()
	}
	if label.Kind == ast.NoLabel && first != kLParen && !p.at(kArrow) {
		if typ := asClassType(param); typ != nil {
			p.annotate(typ)
			return typ
		}
	}
	p.want(kArrow)
	return &ast.ArrowClassType{Label: label, Param: param, Result: p.classType(), Meta: p.meta(start)}
}

// asClassType returns the class type that is written as typ is, or nil.
func asClassType(typ ast.Type) ast.ClassType {
	switch typ := typ.(type) {
	case *ast.NamedType:
		if typ.Args == nil {
			return &ast.NamedClassType{Meta: typ.Meta, Path: typ.Path}
		}
	case *ast.ExtensionType:
		return &ast.ExtensionClassType{Meta: typ.Meta, Ext: typ.Ext}
	}
	return nil
}

// classTypeName parses the path and the attributes that follow the class-args.
func (p *parser) classTypeName(start ast.Pos, args []ast.Type) ast.ClassType {
	typ := &ast.NamedClassType{Args: args, Path: p.lowerPath(withFunctors), Meta: p.meta(start)}
	p.annotate(typ)
	return typ
}

// class-signature = class-args lower-path | extension | object-class-type
//
//	| local-open class-signature | class-signature attribute
func (p *parser) classSignature() (typ ast.ClassType) {
	p.enter()
	defer p.leave()
	start := p.start()
	switch p.tok.kind {
	case kLBracket, kLower, kUpper:
		return p.classTypeName(start, p.classArgs())
	case kObject:
		typ = p.objectClassType()
	case kLet:
		h, decl := p.localOpen()
		typ = &ast.OpenClassType{Decl: decl, Body: p.classSignature(), Meta: p.headMeta(h)}
	case kExtension, kQuotedExpr:
		typ = &ast.ExtensionClassType{Ext: p.extension(), Meta: p.meta(start)}
	default:
		p.expected("a class type")
	}
	p.annotate(typ)
	return typ
}

// object-class-type = object { attribute } [ ( type ) ] { class-type-field } end
func (p *parser) objectClassType() ast.ClassType {
	keyword := opener{kObject, p.tok.loc}
	h := p.plainHead()
	typ := &ast.ObjectClassType{Self: &ast.AnyType{Meta: p.meta(p.prevEnd)}}
	if p.version >= ast.OCaml504 {
		typ.Self = &ast.AnyType{Meta: p.ghost(p.prevEnd)}
	}
	if p.at(kLParen) {
		paren := p.opener()
		typ.Self = p.coreType()
		p.close(paren, kRParen)
	}
	float := func(attr *ast.Attribute) ast.ClassTypeField {
		return &ast.AttributeTypeField{Meta: ast.Meta{Loc: attr.Loc}, Attr: attr}
	}
	typ.Fields, typ.Meta = objectFields(p, keyword, float, p.classTypeField), p.headMeta(h)
	return typ
}

// class-type-field = floating-attribute | type-field-body { item-attribute }
// type-field-body  = item-extension | inherit { attribute } class-signature
//
//	| val { attribute } [ mutable ] [ virtual ] LOWER : type
//	| method { attribute } [ private ] [ virtual ] LOWER : poly-type
//	| constraint { attribute } type = type
func (p *parser) classTypeField() ast.ClassTypeField {
	switch p.tok.kind {
	case kItemExtension, kQuotedItem:
		h := p.here()
		return &ast.ExtensionTypeField{Ext: p.extension(), Meta: p.declMeta(h)}
	case kInherit:
		h := p.plainHead()
		return &ast.InheritTypeField{Type: p.classSignature(), Meta: p.declMeta(h)}
	case kVal:
		h := p.plainHead()
		mutable, virtual := p.fieldFlags(kMutable, true)
		return &ast.ValTypeField{
			Mutable: mutable,
			Virtual: virtual,
			Name:    p.lowerName(),
			Type:    p.wantType(kColon),
			Meta:    p.declMeta(h),
		}
	case kMethod:
		h := p.plainHead()
		private, virtual := p.fieldFlags(kPrivate, true)
		name := p.lowerName()
		p.want(kColon)
		return &ast.MethodTypeField{
			Private: private,
			Virtual: virtual,
			Name:    name,
			Type:    p.polyType(p.coreType),
			Meta:    p.declMeta(h),
		}
	case kConstraint:
		h := p.plainHead()
		return &ast.ConstraintTypeField{Left: p.coreType(), Right: p.wantType(kEqual), Meta: p.declMeta(h)}
	}
	panic(failure{p.unexpected("a field of a class type")})
}
