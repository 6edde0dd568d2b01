package history

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
)

// This file finds the extension or attribute that made a pass generate some code.

// trigger spells the innermost extension or attribute around d that the pass has
// taken away, or else the derivers that were asked for there.
func (s Stage) trigger(d *ast.Diagnostic) (found string) {
	type key struct {
		name   string
		offset int
	}
	keyOf := func(n ast.Node) key { return key{NameOf(n).Text, NameOf(n).Loc.Start().Offset()} }
	left := map[key]*ast.Attribute{}
	ast.Inspect(s.After, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Attribute, *ast.Extension:
			left[keyOf(n)], _ = n.(*ast.Attribute)
		}
		return true
	})
	gone := func(n ast.Node) bool { _, kept := left[keyOf(n)]; return !kept }
	ast.Inspect(s.Before, func(n ast.Node) bool {
		if !within(d.Loc, n.Location()) {
			return true
		}
		if ext := mapper.ExtensionOf(n); ext != nil && gone(ext) {
			found = spell(n, "%", ext.Name.Text)
		}
		var derivers []ast.Expr
		for _, attr := range attributes(n) {
			if host.IsDeriving(attr) {
				derivers = append(derivers, served(attr, left[keyOf(attr)])...)
			} else if gone(attr) && !strings.HasPrefix(attr.Name.Text, "ocaml.") {
				found = spell(n, "@", attr.Name.Text)
			}
		}
		if item, ok := n.(ast.Item); ok {
			derivers = s.culprits(item, derivers, d)
		}
		if _, isDecl := n.(*ast.TypeDecl); len(derivers) > 0 && !isDecl {
			found = "[@@deriving " + strings.Join(names(derivers), ", ") + "]"
		}
		return true
	})
	return found
}

// spell writes an extension or an attribute of n, with its sign once or twice.
func spell(n ast.Node, sign, name string) string {
	switch n.(type) {
	case ast.Item, ast.SigItem, ast.ClassField, ast.ClassTypeField, *ast.Binding,
		*ast.TypeDecl, *ast.ValueDecl, *ast.ModuleBinding:
		sign += sign
	}
	return "[" + sign + name + "]"
}

// attributes returns those of n and, for an item, those of its declarations.
func attributes(n ast.Node) (list []*ast.Attribute) {
	switch n.(type) {
	case ast.Item, ast.SigItem:
		ast.Inspect(n, func(part ast.Node) bool {
			if _, isExpr := part.(ast.Expr); !isExpr {
				list = append(list, part.Attributes()...)
			}
			return part == n
		})
		return list
	}
	return n.Attributes()
}

// served returns the derivers in before that are not in after. If that is none, it
// returns them all: ppxlib leaves the attribute in place.
func served(before, after *ast.Attribute) []ast.Expr {
	asked, remaining := host.Requests(before), host.Requests(after)
	if len(remaining) == len(asked) {
		return asked
	}
	left := names(remaining)
	return slices.DeleteFunc(asked, func(e ast.Expr) bool { return slices.Contains(left, deriverName(e)) })
}

func deriverName(e ast.Expr) string {
	if call, ok := e.(*ast.Apply); ok {
		e = call.Fn
	}
	return printer.String(e)
}

func names(derivers []ast.Expr) (list []string) {
	for _, e := range derivers {
		if name := deriverName(e); !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// culprits narrows down the derivers of item by running each alone. It keeps those
// that use a value which d names, or else those that put anything at its place.
func (s Stage) culprits(item ast.Item, derivers []ast.Expr, d *ast.Diagnostic) []ast.Expr {
	if len(derivers) < 2 || s.Retry == nil {
		return derivers
	}
	var present, named []ast.Expr
	for _, deriver := range derivers {
		alone := ast.Mapper{OnAttribute: func(_ *ast.Mapper, attr *ast.Attribute) *ast.Attribute {
			if host.IsDeriving(attr) {
				return ast.NewAttribute(attr.Loc, host.Deriving, deriver)
			}
			return attr
		}}
		after := s.Retry(&ast.File{Name: s.Before.Name, Items: []ast.Item{alone.Item(item)}})
		if after == nil {
			return derivers
		}
		marks := marksAt(after, d.Loc)
		if len(marks) > 0 {
			present = append(present, deriver)
		}
		for m := range marks {
			if m.namedIn(d.Message) {
				named = append(named, deriver)
			}
		}
	}
	for _, list := range [][]ast.Expr{named, present} {
		if len(list) > 0 {
			return list
		}
	}
	return derivers
}
