package parse

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/slab"
)

// class-name = [ virtual ] [ "[" type-param { , type-param } "]" ] LOWER
func (p *parser) className() (virtual bool, params []*ast.TypeParam, name ast.Name) {
	virtual = p.got(kVirtual)
	if p.at(kLBracket) {
		params = p.enclosedTypeParams(kRBracket)
	}
	return virtual, params, p.lowerName()
}

// class-decl = class-name class-definition { item-attribute }
func (p *parser) classDecl(h head) *ast.ClassDecl {
	virtual, params, name := p.className()
	return &ast.ClassDecl{Virtual: virtual, Params: params, Name: name, Class: p.classDefinition(), Meta: p.declMeta(h)}
}

// class-definition = [ : class-type ] = class-expr | param class-definition
func (p *parser) classDefinition() ast.ClassExpr {
	start := p.start()
	switch {
	case p.starts(startsParam):
		return p.classFunction(p.classDefinition)
	case p.got(kColon):
		typ := p.classType()
		p.want(kEqual)
		return &ast.ConstraintClass{Type: typ, Class: p.classExpr(), Meta: p.meta(start)}
	}
	p.want(kEqual)
	return p.classExpr()
}

// classFunction parses a param and then the body.
func (p *parser) classFunction(body func() ast.ClassExpr) ast.ClassExpr {
	p.enter()
	defer p.leave()
	param := p.param()
	return &ast.FunClass{
		Label:   param.Label,
		Pattern: param.Pattern,
		Default: param.Default,
		Body:    body(),
		Meta:    p.meta(param.Loc.Start()),
	}
}

// class-fun-body = -> class-expr | param class-fun-body
func (p *parser) classFunBody() ast.ClassExpr {
	if p.starts(startsParam) {
		return p.classFunction(p.classFunBody)
	}
	p.want(kArrow)
	return p.classExpr()
}

// class-expr = class-atom { arg } | extension | fun { attribute } param class-fun-body
//
//	| bindings in class-expr | local-open class-expr | class-expr attribute
func (p *parser) classExpr() (c ast.ClassExpr) {
	p.enter()
	defer p.leave()
	start := p.start()
	switch {
	case p.at(kFun):
		c = prepend(p.plainHead().attrs, p.classFunction(p.classFunBody))
	case p.at(kLet) && p.peek(1) == kOpen:
		h, decl := p.localOpen()
		c = &ast.OpenClass{Decl: decl, Body: p.classExpr(), Meta: p.headMeta(h)}
	case p.at(kLet):
		c = p.letClass()
	case p.atExtension():
		c = &ast.ExtensionClass{Ext: p.extension(), Meta: p.meta(start)}
	default:
		c = p.classAtom()
		if p.continues(startsArg) {
			c = &ast.ApplyClass{Class: c, Args: p.arguments(), Meta: p.meta(start)}
		}
	}
	p.annotate(c)
	return c
}

func (p *parser) letClass() ast.ClassExpr {
	keyword := opener{kLet, p.tok.loc}
	h := p.keyword()
	if p.at(kPercent) {
		fail(syntaxError(p.tok.loc, "a let in a class cannot have an extension"))
	}
	h.attrs = p.attributes(kAttribute)
	g := p.letBindings(h, false)
	p.close(keyword, kIn)
	return &ast.LetClass{Rec: g.rec, Bindings: g.bindings, Body: p.classExpr(), Meta: p.meta(h.start)}
}

// local-open = let open [ ! ] { attribute } module-path in
func (p *parser) localOpen() (head, *ast.OpenPath) {
	let, open := p.opener(), p.wantOpener(kOpen)
	override := p.got(kBang)
	h := head{start: let.start(), attrs: p.attributes(kAttribute)}
	decl := &ast.OpenPath{Override: override, Path: p.modulePath(plainPath), Meta: p.meta(open.start())}
	p.close(let, kIn)
	return h, decl
}

// class-atom = class-args lower-path | ( class-expr [ : class-type ] ) | object { attribute } class-body
func (p *parser) classAtom() ast.ClassExpr {
	first := opener{p.tok.kind, p.tok.loc}
	switch first.kind {
	case kObject:
		h := p.plainHead()
		return &ast.ObjectClass{Body: p.classBody(first), Meta: p.headMeta(h)}
	case kLParen:
		p.next()
		c := p.classExpr()
		if !p.got(kColon) {
			p.close(first, kRParen)
			return c
		}
		typ := p.classType()
		p.close(first, kRParen)
		return &ast.ConstraintClass{Meta: p.meta(first.start()), Class: c, Type: typ}
	case kLBracket, kLower, kUpper:
		return &ast.NamedClass{Args: p.classArgs(), Path: p.lowerPath(plainPath), Meta: p.meta(first.start())}
	}
	panic(failure{p.unexpected("a class")})
}

// class-args = [ "[" type { , type } "]" ]
func (p *parser) classArgs() []ast.Type {
	if !p.at(kLBracket) {
		return nil
	}
	bracket := p.opener()
	return p.typeArgs(p.coreType(), bracket, kRBracket)
}

// class-body = [ typed-pattern ] { class-field } end
func (p *parser) classBody(keyword opener) *ast.ClassBody {
	body := &ast.ClassBody{Self: &ast.AnyPattern{Meta: p.ghost(p.prevEnd)}}
	if p.at(kLParen) {
		body.Self = p.typedPattern(p.opener())
	}
	float := func(attr *ast.Attribute) ast.ClassField {
		return &ast.AttributeField{Meta: ast.Meta{Loc: attr.Loc}, Attr: attr}
	}
	body.Fields = objectFields(p, keyword, float, p.classField)
	return body
}

