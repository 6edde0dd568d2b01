package main

import (
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
)

func expand(c *mapper.Context, text ast.Constant) ([]ast.Item, error) {
	p, src, err := syntax.ParseLiteral(c.Literal(text))
	if err != nil {
		return nil, err
	}
	l := lowering{c, src, map[string]ast.Name{}}
	var items []ast.Item
	for _, s := range p.Statements {
		value := l.expr(s.Value)
		if s.First().Value == "print" {
			items = append(items, c.Items(`let () = Printf.printf "%g\n" $1`, value)...)
			continue
		}
		l.names[s.Name.Value] = c.Fresh("_" + s.Name.Value)
		items = append(items, c.Items(`let $1 = $2`, l.names[s.Name.Value], value)...)
	}
	return items, nil
}

type lowering struct {
	c     *mapper.Context
	src   *grammar.Source
	names map[string]ast.Name
}

var templates = map[string]string{"+": "$1 +. $2", "-": "$1 -. $2", "*": "$1 *. $2", "/": "$1 /. $2", "^": "$1 ** $2"}

func (l lowering) expr(e expr) ast.Expr {
	c := l.c.AtLoc(l.src.Span(e))
	if e, ok := e.(*operation); ok {
		if e.Left == nil {
			return c.Expr("-. $1", l.expr(e.Right))
		}
		return c.Expr(templates[e.Op.Value], l.expr(e.Left), l.expr(e.Right))
	}
	word := e.First()
	if word.Type != grammar.Ident {
		number, _ := strconv.ParseFloat(word.Value, 64) // one that is too large is infinite
		return c.Expr("$1", number)
	}
	name, known := l.names[word.Value]
	if !known {
		c.Report(c.Errorf("There is no variable %s.", word.Value))
		return c.Expr("nan")
	}
	return c.Expr("$1", name)
}
