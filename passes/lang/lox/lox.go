// Package lox is the language of Crafting Interpreters, as a pass.
//
// A program is parsed (syntax.go), its names are resolved (resolve.go), the variables
// that only ever hold numbers are found (numbers.go), and the rest of the files lower it
// to OCaml that calls runtime.ml.
package lox

import (
	_ "embed"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// Pass lowers .lox files and {%%lox|…|} to OCaml.
var Pass = &mapper.Pass{
	Name:  "lox",
	Doc:   "The language Lox (.lox), of Crafting Interpreters",
	Rules: []mapper.Rule{mapper.ItemExtension("lox", mapper.StringLiteral, expand)},
	Language: &mapper.Language{
		Suffix:      ".lox",
		ErrorStatus: 65,
		Syntax:      syntax,
		Interact:    func() mapper.Dialogue { return &dialogue{world: newWorld(true)} },
	},
}

//go:embed runtime.ml
var runtimeSource string

var runtime = &lower.Runtime{Name: "Lox", Source: runtimeSource}

// maxCalls is how deeply calls may nest.
const maxCalls = 100_000

func expand(c *mapper.Context, text ast.Constant) ([]ast.Item, error) {
	p, src, err := syntax.ParseLiteral(c.Literal(text))
	if err != nil {
		return nil, err
	}
	w := newWorld(false)
	if err := resolve(w, src, p); err != nil {
		return nil, err
	}
	l := newLowering(c, w, src)
	l.large = lower.IsLarge(p)
	l.items = append(l.opening(), l.globalCells()...)
	for _, d := range p.Declarations {
		l.statement(d)
	}
	return runtime.Program(c, l.items), nil
}
