package printer

import "github.com/graft/graft/ast"

// attributes writes [@a] [@b] after a node.
func (p *printer) attributes(attrs []*ast.Attribute) {
	for _, a := range attrs {
		p.soft(2)
		p.bracket("[@", &a.Name, a.Payload)
	}
}

// itemAttributes writes [@@a] [@@b] after a declaration.
func (p *printer) itemAttributes(attrs []*ast.Attribute) {
	for _, a := range attrs {
		p.fill(0)
		p.bracket("[@@", &a.Name, a.Payload)
	}
}

// openAttributed and closeAttributed put (… [@a]) around a node that has attributes.
func (p *printer) openAttributed() {
	p.open()
	p.char('(')
}

func (p *printer) closeAttributed(attrs []*ast.Attribute) {
	p.attributes(attrs)
	p.char(')')
	p.close()
}

// keyword writes word%ext[@attrs], where ext is the pending extension, if any.
func (p *printer) keyword(word string, attrs []*ast.Attribute) {
	p.word(word)
	if ext := p.ext; ext != nil {
		p.ext = nil
		p.wordIf(p.after('!'), " ")
		p.char('%')
		p.attributeName(ext, false)
	}
	for _, a := range attrs {
		p.bracket("[@", &a.Name, a.Payload)
	}
}

// followsKeyword reports whether an extension whose payload is n alone is better
// written after n's keyword. It is, unless the source had it in brackets.
func followsKeyword(ext *ast.Extension, n ast.Node) bool {
	return n.Location().Start().Offset() <= ext.Name.Loc.Start().Offset()
}

// soleExpr returns the expression that is all of a payload, or nil.
func soleExpr(payload ast.Payload) ast.Expr {
	if items, ok := payload.(*ast.ItemsPayload); ok && len(items.Items) == 1 {
		if item, ok := items.Items[0].(*ast.EvalItem); ok && len(item.Attrs) == 0 {
			return item.Value
		}
	}
	return nil
}

// soleConstant returns the literal that is all of a payload, or nil.
func soleConstant(payload ast.Payload) *ast.Constant {
	if lit, ok := soleExpr(payload).(*ast.Literal); ok && len(lit.Attrs) == 0 {
		return &lit.Value
	}
	return nil
}

// extension writes [%name payload] or {%name|…|}, with the given percent signs.
func (p *printer) extension(percent string, ext *ast.Extension) {
	inBrackets := ext.Name.Text == "expect" && ext.Name.Loc.IsGhost() // a new block, as everyone writes them
	if c := soleConstant(ext.Payload); c != nil && p.canQuote(c) && !inBrackets {
		p.char('{')
		p.word(percent)
		p.attributeName(&ext.Name, true)
		p.wordIf(c.Delim != "", " ")
		p.quoted(c)
		return
	}
	p.bracket("[%%"[:1+len(percent)], &ext.Name, ext.Payload)
}

func (p *printer) bracket(opening string, name *ast.Name, payload ast.Payload) {
	p.open()
	p.word(opening)
	p.attributeName(name, false)
	switch payload := payload.(type) {
	case *ast.ItemsPayload:
		if len(payload.Items) > 0 {
			p.space(2)
			p.structure(payload.Items, 2)
		}
	case *ast.SigPayload:
		p.char(':')
		if len(payload.SigItems) > 0 {
			p.space(2)
			p.signature(payload.SigItems, 2)
		}
	case *ast.TypePayload:
		p.char(':')
		p.space(2)
		p.typ(payload.Type, typeAlias)
	case *ast.PatternPayload:
		p.char('?')
		p.space(2)
		p.guarded(payload.Pattern, payload.Guard)
	}
	p.closeBracket()
	p.close()
}

// closeBracket writes a ] that does not join the token before it.
func (p *printer) closeBracket() {
	p.wordIf(p.after('>') || p.after('|'), " ")
	p.char(']')
}
