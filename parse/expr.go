package parse

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// Infix expressions are parsed by precedence climbing. The method binary parses one operand, and then
// takes operators for as long as their precedence is at least the one it was given. The right operand of
// a left-associative operator is parsed with that precedence plus one, so a - b - c is built in a loop.
// The comma and a postfix attribute count as operators. Forms that start with a keyword (let, match, fun,
// if) are operands, and reach as far to the right as they can.
//
// Three forms nest to the right, and generated code has very long chains of them: let … in, sequences, and
// right-associative operators such as ::. Recursion would overflow Go's stack on these. So each link is
// built with its last operand missing (an openExpr), and pushed on an explicit stack, the spine. At the end
// of the chain the links are popped and filled in, innermost first; only then are their locations known.
// Each method pops the spine back to the height at which it found it.

// An openExpr is an expression that lacks only its last operand.
type openExpr struct {
	head head
	node ast.Expr
	last *ast.Expr // the field of node to fill in
}

// complete fills in the last operand of o, and gives the finished node its location.
func (p *parser) complete(o openExpr, last ast.Expr) ast.Expr {
	*o.last = last
	e := p.finishExpr(o.head, o.node)
	switch n := o.node.(type) {
	case *ast.LetOp:
		n.Let.Loc = n.Loc
	case *ast.Construct:
		n.Arg.(*ast.Tuple).Loc = n.Loc.Ghost()
	case *ast.Sequence:
		ast.MetaOf(e).Loc = p.span(o.head.start) // the extension of a ;%name b is never ghost
		if p.at(kElse) {
			p.suspectCutIf(n.First)
		}
	}
	return e
}

// postpone pushes o on the spine, where it waits for its last operand.
func (p *parser) postpone(o openExpr) {
	p.spine.Push(o)
	p.limitChain(p.spine.Mark())
}

// seq-expr = function | expr [ ; ] | expr ; [ % attribute-name ] seq-expr
func (p *parser) seqExpr() ast.Expr { return p.seqExprFrom(p.spine.Mark()) }

// seqExprFrom parses a seq-expr, which becomes the last operand of the open expressions
// above the height base of the spine. It returns the outermost of those.
func (p *parser) seqExprFrom(base int) ast.Expr {
	for {
		for p.at(kLet) || p.at(kLetOp) {
			p.postpone(p.letIn())
		}
		start, first := p.start(), p.tok.kind
		e := p.expr()
		// Pop the spine until a semicolon continues e, which starts the outer loop again.
		takesSemicolon := !isBareFunction(first, e)
		for !takesSemicolon || !p.semicolon(start, e) {
			if p.spine.Mark() == base {
				return e
			}
			o := p.spine.Pop()
			start = o.head.start
			e = p.complete(o, e)
			// A let is an operand: once its body has ended in a semicolon, more may follow.
			_, isSequence := o.node.(*ast.Sequence)
			takesSemicolon = !isSequence
			if takesSemicolon {
				e = p.infix(start, e, token.Assign)
			}
		}
	}
}

// semicolon moves past a semicolon after e. If a seq-expr follows, it postpones
// the sequence and returns true.
func (p *parser) semicolon(start ast.Pos, e ast.Expr) bool {
	if !p.got(kSemi) {
		return false
	}
	h := head{start: start}
	if p.got(kPercent) {
		h.ext = new(p.attributeName())
	} else if !p.starts(startsExpr) {
		return false
	}
	seq := p.sequences.Put(ast.Sequence{First: e})
	p.postpone(openExpr{h, seq, &seq.Rest})
	return true
}

// isBareFunction reports whether e, whose first lexeme was of the kind first, is
// function … with no parentheses. Only a comma can follow that.
func isBareFunction(first kind, e ast.Expr) bool {
	if first != kFunction {
		return false
	}
	switch e.(type) {
	case *ast.Function, *ast.ExtensionExpr:
		return true
	}
	return false
}

// exprAfter parses [ k seq-expr ].
func (p *parser) exprAfter(k kind) ast.Expr {
	if !p.got(k) {
		return nil
	}
	return p.seqExpr()
}

// expr = function | operand | expr INFIX-OP expr | tuple | expr attribute
func (p *parser) expr() ast.Expr { return p.binary(token.Assign) }

