package jack

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/parse/grammar"
)

var syntax = &grammar.Grammar[class]{
	Lexicon: grammar.Lexicon{
		Keywords: "class constructor function method field static var int char boolean void " +
			"true false null this let do if else while return",
		Symbols:      "{ } ( ) [ ] . , ; + - * / & | < > = ~",
		LineComment:  "//",
		BlockComment: [2]string{"/*", "*/"},
		Strings:      true,
		Scan:         scanInteger,
	},
	Choices: func() []grammar.Production {
		return []grammar.Production{
			grammar.Choice("a statement or '}'", func(p *grammar.Parser) block { return parseStatements(p) }),
			grammar.Choice("an expression", func(p *grammar.Parser) formula { return parseExpression(p) }),
			grammar.Choice("a call", func(p *grammar.Parser) invocation { return parseCall(p) }),
		}
	},
}

const maxWord = 1<<15 - 1

// scanInteger refuses the integers that do not fit in a word.
func scanInteger(rest string) (grammar.Kind, int, error) {
	n := 0
	for n < len(rest) && '0' <= rest[n] && rest[n] <= '9' {
		n++
	}
	if n < len("32767") {
		return grammar.Int, n, nil
	}
	if value, err := strconv.Atoi(rest[:n]); err != nil || value > maxWord {
		return grammar.Int, n, fmt.Errorf("This integer is greater than %d, the largest in Jack.", maxWord)
	}
	return grammar.Int, n, nil
}

// The structs have the names that the analyzer gives their elements.
type (
	class struct {
		grammar.Node
		Name        grammar.Token    `parser:"'class' @Ident '{'"`
		Vars        []*classVarDec   `parser:"@@*"`
		Subroutines []*subroutineDec `parser:"@@* '}'"`
	}
	classVarDec struct {
		grammar.Node
		Type  grammar.Token   `parser:"('static' | 'field') @('int' | 'char' | 'boolean' | Ident)"`
		Names []grammar.Token `parser:"@(Ident (',' Ident)*) ';'"` // with the commas
	}
	subroutineDec struct {
		grammar.Node
		Result grammar.Token   `parser:"('constructor' | 'function' | 'method') @('void' | 'int' | 'char' | 'boolean' | Ident)"`
		Name   grammar.Token   `parser:"@Ident"`
		Params *parameterList  `parser:"'(' @@ ')'"`
		Body   *subroutineBody `parser:"@@"`
	}
	parameterList struct {
		grammar.Node
		List []*parameter `parser:"(@@ (',' @@)*)?"`
	}
	parameter struct {
		Type grammar.Token `parser:"@('int' | 'char' | 'boolean' | Ident)"`
		Name grammar.Token `parser:"@Ident"`
	}
	subroutineBody struct {
		grammar.Node
		Vars  []*varDec `parser:"'{' @@*"`
		Block block     `parser:"@@ '}'"`
	}
	varDec struct {
		grammar.Node
		Type  grammar.Token   `parser:"'var' @('int' | 'char' | 'boolean' | Ident)"`
		Names []grammar.Token `parser:"@(Ident (',' Ident)*) ';'"` // with the commas
	}

	letStatement struct {
		grammar.Node
		Name  grammar.Token `parser:"'let' @Ident"`
		Index formula       `parser:"('[' @@ ']')?"`
		Value formula       `parser:"'=' @@ ';'"`
	}
	ifStatement struct {
		grammar.Node
		Cond formula `parser:"'if' '(' @@ ')'"`
		Then block   `parser:"'{' @@ '}'"`
		Else block   `parser:"('else' '{' @@ '}')?"`
	}
	whileStatement struct {
		grammar.Node
		Cond formula `parser:"'while' '(' @@ ')'"`
		Body block   `parser:"'{' @@ '}'"`
	}
	doStatement struct {
		grammar.Node
		Call invocation `parser:"'do' @@ ';'"`
	}
	returnStatement struct {
		grammar.Node
		Value formula `parser:"'return' (';' | @@ ';')"`
	}
)

