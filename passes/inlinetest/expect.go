package inlinetest

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

const (
	outputName   = "expect.output"
	uncaughtName = "expect.uncaught_exn"
)

// blockKind returns the runtime's name for the block that an extension is, or "".
func blockKind(extension string) string {
	switch extension {
	case "expect":
		return "Expect"
	case "expect_exact":
		return "Exact"
	case "expect.if_reached":
		return "If_reached"
	case "expect.unreachable":
		return "Unreachable"
	}
	return ""
}

// A block is a place where output is expected, as Expect.block in opam/test/runtime.
type block struct {
	kind    ast.Expr
	place   ast.Loc
	span    span
	column  int
	literal *ast.Literal // nil if none is written
}

// written returns the block that an extension or an attribute at c.Loc is.
func written(c *mapper.Context, kind string, name ast.Name, payload ast.Payload) block {
	b := block{kind: c.Expr("`$1", c.Name(kind)), place: c.Loc, span: spanOf(c.Loc), column: c.Loc.Start().Column()}
	_, err := mapper.Optional(mapper.String, "").Decode(name, payload)
	c.Report(err)
	if e, notOne := mapper.Expr.Decode(name, payload); err == nil && notOne == nil {
		b.literal, _ = e.(*ast.Literal)
	}
	return b
}

// record returns b as a constant, with the id s.blocks.
func (s *suite) record(c *mapper.Context, b block) ast.Expr {
	s.blocks++
	literal, delimiter, expected := c.Expr("None"), c.Expr(`Some ""`), ""
	if b.literal != nil {
		at := spanOf(b.literal.Loc)
		literal = c.Expr("Some ($1, $2)", at.start, at.end)
		expected = b.literal.Value.Text
		delimiter = c.Expr("None")
		if b.literal.Value.Quoted {
			delimiter = c.Expr("Some $1", b.literal.Value.Delim)
		}
	}
	return c.Expr(
		"{ $1 = $2; kind = $3; place = $4; span = ($5, $6); column = $7; literal = $8; delimiter = $9; expected = $10 }",
		s.path(c, "Expect", "id"), s.blocks, b.kind, b.place.String(), b.span.start, b.span.end, b.column,
		literal, delimiter, expected)
}

// expandBlocks returns the body of a test with calls in place of its blocks, and the records of those.
func (s *suite) expandBlocks(c *mapper.Context, body ast.Expr) (ast.Expr, []ast.Expr) {
	var records []ast.Expr
	m := mapper.Mapper{
		OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
			ext := mapper.ExtensionOf(e)
			if ext == nil {
				return m.DefaultExpr(e)
			}
			c := c.At(e)
			if kind := blockKind(ext.Name.Text); kind != "" {
				records = append(records, s.record(c, written(c, kind, ext.Name, ext.Payload)))
				return ast.WithAttrs(c.Expr("$1 $2", s.path(c, "Expect", "reach"), s.blocks), e.Attributes())
			}
			if ext.Name.Text == outputName {
				return ast.WithAttrs(c.Expr("$1 ()", s.path(c, "Expect", "output")), e.Attributes())
			}
			return m.DefaultExpr(e)
		},
		OnItem: func(m *mapper.Mapper, item ast.Item) ast.Item {
			if ext := mapper.ExtensionOf(item); ext != nil && ext.Name.Text == expectTestName {
				return item // its blocks are its own
			}
			return m.DefaultItem(item)
		},
	}
	body = m.Expr(body)
	return body, records
}

// lastBlocks returns the blocks for what the test at c.Loc prints at its end, and for how it ends.
func lastBlocks(c *mapper.Context, t test) (trailing, ending block) {
	column, end := c.Loc.Start().Column(), c.Loc.End().Offset()
	ending = block{kind: c.Expr("`Returns"), place: c.Loc, span: span{end, end}, column: column}
	for _, attr := range t.binding.Attrs {
		if attr.Name.Text == uncaughtName {
			ending = written(c.At(attr), "Raises", attr.Name, attr.Payload)
		}
	}
	kind := c.Expr("`Trailing $1", t.binding.Value.Location().End().Offset())
	trailing = block{kind: kind, place: c.Loc, span: span{ending.span.start, ending.span.start}, column: column + 2}
	return trailing, ending
}

// expectTest returns the call that runs t with its output captured.
func (s *suite) expectTest(c *mapper.Context, t test) ast.Expr {
	body, records := s.expandBlocks(c, t.binding.Value)
	trailing, ending := lastBlocks(c, t)
	blocks := c.Expr("{ $1 = [$2...]; trailing = $3; ending = $4 }",
		s.path(c, "Expect", "blocks"), records, s.record(c, trailing), s.record(c, ending))
	call := s.head(c, "expect_test", t, c.Loc.End())
	if s.mode == standalone {
		at := spanOf(c.Loc)
		call = c.Expr("$1 ~stamp:$2 ~span:($3, $4)", call, s.stamp(c), at.start, at.end)
	}
	config := s.config(c, expectConfig)
	// The constraint uses each member of a configuration, such as IO, so that none causes a warning.
	return c.Expr(`let module _ = ($1 : module type of $1) in
		$2 ~run:$3 ~sanitize:$4 ~issue:$5 $6 (fun () -> $7)`,
		config, call, config.Dot("run"), config.Dot("sanitize"), config.Dot("upon_unreleasable_issue"), blocks, body)
}

// stamp returns the stamp of the test at c.Loc, if corrections are wanted.
func (s *suite) stamp(c *mapper.Context) string {
	if s.corrections == "" {
		return ""
	}
	if s.stamper == nil {
		var err error
		s.stamper, err = newStamper(c.FileName())
		if err != nil {
			c.Report(err)
			return ""
		}
	}
	return s.stamper.stamp(c.Loc)
}

// stray is the rule for the blocks that no test has claimed.
func stray(c *mapper.Context, _ ast.Payload) (ast.Expr, error) {
	return nil, c.Errorf("An expectation can stand only inside let%%expect_test.")
}
