package parse

import (
	"slices"

	"github.com/graft/graft/ast"
)

// function = function sugar cases
func (p *parser) function() ast.Expr {
	h := p.head()
	cases := &ast.FunctionCases{Cases: p.matchCases(), Meta: p.meta(h.start)}
	return p.finishExpr(h, p.functions.Put(ast.Function{Cases: cases}))
}

// fun = fun sugar params [ : atomic-type ] -> seq-expr
func (p *parser) fun() ast.Expr {
	h, params := p.head(), p.functionParams()
	var result *ast.Annotation
	if p.got(kColon) {
		result = &ast.Annotation{Type: p.atomicType()}
	}
	p.want(kArrow)
	return p.finishExpr(h, p.functionBody(params, result))
}

// function-definition = definition | params [ annotation ] = seq-expr
func (p *parser) functionDefinition() ast.Expr {
	if !p.starts(startsParam) {
		return p.definition()
	}
	start := p.start()
	params := p.functionParams()
	result := p.annotation()
	p.want(kEqual)
	e := p.functionBody(params, result)
	*ast.MetaOf(e) = p.ghost(start)
	return e
}

// functionBody parses a body, and returns the function without its location.
func (p *parser) functionBody(params []*ast.Param, result *ast.Annotation) ast.Expr {
	first := p.tok.kind
	body := p.seqExpr()
	if f, ok := body.(*ast.Function); ok && first == kFunction {
		f.Params, f.Result = params, result
		f.Cases.Attrs, f.Attrs = f.Attrs, nil // those after "function" belong to the cases
		return f
	}
	if slices.ContainsFunc(params, func(param *ast.Param) bool { return param.TypeName == nil }) {
		return p.functions.Put(ast.Function{Params: params, Result: result, Body: body})
	}
	// Types alone make no function.
	loc := body.Location()
	body = constrain(body, result, loc.Ghost())
	for _, param := range slices.Backward(params) {
		body = &ast.NewType{
			Meta: ast.Meta{Loc: ast.Span(param.Loc.Start(), loc.End()).Ghost()},
			Name: *param.TypeName,
			Body: body,
		}
	}
	return body
}

// params = ( param | ( type lower-names ) ) [ params ]
func (p *parser) functionParams() []*ast.Param {
	mark := p.paramLists.Mark()
	for more := true; more; more = p.starts(startsParam) {
		if !p.atLocalTypes() {
			p.paramLists.Push(p.param())
			continue
		}
		start, names := p.start(), p.localTypes()
		loc := p.span(start)
		if len(names) > 1 {
			loc = loc.Ghost()
		}
		for i := range names {
			p.paramLists.Push(&ast.Param{Loc: loc, TypeName: &names[i]})
		}
	}
	return p.paramLists.Take(mark)
}

func (p *parser) atLocalTypes() bool { return p.at(kLParen) && p.peek(1) == kType }

// local-types = ( type lower-names )
func (p *parser) localTypes() []ast.Name {
	paren := p.opener()
	p.next()
	names := p.lowerNames()
	p.close(paren, kRParen)
	return names
}

// param = [ LABEL ] simple-pattern | ( ~ | ? ) LOWER | OPT-LABEL ( LOWER | _ )
//
//	| ~ ( LOWER [ : param-type ] ) | ? ( LOWER [ : param-type ] [ = seq-expr ] )
//	| OPT-LABEL ( pattern [ : param-type ] [ = seq-expr ] )
func (p *parser) param() *ast.Param {
	start, param := p.start(), p.params.New()
	switch k := p.tok.kind; k {
	case kLabel:
		param.Label, param.Pattern = labelOf(k, p.name().Text), p.paramPattern()
	case kOptLabel, kTilde, kQuestion:
		param.Label = labelOf(k, p.name().Text)
		p.labelledParam(param, k != kOptLabel)
	default:
		param.Pattern = p.paramPattern()
	}
	param.Loc = p.span(start)
	return param
}

// paramPattern parses a simple-pattern that may have a param-type.
func (p *parser) paramPattern() ast.Pattern {
	p.paramStart = p.start()
	return p.simplePattern()
}

// param-type = poly-type
func (p *parser) paramType() ast.Type {
	typ := p.polyType(p.coreType)
	if _, ok := typ.(*ast.PolyType); ok {
		p.need(ast.OCaml505, typ.Location(), "A polymorphic parameter")
	}
	return typ
}

// labelledParam parses what follows ~, ? or OPT-LABEL. In a pun, the variable
// gives the label its name.
func (p *parser) labelledParam(param *ast.Param, pun bool) {
	paren := opener{kLParen, p.tok.loc}
	enclosed := p.got(kLParen)
	start := p.start()
	switch {
	case pun:
		param.Label.Name = p.tok.text
		param.Pattern = p.varPattern(p.lowerName())
	case enclosed:
		param.Pattern = p.pattern()
	case p.at(kLower), p.at(kUnderscore):
		param.Pattern = p.simplePattern()
	default:
		p.expected(`a variable, "_" or "("`)
	}
	if !enclosed {
		return
	}
	if p.got(kColon) {
		param.Pattern = &ast.ConstraintPattern{Pattern: param.Pattern, Type: p.paramType(), Meta: p.meta(start)}
	}
	if param.Label.Kind == ast.Optional {
		param.Default = p.exprAfter(kEqual)
	}
	p.close(paren, kRParen)
}
