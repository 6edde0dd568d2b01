package parse

import "github.com/graft/graft/ast"

// signature = { ;; | sig-item }
func (p *parser) signature() []ast.SigItem {
	float := func(attr *ast.Attribute) ast.SigItem { return &ast.AttributeSigItem{Loc: attr.Loc, Attr: attr} }
	more := func() bool { return p.starts(startsItem) || p.atHole() }
	return documented(p, &p.sigItemLists, float, more, func() {
		if p.got(kSemiSemi) {
			return
		}
		start, item := p.start(), p.sigItem()
		if p.depth == 0 {
			p.limitDepth(item, start)
		}
		p.sigItemLists.Push(item)
	})
}

// sig-item = floating-attribute | item-extension { item-attribute } | item-head sig-item-body
func (p *parser) sigItem() ast.SigItem {
	switch {
	case p.atHole():
		return p.holeSigItem()
	case p.at(kFloatingAttribute):
		attr := p.attribute()
		return &ast.AttributeSigItem{Loc: attr.Loc, Attr: attr}
	case p.atItemExtension():
		h := p.here()
		return &ast.ExtensionSigItem{Ext: p.extension(), Meta: p.declMeta(h)}
	}
	h := p.itemHead()
	item := p.sigItemBody(h)
	if h.ext == nil {
		return item
	}
	ext := &ast.Extension{Name: *h.ext, Payload: &ast.SigPayload{SigItems: []ast.SigItem{item}}}
	return &ast.ExtensionSigItem{Meta: p.aroundItem(item), Ext: ext}
}

// sig-item-body = value-decl | type-group | exception-decl | module-type-decl | module-sig-item
//
//	| module-path { item-attribute }    (after open)
//	| module-type { item-attribute }    (after include)
//	| class-description { and class-description } | class-type-decl { and class-type-decl }
func (p *parser) sigItemBody(item itemHead) ast.SigItem {
	h := item.head
	switch item.keyword {
	case kVal, kExternal:
		return &ast.ValueSigItem{Decl: p.valueDecl(h, item.keyword == kExternal), Loc: p.span(h.start)}
	case kType:
		switch g := p.typeGroup(h, true); {
		case g.extension != nil:
			return &ast.TypeExtensionSigItem{Decl: g.extension, Loc: p.span(h.start)}
		case g.subst:
			return &ast.TypeSubstSigItem{Decls: g.decls, Loc: p.span(h.start)}
		default:
			return &ast.TypeSigItem{NonRec: g.nonRec, Decls: g.decls, Loc: p.span(h.start)}
		}
	case kException:
		return &ast.ExceptionSigItem{Decl: p.exceptionDecl(h, false), Loc: p.span(h.start)}
	case kOpen:
		decl := &ast.OpenPath{Override: item.override, Path: p.modulePath(withFunctors), Meta: p.declMeta(h)}
		return &ast.OpenSigItem{Decl: decl, Loc: decl.Loc}
	case kInclude:
		decl := &ast.IncludeSigDecl{Type: p.moduleType(), Meta: p.declMeta(h)}
		return &ast.IncludeSigItem{Decl: decl, Loc: decl.Loc}
	case kClass:
		if item.ofType {
			return &ast.ClassTypeSigItem{Decls: group(p, h, p.classTypeDecl), Loc: p.span(h.start)}
		}
		return &ast.ClassSigItem{Decls: group(p, h, p.classDescription), Loc: p.span(h.start)}
	}
	if !item.ofType {
		return p.moduleSigItem(h)
	}
	name := p.anyName()
	if p.at(kColonEqual) {
		return &ast.ModuleTypeSubstSigItem{Decl: p.moduleTypeDecl(h, name, kColonEqual), Loc: p.span(h.start)}
	}
	return &ast.ModuleTypeSigItem{Decl: p.moduleTypeDecl(h, name, kEqual), Loc: p.span(h.start)}
}

// module-sig-item = module-name ( module-description | = module-path ) { item-attribute }
//
//	| UPPER := module-path { item-attribute }
//	| rec rec-module-decl { and rec-module-decl }
func (p *parser) moduleSigItem(h head) ast.SigItem {
	if p.got(kRec) {
		return &ast.RecModuleSigItem{Decls: group(p, h, p.recModuleDecl), Loc: p.span(h.start)}
	}
	decl := &ast.ModuleDecl{Name: p.moduleName()}
	switch {
	case decl.Name.Text != "_" && p.got(kColonEqual):
		subst := &ast.ModuleSubst{Name: decl.Name, Path: p.modulePath(withFunctors), Meta: p.declMeta(h)}
		return &ast.ModuleSubstSigItem{Decl: subst, Loc: subst.Loc}
	case p.got(kEqual):
		path := p.modulePath(plainPath)
		decl.Type = &ast.AliasModuleType{Meta: ast.Meta{Loc: path.Loc}, Path: path}
	default:
		decl.Type = p.moduleDescription()
	}
	decl.Meta = p.declMeta(h)
	return &ast.ModuleSigItem{Decl: decl, Loc: decl.Loc}
}

// rec-module-decl = module-name : module-type { item-attribute }
func (p *parser) recModuleDecl(h head) *ast.ModuleDecl {
	name := p.moduleName()
	p.want(kColon)
	return &ast.ModuleDecl{Name: name, Type: p.moduleType(), Meta: p.declMeta(h)}
}

// module-description = : module-type | functor-param module-description
func (p *parser) moduleDescription() ast.ModuleType {
	if !p.at(kLParen) {
		p.want(kColon)
		return p.moduleType()
	}
	p.enter()
	defer p.leave()
	start := p.start()
	return &ast.FunctorModuleType{Param: p.functorParam(), Result: p.moduleDescription(), Meta: p.meta(start)}
}
