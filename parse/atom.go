package parse

import (
	"slices"

	"github.com/graft/graft/ast"
)

// simple-expr = atom | simple-expr selector | simple-expr # LOWER | simple-expr HASH-OP simple-expr
func (p *parser) simpleExpr() ast.Expr {
	e, _ := p.selectors(p.start(), p.atom(), false)
	return e
}

// selectors parses what follows the atom e in a simple-expr. If assignable is set,
// that may end in <- expr, and the second result tells whether it did.
func (p *parser) selectors(start ast.Pos, e ast.Expr, assignable bool) (_ ast.Expr, assigned bool) {
	for n := 0; !assigned; n++ {
		switch p.tok.kind {
		case kDot, kDotOp:
			e, assigned = p.selector(start, e, assignable)
		case kHash:
			p.next()
			e = &ast.Send{Object: e, Method: p.lowerName(), Meta: p.meta(start)}
		case kHashOp:
			op := p.ident(p.name())
			rightStart, right := p.start(), p.atom()
			for p.at(kDot) || p.at(kDotOp) {
				right, _ = p.selector(rightStart, right, false)
			}
			e = p.call(start, op, e, right)
		default:
			return e, false
		}
		p.limitChain(n)
	}
	return e, true
}

// assignment parses [ <- expr ], if it is allowed.
func (p *parser) assignment(allowed bool) ast.Expr {
	if !allowed || !p.got(kLeftArrow) {
		return nil
	}
	return p.expr()
}

// selector = . lower-path | . index | [ . modules ] DOT-OP indices
func (p *parser) selector(start ast.Pos, e ast.Expr, assignable bool) (_ ast.Expr, assigned bool) {
	if !p.got(kDot) {
		return p.userIndex(start, e, nil, assignable)
	}
	var path ast.Path
	switch p.tok.kind {
	case kLParen, kLBracket, kLBrace:
		return p.builtinIndex(start, e, assignable)
	case kUpper:
		prefix, dot := p.modules(plainPath)
		if !dot && p.at(kDotOp) {
			prefix.Loc = ast.Loc{} // in no version does OCaml locate it
			return p.userIndex(start, e, p.part(prefix), assignable)
		}
		path = p.finishPath(prefix, dot)
	default:
		path = pathOf(p.nameIf(p.at(kLower), "a field's name"))
	}
	if value := p.assignment(assignable); value != nil {
		return &ast.SetField{Meta: p.meta(start), Record: e, Path: path, Value: value}, true
	}
	return p.fields.Put(ast.Field{Meta: p.meta(start), Record: e, Path: path}), false
}

// builtinIndex turns an index into a call to Array, String or Bigarray.
//
//	index = ( seq-expr ) | "[" seq-expr "]" | "{" seq-expr "}"
func (p *parser) builtinIndex(start ast.Pos, e ast.Expr, assignable bool) (_ ast.Expr, assigned bool) {
	bracket, closer := p.indexBracket()
	index := p.seqExpr()
	p.close(bracket, closer)
	value := p.assignment(assignable)
	args, module := append(make([]ast.Expr, 0, 5), e, index), ast.Path{Name: "Array"}
	switch closer {
	case kRBracket:
		module.Name = "String"
		if value != nil && p.version >= ast.OCaml500 {
			fail(syntaxError(p.span(start), "strings are immutable, so there is no assignment to s.[i]").
				Notef(ast.Loc{}, "Did you mean to use Bytes.set?"))
		}
	case kRBrace:
		isLabelled := func(part *ast.Part) bool { return part.Label != "" }
		if tuple, ok := index.(*ast.Tuple); ok && !slices.ContainsFunc(tuple.Parts, isLabelled) {
			args = args[:1]
			for _, part := range tuple.Parts {
				args = append(args, part.Value)
			}
		}
		byDimensions := [...]string{"Array1", "Array2", "Array3", "Genarray"}
		module = ast.Path{Prefix: &ast.Path{Name: "Bigarray"}, Name: byDimensions[min(len(args)-2, 3)]}
		if len(args) > 4 {
			args = append(args[:1], &ast.Array{Meta: p.ghost(start), Elems: p.exprLists.List(args[1:]...)})
		}
	}
	fn := ast.Path{Prefix: p.part(module), Name: "get"}
	if value != nil {
		fn.Name = "set"
	}
	return p.indexCall(start, fn, args, value)
}

