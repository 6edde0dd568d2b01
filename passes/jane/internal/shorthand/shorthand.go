// Package shorthand serves the passes in which one attribute stands for others.
package shorthand

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Rule replaces [@name] wherever it stands in an implementation with what expand makes for
// its place. Only the first of those replaces a floating attribute.
func Rule(name string, expand func(ast.Loc) []*ast.Attribute) mapper.Rule {
	isOurs := func(attr *ast.Attribute) bool { return attr.Name.Text == name }
	return mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
		if c.File().Interface || !c.Mentions(name) {
			return nil
		}
		replace := func(attr *ast.Attribute) []*ast.Attribute {
			_, err := mapper.Empty.Decode(attr.Name, attr.Payload)
			c.Report(err)
			return expand(attr.Name.Loc.Ghost())
		}
		return &mapper.Mapper{
			OnAttributes: func(m *mapper.Mapper, attrs []*ast.Attribute) []*ast.Attribute {
				if i := slices.IndexFunc(attrs, isOurs); i >= 0 {
					attrs = slices.Concat(attrs[:i], replace(attrs[i]), attrs[i+1:])
					attrs = slices.DeleteFunc(attrs, isOurs) // a second one says no more
				}
				return m.DefaultAttributes(attrs)
			},
			OnAttribute: func(m *mapper.Mapper, attr *ast.Attribute) *ast.Attribute {
				if isOurs(attr) {
					return replace(attr)[0]
				}
				return m.DefaultAttribute(attr)
			},
		}
	})
}