// binary parses an expr whose operators have at least the precedence least.
func (p *parser) binary(least token.Precedence) (e ast.Expr) {
	p.enter()
	start := p.start()
	if !p.at(kFunction) {
		e = p.infix(start, p.operand(), least)
	} else {
		e = p.function()
		if p.at(kComma) && least < token.Negate {
			e = p.infix(start, p.tuple(start, ast.Part{Value: e}), least)
		}
	}
	p.leave()
	return e
}

func (p *parser) precedence() token.Precedence { return terminals[p.tok.kind].prec }

// infix parses the operators that follow the operand e, which began at start.
func (p *parser) infix(start ast.Pos, e ast.Expr, least token.Precedence) ast.Expr {
	for n := 0; p.precedence() >= least; n++ {
		p.limitChain(n)
		switch prec := p.precedence(); {
		case prec == token.Comma:
			e = p.tuple(start, ast.Part{Value: e})
		case prec == token.Attribute:
			p.annotate(e)
		case prec.RightAssociative():
			e = p.rightChain(start, e, prec)
		default:
			e = p.call(start, p.ident(p.name()), e, p.binary(prec+1))
		}
	}
	return e
}

// rightChain parses the operators of one precedence that follow e, and group to the right.
func (p *parser) rightChain(start ast.Pos, e ast.Expr, prec token.Precedence) ast.Expr {
	base := p.spine.Mark()
	for more := true; more; {
		o, op := openExpr{head: head{start: start}}, p.name()
		if prec == token.Cons {
			o.node, o.last = p.cons(op.Loc, ast.Loc{}, e)
		} else {
			apply := p.call(start, p.ident(op), e, nil)
			o.node, o.last = apply, &apply.Args[1].Value
		}
		p.postpone(o)
		first := p.tok.kind
		start = p.start()
		e = p.binary(prec + 1)
		more = p.precedence() == prec && !isBareFunction(first, e)
	}
	for p.spine.Mark() > base {
		e = p.complete(p.spine.Pop(), e)
	}
	return e
}

// cons returns first :: … at loc, and the place for its tail.
func (p *parser) cons(opLoc, loc ast.Loc, first ast.Expr) (*ast.Construct, *ast.Expr) {
	tail := p.parts.Put(ast.Part{})
	parts := p.partLists.List(p.parts.Put(ast.Part{Value: first}), tail)
	pair := p.tuples.Put(ast.Tuple{Meta: ast.Meta{Loc: loc}, Parts: parts})
	cell := p.constructs.Put(ast.Construct{Meta: pair.Meta, Path: ast.Path{Loc: opLoc, Name: "::"}, Arg: pair})
	return cell, &tail.Value
}

// call returns fn applied to unlabelled arguments.
func (p *parser) call(start ast.Pos, fn ast.Expr, values ...ast.Expr) *ast.Apply {
	args, list := p.args.Reserve(len(values)), p.argLists.Reserve(len(values))
	for i, value := range values {
		args[i].Value = value
		list[i] = &args[i]
	}
	return p.applies.Put(ast.Apply{Meta: p.meta(start), Fn: fn, Args: list})
}

// tuple parses what follows the first part.
//
//	tuple = part , part { , part }
//	part  = expr | LABEL simple-expr | ~ LOWER | ~ ( LOWER annotation )
func (p *parser) tuple(start ast.Pos, first ast.Part) ast.Expr {
	mark := p.partLists.Mark()
	p.partLists.Push(p.parts.Put(first))
	for p.got(kComma) {
		if p.atPartLabel() {
			p.partLists.Push(p.parts.Put(p.labelledPart()))
		} else {
			p.partLists.Push(p.parts.Put(ast.Part{Value: p.binary(token.Comma + 1)}))
		}
	}
	return p.tuples.Put(ast.Tuple{Meta: p.meta(start), Parts: p.partLists.Take(mark)})
}

const labelledTuple = "A labelled tuple"

func (p *parser) atPartLabel() bool { return p.at(kLabel) || p.at(kTilde) }

func (p *parser) labelledPart() ast.Part {
	first := p.prevKind != kComma
	start, arg := p.start(), p.arg()
	p.checkLabelledPart(start, first)
	return ast.Part{Label: arg.Label.Name, Value: arg.Value}
}

// checkLabelledPart checks the part of a tuple that began at start, and has just ended.
func (p *parser) checkLabelledPart(start ast.Pos, first bool) {
	if first && !p.at(kComma) {
		fail(syntaxError(p.span(start),
			"found a label, which can stand only on an argument, a parameter or a part of a tuple"))
	}
	p.need(ast.OCaml504, p.span(start), labelledTuple)
}

