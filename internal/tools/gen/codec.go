package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const importAST = `import "github.com/graft/graft/ast"` + "\n"

// A codecWriter holds what the two directions of the binary codec have in common.
type codecWriter struct {
	*writer
	*model
	self  string     // the receiver: "d" or "e"
	lists []listKind // those used so far
}

// A listKind is a list whose elements have one Go type and one layout.
type listKind struct{ method, elem string }

// A scope is a Go variable, and the struct that it points to.
type scope struct {
	name string
	node *node
}

// An access tells how to reach, and how to read or write, the field of a term.
type access struct {
	*field
	expr   string // such as n.Cases.Loc
	method string // for one element; it takes the field's address if whole is set
	whole  bool
}

func (w *codecWriter) structOf(name string) *node {
	for _, n := range slices.Concat(w.nodes, w.leaves) {
		if n.name == name {
			return n
		}
	}
	return nil
}

// resolve finds a field, such as "Cases.Loc".
func (w *codecWriter) resolve(s scope, path string) (expr string, f *field) {
	expr, n := s.name, s.node
	for name := range strings.SplitSeq(path, ".") {
		if f != nil && f.list {
			expr += "[0]"
		}
		all := n.fields
		if n.has("Meta") {
			all = slices.Concat(all, w.structOf("Meta").fields)
		}
		i := slices.IndexFunc(all, func(f *field) bool { return f.name == name })
		if i < 0 {
			panic(fmt.Sprintf("schema.txt: %s has no field %s", n.name, name))
		}
		f = all[i]
		expr, n = expr+"."+name, w.structOf(f.elem)
	}
	return expr, f
}

func (w *codecWriter) access(s scope, t *term) access {
	expr, f := w.resolve(s, t.field)
	a := access{field: f, expr: expr}
	r := w.schema.find(func(r *rule) bool { return r.name == t.codec || t.codec == "" && r.typ == f.elem })
	switch {
	case r != nil:
		a.method = camel(r.name)
	case t.codec != "":
		a.method, a.whole = camel(t.codec), true
	default:
		a.method = map[string]string{
			"string":   "text",
			"bool":     "flag",
			"Loc":      "location",
			"LocStack": "locStack",
		}[f.elem]
		a.whole = !f.list
	}
	if f.list {
		if list := (listKind{a.method, qualify(f.elemType())}); !slices.Contains(w.lists, list) {
			w.lists = append(w.lists, list)
		}
		a.method, a.whole = a.method+"List", true
	}
	return a
}

// callWhole writes the call that reads or writes all of a field.
func (w *codecWriter) callWhole(a access, t *term) {
	switch {
	case a.typ != "bool":
		w.line("%s.%s(&%s)", w.self, a.method, a.expr)
	case t.inverted:
		w.line("%s.flag(&%s, 0)", w.self, a.expr)
	default:
		w.line("%s.flag(&%s, 1)", w.self, a.expr)
	}
}

// paramType returns the Go type that r describes, as fields declare it.
func (w *codecWriter) paramType(r *rule) string {
	if w.structOf(r.typ) != nil && !isLeaf(r.typ) {
		return "*ast." + r.typ
	}
	return "ast." + r.typ
}

// outer describes the fields that follow the variant in the rule of a category.
// It returns their scope, its declaration, and the statement that points it at n.
func (w *codecWriter) outer(r *rule) (s scope, declare, bind string) {
	switch len(r.terms[0].record) {
	case 0:
		return scope{}, "", ""
	case 2:
		return scope{"loc", nil}, "var loc *ast.Loc", "loc = &n.Loc"
	}
	return scope{"m", w.structOf("Meta")}, "var m *ast.Meta", "m = &n.Meta"
}

// guard returns the condition that the version is within s, if there is one.
func (w *codecWriter) guard(s span) (conds []string) {
	name := func(v int) string {
		major, minor, _ := strings.Cut(releases()[v], ".")
		return fmt.Sprintf("ast.OCaml%s%02s", major, minor)
	}
	if s.first > always().first {
		conds = append(conds, w.self+".version >= "+name(s.first))
	}
	if s.last < always().last {
		conds = append(conds, w.self+".version <= "+name(s.last))
	}
	return conds
}

// perVersion returns a Go expression for a number that may depend on the version.
func (w *codecWriter) perVersion(s span, value func(v int) int) string {
	var all []string
	for v := range releases() {
		all = append(all, strconv.Itoa(value(min(max(v, s.first), s.last))))
	}
	if len(slices.Compact(slices.Clone(all))) == 1 {
		return all[0]
	}
	return fmt.Sprintf("int(perVersion{%s}[%s.column])", strings.Join(all, ", "), w.self)
}

func (w *codecWriter) sizeOf(s span, terms []*term) string {
	return w.perVersion(s, func(v int) int { return size(terms, v) })
}

func qualify(typ string) string {
	if typ == "string" {
		return typ
	}
	name := strings.TrimPrefix(typ, "*")
	return strings.TrimSuffix(typ, name) + "ast." + name
}

func camel(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// isSet returns the condition that a field does not have its zero value.
func isSet(expr string, f *field) string {
	switch {
	case f.list || f.typ == "string":
		return "len(" + expr + ") > 0"
	case f.typ == "bool":
		return expr
	}
	return expr + " != nil"
}
