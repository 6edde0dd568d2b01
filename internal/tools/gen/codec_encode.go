package main

import (
	"slices"
	"strings"
)

// An encoderWriter writes a method of codec.encoder for each rule of the schema.
type encoderWriter struct {
	codecWriter
	bind string // see codecWriter.outer
}

func writeEncoder(out *writer, m *model) {
	w := encoderWriter{codecWriter: codecWriter{writer: out, model: m, self: "e"}}
	w.line(importAST)
	for _, r := range m.schema {
		w.rule(r)
	}
	for _, list := range w.lists {
		element := "x"
		if list.elem == "string" || isLeaf(strings.TrimPrefix(list.elem, "ast.")) {
			element = "&x"
		}
		w.line(`func (e *encoder) %[1]sList(list *[]%[2]s) {
			for _, x := range *list {
				e.block(0, 2)
				e.%[1]s(%[3]s)
			}
			e.immediate(0)
		}
		`, list.method, list.elem, element)
	}
}

func (w *encoderWriter) rule(r *rule) {
	s, param := scope{"n", w.structOf(r.typ)}, w.paramType(r)
	if isLeaf(r.typ) {
		param = "*" + param
	}
	w.line("func (e *encoder) %s(n %s) {", camel(r.name), param)
	if slices.Contains([]string{"expression", "value_binding", "module_expr"}, r.name) {
		w.line("n = e.%sShape(n)", camel(r.name))
	}
	if s.node == nil {
		var declare string
		s, declare, w.bind = w.outer(r)
		w.line("%s", declare)
	}
	if r.typ == "Path" { // ast.Check bounds the depth of everything else
		w.line("e.enterPath(n)")
	}
	w.terms(s, r.terms)
	if r.typ == "Path" {
		w.line("e.pathDepth--")
	}
	w.line("}\n")
}

func (w *encoderWriter) terms(s scope, terms []*term) {
	for i, t := range terms {
		guard := w.guard(t.span)
		if guard != nil {
			w.line("if %s {", strings.Join(guard, " && "))
		}
		switch {
		case t.record != nil:
			w.line("e.block(0, %s)", w.sizeOf(t.span, t.record))
			w.terms(s, t.record)
		case t.variant != nil && t.variant[0].member != "":
			w.members(t)
		case t.variant != nil:
			w.choose(s, t, t.variant)
		case s.node == nil:
			w.line("e.location(loc)")
		default:
			w.field(w.access(s, t), t)
		}
		if guard != nil {
			w.refuseLoss(s, t, slices.Concat(terms[:i], terms[i+1:]))
			w.line("}")
		}
	}
}

// refuseLoss writes what happens in the versions that lack t: anything but a
// location that only t could hold is an error, and a node's own location is noted.
func (w *encoderWriter) refuseLoss(s scope, t *term, others []*term) {
	for _, name := range fields(t) {
		expr, f := w.resolve(s, name)
		if f.typ == "Loc" && s.node.has("Meta") {
			w.line("} else if %s != (ast.Loc{}) {\ne.lossy = true", expr)
		} else if !isLeaf(f.elem) || f.list {
			if root, _, _ := strings.Cut(name, "."); !slices.Contains(fields(others...), root) && !isLeaf(s.node.name) {
				w.line("} else if %s {\ne.lacks(n, %q)", isSet(expr, f), name)
			}
		}
	}
}

func (w *encoderWriter) field(a access, t *term) {
	switch {
	case a.whole:
		w.callWhole(a, t)
	case a.optional && !t.required:
		w.line("if e.some(%[1]s != nil) {\ne.%[2]s(%[1]s)\n}", a.expr, a.method)
	case isLeaf(a.elem) && !a.pointer:
		w.line("e.%s(&%s)", a.method, a.expr)
	default:
		w.line("e.%s(%s)", a.method, a.expr)
	}
}

func (w *encoderWriter) members(t *term) {
	w.line("switch n := n.(type) {")
	for _, first := range t.variant {
		cases := slices.DeleteFunc(slices.Clone(t.variant), func(c *constructor) bool {
			return c.member != first.member
		})
		if cases[0] != first {
			continue
		}
		w.line("case *ast.%s:", first.member)
		if w.bind != "" {
			w.line("%s", w.bind)
		}
		w.choose(scope{"n", w.structOf(first.member)}, t, cases)
	}
	w.line("default:\ne.lacks(n, \"\")\n}")
}

// choose writes the choice among the cases of t that could stand for one node.
func (w *encoderWriter) choose(s scope, t *term, cases []*constructor) {
	if c := cases[0]; len(cases) == 1 && c.span == always() {
		w.constructor(s, t, c)
		return
	}
	var ordered []*constructor
	for _, c := range cases {
		if c.cond == "" {
			ordered = append(ordered, c)
		} else {
			ordered = slices.Insert(ordered, 0, c)
		}
	}
	w.line("switch {")
	defer w.line("}")
	for _, c := range ordered {
		conds := w.guard(c.span)
		if c.cond != "" {
			conds = append(conds, w.condition(s, c))
		}
		if conds == nil {
			w.line("default:")
			w.constructor(s, t, c)
			return
		}
		w.line("case %s:", strings.Join(conds, " && "))
		w.constructor(s, t, c)
	}
	if isLeaf(s.node.name) {
		w.line("default:\npanic(%q)", "codec: unknown "+s.node.name+"."+cases[0].cond)
	} else if cases[0].value != "" {
		w.line("default:\ne.lacks(n, %q)", cases[0].cond)
	} else {
		w.line("default:\ne.lacks(n, \"\")")
	}
}

func (w *encoderWriter) condition(s scope, c *constructor) string {
	expr, f := w.resolve(s, c.cond)
	if c.value != "" {
		return expr + " == " + c.value
	}
	return isSet(expr, f)
}

func (w *encoderWriter) constructor(s scope, t *term, c *constructor) {
	tag := w.perVersion(c.span, func(v int) int { return t.tag(c, v) })
	if c.args == nil {
		w.line("e.immediate(%s) // %s", tag, c.name)
		return
	}
	w.line("e.block(%s, %s) // %s", tag, w.sizeOf(c.span, c.args), c.name)
	w.terms(s, c.args)
}
