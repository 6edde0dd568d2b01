package printer

import (
	"slices"

	"github.com/graft/graft/ast"
)

// asLambda returns e if it is a function that starts with fun or function.
func asLambda(e ast.Expr) *ast.Function {
	if f, ok := e.(*ast.Function); ok && (len(f.Params) > 0 || f.Result == nil) {
		return f
	}
	return nil
}

// lambda writes a function inside two open groups. It closes the inner one
// after the parameters, and indents the body by offset in the outer one.
func (p *printer) lambda(f *ast.Function, offset int8, next follower) {
	switch {
	case len(f.Params) == 0 && f.Result == nil:
		p.keyword("function", slices.Concat(f.Attrs, f.Cases.Attrs))
		p.close()
		if p.startsGroup() {
			offset = 0
		}
		p.cases(f.Cases.Cases, offset, f.Loc)
		return
	case len(f.Params) == 0:
		p.close()
		p.annotated(withoutHead(f, f.Attrs), f.Result)
		return
	}
	p.keyword("fun", f.Attrs)
	p.params(f.Params)
	if f.Result != nil && !f.Result.Coerce {
		p.word(" :")
		p.fill(4)
		p.typ(f.Result.Type, typeAtom)
	}
	p.word(" ->")
	if f.Result != nil && f.Result.Coerce { // only let has syntax for it
		p.close()
		p.space(offset)
		p.annotated(withoutHead(f, nil), f.Result)
		return
	}
	p.functionBody(f, offset, next)
}

// withoutHead returns what follows the parameters and the result type of f.
func withoutHead(f *ast.Function, attrs []*ast.Attribute) ast.Expr {
	if f.Cases == nil {
		return f.Body
	}
	return &ast.Function{Meta: ast.Meta{Loc: f.Loc, Attrs: attrs}, Cases: f.Cases}
}

// functionBody closes the group of the parameters, and writes what follows them.
func (p *printer) functionBody(f *ast.Function, offset int8, next follower) {
	if f.Cases != nil {
		p.soft(2)
		p.keyword("function", f.Cases.Attrs)
		p.close()
		p.cases(f.Cases.Cases, 2, f.Loc)
		return
	}
	p.close()
	p.space(offset)
	p.result(f.Body, next)
}

// result writes the body of a function. Cases there need parentheses, or they
// would add to its arity.
func (p *printer) result(body ast.Expr, next follower) {
	if f, ok := body.(*ast.Function); ok && len(f.Params) == 0 {
		next = beforeOperator
	}
	p.expr(body, levelSequence, next)
}

func (p *printer) newType(e *ast.NewType, next follower) {
	p.open()
	p.keyword("fun", e.Attrs)
	p.word(" (type ")
	p.name(&e.Name, lowerName)
	p.word(") ->")
	p.space(2)
	p.result(e.Body, next)
	p.close()
}

func (p *printer) params(params []*ast.Param) {
	for i := 0; i < len(params); i++ {
		p.fill(4)
		if params[i].TypeName == nil {
			p.param(params[i])
			continue
		}
		p.word("(type")
		for ; i < len(params) && params[i].TypeName != nil; i++ {
			p.char(' ')
			p.name(params[i].TypeName, lowerName)
		}
		p.char(')')
		i--
	}
}

func (p *printer) param(param *ast.Param) {
	if param.TypeName != nil {
		p.word("(type ")
		p.name(param.TypeName, lowerName)
		p.char(')')
		return
	}
	label, pattern := param.Label, param.Pattern
	p.require(param.Default == nil || label.Kind == ast.Optional, param.Loc,
		"a default on a parameter that is not optional")
	c := asConstraint(pattern)
	switch {
	case polyParam(pattern) != nil:
		p.label(label, param.Loc)
		p.char('(')
		p.pattern(c.Pattern, patAlias)
		p.word(" : ")
		p.paramType(c.Type)
	case label.Kind == ast.NoLabel:
		p.pattern(pattern, patAtom)
		return
	case param.Default == nil && bindsVar(pattern, label.Name):
		p.pun(label, param.Loc)
		return
	case bindsVar(pattern, label.Name), c != nil && bindsVar(c.Pattern, label.Name):
		p.char(" ~?"[label.Kind])
		p.char('(')
		p.spell(label.Name, lowerName, &param.Loc)
		if c != nil {
			p.word(" : ")
			p.typ(c.Type, typeAlias)
		}
	default:
		p.label(label, param.Loc)
		if label.Kind == ast.Labelled || param.Default == nil && isWordPattern(pattern) {
			p.pattern(pattern, patAtom)
			return
		}
		p.char('(')
		p.typedPattern(pattern)
	}
	if param.Default != nil {
		p.word(" = ")
		p.body(param.Default)
	}
	p.char(')')
}

