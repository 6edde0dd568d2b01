// Package override tells whether a file has its own module in place of a library's. That is how
// users change what the code of some rewriters calls.
package override

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// modules has the names of the modules that a file defines, at any depth.
type modules map[string]bool

// Defines reports whether the file defines a module of that name anywhere.
func Defines(c *mapper.Context, name string) bool {
	defined := mapper.PerFile[modules](c)
	if *defined == nil {
		*defined = modules{}
		ast.Inspect(c.File(), func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.ModuleBinding:
				(*defined)[n.Name.Text] = true
			case *ast.LetModule:
				(*defined)[n.Name.Text] = true
			}
			return true
		})
	}
	return (*defined)[name]
}
