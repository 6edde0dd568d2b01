package microc

import (
	"math"
	"strconv"
	"strings"

	"github.com/graft/graft/parse/grammar"
)

// A reader is the hand-written part of the grammar.
type reader struct{ grammar.Operators[expression] }

// conditionalLevel is the place of ?: among the levels.
const conditionalLevel = 1

func choices() []grammar.Production {
	r := &reader{}
	r.Levels = []grammar.Level{
		{Right: "= += -= *= /= %=", Prefix: "print"}, {Postfix: "?"}, {Left: "||"}, {Left: "&&"},
		{Left: "== !="}, {Left: "< <= > >="}, {Left: "+ -"}, {Left: "* / %"},
		{Prefix: "! & * - + ++ --"}, {Postfix: "[ ++ --"},
	}
	r.Operand = r.operand
	r.Prefix = prefix
	r.Infix = infix
	r.Postfix = r.postfix
	return []grammar.Production{
		grammar.Choice("a function or a variable", parseDefinition),
		grammar.Choice("a declaration or a statement", r.item),
		grammar.Choice("a statement", r.statement),
		grammar.Choice("an expression", r.Parse),
		grammar.Choice("a value", r.initial),
	}
}

func isType(t grammar.Token) bool {
	return t.Value == "int" || t.Value == "Int" || t.Value == "char" || t.Value == "Char"
}

func refuseFloats(p *grammar.Parser) {
	if t := p.Peek(); t.Type == grammar.Float || t.Value == "Float" || t.Value == "float" || t.Value == "printfloat" {
		p.Failf(t, "%s is not supported: micro-C has no floating-point numbers.", t.Value)
	}
}

func parseDefinition(p *grammar.Parser) definition {
	refuseFloats(p)
	if p.Peek().Value == "void" {
		return grammar.Struct[function](p)
	}
	if !isType(p.Peek()) {
		p.Expected("a function or a variable")
	}
	const mostStars = 16
	n := 1
	for n <= mostStars && p.Ahead(n).Value == "*" {
		n++
	}
	if p.Ahead(n).Type == grammar.Ident && p.Ahead(n+1).Value == "(" {
		return grammar.Struct[function](p)
	}
	return grammar.Struct[declaration](p)
}

func (r *reader) initial(p *grammar.Parser) initial {
	if p.Peek().Value == "{" {
		return grammar.Struct[initialList](p)
	}
	return r.Parse(p)
}

func (r *reader) item(p *grammar.Parser) item {
	if isType(p.Peek()) {
		return grammar.Struct[declaration](p)
	}
	return r.statement(p)
}

func (r *reader) statement(p *grammar.Parser) statement {
	switch p.Peek().Value {
	case "{":
		return grammar.Struct[block](p)
	case "break", "continue":
		return grammar.Struct[jumpStmt](p)
	case "return":
		return grammar.Struct[returnStmt](p)
	case "if":
		return grammar.Struct[ifStmt](p)
	case "while":
		return grammar.Struct[whileStmt](p)
	case "do":
		return grammar.Struct[doStmt](p)
	case "switch":
		return grammar.Struct[switchStmt](p)
	case "for":
		if p.Ahead(1).Value == "(" {
			return grammar.Struct[forStmt](p)
		}
		return grammar.Struct[rangeStmt](p)
	}
	start, s := p.Mark(), &exprStmt{}
	if p.Peek().Value != ";" {
		s.Value = r.Parse(p)
	}
	p.Want(";")
	s.Node = p.Since(start)
	return s
}

// operand: NAME | NAME '(' arguments ')' | INT | CHAR | 'true' | 'false' | 'null' | 'println' | '(' expression ')'
func (r *reader) operand(p *grammar.Parser) expression {
	start := p.Mark()
	if value, ok := constant(p); ok {
		p.Next()
		return &literal{p.Since(start), value}
	}
	switch {
	case p.Got("println"):
		return &newline{p.Since(start)}
	case p.Got("("):
		e := r.Parse(p)
		p.Want(")")
		return &grouping{p.Since(start), e}
	case p.Peek().Type != grammar.Ident:
		refuseFloats(p)
		p.Expected("an expression")
	}
	p.Next()
	if !p.Got("(") {
		return &name{Node: p.Since(start)}
	}
	c := &call{}
	for more := p.Peek().Value != ")"; more; more = p.Got(",") {
		c.Args = append(c.Args, r.Parse(p))
	}
	p.Want(")")
	c.Node = p.Since(start)
	return c
}

// constant returns the value of the next token, if it has one.
func constant(p *grammar.Parser) (int, bool) {
	switch t := p.Peek(); {
	case t.Type == grammar.Int:
		limit := math.MaxInt32
		if p.Since(0).Last().Value == "-" {
			limit++
		}
		n, err := strconv.Atoi(t.Value)
		if err != nil || n > limit {
			p.Failf(t, "This integer does not fit in 32 bits.")
		} else if t.Value[0] == '0' && n > 7 {
			p.Failf(t, "C would read this as octal. Leave out the leading zero.")
		}
		return int(int32(n)), true
	case t.Type == grammar.Char:
		return character(p, t), true
	case t.Value == "true":
		return 1, true
	case t.Value == "false":
		return 0, true
	}
	return -1, p.Peek().Value == "null"
}

func character(p *grammar.Parser, t grammar.Token) int {
	const escapes, meanings = `0abfnrtv\'"?`, "\x00\a\b\f\n\r\t\v\\'\"?"
	text := grammar.Unquote(t)
	if len(text) == 1 && text[0] < 0x80 {
		return int(text[0])
	}
	if len(text) != 2 || text[0] != '\\' || !strings.Contains(escapes, text[1:]) {
		p.Failf(t, `Expected one ASCII character, or an escape such as \n, between these quotes.`)
	}
	return int(meanings[strings.Index(escapes, text[1:])])
}

func prefix(_ *grammar.Parser, n grammar.Node, op grammar.Token, e expression) expression {
	if op.Value == "++" || op.Value == "--" {
		return &increment{n, op, e}
	}
	return &unary{n, e}
}

func infix(_ *grammar.Parser, n grammar.Node, op grammar.Token, left, right expression) expression {
	switch op.Value {
	case "=", "+=", "-=", "*=", "/=", "%=":
		return &assignment{n, op, left, right}
	}
	return &binary{n, op, left, right}
}

// postfix: '[' expression ']' | '?' expression ':' expression | '++' | '--'
func (r *reader) postfix(p *grammar.Parser, start grammar.Mark, op grammar.Token, e expression) expression {
	switch op.Value {
	case "[":
		i := r.Parse(p)
		p.Want("]")
		return &index{p.Since(start), e, i, nil}
	case "?":
		yes := r.Parse(p)
		p.Want(":")
		no := r.ParseFrom(p, conditionalLevel)
		return &conditional{p.Since(start), e, yes, no}
	}
	return &increment{p.Since(start), op, e}
}
