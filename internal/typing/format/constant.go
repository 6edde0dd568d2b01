package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Constant is an OCaml value: an Immediate, a Chars or a Block.
type Constant interface{ constant() }

// An Immediate is an integer, a character or a constant constructor.
type Immediate int

// Chars is a string.
type Chars string

// A Block is a record, or a constructor with arguments.
type Block struct {
	Tag    int
	Fields []Constant
}

func (Immediate) constant() {}
func (Chars) constant()     {}
func (Block) constant()     {}

func block(tag int, fields ...Constant) Block { return Block{tag, fields} }

// Value returns the CamlinternalFormatBasics.format6 for a literal and its directives.
func Value(text string, directives []Directive) Constant {
	return block(0, list(directives), Chars(text))
}

func list(directives []Directive) Constant {
	var tail Constant = Immediate(0)
	for _, d := range slices.Backward(directives) {
		tail = block(0, d.Constant(), tail)
	}
	return tail
}

// Constant returns d as a CamlinternalFormatBasics.directive.
func (d Directive) Constant() Constant {
	const skipTag = 2
	if d.Skip {
		d.Skip = false
		return block(skipTag, d.Constant())
	}
	// A Kind is numbered as its constructor is declared in the library, where Text is the first that
	// has arguments.
	tag := int(d.Kind - Text)
	switch d.Kind {
	case Text:
		return block(tag, Chars(d.Text))
	case Convert:
		if bare := strings.IndexByte("ds", d.Letter); bare >= 0 && d.Box == 0 && d.Flags == "" && d.Width == Absent &&
			d.Precision == Absent {
			return Immediate(bare)
		}
		return block(tag, block(0, Immediate(d.Letter), Immediate(cmp.Or(d.Box, ' ')), Chars(d.Flags),
			d.Width.value(), d.Precision.value(), Chars(d.detail())))
	case Summary:
		return block(tag, Chars(summary(Args(d.Inner))))
	case Substitute, OpenBox, OpenTag:
		return block(tag, list(d.Inner))
	case Layout:
		return block(tag, d.layout(), Chars(d.Text))
	default:
		return Immediate(d.Kind)
	}
}

func (s Size) value() Constant {
	if s < 0 {
		return Immediate(Absent - s)
	}
	return block(0, Immediate(s))
}

// detail returns a number's C format. The library applies widths, the precision of
// integers and the grouping of digits itself, since OCaml's rules are not C's.
func (d Directive) detail() string {
	sign := strings.Trim(d.Flags, "-0#")
	switch {
	case among(d.Letter, counterLetters):
		return "%u"
	case among(d.Letter, "xXo") && strings.Contains(d.Flags, "#"):
		return "%#" + string(d.Letter)
	case d.Letter == 'i':
		return "%" + sign + "d"
	case among(d.Letter, intLetters):
		return "%" + sign + string(d.Letter)
	case !among(d.Letter, "feEgGF") || d.Precision == Star:
		return d.Text
	}
	letter, precision := d.Letter, 6
	if letter == 'F' {
		letter, precision = 'g', 12
	}
	if d.Precision != Absent {
		precision = int(d.Precision)
	}
	return "%" + sign + "." + strconv.Itoa(precision) + string(letter)
}

func (d Directive) layout() Constant {
	c := d.Text[1]
	switch constant := strings.IndexByte("]}?\n.", c); {
	case constant >= 0:
		return Immediate(constant)
	case among(c, ", ;"):
		return block(0, Immediate(d.Numbers[0]), Immediate(d.Numbers[1]))
	case len(d.Text) > 2:
		return block(1, Immediate(d.Numbers[0]))
	case among(c, "@%"):
		return block(2, Chars(d.Text[1:]))
	}
	return block(3, Immediate(c))
}
