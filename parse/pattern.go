package parse

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A patternLevel is the precedence of an operator of patterns: the greater, the tighter.
type patternLevel uint8

const (
	noLevel patternLevel = iota
	aliasLevel
	orLevel
	commaLevel
	attributeLevel
	consLevel
	operandLevel
)

func levelOf(k kind) patternLevel {
	switch k {
	case kAs:
		return aliasLevel
	case kBar:
		return orLevel
	case kComma:
		return commaLevel
	case kAttribute:
		return attributeLevel
	case kColonColon:
		return consLevel
	}
	return noLevel
}

func continuesPattern(k kind) bool { return levelOf(k) != noLevel }

// pattern = pattern-operand | pattern as value-name | pattern "|" pattern
//
//	| tuple-pattern | pattern attribute | pattern :: pattern
//	| exception sugar pattern | effect pattern-operand , simple-pattern
func (p *parser) pattern() ast.Pattern { return p.patternAt(aliasLevel) }

// patternAt parses a pattern whose operators are at least of the level least.
func (p *parser) patternAt(least patternLevel) (pat ast.Pattern) {
	p.enter()
	start := p.start()
	switch p.tok.kind {
	case kException:
		pat = p.finishPattern(p.head(), &ast.ExceptionPattern{Pattern: p.patternAt(operandLevel)})
	case kEffect:
		p.next()
		if p.atPartLabel() {
			p.expected("a pattern")
		}
		effect, _ := p.patternOperand()
		p.want(kComma)
		pat = &ast.EffectPattern{Effect: effect, Continuation: p.simplePattern(), Meta: p.meta(start)}
	case kBar:
		pat = p.holeAlternatives()
	default:
		pat, _ = p.patternOperand()
	}
	pat = p.patternInfix(start, pat, least)
	p.leave()
	return pat
}

// patternInfix parses the operators that follow pat, which began at start.
func (p *parser) patternInfix(start ast.Pos, pat ast.Pattern, least patternLevel) ast.Pattern {
	for n := 0; levelOf(p.tok.kind) >= least; n++ {
		p.limitChain(n)
		switch {
		case p.got(kAs):
			pat = &ast.AliasPattern{Pattern: pat, Name: p.valueName(), Meta: p.meta(start)}
		case p.got(kBar):
			pat = &ast.OrPattern{Left: pat, Right: p.patternAt(orLevel + 1), Meta: p.meta(start)}
		case p.at(kComma):
			pat = p.tuplePattern(start, p.patternPart(pat))
		case p.at(kColonColon):
			pat = p.consChain(start, pat)
		default:
			p.annotate(pat)
		}
	}
	return pat
}

func (p *parser) patternPart(pat ast.Pattern) *ast.PatternPart {
	return p.patternParts.Put(ast.PatternPart{Pattern: pat})
}

// tuplePattern parses what follows the first part.
//
//	tuple-pattern = pattern-part { , pattern-part } , ( pattern-part | .. )
func (p *parser) tuplePattern(start ast.Pos, first *ast.PatternPart) ast.Pattern {
	mark, open := p.patternPartLists.Mark(), false
	p.patternPartLists.Push(first)
	for !open && p.got(kComma) {
		open = p.at(kDotDot)
		switch {
		case open:
			p.need(ast.OCaml504, p.name().Loc, `A tuple pattern that ends in ".."`)
		case p.atPartLabel():
			p.patternPartLists.Push(p.labelledPatternPart())
		default:
			p.patternPartLists.Push(p.patternPart(p.patternAt(commaLevel + 1)))
		}
	}
	return p.tuplePatterns.Put(ast.TuplePattern{Meta: p.meta(start), Parts: p.patternPartLists.Take(mark), Open: open})
}

