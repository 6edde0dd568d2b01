package main

import (
	"slices"
	"strings"
)

// A hook is a function field of ast.Mapper, with its two methods.
type hook struct {
	name   string // "Expr", for OnExpr, Expr and DefaultExpr
	typ    string
	mapped string // the default result, for argument n
}

// hooks returns a hook for each category, each part and each kind of list.
func hooks(m *model) (categories, parts, lists []hook) {
	for _, c := range m.categories {
		categories = append(categories, hook{c.name, c.name, "n.map" + c.name + "(m)"})
	}
	addList := func(elem, typ string) {
		if h := (hook{elem + "s", typ, "mapList(m, n, (*Mapper)." + elem + ")"}); !slices.Contains(lists, h) {
			lists = append(lists, h)
		}
	}
	addList("Attribute", "[]*Attribute")
	for _, n := range m.nodes {
		if n.category == "" {
			parts = append(parts, hook{n.name, "*" + n.name, "n.mapChildren(m)"})
		}
		for _, f := range n.fields {
			if f.child && f.list {
				addList(f.elem, f.typ)
			}
		}
	}
	byName := func(a, b hook) int { return strings.Compare(a.name, b.name) }
	slices.SortFunc(categories, byName)
	slices.SortFunc(parts, byName)
	slices.SortFunc(lists, byName)
	return categories, parts, lists
}

const mapperDoc = `// A Mapper rewrites a tree. The zero Mapper is the identity.
//
// For each hook OnX, the method X maps a value by calling the hook, or DefaultX
// if the hook is nil. DefaultX maps the value's children, and returns the value
// itself if none of them changed. So a hook calls DefaultX to go on downwards,
// and a mapper with nothing to do allocates nothing.
//
// A hook must not change its argument; it returns a changed copy.`

// writeMapper writes ast.Mapper.
func writeMapper(w *writer, m *model) {
	categories, parts, lists := hooks(m)
	w.line("%s\ntype Mapper struct {", mapperDoc)
	declare := func(comment string, hooks []hook) {
		w.line("// %s", comment)
		for _, h := range hooks {
			w.line("On%s func(m *Mapper, n %s) %[2]s", h.name, h.typ)
		}
		w.line("")
	}
	declare("One hook for each category.", categories)
	declare("One hook for each kind of list. It may insert and delete.", lists)
	declare("One hook for each node that is in no category.", parts)
	declare("The leaves. A node whose Loc changes loses its Stack.",
		[]hook{{name: "Loc", typ: "Loc"}, {name: "Name", typ: "Name"}, {name: "Path", typ: "Path"}})
	w.line("}\n")

	for _, h := range slices.Concat(categories, lists, parts) {
		w.line("// %s maps n with On%[1]s, or else with [Mapper.Default%[1]s].", h.name)
		w.line("func (m *Mapper) %s(n %s) %[2]s {\nif m.On%[1]s != nil {\nreturn m.On%[1]s(m, n)\n}\nreturn %[3]s\n}\n",
			h.name, h.typ, h.mapped)
		w.line("// Default%s maps the children of n.", h.name)
		w.line("func (m *Mapper) Default%s(n %s) %[2]s { return %s }\n", h.name, h.typ, h.mapped)
	}

	w.line("// Node maps n with the method for its type.\nfunc (m *Mapper) Node(n Node) Node {\nswitch n := n.(type) {")
	for _, h := range slices.Concat(categories, parts) {
		w.line("case %s:\nreturn m.%s(n)", h.typ, h.name)
	}
	w.line("}\nreturn n\n}\n")

	for _, n := range m.nodes {
		writeMapChildren(w, n)
	}
}

func writeMapChildren(w *writer, n *node) {
	if n.category == "" {
		w.line("func (n *%s) mapChildren(m *Mapper) *%[1]s {", n.name)
	} else {
		w.line("func (n *%s) map%s(m *Mapper) %[2]s {", n.name, n.category)
	}
	w.line("c := n")
	// update maps one field, if guard holds, and copies n at the first change.
	update := func(guard, name, mapped, changed string) {
		if guard != "" {
			w.line("if %s {", guard)
			defer w.line("}")
		}
		w.line("if v := %s; %s {\nc = own(n, c)\nc.%s = v\n}", mapped, changed, name)
	}
	for _, f := range n.fields {
		x := "n." + f.name
		switch {
		case f.name == "Meta":
			w.line("if m.OnLoc != nil {\nif v := m.OnLoc(m, n.Loc); v != n.Loc {\nc = own(n, c)\nc.Loc, c.Stack = v, nil\n}\n}")
		case f.child && f.list:
			update("", f.name, "m."+f.elem+"s("+x+")", "!sameList(v, "+x+")")
		case f.child && f.optional:
			update(x+" != nil", f.name, "m."+f.elem+"("+x+")", "v != "+x)
		case f.child:
			update("", f.name, "m."+f.elem+"("+x+")", "v != "+x)
		case f.typ == "[]Name":
			update("", f.name, "mapList(m, "+x+", (*Mapper).Name)", "!sameList(v, "+x+")")
		case f.pointer:
			update(x+" != nil", f.name, "mapPointer(m, "+x+", (*Mapper)."+f.elem+")", "v != "+x)
		case f.typ == "Loc":
			update("m.OnLoc != nil", f.name, "m.OnLoc(m, "+x+")", "v != "+x)
		case f.typ == "Constant":
			update("m.OnLoc != nil", f.name, "m.constant("+x+")", "v != "+x)
		case f.typ == "Name" || f.typ == "Path":
			update("m.OnLoc != nil || m.On"+f.typ+" != nil", f.name, "m."+f.typ+"("+x+")", "v != "+x)
		}
	}
	if n.has("Meta") {
		update("len(n.Attrs) > 0 || m.OnAttributes != nil", "Attrs", "m.Attributes(n.Attrs)", "!sameList(v, n.Attrs)")
	}
	w.line("return c\n}\n")
}
