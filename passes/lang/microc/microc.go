// Package microc is Peter Sestoft's micro-C, with more of C's statements and operators,
// as a pass.
//
// A program is parsed (syntax.go), its names are resolved and its variables placed
// (resolve.go), and the rest of the files lower it to OCaml that calls runtime.ml.
package microc

import (
	_ "embed"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// Pass lowers .c files and {%%microc|…|} to OCaml.
var Pass = &mapper.Pass{
	Name:     "microc",
	Doc:      "The language micro-C (.c): integers, pointers and arrays",
	Rules:    []mapper.Rule{mapper.ItemExtension("microc", mapper.StringLiteral, expand)},
	Language: &mapper.Language{Suffix: ".c", Syntax: syntax},
}

//go:embed runtime.ml
var runtimeSource string

var runtime = &lower.Runtime{Name: "Micro_c", Source: runtimeSource}

func expand(c *mapper.Context, text ast.Constant) ([]ast.Item, error) {
	p, src, err := syntax.ParseLiteral(c.Literal(text))
	if err != nil {
		return nil, err
	}
	u, err := resolve(src, p)
	if err != nil {
		return nil, err
	}
	l, allocated := &lowering{unit: u, c: c.Verbatim(), src: src, large: lower.IsLarge(p)}, 0
	if u.usesStore {
		allocated = u.words
	}
	settings := l.c.Items(`let words = $1 let allocated = $2 let file = $3`, u.words,
		allocated, src.Span(p).Start().Line().File)
	return l.c.Items(`module _ = struct $1... end`, append(settings, runtime.Program(c, l.program())...)), nil
}
