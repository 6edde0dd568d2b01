// Package globalize derives functions that copy a value, as ppx_globalize does. With Jane
// Street's compiler, such a function moves a value from the stack to the heap.
package globalize

import (
	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/structural"
)

// Pass serves [@@deriving globalize] and [%globalize: t].
var Pass = &mapper.Pass{
	Name: "globalize",
	Doc:  "[@@deriving globalize] and [%globalize: t] copy a value, as in ppx_globalize",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := rules()
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

// globalized marks a part that needs no copy.
var globalized = &structural.Mark{Name: "globalized", Shape: mapper.Empty}

func rules() []mapper.Rule {
	globalize := &derive.Function{
		Name:      derive.Prefixed("globalize"),
		Args:      []string{"x"},
		Code:      copyValue,
		Signature: func(g *derive.Generator, t, _ ast.Type) ast.Type { return g.Type("$1 -> $1", t) },
		GADTs:     true,
	}
	deriver := derive.New("globalize", func(g *derive.Generator) { structural.Define(g, globalize) })
	deriver.Attributes = []mapper.Rule{globalized}
	return []mapper.Rule{deriver, structural.Extension("globalize", globalize)}
}

func copyValue(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	x := args[0]
	switch {
	case structural.Marked(g, globalized, s), s.Field != nil && s.Field.Mutable: // on the heap already
		return x
	case s.Kind != derive.Composite || structural.IsOpen(s):
		return g.Call(s, args)
	case structural.IsEnumeration(s):
		return x
	case s.IsPrivate():
		return g.FailPrivate()
	}
	return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		copies := make([]ast.Expr, len(parts))
		for i, part := range a.Parts {
			copies[i] = g.Apply(part, parts[i])
		}
		return g.Construct(a, copies)
	})
}
