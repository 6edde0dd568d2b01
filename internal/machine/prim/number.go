package prim

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/machine/heap"
)

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// digitValue returns 36 for what is no digit in any base.
func digitValue(b byte) uint64 {
	switch lower := b | ('a' - 'A'); {
	case '0' <= b && b <= '9':
		return uint64(b - '0')
	case 'a' <= lower && lower <= 'z':
		return uint64(lower-'a') + 10
	}
	return 36
}

// parseInteger reads an integer of the given size in bits:
//
//	[-+]? (0 [xXoObBuU])? digit (digit | _)*
//
// With a prefix, it may be as large as an unsigned one, and wraps around.
func parseInteger(s string, size int) (n int64, ok bool) {
	s, negative := cutSign(s)
	base, most := uint64(10), uint64(1)<<(size-1)
	if !negative {
		most--
	}
	if len(s) > 1 && s[0] == '0' {
		if i := strings.IndexByte("xobu", s[1]|('a'-'A')); i >= 0 {
			s = s[2:]
			base = [...]uint64{16, 8, 2, 10}[i]
			most = math.MaxUint64 >> (64 - size)
		}
	}
	var magnitude uint64
	for i := range len(s) {
		if s[i] == '_' && i > 0 {
			continue
		}
		digit := digitValue(s[i])
		high, low := bits.Mul64(magnitude, base)
		magnitude = low + digit
		if digit >= base || high != 0 || magnitude < low || magnitude > most {
			return 0, false
		}
	}
	if negative {
		magnitude = -magnitude
	}
	return int64(magnitude) << (64 - size) >> (64 - size), s != ""
}

func intOfString(m *Machine) heap.Value {
	if n, ok := parseInteger(m.Args[0].Text(), 63); ok {
		return heap.Int(int(n))
	}
	return m.raiseWith(heap.Failure, "int_of_string")
}

func (m *Machine) boxedOfString(tag heap.Tag, size int, function string) heap.Value {
	if n, ok := parseInteger(m.Args[0].Text(), size); ok {
		return m.Box(tag, heap.Value(n))
	}
	return m.raiseWith(heap.Failure, function)
}

func int32OfString(m *Machine) heap.Value {
	return m.boxedOfString(heap.Int32Tag, 32, "Int32.of_string")
}
func int64OfString(m *Machine) heap.Value {
	return m.boxedOfString(heap.Int64Tag, 64, "Int64.of_string")
}

func nativeintOfString(m *Machine) heap.Value {
	return m.boxedOfString(heap.NativeintTag, 64, "Nativeint.of_string")
}

// parseFloat reads what C's strtod does, with underscores anywhere.
func parseFloat(s string) (x float64, ok bool) {
	s, negative := cutSign(strings.TrimLeft(strings.ReplaceAll(s, "_", ""), " \t\n\v\f\r"))
	switch lower := strings.ToLower(s); {
	case s == "" || s[0] == '-' || s[0] == '+':
		return 0, false
	case strings.HasPrefix(lower, "nan"):
		isAlphanumeric := func(r rune) bool { return r < 128 && digitValue(byte(r)) < 36 }
		payload := strings.TrimFunc(strings.TrimPrefix(lower[3:], "("), isAlphanumeric)
		x = math.Float64frombits(0x7ff8 << 48)
		ok = lower == "nan" || lower[3] == '(' && payload == ")" && lower[len(lower)-1] == ')'
	default:
		if strings.HasPrefix(lower, "0x") && !strings.Contains(lower, "p") {
			s += "p0"
		}
		var err error
		x, err = strconv.ParseFloat(s, 64)
		ok = err == nil || errors.Is(err, strconv.ErrRange)
	}
	if negative {
		x = math.Copysign(x, -1)
	}
	return x, ok
}

func floatOfString(m *Machine) heap.Value {
	if x, ok := parseFloat(m.Args[0].Text()); ok {
		return m.Float(x)
	}
	return m.raiseWith(heap.Failure, "float_of_string")
}

func classifyFloat(m *Machine) heap.Value {
	const normal, subnormal, zero, infinite, nan = 0, 1, 2, 3, 4
	switch x := math.Abs(m.Args[0].Float()); {
	case x > math.MaxFloat64:
		return heap.Int(infinite)
	case x >= 0x1p-1022:
		return heap.Int(normal)
	case x > 0:
		return heap.Int(subnormal)
	case x == 0:
		return heap.Int(zero)
	}
	return heap.Int(nan)
}

func frexp(m *Machine) heap.Value {
	fraction, exponent := math.Frexp(m.Args[0].Float())
	return m.Block(0, m.Float(fraction), heap.Int(exponent))
}

func ldexp(m *Machine) heap.Value {
	return m.Float(math.Ldexp(m.Args[0].Float(), int(int32(m.Args[1].Int()))))
}

func modf(m *Machine) heap.Value {
	x := m.Args[0].Float()
	whole, fraction := math.Trunc(x), 0.0
	if whole != x {
		fraction = x - whole
	}
	return m.floats(math.Copysign(fraction, x), whole)
}

// floats returns a tuple of floats.
func (m *Machine) floats(xs ...float64) heap.Value {
	return m.record(len(xs), func(i int) heap.Value { return m.Float(xs[i]) })
}

func fma(m *Machine) heap.Value {
	return m.Float(math.FMA(m.Args[0].Float(), m.Args[1].Float(), m.Args[2].Float()))
}

func signBit(m *Machine) heap.Value { return heap.Bool(math.Signbit(m.Args[0].Float())) }

// truncate converts as x86-64 does: what does not fit becomes the least integer.
func truncate(x float64, size int) heap.Value {
	if bound := float64(uint64(1) << (size - 1)); x >= -bound && x < bound {
		return heap.Value(x)
	}
	return -1 << (size - 1)
}

func int32OfFloat(m *Machine) heap.Value {
	return m.Box(heap.Int32Tag, truncate(m.Args[0].Float(), 32))
}
func int64OfFloat(m *Machine) heap.Value {
	return m.Box(heap.Int64Tag, truncate(m.Args[0].Float(), 64))
}
func nativeintOfFloat(m *Machine) heap.Value {
	return m.Box(heap.NativeintTag, truncate(m.Args[0].Float(), 64))
}
func boxedToFloat(m *Machine) heap.Value { return m.Float(float64(m.Args[0].Int64())) }

func int32BitsOfFloat(m *Machine) heap.Value {
	return m.Box(heap.Int32Tag, heap.Value(int32(math.Float32bits(float32(m.Args[0].Float())))))
}

func int32FloatOfBits(m *Machine) heap.Value {
	return m.Float(float64(math.Float32frombits(uint32(m.Args[0].Int64()))))
}
