package show

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// floatLiteral returns x with enough digits to be read back.
func floatLiteral(x float64) (literal string) {
	switch {
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "infinity"
	case math.IsInf(x, -1):
		return "neg_infinity"
	}
	for _, digits := range []int{12, 15, 18} {
		literal = strconv.FormatFloat(x, 'g', digits, 64)
		if back, _ := strconv.ParseFloat(literal, 64); back == x {
			break
		}
	}
	if !strings.ContainsAny(literal, ".e") {
		literal += "."
	}
	return literal
}

// quote returns s between two marks. Bytes past ASCII are escaped unless s is text.
func quote(s string, mark byte, isText bool) string {
	out := []byte{mark}
	for _, b := range []byte(s) {
		switch i := strings.IndexByte("\n\t\r\b", b); {
		case b == mark || b == '\\':
			out = append(out, '\\', b)
		case i >= 0:
			out = append(out, '\\', "ntrb"[i])
		case b < ' ' || b == 127 || b > 127 && !isText:
			out = fmt.Appendf(out, "\\%03d", b)
		default:
			out = append(out, b)
		}
	}
	return string(append(out, mark))
}

// stringLiteral quotes as much of s as there are steps left for.
func (p *printer) stringLiteral(s string, isText bool) string {
	if most := max(p.steps, 8); len(s) > most {
		return fmt.Sprintf("%s... (* string length %d; truncated *)", quote(s[:most], '"', isText), len(s))
	}
	return quote(s, '"', isText)
}
