// Package size is an example of a deriver on the kit in package derive.
package size

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving size] and [%size: t].
var Pass = &mapper.Pass{
	Name:  "size",
	Doc:   "[@@deriving size] defines size, which counts the numbers and strings in a value",
	Rules: size.Rules("size"),
}

var size = &derive.Function{
	Name:    derive.Prefixed("size"),
	Args:    []string{"x"},
	Inputs:  1,
	Code:    count,
	Builtin: derive.ByName,
	Custom:  mapper.NewAttribute("size.count", mapper.Expr),
	GADTs:   true,
	Signature: func(g *derive.Generator, t, _ ast.Type) ast.Type {
		return g.Type("$1 -> int", t)
	},
}

func count(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	x := args[0]
	switch s.Kind {
	case derive.Scalar:
		return g.Expr("1")
	case derive.List:
		sum := g.Helper("sum", "fun f xs -> List.fold_left (fun n x -> n + f x) 0 xs")
		return g.App(sum, g.Closure(s.Args[0]), x)
	case derive.Composite: // a tuple, a record, any variant, an option
		return g.Cases(s, x, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
			sizes := make([]ast.Expr, len(parts))
			for i, part := range parts {
				sizes[i] = g.Apply(a.Parts[i], part)
			}
			return g.Chain(sizes, "0", func(first, rest ast.Expr) ast.Expr {
				return g.Expr("$1 + $2", first, rest)
			})
		})
	}
	return g.Call(s, args) // size_foo for foo, or else an error
}
