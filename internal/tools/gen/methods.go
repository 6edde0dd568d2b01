package main

import "slices"

// writeNodes writes the accessors that make each struct an ast.Node.
func writeNodes(w *writer, m *model) {
	for _, n := range m.nodes {
		if !n.has("Meta") {
			loc := "Loc{}"
			if n.has("Loc") {
				loc = "n.Loc"
			}
			w.line("// Location implements [Node].\nfunc (n *%s) Location() Loc { return %s }\n", n.name, loc)
			w.line("// Attributes implements [Node].\nfunc (n *%s) Attributes() []*Attribute { return nil }\n", n.name)
			w.line("func (n *%s) meta() *Meta { return nil }\n", n.name)
		}
		w.line("func (n *%s) clone() Node { return own(n, n) }\n", n.name)
	}
}

// countsInDepth reports whether n is a level of the kind that ast.MaxDepth limits.
func (n *node) countsInDepth() bool {
	return !slices.Contains([]string{"", "Payload", "Row", "ObjectField", "With"}, n.category)
}

// writeWalk writes the traversal behind ast.Inspect.
func writeWalk(w *writer, m *model) {
	for _, n := range m.nodes {
		w.line("func (n *%s) walk(w *walker) {", n.name)
		if n.countsInDepth() {
			w.line("w.depth++")
		}
		if !n.has("Meta") && !slices.ContainsFunc(n.fields, func(f *field) bool { return f.child }) {
			w.line("w.enter(n)\n}\n")
			continue
		}
		w.line("if w.enter(n) {")
		for _, f := range n.fields {
			switch {
			case !f.child:
			case f.list:
				w.line("for _, x := range n.%s {\nx.walk(w)\n}", f.name)
			case f.optional:
				w.line("if n.%s != nil {\nn.%[1]s.walk(w)\n}", f.name)
			default:
				w.line("n.%s.walk(w)", f.name)
			}
		}
		if n.has("Meta") {
			w.line("for _, x := range n.Attrs {\nx.walk(w)\n}")
		}
		w.line("}")
		if n.countsInDepth() {
			w.line("w.depth--")
		}
		w.line("}\n")
	}
}

// writeEqual writes the comparison behind ast.Equal, ast.Same and ast.Diff.
func writeEqual(w *writer, m *model) {
	for _, n := range m.nodes {
		w.line("func (a *%s) equal(other Node, c *comparer) bool {", n.name)
		w.line("switch b, ok := other.(*%s); {", n.name)
		w.line("case !ok:\nreturn c.differ(a, other, \"\")\ncase a == b:")
		for _, f := range n.fields {
			x, y := "a."+f.name, "b."+f.name
			switch {
			case f.child && f.list:
				w.line("case !equalNodes(c, %s, %s):", x, y)
			case f.child && f.optional:
				w.line("case (%s == nil) != (%s == nil) || %[1]s != nil && !%[1]s.equal(%[2]s, c):", x, y)
			case f.child:
				w.line("case !%s.equal(%s, c):", x, y)
			case f.typ == "[]Name":
				w.line("case !c.equalNames(%s, %s):", x, y)
			case f.list:
				w.line("case !equalStrings(%s, %s):", x, y)
			case f.pointer:
				w.line("case !c.equal%s(%s, %s):", f.elem, x, y)
			case isLeaf(f.elem) && f.elem != "Label":
				w.line("case !c.equal%s(&%s, &%s):", f.elem, x, y)
			default:
				w.line("case %s != %s:", x, y)
			}
			w.line("return c.differ(a, b, %q)", f.name)
		}
		w.line("}\nreturn true\n}\n")
	}
}

// writeShapes writes the part of ast.Check that follows from the declarations:
// what may not be nil, and how long lists must be.
func writeShapes(w *writer, m *model) {
	for _, n := range m.nodes {
		w.line("func (n *%s) shape(c *checker) {", n.name)
		w.line("if n == nil {\nc.missing(\"*%s\")\nreturn\n}", n.name)
		if n.has("Meta") || n.has("Loc") {
			w.line("c.at(&n.Loc)")
		}
		for _, f := range n.fields {
			name := n.name + "." + f.name
			switch {
			case f.child && f.list && !f.pointer: // a nil pointer reports itself
				w.line("for _, x := range n.%s {\nif x == nil {\nc.missing(\"an element of %s\")\n}\n}", f.name, name)
			case f.child && !f.list && !f.optional:
				w.line("if n.%s == nil {\nc.missing(%q)\n}", f.name, name)
			case f.typ == "Path":
				w.line("c.path(&n.%s)", f.name)
			case f.typ == "*Path":
				w.line("if n.%s != nil {\nc.path(n.%[1]s)\n}", f.name)
			case f.typ == "Constant":
				w.line("c.constant(&n.%s)", f.name)
			case f.typ == "Label":
				w.line("c.label(n.%s)", f.name)
			}
			if f.min > 0 {
				w.line("if len(n.%s) < %d {\nc.short(%q, len(n.%[1]s), %[2]d)\n}", f.name, f.min, name)
			}
		}
		w.line("}\n")
	}
}
