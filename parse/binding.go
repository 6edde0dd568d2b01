package parse

import (
	"slices"

	"github.com/graft/graft/ast"
)

// letIn parses a let up to its body.
//
//	let-in = bindings in | op-bindings in | let sugar local-item in
func (p *parser) letIn() openExpr {
	p.enter()
	keyword := opener{kLet, p.tok.loc}
	var o openExpr
	if p.at(kLetOp) {
		e := p.opBindings()
		o = openExpr{head{start: keyword.start()}, e, &e.Body}
	} else if h := p.head(); p.atLocalItem() {
		o = p.localItem(h)
	} else {
		o = p.openLet(p.letBindings(h, false))
	}
	p.close(keyword, kIn)
	p.leave()
	return o
}

// A letGroup is the bindings of a let, which may yet be an item or an expression.
type letGroup struct {
	head     head // has no attributes: they are the first binding's
	rec      bool
	bindings []*ast.Binding
}

func (p *parser) openLet(g letGroup) openExpr {
	e := p.lets.Put(ast.Let{Rec: g.rec, Bindings: g.bindings})
	return openExpr{g.head, e, &e.Body}
}

// letBindings parses what follows the head. If keepGaps is set, it pushes on
// letGaps the doc comments that follow each binding.
//
//	bindings = let sugar [ rec ] binding { and { attribute } binding }
func (p *parser) letBindings(h head, keepGaps bool) letGroup {
	g := letGroup{head: head{start: h.start, ext: h.ext}, rec: p.got(kRec)}
	mark := p.bindingLists.Mark()
	for {
		b := p.binding(g.head.ext != nil)
		b.Attrs = join(h.attrs, p.attributes(kItemAttribute))
		b.Loc = p.span(h.start)
		p.bindingLists.Push(b)
		if keepGaps {
			p.letGaps.Push(p.tok.docs)
		}
		if !p.at(kAnd) {
			g.bindings = p.bindingLists.Take(mark)
			return g
		}
		h = p.plainHead()
	}
}

// binding = value-name function-definition | value-name binding-type definition
//
//	| pattern definition | simple-pattern : type definition
//	| value-name    (a pun, only after let%name)
func (p *parser) binding(mayPun bool) *ast.Binding {
	b := p.bindings.New()
	mayPun = mayPun || p.atHole()
	var form bindingForm
	b.Pattern, form = p.boundPattern()
	switch {
	case form == boundName && (p.at(kColon) || p.at(kColonGreater)):
		b.Annotation = p.bindingType()
	case form == boundName:
		b.Value = p.nameDefinition(b.Pattern, mayPun)
		return b
	case form == boundSimple && p.got(kColon):
		b.Annotation = &ast.Annotation{Type: p.coreType()}
	}
	b.Value = p.definition()
	return b
}

// A bindingForm tells what a binding starts with, and so what may follow.
type bindingForm uint8

const (
	boundName   bindingForm = iota // a value-name
	boundSimple                    // any other simple-pattern
	boundOther
)

// boundPattern parses the pattern of a binding.
func (p *parser) boundPattern() (pat ast.Pattern, form bindingForm) {
	start := p.start()
	switch {
	case p.atValueName():
		pat = p.varPattern(p.valueName())
	case p.at(kException), p.at(kEffect):
		p.expected("a name or a pattern")
	default:
		var simple bool
		pat, simple = p.patternOperand()
		form = boundOther
		if simple {
			form = boundSimple
		}
	}
	if continuesPattern(p.tok.kind) {
		return p.patternInfix(start, pat, aliasLevel), boundOther
	}
	return pat, form
}

// nameDefinition parses the value of a name that has no type.
func (p *parser) nameDefinition(name ast.Pattern, mayPun bool) ast.Expr {
	if mayPun && !p.at(kEqual) && !p.continues(startsParam) {
		return p.ident(name.(*ast.VarPattern).Name)
	}
	return p.functionDefinition()
}

// binding-type = annotation | : type-variables . type | : type lower-names . type
func (p *parser) bindingType() *ast.Annotation {
	switch {
	case !p.at(kColon):
	case p.peek(1) == kType:
		p.next()
		p.next()
		vars := p.lowerNames()
		p.want(kDot)
		return &ast.Annotation{Vars: vars, Type: p.coreType()}
	case p.peek(1) == kQuote && endsTypeVariable(p.peek(3)):
		p.next()
		typ := p.polyType(p.coreType)
		ast.MetaOf(typ).Loc = typ.Location().Ghost()
		return &ast.Annotation{Type: typ}
	}
	return p.annotation()
}

// definition = = seq-expr
func (p *parser) definition() ast.Expr {
	p.want(kEqual)
	return p.seqExpr()
}

// op-bindings = LET-OP op-binding { AND-OP op-binding }
func (p *parser) opBindings() *ast.LetOp {
	op := p.name()
	start := p.start() // OCaml starts every and* here
	e := &ast.LetOp{Let: p.opBinding(op)}
	for p.at(kAndOp) {
		b := p.opBinding(p.name())
		b.Loc = p.span(start)
		e.Ands = append(e.Ands, b)
	}
	e.Ands = slices.Clip(e.Ands)
	return e
}

// op-binding = value-name [ function-definition ] | pattern definition
//
//	| simple-pattern : type definition
func (p *parser) opBinding(op ast.Name) *ast.OpBinding {
	start := p.start()
	pat, form := p.boundPattern()
	if form != boundOther && p.got(kColon) {
		pat = &ast.ConstraintPattern{Pattern: pat, Type: p.coreType(), Meta: p.ghost(start)}
	} else if form == boundName {
		return &ast.OpBinding{Op: op, Pattern: pat, Value: p.nameDefinition(pat, true)}
	}
	return &ast.OpBinding{Op: op, Pattern: pat, Value: p.definition()}
}
