package quote

// A tree that was filled hygienically no longer has the form of its template as written. It has
// that of the marked template, in which each mark stands for whatever a filling may make of it.

import (
	"strings"

	"github.com/graft/graft/ast"
)

// asWritten stands for the number of a template's own names, if they were not renamed.
const asWritten = -1

// localName reports whether text is the template's own name with this stem. All such names
// have the same number.
func (m *matcher) localName(stem, text string) bool {
	number := asWritten
	if text != stem {
		number = FreshNumber(text)
		if number == 0 || text != FreshName(stem, number) {
			return false
		}
	}
	if m.number == 0 {
		m.number = number
	}
	return m.number == number
}

// isStdlib reports whether p is Stdlib, or the alias that a file which rebinds that is given.
func isStdlib(p *ast.Path) bool {
	return p != nil && (p.Is("Stdlib") || p.Is(FreshName("Stdlib", FreshNumber(p.Name))))
}

// isStdlibModule reports whether p is Stdlib.name.
func isStdlibModule(p *ast.Path, name string) bool {
	return p != nil && p.Name == name && isStdlib(p.Prefix)
}

// isPredefinedPath reports whether p names the predefined type or constructor.
func isPredefinedPath(p *ast.Path, name string) bool {
	module, inModule := predefined(name)
	return p.Is(name) || module != "" && p.Name == inModule && isStdlibModule(p.Prefix, module)
}

// matchMark reports whether the first word of a path has a mark of the library, and if so
// whether p is what it stands for.
func matchMark(word string, p *ast.Path) (matches, marked bool) {
	switch {
	case word == stdlibMark:
		return isStdlib(p), true
	case strings.HasPrefix(word, predefinedMark):
		return isPredefinedPath(p, word[len(predefinedMark):]), true
	case strings.HasPrefix(word, libraryMark):
		name := word[len(libraryMark)+1:]
		return isPredefinedPath(p, name) || p.Name == name && isStdlib(p.Prefix), true
	}
	return false, false
}

// construction takes apart a constructor's application, as an expression or a pattern.
// The path is nil if n is none.
func construction(n ast.Node) (path *ast.Path, arg ast.Node) {
	switch n := n.(type) {
	case *ast.Construct:
		return &n.Path, n.Arg
	case *ast.ConstructPattern:
		return &n.Path, n.Arg
	}
	return nil, nil
}

// unspell returns the constructor in let open Stdlib.Bool in false and the like, and else n.
func unspell(n ast.Node) ast.Node {
	var (
		module *ast.Path
		inner  ast.Node
	)
	switch n := n.(type) {
	case *ast.Open:
		if named, ok := n.Decl.Module.(*ast.IdentModule); ok {
			module, inner = &named.Path, n.Body
		}
	case *ast.OpenPattern:
		module, inner = &n.Path, n.Pattern
	}
	if path, _ := construction(inner); path != nil && path.Prefix == nil && len(n.Attributes()) == 0 {
		if home, _ := predefined(path.Name); isStdlibModule(module, home) {
			return inner
		}
	}
	return n
}

// unspellFor is unspell where the template has a marked constructor, and else returns n.
func unspellFor(template, n ast.Node) ast.Node {
	if path, _ := construction(template); path != nil && strings.HasPrefix(path.Name, predefinedMark) {
		return unspell(n)
	}
	return n
}
