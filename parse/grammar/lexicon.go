package grammar

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/charset"
)

// A Token is a word of the text. Its Value is as written, with the quotes of a
// string, which therefore never passes for a keyword.
type Token = lexer.Token

// A Kind is the Type of a [Token].
type Kind = lexer.TokenType

// The kinds of token.
const (
	EOF     Kind = lexer.EOF
	Keyword Kind = -2 - iota
	Symbol
	Ident // a letter or _, and then letters, digits and _
	Int   // digits
	Float // digits, a point and digits
	String
	Char
	Comment // only for Lexicon.Scan to return
)

// A Lexicon describes a language's tokens. White space between them is skipped.
// A line ends with LF, CRLF or CR.
type Lexicon struct {
	Keywords string // with spaces between them
	Symbols  string // likewise; the longest that fits is taken

	LineComment  string    // what opens one, such as //
	BlockComment [2]string // what opens and closes one; they do not nest

	Floats           bool // 1.5 is one token
	Strings          bool // "text"
	MultilineStrings bool // a string may hold line ends
	Chars            bool // 'c'
	Escapes          bool // a quote after a backslash does not end a string or a character

	// Scan, if set, is tried first at each token. It returns the kind and the length
	// of the token that rest starts with, or the length 0 to leave it to the rules above.
	// With an error, the length is that of the text to blame.
	Scan func(rest string) (kind Kind, length int, err error)
}

// ErrIncomplete is in the chain of each error that more text could cure.
var ErrIncomplete = errors.New("the text ends too early")

// An incompleteError is a diagnostic that also is [ErrIncomplete].
type incompleteError struct{ *ast.Diagnostic }

func (e incompleteError) Unwrap() error      { return e.Diagnostic }
func (incompleteError) Is(target error) bool { return target == ErrIncomplete }

// A scanner is a Lexicon with its tables.
type scanner struct {
	Lexicon
	keywords map[string]bool
	symbols  [256][]string // by first byte, longest first
}