// These are parsed by hand, for speed. Participle knows them by an interface each.
type (
	statements struct {
		grammar.Node
		List []grammar.Spanned
	}
	// An expression has an operator before each of its terms but the first.
	expression struct {
		grammar.Node
		Terms     []*term
		Operators []grammar.Token
	}
	// A term with none of its fields set is a constant or a variable.
	term struct {
		grammar.Node
		Inner   *expression // in parentheses, or the index after a name
		Operand *term       // of - or ~
		Call    *call
	}
	call struct {
		grammar.Node
		Name grammar.Token // the first token, unless a class or a variable comes before it
		Args *expressionList
	}
	expressionList struct {
		grammar.Node
		List []*expression
	}

	block      interface{ list() []grammar.Spanned }
	formula    interface{ expression() *expression }
	invocation interface{ call() *call }
)

func (s *statements) list() []grammar.Spanned { return s.List }
func (e *expression) expression() *expression { return e }
func (c *call) call() *call                   { return c }

// SyntaxName leaves calls out of the concrete tree, as the analyzer does.
func (*call) SyntaxName() string { return "" }

// statements: statement*
func parseStatements(p *grammar.Parser) *statements {
	s, start := &statements{}, p.Mark()
	for {
		var next grammar.Spanned
		switch t := p.Peek(); t.Value {
		case "let":
			next = grammar.Struct[letStatement](p)
		case "if":
			next = grammar.Struct[ifStatement](p)
		case "while":
			next = grammar.Struct[whileStatement](p)
		case "do":
			next = grammar.Struct[doStatement](p)
		case "return":
			next = grammar.Struct[returnStatement](p)
		case "var":
			p.Failf(t, "Syntax error: variables are declared before the first statement of a subroutine.")
		case "}":
			s.Node = p.Since(start)
			return s
		default:
			p.Expected("a statement or '}'")
		}
		s.List = append(s.List, next)
	}
}

// expression: term (op term)*
func parseExpression(p *grammar.Parser) *expression {
	start := p.Mark()
	e := &expression{Terms: []*term{grammar.Nested(p, parseTerm)}}
	for t := p.Peek(); t.Type == grammar.Symbol && strings.Contains("+-*/&|<>=", t.Value); t = p.Peek() {
		if len(e.Terms) == grammar.MaxDepth {
			p.Failf(t, "This expression has more than %d terms, which is graft's limit.", grammar.MaxDepth)
		}
		e.Operators = append(e.Operators, p.Next())
		e.Terms = append(e.Terms, grammar.Nested(p, parseTerm))
	}
	e.Node = p.Since(start)
	return e
}

// term: constant | name | name '[' expression ']' | call | '(' expression ')' | ('-' | '~') term
func parseTerm(p *grammar.Parser) *term {
	t, start := &term{}, p.Mark()
	switch first := p.Peek(); {
	case first.Type == grammar.Ident:
		if next := p.Ahead(1).Value; next == "(" || next == "." {
			t.Call = parseCall(p)
		} else {
			p.Next()
			if p.Got("[") {
				t.Inner = parseExpression(p)
				p.Want("]")
			}
		}
	case first.Type == grammar.Int, first.Type == grammar.String:
		p.Next()
	case p.Got("("):
		t.Inner = parseExpression(p)
		p.Want(")")
	case p.Got("-"), p.Got("~"):
		t.Operand = grammar.Nested(p, parseTerm)
	case p.Got("true"), p.Got("false"), p.Got("null"), p.Got("this"):
	default:
		p.Expected("an expression")
	}
	t.Node = p.Since(start)
	return t
}

// call: (name '.')? name '(' (expression (',' expression)*)? ')'
func parseCall(p *grammar.Parser) *call {
	start := p.Mark()
	c := &call{Name: p.WantKind(grammar.Ident), Args: &expressionList{}}
	if p.Got(".") {
		c.Name = p.WantKind(grammar.Ident)
	}
	p.Want("(")
	args := p.Mark()
	for more := p.Peek().Value != ")"; more; more = p.Got(",") {
		c.Args.List = append(c.Args.List, parseExpression(p))
	}
	c.Args.Node = p.Since(args)
	p.Want(")")
	c.Node = p.Since(start)
	return c
}
