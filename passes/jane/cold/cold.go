// Package cold is the pass for functions that seldom run, as in ppx_cold.
package cold

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/internal/shorthand"
)

// Pass expands [@cold].
var Pass = &mapper.Pass{
	Name:  "cold",
	Doc:   "[@cold] keeps a function out of line: it is never inlined, specialised or made local",
	Rules: []mapper.Rule{shorthand.Rule("cold", expand)},
}

func expand(loc ast.Loc) (attrs []*ast.Attribute) {
	for _, name := range []string{"ocaml.inline", "ocaml.local", "ocaml.specialise"} {
		attrs = append(attrs, ast.NewAttribute(loc, name, ast.NewIdent(loc, "never")))
	}
	return attrs
}
