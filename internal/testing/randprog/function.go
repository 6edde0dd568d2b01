package randprog

import (
	"slices"
	"strconv"
	"strings"
)

const (
	maxParameters = 20
	maxRecursion  = 5    // how deep a recursive function goes
	maxCallCost   = 2000 // calls are left out where they would evaluate more expressions than this
)

// A function is one whose parameters are known where it is called.
type function struct {
	name       string
	parameters []parameter // the last has no label
	result     typ
	recursive  bool // it takes the depth of recursion before its parameters
	cost       int  // about how many expressions a call evaluates
}

type parameter struct {
	variable
	label string // "", "~" or "?"
}

func (g *generator) signature(result typ, recursive bool) *function {
	f := &function{name: "f" + g.serial(), result: result, recursive: recursive}
	count := 1 + g.rand.IntN(4)
	if g.chance(35) {
		count = 1 + g.rand.IntN(maxParameters)
	}
	labelled, common := !recursive && g.chance(35), g.dataType(0)
	for i := range count {
		p := parameter{variable: variable{name: "a" + g.serial(), typ: common}}
		if g.chance(70) {
			p.typ = g.anyType()
		}
		if recursive && !p.typ.isData() {
			p.typ = common // closures that wrap each other at each level would multiply the cost
		}
		if labelled && i < count-1 {
			p.label = g.oneOf("", "~", "?")
		}
		f.parameters = append(f.parameters, p)
	}
	return f
}

// functions defines one function or a recursive group, and adds them to the context.
func (g *generator) functions(c context) (definition string, after context) {
	result, recursive := g.anyType(), g.chance(35)
	group := []*function{g.signature(result, recursive)}
	for recursive && len(group) < 3 && g.chance(45) {
		group = append(group, g.signature(result, true))
	}
	inner, before := c, g.cost
	inner.runs, definition = 1, "let"+g.oneOf("", "", "", "[@inline]", "[@inline never]")+" "
	if recursive {
		inner.runs, definition = maxRecursion, definition+"rec "
	}
	for i, f := range group {
		if i > 0 {
			definition += "\nand "
		}
		definition += g.define(inner, f, group[(i+1)%len(group)])
	}
	for _, f := range group {
		f.cost = g.cost - before
	}
	c.functions = slices.Concat(c.functions, group)
	return definition, c
}

// define writes f, which calls next if it is recursive.
func (g *generator) define(c context, f, next *function) string {
	head := f.name
	equals := " = "
	first := len(c.variables)
	if f.recursive {
		head += " depth"
	}
	for i, p := range f.parameters {
		if i > 0 && equals == " = " && g.chance(8) {
			// A function that works between its parameters: a full call over-applies it.
			head, equals = head+" = "+g.expr(c.atDepth(1), named("unit"))+"; fun", " -> "
		}
		text := p.name
		if g.chance(50) {
			text += " : " + p.typ.String()
		}
		if p.label == "?" {
			text += " = " + g.expr(c.atDepth(1), p.typ)
		} else if p.label == "~" && text == p.name {
			text += " : _"
		}
		head += " " + mayBreak + p.label + "(" + text + ")"
		c = c.with(p.variable)
	}
	parameters := c.variables[first:]
	var body string
	if f.recursive {
		body = g.recursion(c, parameters, next)
	} else {
		body = g.expr(c, f.result)
		if len(parameters) > 4 || g.chance(20) {
			body = g.thenPrint(body, parameters)
		}
	}
	return head + equals + "(" + body + " : " + f.result.String() + ")"
}

func (g *generator) recursion(c context, parameters []variable, next *function) string {
	call := next.name + " (depth - 1)"
	for _, p := range next.parameters {
		call += " " + g.expr(c.atDepth(g.rand.IntN(3)/2), p.typ)
	}
	switch g.rand.IntN(6) {
	case 0:
		call = g.thenPrint(call, parameters)
	case 1:
		v := variable{name: "v" + g.serial(), typ: next.result}
		call = "let " + v.name + " = " + call + " in " + g.expr(c.with(v).atDepth(2), v.typ)
	case 2:
		call = "try " + call + " with Stop | Code _ -> " + g.expr(c.atDepth(1), next.result)
	}
	return "if depth <= 0 then (" + g.print(parameters) + g.expr(c.atDepth(2), next.result) + ") else " + call
}

// call applies f to all that it needs, at once or in two steps.
func (g *generator) call(c context, f *function) string {
	g.cost += c.runs * f.cost
	c.depth--
	if len(f.parameters) > 4 {
		c = c.atDepth(g.rand.IntN(2))
	}
	callee := f.name
	if g.chance(25) {
		callee = "(keep " + callee + ")"
	}
	if f.recursive {
		callee += " " + strconv.Itoa(g.rand.IntN(maxRecursion+1))
	}
	order := filter(f.parameters, func(p parameter) bool { return p.label == "" })
	for _, p := range f.parameters {
		if p.label == "~" || p.label == "?" && g.chance(60) {
			order = slices.Insert(order, g.rand.IntN(len(order)+1), p)
		}
	}
	// The second step takes no optional argument: the first may have settled it.
	split := 1 + g.rand.IntN(len(order))
	if g.chance(60) || slices.ContainsFunc(order[split:], func(p parameter) bool { return p.label == "?" }) {
		split = len(order)
	}
	now := callee + g.arguments(c, order[:split])
	if split == len(order) {
		return "(" + now + ")"
	}
	partial := "g" + g.serial()
	return "(let " + partial + " = " + now + " in " + g.expr(c.atDepth(0), named("unit")) + "; " + partial + g.arguments(c, order[split:]) + ")"
}

func (g *generator) arguments(c context, parameters []parameter) string {
	var out strings.Builder
	for _, p := range parameters {
		switch {
		case p.label == "":
			out.WriteString(" " + g.expr(c, p.typ))
		case p.label == "?" && g.chance(30):
			out.WriteString(" ?" + p.name + ":(" + g.expr(c, named("option", p.typ)) + ")")
		default:
			out.WriteString(" ~" + p.name + ":(" + g.expr(c, p.typ) + ")")
		}
	}
	return out.String()
}
