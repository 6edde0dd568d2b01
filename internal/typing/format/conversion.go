package format

import "strings"

// A conversion is a % directive whose flags are being checked against its letter.
type conversion struct {
	*parser
	Directive
	start, stop int // the text from the % to the letter
}

// conversion: ["_"] { flag } [size] ["." size] letter
func (p *parser) conversion() Directive {
	c := conversion{parser: p, start: p.pos - 1}
	c.Skip = p.got("_")
	c.flagsAndSizes()
	c.Letter = p.next()
	c.stop = p.pos
	if p.err == nil {
		c.body()
	}
	return c.Directive
}

func (c *conversion) has(flag byte) bool { return among(flag, c.Flags) }

func (c *conversion) incompatible(letter byte, option string) {
	c.failAt(c.start, "%s is incompatible with '%s' in sub-format %s", option, []byte{letter},
		quote(c.text[c.start:c.stop], '"'))
}

func (c *conversion) size() Size {
	switch {
	case c.at(digits):
		return Size(c.number())
	case c.got("*"):
		return Star
	}
	return Absent
}

func (c *conversion) flagsAndSizes() {
	const order = "-0+ #"
	start := c.pos
	for c.at(order) {
		if flag := c.next(); among(flag, c.text[start:c.pos-1]) {
			c.failAt(c.pos-1, "duplicate flag '%c'", flag)
		}
	}
	for _, flag := range order {
		if strings.ContainsRune(c.text[start:c.pos], flag) {
			c.Flags += string(flag)
		}
	}
	c.stop = c.pos
	if c.more() && c.has('-') && c.has('0') {
		c.incompatible('-', "0")
	}
	c.Width = c.size()
	switch {
	case c.Width != Absent:
	case c.has('-'):
		c.failAt(c.pos-1, "'-' without padding")
	case c.has('0'):
		c.Width, c.Flags = 0, c.Flags[1:]
	}
	c.Precision = Absent
	if c.got(".") && c.more() {
		c.Precision = c.size()
		if c.Precision == Absent {
			c.failAt(c.pos-1, "'.' without precision")
		}
	}
}

// body reads what follows the letter, and rejects the options that it does not take.
// Those are named by their characters, with w for a width and p for a precision.
func (c *conversion) body() {
	letter, takes := c.Letter, "_w"
	c.Kind = Convert
	if among(letter, "lnL") && c.at(intLetters) {
		c.Box, c.Letter = letter, c.next()
	}
	switch {
	case among(c.Letter, intLetters):
		takes = c.integer()
	case among(letter, floatLetters):
		takes = c.float()
	case among(letter, "sSbB"):
		if c.has('0') {
			c.incompatible(letter, "0")
		}
		if c.Skip && c.Width == Absent && c.Precision == Star {
			c.incompatible('_', "'*'")
		}
		c.skippedWidth()
	case letter == 'c':
		c.plainWidth('c')
		if c.Width > 0 {
			c.failAt(c.stop, "non-zero widths are unsupported for %%c conversions")
		}
	case among(letter, "C"+counterLetters):
		takes = "_"
	case among(letter, "[{("):
		c.enclosed()
	case letter == 'r':
		c.Kind, takes = Reader, "_"
	case among(letter, "at!"):
		c.Kind, takes = Printer+Kind(strings.IndexByte("at!", letter)), ""
	case among(letter, "%@,"):
		c.Kind = Text
		c.Text = strings.Trim(string(letter), ",")
		takes = ""
	case among(letter, "-+# _"):
		c.failAt(c.start, "flag '%c' is only allowed after the '%%', before padding and precision", letter)
	default:
		c.failAt(c.stop-1, `invalid conversion "%%%s"`, []byte{letter})
	}
	c.rejectOthers(letter, takes)
}

func (c *conversion) rejectOthers(letter byte, takes string) {
	for _, flag := range []byte("+# ") {
		if c.has(flag) && !among(flag, takes) {
			c.incompatible(letter, quote(string(flag), '\''))
		}
	}
	switch {
	case c.Width != Absent && !among('w', takes):
		c.incompatible(letter, "`padding'")
	case c.Precision != Absent && !among('p', takes):
		c.incompatible(c.blamed(letter), "`precision'")
	case c.Skip && c.has('+'):
		c.incompatible('_', "'+'")
	case c.Skip && !among('_', takes):
		c.incompatible(letter, "'_'")
	}
}

func (c *conversion) blamed(letter byte) byte {
	if c.Skip {
		return '_'
	}
	return letter
}

// plainWidth allows only a number as the width.
func (c *conversion) plainWidth(letter byte) {
	switch {
	case c.Width == Star:
		c.incompatible(letter, "'*'")
	case c.has('0'), c.has('-'):
		c.incompatible(letter, quote(c.Flags[:1], '\''))
	}
}

func (c *conversion) skippedWidth() {
	if c.Skip {
		c.plainWidth('_')
	}
}

func (c *conversion) integer() (takes string) {
	if c.Box != 0 {
		c.stop++
	}
	signed := c.has('+') || c.has(' ')
	switch {
	case signed && c.has('#') && among(c.Letter, "diu"):
		c.incompatible(c.Letter, "'#'")
	case c.has('+') && c.has(' '):
		c.incompatible(' ', "'+'")
	case signed && !among(c.Letter, "di"):
		c.incompatible(c.Letter, quote(strings.Trim(c.Flags, "-0#"), '\''))
	}
	if c.Box != 0 {
		c.stop--
	}
	c.skippedWidth()
	if c.Skip {
		return "_w+# "
	}
	if c.has('0') && c.Precision != Absent {
		c.incompatible('0', "precision")
	}
	return "_wp+# "
}

func (c *conversion) float() (takes string) {
	if c.has('+') && c.has(' ') {
		c.incompatible(' ', "'+'")
	}
	if c.Skip && c.Precision == Star {
		c.incompatible('_', "'*'")
	}
	c.skippedWidth()
	return "_wp+# "
}

func (c *conversion) enclosed() {
	switch c.Letter {
	case '[':
		c.Text = c.set()
	case '{':
		c.Kind, c.Inner = Summary, c.subformat('}')
	default:
		c.Kind, c.Inner = Substitute, c.subformat(')')
	}
	c.plainWidth(c.blamed(c.Letter))
}
