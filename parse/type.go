package parse

import (
	"slices"

	"github.com/graft/graft/ast"
)

// type = alias-type { attribute }
func (p *parser) coreType() ast.Type {
	typ := p.aliasType()
	if p.at(kAttribute) {
		p.annotate(typ)
	}
	return typ
}

// typeAfter parses [ k type ].
func (p *parser) typeAfter(k kind) ast.Type {
	if !p.got(k) {
		return nil
	}
	return p.coreType()
}

// wantType parses k type.
func (p *parser) wantType(k kind) ast.Type {
	p.want(k)
	return p.coreType()
}

// endsTypeVariable reports whether a k after a type variable shows that it is bound there.
func endsTypeVariable(k kind) bool { return k == kQuote || k == kDot }

func (p *parser) atTypeVariables() bool { return p.at(kQuote) && endsTypeVariable(p.peek(2)) }

// typeVariables returns nil if there are none.
//
//	type-variables = type-variable { type-variable } .
func (p *parser) typeVariables() (vars []ast.Name) {
	if !p.atTypeVariables() {
		return nil
	}
	for p.at(kQuote) {
		vars = append(vars, p.marked(kQuote))
	}
	p.want(kDot)
	return slices.Clip(vars)
}

// poly-type = [ type-variables ] body
func (p *parser) polyType(body func() ast.Type) ast.Type {
	start := p.start()
	vars := p.typeVariables()
	typ := body()
	if vars == nil {
		return typ
	}
	return &ast.PolyType{Meta: p.meta(start), Vars: vars, Type: typ}
}

// alias-type = arrow-type { as type-variable }
func (p *parser) aliasType() ast.Type {
	start, typ := p.start(), p.arrowType()
	for p.got(kAs) {
		typ = &ast.AliasType{Type: typ, Name: p.marked(kQuote), Meta: p.meta(start)}
	}
	return typ
}

// arrow-type = tuple-type | LOWER : atomic-type * tuple-parts
//
//	| type-label ( tuple-type | ( param-type ) ) -> arrow-type | dependent-arrow
func (p *parser) arrowType() (typ ast.Type) {
	p.enter()
	defer p.leave()
	start, label := p.start(), p.typeLabel()
	first := p.start()
	switch {
	case !p.at(kLParen):
		typ = p.atomicType()
	case p.peek(1) == kQuote && endsTypeVariable(p.peek(3)):
		paren, poly := p.opener(), p.paramType()
		p.close(paren, kRParen)
		p.widen(ast.MetaOf(poly), first)
		return p.arrow(start, label, poly)
	case p.peek(1) == kModule:
		paren, h := p.opener(), p.head()
		if p.atUpper() && p.peek(1) == kColon && label.Kind != ast.Optional {
			return p.dependentArrow(start, label, paren, h)
		}
		typ = p.typeApplications(first, p.moduleValueType(paren, h))
	default:
		typ = p.atomicType()
	}
	isTuple := p.at(kStar)
	typ = p.tupleTypeFrom(first, typ)
	switch {
	case p.at(kArrow):
	case label.Kind == ast.NoLabel:
		return typ
	case label.Kind == ast.Labelled && isTuple:
		tuple := typ.(*ast.TupleType)
		tuple.Loc, tuple.Parts[0].Label = p.span(start), label.Name
		p.need(ast.OCaml504, tuple.Loc, labelledTuple)
		return tuple
	}
	return p.arrow(start, label, typ)
}

// arrow parses what follows the type of a parameter.
func (p *parser) arrow(start ast.Pos, label ast.Label, param ast.Type) ast.Type {
	if doc := p.tok.docs.take().doc(); doc != nil {
		m := ast.MetaOf(param)
		m.Attrs = join(m.Attrs, doc)
	}
	p.want(kArrow)
	return p.arrowTypes.Put(ast.ArrowType{Label: label, Param: param, Result: p.arrowType(), Meta: p.meta(start)})
}

