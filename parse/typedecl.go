package parse

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// A typeGroup is an item that starts with "type". It has either decls or an extension.
type typeGroup struct {
	nonRec    bool
	subst     bool // the decls are written with :=
	decls     []*ast.TypeDecl
	extension *ast.TypeExtension
}

// typeGroup parses what follows the head. Only a signature has substitutions, and
// only a structure rebinds constructors.
//
//	type-group = type sugar [ nonrec ] type-decl { and { attribute } type-decl }
//	           | type sugar type-params lower-path += [ private ] extension-constructors
func (p *parser) typeGroup(h head, inSignature bool) (g typeGroup) {
	nonRecLoc := p.tok.loc
	g.nonRec = p.got(kNonrec)
	params, path := p.typeParams(), p.lowerPath(withFunctors)
	extends := p.at(kPlusEqual) || path.Prefix != nil
	g.subst = inSignature && p.at(kColonEqual)
	if g.nonRec && (extends || g.subst) {
		fail(syntaxError(nonRecLoc, "nonrec is not allowed in a type extension or a substitution"))
	}
	if extends {
		g.extension = p.typeExtension(h, params, path, !inSignature)
		return g
	}
	g.decls = andMore(p, p.typeDecl(h, params, lastName(path), g.subst), func(h head) *ast.TypeDecl {
		return p.typeDecl(h, p.typeParams(), p.lowerName(), g.subst)
	})
	return g
}

// type-params = [ type-param | ( type-param { , type-param } ) ]
func (p *parser) typeParams() []*ast.TypeParam {
	switch p.tok.kind {
	case kLParen:
		return p.enclosedTypeParams(kRParen)
	case kQuote, kUnderscore, kPlus, kMinus, kBang, kAddOp, kPrefixOp:
		return []*ast.TypeParam{p.typeParam()}
	}
	return nil
}

func (p *parser) enclosedTypeParams(closer kind) []*ast.TypeParam {
	bracket, params := p.opener(), separated(p, kComma, p.typeParam)
	p.close(bracket, closer)
	return params
}

// type-param = [ + | - | ! | +! | -! | !+ | !- | BIVARIANT ] ( type-variable | _ )
func (p *parser) typeParam() *ast.TypeParam {
	signs := ""
	for p.tok.kind.isOperator() {
		signs += p.tok.text
		switch signs {
		case "+", "-", "!", "+!", "-!", "!+", "!-":
			p.next()
		case "+-", "-+", "+-!", "-+!", "!+-", "!-+":
			if signs == p.tok.text {
				p.need(ast.OCaml504, p.name().Loc, "A bivariant type parameter")
				break
			}
			fallthrough
		default:
			p.expected("a variance or a type variable")
		}
	}
	param := &ast.TypeParam{Injective: strings.Contains(signs, "!"), Type: p.typeVariable()}
	switch strings.Trim(signs, "!") {
	case "+":
		param.Variance = ast.Covariant
	case "-":
		param.Variance = ast.Contravariant
	case "+-", "-+":
		param.Variance = ast.Bivariant
	}
	return param
}

// typeDecl parses what follows the name.
//
//	type-decl = type-params LOWER [ ( = | := ) type-definition ] type-constraints { attribute }
func (p *parser) typeDecl(h head, params []*ast.TypeParam, name ast.Name, subst bool) *ast.TypeDecl {
	d := &ast.TypeDecl{Name: name, Params: params}
	if subst {
		p.want(kColonEqual)
	}
	if subst || p.got(kEqual) {
		p.typeDefinition(d)
	}
	d.Constraints, d.Meta = p.typeConstraints(), p.declMeta(h)
	return d
}

