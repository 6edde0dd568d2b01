package inlinetest

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A promoter writes the corrections of one source into its tests.
type promoter struct {
	c           *mapper.Context
	corrections map[span]correction // that are still to be written
	stamper     *stamper
	stamp       string // of the test being mapped
}

// promote returns the mapper that writes the corrections in a file into their blocks.
func promote(c *mapper.Context, path string) (*mapper.Mapper, error) {
	text, err := c.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("There is no file %s. Run the tests with -pass 'test -run -corrections %[1]s' first.", path)
	}
	if err != nil {
		return nil, err
	}
	runs, err := readRuns(path, string(text))
	if err != nil {
		return nil, err
	}
	run := latestRun(runs, c.FileName())
	if run == nil && c.Mentions(expectTestName) {
		c.Warn(fmt.Sprintf("Nothing is promoted here, since no run of this file's tests has written to %s.", path))
	}
	if run == nil || len(run.corrections) == 0 {
		return nil, nil
	}
	p := &promoter{c: c, corrections: run.corrections}
	p.stamper, err = newStamper(c.FileName())
	if err != nil {
		return nil, err
	}
	return &mapper.Mapper{OnItem: p.item, OnExpr: p.expr, OnAttribute: p.attribute, OnFile: p.file(path)}, nil
}

// file returns the hook that checks that every correction in the file at path has found its place.
func (p *promoter) file(path string) func(*mapper.Mapper, *ast.File) *ast.File {
	return func(m *mapper.Mapper, f *ast.File) *ast.File {
		f = m.DefaultFile(f)
		if len(p.corrections) > 0 {
			p.c.Report(p.c.Errorf("This file has changed since its tests wrote to %s. Run them again.", path))
		}
		return f
	}
}

// take returns the payload for what was seen at n, unless the code has changed since.
// Output is laid out for a block at a column, or kept as it is if exact is set.
func (p *promoter) take(n ast.Node, column int, exact bool) (ast.Payload, bool) {
	at := spanOf(n.Location())
	seen, failed := p.corrections[at]
	if !failed || seen.stamp != p.stamp {
		return nil, false
	}
	delete(p.corrections, at)
	texts := seen.outputs
	if !exact {
		for i, text := range texts {
			texts[i] = layOut(text, column+2)
		}
	}
	if len(slices.Compact(texts)) > 1 {
		what := "This expectation"
		if isTest(n) {
			what = "The end of this test"
		}
		p.c.Report(p.c.At(n).Errorf("%s is reached several times, with different output, so no text would be right.", what))
		return nil, false
	}
	return ast.NewPayload(quoted(n.Location().Ghost(), texts[0])), true
}

// expr corrects a block.
func (p *promoter) expr(m *mapper.Mapper, e ast.Expr) ast.Expr {
	if old, ok := e.(*ast.ExtensionExpr); ok && blockKind(old.Ext.Name.Text) != "" {
		if payload, ok := p.take(e, old.Loc.Start().Column(), blockKind(old.Ext.Name.Text) == "Exact"); ok {
			return &ast.ExtensionExpr{Meta: old.Meta, Ext: &ast.Extension{Name: old.Ext.Name, Payload: payload}}
		}
	}
	return m.DefaultExpr(e)
}

// attribute corrects the exception that a test expects.
func (p *promoter) attribute(m *mapper.Mapper, attr *ast.Attribute) *ast.Attribute {
	if attr.Name.Text == uncaughtName {
		if payload, ok := p.take(attr, attr.Loc.Start().Column(), false); ok {
			return &ast.Attribute{Loc: attr.Loc, Name: attr.Name, Payload: payload}
		}
	}
	return m.DefaultAttribute(attr)
}

// item corrects the blocks of a test, and adds one for what it printed after them.
func (p *promoter) item(m *mapper.Mapper, item ast.Item) ast.Item {
	ext := mapper.ExtensionOf(item)
	if ext == nil || ext.Name.Text != expectTestName {
		return m.DefaultItem(item)
	}
	stamp := p.stamper.stamp(item.Location())
	defer func(outer string) { p.stamp = outer }(p.stamp)
	p.stamp = stamp
	appender := mapper.Mapper{OnBinding: func(_ *mapper.Mapper, b *ast.Binding) *ast.Binding {
		body := p.withLastBlock(item, b.Value)
		if body == b.Value {
			return b
		}
		b = ast.Clone(b)
		b.Value = body
		return b
	}}
	return appender.Item(m.DefaultItem(item))
}

// withLastBlock returns e, which ends a test, with a new block after its last statement
// if the test needs one.
func (p *promoter) withLastBlock(test ast.Item, e ast.Expr) ast.Expr {
	if rest := restOf(e); rest != nil {
		if longer := p.withLastBlock(test, rest); longer != rest {
			return ast.ReplaceChild(e, rest, longer)
		}
		return e
	}
	start, column := e.Location().Start(), test.Location().Start().Column()+2
	if start.Line().Number > test.Location().Start().Line().Number {
		column = p.stamper.indentation(start)
	}
	payload, ok := p.take(test, column, false)
	if !ok {
		return e
	}
	c := p.c.At(e)
	meta := ast.Meta{Loc: c.Loc.Ghost()}
	block := &ast.ExtensionExpr{Meta: meta, Ext: &ast.Extension{Name: c.Name("expect"), Payload: payload}}
	return &ast.Sequence{Meta: meta, First: e, Rest: block}
}

// restOf returns what follows the ; or the in of e, or nil if it has neither.
func restOf(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.Sequence:
		return e.Rest
	case *ast.Let:
		return e.Body
	case *ast.LetModule:
		return e.Body
	case *ast.LetException:
		return e.Body
	case *ast.LetItem:
		return e.Body
	case *ast.Open:
		if e.Decl.Loc.Start().Offset() > e.Loc.Start().Offset() { // not M.( … )
			return e.Body
		}
	}
	return nil
}

// layOut returns output, which the runner has tidied, as an [%expect] holds it: one line
// between spaces, or else several that start in a column.
func layOut(output string, column int) string {
	if output == "" {
		return " "
	}
	if !strings.Contains(output, "\n") {
		return " " + output + " "
	}
	indent := strings.Repeat(" ", column)
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = indent + line
		}
	}
	return "\n" + strings.Join(lines, "\n") + "\n" + indent
}

// quoted returns the literal {|text|}, or one with escapes if text has control characters.
func quoted(loc ast.Loc, text string) *ast.Literal {
	lit := ast.NewString(loc, text)
	lit.Value.Quoted = !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' })
	if lit.Value.Quoted {
		for strings.Contains(text+"|", "|"+lit.Value.Delim+"}") {
			lit.Value.Delim += "x"
		}
	}
	return lit
}
