package main

import "github.com/graft/graft/parse/grammar"

var syntax = &grammar.Grammar[program]{
	Lexicon: grammar.Lexicon{Keywords: "let print", Symbols: "+ - * / ^ ( ) = ;", LineComment: "#", Floats: true},
	Choices: func() []grammar.Production {
		return []grammar.Production{grammar.Choice("an expression", operators().Parse)}
	},
}

type program struct {
	grammar.Node
	Statements []*statement `parser:"@@*"`
}

type statement struct {
	grammar.Node
	Name  grammar.Token `parser:"('let' @Ident '=' | 'print')"`
	Value expr          `parser:"@@ ';'"`
}

type expr interface{ grammar.Spanned }

type atom struct{ grammar.Node }

type operation struct {
	grammar.Node
	Op          grammar.Token
	Left, Right expr // Left is nil for a prefix
}

func operators() *grammar.Operators[expr] {
	ops := &grammar.Operators[expr]{
		Levels: []grammar.Level{{Left: "+ -"}, {Left: "* /"}, {Prefix: "-"}, {Right: "^"}},
		Prefix: func(_ *grammar.Parser, n grammar.Node, op grammar.Token, e expr) expr {
			return &operation{n, op, nil, e}
		},
		Infix: func(_ *grammar.Parser, n grammar.Node, op grammar.Token, left, right expr) expr {
			return &operation{n, op, left, right}
		},
	}
	ops.Operand = func(p *grammar.Parser) expr {
		if p.Got("(") {
			e := ops.Parse(p)
			p.Want(")")
			return e
		}
		start := p.Mark()
		if kind := p.Peek().Type; kind != grammar.Ident && kind != grammar.Int && kind != grammar.Float {
			p.Expected("an expression")
		}
		p.Next()
		return &atom{p.Since(start)}
	}
	return ops
}
