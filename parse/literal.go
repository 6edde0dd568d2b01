package parse

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// number reads an integer or a float, and its suffix.
func (l *lexer) number(t *lexeme, i int) int {
	digits := cDigit
	exponent := byte('e')
	first := i
	if l.src[i] == '0' {
		switch base := l.byteAt(i+1) | 0x20; {
		case base == 'x' && l.is(i+2, cHex):
			digits = cHex
			exponent = 'p'
			first = i + 2
		case base == 'o' && l.is(i+2, cOctal):
			digits = cOctal
			exponent = 0
			first = i + 2
		case base == 'b' && l.is(i+2, cBinary):
			digits = cBinary
			exponent = 0
			first = i + 2
		}
	}
	t.kind = kInt
	end := l.skip(first, digits|cUnderscore)
	if exponent != 0 && l.byteAt(end) == '.' {
		t.kind, end = kFloat, l.skip(end+1, digits|cUnderscore)
	}
	if l.byteAt(end)|0x20 == exponent {
		j := end + 1
		if sign := l.byteAt(j); sign == '+' || sign == '-' {
			j++
		}
		if l.is(j, cDigit) {
			t.kind, end = kFloat, l.skip(j, cDigit|cUnderscore)
		}
	}
	t.text = l.src[i:end]
	if l.is(end, cLetter) && !l.is(end, cHex|cUnderscore) {
		t.suffix = l.src[end]
		end++
	}
	if l.is(end, cName) {
		end = l.skip(end, cName)
		l.failf(i, end, "Invalid literal %s.", abridge(l.src[i:end]))
	}
	return end
}

// escape decodes the backslash escape at i, of those that characters and strings
// share. Its value may be too great for a byte. If there is none, end is i.
func (l *lexer) escape(i int) (value, end int) {
	c := l.byteAt(i + 1)
	if n := strings.IndexByte(`\'" ntbr`, c); n >= 0 {
		return int("\\'\" \n\t\b\r"[n]), i + 2
	}
	base := 10
	first := i + 1
	end = i + 4
	switch c {
	case 'o':
		base = 8
		first = i + 2
		end = i + 5
	case 'x':
		base, first = 16, i+2
	}
	if end > len(l.src) || !l.is(first, cHex) {
		return 0, i
	}
	n, err := strconv.ParseUint(l.src[first:end], base, 16)
	if err != nil {
		return 0, i
	}
	return int(n), end
}

func (l *lexer) checkByte(value, i, j int) {
	if value > 0xFF {
		l.failf(i, j, "Illegal escape in %s: %d is outside the range of characters, 0 to 255.", l.src[i:j], value)
	}
}

// charLiteral decodes the character literal at i. If there is none, end is i.
func (l *lexer) charLiteral(i int) (value, end int) {
	value, end = int(l.byteAt(i+1)), i+2
	switch value {
	case '\'':
		return 0, i
	case '\\':
		value, end = l.escape(i + 1)
	case '\r', '\n':
		value, end = '\n', l.lineEnd(i+1)
	}
	if end == i+1 || l.byteAt(end) != '\'' {
		return 0, i
	}
	if l.src[end-1] == '\n' {
		l.newLine(end)
	}
	return value, end + 1
}

// character reads a character literal, or the quote of a type variable.
func (l *lexer) character(t *lexeme, i int) int {
	if value, end := l.charLiteral(i); end > i {
		l.checkByte(value, i, end)
		t.kind, t.text = kChar, string([]byte{byte(value)})
		return end
	}
	switch next := l.byteAt(i + 1); {
	case next == '\'':
		fail(ast.Errorf(l.loc(i, i+2), "Illegal empty character literal ''.").
			Notef(ast.Loc{}, "Did you mean ' ' or a type variable 'a?"))
	case next == '\\' && l.byteAt(i+2) != '#':
		l.failf(i, i+3, "Illegal backslash escape in a character literal.")
	}
	return t.fixed(kQuote, i)
}

// plainString reads a string in double quotes.
func (l *lexer) plainString(t *lexeme, i int) int {
	opening := l.loc(i, i+1)
	text, end, closed := l.stringBody(i+1, false)
	if !closed {
		failUnterminated(opening, `"`)
	}
	t.kind, t.text = kString, text
	return end
}

func failUnterminated(opening ast.Loc, closer string) {
	fail(ast.Errorf(opening, "This string is not terminated: found the end of the input, expected %s.", closer))
}

// stringBody decodes a string from i, which follows its opening quote, through
// its closing quote.
func (l *lexer) stringBody(i int, inComment bool) (text string, end int, closed bool) {
	var decoded []byte // of the source before pending
	first, pending := i, i
	for {
		i = l.seek(i, cInString)
		if i == len(l.src) {
			return "", i, false
		}
		switch l.src[i] {
		case '"':
			if pending == first {
				return l.src[first:i], i + 1, true
			}
			return string(append(decoded, l.src[pending:i]...)), i + 1, true
		case '\n':
			i++
			l.newLine(i)
		case '\r':
			i++
			if l.byteAt(i) == '\n' && !l.version.KeepsCRLF() {
				decoded, pending = append(decoded, l.src[pending:i-1]...), i
			}
		default:
			decoded, i = l.appendEscape(append(decoded, l.src[pending:i]...), i, inComment)
			pending = i
		}
	}
}

