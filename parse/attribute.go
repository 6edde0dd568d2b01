package parse

import (
	"reflect"
	"strings"

	"github.com/graft/graft/ast"
)

// attribute-name = word { . word }
func (p *parser) attributeName() ast.Name {
	word := func() ast.Name {
		k := p.tok.kind
		isWord := k == kLower || k == kUpper || k.isKeyword() && (k != kEffect || p.version >= ast.OCaml504)
		return p.nameIf(isWord, "the name of an attribute or an extension")
	}
	name := word()
	if !p.at(kDot) {
		return name
	}
	var text strings.Builder
	text.WriteString(name.Text)
	for p.got(kDot) {
		text.WriteByte('.')
		text.WriteString(word().Text)
	}
	return ast.Name{Text: text.String(), Loc: p.span(name.Loc.Start())}
}

// payload = structure | : signature | : type | ? pattern [ when seq-expr ]
func (p *parser) payload() ast.Payload {
	p.enter()
	defer p.leave()
	switch {
	case p.got(kColon):
		if p.starts(startsItem) || p.at(kRBracket) || p.atSequenceHole() {
			return &ast.SigPayload{SigItems: p.signature()}
		}
		return &ast.TypePayload{Type: p.coreType()}
	case p.got(kQuestion):
		return &ast.PatternPayload{Pattern: p.pattern(), Guard: p.exprAfter(kWhen)}
	}
	return &ast.ItemsPayload{Items: p.structure()}
}

// attribute = ( "[@" | "[@@" | "[@@@" ) attribute-name payload "]"
func (p *parser) attribute() *ast.Attribute {
	bracket := p.opener()
	attr := &ast.Attribute{Name: p.attributeName(), Payload: p.payload()}
	p.close(bracket, kRBracket)
	attr.Loc = p.span(bracket.start())
	return attr
}

// attributes parses any attributes that open with the bracket k.
func (p *parser) attributes(k kind) []*ast.Attribute {
	if !p.at(k) {
		return nil
	}
	return p.attributeList(k)
}

func (p *parser) attributeList(k kind) []*ast.Attribute {
	mark := p.attrLists.Mark()
	for p.at(k) {
		p.attrLists.Push(p.attribute())
	}
	return p.attrLists.Take(mark)
}

// annotate adds to n the attributes that follow it.
func (p *parser) annotate(n ast.Node) {
	m := ast.MetaOf(n)
	m.Attrs = join(m.Attrs, p.attributes(kAttribute))
}

// prepend puts attrs before the attributes of n.
func prepend[N ast.Node](attrs []*ast.Attribute, n N) N {
	if attrs != nil {
		m := ast.MetaOf(n)
		m.Attrs = join(attrs, m.Attrs)
	}
	return n
}

func (p *parser) atExtension() bool     { return p.at(kExtension) || p.at(kQuotedExpr) }
func (p *parser) atItemExtension() bool { return p.at(kItemExtension) || p.at(kQuotedItem) }

// extension = ( "[%" | "[%%" ) attribute-name payload "]" | QUOTED-EXTENSION
func (p *parser) extension() *ast.Extension {
	if q := p.tok.quote; q != nil {
		literal := &ast.Literal{Meta: ast.Meta{Loc: p.tok.loc.Ghost()}, Value: p.constant()}
		literal.Value.Loc = q.textLoc
		return exprExtension(q.ext, literal)
	}
	bracket := p.opener()
	ext := &ast.Extension{Name: p.attributeName(), Payload: p.payload()}
	p.close(bracket, kRBracket)
	return ext
}

func exprExtension(name ast.Name, e ast.Expr) *ast.Extension {
	item := &ast.EvalItem{Meta: ast.Meta{Loc: e.Location()}, Value: e}
	return &ast.Extension{Name: name, Payload: &ast.ItemsPayload{Items: []ast.Item{item}}}
}

// A head is the beginning of a construct: where its keyword is, and the extension
// and the attributes that follow the keyword.
type head struct {
	start     ast.Pos
	docs      *docGap
	ext       *ast.Name
	attrs     []*ast.Attribute
	continues bool // the keyword is "and"
}

// here returns the head of a construct that starts at the current lexeme.
func (p *parser) here() head { return head{start: p.start(), docs: p.tok.docs} }

