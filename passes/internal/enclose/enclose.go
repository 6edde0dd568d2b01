// Package enclose puts code around a whole file.
package enclose

import (
	"slices"

	"github.com/graft/graft/ast"
)

// Split parts the items of a file into its leading attributes and the rest.
func Split(f *ast.File) (attributes, body []ast.Item) {
	first := slices.IndexFunc(f.Items, func(item ast.Item) bool { return ast.Floating(item) == nil })
	if first < 0 {
		return f.Items, nil
	}
	return f.Items[:first], f.Items[first:]
}

// File returns f between header and footer, unless it defines nothing. Leading attributes
// stay first, where the compiler looks for those that concern the whole module.
func File(f *ast.File, header, footer []ast.Item) *ast.File {
	attributes, body := Split(f)
	if len(body) == 0 {
		return f
	}
	f = ast.Clone(f)
	f.Items = slices.Concat(attributes, header, body, footer)
	return f
}
