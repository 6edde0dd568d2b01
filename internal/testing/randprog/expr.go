package randprog

import (
	"slices"
	"strings"
)

// A variable is a name in scope. If isRef is set it names a ref to a typ, which
// is only read and assigned, so that a compiler may keep it out of the heap.
type variable struct {
	name  string
	typ   typ
	isRef bool
}

func (v variable) read() string {
	if v.isRef {
		return "(!" + v.name + ")"
	}
	return v.name
}

// A context describes the place that a phrase is written for.
type context struct {
	variables []variable
	functions []*function
	depth     int         // how many more forms may nest
	runs      int         // about how often the place is reached
	bound     *[]variable // in a pattern, what it binds; nil if it must bind nothing
}

func (c context) with(variables ...variable) context {
	c.variables = slices.Concat(c.variables, variables)
	return c
}

func (c context) atDepth(depth int) context {
	c.depth = min(c.depth, depth)
	return c
}

// recent picks an element, and prefers the last ones.
func recent[T any](g *generator, from []T) T {
	return from[max(g.rand.IntN(len(from)), g.rand.IntN(len(from)), g.rand.IntN(len(from)))]
}

func filter[T any](from []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(from), func(v T) bool { return !keep(v) })
}

func (g *generator) expr(c context, t typ) string {
	g.cost += c.runs
	if c.depth > 0 && g.chance(80) {
		callees := filter(c.functions, func(f *function) bool { return f.result.equal(t) && c.runs*f.cost <= maxCallCost })
		if len(callees) > 0 && g.chance(15) {
			return mayBreak + g.call(c, recent(g, callees))
		}
		return mayBreak + g.phrase("expr", c, t)
	}
	if t.name == "unit" && c.depth >= 0 {
		return mayBreak + g.assign(c.atDepth(-1))
	}
	leaf := ""
	if variables := filter(c.variables, func(v variable) bool { return v.typ.equal(t) }); len(variables) > 0 && g.chance(80) {
		leaf = recent(g, variables).read()
	} else {
		leaf = g.phrase("literal", c, t)
		if g.chance(30) { // or constant folding would leave little to run
			leaf = "(" + g.oneOf("keep", "hide") + " " + leaf + ")"
		}
	}
	if g.chance(10) {
		leaf = "(t " + g.serial() + " " + leaf + ")"
	}
	return mayBreak + leaf
}

func (g *generator) assign(c context) string {
	refs := filter(c.variables, func(v variable) bool { return v.isRef })
	if len(refs) == 0 {
		return "()"
	}
	v := recent(g, refs)
	return "(" + v.name + " := " + g.expr(c, v.typ) + ")"
}

func (g *generator) pattern(c context, t typ) string {
	if c.depth <= 0 || g.chance(20) {
		return g.patternVariable(c, t)
	}
	return mayBreak + g.phrase("pattern", c, t)
}

func (g *generator) patternVariable(c context, t typ) string {
	if c.bound == nil {
		return "_"
	}
	v := variable{name: "p" + g.serial(), typ: t}
	*c.bound = append(*c.bound, v)
	return v.name
}

// cases writes match cases. A form puts a catch-all case after them, unless they
// are handlers: ocamlc 5.3 can crash on a total match that ends in a guarded case.
func (g *generator) cases(c context, from, to typ) string {
	var out strings.Builder
	for range 1 + g.rand.IntN(4) {
		var bound []variable
		out.WriteString(" | " + g.phrase("pattern", context{depth: 3, bound: &bound}, from))
		inner := c.with(bound...)
		if g.chance(30) {
			out.WriteString(" when " + g.expr(inner.atDepth(1), named("bool")))
		}
		out.WriteString(" -> " + g.expr(inner.atDepth(1), to))
	}
	return out.String()
}

// crowd keeps more values alive across an expression than a machine has registers.
func (g *generator) crowd(c context, t typ) string {
	var out strings.Builder
	first, common := len(c.variables), g.dataType(0)
	for range 4 + g.rand.IntN(16) {
		v := variable{name: "c" + g.serial(), typ: common}
		if g.chance(40) {
			v.typ = g.dataType(1)
		}
		out.WriteString("let " + v.name + " = " + g.expr(c.atDepth(g.rand.IntN(2)), v.typ) + " in ")
		c = c.with(v)
	}
	return "(" + out.String() + g.thenPrint("(churn 1; "+g.expr(c, t)+")", c.variables[first:]) + ")"
}

// thenPrint evaluates an expression, prints the variables, and gives the expression's value.
func (g *generator) thenPrint(expr string, variables []variable) string {
	return "(let result = " + expr + " in " + g.print(variables) + "result)"
}

// print returns statements, each with its semicolon.
func (g *generator) print(variables []variable) string {
	var out strings.Builder
	for _, v := range variables {
		out.WriteString(mayBreak + "out (" + g.phrase("show", context{}, v.typ) + " " + v.read() + "); ")
	}
	return out.String()
}
