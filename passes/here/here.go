// Package here is the pass that turns [%here] into its own position, as ppx_here does.
package here

import (
	"path"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands [%here].
var Pass = &mapper.Pass{
	Name:  "here",
	Doc:   "[%here] is its own place in the source, as a Lexing.position",
	Setup: setup,
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	dir := flags.String("dirname", "", "put `DIR` before a relative file name")
	rule := mapper.ExprExtension("here", mapper.Empty, func(c *mapper.Context, _ struct{}) (ast.Expr, error) {
		start := c.Loc.Start()
		line, file := start.Line(), start.Line().File
		if *dir != "" && !filepath.IsAbs(file) {
			file = path.Join(*dir, file)
		}
		return c.Expr("{ Lexing.pos_fname = $1; pos_lnum = $2; pos_cnum = $3; pos_bol = $4 }",
			file, line.Number, start.Offset(), line.Start), nil
	})
	return func(c *mapper.Context) []mapper.Rule {
		c.Checkpoint(nil)
		return []mapper.Rule{rule}
	}
}
