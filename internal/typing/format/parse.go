package format

import (
	"fmt"
	"strings"
)

const (
	maxNumber = 1<<57 - 9 // Sys.max_string_length
	maxDepth  = 100       // of formats inside formats
)

// Parse splits the text of a format literal. It accepts what ocamlc accepts,
// and its errors are ocamlc's.
func Parse(text string) ([]Directive, error) {
	return (&parser{text: text, end: len(text)}).directives()
}

// A parser reads text[pos:end]. After the first error it is at the end.
type parser struct {
	text            string
	pos, end, depth int
	err             error
}

func (p *parser) fail(message string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("invalid format %s: %s", quote(p.text, '"'), fmt.Sprintf(message, args...))
	}
	p.pos = p.end
}

func (p *parser) failAt(pos int, message string, args ...any) {
	p.fail("at character number %d, %s", pos, fmt.Sprintf(message, args...))
}

// quote writes s as an OCaml literal between two marks.
func quote(s string, mark byte) string {
	out := []byte{mark}
	for _, c := range []byte(s) {
		switch i := strings.IndexByte("\n\t\r\b", c); {
		case i >= 0:
			out = append(out, '\\', "ntrb"[i])
		case c == mark || c == '\\':
			out = append(out, '\\', c)
		case c < ' ' || c > '~':
			out = fmt.Appendf(out, `\%03d`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, mark))
}

func (p *parser) at(set string) bool { return p.pos < p.end && among(p.text[p.pos], set) }

func (p *parser) got(set string) bool {
	if !p.at(set) {
		return false
	}
	p.pos++
	return true
}

// more reports whether text is left, and fails if not.
func (p *parser) more() bool {
	if p.pos >= p.end {
		p.failAt(p.end, "unexpected end of format")
	}
	return p.err == nil
}

func (p *parser) next() byte {
	if !p.more() {
		return 0
	}
	p.pos++
	return p.text[p.pos-1]
}

const digits = "0123456789"

func (p *parser) number() int {
	n := 0
	for p.at(digits) {
		n = n*10 + int(p.next()-'0')
		if n > maxNumber {
			p.fail("integer %d is greater than the limit %d", n, maxNumber)
		}
	}
	return n
}

// format: { text | "%" conversion | "@" layout }
func (p *parser) directives() ([]Directive, error) {
	var all []Directive
	for p.pos < p.end {
		switch start := p.pos; {
		case p.got("%"):
			if d := p.conversion(); d.Kind != Text || d.Text != "" {
				all = append(all, d)
			}
		case p.got("@"):
			all = append(all, p.layout())
		default:
			for p.pos < p.end && !p.at("%@") {
				p.pos++
			}
			all = append(all, Directive{Kind: Text, Text: p.text[start:p.pos]})
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return all, nil
}

// inner parses the format that lies between two places.
func (p *parser) inner(start, end int) []Directive {
	if p.depth == maxDepth {
		p.fail("formats are nested more than %d deep", maxDepth)
	}
	if p.err != nil {
		return nil
	}
	all, err := (&parser{text: p.text, pos: start, end: end, depth: p.depth + 1}).directives()
	if err != nil {
		p.err, p.pos = err, p.end
	}
	return all
}

// subformat: format "%" closer
func (p *parser) subformat(closer byte) []Directive {
	start := p.pos
	for open := []byte{closer}; len(open) > 0 && p.err == nil; {
		want := open[len(open)-1]
		if p.pos == p.end {
			p.fail(`unclosed sub-format, expected "%%%c" at character number %d`, want, p.end)
		}
		if p.next() != '%' {
			continue
		}
		skip := p.got("_")
		switch c := p.next(); {
		case c == '{':
			open = append(open, '}')
		case c == '(':
			open = append(open, ')')
		case skip:
		case c == want:
			open = open[:len(open)-1]
		case among(c, "})"):
			p.failAt(p.pos-1, "character '%c' expected, read '%c'", want, c)
		}
	}
	return p.inner(start, p.pos-2)
}

// set: ["^"] member { member | member "-" member } "]"
func (p *parser) set() string {
	var in [256]bool
	negated := p.got("^")
	escape := func(at int) byte {
		c := p.next()
		if !among(c, "%@") {
			p.fail("'%%' alone is not accepted in character sets, use %%%% instead at position %d.", at)
		}
		return c
	}
	for first, afterItem := true, false; p.more() && (first || !p.got("]")); first = false {
		low := p.next()
		high := low
		switch {
		case low == '-' && afterItem:
		case low == '%' && !p.at("]-"):
			low = escape(p.pos)
			high, afterItem = low, true
		case !p.got("-"):
			afterItem = false
		case p.at("]"):
			in['-'] = true
		default:
			high = p.next()
			if high == '%' {
				high = escape(p.pos - 1)
			}
			afterItem = true
		}
		for c := int(low); c <= int(high); c++ {
			in[c] = true
		}
	}
	var members []byte
	for c, listed := range in {
		if listed != negated {
			members = append(members, byte(c))
		}
	}
	return string(members)
}

// layout: ("[" | "{") ["<" format ">"] | ";" ["<" int [int] ">"] | "<" int ">" | "%%" | char
func (p *parser) layout() Directive {
	start := p.pos - 1
	if strings.HasPrefix(p.text[p.pos:p.end], "%%") {
		p.pos += 2
		return Directive{Kind: Layout, Text: "@%"}
	}
	if p.pos == p.end || p.at("%") {
		return Directive{Kind: Text, Text: "@"}
	}
	d := Directive{Kind: Layout}
	switch p.next() {
	case '[':
		return Directive{Kind: OpenBox, Inner: p.bracketed()}
	case '{':
		return Directive{Kind: OpenTag, Inner: p.bracketed()}
	case ' ':
		d.Numbers[0] = 1
	case ';':
		d.Numbers[0] = 1
		if p.at("<") {
			p.numbers(p.pos+1, &d, 2)
		}
	case '<':
		p.numbers(p.pos, &d, 1)
	}
	d.Text = p.text[start:p.pos]
	return d
}

func (p *parser) bracketed() []Directive {
	if !p.at("<") {
		return nil
	}
	start := p.pos
	p.pos += strings.IndexByte(p.text[start:p.end], '>') + 1
	return p.inner(start, p.pos)
}

// numbers reads up to limit integers and a ">" from start, or else changes nothing.
func (p *parser) numbers(start int, d *Directive, limit int) {
	q := parser{text: p.text, pos: start, end: p.end}
	var found [2]int
	for i := 0; i <= limit; i++ {
		for q.at(" ") {
			q.pos++
		}
		if i > 0 && q.got(">") {
			p.pos, d.Numbers = q.pos, found
			return
		}
		sign := 1
		if q.got("-") {
			sign = -1
		}
		if i == limit || !q.at(digits) {
			return
		}
		found[i] = sign * q.number()
	}
}