// operand = let-in seq-expr | fun | match | if | while | for | signed
//
//	| ( assert | lazy ) sugar simple-expr | application
func (p *parser) operand() ast.Expr {
	switch p.tok.kind {
	case kLet, kLetOp:
		return p.complete(p.letIn(), p.seqExpr())
	case kFun:
		return p.fun()
	case kMatch, kTry:
		return p.match()
	case kIf:
		return p.conditional()
	case kWhile:
		return p.finishExpr(p.head(), &ast.While{Cond: p.seqExpr(), Body: p.loopBody()})
	case kFor:
		return p.forLoop()
	case kAssert:
		return p.finishExpr(p.head(), &ast.Assert{Cond: p.simpleExpr()})
	case kLazy:
		return p.finishExpr(p.head(), &ast.Lazy{Value: p.simpleExpr()})
	case kMinus, kMinusDot, kPlus, kPlusDot:
		return p.signed()
	case kLabel, kTilde:
		return p.tuple(p.start(), p.labelledPart())
	}
	return p.application()
}

// signed folds the sign into a number where it can.
//
//	signed = ( - | -. | + | +. ) expr
func (p *parser) signed() ast.Expr {
	sign := p.name()
	start, e := sign.Loc.Start(), p.binary(token.Negate)
	lit, ok := e.(*ast.Literal)
	// Any sign joins a float, but -. and +. do not join an integer.
	folds := ok && lit.Attrs == nil &&
		(lit.Value.Kind == ast.FloatConstant || lit.Value.Kind == ast.IntConstant && len(sign.Text) == 1)
	if !folds {
		sign.Text = "~" + sign.Text
		return p.call(start, p.ident(sign), e)
	}
	if sign.Text[0] == '-' {
		var negative bool
		lit.Value.Text, negative = strings.CutPrefix(lit.Value.Text, "-")
		if !negative {
			lit.Value.Text = "-" + lit.Value.Text
		}
	}
	lit.Meta = p.meta(start)
	lit.Value.Loc = lit.Loc
	return lit
}

// application = simple-expr { arg } | ( constructor-path | tag ) simple-expr
//
//	| LOWER <- expr | simple-expr selector <- expr
func (p *parser) application() ast.Expr {
	start, first := p.start(), p.tok.kind
	e := p.atom()
	if first == kLower && p.prevKind == kLower { // else it was a hole for a module
		if p.got(kLeftArrow) {
			return &ast.SetInstanceVar{Name: lastName(e.(*ast.Ident).Path), Value: p.expr(), Meta: p.meta(start)}
		}
	} else if first != kBegin && p.continues(startsSimpleExpr) {
		if arg := constructorArg(e); arg != nil {
			*arg = p.simpleExpr()
			ast.MetaOf(e).Loc = p.span(start)
			return e
		}
	}
	e, assigned := p.selectors(start, e, true)
	if assigned || !p.continues(startsArg) {
		return e
	}
	return p.applies.Put(ast.Apply{Fn: e, Args: p.arguments(), Meta: p.meta(start)})
}

// constructorArg returns the place for an argument, if e is a constructor or a tag
// without parentheses.
func constructorArg(e ast.Expr) *ast.Expr {
	switch e := e.(type) {
	case *ast.Construct:
		if e.Arg == nil && e.Stack == nil {
			return &e.Arg
		}
	case *ast.Variant:
		if e.Stack == nil {
			return &e.Arg
		}
	}
	return nil
}

func (p *parser) arguments() []*ast.Arg {
	mark := p.argLists.Mark()
	for p.continues(startsArg) {
		p.argLists.Push(p.args.Put(p.arg()))
	}
	return p.argLists.Take(mark)
}

// arg = [ LABEL | OPT-LABEL ] simple-expr | ( ~ | ? ) LOWER | ~ ( LOWER annotation )
func (p *parser) arg() ast.Arg {
	switch k := p.tok.kind; k {
	case kLabel, kOptLabel:
		return ast.Arg{Label: labelOf(k, p.name().Text), Value: p.simpleExpr()}
	case kTilde, kQuestion:
		p.next()
		if k == kQuestion || !p.at(kLParen) {
			name := p.lowerName()
			return ast.Arg{Label: labelOf(k, name.Text), Value: p.ident(name)}
		}
		paren, name := p.opener(), p.lowerName()
		annotation := p.annotation()
		if annotation == nil {
			p.expected(`":" or ":>"`)
		}
		p.close(paren, kRParen)
		return ast.Arg{Label: labelOf(k, name.Text), Value: constrain(p.ident(name), annotation, p.span(paren.start()))}
	}
	return ast.Arg{Value: p.simpleExpr()}
}