// indices = ( exprs ) | "[" exprs "]" | "{" exprs "}"
func (p *parser) userIndex(start ast.Pos, e ast.Expr, module *ast.Path, assignable bool) (_ ast.Expr, assigned bool) {
	dot := p.name().Text
	bracket, closer := p.indexBracket()
	indices := p.exprs(bracket, closer)
	value := p.assignment(assignable)
	index, many := indices[0], len(indices) > 1
	if many {
		index = &ast.Array{Meta: p.meta(start), Elems: indices}
	}
	fn := ast.Path{Prefix: module, Name: indexName(dot, bracket.kind, closer, many, value != nil)}
	return p.indexCall(start, fn, []ast.Expr{e, index}, value)
}

func (p *parser) indexCall(start ast.Pos, fn ast.Path, args []ast.Expr, value ast.Expr) (_ ast.Expr, assigned bool) {
	if value != nil {
		args = append(args, value)
	}
	fn.Loc = p.span(start).Ghost()
	return p.call(start, p.identAt(fn), args...), value != nil
}

// exprs also moves past the closing bracket.
//
//	exprs = expr { ; expr } [ ; ]
func (p *parser) exprs(bracket opener, closer kind) []ast.Expr {
	mark := p.exprLists.Mark()
	for more := true; more; more = p.moreBefore(closer) {
		p.exprLists.Push(p.expr())
	}
	p.close(bracket, closer)
	return p.exprLists.Take(mark)
}

func (p *parser) ident(name ast.Name) *ast.Ident {
	e := p.idents.New() // filled in place: this is the commonest node
	e.Loc = name.Loc
	e.Path.Loc, e.Path.Name = name.Loc, name.Text
	return e
}

func (p *parser) identAt(path ast.Path) *ast.Ident {
	return p.idents.Put(ast.Ident{Meta: ast.Meta{Loc: path.Loc}, Path: path})
}

func (p *parser) construct(path ast.Path) *ast.Construct {
	return p.constructs.Put(ast.Construct{Meta: ast.Meta{Loc: path.Loc}, Path: path})
}

// atom = LOWER | qualified | constant | true | false | tag | ( PREFIX-OP | ! ) atom
//
//	| parenthesized | begin | list | array | record | override | extension
//	| new sugar lower-path | object sugar class-body end
func (p *parser) atom() ast.Expr {
	switch p.tok.kind {
	case kLower:
		if p.atHole() && p.atModuleHole() {
			return p.qualified()
		}
		return p.ident(p.name())
	case kUpper:
		return p.qualified()
	case kLParen:
		return p.parenthesized()
	case kInt, kFloat, kChar, kString:
		return p.literal()
	case kLBracket:
		return p.list()
	case kLBrace:
		return p.record()
	case kBegin:
		return p.begin()
	}
	return p.rareAtom()
}

// rareAtom is apart from atom to keep the frame of that small.
func (p *parser) rareAtom() ast.Expr {
	start := p.start()
	switch p.tok.kind {
	case kTrue, kFalse:
		return p.construct(pathOf(p.name()))
	case kBackquote:
		return &ast.Variant{Tag: p.marked(kBackquote).Text, Meta: p.meta(start)}
	case kPrefixOp, kBang:
		p.enter()
		defer p.leave()
		return p.call(start, p.ident(p.name()), p.atom())
	case kLBracketBar:
		bracket := p.opener()
		if p.got(kBarRBracket) {
			return &ast.Array{Meta: p.meta(start)}
		}
		return &ast.Array{Elems: p.exprs(bracket, kBarRBracket), Meta: p.meta(start)}
	case kLBraceLess:
		return p.override(start, true)
	case kExtension, kQuotedExpr:
		return &ast.ExtensionExpr{Ext: p.extension(), Meta: p.meta(start)}
	case kNew:
		return p.finishExpr(p.head(), &ast.New{Path: p.lowerPath(plainPath)})
	case kObject:
		keyword := opener{kObject, p.tok.loc}
		return p.finishExpr(p.head(), &ast.Object{Body: p.classBody(keyword)})
	}
	panic(failure{p.unexpected("an expression")})
}

