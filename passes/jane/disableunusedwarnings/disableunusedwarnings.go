// Package disableunusedwarnings is the pass that replaces ppx_disable_unused_warnings.
package disableunusedwarnings

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/internal/shorthand"
)

// Pass expands [@disable_unused_warnings].
var Pass = &mapper.Pass{
	Name:  "disable_unused_warnings",
	Doc:   "[@@@disable_unused_warnings] turns off each warning about something unused",
	Rules: []mapper.Rule{shorthand.Rule("disable_unused_warnings", expand)},
}

func expand(loc ast.Loc) []*ast.Attribute {
	return []*ast.Attribute{ast.NewAttribute(loc, "ocaml.warning", ast.NewString(loc, "-26-27-32..39-60-66-67"))}
}
