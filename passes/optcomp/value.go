package optcomp

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/spell"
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

// An env holds the variables in scope.
type env struct {
	values map[string]value // nil for a variable that is known to be undefined
	trail  []shadowed
	show   func(ast.Loc, value) // may be nil
}

// shadowed is what a name meant before it was set.
type shadowed struct {
	name  string
	value value
	known bool
}

func (e *env) set(name string, v value) {
	old, known := e.values[name]
	e.trail = append(e.trail, shadowed{name, old, known})
	e.values[name] = v
}

// mark returns the point that restore goes back to.
func (e *env) mark() int { return len(e.trail) }

func (e *env) restore(mark int) {
	for _, s := range slices.Backward(e.trail[mark:]) {
		if e.values[s.name] = s.value; !s.known {
			delete(e.values, s.name)
		}
	}
	e.trail = e.trail[:mark]
}

// maxCandidates keeps the time for many errors among many variables linear.
const maxCandidates = 500

// defined fails for a name that was never heard of, which is likely a slip.
func (e *env) defined(name ast.Path) (bool, error) {
	v, known := e.values[name.String()]
	if known {
		return v != nil, nil
	}
	hint := ""
	if len(e.values) <= maxCandidates {
		hint = spell.Hint(name.String(), slices.Sorted(maps.Keys(e.values)))
	}
	if hint == "" {
		hint = "Declare it with [%%define] or [%%undef], or the flag -define or -undef."
	}
	return false, ast.Errorf(name.Loc, "Unknown variable %s.", name).Notef(ast.Loc{}, "%s", hint)
}

func (e *env) lookup(name ast.Path) (value, error) {
	defined, err := e.defined(name)
	if err == nil && !defined {
		err = ast.Errorf(name.Loc, "The variable %s is undefined.", name)
	}
	return e.values[name.String()], err
}
