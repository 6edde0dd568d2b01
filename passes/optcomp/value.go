package optcomp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A value is what an expression in a directive stands for.
type value interface {
	// String is what to_string gives.
	String() string
	typeName() string
}

type (
	boolean bool
	integer int
	char    byte
	text    string
	tuple   []value // () if it is empty
)

func (v boolean) String() string { return strconv.FormatBool(bool(v)) }
func (v integer) String() string { return strconv.Itoa(int(v)) }
func (v char) String() string    { return string([]byte{byte(v)}) }
func (v text) String() string    { return string(v) }
func (v tuple) String() string   { return v.join(value.String, ", ") }

func (boolean) typeName() string { return "bool" }
func (integer) typeName() string { return "int" }
func (char) typeName() string    { return "char" }
func (text) typeName() string    { return "string" }
func (v tuple) typeName() string { return v.join(value.typeName, " * ") }

func (v tuple) join(show func(value) string, separator string) string {
	parts := make([]string, len(v))
	for i, part := range v {
		parts[i] = show(part)
	}
	return "(" + strings.Join(parts, separator) + ")"
}

// compare orders two values of one type.
func compare(a, b value) int {
	switch a := a.(type) {
	case integer:
		return cmp.Compare(a, b.(integer))
	case tuple:
		return slices.CompareFunc(a, b.(tuple), compare)
	}
	return cmp.Compare(a.String(), b.String()) // "false" comes before "true"
}

// maxSize limits a value, since a few definitions can double one many times over.
const maxSize = 1 << 16

func size(v value) int {
	n := 1
	switch v := v.(type) {
	case text:
		n += len(v)
	case tuple:
		for _, part := range v {
			n += size(part)
		}
	}
	return n
}
