package printer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

func isNumber(c *ast.Constant) bool { return c.Kind == ast.IntConstant || c.Kind == ast.FloatConstant }

func isNegative(c *ast.Constant) bool { return isNumber(c) && strings.HasPrefix(c.Text, "-") }

func (p *printer) constant(c *ast.Constant) {
	switch {
	case isNumber(c):
		p.number(c)
	case c.Kind == ast.CharConstant:
		p.escaped(c.Text, '\'')
	case p.canQuote(c):
		p.char('{')
		p.quoted(c)
	default:
		p.escaped(c.Text, '"')
	}
}

func (p *printer) number(c *ast.Constant) {
	digits, negative := strings.CutPrefix(c.Text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	integer, float := scanNumber(digits)
	suffix := c.Suffix | 0x20 // in lower case
	if c.Kind == ast.IntConstant && !integer || c.Kind == ast.FloatConstant && !float {
		p.fail(c.Loc, "%q is not a valid number of its kind.", c.Text)
	} else if c.Suffix != 0 && (suffix < 'g' || suffix > 'z') {
		p.fail(c.Loc, "%q is not a valid suffix for a number.", c.Suffix)
	}
	p.wordIf(negative, "-")
	p.word(digits)
	p.wordIf(c.Kind == ast.FloatConstant && integer, ".")
	if c.Suffix != 0 {
		p.char(c.Suffix)
	}
}

// scanNumber reports whether s spells an integer, and whether it spells a float
// or would with a dot after it.
func scanNumber(s string) (integer, float bool) {
	const decimal = "_0123456789"
	digits, exponent := decimal, "eE"
	if len(s) > 2 && s[0] == '0' {
		switch s[1] {
		case 'x', 'X':
			s = s[2:]
			digits = decimal + "abcdefABCDEF"
			exponent = "pP"
		case 'o', 'O':
			s = s[2:]
			digits = "_01234567"
			exponent = ""
		case 'b', 'B':
			s = s[2:]
			digits = "_01"
			exponent = ""
		}
	}
	rest, ok := cutDigits(s, digits)
	if !ok || rest == "" || exponent == "" {
		return ok && rest == "", ok && exponent != ""
	}
	if rest[0] == '.' {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	if len(rest) > 1 && strings.IndexByte(exponent, rest[0]) >= 0 {
		if rest[1] == '+' || rest[1] == '-' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest[1:], decimal)
	}
	return false, ok && rest == ""
}

func cutDigits(s, digits string) (rest string, ok bool) {
	rest = strings.TrimLeft(s, digits)
	return rest, len(rest) < len(s) && s[0] != '_'
}

// escaped writes s between quotes. Characters that can be seen stay as they are.
func (p *printer) escaped(s string, quote byte) {
	p.char(quote)
	done := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if ' ' <= c && c <= '~' && c != quote && c != '\\' {
			continue
		}
		if r, size := utf8.DecodeRuneInString(s[i:]); size > 1 && unicode.IsGraphic(r) {
			i += size - 1
			continue
		}
		p.word(s[done:i])
		done = i + 1
		if k := strings.IndexByte("\n\t\r\b\\\"'", c); k >= 0 {
			p.text = append(p.text, '\\', `ntrb\"'`[k])
		} else {
			p.text = append(p.text, '\\', '0'+c/100, '0'+c/10%10, '0'+c%10)
		}
	}
	p.word(s[done:])
	p.char(quote)
}

// canQuote reports whether c asks to be written {delim|…|delim}, and would be
// read back unchanged.
func (p *printer) canQuote(c *ast.Constant) bool {
	if c.Kind != ast.StringConstant || !c.Quoted {
		return false
	}
	valid := isPlainDelimiter(c.Delim) ||
		p.version >= ast.OCaml503 && token.IsLower(c.Delim) && !strings.ContainsFunc(c.Delim, token.IsUpperLetter)
	return valid && !strings.Contains(c.Text, "|"+c.Delim+"}")
}

func isPlainDelimiter(s string) bool { return strings.Trim(s, "abcdefghijklmnopqrstuvwxyz_") == "" }

// quoted writes a quoted string from its first delimiter on.
func (p *printer) quoted(c *ast.Constant) {
	p.word(c.Delim)
	p.char('|')
	if p.version.KeepsCRLF() {
		p.verbatim(c.Text)
	} else {
		p.verbatim(strings.ReplaceAll(c.Text, "\r\n", "\r\r\n")) // the lexer drops one return before a line feed
	}
	p.char('|')
	p.word(c.Delim)
	p.char('}')
}
