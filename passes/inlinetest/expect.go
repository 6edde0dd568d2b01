package inlinetest

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// expectTest returns the call that runs t with its output captured. The runner
// is told of each block that has to be reached.
func (s *suite) expectTest(c *mapper.Context, t test) ast.Expr {
	var places []string
	m := mapper.Mapper{OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
		block, ok := e.(*ast.ExtensionExpr)
		if !ok {
			return m.DefaultExpr(e)
		}
		c, name := c.At(e), block.Ext.Name
		switch name.Text {
		case "expect", "expect_exact":
			text, err := mapper.Optional(mapper.String, "").Decode(name, block.Ext.Payload)
			c.Report(err)
			places = append(places, c.Loc.String())
			return c.Expr("$1 $2 ($3, $4) $5 $6", s.function(c, "expect"), c.Loc.String(),
				c.Loc.Start().Offset(), c.Loc.End().Offset(), name.Text == "expect_exact", text)
		case "expect.output":
			return c.Expr("$1 ()", s.function(c, "output"))
		case "expect.unreachable":
			return c.Expr("$1 $2", s.function(c, "unreachable"), c.Loc.String())
		}
		return m.DefaultExpr(e)
	}}
	body := m.Expr(t.body)
	return c.Expr("$1 $2 $3 [$4...] (fun () -> $5)", s.function(c, "expect_test"), c.Loc.String(), t.name, places, body)
}

// stray is the rule for the blocks that no test has claimed.
func stray(c *mapper.Context, _ ast.Payload) (ast.Expr, error) {
	return nil, c.Errorf("An expectation can stand only inside let%%expect_test.")
}
