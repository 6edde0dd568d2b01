package lox

import (
	"errors"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/internal/flow"
)

// A dialogue runs lines as soon as they make whole declarations. An expression with no
// semicolon after it is printed.
type dialogue struct {
	*world
	started    bool
	phrase     ast.Constant // the lines so far
	incomplete error        // why those are not enough; nil if there are none
}

type loneExpression struct {
	grammar.Node
	Value expression `parser:"@@"`
}

func parsePhrase(text ast.Constant) (*program, *grammar.Source, error) {
	if e, src, err := grammar.With(syntax, text, grammar.Struct[loneExpression]); err == nil {
		return &program{e.Node, []declaration{&printStmt{e.Node, e.Value}}}, src, nil
	}
	return syntax.Parse(text)
}

func (d *dialogue) Feed(c *mapper.Context, line ast.Constant) (items []ast.Item, more bool, _ error) {
	if d.incomplete == nil {
		d.phrase = line
	} else {
		d.phrase.Text += line.Text
	}
	p, src, err := parsePhrase(d.phrase)
	d.incomplete = nil
	if errors.Is(err, grammar.ErrIncomplete) {
		d.incomplete = err
		return nil, true, nil
	}
	if err == nil {
		err = resolve(d.world, src, p)
	}
	if err != nil {
		return nil, false, err
	}
	l := newLowering(c, d.world, src)
	if !d.started {
		d.started, items = true, append(runtime.Module(c), l.opening()...)
		items = append(items, l.c.Items(`let () = interactive := true`)...)
	}
	items = append(items, l.globalCells()...)
	body := flow.Body(c, l.collect(func() { l.statements(p.Declarations) }), l.c.Expr(`()`))
	return append(items, l.c.Items(`let () = (try $1 with Stopped -> ()); flush stdout`, body)...), false, nil
}

func (d *dialogue) End(*mapper.Context) (err error) {
	err, d.incomplete = d.incomplete, nil
	return err
}
