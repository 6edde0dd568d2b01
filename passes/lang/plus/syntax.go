package plus

import "github.com/graft/graft/parse/grammar"

var syntax = &grammar.Grammar[program]{
	Lexicon: grammar.Lexicon{Symbols: "( + )"},
	Choices: func() []grammar.Production {
		return []grammar.Production{grammar.Choice("an expression", func(p *grammar.Parser) phrase { return parseExpr(p) })}
	},
}

type (
	program struct {
		grammar.Node
		Exprs []phrase `parser:"@@*"`
	}
	expr struct {
		grammar.Node
		List *list // nil for an integer
	}
	list struct {
		grammar.Node
		Left, Right *expr
	}

	// A phrase is how participle knows an expr, which is parsed by hand for speed.
	phrase interface{ expr() *expr }
)

func (e *expr) expr() *expr { return e }

// SyntaxName makes each expression a tree of its own.
func (*program) SyntaxName() string { return "" }

// expr: INT | '(' '+' expr expr ')'
func parseExpr(p *grammar.Parser) *expr {
	start := p.Mark()
	if p.Peek().Type == grammar.Int {
		p.Next()
		return &expr{Node: p.Since(start)}
	}
	if !p.Got("(") {
		p.Expected("an expression")
	}
	p.Want("+")
	left, right := parseExpr(p), parseExpr(p)
	p.Want(")")
	return &expr{p.Since(start), &list{p.Since(start), left, right}}
}
