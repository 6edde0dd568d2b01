package jane_test

// This file writes random type definitions, and values of them, as OCaml source. Scalars
// come from short lists, so that two values often differ only in a late part.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// maxDepth is how far a value goes before it takes the shortest way to end.
const maxDepth = 4

// A sample is a type, with a way to write values of it.
type sample struct {
	text  string
	value func(depth int) string
}

// A definition is a named type. If it is generic, it has the one parameter 'a.
type definition struct {
	name          string
	generic, tags bool
	value         func(depth int) string
}

type generator struct {
	*rand.Rand
	defined []*definition
	current *definition
	names   int

	// argument writes a value of 'a, while a value of a generic type is being written.
	argument func(depth int) string
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 15))} }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// name returns a new name. Names are in no alphabetical order, and may be long enough for a negative hash.
func (g *generator) name(initials ...string) string {
	g.names++
	return fmt.Sprint(pick(g, initials...), pick(g, "", "x", "_long_name"), g.names)
}

// define returns the source of a new type, and an instance of it with no variable.
func (g *generator) define() (source string, instance sample) {
	d := &definition{name: fmt.Sprint("t", len(g.defined)), generic: g.IntN(4) == 0}
	g.current = d
	var body sample
	switch g.IntN(6) {
	case 0:
		body = g.record()
	case 1:
		body, d.tags = g.tags(2), true
	case 2:
		body = g.typ(2)
	default:
		body = g.variant()
	}
	d.value, g.current = body.value, nil
	instance = g.instance(d, g.scalar())
	g.defined = append(g.defined, d)
	return fmt.Sprintf("type %s = %s", g.self(d).text, body.text), instance
}

// self returns d as its own definition names it.
func (g *generator) self(d *definition) sample {
	text := d.name
	if d.generic {
		text = "'a " + text
	}
	return sample{text, func(depth int) string { return d.value(depth - 1) }}
}

// instance returns d with arg for its parameter, if it has one.
func (g *generator) instance(d *definition, arg sample) sample {
	if !d.generic {
		return g.self(d)
	}
	return sample{arg.text + " " + d.name, func(depth int) string {
		outer := g.argument
		defer func() { g.argument = outer }()
		g.argument = func(depth int) string { // arg may use the outer 'a
			inner := g.argument
			defer func() { g.argument = inner }()
			g.argument = outer
			return arg.value(depth)
		}
		return d.value(depth - 1)
	}}
}

func (g *generator) scalar() sample {
	row := pick(g,
		[]string{"int", "0", "1", "(-1)", "128", "(-40000)", "Int.max_value"},
		[]string{"string", `""`, `"a"`, `"a b"`, `"(\"\n\255"`},
		[]string{"float", "0.", "(-0.)", "1.5", "1e100", "Float.infinity"},
		[]string{"bool", "false", "true"},
		[]string{"char", "'a'", `'\n'`},
		[]string{"int32", "0l", "(-70000l)"},
		[]string{"int64", "1L", "Int64.min_value"},
		[]string{"unit", "()"})
	return sample{row[0], func(int) string { return pick(g, row[1:]...) }}
}

// typ returns a type expression of at most the given height.
func (g *generator) typ(height int) sample {
	switch choice := g.IntN(10); {
	case choice == 0 && g.current.generic:
		return sample{"'a", func(depth int) string { return g.argument(depth) }}
	case choice < 4 || height == 0:
		return g.scalar()
	case choice < 6 && len(g.defined) > 0:
		return g.instance(pick(g, g.defined...), g.typ(height-1))
	case choice < 8:
		return g.container(g.typ(height - 1))
	case choice == 8:
		return g.tags(height - 1)
	}
	return product("(", " * ", ", ", ")", g.types(2+g.IntN(2), height-1))
}

func (g *generator) types(n, height int) []sample {
	parts := make([]sample, n)
	for i := range parts {
		parts[i] = g.typ(height)
	}
	return parts
}

// container returns a list or an option of elem.
func (g *generator) container(elem sample) sample {
	if g.IntN(2) == 0 {
		return sample{elem.text + " list", func(depth int) string {
			return list(elem, g.IntN(min(max(depth, 0), 2)+1), depth-1)
		}}
	}
	return sample{elem.text + " option", func(depth int) string {
		if depth <= 0 || g.IntN(3) == 0 {
			return "None"
		}
		return "(Some " + elem.value(depth-1) + ")"
	}}
}

func list(elem sample, length, depth int) string {
	return product("[", "", "; ", "]", slices.Repeat([]sample{elem}, length)).value(depth)
}

// product joins parts between two brackets, with one separator for types and one for values.
func product(opening, inType, inValue, closing string, parts []sample) sample {
	join := func(separator string, write func(sample) string) string {
		texts := make([]string, len(parts))
		for i, part := range parts {
			texts[i] = write(part)
		}
		return opening + strings.Join(texts, separator) + closing
	}
	return sample{join(inType, func(part sample) string { return part.text }), func(depth int) string {
		return join(inValue, func(part sample) string { return part.value(depth) })
	}}
}

// sum joins alternatives. The first must not be recursive, since deep values take that one.
func (g *generator) sum(opening, closing string, alternatives []sample) sample {
	return sample{product(opening, " | ", "", closing, alternatives).text, func(depth int) string {
		if depth <= 0 {
			return alternatives[0].value(depth)
		}
		return pick(g, alternatives...).value(depth)
	}}
}

func (g *generator) record() sample {
	fields := g.types(1+g.IntN(4), 2)
	for i, field := range fields {
		label, attribute := g.name("f", "a", "z"), pick(g, "", "", "", "", "", " [@ignore]")
		fields[i] = sample{label + " : " + field.text + attribute, func(depth int) string {
			return label + " = " + field.value(depth)
		}}
	}
	return product("{ ", "; ", "; ", " }", fields)
}

func constant(name string) sample { return sample{name, func(int) string { return name }} }

func applied(name string, arg sample) sample {
	return sample{name + " of " + arg.text, func(depth int) string { return "(" + name + " " + arg.value(depth) + ")" }}
}

func (g *generator) variant() sample {
	constructors := make([]sample, 1+g.IntN(5))
	for i := range constructors {
		name := g.name("K", "A", "Z")
		switch choice := g.IntN(6); {
		case choice < 2:
			constructors[i] = constant(name)
		case choice == 2:
			constructors[i] = applied(name, g.record())
		default:
			args := g.types(1+g.IntN(3), 2)
			if self := g.self(g.current); choice == 3 && i > 0 {
				args[g.IntN(len(args))] = pick(g, self, g.container(self))
			}
			// Without its parentheses, the type is that of several arguments.
			tuple := product("(", " * ", ", ", ")", args)
			tuple.text = tuple.text[1 : len(tuple.text)-1]
			constructors[i] = applied(name, tuple)
		}
	}
	return g.sum("", "", constructors)
}

// tags returns a polymorphic variant, which may inherit an earlier one.
func (g *generator) tags(height int) sample {
	rows := make([]sample, 1+g.IntN(3))
	for i := range rows {
		rows[i] = constant(g.name("`T", "`a", "`Z"))
		if g.IntN(2) == 0 {
			rows[i] = applied(rows[i].text, g.typ(height))
		}
	}
	inheritable := slices.DeleteFunc(slices.Clone(g.defined), func(d *definition) bool { return !d.tags })
	if len(inheritable) > 0 && g.IntN(2) == 0 {
		rows = slices.Insert(rows, g.IntN(len(rows)+1), g.instance(pick(g, inheritable...), g.scalar()))
	}
	return g.sum("[ ", " ]", rows)
}