// objectFields parses the fields of an object or of its type, and "end".
func objectFields[T any](p *parser, keyword opener, float func(*ast.Attribute) T, field func() T) []T {
	var s slab.Stack[T]
	fields := documented(p, &s, float, func() bool { return p.starts(startsClassField) }, func() {
		if p.at(kFloatingAttribute) {
			s.Push(float(p.attribute()))
		} else {
			s.Push(field())
		}
	})
	p.close(keyword, kEnd)
	return fields
}

// class-field = floating-attribute | field-body { item-attribute }
// field-body  = item-extension | val-field | method-field
//
//	| inherit [ ! ] { attribute } class-expr [ as LOWER ]
//	| constraint { attribute } type = type | initializer { attribute } seq-expr
func (p *parser) classField() ast.ClassField {
	k := p.tok.kind
	switch k {
	case kItemExtension, kQuotedItem:
		h := p.here()
		return &ast.ExtensionField{Ext: p.extension(), Meta: p.declMeta(h)}
	case kConstraint:
		h := p.plainHead()
		return &ast.ConstraintField{Left: p.coreType(), Right: p.wantType(kEqual), Meta: p.declMeta(h)}
	case kInitializer:
		h := p.plainHead()
		return &ast.InitializerField{Value: p.seqExpr(), Meta: p.declMeta(h)}
	}
	h := p.keyword()
	start, override := p.start(), p.got(kBang)
	h.attrs = p.attributes(kAttribute)
	switch k {
	case kVal:
		return p.valField(h, start, override)
	case kMethod:
		return p.methodField(h, start, override)
	}
	field := &ast.InheritField{Override: override, Class: p.classExpr()}
	if p.got(kAs) {
		field.Alias = new(p.lowerName())
	}
	field.Meta = p.declMeta(h)
	return field
}

// fieldFlags parses the keyword k and, if it is allowed, "virtual", in either order.
func (p *parser) fieldFlags(k kind, mayBeVirtual bool) (flag, virtual bool) {
	flag, virtual = p.got(k), mayBeVirtual && p.got(kVirtual)
	return flag || p.got(k), virtual
}

// valField parses from the flags on; start is just after the keyword.
//
//	val-field = val [ ! ] { attribute } [ mutable ] LOWER [ annotation ] definition
//	          | val { attribute } [ mutable ] virtual LOWER : type
func (p *parser) valField(h head, start ast.Pos, override bool) ast.ClassField {
	mutable, virtual := p.fieldFlags(kMutable, !override)
	field := &ast.ValField{Override: override, Mutable: mutable, Name: p.lowerName()}
	if virtual {
		field.Type = p.wantType(kColon)
	} else {
		annotation := p.annotation()
		field.Value = constrain(p.definition(), annotation, p.span(start))
	}
	field.Meta = p.declMeta(h)
	return field
}

// methodField parses from the flags on; start is just after the keyword.
//
//	method-field = method [ ! ] { attribute } [ private ] LOWER method-definition
//	             | method { attribute } [ private ] virtual LOWER : poly-type
func (p *parser) methodField(h head, start ast.Pos, override bool) ast.ClassField {
	private, virtual := p.fieldFlags(kPrivate, !override)
	field := &ast.MethodField{Override: override, Private: private, Name: p.lowerName()}
	if virtual {
		p.want(kColon)
		field.Type = p.polyType(p.coreType)
	} else {
		field.Value = p.methodDefinition(start)
	}
	field.Meta = p.declMeta(h)
	return field
}

// method-definition = function-definition | : poly-type definition | : type lower-names . type definition
func (p *parser) methodDefinition(field ast.Pos) ast.Expr {
	if !p.got(kColon) {
		value := p.functionDefinition()
		return &ast.Poly{Meta: ast.Meta{Loc: value.Location().Ghost()}, Value: value}
	}
	abstract := p.got(kType)
	start := p.start()
	if !abstract {
		return &ast.Poly{Type: p.polyType(p.coreType), Value: p.definition(), Meta: p.ghost(start)}
	}
	names, typ := p.lowerNames(), p.wantType(kDot)
	p.limitDepth(typ, start)
	var value ast.Expr = &ast.Constraint{Value: p.definition(), Type: typ, Meta: p.meta(field)}
	for _, name := range slices.Backward(names) {
		value = &ast.NewType{Meta: p.meta(field), Name: name, Body: value}
	}
	poly := &ast.PolyType{Meta: p.ghost(field), Vars: names, Type: generalize(names, typ)}
	return &ast.Poly{Meta: p.ghost(start), Value: value, Type: poly}
}

// generalize returns typ with a type variable in place of each of the named types.
func generalize(names []ast.Name, typ ast.Type) ast.Type {
	named := make(map[string]bool, len(names))
	for _, name := range names {
		named[name.Text] = true
	}
	check := func(name string, loc ast.Loc) {
		if named[name] {
			fail(syntaxError(loc, "the variable '%s is reserved here for the local type %[1]s", name))
		}
	}
	m := &ast.Mapper{
		OnPayload: func(_ *ast.Mapper, payload ast.Payload) ast.Payload { return payload },
		OnType: func(m *ast.Mapper, t ast.Type) ast.Type {
			switch t := t.(type) {
			case *ast.NamedType:
				if t.Args == nil && t.Path.Prefix == nil && named[t.Path.Name] {
					return &ast.VarType{Meta: t.Meta, Name: t.Path.Name}
				}
			case *ast.VarType:
				check(t.Name, t.Loc)
			case *ast.AliasType:
				check(t.Name.Text, t.Name.Loc)
			case *ast.PolyType:
				for _, v := range t.Vars {
					check(v.Text, t.Loc)
				}
			}
			return m.DefaultType(t)
		},
	}
	return m.Type(typ)
}
