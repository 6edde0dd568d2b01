package inlinetest

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// expectTest returns the call that runs t with its output captured. The runner
// is told of each block that has to be reached.
func (s *suite) expectTest(c *mapper.Context, t test) ast.Expr {
	var places []string
	stamp := s.stamp(c)
	m := mapper.Mapper{OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
		block, ok := e.(*ast.ExtensionExpr)
		if !ok {
			return m.DefaultExpr(e)
		}
		c, name := c.At(e), block.Ext.Name
		switch {
		case isBlockName(name.Text):
			text, err := mapper.Optional(mapper.String, "").Decode(name, block.Ext.Payload)
			c.Report(err)
			places = append(places, c.Loc.String())
			return c.Expr("$1 $2 $3 $4 $5", s.function(c, "expect"), c.Loc.String(), site(c, stamp),
				name.Text == "expect_exact", text)
		case name.Text == "expect.output":
			return c.Expr("$1 ()", s.function(c, "output"))
		case name.Text == "expect.unreachable":
			return c.Expr("$1 $2", s.function(c, "unreachable"), c.Loc.String())
		}
		return m.DefaultExpr(e)
	}}
	body := m.Expr(t.body)
	return c.Expr("$1 $2 $3 $4 [$5...] (fun () -> $6)",
		s.function(c, "expect_test"), c.Loc.String(), site(c, stamp), t.name, places, body)
}

func isBlockName(name string) bool { return name == "expect" || name == "expect_exact" }

// site returns what a correction says of the block or the test at c.Loc.
func site(c *mapper.Context, stamp string) ast.Expr {
	at := spanOf(c.Loc)
	return c.Expr("($1, $2, $3)", at.start, at.end, stamp)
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