// type-definition = [ private ] type | [ type = ] [ private ] representation | external STRING
// representation  = .. | field-decls | "|" | [ "|" ] constructor-decl { "|" constructor-decl }
func (p *parser) typeDefinition(d *ast.TypeDecl) {
	if p.at(kExternal) && p.peek(1) == kString {
		start := p.keyword().start
		d.Kind, d.External = ast.ExternalKind, p.name().Text
		p.need(ast.OCaml505, p.span(start), "An external type")
		return
	}
	d.Private = p.got(kPrivate)
	if !p.atRepresentation() {
		d.Manifest = p.coreType()
		if d.Private || !p.got(kEqual) {
			if named, ok := d.Manifest.(*ast.NamedType); ok && (p.at(kBar) || p.at(kOf)) {
				p.suspectLowercase(named.Path.Name)
			}
			return
		}
		d.Private = p.got(kPrivate)
	}
	switch {
	case p.got(kDotDot):
		d.Kind = ast.OpenKind
	case p.at(kLBrace):
		d.Kind, d.Fields = ast.RecordKind, p.fieldDecls()
	case p.at(kBar) && !startsConstructor(p.peek(1)) && p.ahead[0].hole == noHole:
		p.next()
		d.Kind = ast.VariantKind
	default:
		d.Kind, d.Constructors = ast.VariantKind, alternatives(p, p.constructorDecl)
	}
}

func startsConstructor(k kind) bool {
	return k == kUpper || k == kTrue || k == kFalse || k == kLParen || k == kLBracket
}

// atRepresentation tells a representation from a type.
func (p *parser) atRepresentation() bool {
	switch p.tok.kind {
	case kBar, kDotDot, kLBrace, kTrue, kFalse:
		return true
	case kUpper:
		return p.peek(1) != kDot && p.peek(1) != kLParen
	case kLBracket:
		return p.peek(1) == kRBracket
	case kLParen:
		return p.peek(1) == kRParen || p.peek(1) == kColonColon
	}
	return p.atSequenceHole() || p.atHole() && (p.peek(1) == kOf || p.peek(1) == kBar)
}

// alternatives gives each member its start, which takes in its bar.
//
//	[ "|" ] member { "|" member }
func alternatives[T any](p *parser, member func(start ast.Pos) T) (list []T) {
	for more := true; more; more = p.at(kBar) {
		start := p.start()
		p.got(kBar)
		list = append(list, member(start))
	}
	return slices.Clip(list)
}

// type-constraints = { constraint type = type }
func (p *parser) typeConstraints() (list []*ast.TypeConstraint) {
	for p.got(kConstraint) {
		start := p.start()
		list = append(list, &ast.TypeConstraint{Left: p.coreType(), Right: p.wantType(kEqual), Loc: p.span(start)})
	}
	return slices.Clip(list)
}

// field-decls = "{" field-decl { ; field-decl } [ ; ] "}"
// field-decl  = [ mutable ] LOWER : poly-type { attribute }
func (p *parser) fieldDecls() (fields []*ast.FieldDecl) {
	brace := p.opener()
	for more := true; more; more = more && !p.at(kRBrace) {
		start, hole := p.start(), p.atSequenceHole()
		field := &ast.FieldDecl{Mutable: p.got(kMutable), Name: p.lowerName()}
		if hole && !p.at(kColon) {
			field.Type = &ast.NamedType{Meta: p.meta(start), Path: pathOf(field.Name)}
		} else {
			if p.at(kEqual) {
				p.suspect(ast.Loc{}, `A field's type follows ":", as in { %s : … }.`, abridge(field.Name.Text))
			}
			p.want(kColon)
			field.Type = p.polyType(p.aliasType)
		}
		if p.at(kComma) {
			p.suspect(ast.Loc{}, `Fields are separated by ";".`)
		}
		field.Meta, more = p.fieldMeta(start)
		fields = append(fields, field)
	}
	p.close(brace, kRBrace)
	return slices.Clip(fields)
}

// constructor-decl = constructor-name constructor-args { attribute }
func (p *parser) constructorDecl(start ast.Pos) *ast.ConstructorDecl {
	d := &ast.ConstructorDecl{Name: p.constructorName()}
	p.constructorArgs(d)
	d.Meta = p.memberMeta(start)
	return d
}

