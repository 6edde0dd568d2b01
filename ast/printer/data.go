package printer

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// consPair returns the head and the tail of e if it can be written head :: tail.
func consPair(e *ast.Construct) []*ast.Part {
	t, ok := e.Arg.(*ast.Tuple)
	if !ok || !e.Path.Is("::") || len(t.Parts) != 2 || len(t.Attrs) > 0 || hasLabels(t) {
		return nil
	}
	return t.Parts
}

// nextPair returns the pair that continues a chain of :: after pair, or nil.
func nextPair(pair []*ast.Part) []*ast.Part {
	if tail, ok := pair[1].Value.(*ast.Construct); ok && len(tail.Attrs) == 0 {
		return consPair(tail)
	}
	return nil
}

// isList reports whether e can be written [a; …].
func isList(e *ast.Construct) bool {
	var end ast.Expr
	for pair := consPair(e); pair != nil; pair = nextPair(pair) {
		end = pair[1].Value
	}
	c, ok := end.(*ast.Construct)
	return ok && c.Path.Is("[]") && c.Arg == nil && len(c.Attrs) == 0
}

const labelledTuple = "A labelled tuple"

func hasLabels(t *ast.Tuple) bool {
	return slices.ContainsFunc(t.Parts, func(part *ast.Part) bool { return part.Label != "" })
}

// isSmall reports whether e is a word, or close to one. Such elements fill
// their lines; others get a line each.
func isSmall(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident, *ast.Literal, *ast.Field:
		return true
	case *ast.Construct:
		return e.Arg == nil
	case *ast.Variant:
		return e.Arg == nil
	case *ast.Tuple:
		return !slices.ContainsFunc(e.Parts, func(part *ast.Part) bool {
			c, ok := part.Value.(*ast.Literal)
			return !ok || c.Value.Kind == ast.StringConstant
		})
	}
	return false
}

func (p *printer) construct(e *ast.Construct) {
	first := consPair(e)
	switch {
	case e.Arg == nil:
		p.path(&e.Path, constructorName)
	case first == nil:
		p.open()
		p.path(&e.Path, constructorName)
		p.lastArg(e.Arg)
	case isList(e):
		p.list(first)
	default:
		p.open()
		var tail ast.Expr
		for pair := first; pair != nil; pair = nextPair(pair) {
			p.operand(pair[0].Value, infixLevel(token.Cons)+1)
			p.fill(0)
			p.word(":: ")
			tail = pair[1].Value
		}
		p.operand(tail, infixLevel(token.Cons))
		p.close()
	}
}

func (p *printer) list(pair []*ast.Part) {
	between := markFill
	for rest := pair; rest != nil && between == markFill; rest = nextPair(rest) {
		if !isSmall(rest[0].Value) {
			between = markSpace
		}
	}
	p.char('[')
	p.open()
	for {
		p.element(pair[0].Value)
		pair = nextPair(pair)
		if pair == nil {
			break
		}
		p.char(';')
		p.split(between, 0)
	}
	p.close()
	p.char(']')
}

// element writes an expression that a semicolon may follow.
func (p *printer) element(e ast.Expr) { p.expr(e, levelExpr, beforeSemi) }

func (p *printer) array(elems []ast.Expr) {
	if len(elems) == 0 {
		p.word("[||]")
		return
	}
	p.word("[| ")
	p.elements(elems, ';', levelExpr)
	p.word(" |]")
}

func (p *printer) elements(elems []ast.Expr, separator byte, least level) {
	between := markFill
	if slices.ContainsFunc(elems, func(e ast.Expr) bool { return !isSmall(e) }) {
		between = markSpace
	}
	p.open()
	for i, e := range elems {
		if i > 0 {
			p.char(separator)
			p.split(between, 0)
		}
		p.expr(e, least, beforeSemi)
	}
	p.close()
}

// tuple writes the parts of e, with no parentheses around them.
func (p *printer) tuple(e *ast.Tuple) {
	p.open()
	for i, part := range e.Parts {
		if i > 0 {
			p.char(',')
			p.fill(0)
		}
		if part.Label == "" {
			p.operand(part.Value, levelInfix)
		} else {
			p.need(ast.OCaml504, e.Loc, labelledTuple)
			p.arg(&ast.Arg{Label: ast.Label{Kind: ast.Labelled, Name: part.Label}, Value: part.Value})
		}
	}
	p.close()
}

// isVar reports whether e is the variable name and no more, so that a pun can stand for it.
func isVar(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Path.Is(name) && len(id.Attrs) == 0
}

func (p *printer) record(e *ast.Record) {
	p.word("{ ")
	p.open()
	if e.Base != nil {
		p.operand(e.Base, levelHash)
		p.word(" with")
		p.space(0)
	}
	for i, f := range e.Fields {
		p.semicolon(i)
		p.open()
		p.path(&f.Path, lowerName)
		p.fieldValue(f.Path.Name, f.Value)
	}
	p.close()
	p.word(" }")
}

func (p *printer) override(e *ast.Override) {
	p.word("{< ")
	p.open()
	for i, v := range e.Vars {
		p.semicolon(i)
		p.open()
		p.name(&v.Name, lowerName)
		p.fieldValue(v.Name.Text, v.Value)
	}
	p.close()
	p.wordIf(len(e.Vars) > 0, " ")
	p.word(">}")
}

// semicolon separates the index-th field from the one before it.
func (p *printer) semicolon(index int) {
	if index > 0 {
		p.char(';')
		p.space(0)
	}
}

// fieldValue writes what follows a field's name, and closes the field's group.
func (p *printer) fieldValue(name string, value ast.Expr) {
	if !isVar(value, name) {
		p.word(" =")
		p.space(2)
		p.element(value)
	}
	p.close()
}