func (p *parser) literal() ast.Expr {
	value := p.constant()
	return p.literals.Put(ast.Literal{Meta: ast.Meta{Loc: value.Loc}, Value: value})
}

// constant = INT | FLOAT | CHAR | STRING
func (p *parser) constant() ast.Constant {
	t := &p.tok
	c := ast.Constant{Kind: ast.StringConstant, Suffix: t.suffix, Text: t.text, Loc: t.loc}
	switch {
	case t.kind == kInt:
		c.Kind = ast.IntConstant
	case t.kind == kFloat:
		c.Kind = ast.FloatConstant
	case t.kind == kChar:
		c.Kind = ast.CharConstant
	case t.quote != nil:
		c.Quoted = true
		c.Delim = t.quote.delim
		c.TextLoc = t.quote.textLoc
	case t.kind == kString:
		c.TextLoc = ast.Span(shift(t.loc.Start(), 1), shift(t.loc.End(), -1))
	default:
		p.expected("a constant")
	}
	p.next()
	return c
}

// shift moves pos along its line.
func shift(pos ast.Pos, by int) ast.Pos { return pos.Line().At(pos.Offset() + by) }

// qualified = modules | modules . value-name | modules . ( :: )
//
//	| modules . ( [ seq-expr ] ) | modules . ( module sugar module-expr : package )
//	| modules . ( list | array | record | override )
func (p *parser) qualified() ast.Expr {
	path, dot := p.modules(plainPath)
	if !dot {
		return p.construct(path)
	}
	start := path.Loc.Start()
	var body ast.Expr
	switch p.tok.kind {
	case kLower:
		return p.identAt(p.dotted(path, p.name()))
	case kLBracket, kLBracketBar, kLBrace:
		body = p.atom()
	case kLBraceLess:
		body = p.override(start, false)
	case kLParen:
		switch paren := p.opener(); {
		case p.atOperator():
			return p.identAt(p.dotted(path, p.operatorName(paren)))
		case p.at(kColonColon):
			return p.construct(p.dotted(path, p.parenConstructor(paren)))
		case p.at(kRParen):
			body = p.construct(pathOf(p.parenConstructor(paren)))
		case p.at(kModule):
			body = p.pack(paren, start)
		default:
			body = p.seqExpr()
			p.close(paren, kRParen)
		}
	default:
		p.expected("a name or a bracket")
	}
	meta := ast.Meta{Loc: path.Loc}
	return &ast.Open{
		Meta: p.meta(start),
		Decl: &ast.OpenDecl{Meta: meta, Module: &ast.IdentModule{Meta: meta, Path: path}},
		Body: body,
	}
}

// parenthesized = ( ) | ( :: ) | ( operator ) | ( seq-expr [ annotation ] ) | pack
func (p *parser) parenthesized() ast.Expr {
	paren := p.opener()
	switch {
	case p.at(kRParen), p.at(kColonColon):
		return p.construct(pathOf(p.parenConstructor(paren)))
	case p.atOperator():
		return p.ident(p.operatorName(paren))
	case p.at(kModule):
		return p.pack(paren, paren.start())
	}
	e, annotation := p.seqExpr(), p.annotation()
	p.close(paren, kRParen)
	if annotation == nil {
		p.widen(ast.MetaOf(e), paren.start())
	}
	return constrain(e, annotation, p.span(paren.start()))
}

// pack parses what follows the parenthesis. After a path, which began at start,
// the package is not optional.
//
//	pack = ( module sugar module-expr [ : package ] )
func (p *parser) pack(paren opener, start ast.Pos) ast.Expr {
	h, pack := p.head(), &ast.Pack{Module: p.moduleExpr()}
	h.start = paren.start()
	if start == h.start && !p.at(kColon) {
		p.close(paren, kRParen)
		return p.finishExpr(h, pack)
	}
	p.want(kColon)
	if p.version >= ast.OCaml504 {
		pack.Type = p.modulePackage()
		p.close(paren, kRParen)
		return p.finishExpr(h, pack)
	}
	typ := p.packageType()
	p.close(paren, kRParen)
	pack.Meta = p.ghost(start)
	return p.finishExpr(h, &ast.Constraint{Value: pack, Type: typ})
}

