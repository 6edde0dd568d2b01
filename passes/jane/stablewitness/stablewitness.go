// Package stablewitness replaces ppx_stable_witness. A witness says that a type's
// serialization will not change; deriving one checks that each of its parts has one.
package stablewitness

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving stable_witness] and [%stable_witness: t].
var Pass = &mapper.Pass{
	Name:  "stable_witness",
	Doc:   "[@@deriving stable_witness] and [%stable_witness: t], as ppx_stable_witness",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule { return rules },
}

func rules(*mapper.Context) []mapper.Rule {
	fn := &derive.Function{
		Name:      derive.Prefixed("stable_witness"),
		Signature: func(g *derive.Generator, t, _ ast.Type) ast.Type { return witnessType(g, t) },
		Code:      func(g *derive.Generator, _ *derive.Shape, _ []ast.Expr) ast.Expr { return assertion(g) },
		Custom:    mapper.NewAttribute("stable_witness.custom", mapper.Expr),
		Functors:  true,
		GADTs:     true, // the checks refuse them
	}
	deriver := derive.New("stable_witness", func(g *derive.Generator) {
		if g.InSignature {
			g.Define(fn)
			return
		}
		g.Function = fn
		define(g)
	})
	deriver.Attributes = []mapper.Rule{fn.Custom}
	inline := func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
		g := derive.NewInline(c, "stable_witness")
		g.Function = fn
		return g.Quiet(checked(g, g.Read(t), g.Expr("($1 : $2)", assertion(g), witnessType(g, t)))), nil
	}
	return []mapper.Rule{deriver, mapper.ExprExtension("stable_witness", mapper.Type, inline)}
}

func witnessType(g *derive.Generator, t ast.Type) ast.Type {
	plain := derive.ReplaceVariables(t, func(v *ast.VarType) ast.Type { return v })
	return g.Type("$1 Ppx_stable_witness_runtime.Stable_witness.t", plain)
}

// assertion returns a witness for any type.
func assertion(g *derive.Generator) ast.Expr {
	return g.Constant("Ppx_stable_witness_runtime.Stable_witness.assert_stable")
}

// define emits the witnesses, and for each type a function, never called, that has its checks.
func define(g *derive.Generator) {
	var witnesses []derive.Value
	var checks []ast.Item
	for _, d := range g.Request.Decls {
		params, _ := g.BindParams(d)
		witnesses = append(witnesses, derive.Value{
			Name: g.Function.Name(d.Name.Text),
			Decl: d,
			Type: g.TypeOf(d, g.Function.Signature),
			Body: g.Fun(params, assertion(g)),
		})
		if g.Request.NonRec && g.MentionsGroup(d) && !repeatsItself(g, d) {
			g.Fail(d, "a type that hides a type that it uses",
				"Give the hidden type a second name first, and use that.")
			continue
		}
		unit := g.Constant("()")
		if body := checked(g, g.ReadDecl(d), unit); body != unit {
			checks = append(checks, g.Items("let _ = fun () -> $1", body)...)
		}
	}
	if g.Request.NonRec {
		g.EmitItems(checks...)
		checks = nil
	}
	g.Emit(false, witnesses...)
	g.EmitItems(checks...)
}

// repeatsItself reports whether d has the form type nonrec 'a t = 'a t.
func repeatsItself(g *derive.Generator, d *ast.TypeDecl) bool {
	t, ok := d.Manifest.(*ast.NamedType)
	sameVariable := func(a, b ast.Type) bool { return derive.VariableName(a) == derive.VariableName(b) }
	return ok && t.Path.Is(d.Name.Text) && slices.EqualFunc(t.Args, g.Instance(d, "").Args, sameVariable)
}

// checked returns result, after the checks that each part of s has a witness.
func checked(g *derive.Generator, s *derive.Shape, result ast.Expr) ast.Expr {
	c := checker{Generator: g, seen: map[string]bool{}}
	c.check(s)
	for _, check := range slices.Backward(c.checks) {
		result = g.Expr("let _ = $1 in $2", check, result)
	}
	return result
}

// A checker collects expressions that are well typed only if the witnesses exist.
type checker struct {
	*derive.Generator
	checks []ast.Expr
	seen   map[string]bool // the named types that have been checked, as text
}

func (c *checker) check(s *derive.Shape) {
	t, isType := s.Node.(ast.Type)
	if isType {
		if custom, ok := c.Function.Custom.Get(c.Context, t); ok {
			c.checks = append(c.checks, c.Expr("($1 : $2)", custom, witnessType(c.Generator, t)))
			return
		}
	}
	switch {
	case s.Param != nil, s.Kind == derive.Other && !isType:
	case s.Kind == derive.Private:
		c.check(s.Args[0])
	case s.Kind == derive.Named:
		c.checkNamed(s, t)
	case s.Kind == derive.Composite:
		for _, a := range s.Alternatives {
			if k, ok := a.Node.(*ast.ConstructorDecl); ok && k.Result != nil {
				c.Fail(k, "the constructor "+a.Name+", which states its result type", "GADTs are not supported.")
				continue
			}
			for _, part := range a.Parts {
				c.check(part)
			}
		}
	default:
		c.Call(s, nil) // reports it
	}
}

func (c *checker) checkNamed(s *derive.Shape, t ast.Type) {
	var params []ast.Type
	for _, arg := range s.Args {
		c.check(arg)
		params = append(params, witnessType(c.Generator, arg.Node.(ast.Type)))
	}
	want := witnessType(c.Generator, t)
	if len(params) > 0 {
		want = c.Type("$1... -> $2", params, want)
	}
	text := printer.String(want)
	if !c.seen[text] {
		c.seen[text] = true
		c.checks = append(c.checks, c.Expr("($1 : $2)", c.ValueFor(*s.Path, c.Function.Name), want))
	}
}
