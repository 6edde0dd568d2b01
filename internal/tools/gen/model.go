package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A model describes the nodes of package ast.
type model struct {
	nodes      []*node // in order of declaration
	categories []*category
	leaves     []*node // see isLeaf
	schema     schema  // of the binary format
}

// A category is a sealed interface, such as Expr.
type category struct {
	name    string
	members []*node
}

// A node is a struct whose pointer is an ast.Node.
type node struct {
	name     string
	category string // empty for a part, such as Case
	fields   []*field
}

// A field belongs to a node. An embedded Meta is the field "Meta".
type field struct {
	name     string
	typ      string // as declared: "[]*Arg"
	elem     string // without [] and *: "Arg"
	list     bool
	pointer  bool
	child    bool // elem is a node or a category
	optional bool
	min      int // length of a list
}

// isLeaf tells the structs that are values inside nodes from the nodes.
func isLeaf(name string) bool {
	return slices.Contains([]string{"Meta", "Loc", "Name", "Label", "Constant", "Path"}, name)
}

func (n *node) has(name string) bool {
	return slices.ContainsFunc(n.fields, func(f *field) bool { return f.name == name })
}

// elemType returns the type of the field without its [].
func (f *field) elemType() string { return strings.TrimPrefix(f.typ, "[]") }

// loadModel reads the nodes that can be reached from File.
func loadModel(dir string) (*model, error) {
	declared, err := readStructs(dir)
	if err != nil {
		return nil, err
	}
	reached := map[string]bool{}
	var reach func(name string) bool
	reach = func(name string) bool {
		if reached[name] || isLeaf(name) {
			return reached[name]
		}
		for _, n := range declared {
			if n.name == name || n.category == name {
				reached[name], reached[n.name] = true, true
				for _, f := range n.fields {
					f.child = reach(f.elem)
				}
			}
		}
		return reached[name]
	}
	reach("File")
	reach("Attribute")

	m := &model{}
	m.schema, err = loadSchema(dir)
	if err != nil {
		return nil, err
	}
	for _, n := range declared {
		if isLeaf(n.name) {
			m.leaves = append(m.leaves, n)
		}
		if !reached[n.name] {
			continue
		}
		m.nodes = append(m.nodes, n)
		if n.category == "" {
			continue
		}
		if len(m.categories) == 0 || m.categories[len(m.categories)-1].name != n.category {
			m.categories = append(m.categories, &category{name: n.category})
		}
		last := m.categories[len(m.categories)-1]
		last.members = append(last.members, n)
	}
	return m, nil
}

// readStructs returns every struct that the hand-written files of dir declare.
// Those in a group marked "//tree:members C" belong to category C.
func readStructs(dir string) ([]*node, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	var nodes []*node
	for _, path := range paths {
		if strings.HasSuffix(path, "_gen.go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				nodes = append(nodes, readGroup(group)...)
			}
		}
	}
	return nodes, nil
}

func readGroup(group *ast.GenDecl) (nodes []*node) {
	category := ""
	if group.Doc != nil {
		_, category, _ = strings.Cut(group.Doc.List[0].Text, "//tree:members ")
	}
	for _, spec := range group.Specs {
		spec := spec.(*ast.TypeSpec)
		if st, ok := spec.Type.(*ast.StructType); ok {
			n := &node{name: spec.Name.Name, category: category}
			for _, f := range st.Fields.List {
				n.fields = append(n.fields, readField(f))
			}
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func readField(decl *ast.Field) *field {
	typ := types.ExprString(decl.Type)
	f := &field{name: typ, typ: typ, elem: strings.TrimLeft(typ, "[]*")}
	f.list, f.pointer = strings.HasPrefix(typ, "[]"), strings.Contains(typ, "*")
	if len(decl.Names) > 0 {
		f.name = decl.Names[0].Name
	}
	if decl.Tag != nil {
		tag := reflect.StructTag(strings.Trim(decl.Tag.Value, "`")).Get("tree")
		f.optional = tag == "opt"
		f.min, _ = strconv.Atoi(strings.TrimPrefix(tag, "min="))
	}
	return f
}
