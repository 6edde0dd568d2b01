package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/parse"
)

// A typesModule holds the type definitions of an installed interface.
type typesModule struct {
	name   string   // of its file, with no extension
	opens  []string // the other modules that it opens
	groups []string // the source of each recursive group
}

// source returns the module with a deriver on each group. If open is a module, it is opened first.
func (m typesModule) source(deriver, open string) string {
	var b strings.Builder
	for _, name := range append(strings.Fields(open), m.opens...) {
		b.WriteString("open " + name + "\n")
	}
	for _, group := range m.groups {
		b.WriteString(group + "\n[@@deriving " + deriver + "]\n")
	}
	return b.String()
}

// realTypes returns the types of some of o's interfaces, large and small. It keeps the
// groups that every deriver takes: immutable data made of built-in types and earlier groups.
func realTypes(o *oracle.OCaml) (modules []typesModule, _ error) {
	known := map[string]bool{} // the types kept so far, each as Module.name
	for _, path := range strings.Fields(`lexing compiler-libs/location compiler-libs/longident compiler-libs/asttypes
		compiler-libs/parsetree compiler-libs/primitive compiler-libs/cmm compiler-libs/lambda unixLabels`) {
		text, err := os.ReadFile(filepath.Join(o.Lib, path+".mli"))
		if err != nil {
			return nil, absentError{err}
		}
		file, err := parse.Interface(path+".mli", text, parse.Options{Version: o.Version})
		if err != nil {
			return nil, err
		}
		modules = append(modules, keepTypes(filepath.Base(path), file.SigItems, known))
	}
	return modules, nil
}

// keepTypes returns the module of the plain data among items, and adds its types to known.
func keepTypes(name string, items []ast.SigItem, known map[string]bool) typesModule {
	m := typesModule{name: name}
	module := strings.ToUpper(name[:1]) + name[1:]
	inScope := map[string]bool{}
	for name := range strings.FieldsSeq("unit bool char int int32 int64 nativeint float string list option") {
		inScope[name] = true
	}
	isKnown := func(p ast.Path) bool {
		opened := func(module string) bool { return known[module+"."+p.String()] }
		return inScope[p.String()] || known[p.String()] || opened(module) || slices.ContainsFunc(m.opens, opened)
	}
	noComments := &ast.Mapper{OnAttributes: func(*ast.Mapper, []*ast.Attribute) []*ast.Attribute { return nil }}
	for _, item := range items {
		switch item := item.(type) {
		case *ast.OpenSigItem:
			if item.Decl.Path.Is("Asttypes") {
				m.opens = append(m.opens, item.Decl.Path.Name)
			}
		case *ast.TypeSigItem:
			group := &ast.TypeItem{Decls: slices.Clone(item.Decls)}
			for i, d := range group.Decls {
				if d.Kind != ast.AbstractKind { // the type that it restates may not be here
					own := *d
					own.Manifest = nil
					group.Decls[i] = &own
				}
			}
			if isPlainData(group.Decls, isKnown) {
				m.groups = append(m.groups, printer.String(noComments.Item(group)))
				for _, d := range group.Decls {
					known[module+"."+d.Name.Text] = true
				}
			}
		}
	}
	return m
}

// isPlainData reports whether a group defines only immutable data, from its own and known types.
func isPlainData(decls []*ast.TypeDecl, isKnown func(ast.Path) bool) bool {
	plain := true
	for _, d := range decls {
		plain = plain && !d.Private && d.Kind != ast.OpenKind && (d.Kind != ast.AbstractKind || d.Manifest != nil)
		ast.Inspect(d, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.NamedType:
				isOwn := func(d *ast.TypeDecl) bool { return n.Path.Is(d.Name.Text) }
				plain = plain && (isKnown(n.Path) || slices.ContainsFunc(decls, isOwn))
			case *ast.FieldDecl:
				plain = plain && !n.Mutable
			case *ast.ArrowType, *ast.ObjectType:
				plain = false
			}
			return plain
		})
	}
	return plain
}
