package plus

import (
	"cmp"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
)

// A dialogue reads Plus token by token. Unlike the parser, it never waits for the
// next token, so it answers inside an open list.
type dialogue struct {
	started bool
	open    []openList // innermost last
}

type openList struct {
	loc      ast.Loc // of its parenthesis
	hasPlus  bool
	operands []int
}

func (d *dialogue) Feed(c *mapper.Context, line ast.Constant) (items []ast.Item, more bool, _ error) {
	if !d.started {
		d.started, items = true, runtime.Module(c)
	}
	tokens, src, lexErr := syntax.Tokens(line)
	var steps []ast.Expr
	var err error
	for i := 0; i < len(tokens) && err == nil; i++ {
		var step ast.Expr
		step, err = d.take(c, src, tokens[i])
		if step != nil && err == nil {
			steps = append(steps, c.Expr(`ignore $1`, step))
		}
	}
	if len(steps) > 0 {
		items = append(items, c.Items(`let () = $1...; flush stdout`, steps)...)
	}
	err = cmp.Or(err, lexErr)
	if err != nil {
		d.open = nil
	}
	return items, len(d.open) > 0, err
}

// take returns the step of the evaluation that t completes, or nil.
func (d *dialogue) take(c *mapper.Context, src *grammar.Source, t grammar.Token) (step ast.Expr, err error) {
	if want, fits := d.expects(t); !fits {
		return nil, ast.Errorf(src.Loc(t), "Syntax error: expected %s, but found '%s'.", want, t.Value)
	}
	last, value := len(d.open)-1, 0
	switch t.Value {
	case "(":
		d.open = append(d.open, openList{loc: src.Loc(t)})
		return nil, nil
	case "+":
		d.open[last].hasPlus = true
		return nil, nil
	case ")":
		left, right := d.open[last].operands[0], d.open[last].operands[1]
		value, err = add(src, t, left, right)
		step = c.Expr(`Plus.add $1 $2`, left, right)
		d.open = d.open[:last]
		last = last - 1
	default:
		value, err = read(src, t)
		step = c.Expr(`Plus.read $1`, value)
	}
	if last >= 0 {
		d.open[last].operands = append(d.open[last].operands, value)
	}
	return step, err
}

// expects says what must come next, and whether t is that.
func (d *dialogue) expects(t grammar.Token) (want string, fits bool) {
	switch last := len(d.open) - 1; {
	case last >= 0 && !d.open[last].hasPlus:
		return "'+'", t.Value == "+"
	case last >= 0 && len(d.open[last].operands) == 2:
		return "')'", t.Value == ")"
	}
	return "an expression", t.Value == "(" || t.Type == grammar.Int
}

func (d *dialogue) End(*mapper.Context) error {
	open := d.open
	d.open = nil
	if len(open) == 0 {
		return nil
	}
	return ast.Errorf(open[len(open)-1].loc, "Syntax error: this list is never closed.")
}
