package optcomp

import (
	"bytes"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/ast"
)

// This file cuts a C header into the tokens of its directives. As in C, a backslash at the
// end of a line joins the next to it before anything else is read, and a comment is a
// space, even if it has several lines. Lines that are no directive are skipped.

// A cToken is the text of a name, a number, a string, a character or an operator.
type cToken struct {
	text   string
	spaced bool // space comes before it
}

// A cDirective is a line that starts with #.
type cDirective struct {
	loc    ast.Loc
	word   string // such as "define"; empty for a # alone
	tokens []cToken
}

// readHeader returns the directives of a header.
func readHeader(path string, data []byte) ([]cDirective, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, ast.Errorf(ast.AtLine(path, 1), "This header has NUL bytes. If it is UTF-16, save it as UTF-8.")
	}
	var (
		directives []cDirective
		line       []cToken
		first      int // the offset of the line's first token
		spaced     bool
	)
	text, lines := splice(path, strings.TrimPrefix(string(data), "\uFEFF"))
	for i := 0; i < len(text); {
		rest, length := text[i:], 1
		isSpace := true
		switch {
		case rest[0] == '\n':
			if len(line) > 0 && line[0].text == "#" {
				directives = append(directives, newDirective(lineAt(lines, first), line[1:]))
			}
			line = nil
		case strings.IndexByte(" \t\f\v", rest[0]) >= 0:
		case strings.HasPrefix(rest, "//"):
			length = strings.IndexByte(rest, '\n')
		case strings.HasPrefix(rest, "/*"):
			inside := strings.Index(rest[2:], "*/")
			if inside < 0 {
				return nil, ast.Errorf(lineAt(lines, i), "This comment has no end.")
			}
			length = inside + len("/**/")
		default:
			if len(line) == 0 {
				first = i
			}
			length, isSpace = tokenLength(rest), false
			line = append(line, cToken{rest[:length], spaced})
		}
		spaced = isSpace
		i += length
	}
	return directives, nil
}

func newDirective(loc ast.Loc, tokens []cToken) cDirective {
	if len(tokens) == 0 {
		return cDirective{loc: loc}
	}
	return cDirective{loc, tokens[0].text, tokens[1:]}
}

// A headerLine is a line of a header as it is written.
type headerLine struct {
	start int // its offset in the spliced text
	loc   ast.Loc
}

// lineAt returns the place of the line that has an offset of the spliced text.
func lineAt(lines []headerLine, offset int) ast.Loc {
	next := sort.Search(len(lines), func(i int) bool { return lines[i].start > offset })
	return lines[next-1].loc
}

// splice returns a header with its continued lines joined, and a line feed after each
// line, whether that ended in LF, CRLF or CR.
func splice(path, header string) (string, []headerLine) {
	var text strings.Builder
	var lines []headerLine
	for offset := 0; offset < len(header); {
		line := header[offset:]
		if end := strings.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end]
		}
		place := &ast.Line{File: path, Number: len(lines) + 1, Start: offset}
		lines = append(lines, headerLine{text.Len(), ast.Span(place.At(offset), place.At(offset+len(line)))})
		if start, continued := strings.CutSuffix(strings.TrimRight(line, " \t"), `\`); continued {
			text.WriteString(start)
		} else {
			text.WriteString(line + "\n")
		}
		offset += len(line)
		if strings.HasPrefix(header[offset:], "\r\n") {
			offset++
		}
		offset++
	}
	text.WriteByte('\n')
	return text.String(), lines
}

// tokenLength measures the token that text starts with. A line feed follows it somewhere.
func tokenLength(text string) int {
	n := 1
	switch c := text[0]; {
	case isNameByte(c):
		for isNameByte(text[n]) || isDigit(c) && text[n] == '.' {
			n++
		}
	case c == '"' || c == '\'':
		// One that is not closed, as in #error don't, takes the rest of the line.
		for text[n] != c && text[n] != '\n' {
			if text[n] == '\\' && text[n+1] != '\n' {
				n++
			}
			n++
		}
		if text[n] == c {
			n++
		}
	case precedence(text[:2]) > 0:
		n = 2
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func (t cToken) isName() bool { return t.text != "" && isNameByte(t.text[0]) && !isDigit(t.text[0]) }

// spelling returns tokens as they were written.
func spelling(tokens []cToken) string {
	var text strings.Builder
	for i, t := range tokens {
		if t.spaced && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// unquote returns the bytes that t stands for, if it is a literal between such quotes.
func (t cToken) unquote(quote byte) (string, bool) {
	rest, ok := strings.CutPrefix(t.text, string(quote))
	var out strings.Builder
	for ok && rest != "" && rest[0] != quote {
		part, length := rest[:1], 1
		if rest[0] == '\\' {
			part, length = escape(rest)
		}
		out.WriteString(part)
		rest, ok = rest[length:], length > 0
	}
	return out.String(), ok && rest == string(quote)
}

// escape reads the escape that text starts with. The length is zero if it is malformed.
func escape(text string) (meaning string, length int) {
	const letters, meanings = `abfnrtv\'"?`, "\a\b\f\n\r\t\v\\'\"?"
	if len(text) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return meanings[i : i+1], 2
	}
	start, base := 1, 8
	digits := text[1:min(4, len(text))]
	digits = digits[:len(digits)-len(strings.TrimLeft(digits, "01234567"))]
	switch text[1] {
	case 'x':
		start, base = 2, 16
		digits = text[2 : len(text)-len(strings.TrimLeft(text[2:], "0123456789abcdefABCDEF"))]
	case 'u', 'U':
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil {
			return "", 0
		}
		return string(r), len(text) - len(rest)
	}
	code, err := strconv.ParseUint(digits, base, 8)
	if err != nil {
		return "", 0
	}
	return string([]byte{byte(code)}), start + len(digits)
}
