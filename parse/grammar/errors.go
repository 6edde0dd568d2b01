package grammar

import (
	"cmp"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/alecthomas/participle/v2"

	"github.com/graft/graft/ast"
)

// unexpected fails at t. Want may be empty.
func (p *Parser) unexpected(t Token, want string) {
	found, loc := describeToken(t), p.Loc(t)
	var before []Token
	if taken := p.Since(0).Tokens; len(taken) > 0 {
		before = taken[len(taken)-1:]
	}
	if t.EOF() && before != nil { // there is nothing to show on the last, empty line
		loc = p.Loc(before[0])
	}
	d := ast.Errorf(loc, "Syntax error: did not expect %s.", found)
	if want != "" {
		d = ast.Errorf(loc, "Syntax error: expected %s, but found %s.", want, found)
	}
	if t.EOF() {
		p.fail(incompleteError{d})
	}
	if want == "';'" && before != nil && before[0].Pos.Line < t.Pos.Line {
		d = ast.Errorf(p.Loc(before[0]), "Syntax error: expected ';' after this, but found %s on line %d.", found, t.Pos.Line)
	}
	p.fail(d)
}

// reject fails with what participle said about the struct that began at start.
func (p *Parser) reject(err error, typ reflect.Type, start int) {
	e, ok := errors.AsType[*participle.UnexpectedTokenError](err)
	if !ok {
		message := err.Error()
		if e, ok := errors.AsType[participle.Error](err); ok {
			message = e.Message()
		}
		p.Failf(p.Peek(), "Syntax error: %s.", message)
	}
	want := ""
	p.missed = p.lex.Cursor() == start
	if p.missed {
		want = describeName(capitalize(typ.Name()))
	}
	anonymous := *e
	anonymous.Unexpected = Token{}
	if _, rest, ok := strings.Cut(anonymous.Message(), "(expected "); ok {
		want = p.describeStart(rest)
	}
	p.unexpected(e.Unexpected, want)
}

var ebnfWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\\.|[^"\\])*"|<?\w+>?|\S`) })

// describeStart says what can come first in a sequence that participle has written
// in EBNF: the first word of each alternative of its first term.
func (p *Parser) describeStart(ebnf string) string {
	var list []string
	depth, first := 0, true
	for _, word := range ebnfWords().FindAllString(ebnf, -1) {
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case word == "|":
			first = depth <= 1
		case first && (len(word) > 1 || isLetter(word[0])):
			first, word = false, p.describeWord(word)
			if !slices.Contains(list, word) {
				list = append(list, word)
			}
		}
		if depth <= 0 && !first {
			break
		}
	}
	if n := len(list) - 1; n > 0 {
		return strings.Join(list[:n], ", ") + " or " + list[n]
	}
	return strings.Join(list, "")
}

func (p *Parser) describeWord(word string) string {
	if text, err := strconv.Unquote(word); err == nil {
		return "'" + text + "'"
	}
	for name, kind := range (kinds{}).Symbols() {
		if strings.EqualFold(word, "<"+name+">") {
			return describeKind(kind)
		}
	}
	return cmp.Or(p.choices[capitalize(word)], describeName(word))
}

// describeName turns the name of a type, such as IfStatement, into "an if statement".
func describeName(name string) string {
	var b strings.Builder
	b.WriteByte('a')
	if strings.IndexAny(name, "AEIOU") == 0 {
		b.WriteByte('n')
	}
	for _, r := range name {
		if unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

func describeKind(kind Kind) string {
	switch kind {
	case EOF:
		return "the end of the text"
	case Ident:
		return "a name"
	case Int:
		return "an integer"
	case Float:
		return "a number"
	case Char:
		return "a character"
	}
	return "a " + kindName(kind)
}

func kindName(kind Kind) string {
	for name, k := range (kinds{}).Symbols() {
		if k == kind {
			return strings.ToLower(name)
		}
	}
	return "token"
}

func describeToken(t Token) string {
	const longest = 40
	if t.EOF() || t.Type == String || t.Type == Char || len(t.Value) > longest {
		return describeKind(t.Type)
	}
	return "'" + t.Value + "'"
}

func capitalize(name string) string {
	n := min(1, len(name))
	return strings.ToUpper(name[:n]) + name[n:]
}