// pattern-part = pattern | LABEL simple-pattern | ~ LOWER | ~ ( LOWER : type )
func (p *parser) labelledPatternPart() *ast.PatternPart {
	start, first := p.start(), p.prevKind != kComma
	part := p.patternPart(nil)
	switch {
	case p.at(kLabel):
		part.Label, part.Pattern = p.name().Text, p.simplePattern()
	case p.got(kTilde) && p.at(kLParen):
		paren := p.opener()
		name := p.lowerName()
		typ := p.wantType(kColon)
		p.close(paren, kRParen)
		part.Label = name.Text
		part.Pattern = &ast.ConstraintPattern{Meta: p.meta(paren.start()), Pattern: p.varPattern(name), Type: typ}
	default:
		name := p.lowerName()
		part.Label, part.Pattern = name.Text, p.varPattern(name)
	}
	p.checkLabelledPart(start, first)
	return part
}

// An openCons is a pattern first :: … that waits for its tail.
type openCons struct {
	start ast.Pos
	first ast.Pattern
	op    ast.Loc
}

// consChain parses { :: pattern } after pat.
func (p *parser) consChain(start ast.Pos, pat ast.Pattern) ast.Pattern {
	base := p.conses.Mark()
	for p.at(kColonColon) {
		p.limitChain(2 * (p.conses.Mark() - base))
		p.conses.Push(openCons{start, pat, p.name().Loc})
		start, pat = p.start(), p.patternAt(operandLevel)
	}
	for p.conses.Mark() > base {
		c := p.conses.Pop()
		pat = p.consPattern(c.op, p.span(c.start), c.first, pat)
	}
	return pat
}

func (p *parser) consPattern(opLoc, loc ast.Loc, first, tail ast.Pattern) *ast.ConstructPattern {
	parts := p.patternPartLists.List(p.patternPart(first), p.patternPart(tail))
	pair := p.tuplePatterns.Put(ast.TuplePattern{Meta: ast.Meta{Loc: loc.Ghost()}, Parts: parts})
	return p.constructPatterns.Put(ast.ConstructPattern{
		Meta: ast.Meta{Loc: loc},
		Path: ast.Path{Loc: opLoc, Name: "::"},
		Arg:  pair,
	})
}

// patternOperand also tells whether the operand is a simple-pattern.
//
//	pattern-operand = simple-pattern | ( constructor-path | tag ) pattern
//	                | constructor-path local-types simple-pattern | lazy sugar simple-pattern
func (p *parser) patternOperand() (_ ast.Pattern, simple bool) {
	if p.at(kLazy) {
		return p.finishPattern(p.head(), &ast.LazyPattern{Pattern: p.simplePattern()}), false
	}
	start, hole := p.start(), p.atHole()
	if p.atPartLabel() {
		return p.tuplePattern(start, p.labelledPatternPart()), false
	}
	pat := p.simplePattern()
	if !p.continues(startsPattern) {
		return pat, true
	}
	if v, ok := pat.(*ast.VarPattern); ok && hole {
		pat = p.constructPattern(pathOf(v.Name))
	} else if ok && v.Name.Text == "effect" {
		p.need(ast.OCaml503, v.Loc, "An effect pattern")
	}
	switch pat := pat.(type) {
	case *ast.ConstructPattern:
		if pat.Arg != nil || pat.Stack != nil {
			break
		}
		if p.atLocalTypes() {
			pat.Vars, pat.Arg = p.localTypes(), p.simplePattern()
		} else {
			pat.Arg = p.patternAt(operandLevel)
		}
		pat.Loc = p.span(start)
		return pat, false
	case *ast.VariantPattern:
		if pat.Stack == nil {
			pat.Arg, pat.Loc = p.patternAt(operandLevel), p.span(start)
			return pat, false
		}
	}
	return pat, true
}

func (p *parser) varPattern(name ast.Name) *ast.VarPattern {
	return p.varPatterns.Put(ast.VarPattern{Meta: ast.Meta{Loc: name.Loc}, Name: name})
}

func (p *parser) constructPattern(path ast.Path) *ast.ConstructPattern {
	return p.constructPatterns.Put(ast.ConstructPattern{Meta: ast.Meta{Loc: path.Loc}, Path: path})
}

