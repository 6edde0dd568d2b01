package parse

import "github.com/graft/graft/ast"

// atLocalItem leaves out let val = …, where a keyword was meant as a name.
func (p *parser) atLocalItem() bool {
	return p.starts(startsItem) && !p.at(kSemiSemi) && !p.at(kInclude) && p.peek(1) != kEqual
}

// localItem parses what follows the head of the let. The three items that every
// version has keep their own nodes, where those can hold them.
//
//	local-item = item    (but not include; from OCaml 5.5)
func (p *parser) localItem(h head) openExpr {
	p.enter()
	defer p.leave()
	if p.version < ast.OCaml505 {
		return p.classicItem(h)
	}
	item := p.item()
	switch item := item.(type) {
	case *ast.ModuleItem:
		if b := item.Binding; b.Attrs == nil {
			e := &ast.LetModule{Name: b.Name, Module: b.Module}
			return openExpr{h, e, &e.Body}
		}
	case *ast.ExceptionItem:
		if d := item.Decl; d.Attrs == nil && d.Constructor.Rebind == nil {
			e := &ast.LetException{Constructor: d.Constructor}
			return openExpr{h, e, &e.Body}
		}
	case *ast.OpenItem:
		e := &ast.Open{Decl: item.Decl}
		return openExpr{h, e, &e.Body}
	}
	e := &ast.LetItem{Item: item}
	return openExpr{h, e, &e.Body}
}

// classicItem parses a local-item as it is before OCaml 5.5, where the sugar of
// the let follows the second keyword.
//
//	local-item = module sugar module-name module-definition
//	           | exception sugar constructor-name constructor-args { attribute }
//	           | open [ ! ] sugar module-expr
func (p *parser) classicItem(h head) openExpr {
	isPlainModule := p.at(kModule) && p.peek(1) != kType && p.peek(1) != kRec
	if !isPlainModule && !p.at(kException) && !p.at(kOpen) {
		p.need(ast.OCaml505, p.item().Location(), "This kind of local definition")
	}
	keyword := p.opener()
	if h.ext != nil || h.attrs != nil {
		p.need(ast.OCaml505, p.span(h.start), `An extension or an attribute between "let" and `+quoted(keyword.kind))
	}
	override := keyword.kind == kOpen && p.got(kBang)
	p.sugar(&h)
	switch keyword.kind {
	case kModule:
		e := &ast.LetModule{Name: p.moduleName(), Module: p.moduleDefinition()}
		return openExpr{h, e, &e.Body}
	case kException:
		start := p.start()
		e := &ast.LetException{Constructor: p.extensionConstructor(false)}
		e.Constructor.Attrs = p.attributes(kAttribute)
		e.Constructor.Loc = p.span(start)
		return openExpr{h, e, &e.Body}
	}
	e := &ast.Open{Decl: &ast.OpenDecl{Override: override, Module: p.moduleExpr(), Meta: p.meta(keyword.start())}}
	return openExpr{h, e, &e.Body}
}
