// Package ignoreinstrumentation is the pass that replaces ppx_ignore_instrumentation.
package ignoreinstrumentation

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass turns off the probes that only Jane Street's compiler has.
var Pass = &mapper.Pass{
	Name: "ignore_instrumentation",
	Doc:  `[%probe "name" e] never runs e, and [%probe_is_enabled "name"] is false`,
	Rules: []mapper.Rule{
		mapper.ExprExtension("ppx_ignore_instrumentation.probe", probeShape, probe),
		mapper.ExprExtension("ppx_ignore_instrumentation.probe_is_enabled", mapper.Expr, isEnabled),
	},
}

var probeShape = mapper.NewShape("a name and a handler", handler)

func handler(payload ast.Expr) (e ast.Expr, ok bool) {
	call, ok := payload.(*ast.Apply)
	if !ok || len(call.Args) != 1 || call.Args[0].Label.Kind != ast.NoLabel {
		return nil, false
	}
	_, ok = ast.StringValue(call.Fn)
	return call.Args[0].Value, ok
}

// probe keeps the handler as dead code, so that what only it uses is not unused.
func probe(c *mapper.Context, handler ast.Expr) (ast.Expr, error) {
	return c.Expr("if false then $1", handler), nil
}

func isEnabled(c *mapper.Context, _ ast.Expr) (ast.Expr, error) { return c.Expr("false"), nil }