// dependentArrow parses from the module's name on.
//
//	dependent-arrow = [ LOWER : ] ( module sugar UPPER : package ) -> arrow-type
func (p *parser) dependentArrow(start ast.Pos, label ast.Label, paren opener, h head) ast.Type {
	typ := &ast.FunctorType{Label: label, Name: p.name()}
	p.need(ast.OCaml505, p.span(paren.start()), "A function type that names its module parameter")
	if h.ext != nil {
		fail(syntaxError(h.ext.Loc, "the module parameter of a function type cannot have an extension"))
	}
	p.next()
	typ.Package = prepend(h.attrs, p.modulePackage())
	p.close(paren, kRParen)
	p.want(kArrow)
	typ.Result = p.arrowType()
	typ.Meta = p.meta(start)
	return typ
}

func (p *parser) atLabelledType() bool { return p.at(kLower) && p.peek(1) == kColon }

// type-label = [ OPT-LABEL | [ ? ] LOWER : ]
func (p *parser) typeLabel() ast.Label {
	k := p.tok.kind
	switch {
	case k == kOptLabel:
		return labelOf(k, p.name().Text)
	case p.got(kQuestion), p.atLabelledType():
		label := labelOf(k, p.lowerName().Text)
		p.want(kColon)
		return label
	}
	return ast.Label{}
}

// tuple-type  = atomic-type [ * tuple-parts ]
// tuple-parts = [ LOWER : ] atomic-type [ * tuple-parts ]
func (p *parser) tupleType() ast.Type { return p.tupleTypeFrom(p.start(), p.atomicType()) }

func (p *parser) tupleTypeFrom(start ast.Pos, first ast.Type) ast.Type {
	if !p.at(kStar) {
		return first
	}
	parts := append(make([]*ast.TypePart, 0, 2), &ast.TypePart{Type: first})
	for p.got(kStar) {
		part := &ast.TypePart{}
		if p.atLabelledType() {
			p.need(ast.OCaml504, p.tok.loc, labelledTuple)
			part.Label = p.typeLabel().Name
		}
		part.Type = p.atomicType()
		parts = append(parts, part)
	}
	return &ast.TupleType{Meta: p.meta(start), Parts: slices.Clip(parts)}
}

// atomic-type = type-atom | atomic-type type-constructor
func (p *parser) atomicType() ast.Type { return p.typeApplications(p.start(), p.typeAtom()) }

func (p *parser) typeApplications(start ast.Pos, typ ast.Type) ast.Type {
	for n := 0; p.at(kLower) && p.tok.hole != lineHole || p.at(kUpper) || p.at(kHash); n++ {
		p.limitChain(n)
		typ = p.typeConstructor(start, p.typeLists.List(typ))
	}
	return typ
}

// type-constructor = [ # ] lower-path
func (p *parser) typeConstructor(start ast.Pos, args []ast.Type) ast.Type {
	if p.got(kHash) {
		return &ast.SubclassType{Args: args, Path: p.lowerPath(withFunctors), Meta: p.meta(start)}
	}
	return p.namedTypes.Put(ast.NamedType{Args: args, Path: p.lowerPath(withFunctors), Meta: p.meta(start)})
}

// type-atom = type-variable | _ | type-constructor | qualified-type | paren-type
//
//	| variant-type | object-type | extension
func (p *parser) typeAtom() ast.Type {
	start := p.start()
	switch p.tok.kind {
	case kLower, kHash:
		return p.typeConstructor(start, nil)
	case kUpper:
		return p.qualifiedType()
	case kQuote, kUnderscore:
		return p.typeVariable()
	case kLParen:
		return p.parenType(true)
	case kLBracket, kLBracketLess, kLBracketGreater:
		return p.variantType(p.opener(), nil)
	case kLess:
		return p.objectType()
	case kExtension, kQuotedExpr:
		return &ast.ExtensionType{Ext: p.extension(), Meta: p.meta(start)}
	}
	panic(failure{p.unexpected("a type")})
}

