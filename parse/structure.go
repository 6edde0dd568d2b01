package parse

import "github.com/graft/graft/ast"

// structure = [ eval ] { ;; [ eval ] | item }
func (p *parser) structure() []ast.Item {
	mayEval := true
	float := func(attr *ast.Attribute) ast.Item { return &ast.AttributeItem{Loc: attr.Loc, Attr: attr} }
	more := func() bool {
		return p.starts(startsItem) || p.at(kLet) || p.atHole() || mayEval && p.starts(startsExpr)
	}
	return documented(p, &p.itemLists, float, more, func() {
		if p.got(kSemiSemi) {
			mayEval = true
			return
		}
		start, item := p.start(), p.element(mayEval)
		if p.depth == 0 {
			p.limitDepth(item, start)
		}
		p.itemLists.Push(item)
		mayEval = false
	})
}

// element parses an item or, if mayEval is set, an eval.
func (p *parser) element(mayEval bool) ast.Item {
	switch {
	case p.at(kLet):
		return p.letItem(mayEval)
	case p.starts(startsItem):
		return p.item()
	case !mayEval, p.atSequenceHole() && p.peek(1) == kLower:
		return p.holeItem()
	}
	return p.eval(p.seqExpr())
}

// eval = seq-expr { item-attribute }
func (p *parser) eval(e ast.Expr) ast.Item {
	return &ast.EvalItem{Meta: ast.Meta{Loc: e.Location(), Attrs: p.attributes(kItemAttribute)}, Value: e}
}

// letItem parses bindings. If "in" follows them, or they are a local item, they begin an eval.
func (p *parser) letItem(mayEval bool) ast.Item {
	keyword := opener{kLet, p.tok.loc}
	eval := func(expected string, let func() openExpr) ast.Item {
		if !mayEval {
			fail(p.unexpected(expected).
				Notef(keyword.loc, `This "let" starts a definition. To start an expression here, put ";;" before it.`))
		}
		base, o := p.spine.Mark(), let()
		p.close(keyword, kIn)
		p.postpone(o)
		return p.eval(p.seqExprFrom(base))
	}
	h := p.head()
	if p.atLocalItem() {
		return eval("a name or a pattern", func() openExpr { return p.localItem(h) })
	}
	mark := p.letGaps.Mark()
	p.letGaps.Push(h.docs)
	g := p.letBindings(h, true)
	if p.at(kIn) {
		p.letGaps.Drop(mark)
		return eval("a definition", func() openExpr { return p.openLet(g) })
	}
	gaps := p.letGaps.Since(mark)
	for i, b := range g.bindings {
		b.Attrs = withDocs(b.Attrs, gaps[i], gaps[i+1], i > 0)
	}
	p.letGaps.Drop(mark)
	return p.extendItem(g.head, &ast.ValueItem{Rec: g.rec, Bindings: g.bindings, Loc: p.span(g.head.start)})
}

// extendItem wraps item in the extension of its head, if there is one.
func (p *parser) extendItem(h head, item ast.Item) ast.Item {
	if h.ext == nil {
		return item
	}
	meta := ast.Meta{Loc: item.Location().Ghost()}
	if _, isLet := item.(*ast.ValueItem); !isLet {
		meta = p.aroundItem(item)
	}
	return &ast.ExtensionItem{
		Meta: meta,
		Ext:  &ast.Extension{Name: *h.ext, Payload: &ast.ItemsPayload{Items: []ast.Item{item}}},
	}
}

// An itemHead is the head of an item of a structure or a signature.
type itemHead struct {
	head
	keyword  kind
	ofType   bool // module type, class type
	override bool // open!
}

// item-head = ( val | external | type | exception | include | open [ ! ] | ( module | class ) [ type ] ) sugar
func (p *parser) itemHead() (h itemHead) {
	h.keyword = p.tok.kind
	h.head = p.keyword()
	h.ofType = (h.keyword == kModule || h.keyword == kClass) && p.got(kType)
	h.override = h.keyword == kOpen && p.got(kBang)
	p.sugar(&h.head)
	return h
}

// item = bindings | floating-attribute | item-extension { item-attribute } | item-head item-body
func (p *parser) item() ast.Item {
	switch {
	case p.at(kFloatingAttribute):
		attr := p.attribute()
		return &ast.AttributeItem{Loc: attr.Loc, Attr: attr}
	case p.atItemExtension():
		h := p.here()
		return &ast.ExtensionItem{Ext: p.extension(), Meta: p.declMeta(h)}
	}
	h := p.itemHead()
	return p.extendItem(h.head, p.itemBody(h))
}

// item-body = value-decl | type-group | exception-decl | module-type-decl
//
//	| module-binding | rec module-binding { and module-binding }
//	| module-expr { item-attribute }    (after open or include)
//	| class-decl { and class-decl } | class-type-decl { and class-type-decl }
func (p *parser) itemBody(item itemHead) ast.Item {
	h := item.head
	switch item.keyword {
	case kVal, kExternal:
		return &ast.ExternalItem{Decl: p.valueDecl(h, item.keyword == kExternal), Loc: p.span(h.start)}
	case kType:
		g := p.typeGroup(h, false)
		if g.extension != nil {
			return &ast.TypeExtensionItem{Decl: g.extension, Loc: p.span(h.start)}
		}
		return &ast.TypeItem{NonRec: g.nonRec, Decls: g.decls, Loc: p.span(h.start)}
	case kException:
		return &ast.ExceptionItem{Decl: p.exceptionDecl(h, true), Loc: p.span(h.start)}
	case kOpen:
		decl := &ast.OpenDecl{Override: item.override, Module: p.moduleExpr(), Meta: p.declMeta(h)}
		return &ast.OpenItem{Decl: decl, Loc: decl.Loc}
	case kInclude:
		decl := &ast.IncludeDecl{Module: p.moduleExpr(), Meta: p.declMeta(h)}
		return &ast.IncludeItem{Decl: decl, Loc: decl.Loc}
	case kClass:
		if item.ofType {
			return &ast.ClassTypeItem{Decls: group(p, h, p.classTypeDecl), Loc: p.span(h.start)}
		}
		return &ast.ClassItem{Decls: group(p, h, p.classDecl), Loc: p.span(h.start)}
	}
	switch {
	case item.ofType:
		return &ast.ModuleTypeItem{Decl: p.moduleTypeDecl(h, p.anyName(), kEqual), Loc: p.span(h.start)}
	case p.got(kRec):
		return &ast.RecModuleItem{Bindings: group(p, h, p.moduleBinding), Loc: p.span(h.start)}
	}
	return &ast.ModuleItem{Binding: p.moduleBinding(h), Loc: p.span(h.start)}
}

// module-binding = module-name module-definition { item-attribute }
func (p *parser) moduleBinding(h head) *ast.ModuleBinding {
	return &ast.ModuleBinding{Name: p.moduleName(), Module: p.moduleDefinition(), Meta: p.declMeta(h)}
}

// moduleTypeDecl parses what follows the name.
//
//	module-type-decl = ident [ binder module-type ] { item-attribute }
func (p *parser) moduleTypeDecl(h head, name ast.Name, binder kind) *ast.ModuleTypeDecl {
	d := &ast.ModuleTypeDecl{Name: name}
	if p.got(binder) {
		d.Type = p.moduleType()
	}
	d.Meta = p.declMeta(h)
	return d
}