// polyParam returns pat if it has an explicitly polymorphic type.
func polyParam(pat ast.Pattern) *ast.ConstraintPattern {
	if c := asConstraint(pat); c != nil && isPoly(c.Type) {
		return c
	}
	return nil
}

// paramType writes the explicitly polymorphic type of a parameter.
func (p *printer) paramType(t ast.Type) {
	p.need(ast.OCaml505, t.Location(), "A polymorphic parameter")
	p.polyType(t)
}

// annotation writes " : t", " : type a. t", " :> t" or " : t :> u".
func (p *printer) annotation(a *ast.Annotation, offset int8) {
	if a.From != nil {
		p.word(" :")
		p.fill(offset)
		p.typ(a.From, typeAlias)
	}
	p.word(" :")
	p.wordIf(a.Coerce, ">")
	p.fill(offset)
	if len(a.Vars) > 0 {
		p.abstractTypes(a.Vars)
		p.char('.')
		p.fill(offset)
	}
	p.typ(a.Type, typeAlias)
}

// bindingHead opens the group that binding closes, and writes the keywords of
// the index-th binding. It returns the attributes that are left for the end.
func (p *printer) bindingHead(index int, rec bool, attrs []*ast.Attribute) []*ast.Attribute {
	var early []*ast.Attribute
	if len(attrs) == 1 && attrs[0].Name.Text != docAttribute {
		early, attrs = attrs, nil
	}
	p.open()
	p.keyword(firstOrAnd(index, "let"), early)
	p.wordIf(rec && index == 0, " rec")
	p.char(' ')
	return attrs
}

func firstOrAnd(index int, keyword string) string {
	if index > 0 {
		return "and"
	}
	return keyword
}

// binding writes "pattern : annotation = value" inside two open groups, and
// closes the inner one.
func (p *printer) binding(pattern ast.Pattern, a *ast.Annotation, value ast.Expr) {
	if c := polyParam(pattern); c != nil && a == nil {
		pattern, a = c.Pattern, &ast.Annotation{Type: c.Type} // as trees before 5.1 have it
	}
	v, named := pattern.(*ast.VarPattern)
	named = named && len(v.Attrs) == 0
	if a != nil && a.Coerce && !named {
		a, value = nil, &ast.Coerce{Value: value, From: a.From, Type: a.Type}
	}
	switch {
	case a == nil && named:
		p.name(&v.Name, valueName)
		p.definition(value)
		return
	case a == nil:
		p.bareTuple(pattern, patCons)
	default:
		p.require(named || len(a.Vars) == 0 && !isPoly(a.Type), pattern.Location(),
			"a polymorphic type on a pattern that is not a variable")
		p.pattern(pattern, patAtom)
		if isPoly(a.Type) && !a.Coerce && len(a.Vars) == 0 {
			p.polyAnnotation(a.Type, 4)
		} else {
			p.annotation(a, 4)
		}
	}
	p.equals(value)
}

// definition is like equals, but moves a function's parameters before the sign.
func (p *printer) definition(value ast.Expr) {
	f, ok := value.(*ast.Function)
	if !ok || len(f.Params) == 0 || len(f.Attrs) > 0 {
		p.equals(value)
		return
	}
	p.params(f.Params)
	if f.Result != nil {
		p.annotation(f.Result, 4)
	}
	p.word(" =")
	p.functionBody(f, 2, beforeEnd)
}

// equals writes " = value" inside two open groups, and closes the inner one.
func (p *printer) equals(value ast.Expr) {
	p.word(" =")
	if f := asLambda(value); f != nil {
		p.split(markDock, 2)
		p.lambda(f, 2, beforeEnd)
		return
	}
	p.close()
	p.space(2)
	p.body(value)
}