// typeVariable parses a type-variable or _.
func (p *parser) typeVariable() ast.Type {
	start := p.start()
	if p.got(kUnderscore) {
		return &ast.AnyType{Meta: p.meta(start)}
	}
	if !p.at(kQuote) {
		p.expected("a type variable")
	}
	return &ast.VarType{Name: p.marked(kQuote).Text, Meta: p.meta(start)}
}

// qualified-type = modules . ( LOWER | paren-type | variant-type )
func (p *parser) qualifiedType() ast.Type {
	start := p.start()
	path, dot := p.modules(withFunctors)
	if dot && (p.at(kLParen) || p.at(kLBracket) || p.at(kLBracketLess) || p.at(kLBracketGreater)) {
		p.need(ast.OCaml502, p.span(start), "Opening a module in a type")
		if p.at(kLParen) {
			return &ast.OpenType{Path: path, Type: p.parenType(false), Meta: p.meta(start)}
		}
		return &ast.OpenType{Path: path, Type: p.typeAtom(), Meta: p.meta(start)}
	}
	return p.namedTypes.Put(ast.NamedType{Path: p.finishPath(path, dot), Meta: p.meta(start)})
}

// parenType allows the last form only if mayApply is set.
//
//	paren-type = ( type ) | ( module sugar package ) | ( type , type { , type } ) type-constructor
func (p *parser) parenType(mayApply bool) ast.Type {
	paren := p.opener()
	if p.at(kModule) {
		return p.moduleValueType(paren, p.head())
	}
	typ := p.coreType()
	if !mayApply || !p.at(kComma) {
		p.close(paren, kRParen)
		return typ
	}
	return p.typeConstructor(paren.start(), p.typeArgs(typ, paren, kRParen))
}

// typeArgs parses { , type } after the first type, and the closing bracket.
func (p *parser) typeArgs(first ast.Type, bracket opener, closer kind) []ast.Type {
	mark := p.typeLists.Mark()
	p.typeLists.Push(first)
	for p.got(kComma) {
		p.typeLists.Push(p.coreType())
	}
	p.close(bracket, closer)
	return p.typeLists.Take(mark)
}

// moduleValueType parses what follows the head.
func (p *parser) moduleValueType(paren opener, h head) ast.Type {
	typ := p.packageType()
	p.close(paren, kRParen)
	m := ast.MetaOf(typ)
	p.widen(m, paren.start())
	if p.version >= ast.OCaml504 {
		m.Stack = nil
	}
	typ = prepend(h.attrs, typ)
	if h.ext == nil {
		return typ
	}
	return &ast.ExtensionType{
		Meta: p.around(&m.Loc),
		Ext:  &ast.Extension{Name: *h.ext, Payload: &ast.TypePayload{Type: typ}},
	}
}

// packageType parses a package as a type, which before OCaml 5.4 has its Meta.
func (p *parser) packageType() ast.Type {
	pkg := p.modulePackage()
	typ := &ast.PackageType{Meta: ast.Meta{Loc: pkg.Loc}, Package: pkg}
	if p.version < ast.OCaml504 {
		typ.Meta, pkg.Meta = pkg.Meta, ast.Meta{}
	}
	return typ
}