// simple-pattern = LOWER | _ | signed-constant [ .. signed-constant ] | true | false | tag
//
//	| qualified-pattern | paren-pattern | list-pattern | array-pattern
//	| record-pattern | # lower-path | extension
func (p *parser) simplePattern() ast.Pattern {
	start := p.start()
	if p.atModule(plainPath) {
		return p.qualifiedPattern()
	}
	switch p.tok.kind {
	case kLower:
		return p.varPattern(p.name())
	case kUnderscore:
		return &ast.AnyPattern{Meta: ast.Meta{Loc: p.name().Loc}}
	case kLParen:
		return p.parenPattern()
	case kInt, kFloat, kChar, kString, kMinus, kPlus:
		return p.literalPattern()
	case kTrue, kFalse:
		return p.constructPattern(pathOf(p.name()))
	case kBackquote:
		return &ast.VariantPattern{Tag: p.marked(kBackquote).Text, Meta: p.meta(start)}
	case kLBracket:
		return p.listPattern()
	case kLBracketBar:
		return p.arrayPattern()
	case kLBrace:
		return p.recordPattern()
	case kHash:
		p.next()
		return &ast.TagsPattern{Path: p.lowerPath(withFunctors), Meta: p.meta(start)}
	case kExtension, kQuotedExpr:
		return &ast.ExtensionPattern{Ext: p.extension(), Meta: p.meta(start)}
	}
	panic(failure{p.unexpected("a pattern")})
}

func (p *parser) literalPattern() ast.Pattern {
	start, low := p.start(), p.signedConstant()
	if p.got(kDotDot) {
		return &ast.IntervalPattern{Low: low, High: p.signedConstant(), Meta: p.meta(start)}
	}
	return &ast.LiteralPattern{Meta: p.meta(start), Value: low}
}

// signed-constant = constant | ( - | + ) ( INT | FLOAT )
func (p *parser) signedConstant() ast.Constant {
	if p.at(kQuotedExpr) || p.at(kQuotedItem) {
		p.expected("a constant")
	}
	if !p.at(kMinus) && !p.at(kPlus) {
		return p.constant()
	}
	sign := p.opener()
	if !p.at(kInt) && !p.at(kFloat) {
		p.expected("a number")
	}
	c := p.constant()
	c.Loc = p.span(sign.start())
	if sign.kind == kMinus {
		c.Text = "-" + c.Text
	}
	return c
}

// qualified-pattern = modules | modules . ( :: ) | modules . ( [ pattern ] )
//
//	| modules . ( list-pattern | array-pattern | record-pattern )
func (p *parser) qualifiedPattern() ast.Pattern {
	path, dot := p.modules(ofModule)
	if !dot {
		return p.constructPattern(path)
	}
	start := path.Loc.Start()
	var pat ast.Pattern
	switch p.tok.kind {
	case kLBracket, kLBracketBar, kLBrace:
		pat = p.simplePattern()
	case kLParen:
		switch paren := p.opener(); p.tok.kind {
		case kColonColon:
			return p.constructPattern(p.dotted(path, p.parenConstructor(paren)))
		case kRParen:
			pat = p.constructPattern(pathOf(p.parenConstructor(paren)))
		default:
			pat = p.pattern()
			p.close(paren, kRParen)
			return &ast.OpenPattern{Meta: p.meta(start), Path: path, Pattern: pat}
		}
	default:
		p.expected("a constructor or a bracket")
	}
	if empty, ok := pat.(*ast.ConstructPattern); ok && empty.Arg == nil {
		empty.Loc = p.span(start) // OCaml has M.() and M.[] take in the path
	}
	return &ast.OpenPattern{Meta: p.meta(start), Path: path, Pattern: pat}
}

// paren-pattern = ( ) | ( :: ) | ( operator ) | typed-pattern | unpack-pattern
func (p *parser) parenPattern() ast.Pattern {
	paren := p.opener()
	switch {
	case p.at(kRParen), p.at(kColonColon):
		return p.constructPattern(pathOf(p.parenConstructor(paren)))
	case p.atOperator():
		return p.varPattern(p.operatorName(paren))
	case p.at(kModule):
		return p.unpackPattern(paren)
	}
	return p.typedPattern(paren)
}