// appendEscape decodes the backslash escape at i of a string, and returns its end.
func (l *lexer) appendEscape(decoded []byte, i int, inComment bool) ([]byte, int) {
	if value, end := l.escape(i); end > i {
		if !inComment {
			l.checkByte(value, i, end)
		}
		return append(decoded, byte(value)), end
	}
	if end := l.lineEnd(i + 1); end > i+1 {
		l.newLine(end)
		return decoded, len(l.src) - len(strings.TrimLeft(l.src[end:], " \t"))
	}
	if strings.HasPrefix(l.src[i:], `\u{`) {
		if end := l.skip(i+3, cHex); end > i+3 && l.byteAt(end) == '}' {
			digits := l.src[i+3 : end]
			r, _ := strconv.ParseInt(digits, 16, 32) // an overflow has too many digits
			if len(digits) > 6 || !utf8.ValidRune(rune(r)) {
				l.failf(i, end+1, "Illegal escape %s: expected a Unicode scalar value of 1 to 6 hexadecimal digits.",
					abridge(l.src[i:end+1]))
			}
			return utf8.AppendRune(decoded, rune(r)), end + 1
		}
	}
	end := min(i+2, len(l.src)) // OCaml keeps an unknown escape as it is
	return append(decoded, l.src[i:end]...), end
}

// A quotation is what a string in braces has besides its text.
type quotation struct {
	delim   string
	textLoc ast.Loc
	ext     ast.Name // of {%ext|…|}
}

// A quoteOpening gives the offsets of the parts of {%%ext delim|.
type quoteOpening struct {
	ext, extEnd int
	delim, bar  int
}

// quoteOpening reports whether the brace at i opens a string.
func (l *lexer) quoteOpening(i int) (o quoteOpening, ok bool) {
	for o.ext = i + 1; o.ext < i+3 && l.byteAt(o.ext) == '%'; {
		o.ext++
	}
	o.extEnd, o.delim = o.ext, o.ext
	if o.ext > i+1 {
		o.extEnd = l.nameEnd(o.ext)
		if o.extEnd == o.ext {
			return o, false
		}
		for l.byteAt(o.extEnd) == '.' && l.nameEnd(o.extEnd+1) > o.extEnd+1 {
			o.extEnd = l.nameEnd(o.extEnd + 1)
		}
		o.delim = l.skip(o.extEnd, cBlank)
	}
	o.bar = l.nameEnd(o.delim)
	return o, l.byteAt(o.bar) == '|'
}

func isDelimiter(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !token.IsNameChar(r) || token.IsUpperLetter(r) })
}

// quotedString reads a string in braces, and returns i if there is none.
//
//	{delim|…|delim}   {%ext delim|…|delim}   {%%ext delim|…|delim}
func (l *lexer) quotedString(t *lexeme, i int) int {
	o, ok := l.quoteOpening(i)
	if !ok || o.delim > o.extEnd && o.delim == o.bar {
		return i
	}
	ext := l.validName(o.ext, o.extEnd)
	q := &quotation{delim: l.normalName(o.delim, o.bar), ext: ast.Name{Text: ext, Loc: l.loc(o.ext, o.ext+len(ext))}}
	opening := l.loc(i, o.bar+1)
	if !isDelimiter(q.delim) {
		fail(ast.Errorf(opening, "%s cannot delimit a quoted string: it must have only lowercase letters.",
			abridge(q.delim)))
	}
	bar, end, closed := l.quotedBody(o.bar+1, q.delim)
	if !closed {
		failUnterminated(opening, "|"+q.delim+"}")
	}
	q.textLoc = ast.Span(opening.End(), l.pos(bar))
	t.kind = [...]kind{kString, kQuotedExpr, kQuotedItem}[o.ext-i-1]
	t.text, t.quote = l.unixLines(l.src[o.bar+1:bar]), q
	return end
}

// quotedBody finds the |delim} that closes the quoted string whose text starts at i.
func (l *lexer) quotedBody(i int, delim string) (bar, end int, closed bool) {
	for ; i < len(l.src); i++ {
		switch l.src[i] {
		case '\n':
			l.newLine(i + 1)
		case '|':
			if brace := l.nameEnd(i + 1); l.byteAt(brace) == '}' && l.normalName(i+1, brace) == delim {
				return i, brace + 1, true
			}
		}
	}
	return i, i, false
}

// unixLines returns the text of a quoted string or a doc comment with LF for each CRLF,
// if the version does so.
func (l *lexer) unixLines(text string) string {
	if l.version.KeepsCRLF() {
		return text
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