// modulePackage parses any module type, as OCaml does, and then checks its form.
//
//	package = module-type-path [ with type lower-path = type { and type lower-path = type } ]
func (p *parser) modulePackage() *ast.Package {
	start, whole := p.start(), p.moduleType()
	pkg, base := &ast.Package{}, whole
	var constraints []ast.With
	if with, ok := whole.(*ast.WithModuleType); ok {
		base, constraints = with.Type, with.Constraints
	}
	name, ok := base.(*ast.IdentModuleType)
	if !ok {
		fail(syntaxError(whole.Location(),
			"a package type must be a module type's name, with or without constraints on types"))
	}
	for _, c := range constraints {
		with, ok := c.(*ast.TypeWith)
		if !ok || with.Subst {
			fail(syntaxError(whole.Location(),
				`a package type can have only constraints of the form "with type t = …"`))
		}
		if d := with.Decl; d.Params != nil || d.Constraints != nil || d.Private {
			fail(syntaxError(d.Loc, "a type in a package type cannot have parameters or constraints, or be private"))
		}
		pkg.Types = append(pkg.Types, &ast.PackageConstraint{Path: with.Path, Type: with.Decl.Manifest})
	}
	pkg.Path, pkg.Types = name.Path, slices.Clip(pkg.Types)
	pkg.Meta = ast.Meta{Loc: p.span(start), Attrs: whole.Attributes()}
	return pkg
}

// variantType parses what follows the bracket, and the first row if that is not nil.
//
//	variant-type = "[" tag-row "]" | "[" [ row ] "|" rows "]" | "[>" [ [ "|" ] rows ] "]"
//	             | "[<" [ "|" ] rows [ > tag { tag } ] "]"
//	rows         = row { "|" row }
func (p *parser) variantType(bracket opener, first ast.Row) ast.Type {
	typ := &ast.VariantType{Open: bracket.kind == kLBracketGreater, AtMost: bracket.kind == kLBracketLess}
	if first == nil && (!typ.Open || !p.at(kRBracket)) {
		bar := p.got(kBar) || p.atSequenceHole()
		first = p.row()
		if _, inherits := first.(*ast.InheritRow); inherits && !bar && bracket.kind == kLBracket && !p.at(kBar) {
			p.expected(quoted(kBar))
		}
	}
	if first != nil {
		typ.Rows = []ast.Row{first}
		if p.got(kBar) {
			typ.Rows = join(typ.Rows, separated(p, kBar, p.row))
		}
	}
	for more := typ.AtMost && p.got(kGreater); more; more = p.at(kBackquote) {
		typ.Present = append(typ.Present, p.marked(kBackquote).Text)
	}
	p.close(bracket, kRBracket)
	typ.Meta, typ.Present = p.meta(bracket.start()), slices.Clip(typ.Present)
	return typ
}

// row     = tag-row | type
// tag-row = tag [ of [ & ] alias-type { & alias-type } ] { attribute }
func (p *parser) row() ast.Row {
	start := p.start()
	if !p.at(kBackquote) {
		return &ast.InheritRow{Type: p.coreType(), Meta: p.meta(start)}
	}
	row := &ast.TagRow{Tag: p.marked(kBackquote), Constant: true}
	if p.got(kOf) {
		row.Constant, row.Args = p.got(kAmpersand), separated(p, kAmpersand, p.aliasType)
	}
	row.Meta = p.memberMeta(start)
	return row
}

// object-type  = < { object-field ; } [ object-field | .. ] >
// object-field = LOWER : poly-type { attribute } | atomic-type
func (p *parser) objectType() ast.Type {
	p.enter()
	angle, typ := p.opener(), &ast.ObjectType{}
	for more := true; more && !p.at(kGreater); {
		start := p.start()
		switch {
		case p.got(kDotDot):
			typ.Open, more = true, false
		case p.atLabelledType():
			method := &ast.MethodObjectField{Name: p.name()}
			p.next()
			method.Type = p.polyType(p.aliasType)
			method.Meta, more = p.fieldMeta(start)
			typ.Fields = append(typ.Fields, method)
		default:
			typ.Fields = append(typ.Fields, &ast.InheritObjectField{Type: p.atomicType(), Meta: p.meta(start)})
			more = p.got(kSemi)
		}
	}
	p.close(angle, kGreater)
	p.leave()
	typ.Meta, typ.Fields = p.meta(angle.start()), slices.Clip(typ.Fields)
	return typ
}
