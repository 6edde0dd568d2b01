package parse

import (
	"strconv"

	"github.com/graft/graft/ast"
)

// A Token is a word, a literal, a symbol or a comment of the source.
type Token struct {
	Kind Kind
	Text string // as it is written
	Loc  ast.Loc
}

// A Kind is a sort of [Token].
type Kind uint8

// The kinds of token.
const (
	Keyword         Kind = iota // let
	Lowercase                   // x, \#effect
	Uppercase                   // M
	Int                         // 1, 0xFFL
	Float                       // 1.5
	Char                        // 'c'
	String                      // "s", {|s|}
	QuotedExtension             // {%name|s|}
	Label                       // ~name:, ?name:
	Operator                    // +, mod, let*
	Punctuation                 // (, ->, _
	Comment                     // (* text *)
	DocComment                  // (** text *)
	Hole                        // $1, $1...
)

// String returns k's name in lowercase, as in "keyword" or "doc-comment".
func (k Kind) String() string {
	names := [...]string{
		"keyword", "lowercase", "uppercase", "int", "float", "char", "string", "quoted-extension",
		"label", "operator", "punctuation", "comment", "doc-comment", "hole",
	}
	if int(k) >= len(names) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return names[k]
}

// Tokens cuts src into tokens, comments included. Along with an error, it returns
// the tokens that precede it.
func Tokens(name, src string, opts Options) (tokens []Token, err error) {
	err = Scan(name, src, opts, func(t Token) { tokens = append(tokens, t) })
	return tokens, err
}

// Scan is like [Tokens], but hands each token to f in place of keeping them all.
func Scan(name, src string, opts Options, f func(Token)) (err error) {
	defer catch(&err)
	var l lexer
	add := func(k Kind, loc ast.Loc) { f(Token{k, l.source(loc), loc}) }
	l.onComment = func(loc ast.Loc, doc bool) {
		if doc {
			add(DocComment, loc)
		} else {
			add(Comment, loc)
		}
	}
	l.open(name, src, opts)
	var t lexeme
	for l.scan(&t); t.kind != kEOF; l.scan(&t) {
		add(t.publicKind(), t.loc)
	}
	return nil
}

func (t *lexeme) publicKind() Kind {
	switch k := t.kind; {
	case t.hole != noHole:
		return Hole
	case k.isOperator():
		return Operator
	case k.isKeyword():
		return Keyword
	case terminals[k].text != "":
		return Punctuation
	}
	// What is left has many spellings.
	return [...]Kind{
		kLower: Lowercase, kUpper: Uppercase, kInt: Int, kFloat: Float, kChar: Char, kString: String,
		kQuotedExpr: QuotedExtension, kQuotedItem: QuotedExtension, kLabel: Label, kOptLabel: Label,
	}[t.kind]
}
