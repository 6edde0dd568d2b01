package main

import (
	"fmt"
	"slices"
	"strings"
)

// A decoderWriter writes a method of codec.decoder for each rule of the schema.
type decoderWriter struct {
	codecWriter
	slabs  []string // the types that are allocated
	tables writer
	bind   string // see codecWriter.outer
}

func writeDecoder(out *writer, m *model) {
	w := decoderWriter{codecWriter: codecWriter{writer: out, model: m, self: "d"}}
	w.line(`import (
		"github.com/graft/graft/ast"
		"github.com/graft/graft/internal/base/slab"
	)`)
	for _, r := range m.schema {
		w.rule(r)
	}
	for _, list := range w.lists {
		w.line(`func (d *decoder) %[1]sList(out *[]%[2]s) {
			base := d.%[1]sLists.Mark()
			for d.more() {
				var x %[2]s
				d.%[1]s(&x)
				d.%[1]sLists.Push(x)
			}
			if d.%[1]sLists.Mark() > base {
				*out = d.%[1]sLists.Take(base)
			}
		}
		`, list.method, list.elem)
	}
	w.line("// An arena allocates the parts of one tree.\ntype arena struct {")
	for _, name := range w.slabs {
		w.line("slab%[1]s slab.Slab[ast.%[1]s]", name)
	}
	for _, list := range w.lists {
		w.line("%sLists slab.Stack[%s]", list.method, list.elem)
	}
	w.line("}\n\n%s", &w.tables)
}

func (w *decoderWriter) alloc(name string) string {
	if !slices.Contains(w.slabs, name) {
		w.slabs = append(w.slabs, name)
	}
	return "d.slab" + name + ".New()"
}

// counter returns the depth that r adds one to, if any.
func (w *decoderWriter) counter(r *rule) string {
	if r.typ == "Path" {
		return w.self + ".pathDepth"
	}
	for _, n := range w.nodes {
		if (n.name == r.typ || n.category == r.typ) && n.countsInDepth() {
			return w.self + ".depth"
		}
	}
	return ""
}

func (w *decoderWriter) rule(r *rule) {
	s := scope{"n", w.structOf(r.typ)}
	counter := w.counter(r)
	param := "out"
	if isLeaf(r.typ) {
		param = "n"
	}
	w.line("func (d *decoder) %s(%s *%s) {", camel(r.name), param, w.paramType(r))
	if counter != "" {
		w.line("d.descend(&%s)", counter)
	}
	if s.node == nil {
		var declare string
		s, declare, w.bind = w.outer(r)
		w.line("%s", declare)
	} else if !isLeaf(r.typ) {
		w.line("n := %s\n*out = n", w.alloc(r.typ))
	}
	w.terms(s, r.terms)
	if counter != "" {
		w.line("%s--", counter)
	}
	w.line("}\n")
}

func (w *decoderWriter) terms(s scope, terms []*term) {
	for _, t := range terms {
		guard := w.guard(t.span)
		if guard != nil {
			w.line("if %s {", strings.Join(guard, " && "))
		}
		switch {
		case t.record != nil:
			w.line("d.record(%s, %q)", w.sizeOf(t.span, t.record), t.rule)
			w.terms(s, t.record)
		case t.variant != nil:
			w.variant(s, t)
		case s.node == nil:
			w.line("d.location(loc)")
		default:
			w.field(w.access(s, t), t)
		}
		if guard != nil {
			w.line("}")
		}
	}
}

func (w *decoderWriter) field(a access, t *term) {
	if a.whole {
		w.callWhole(a, t)
		return
	}
	if a.optional && !t.required {
		w.line("if d.some() {")
		defer w.line("}")
	}
	if a.pointer && isLeaf(a.elem) {
		w.line("%[1]s = %[2]s\nd.%[3]s(%[1]s)", a.expr, w.alloc(a.elem), a.method)
	} else {
		w.line("d.%s(&%s)", a.method, a.expr)
	}
}

// variant writes a switch on the constructor. One with arguments is known by
// its place among those of all versions, and the constant N as ^N.
func (w *decoderWriter) variant(s scope, t *term) {
	blocks := slices.DeleteFunc(slices.Clone(t.variant), func(c *constructor) bool { return c.args == nil })
	what := "a constructor of " + t.rule
	if len(t.variant) == 2 {
		what = t.variant[0].name + " or " + t.variant[1].name
	}
	if slices.ContainsFunc(blocks, func(c *constructor) bool { return c.span != always() }) {
		w.line("switch renumber(d.head(), %s[d.column]) {", w.table(t, blocks))
	} else {
		w.line("switch d.head() {")
	}
	for _, c := range t.variant {
		if c.args != nil {
			w.line("case %d:\nd.arity(%s, %q)", slices.Index(blocks, c), w.sizeOf(c.span, c.args), c.name)
		} else {
			w.line("case ^%d: // %s", t.tag(c, c.last), c.name)
			if guard := w.guard(c.span); guard != nil {
				w.line("d.expect(%s, %q)", strings.Join(guard, " && "), what)
			}
		}
		w.constructor(s, c)
	}
	w.line("default:\nd.unexpected(%q)\n}", what)
}

// table declares, for each version, the place in blocks of each of its tags.
func (w *decoderWriter) table(t *term, blocks []*constructor) (name string) {
	name = camel(t.rule) + "Tags"
	if strings.Contains(w.tables.String(), "var "+name+" ") {
		return name
	}
	w.tables.line("var %s = [...][]uint8{", name)
	for v, release := range releases() {
		var places []string
		for i, c := range blocks {
			if c.has(v) {
				places = append(places, fmt.Sprint(i))
			}
		}
		w.tables.line("{%s}, // %s", strings.Join(places, ", "), release)
	}
	w.tables.line("}\n")
	return name
}

func (w *decoderWriter) constructor(s scope, c *constructor) {
	if c.member != "" {
		s = scope{"n", w.structOf(c.member)}
		w.line("n := %s\n*out = n", w.alloc(c.member))
		if w.bind != "" {
			w.line("%s", w.bind)
		}
	}
	if c.cond != "" {
		expr, f := w.resolve(s, c.cond)
		inner := slices.ContainsFunc(fields(c.args...), func(name string) bool {
			return strings.HasPrefix(name, c.cond+".")
		})
		switch {
		case c.value != "":
			w.line("%s = %s", expr, c.value)
		case f.typ == "bool":
			w.line("%s = true", expr)
		case inner && f.list:
			w.line("%s = []%s{%s}", expr, qualify(f.elemType()), w.alloc(f.elem))
		case inner:
			w.line("%s = %s", expr, w.alloc(f.elem))
		case f.list || f.typ == "string":
			// An empty one would be taken for another constructor.
			defer w.line("d.expect(%s, %q)", isSet(expr, f), "a non-empty argument of "+c.name)
		}
	}
	w.terms(s, c.args)
}
