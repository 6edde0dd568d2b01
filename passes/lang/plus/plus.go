// Package plus is the smallest guest language: sums in LISP's notation, which print
// each step of their evaluation.
//
//	(+ (+ 1 1) (+ 5 5))
package plus

import (
	_ "embed"
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// Pass lowers .plus files and {%%plus|…|} to OCaml.
var Pass = &mapper.Pass{
	Name:  "plus",
	Doc:   "The language Plus (.plus): sums such as (+ 1 2), evaluated step by step",
	Rules: []mapper.Rule{mapper.ItemExtension("plus", mapper.StringLiteral, expand)},
	Language: &mapper.Language{Suffix: ".plus", Syntax: syntax, Interact: func() mapper.Dialogue {
		return &dialogue{}
	}},
}

//go:embed runtime.ml
var runtimeSource string

var runtime = &lower.Runtime{Name: "Plus", Source: runtimeSource}

// batch is how many expressions go into one list: ocamlopt before 5.0 runs out of
// stack on a long list, and on many items.
const batch = 500

// expand makes a constant of each expression, which compiles much faster than a call
// for each step would.
func expand(c *mapper.Context, text ast.Constant) ([]ast.Item, error) {
	p, src, err := syntax.ParseLiteral(c.Literal(text))
	if err != nil {
		return nil, err
	}
	trees := make([]ast.Expr, len(p.Exprs))
	for i, e := range p.Exprs {
		trees[i], _, err = constant(src, e.expr())
		if err != nil {
			return nil, err
		}
	}
	items := c.Items(`open Plus`)
	for part := range slices.Chunk(trees, batch) {
		items = append(items, c.At(part[0]).Items(`let () = run [$1...]`, part)...)
	}
	return runtime.Program(c, items), nil
}

// constant returns e as the runtime's type expr. It also returns e's value, to refuse
// a sum that would overflow.
func constant(src *grammar.Source, e *expr) (_ ast.Expr, value int, err error) {
	loc := src.Span(e).Ghost()
	if e.List == nil {
		value, err = read(src, e.First())
		return ast.NewConstruct(loc, "Int", ast.NewInt(loc, value)), value, err
	}
	first, left, err := constant(src, e.List.Left)
	if err != nil {
		return nil, 0, err
	}
	second, right, err := constant(src, e.List.Right)
	if err != nil {
		return nil, 0, err
	}
	value, err = add(src, e.Last(), left, right)
	return ast.NewConstruct(loc, "Sum", ast.NewTuple(loc, first, second)), value, err
}

const maxInt = 1<<62 - 1

func read(src *grammar.Source, t grammar.Token) (int, error) {
	n, err := strconv.Atoi(t.Value)
	if err != nil || n > maxInt {
		return 0, ast.Errorf(src.Loc(t), "This integer is greater than %d, the largest in Plus.", maxInt)
	}
	return n, nil
}

func add(src *grammar.Source, closer grammar.Token, left, right int) (int, error) {
	if left+right > maxInt {
		return 0, ast.Errorf(src.Loc(closer),
			"The sum that ends here is greater than %d, the largest integer in Plus.", maxInt)
	}
	return left + right, nil
}
