// Package trace is an example of a raw Mapper, in a pass that takes a flag.
package trace

import (
	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass makes each named function announce its calls.
var Pass = &mapper.Pass{
	Name:  "trace",
	Doc:   "each function that let defines prints its name when it is called",
	Setup: setup,
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	hook := flags.String("hook", "print_endline", "call the function `NAME` with the name")
	rule := mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
		return &mapper.Mapper{OnBinding: func(m *mapper.Mapper, b *ast.Binding) *ast.Binding {
			return instrument(c.At(b), m.DefaultBinding(b), *hook)
		}}
	})
	return func(*mapper.Context) []mapper.Rule { return []mapper.Rule{rule} }
}

// instrument puts the call before the body, which so keeps its tail position.
func instrument(c *mapper.Context, b *ast.Binding, hook string) *ast.Binding {
	name, isNamed := b.Pattern.(*ast.VarPattern)
	fn, isFunction := b.Value.(*ast.Function)
	if !isNamed || !isFunction || name.Name.Text == hook {
		return b
	}
	announce := func(body ast.Expr) ast.Expr { return c.Expr("$1 $2; $3", c.Name(hook), name.Name.Text, body) }
	b, fn = ast.Clone(b), ast.Clone(fn)
	b.Value = fn
	if fn.Cases == nil {
		fn.Body = announce(fn.Body)
		return b
	}
	cases := fn.Cases.Cases
	fn.Cases = &ast.FunctionCases{Meta: fn.Cases.Meta}
	for _, k := range cases {
		if _, refutes := k.Body.(*ast.Unreachable); !refutes {
			k = &ast.Case{Pattern: k.Pattern, Guard: k.Guard, Body: announce(k.Body)}
		}
		fn.Cases.Cases = append(fn.Cases.Cases, k)
	}
	return b
}
