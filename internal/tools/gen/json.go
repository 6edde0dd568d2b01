package main

import (
	"slices"
	"strings"
)

// key returns the name of f in JSON.
func (f *field) key() string { return strings.ToLower(f.name[:1]) + f.name[1:] }

// jsonMethod returns the method of codec.jsonWriter and of codec.jsonReader for
// one element of f, if that is a leaf.
func (f *field) jsonMethod() string {
	if f.elem == "string" {
		return "text"
	}
	if f.elem == "bool" {
		return "flag"
	}
	return strings.ToLower(f.elem[:1]) + f.elem[1:]
}

// writeJSONWriter writes a method of codec.jsonWriter for each node but File.
func writeJSONWriter(w *writer, m *model) {
	nodes := slices.DeleteFunc(slices.Clone(m.nodes), func(n *node) bool { return n.name == "File" })
	w.line("%s\nfunc (w *jsonWriter) node(n ast.Node) {\nswitch n := n.(type) {", importAST)
	for _, n := range nodes {
		w.line("case *ast.%s:\nw.write%[1]s(n)", n.name)
	}
	w.line("default:\nw.raw(\"null\")\n}\n}\n")
	for _, n := range nodes {
		w.line("func (w *jsonWriter) write%s(n *ast.%[1]s) {", n.name)
		if n.category != "" {
			w.line("if w.postponed(n) {\nreturn\n}")
		}
		w.line("w.open(`{\"node\":%q`)", n.name)
		for _, f := range n.fields {
			if f.name == "Meta" {
				w.line("w.meta(&n.Meta)")
				continue
			}
			w.line("w.raw(`,%q:`)", f.key())
			switch {
			case f.child && f.list:
				w.line("writeNodes(w, n.%s)", f.name)
			case f.list:
				w.line("writeList(w, n.%s, (*jsonWriter).%s)", f.name, f.jsonMethod())
			case f.child && f.pointer:
				w.line("if w.present(n.%s != nil) {\nw.write%s(n.%[1]s)\n}", f.name, f.elem)
			case f.child:
				w.line("w.node(n.%s)", f.name)
			case f.pointer:
				w.line("if w.present(n.%s != nil) {\nw.%s(*n.%[1]s)\n}", f.name, f.jsonMethod())
			default:
				w.line("w.%s(n.%s)", f.jsonMethod(), f.name)
			}
		}
		w.line("w.close('}')\n}\n")
	}
}

// writeJSONReader writes a method of codec.jsonReader for each category and for
// each node but File.
func writeJSONReader(w *writer, m *model) {
	w.line(importAST)
	for _, c := range m.categories {
		var names []string
		w.line("func (r *jsonReader) read%s(at int) (n ast.%[1]s) {", c.name)
		if c.members[0].countsInDepth() {
			w.line("r.descend(at, &r.depth)")
		}
		w.line("switch at, name := r.resolve(at); name {")
		for _, n := range c.members {
			w.line("case %q:\nn = r.read%[1]s(at)", n.name)
			names = append(names, n.name)
		}
		w.line("case \"Template\":\nn = readTemplate[ast.%s](r, at, %[1]q)", c.name)
		w.line("default:\nr.unknownNode(at, %q, %q)\n}", c.name, strings.Join(names, " "))
		if c.members[0].countsInDepth() {
			w.line("r.depth--")
		}
		w.line("return n\n}\n")
	}
	for _, n := range m.nodes {
		if n.name != "File" {
			writeJSONNodeReader(w, n)
		}
	}
	w.line("func (r *jsonReader) readNamed(at int, name string) ast.Node {\nswitch name {")
	for _, n := range m.nodes {
		if n.name != "File" {
			w.line("case %q:\nreturn r.read%[1]s(at)", n.name)
		}
	}
	w.line("}\nr.expected(r.find(at, \"node\"), \"a kind of node\")\nreturn nil\n}")
}

func writeJSONNodeReader(w *writer, n *node) {
	w.line("func (r *jsonReader) read%s(at int) *ast.%[1]s {\nn := new(ast.%[1]s)", n.name)
	keys, located := []string{"node"}, n.has("Meta") || n.has("Loc")
	if n.category == "" {
		w.line("r.part(at, %q)", n.name)
	}
	if located {
		keys = append(keys, "loc")
		w.line("outer := r.enter(at, &n.Loc)")
	}
	w.line("for k := r.first(at); k > 0; k = r.next(at, k) {\nswitch r.key(k) {\ncase \"%s\":",
		strings.Join(keys, `", "`))
	for _, f := range n.fields {
		if f.name == "Meta" {
			w.line("case \"attrs\":\nn.Attrs = readList(r, k+1, (*jsonReader).readAttribute)\ncase \"stack\":\nn.Stack = r.stack(k+1)")
			keys = append(keys, "attrs", "stack")
		}
		if f.name == "Meta" || f.name == "Loc" {
			continue
		}
		keys = append(keys, f.key())
		method := f.jsonMethod()
		if f.child {
			method = "read" + f.elem
		}
		w.line("case %q:", f.key())
		switch {
		case f.list:
			w.line("n.%s = readList(r, k+1, (*jsonReader).%s)", f.name, method)
		case f.pointer && !f.child:
			w.line("n.%s = new(r.%s(k+1))", f.name, method)
		default:
			w.line("n.%s = r.%s(k+1)", f.name, method)
		}
	}
	w.line("default:\nr.unknownKey(k, %q)\n}\n}", strings.Join(keys, " "))
	for _, f := range n.fields {
		switch {
		case f.min > 0:
			w.line("r.atLeast(at, %q, len(n.%s), %d)", f.key(), f.name, f.min)
		case f.list || f.optional:
		case f.child:
			w.line("if n.%s == nil {\nr.need(at, %q)\n}", f.name, f.key())
		case f.typ == "Name" || f.typ == "Path" || f.typ == "Constant" ||
			f.typ == "string" && (f.name == "Tag" || f.name == "Name"):
			w.line("r.need(at, %q)", f.key())
		}
	}
	if located {
		w.line("r.near = outer")
	}
	w.line("return n\n}\n")
}
