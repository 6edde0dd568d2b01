// Package jack is the language of Nand2Tetris: classes whose values are all 16-bit
// words, and an operating system of eight classes.
//
// Each subroutine becomes an OCaml function on integers, and the Hack computer's
// memory an array. The operating system is written in Jack (the folder os), so that a
// program can replace any of its classes; it reaches runtime.ml through the class Host.
package jack

import (
	_ "embed"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// Pass lowers .jack files, and neighbouring items {%%jack|…|}, to one OCaml program.
var Pass = &mapper.Pass{
	Name:     "jack",
	Doc:      "The language Jack of Nand2Tetris (.jack, or a folder of those)",
	Language: &mapper.Language{Suffix: ".jack", Folder: true, Syntax: syntax},
	Setup: func(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		var image string
		flags.Func("screen", "save the screen in this `FILE` (.png) when the program stops", func(path string) error {
			image = path
			if !strings.EqualFold(filepath.Ext(path), ".png") {
				return errors.New("the name must end in .png")
			}
			return nil
		})
		rules := mapper.Texts("jack", func(c *mapper.Context, texts []ast.Constant) ([]ast.Item, error) {
			return expand(c, texts, image)
		})
		return func(*mapper.Context) []mapper.Rule { return rules }
	},
}

var (
	//go:embed runtime.ml
	runtimeSource string
	//go:embed png.ml
	pngSource string

	runtime = &lower.Runtime{Name: "Jack", Source: runtimeSource}
	png     = &lower.Runtime{Name: "Png", Source: pngSource}
)

func expand(c *mapper.Context, texts []ast.Constant, image string) ([]ast.Item, error) {
	p, err := load(c, texts)
	if err != nil {
		return nil, err
	}
	items := p.link()
	if err := p.errors.Err(); err != nil {
		return nil, err
	}
	if image != "" {
		items = append(items, png.Module(c)...)
		items = append(items, c.Items(`let () = Jack.save $1 (Png.of_pixels 512 256 Jack.is_black)`, image)...)
	}
	return runtime.Program(c, append(items, c.Items(`let () = Jack.finish ()`)...)), nil
}
