// Package here is the pass that turns [%here] into its own position, as ppx_here does.
package here

import (
	"fmt"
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
	Setup: Setup(rules),
}

func rules(places Places) []mapper.Rule {
	return []mapper.Rule{
		mapper.ExprExtension("here", mapper.Empty, func(c *mapper.Context, _ struct{}) (ast.Expr, error) {
			return places.Position(c), nil
		}),
	}
}

// Places writes places in the source, as the flag -dirname says.
type Places struct{ dir pflag.Value }

// Setup returns the [mapper.Pass.Setup] of a pass that has no state, and no flag but -dirname.
func Setup(rules func(Places) []mapper.Rule) func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	return func(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		list := rules(Declare(flags))
		return func(c *mapper.Context) []mapper.Rule {
			c.Checkpoint(nil)
			return list
		}
	}
}

// Declare adds -dirname to flags, unless another member of the same pass has.
func Declare(flags *pflag.FlagSet) Places {
	if flags.Lookup("dirname") == nil {
		flags.String("dirname", "", "put `DIR` before a relative file name")
	}
	return Places{flags.Lookup("dirname").Value}
}

func (p Places) file(line *ast.Line) string {
	if dir := p.dir.String(); dir != "" && !filepath.IsAbs(line.File) {
		return path.Join(dir, line.File)
	}
	return line.File
}

// Position returns the start of c.Loc as a Lexing.position.
func (p Places) Position(c *mapper.Context) ast.Expr {
	start, line := c.Loc.Start(), c.Loc.Start().Line()
	return c.Expr("{ Lexing.pos_fname = $1; pos_lnum = $2; pos_cnum = $3; pos_bol = $4 }",
		p.file(line), line.Number, start.Offset(), line.Start)
}

// Text returns the start of n as FILE:LINE:COLUMN.
func (p Places) Text(c *mapper.Context, n ast.Node) string {
	start := c.At(n).Loc.Start()
	return fmt.Sprintf("%s:%d:%d", p.file(start.Line()), start.Line().Number, start.Column())
}

// Is reports whether e is [%here].
func Is(e ast.Expr) bool {
	ext := mapper.ExtensionOf(e)
	if ext == nil || ext.Name.Text != "here" {
		return false
	}
	_, err := mapper.Empty.Decode(ext.Name, ext.Payload)
	return err == nil
}
