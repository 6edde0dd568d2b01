package prim

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/graft/graft/internal/machine/heap"
)

// A conversion is one of C's printf:
//
//	% [-+ #0]* width? (. precision)? [lLn]? letter
type conversion struct {
	left, zeros, alternate bool
	plus                   byte // what precedes a number that is not negative, or 0
	width, precision       int  // precision is -1 if absent
	letter                 byte
}

// maxWidth is where C's printf gives up.
const maxWidth = math.MaxInt32

func parseConversion(format string) conversion {
	c := conversion{precision: -1}
	for i := range len(format) {
		switch b := format[i]; {
		case b == '0' && c.width == 0 && c.precision < 0:
			c.zeros = true
		case '0' <= b && b <= '9' && c.precision < 0:
			c.width = min(c.width*10+int(b-'0'), maxWidth)
		case '0' <= b && b <= '9':
			c.precision = min(c.precision*10+int(b-'0'), maxWidth)
		case b == '.':
			c.precision = 0
		case b == '-':
			c.left = true
		case b == '#':
			c.alternate = true
		case b == '+' || b == ' ':
			c.plus = max(c.plus, b)
		default:
			c.letter = b
		}
	}
	return c
}

func appendSign(text []byte, negative bool, plus byte) []byte {
	if negative {
		return append(text, '-')
	} else if plus != 0 {
		return append(text, plus)
	}
	return text
}

// pad inserts n copies of b, if n is positive.
func pad(text []byte, at, n int, b byte) []byte {
	if n <= 0 {
		return text
	}
	text = slices.Grow(text, n)[:len(text)+n]
	copy(text[at+n:], text[at:])
	fill(text[at:at+n], b)
	return text
}

// justify returns the string for a number whose digits begin at start.
func (m *Machine) justify(c conversion, text []byte, start int) heap.Value {
	switch missing := c.width - len(text); {
	case c.left:
		text = pad(text, len(text), missing, ' ')
	case c.zeros:
		text = pad(text, start, missing, '0')
	default:
		text = pad(text, 0, missing, ' ')
	}
	if c.letter <= 'Z' {
		for i, b := range text {
			if b >= 'a' {
				text[i] -= 'a' - 'A'
			}
		}
	}
	m.text = text
	return m.bytes(text)
}

// decimal is "%d", written in place.
func (m *Machine) decimal(n int64) heap.Value {
	magnitude, sign := uint64(max(n, -n)), int(uint64(n)>>63)
	size := sign + 1
	for bound := uint64(10); magnitude >= bound; bound *= 10 {
		size++
	}
	v := m.Alloc(heap.StringTag, size)
	text := v.Bytes()
	text[0] = '-'
	for i := size - 1; i >= sign; i-- {
		text[i], magnitude = '0'+byte(magnitude%10), magnitude/10
	}
	return v
}

// formatInteger prints an integer of the given size by the format in the first argument.
func (m *Machine) formatInteger(n int64, size int) heap.Value {
	format := m.Args[0].Text()
	if format == "%d" {
		return m.decimal(n)
	}
	c := parseConversion(format)
	text := m.text[:0]
	magnitude := uint64(n) << (64 - size) >> (64 - size)
	base := 10
	switch c.letter {
	case 'd', 'i':
		text, magnitude = appendSign(text, n < 0, c.plus), uint64(max(n, -n))
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if c.alternate && n != 0 {
			text = append(text, "0x"...)
		}
	}
	start := len(text)
	if n != 0 || c.precision != 0 {
		text = strconv.AppendUint(text, magnitude, base)
	}
	text = pad(text, start, c.precision-len(text[start:]), '0')
	if base == 8 && c.alternate && (len(text) == 0 || text[0] != '0') {
		text = pad(text, 0, 1, '0')
	}
	c.zeros = c.zeros && c.precision < 0
	return m.justify(c, text, start)
}

func formatInt(m *Machine) heap.Value   { return m.formatInteger(int64(m.Args[1].Int()), 63) }
func formatInt32(m *Machine) heap.Value { return m.formatInteger(m.Args[1].Int64(), 32) }
func formatInt64(m *Machine) heap.Value { return m.formatInteger(m.Args[1].Int64(), 64) }

func formatFloat(m *Machine) heap.Value {
	c, x := parseConversion(m.Args[0].Text()), m.Args[1].Float()
	text := appendSign(m.text[:0], math.Signbit(x), c.plus)
	start := len(text)
	c.zeros = c.zeros && x-x == 0 // Infinities and nan are padded with spaces.
	return m.justify(c, c.appendFloat(text, math.Abs(x)), start)
}

// appendFloat appends x, which has no sign, in lower case.
func (c conversion) appendFloat(text []byte, x float64) []byte {
	if x != x {
		return append(text, "nan"...)
	} else if x > math.MaxFloat64 {
		return append(text, "inf"...)
	}
	style, precision := c.letter|('a'-'A'), c.precision
	if precision < 0 {
		precision = 6
	}
	if style == 'g' {
		precision = max(precision, 1)
	}
	if !c.alternate {
		return strconv.AppendFloat(text, x, style, precision, 64)
	}
	// The alternate form keeps the point and trailing zeros.
	if style == 'g' {
		style, precision = 'e', precision-1
		scientific := strconv.AppendFloat(nil, x, style, precision, 64)
		exponent, _ := strconv.Atoi(string(scientific[bytes.IndexByte(scientific, 'e')+1:])) // just printed
		if -4 <= exponent && exponent <= precision {
			style, precision = 'f', precision-exponent
		}
	}
	start := len(text)
	text = strconv.AppendFloat(text, x, style, precision, 64)
	switch {
	case precision > 0:
		return text
	case style == 'e':
		return pad(text, start+1, 1, '.')
	default:
		return append(text, '.')
	}
}

// formatHexFloat takes a float, the number of digits after the point (all that are
// needed if it is negative), and the sign of a positive number ('-' for none).
func formatHexFloat(m *Machine) heap.Value {
	x := m.Args[0].Float()
	precision := m.Args[1].Int()
	plus := byte(m.Args[2].Int())
	if plus == '-' {
		plus = 0
	}
	text := appendSign(m.text[:0], math.Signbit(x), plus)
	switch {
	case x != x:
		text = append(text, "nan"...)
	case math.IsInf(x, 0):
		text = append(text, "infinity"...)
	default:
		text = appendHexFloat(text, math.Float64bits(math.Abs(x)), min(precision, maxWidth))
	}
	m.text = text
	return m.bytes(text)
}

// appendHexFloat differs from strconv in that it normalizes neither a subnormal
// number nor one that was rounded up to 2.
func appendHexFloat(text []byte, word uint64, precision int) []byte {
	const fraction, digits = 1<<52 - 1, "0123456789abcdef"
	mantissa, exponent := word&fraction, 0
	if word > fraction {
		mantissa, exponent = mantissa|1<<52, int(word>>52)-1023
	} else if word > 0 {
		exponent = -1022
	}
	if 0 <= precision && precision < 13 {
		dropped := 52 - 4*precision
		mantissa = (mantissa + 1<<(dropped-1) - 1 + mantissa>>dropped&1) >> dropped << dropped
	}
	text = append(text, '0', 'x', digits[mantissa>>52])
	for i := 0; i < precision || precision < 0 && mantissa&fraction != 0; i++ {
		if i == 0 {
			text = append(text, '.')
		}
		mantissa = mantissa & fraction << 4
		text = append(text, digits[mantissa>>52])
	}
	text = appendSign(append(text, 'p'), exponent < 0, '+')
	return strconv.AppendInt(text, int64(max(exponent, -exponent)), 10)
}
