package lox

import "github.com/graft/graft/parse/grammar"

// A reader is the hand-written part of the grammar.
type reader struct{ grammar.Operators[expression] }

func choices() []grammar.Production {
	r := &reader{}
	r.Levels = []grammar.Level{
		{Right: "="}, {Left: "or"}, {Left: "and"}, {Left: "== !="}, {Left: "< <= > >="},
		{Left: "+ -"}, {Left: "* /"}, {Prefix: "! -"}, {Postfix: "( ."},
	}
	r.Operand = r.operand
	r.Prefix = prefix
	r.Infix = infix
	r.Postfix = r.postfix
	return []grammar.Production{
		grammar.Choice("a declaration or a statement", r.declaration),
		grammar.Choice("a statement", r.statement),
		grammar.Choice("an expression", r.Parse),
	}
}

func (r *reader) declaration(p *grammar.Parser) declaration {
	switch p.Peek().Value {
	case "class":
		return grammar.Struct[classDecl](p)
	case "fun":
		return grammar.Struct[funDecl](p)
	case "var":
		return grammar.Struct[varDecl](p)
	}
	return r.statement(p)
}

func (r *reader) statement(p *grammar.Parser) statement {
	switch p.Peek().Value {
	case "{":
		return grammar.Struct[block](p)
	case "print":
		return grammar.Struct[printStmt](p)
	case "return":
		return grammar.Struct[returnStmt](p)
	case "if":
		return grammar.Struct[ifStmt](p)
	case "while":
		return grammar.Struct[whileStmt](p)
	case "for":
		return grammar.Struct[forStmt](p)
	}
	start, e := p.Mark(), r.Parse(p)
	p.Want(";")
	return &exprStmt{p.Since(start), e}
}

// operand: NAME | 'this' | NUMBER | STRING | 'true' | 'false' | 'nil' | 'super' '.' NAME | '(' expression ')'
func (r *reader) operand(p *grammar.Parser) expression {
	start, t := p.Mark(), p.Peek()
	switch {
	case t.Type == grammar.Ident, t.Value == "this":
		p.Next()
		return &name{Node: p.Since(start), Token: t}
	case t.Type == grammar.Int, t.Type == grammar.Float, t.Type == grammar.String,
		t.Value == "true", t.Value == "false", t.Value == "nil":
		p.Next()
		return &literal{p.Since(start)}
	case p.Got("super"):
		p.Want(".")
		p.WantKind(grammar.Ident)
		return &super{Node: p.Since(start)}
	case !p.Got("("):
		p.Expected("an expression")
	}
	e := r.Parse(p)
	p.Want(")")
	return &grouping{p.Since(start), e}
}

func prefix(_ *grammar.Parser, n grammar.Node, _ grammar.Token, e expression) expression {
	return &unary{n, e}
}

func infix(p *grammar.Parser, n grammar.Node, op grammar.Token, left, right expression) expression {
	if op.Value != "=" {
		return &binary{n, op, left, right}
	}
	_, isName := left.(*name)
	if _, isProperty := left.(*property); !isProperty && (!isName || isThis(left)) {
		p.Failf(op, "Only a variable or a property can be assigned.")
	}
	return &assignment{n, left, right}
}

// postfix: '.' NAME | '(' (expression (',' expression)*)? ')'
func (r *reader) postfix(p *grammar.Parser, start grammar.Mark, op grammar.Token, e expression) expression {
	if op.Value == "." {
		p.WantKind(grammar.Ident)
		return &property{p.Since(start), e}
	}
	var args []expression
	for more := p.Peek().Value != ")"; more; more = p.Got(",") {
		args = append(args, r.Parse(p))
	}
	p.Want(")")
	return &call{p.Since(start), e, args}
}

func isThis(e expression) bool {
	n, ok := e.(*name)
	return ok && n.text() == "this"
}