// keyword moves past the keyword that starts a construct, and nothing after it.
func (p *parser) keyword() head {
	h := p.here()
	h.continues = p.at(kAnd)
	p.next()
	return h
}

// head = KEYWORD sugar
func (p *parser) head() head {
	h := p.keyword()
	p.sugar(&h)
	return h
}

// plain-head = KEYWORD { attribute }
func (p *parser) plainHead() head {
	h := p.keyword()
	h.attrs = p.attributes(kAttribute)
	return h
}

// sugar = [ % attribute-name ] { attribute }
func (p *parser) sugar(h *head) {
	if p.got(kPercent) {
		h.ext = new(p.attributeName())
	}
	h.attrs = p.attributes(kAttribute)
}

// headMeta returns the Meta of a construct that has no extension to be wrapped in.
func (p *parser) headMeta(h head) ast.Meta { return ast.Meta{Loc: p.span(h.start), Attrs: h.attrs} }

// declMeta parses the attributes that end a declaration, and returns its Meta.
func (p *parser) declMeta(h head) ast.Meta {
	attrs := join(h.attrs, p.attributes(kItemAttribute))
	return ast.Meta{Loc: p.span(h.start), Attrs: withDocs(attrs, h.docs, p.tok.docs, h.continues)}
}

// group parses declarations that are joined by "and", of which h began the first.
//
//	group = decl { and { attribute } decl }
func group[T any](p *parser, h head, decl func(head) T) []T {
	return andMore(p, decl(h), decl)
}

// andMore parses the rest of a group.
func andMore[T any](p *parser, first T, decl func(head) T) []T {
	list := []T{first}
	for p.at(kAnd) {
		list = append(list, decl(p.plainHead()))
	}
	return list[:len(list):len(list)]
}

// memberMeta parses the attributes that end a constructor or a tag, and returns its Meta.
func (p *parser) memberMeta(start ast.Pos) ast.Meta {
	attrs := p.attributes(kAttribute)
	return ast.Meta{Loc: p.span(start), Attrs: join(attrs, p.tok.docs.take().doc())}
}

// fieldMeta parses the end of a field of a record type or an object type. It returns
// the field's Meta, and whether there was a semicolon.
//
//	{ attribute } [ ; { attribute } ]
func (p *parser) fieldMeta(start ast.Pos) (_ ast.Meta, semi bool) {
	attrs := p.attributes(kAttribute)
	doc := p.tok.docs.take()
	semi = p.got(kSemi)
	if semi {
		attrs = join(attrs, p.attributes(kAttribute))
		if doc == nil {
			doc = p.tok.docs.take()
		}
	}
	return ast.Meta{Loc: p.span(start), Attrs: join(attrs, doc.doc())}, semi
}

// around returns the Meta of the extension that keyword%name puts around the node
// at inner. One of the two is ghost: the extension, or from OCaml 5.4 the node.
func (p *parser) around(inner *ast.Loc) ast.Meta {
	loc := *inner
	if p.version < ast.OCaml504 {
		return ast.Meta{Loc: loc.Ghost()}
	}
	*inner = loc.Ghost()
	return ast.Meta{Loc: loc}
}

// aroundItem is around for an item of a structure or a signature.
func (p *parser) aroundItem(item ast.Node) ast.Meta {
	// Items have no Meta in common, but each has a field Loc.
	return p.around(reflect.ValueOf(item).Elem().FieldByName("Loc").Addr().Interface().(*ast.Loc))
}

// finishExpr gives e the location and the sugar of its head.
func (p *parser) finishExpr(h head, e ast.Expr) ast.Expr {
	m := ast.MetaOf(e)
	m.Loc, m.Attrs = p.span(h.start), join(h.attrs, m.Attrs)
	if h.ext == nil {
		return e
	}
	return &ast.ExtensionExpr{Meta: p.around(&m.Loc), Ext: exprExtension(*h.ext, e)}
}

// finishPattern gives pat the location and the sugar of its head.
func (p *parser) finishPattern(h head, pat ast.Pattern) ast.Pattern {
	m := ast.MetaOf(pat)
	*m = p.headMeta(h)
	if h.ext == nil {
		return pat
	}
	return &ast.ExtensionPattern{
		Meta: p.around(&m.Loc),
		Ext:  &ast.Extension{Name: *h.ext, Payload: &ast.PatternPayload{Pattern: pat}},
	}
}
