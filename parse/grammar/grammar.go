package grammar

import (
	"errors"
	"io"
	"reflect"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// MaxDepth is how deeply brackets, choices and operators may nest.
const MaxDepth = 10_000

// A Grammar parses texts into the struct T. It builds its tables on first use, so
// declare it as a package's variable. It is safe for concurrent use.
type Grammar[T any] struct {
	Lexicon Lexicon

	// Choices lists a [Choice] for each interface type that the structs' fields have.
	Choices func() []Production

	once    sync.Once
	scanner *scanner
	parsers sync.Pool
}

func (g *Grammar[T]) stream(text *parse.Literal) *stream {
	g.once.Do(func() { g.scanner = newScanner(g.Lexicon) })
	return g.scanner.stream(newSource(text))
}

// Tokens returns the tokens of text. If it fails, it returns those before the error.
func (g *Grammar[T]) Tokens(text ast.Constant) ([]Token, *Source, error) {
	s := g.stream(parse.Locate(text, 0, nil))
	tokens, err := s.all()
	return tokens[:len(tokens)-1], s.src, err
}

// Parse reads the whole of text, which is the payload of an extension or comes from
// [Text]. It stops at the first error, which holds an [ast.Diagnostic].
func (g *Grammar[T]) Parse(text ast.Constant) (*T, *Source, error) {
	return With(g, text, Struct[T])
}

// ParseLiteral is like [Grammar.Parse], for what mapper.Context.Literal makes of a payload.
// Its locations are exact in a string with escapes too.
func (g *Grammar[T]) ParseLiteral(text *parse.Literal) (*T, *Source, error) {
	return run(g, text, Struct[T])
}

// With is like [Grammar.Parse], but starts with another function than Struct[T].
func With[R, T any](g *Grammar[T], text ast.Constant, start func(*Parser) R) (R, *Source, error) {
	return run(g, parse.Locate(text, 0, nil), start)
}

func run[R, T any](g *Grammar[T], text *parse.Literal, start func(*Parser) R) (result R, src *Source, err error) {
	s := g.stream(text)
	lex, err := lexer.Upgrade(s)
	if err != nil {
		return result, s.src, err
	}
	p, ok := g.parsers.Get().(*Parser)
	if !ok {
		p = newParser(g.Choices)
	}
	p.state = state{Source: s.src, lex: lex}
	defer func() {
		if p.err != nil {
			_ = recover()
			result = *new(R)
			src = s.src
			err = p.err
		}
		p.state = state{}
		g.parsers.Put(p)
	}()
	result = start(p)
	if !p.Peek().EOF() {
		p.unexpected(p.Peek(), "")
	}
	return result, s.src, nil
}

// A Production tells a [Grammar] how to parse one interface type.
type Production struct {
	typ    reflect.Type
	what   string
	option func(*Parser) participle.Option
}

// Choice returns the production that parses the fields of the interface type I with
// a function. What names it in messages, as in "a statement". If read calls
// [Parser.Expected] before it has taken a token, an optional field stays empty.
func Choice[I any](what string, read func(*Parser) I) Production {
	return Production{reflect.TypeFor[I](), what, func(p *Parser) participle.Option {
		return participle.ParseTypeWith(func(lex *lexer.PeekingLexer) (result I, err error) {
			outer := p.lex
			depth := p.depth
			start := lex.Cursor()
			defer func() {
				if p.missed && lex.Cursor() == start {
					_ = recover()
					p.missed = false
					p.err = nil
					err = participle.NextMatch
				}
				p.lex = outer
				p.depth = depth
				p.missed = false
			}()
			p.lex = lex
			p.descend()
			return read(p), nil
		})
	}}
}

// kinds names the kinds of token for participle, which is never asked to scan.
type kinds struct{}

func (kinds) Symbols() map[string]Kind {
	return map[string]Kind{
		"EOF": EOF, "Keyword": Keyword, "Symbol": Symbol, "Ident": Ident,
		"Int": Int, "Float": Float, "String": String, "Char": Char,
	}
}

func (kinds) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// Struct parses the struct S by its tags. A tag that participle rejects is a bug in
// the grammar, and panics.
func Struct[S any](p *Parser) *S {
	typ := reflect.TypeFor[S]()
	parser, ok := p.structs[typ].(*participle.Parser[S])
	if !ok {
		parser = participle.MustBuild[S](p.options...)
		p.structs[typ] = parser
	}
	start := p.lex.Cursor()
	result, err := parser.ParseFromLexer(p.lex, participle.AllowTrailing(true))
	if err != nil {
		p.reject(err, typ, start)
	}
	return result
}
