package prim

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/machine/heap"
)

func freshExceptionID(m *Machine) heap.Value {
	m.exceptions++
	return heap.Int(1<<32 + m.exceptions - 1)
}

// describe returns an exception's name and arguments. show is given those that are blocks.
func describe(e heap.Value, arguments []heap.Value, show func(heap.Value) string) string {
	if e.Tag() == heap.ExceptionTag {
		return strings.Clone(e.Field(0).Text())
	}
	texts := make([]string, len(arguments))
	for i, v := range arguments {
		if v.IsInt() {
			texts[i] = strconv.Itoa(v.Int())
		} else {
			texts[i] = show(v)
		}
	}
	return e.Field(0).Field(0).Text() + "(" + strings.Join(texts, ", ") + ")"
}

// FormatException returns an exception as OCaml's runtime shows an uncaught one.
func (m *Machine) FormatException(e heap.Value) string {
	const longest = 255
	arguments := e.Fields()[1:]
	switch e.Field(0) {
	case m.Static(heap.MatchFailure.Offset()), m.Static(heap.AssertFailure.Offset()),
		m.Static(heap.UndefinedRecursiveModule.Offset()):
		arguments = arguments[0].Fields()
	}
	text := describe(e, arguments, func(v heap.Value) string {
		if v.Tag() != heap.StringTag {
			return "_"
		}
		text, _, _ := strings.Cut(v.Text(), "\x00")
		return "\"" + text + "\""
	})
	return text[:min(len(text), longest)]
}

func formatException(m *Machine) heap.Value { return m.String(m.FormatException(m.Args[0])) }

// exceptionToString shows an exception as Printexc does.
func exceptionToString(m *Machine) heap.Value {
	return m.String(describe(m.Args[0], m.Args[0].Fields()[1:], func(v heap.Value) string {
		switch v.Tag() {
		case heap.StringTag:
			return quote(v.Text())
		case heap.FloatTag:
			return floatLiteral(v.Float())
		}
		return "_"
	}))
}

// quote is Printf's %S.
func quote(s string) string {
	text := []byte{'"'}
	for _, b := range []byte(s) {
		if i := strings.IndexByte("\"\\\n\t\r\b", b); i >= 0 {
			text = append(text, '\\', "\"\\ntrb"[i])
		} else if b < ' ' || b > '~' {
			text = fmt.Appendf(text, "\\%03d", b)
		} else {
			text = append(text, b)
		}
	}
	return string(append(text, '"'))
}

// floatLiteral is string_of_float.
func floatLiteral(x float64) string {
	text := conversion{letter: 'g', precision: 12}.appendFloat(appendSign(nil, math.Signbit(x), 0), math.Abs(x))
	if strings.Trim(string(text), "-0123456789") == "" {
		text = append(text, '.')
	}
	return string(text)
}