// constructor-args = [ of arguments | : [ type-variables ] [ arguments -> ] atomic-type ]
// arguments        = field-decls | atomic-type { * atomic-type }
func (p *parser) constructorArgs(d *ast.ConstructorDecl) {
	hasResult := p.got(kColon)
	if hasResult {
		d.Vars = p.typeVariables()
		if d.Vars != nil {
			p.need(ast.OCaml414, p.span(d.Vars[0].Loc.Start()), "A constructor that binds type variables")
		}
	} else if !p.got(kOf) {
		return
	}
	if p.at(kLBrace) {
		d.Fields = p.fieldDecls()
	} else {
		d.Args = separated(p, kStar, p.atomicType)
	}
	switch {
	case !hasResult:
	case len(d.Args) == 1 && !p.at(kArrow):
		d.Args, d.Result = nil, d.Args[0]
	default:
		p.want(kArrow)
		d.Result = p.atomicType()
	}
}

// extensionConstructor leaves the Meta to its caller.
//
//	extension-constructor = constructor-name ( constructor-args | = constructor-path )
func (p *parser) extensionConstructor(mayRebind bool) *ast.ExtensionConstructor {
	name := p.constructorName()
	if mayRebind && p.got(kEqual) {
		return &ast.ExtensionConstructor{Name: name, Rebind: new(p.constructorPath())}
	}
	var d ast.ConstructorDecl
	p.constructorArgs(&d)
	return &ast.ExtensionConstructor{Name: name, Vars: d.Vars, Args: d.Args, Fields: d.Fields, Result: d.Result}
}

func (p *parser) typeExtension(h head, params []*ast.TypeParam, path ast.Path, mayRebind bool) *ast.TypeExtension {
	p.want(kPlusEqual)
	d := &ast.TypeExtension{Path: path, Params: params, Private: p.got(kPrivate)}
	d.Constructors = alternatives(p, func(start ast.Pos) *ast.ExtensionConstructor {
		c := p.extensionConstructor(mayRebind)
		c.Meta = p.memberMeta(start)
		return c
	})
	d.Meta = p.declMeta(h)
	if p.version < ast.OCaml504 {
		d.Loc = ast.Loc{}
	}
	return d
}

// exceptionDecl parses what follows the head.
//
//	exception-decl = exception sugar extension-constructor { attribute } { item-attribute }
func (p *parser) exceptionDecl(h head, mayRebind bool) *ast.ExceptionDecl {
	c := p.extensionConstructor(mayRebind)
	c.Attrs, c.Loc = join(h.attrs, p.attributes(kAttribute)), p.span(h.start)
	d := &ast.ExceptionDecl{Meta: ast.Meta{Attrs: p.attributes(kItemAttribute)}, Constructor: c}
	if c.Rebind != nil {
		c.Loc = p.span(h.start)
	}
	if p.version >= ast.OCaml504 {
		d.Loc = c.Loc
	}
	c.Attrs = withDocs(c.Attrs, h.docs, p.tok.docs, false)
	return d
}

// valueDecl parses what follows the head.
//
//	value-decl = val sugar value-name : poly-type { item-attribute }
//	           | external sugar value-name : poly-type = STRING { STRING } { item-attribute }
func (p *parser) valueDecl(h head, external bool) *ast.ValueDecl {
	d := &ast.ValueDecl{Name: p.valueName()}
	p.want(kColon)
	if p.atTypeVariables() {
		p.need(ast.OCaml414, p.tok.loc, "A value declaration that binds type variables")
	}
	d.Type = p.polyType(p.coreType)
	if external {
		p.want(kEqual)
		for more := true; more; more = p.at(kString) {
			d.Primitives = append(d.Primitives, p.nameIf(p.at(kString), "a primitive's name in quotes").Text)
		}
	}
	d.Meta, d.Primitives = p.declMeta(h), slices.Clip(d.Primitives)
	return d
}
