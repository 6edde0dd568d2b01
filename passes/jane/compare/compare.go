// Package compare derives comparisons and equalities, as ppx_compare does.
package compare

import (
	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/structural"
)

// Pass serves [@@deriving compare, equal], [%compare: t], [%equal: t] and [%compare.equal: t].
var Pass = &mapper.Pass{
	Name: "compare",
	Doc:  "[@@deriving compare, equal], [%compare: t] and [%equal: t], as in ppx_compare",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := rules()
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

// Compare returns what [%compare: t] stands for.
func Compare(c *mapper.Context, t ast.Type) ast.Expr {
	return structural.For(c, "compare", order.function(plain), t)
}

// Equal returns what [%equal: t] stands for.
func Equal(c *mapper.Context, t ast.Type) ast.Expr {
	return structural.For(c, "equal", equality.function(plain), t)
}

// EqualByCompare returns what [%compare.equal: t] stands for.
func EqualByCompare(c *mapper.Context, t ast.Type) ast.Expr { return equalByCompare(c, plain, t) }

func equalByCompare(c *mapper.Context, m mode, t ast.Type) ast.Expr {
	return c.Expr("fun a b -> $1 a b = 0", structural.For(c, "compare", order.function(m), t))
}

// A mode is the suffix of a family of functions. With Jane Street's compiler, the local
// ones take values that are on the stack. With OCaml's, only their names differ.
type mode string

const (
	plain mode = ""
	local mode = "__local"
)

func rules() []mapper.Rule {
	list := []mapper.Rule{order.deriver(), equality.deriver()}
	for _, m := range []mode{plain, local} {
		suffix := ""
		if m == local {
			suffix = "_local"
		}
		byCompare := func(c *mapper.Context, t ast.Type) (ast.Expr, error) { return equalByCompare(c, m, t), nil }
		list = append(list,
			structural.Extension("compare"+suffix, order.function(m)),
			mapper.TypeExtension("compare"+suffix, mapper.Type, order.expandType),
			structural.Extension("equal"+suffix, equality.function(m)),
			mapper.TypeExtension("equal"+suffix, mapper.Type, equality.expandType),
			// These come last, since their names also answer to "equal".
			mapper.ExprExtension("compare"+suffix+".equal", mapper.Type, byCompare),
			mapper.TypeExtension("compare"+suffix+".equal", mapper.Type, equality.expandType),
		)
	}
	return list
}

func (r relation) function(m mode) *derive.Function {
	name := derive.Prefixed(r.name())
	return &derive.Function{
		Name:        func(typeName string) string { return name(typeName) + string(m) },
		Args:        []string{"a", "b"},
		Inputs:      2,
		Code:        r.code,
		Signature:   func(g *derive.Generator, t, _ ast.Type) ast.Type { return r.signature(g.Context, t) },
		ParamPrefix: "_cmp__",
		Functors:    true,
	}
}

func (r relation) signature(c *mapper.Context, t ast.Type) ast.Type {
	if r == equality {
		return c.Type("$1 -> $1 -> bool", t)
	}
	return c.Type("$1 -> $1 -> int", t)
}

// expandType serves [%compare: t] as a type. A wildcard becomes a variable, so that both
// arguments have the same type.
func (r relation) expandType(c *mapper.Context, t ast.Type) (ast.Type, error) {
	nameWildcards := &ast.Mapper{OnType: func(m *ast.Mapper, t ast.Type) ast.Type {
		if wildcard, ok := t.(*ast.AnyType); ok {
			return &ast.VarType{Meta: wildcard.Meta, Name: c.Fresh("any").Text}
		}
		return m.DefaultType(t)
	}}
	return r.signature(c, nameWildcards.Type(t)), nil
}

func (r relation) deriver() *mapper.Deriver {
	localize := mapper.NewOption("localize", mapper.Bool, false)
	deriver := derive.New(r.name(), func(g *derive.Generator) {
		if localize.Get(g.Request) {
			structural.TypeByType(g, func() { r.defineLocalized(g) })
		} else {
			structural.Define(g, r.function(plain))
		}
	})
	deriver.Options = []mapper.AnyOption{localize}
	deriver.Attributes = []mapper.Rule{structural.CompareIgnore, equalIgnore}
	return deriver
}

// defineLocalized defines the functions of both modes. The plain ones are the local ones
// under other names, unless a type has parameters.
func (r relation) defineLocalized(g *derive.Generator) {
	plainFunction, localFunction := r.function(plain), r.function(local)
	if g.InSignature {
		g.Define(plainFunction)
		g.Define(localFunction)
		return
	}
	structural.Define(g, localFunction)
	var aliases []derive.Value
	for _, d := range g.Request.Decls {
		if len(d.Params) > 0 {
			structural.Define(g, plainFunction)
			return
		}
		body := g.Expr("$1", g.Name(localFunction.Name(d.Name.Text)))
		aliases = append(aliases, derive.Value{Name: plainFunction.Name(d.Name.Text), Decl: d, Body: body})
	}
	g.Emit(false, aliases...)
}