// labelOf returns the label that a lexeme of kind k introduces.
func labelOf(k kind, name string) ast.Label {
	if k == kOptLabel || k == kQuestion {
		return ast.Label{Kind: ast.Optional, Name: name}
	}
	return ast.Label{Kind: ast.Labelled, Name: name}
}

// annotation returns nil if there is none.
//
//	annotation = : type | [ : type ] :> type
func (p *parser) annotation() *ast.Annotation {
	typ := p.typeAfter(kColon)
	switch {
	case p.got(kColonGreater):
		return &ast.Annotation{Coerce: true, From: typ, Type: p.coreType()}
	case typ != nil:
		return &ast.Annotation{Type: typ}
	}
	return nil
}

// constrain returns e under an annotation at loc, or e itself if a is nil.
func constrain(e ast.Expr, a *ast.Annotation, loc ast.Loc) ast.Expr {
	switch {
	case a == nil:
		return e
	case a.Coerce:
		return &ast.Coerce{Meta: ast.Meta{Loc: loc}, Value: e, From: a.From, Type: a.Type}
	}
	return &ast.Constraint{Meta: ast.Meta{Loc: loc}, Value: e, Type: a.Type}
}

// match = ( match | try ) sugar seq-expr with cases
func (p *parser) match() ast.Expr {
	keyword := opener{p.tok.kind, p.tok.loc}
	h, value := p.head(), p.seqExpr()
	p.close(keyword, kWith)
	if keyword.kind == kTry {
		return p.finishExpr(h, &ast.Try{Body: value, Cases: p.matchCases()})
	}
	return p.finishExpr(h, &ast.Match{Value: value, Cases: p.matchCases()})
}

// cases = [ "|" ] case { "|" case }
func (p *parser) matchCases() []*ast.Case {
	mark := p.caseLists.Mark()
	p.got(kBar)
	for more := true; more; more = p.got(kBar) {
		p.caseLists.Push(p.matchCase())
	}
	return p.caseLists.Take(mark)
}

// case = pattern [ when seq-expr ] -> seq-expr | pattern -> .
func (p *parser) matchCase() *ast.Case {
	if p.atHoleCase() {
		return p.holeCase()
	}
	c := p.cases.Put(ast.Case{Pattern: p.pattern(), Guard: p.exprAfter(kWhen)})
	p.want(kArrow)
	if c.Guard == nil && p.at(kDot) {
		c.Body = &ast.Unreachable{Meta: ast.Meta{Loc: p.name().Loc}}
	} else {
		c.Body = p.seqExpr()
	}
	return c
}

// if = if sugar seq-expr then expr [ else expr ]
func (p *parser) conditional() ast.Expr {
	base := p.spine.Mark()
	var e ast.Expr
	for e == nil {
		keyword := opener{kIf, p.tok.loc}
		h, node := p.head(), &ast.If{Cond: p.seqExpr()}
		p.close(keyword, kThen)
		node.Then = p.expr()
		switch {
		case !p.got(kElse):
		case p.at(kIf):
			p.postpone(openExpr{h, node, &node.Else})
			continue
		default:
			node.Else = p.expr()
		}
		e = p.finishExpr(h, node)
	}
	for p.spine.Mark() > base {
		e = p.infix(e.Location().Start(), e, token.Assign)
		e = p.complete(p.spine.Pop(), e)
	}
	return e
}

// for = for sugar pattern = seq-expr ( to | downto ) seq-expr loop-body
func (p *parser) forLoop() ast.Expr {
	h, loop := p.head(), &ast.For{Var: p.pattern(), From: p.definition()}
	loop.Down = p.got(kDownto)
	if !loop.Down && !p.got(kTo) {
		p.expected(`"to" or "downto"`)
	}
	loop.To, loop.Body = p.seqExpr(), p.loopBody()
	return p.finishExpr(h, loop)
}

// loop-body = do seq-expr done
func (p *parser) loopBody() ast.Expr {
	do := p.wantOpener(kDo)
	body := p.seqExpr()
	p.close(do, kDone)
	return body
}
