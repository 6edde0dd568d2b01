// Package plus is the smallest guest language: sums in LISP's notation, which print
// each step of their evaluation.
//
//	(+ (+ 1 1) (+ 5 5))
package plus

import (
	_ "embed"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// Pass lowers .plus files and {%%plus|…|} to OCaml.
var Pass = &mapper.Pass{
	Name:     "plus",
	Doc:      "The language Plus (.plus): sums such as (+ 1 2), evaluated step by step",
	Rules:    []mapper.Rule{mapper.ItemExtension("plus", mapper.StringLiteral, expand)},
	Language: &mapper.Language{Suffix: ".plus", Syntax: syntax, Interact: func() mapper.Dialogue { return &dialogue{} }},
}

//go:embed runtime.ml
var runtimeSource string

var runtime = &lower.Runtime{Name: "Plus", Source: runtimeSource}

func expand(c *mapper.Context, text ast.Constant) ([]ast.Item, error) {
	p, src, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	var items []ast.Item
	for _, e := range p.Exprs {
		l := lowering{c: c, src: src}
		if _, err := l.expr(e.expr()); err != nil {
			return nil, err
		}
		items = append(items, c.Items(`let () = Plus.start (); $1...`, l.steps)...)
	}
	return runtime.Program(c, items), nil
}

// A lowering lists the steps of an evaluation.
type lowering struct {
	c     *mapper.Context
	src   *grammar.Source
	steps []ast.Expr
}

// expr adds the steps of e. It returns e's value, to refuse a sum that would overflow.
func (l *lowering) expr(e *expr) (int, error) {
	if e.List == nil {
		return l.read(e.First())
	}
	left, err := l.expr(e.List.Left)
	if err != nil {
		return 0, err
	}
	right, err := l.expr(e.List.Right)
	if err != nil {
		return 0, err
	}
	return l.add(e.Last(), left, right)
}

const maxInt = 1<<62 - 1

func (l *lowering) read(t grammar.Token) (int, error) {
	n, err := strconv.Atoi(t.Value)
	if err != nil || n > maxInt {
		return 0, ast.Errorf(l.src.Loc(t), "This integer is greater than %d, the largest in Plus.", maxInt)
	}
	l.steps = append(l.steps, l.c.AtLoc(l.src.Loc(t)).Expr(`Plus.read $1`, n))
	return n, nil
}

func (l *lowering) add(closer grammar.Token, left, right int) (int, error) {
	if left+right > maxInt {
		return 0, ast.Errorf(l.src.Loc(closer), "The sum that ends here is greater than %d, the largest integer in Plus.", maxInt)
	}
	l.steps = append(l.steps, l.c.AtLoc(l.src.Loc(closer)).Expr(`Plus.add ()`))
	return left + right, nil
}
