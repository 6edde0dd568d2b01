package grammar

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/ast"
)

// A Parser is what the hand-written parts of a grammar read tokens with. Its
// methods that fail do not return: they end the parse with their error.
type Parser struct {
	state
	options []participle.Option
	structs map[reflect.Type]fmt.Stringer // a *participle.Parser for each, built on first use
	choices map[string]string             // what to call each in a message, by its type's name
}

// state is what a Parser knows about one text.
type state struct {
	*Source
	lex    *lexer.PeekingLexer
	depth  int
	peak   int   // the greatest depth within the current operand
	err    error // that the parser is panicking with
	missed bool  // err only says that something was expected
}

func newParser(choices func() []Production) *Parser {
	p := &Parser{structs: map[reflect.Type]fmt.Stringer{}, choices: map[string]string{}}
	p.options = []participle.Option{participle.Lexer(kinds{}), participle.UseLookahead(0)}
	if choices != nil {
		for _, choice := range choices() {
			p.options = append(p.options, choice.option(p))
			p.choices[capitalize(choice.typ.Name())] = choice.what
		}
	}
	return p
}

// Peek returns the next token without taking it.
func (p *Parser) Peek() Token { return *p.lex.Peek() }

// Ahead returns the token that lies n after the next.
func (p *Parser) Ahead(n int) Token {
	lex := *p.lex
	for range n {
		lex.Next()
	}
	return *lex.Peek()
}

// Next takes a token.
func (p *Parser) Next() Token { return *p.lex.Next() }

// Got takes the next token if it is this keyword or symbol.
func (p *Parser) Got(text string) bool {
	if p.lex.Peek().Value != text {
		return false
	}
	p.lex.Next()
	return true
}

// Want takes the next token, and fails unless it is this keyword or symbol.
func (p *Parser) Want(text string) Token {
	if p.lex.Peek().Value != text {
		p.Expected("'" + text + "'")
	}
	return p.Next()
}

// WantKind takes the next token, and fails unless it is of this kind.
func (p *Parser) WantKind(kind Kind) Token {
	if p.lex.Peek().Type != kind {
		p.Expected(describeKind(kind))
	}
	return p.Next()
}

// A Mark is a place between two tokens.
type Mark lexer.RawCursor

// Mark returns the place before the next token.
func (p *Parser) Mark() Mark { return Mark(p.lex.RawCursor()) }

// Since returns the node for the tokens taken since m.
func (p *Parser) Since(m Mark) Node {
	return Node{p.lex.Range(lexer.RawCursor(m), p.lex.RawCursor())}
}

// Expected fails at the next token, saying that what should have come.
func (p *Parser) Expected(what string) {
	p.missed = true
	p.unexpected(p.Peek(), what)
}

// Failf fails with a message about t.
func (p *Parser) Failf(t Token, format string, args ...any) {
	p.fail(ast.Errorf(p.Loc(t), format, args...))
}

func (p *Parser) fail(err error) {
	p.err = err
	panic(err)
}

// Nested calls parse one level deeper. A hand-written function that calls itself
// without taking a bracket must do so through Nested.
func Nested[R any](p *Parser, parse func(*Parser) R) R {
	p.descend()
	result := parse(p)
	p.depth--
	return result
}

func (p *Parser) descend() {
	p.depth++
	p.reach(p.depth)
}

func (p *Parser) reach(depth int) {
	p.peak = max(p.peak, depth)
	if depth > MaxDepth {
		p.fail(tooDeep(p.Loc(p.Peek())))
	}
}

func tooDeep(loc ast.Loc) error {
	return ast.Errorf(loc, "This is nested more than %d deep, which is graft's limit.", MaxDepth)
}