func newScanner(l Lexicon) *scanner {
	s := &scanner{Lexicon: l, keywords: map[string]bool{}}
	for word := range strings.FieldsSeq(l.Keywords) {
		s.keywords[word] = true
	}
	symbols := strings.Fields(l.Symbols)
	slices.SortFunc(symbols, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, symbol := range symbols {
		s.symbols[symbol[0]] = append(s.symbols[symbol[0]], symbol)
	}
	return s
}

// A stream is the tokens of one source, as participle wants them.
type stream struct {
	*scanner
	src          *Source
	offset, line int
	brackets     int
}

func (s *scanner) stream(src *Source) *stream {
	return &stream{scanner: s, src: src, line: src.lines[0].Number}
}

// Next implements [lexer.Lexer].
func (s *stream) Next() (Token, error) {
	text := s.src.text
	if s.offset == 0 && charset.IsWide(text) {
		t := Token{Type: Symbol, Pos: s.position()}
		return t, ast.Errorf(s.src.Loc(t), charset.WideMessage)
	}
	for s.offset < len(text) {
		switch text[s.offset] {
		case '\n':
			s.line++
			fallthrough
		case ' ', '\t', '\r', '\f':
			s.offset++
			continue
		}
		kind, n, err := s.scan(text[s.offset:])
		t := Token{Type: kind, Value: text[s.offset : s.offset+n], Pos: s.position()}
		if err != nil {
			d := ast.Errorf(s.src.Loc(t), "%v", err)
			if errors.Is(err, ErrIncomplete) {
				return t, incompleteError{d}
			}
			return t, d
		}
		s.offset += n
		if kind == Symbol {
			return t, s.countBracket(t)
		}
		s.line += strings.Count(t.Value, "\n")
		if kind != Comment {
			return t, nil
		}
	}
	return lexer.EOFToken(s.position()), nil
}

func (s *stream) position() lexer.Position {
	at := lexer.Position{Offset: s.offset, Line: s.line}
	if s.src.literal != nil { // where a line of the text need not be one of the file
		at.Line = s.src.Loc(Token{Pos: at}).Start().Line().Number
	}
	return at
}

// all returns the tokens up to the end or the first error, with the one that is.
func (s *stream) all() (tokens []Token, err error) {
	count, probe := 1, *s // a token is large, so scanning twice costs less than growing the list
	for t, err := probe.Next(); err == nil && !t.EOF(); t, err = probe.Next() {
		count++
	}
	tokens = make([]Token, count)
	for i := range tokens {
		tokens[i], err = s.Next()
	}
	return tokens, err
}

func (s *stream) countBracket(t Token) error {
	switch t.Value {
	case "(", "[", "{":
		s.brackets++
		if s.brackets > MaxDepth {
			return tooDeep(s.src.Loc(t))
		}
	case ")", "]", "}":
		s.brackets = max(s.brackets-1, 0)
	}
	return nil
}

// Unterminated returns the error for a [Lexicon.Scan] that reaches the end of the
// text inside what, such as "comment". It is [ErrIncomplete].
func Unterminated(what string) error {
	return incompleteError{ast.Errorf(ast.Loc{}, "This %s is never closed.", what)}
}

func (s *scanner) scan(rest string) (Kind, int, error) {
	if s.Scan != nil {
		if kind, n, err := s.Scan(rest); n > 0 {
			return kind, n, err
		}
	}
	opens := func(prefix string) bool { return prefix != "" && strings.HasPrefix(rest, prefix) }
	switch c := rest[0]; {
	case isLetter(c):
		n := 1
		for n < len(rest) && (isLetter(rest[n]) || isDigit(rest[n])) {
			n++
		}
		if s.keywords[rest[:n]] {
			return Keyword, n, nil
		}
		return Ident, n, nil
	case isDigit(c):
		n := skipDigits(rest, 0)
		if s.Floats && n+1 < len(rest) && rest[n] == '.' && isDigit(rest[n+1]) {
			return Float, skipDigits(rest, n+1), nil
		}
		return Int, n, nil
	case c == '"' && s.Strings:
		return s.quoted(rest, String, "string")
	case c == '\'' && s.Chars:
		return s.quoted(rest, Char, "character")
	case opens(s.LineComment):
		comment, _, _ := strings.Cut(rest, "\n")
		return Comment, len(comment), nil
	case opens(s.BlockComment[0]):
		opener, closer := s.BlockComment[0], s.BlockComment[1]
		if n := strings.Index(rest[len(opener):], closer); n >= 0 {
			return Comment, len(opener) + n + len(closer), nil
		}
		return Comment, len(opener), Unterminated("comment")
	}
	for _, symbol := range s.symbols[rest[0]] {
		if strings.HasPrefix(rest, symbol) {
			return Symbol, len(symbol), nil
		}
	}
	_, n := utf8.DecodeRuneInString(rest)
	return Symbol, n, ast.Errorf(ast.Loc{}, "Unexpected character %q.", rest[:n])
}

func (s *scanner) quoted(rest string, kind Kind, what string) (Kind, int, error) {
	multiline := kind == String && s.MultilineStrings
	for n := 1; n < len(rest) && (multiline || rest[n] != '\n'); n++ {
		if rest[n] == rest[0] {
			return kind, n + 1, nil
		}
		if rest[n] == '\\' && s.Escapes {
			n++
		}
	}
	if multiline {
		return kind, 1, Unterminated(what)
	}
	return kind, 1, ast.Errorf(ast.Loc{}, "This %s is not closed on its line.", what)
}

// Unquote returns what is between the quotes of a string or a character, with LF
// for each CRLF. It leaves backslashes alone.
func Unquote(t Token) string {
	return strings.ReplaceAll(t.Value[1:len(t.Value)-1], "\r\n", "\n")
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func skipDigits(s string, n int) int {
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}