// typedPattern parses what follows the parenthesis.
//
//	typed-pattern = ( pattern [ : type ] ) | ( pattern : param-type )    (only as a param)
func (p *parser) typedPattern(paren opener) ast.Pattern {
	isParam := paren.start() == p.paramStart
	start, pat := p.start(), p.pattern()
	var typ ast.Type
	if p.got(kColon) {
		if isParam && p.atTypeVariables() {
			pat = &ast.ConstraintPattern{Pattern: pat, Type: p.paramType(), Meta: p.meta(start)}
			p.close(paren, kRParen)
			return pat
		}
		typ = p.coreType()
	}
	p.close(paren, kRParen)
	if typ != nil {
		return &ast.ConstraintPattern{Meta: p.meta(paren.start()), Pattern: pat, Type: typ}
	}
	p.widen(ast.MetaOf(pat), paren.start())
	return pat
}

// unpack-pattern = ( module sugar module-name [ : package ] )
func (p *parser) unpackPattern(paren opener) ast.Pattern {
	h, name := p.head(), p.moduleName()
	h.start = paren.start()
	unpack := &ast.UnpackPattern{Meta: ast.Meta{Loc: name.Loc}, Name: name}
	var pat ast.Pattern = unpack
	switch {
	case !p.got(kColon):
	case p.version >= ast.OCaml505:
		unpack.Type = p.modulePackage()
	default:
		pat = &ast.ConstraintPattern{Pattern: pat, Type: p.packageType()}
	}
	p.close(paren, kRParen)
	return p.finishPattern(h, pat)
}

// patterns stops at the closing bracket.
//
//	patterns = [ pattern { ; pattern } [ ; ] ]
func (p *parser) patterns(closer kind) []ast.Pattern {
	mark := p.patternLists.Mark()
	for more := !p.at(closer); more; more = p.moreBefore(closer) {
		p.patternLists.Push(p.pattern())
	}
	return p.patternLists.Take(mark)
}

// list-pattern = "[" patterns "]"
func (p *parser) listPattern() ast.Pattern {
	bracket, elems := p.opener(), p.patterns(kRBracket)
	p.limitChain(2 * len(elems))
	list := p.constructPattern(ast.Path{Loc: p.tok.loc.Ghost(), Name: "[]"})
	p.close(bracket, kRBracket)
	for _, pat := range slices.Backward(elems) {
		loc := p.span(pat.Location().Start()).Ghost()
		list = p.consPattern(loc, loc, pat, list)
	}
	list.Loc = p.span(bracket.start())
	if elems == nil {
		list.Path.Loc = list.Loc
	}
	return list
}

// array-pattern = "[|" patterns "|]"
func (p *parser) arrayPattern() ast.Pattern {
	bracket, elems := p.opener(), p.patterns(kBarRBracket)
	p.close(bracket, kBarRBracket)
	return &ast.ArrayPattern{Meta: p.meta(bracket.start()), Elems: elems}
}

// record-pattern = "{" field-pattern { ; field-pattern } [ ; _ ] [ ; ] "}"
func (p *parser) recordPattern() ast.Pattern {
	brace, record := p.opener(), &ast.RecordPattern{}
	for more := true; more; more = p.moreBefore(kRBrace) && !record.Open {
		record.Open = record.Fields != nil && p.got(kUnderscore)
		if !record.Open {
			record.Fields = append(record.Fields, p.fieldPattern())
		}
	}
	p.close(brace, kRBrace)
	record.Meta, record.Fields = p.meta(brace.start()), slices.Clip(record.Fields)
	return record
}

// field-pattern = lower-path [ : type ] [ = pattern ]
func (p *parser) fieldPattern() *ast.FieldPattern {
	field := &ast.FieldPattern{Path: p.lowerPath(plainPath)}
	start := p.start()
	var typ ast.Type
	if p.got(kColon) {
		typ = fieldType(p, field.Path, p.coreType)
	}
	if p.got(kEqual) {
		field.Pattern = p.pattern()
	} else {
		start, field.Pattern = field.Path.Loc.Start(), p.varPattern(lastName(field.Path))
		field.Path.Loc = field.Path.Loc.Ghost()
	}
	if typ != nil {
		field.Pattern = &ast.ConstraintPattern{Meta: p.meta(start), Pattern: field.Pattern, Type: typ}
	}
	return field
}
