package randprog

import (
	"slices"
	"strings"
)

// A typ is a type of the generated program or, in a form, a pattern for one.
// The names A to C stand for any data type, N for any boxed integer type, and
// T and U for any type at all.
type typ struct {
	name string
	args []typ
}

func named(name string, args ...typ) typ { return typ{name, args} }

// parseType reads a type such as fn(A,list(int)), and returns what follows it.
func parseType(text string) (t typ, rest string) {
	end := strings.IndexAny(text, "(,)")
	if end < 0 {
		return named(text), ""
	}
	t.name, rest = text[:end], text[end:]
	if rest[0] != '(' {
		return t, rest
	}
	for rest[0] != ')' {
		var arg typ
		arg, rest = parseType(rest[1:])
		t.args = append(t.args, arg)
	}
	return t, rest[1:]
}

// String returns the type in OCaml's syntax.
func (t typ) String() string {
	switch {
	case t.name == "fn":
		return "(" + t.args[0].String() + " -> " + t.args[1].String() + ")"
	case t.name == "pair":
		return "(" + t.args[0].String() + " * " + t.args[1].String() + ")"
	case t.name == "lazy":
		return t.args[0].String() + " Lazy.t"
	case len(t.args) == 1:
		return t.args[0].String() + " " + t.name
	}
	return t.name
}

func (t typ) isVariable() bool { return len(t.name) == 1 }

func (t typ) equal(u typ) bool {
	return t.name == u.name && slices.EqualFunc(t.args, u.args, typ.equal)
}

// isData reports whether values of the type can be compared and hashed. Only
// data is stored in mutable places, so no function can reach itself through one.
func (t typ) isData() bool {
	return t.name != "fn" && t.name != "lazy" && t.name != "exn" &&
		!slices.ContainsFunc(t.args, func(arg typ) bool { return !arg.isData() })
}

func (t typ) size() int {
	n := 1
	for _, arg := range t.args {
		n += arg.size()
	}
	return n
}

// A substitution gives the types that a form's type variables stand for.
type substitution map[string]typ

// match extends s so that pattern stands for t. A failure leaves s in no useful state.
func (s substitution) match(pattern, t typ) bool {
	if !pattern.isVariable() {
		return pattern.name == t.name && slices.EqualFunc(pattern.args, t.args, s.match)
	}
	if known, ok := s[pattern.name]; ok {
		return known.equal(t)
	}
	s[pattern.name] = t
	switch pattern.name {
	case "T", "U":
		return true
	case "N":
		return t.name == "int32" || t.name == "int64" || t.name == "nativeint"
	}
	return t.isData()
}

// resolve applies s to pattern, and picks a type for each variable that s lacks.
func (g *generator) resolve(s substitution, pattern typ) typ {
	if !pattern.isVariable() {
		t := named(pattern.name)
		for _, arg := range pattern.args {
			t.args = append(t.args, g.resolve(s, arg))
		}
		return t
	}
	if _, ok := s[pattern.name]; !ok {
		switch pattern.name {
		case "T", "U":
			s[pattern.name] = g.anyType()
		case "N":
			s[pattern.name] = g.boxedInteger()
		default:
			s[pattern.name] = g.dataType(1)
		}
	}
	return s[pattern.name]
}

func (g *generator) boxedInteger() typ {
	return named(g.oneOf("int32", "int32", "int64", "int64", "nativeint"))
}

func (g *generator) dataType(depth int) typ {
	switch n := g.rand.IntN(100); {
	case n < 25:
		return named("int")
	case n < 47:
		return named("float")
	case n < 58:
		return g.boxedInteger()
	case n < 78 || depth == 0:
		return named(g.oneOf("bool", "char", "string", "string", "shape", "tag", "point"))
	case n < 83:
		return named("pair", g.dataType(depth-1), g.dataType(depth-1))
	}
	return named(g.oneOf("list", "array", "array", "option", "ref", "mixed"), g.dataType(depth-1))
}

func (g *generator) anyType() typ {
	switch g.rand.IntN(24) {
	case 0, 1, 2:
		return named("fn", g.dataType(0), g.anyType())
	case 3:
		return named("fn", named("fn", g.dataType(0), g.dataType(0)), g.dataType(0))
	case 4:
		return named(g.oneOf("list", "option"), named("fn", g.dataType(0), g.dataType(0)))
	case 5:
		return named("lazy", g.dataType(1))
	case 6:
		return named(g.oneOf("exn", "unit"))
	}
	return g.dataType(2)
}
