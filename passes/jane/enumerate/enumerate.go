// Package enumerate derives the list of all the values of a type, as ppx_enumerate does.
package enumerate

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/jane/internal/structural"
)

// Pass serves [@@deriving enumerate] and [%all: t].
var Pass = &mapper.Pass{
	Name: "enumerate",
	Doc:  "[@@deriving enumerate] and [%all: t] list the values of a type, as in ppx_enumerate",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		all := rules()
		return func(*mapper.Context) []mapper.Rule { return all }
	},
}

func rules() []mapper.Rule {
	all := &derive.Function{
		Name:        valueName,
		Code:        list,
		Signature:   func(g *derive.Generator, t, _ ast.Type) ast.Type { return g.Type("$1 list", t) },
		Builtin:     builtin,
		IsCall:      func(s *derive.Shape) bool { return !s.Recurs },
		ParamPrefix: "_all_of_",
		Functors:    true,
		Coerces:     true,
	}
	deriver := derive.New("enumerate", func(g *derive.Generator) { define(g, all) })
	// The code has no match to check, so this option changes nothing.
	deriver.Options = []mapper.AnyOption{mapper.NewOption("no_exhaustiveness_check", mapper.Bool, false)}
	return []mapper.Rule{deriver, structural.Extension("all", all)}
}

func valueName(typeName string) string {
	if typeName == "t" {
		return "all"
	}
	return "all_of_" + typeName
}

// builtin goes by names alone, as the original does: type bool = Other.bool needs no list of its own.
func builtin(g *derive.Generator, _, t *ast.NamedType) string {
	isBuiltin := t.Path.Is("unit") || t.Path.Is("bool") || t.Path.Is("option")
	_, arity := derive.BuiltinKind(t.Path.Name)
	if !isBuiltin || arity != len(t.Args) || g.InGroup(t.Path) && !g.Request.NonRec {
		return ""
	}
	return t.Path.Name
}

// define is like [derive.Generator.Define], but the lists are never recursive.
func define(g *derive.Generator, all *derive.Function) {
	g.Function = all
	var values []derive.Value
	for _, d := range g.Request.Decls {
		params, _ := g.BindParams(d)
		v := derive.Value{Name: valueName(d.Name.Text), Decl: d, Type: g.TypeOf(d, all.Signature)}
		if !g.InSignature {
			v.Body = g.Lambda(params, g.ReadDecl(d))
		}
		values = append(values, v)
	}
	g.Emit(false, values...)
}

func list(g *derive.Generator, s *derive.Shape, _ []ast.Expr) ast.Expr {
	_, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case s.IsPrivate():
		return g.FailPrivate()
	case s.Kind == derive.Scalar && s.Name == "unit":
		return g.Expr("[ () ]")
	case s.Kind == derive.Scalar:
		return g.Expr("[ false; true ]")
	case s.Kind == derive.Other && isDecl:
		return g.Expr("[]")
	case s.Kind == derive.Named && g.InGroup(*s.Path) && !g.Request.NonRec:
		return g.Fail(s.Node, "a type that refers to itself or to its group", "Define each type on its own.")
	case s.Kind != derive.Composite || structural.IsOpen(s):
		return g.Call(s, nil)
	}
	values := g.Expr("[]")
	for _, a := range slices.Backward(s.Alternatives) {
		values = prepend(g, s, a, values)
	}
	return values
}

// prepend returns the values of the alternative a of s, followed by rest. The first part
// varies fastest. Each part is a loop, over its values in reverse, that adds to the front
// of the result: so no list is too long for the stack.
func prepend(g *derive.Generator, s *derive.Shape, a *derive.Alternative, rest ast.Expr) ast.Expr {
	if a.Form == derive.Inherit {
		whole := g.Erase(s.Node.(ast.Type))
		if g.Decl != nil && s.Node == ast.Node(g.Decl.Manifest) {
			whole = g.AnyInstance(g.Decl)
		}
		return g.Expr("List.rev_append (List.rev ($1 :> $2 list)) $3", g.Apply(a.Parts[0]), whole, rest)
	}
	patterns, parts := g.Variables("part", len(a.Parts))
	value := g.Construct(a, parts)
	if len(g.Request.Decls) > 1 { // another type of the group may have the same constructors
		value = g.Typed(value, s)
	}
	if len(parts) == 0 {
		return g.Expr("$1 :: $2", value, rest)
	}
	listPatterns, lists := g.Variables("reversed", len(parts))
	afterPattern, after := g.Variable("after")
	e := g.Expr("$1 :: $2", value, after)
	for i := range parts {
		start := after
		if i == len(parts)-1 {
			start = rest
		}
		e = g.Expr("List.fold_left (fun $1 $2 -> $3) $4 $5", afterPattern, patterns[i], e, start, lists[i])
	}
	for i, part := range slices.Backward(a.Parts) {
		e = g.Let(listPatterns[i], g.Expr("List.rev $1", g.Apply(part)), e)
	}
	return e
}