// begin = begin sugar [ seq-expr ] end
func (p *parser) begin() ast.Expr {
	keyword := opener{kBegin, p.tok.loc}
	h := p.head()
	if p.got(kEnd) {
		return p.finishExpr(h, p.construct(ast.Path{Loc: p.span(h.start), Name: "()"}))
	}
	e := p.seqExpr()
	p.close(keyword, kEnd)
	ast.MetaOf(e).Stack = nil
	return p.finishExpr(h, e)
}

// list = "[" [ exprs ] "]"
func (p *parser) list() ast.Expr {
	bracket := p.opener()
	if p.got(kRBracket) {
		return p.construct(ast.Path{Loc: p.span(bracket.start()), Name: "[]"})
	}
	mark := p.exprLists.Mark()
	for more := true; more; more = p.moreBefore(kRBracket) {
		p.limitChain(2 * (p.exprLists.Mark() - mark))
		p.exprLists.Push(p.expr())
	}
	list := p.construct(ast.Path{Loc: p.tok.loc.Ghost(), Name: "[]"})
	p.close(bracket, kRBracket)
	for p.exprLists.Mark() > mark {
		e := p.exprLists.Pop()
		loc := p.span(e.Location().Start()).Ghost()
		cons, tail := p.cons(loc, loc, e)
		*tail, list = list, cons
	}
	list.Loc = p.span(bracket.start())
	return list
}

// record = "{" [ simple-expr with ] field { ; field } [ ; ] "}"
func (p *parser) record() ast.Expr {
	brace, record := p.opener(), &ast.Record{}
	if !p.starts(startsSimpleExpr) {
		p.expected("a field's name")
	}
	var path ast.Path
	record.Base, path = p.recordStart()
	record.Fields = append(make([]*ast.FieldValue, 0, 4), p.fieldValue(path))
	for p.moreBefore(kRBrace) {
		record.Fields = append(record.Fields, p.fieldValue(p.lowerPath(plainPath)))
	}
	p.close(brace, kRBrace)
	record.Meta, record.Fields = p.meta(brace.start()), slices.Clip(record.Fields)
	return record
}

// recordStart parses a record's base, which may be absent, and the name of its first field.
func (p *parser) recordStart() (base ast.Expr, field ast.Path) {
	if p.atHole() && p.atFieldOfModuleHole() {
		return nil, p.lowerPath(plainPath)
	}
	// The first field's name reads as an expression, until it is clear that "with" does not follow.
	first := p.simpleExpr()
	if ident, ok := first.(*ast.Ident); ok && p.prevKind == kLower && !p.at(kWith) {
		return nil, ident.Path
	}
	if c, ok := first.(*ast.Construct); ok && p.prevKind == kUpper && !p.at(kWith) {
		p.suspectCapital(c.Path.Name)
	}
	p.want(kWith)
	return first, p.lowerPath(plainPath)
}

// fieldValue parses what follows the path.
//
//	field = lower-path [ annotation ] [ = expr ]
func (p *parser) fieldValue(path ast.Path) *ast.FieldValue {
	start := p.start()
	var annotation *ast.Annotation
	if p.at(kColon) || p.at(kColonGreater) {
		annotation = fieldType(p, path, p.annotation)
	}
	var value ast.Expr
	if p.got(kEqual) {
		value = p.expr()
	} else {
		start, value = path.Loc.Start(), p.ident(lastName(path))
		path.Loc = path.Loc.Ghost()
	}
	return &ast.FieldValue{Path: path, Value: constrain(value, annotation, p.span(start))}
}

// override = "{<" [ LOWER [ = expr ] { ; LOWER [ = expr ] } [ ; ] ] ">}"
func (p *parser) override(start ast.Pos, mayBeEmpty bool) ast.Expr {
	brace := p.opener()
	var vars []*ast.InstanceValue
	for more := !mayBeEmpty || !p.at(kGreaterRBrace); more; more = p.moreBefore(kGreaterRBrace) {
		v := &ast.InstanceValue{Name: p.lowerName()}
		if p.got(kEqual) {
			v.Value = p.expr()
		} else {
			v.Value = p.ident(v.Name)
			v.Name.Loc = v.Name.Loc.Ghost()
		}
		vars = append(vars, v)
	}
	p.close(brace, kGreaterRBrace)
	return &ast.Override{Meta: p.meta(start), Vars: slices.Clip(vars)}
}
