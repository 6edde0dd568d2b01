// Package lower holds what the lowerings of the guest languages share.
package lower

import (
	"fmt"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// A Runtime is the OCaml code that a language's programs call. It is parsed on first use.
type Runtime struct {
	Name   string // of the module
	Source string

	once  sync.Once
	items []ast.Item
}

// Module returns the definition of the runtime's module, for a session of the REPL.
// All warnings are off from there on.
func (r *Runtime) Module(c *mapper.Context) []ast.Item {
	r.once.Do(func() {
		var err error
		r.items, err = parse.Items(r.Name+".ml", r.Source, parse.Options{})
		if err != nil {
			panic(fmt.Sprintf("the runtime does not parse: %v", err))
		}
	})
	return c.Items(`[@@@ocaml.warning "-a"] open Stdlib module $1 = struct $2... end`, c.Name(r.Name), r.items)
}

// Program returns an anonymous module that holds the runtime and then body. It adds no
// name to the file around it, and sees the standard library whatever that file hides.
func (r *Runtime) Program(c *mapper.Context, body []ast.Item) []ast.Item {
	return c.Items(`module _ = struct $1... end`, append(r.Module(c), body...))
}
