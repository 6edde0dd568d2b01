package printer

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// The parser turns a comment that touches a declaration into its first or last
// ocaml.doc attribute, and one between blank lines into ocaml.text. A declaration
// with a comment takes several lines, so the gaps around it are blank, and the
// comment touches nothing else.
const (
	docAttribute  = "ocaml.doc"
	textAttribute = "ocaml.text"
	stopComment   = "/*" // (**/**), which never attaches to a declaration
)

// commentText returns the text of a if it has the name and can be a comment, else "".
func (p *printer) commentText(a *ast.Attribute, name string) string {
	if !p.comments || a.Name.Text != name {
		return ""
	}
	c := soleConstant(a.Payload)
	if c == nil || c.Kind != ast.StringConstant || c.Quoted || !fitsComment(c.Text) ||
		c.Text == stopComment && name == docAttribute {
		return ""
	}
	if strings.Contains(c.Text, "\r") && !p.version.KeepsCRLF() {
		return ""
	}
	return c.Text
}

func (p *printer) comment(text string) {
	p.word("(**")
	p.verbatim(text)
	p.word("*)")
	p.force()
}

// cutDoc takes a last attribute that can be a comment off attrs.
func (p *printer) cutDoc(attrs []*ast.Attribute) (rest []*ast.Attribute, doc string) {
	if n := len(attrs); n > 0 {
		doc = p.commentText(attrs[n-1], docAttribute)
		if doc != "" {
			return attrs[:n-1], doc
		}
	}
	return attrs, ""
}

// info writes the comment, if any, that follows a constructor, a field or a tag.
func (p *printer) info(doc string, offset int8) {
	if doc != "" {
		p.soft(offset)
		p.comment(doc)
	}
}

// A docStyle tells where a declaration's comments may stand.
type docStyle uint8

const (
	docBefore     docStyle = iota // before it, or after its other attributes
	docAfter                      // after it, if there is only one
	docOnlyBefore                 // a comment right after it would go to its last constructor
)

// A trailer is what remains to be written at the end of a declaration.
type trailer struct {
	attrs []*ast.Attribute
	doc   string
}

// docs writes the comments that precede a declaration, which is the index-th of
// those that "and" joins.
func (p *printer) docs(index int, attrs []*ast.Attribute, style docStyle) (t trailer) {
	if index > 0 {
		p.split(markGap, 0)
		for ; len(attrs) > 0; attrs = attrs[1:] {
			text := p.commentText(attrs[0], textAttribute)
			if text == "" {
				break
			}
			p.comment(text)
			p.split(markBlank, 0)
		}
	}
	if len(attrs) > 1 || len(attrs) == 1 && style != docAfter {
		if doc := p.commentText(attrs[0], docAttribute); doc != "" {
			p.comment(doc)
			p.line(0)
			attrs = attrs[1:]
		}
	}
	if style == docOnlyBefore && len(attrs) < 2 {
		return trailer{attrs: attrs}
	}
	t.attrs, t.doc = p.cutDoc(attrs)
	return t
}

// fitsComment reports whether the lexer reads (**text*) as documentation that
// holds text. It matches nested comments, strings and characters as the lexer
// does, and says no when in doubt.
func fitsComment(text string) bool {
	if text == "" || text[0] == '*' || text[0] == ')' || text[len(text)-1] == '(' {
		return false
	}
	depth := 0
	for i := 0; i < len(text); {
		n := 1
		switch rest := text[i:]; rest[0] {
		case '(':
			if strings.HasPrefix(rest, "(*") {
				depth, n = depth+1, 2
			}
		case '*':
			if strings.HasPrefix(rest, "*)") {
				depth, n = depth-1, 2
			}
		case '"':
			n = stringLength(rest)
		case '{':
			n = quotedLength(rest)
		case '\'':
			n = charLength(rest)
		default:
			n = nameLength(rest)
		}
		if n == 0 || depth < 0 {
			return false
		}
		i += n
	}
	return depth == 0
}

// stringLength measures the string at the start of s. It returns 0 if there is
// no end, or an escape that might be refused.
func stringLength(s string) int {
	for i := 1; i < len(s) && !strings.HasPrefix(s[i:], `\u{`); i++ {
		switch s[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return 0
}

// quotedLength measures the brace or the quoted string at the start of s. It
// returns 0 if there is no end, or the opening is unusual.
func quotedLength(s string) int {
	extension := strings.HasPrefix(s, "{%")
	rest := strings.TrimLeftFunc(s[1:], func(r rune) bool {
		return token.IsNameChar(r) || r > '~' || extension && strings.ContainsRune("%. \t\f", r)
	})
	if !strings.HasPrefix(rest, "|") {
		return 1
	}
	delim := s[1 : len(s)-len(rest)]
	_, rest, closed := strings.Cut(rest[1:], "|"+delim+"}")
	if !closed || !isPlainDelimiter(delim) {
		return 0
	}
	return len(s) - len(rest)
}

// charLength measures the character literal, or the lone quote, at the start of s.
func charLength(s string) int {
	switch {
	case strings.HasPrefix(s, "''"):
		return 2
	case len(s) > 2 && s[1] != '\\' && s[2] == '\'':
		return 3
	case len(s) < 4 || s[1] != '\\':
		return 1
	case s[3] == '\'' && strings.IndexByte(`\"'ntbr `, s[2]) >= 0:
		return 4
	}
	for _, code := range [...]struct {
		prefix, first, digits string
		length                int
	}{
		{"", "0123456789", "0123456789", 3},
		{"o", "0123", "01234567", 3},
		{"x", "0123456789abcdefABCDEF", "0123456789abcdefABCDEF", 2},
	} {
		rest, ok := strings.CutPrefix(s[2:], code.prefix)
		if ok && len(rest) > code.length && rest[code.length] == '\'' &&
			strings.Contains(code.first, rest[:1]) && strings.Trim(rest[:code.length], code.digits) == "" {
			return len(s) - len(rest) + code.length + 1
		}
	}
	return 1
}

// nameLength measures the ASCII name at the start of s, or returns 1 if there is
// none. A quote inside a name starts no character.
func nameLength(s string) int {
	n := 1
	if c := s[0] | 0x20; 'a' <= c && c <= 'z' || s[0] == '_' {
		for n < len(s) && s[n] <= 'z' && token.IsNameChar(rune(s[n])) {
			n++
		}
	}
	return n
}
