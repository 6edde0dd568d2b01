package derive

import (
	"slices"

	"github.com/graft/graft/ast"
)

// The values of a private type can be read, but not built. A private record or variant
// is read like any other, and a private abbreviation through a coercion.

// FailPrivate reports that the function being written would have to build a value of g.Decl.
func (g *Generator) FailPrivate() ast.Expr {
	return g.Fail(g.Decl, "the private type "+g.Decl.Name.Text+", whose values cannot be built here",
		"Derive it where the type is not private, or write the function by hand.")
}

// applyPrivate returns the code that runs the function on args, for the private abbreviation s.
func (g *Generator) applyPrivate(s *Shape, args []ast.Expr) ast.Expr {
	manifest := s.Args[0]
	if g.Request.NonRec && g.MentionsGroup(g.Decl.Manifest) {
		return g.Fail(g.Decl, "a private type that hides the type that it stands for",
			"Give the hidden type a second name first, and use that.")
	}
	first := len(args) - g.Function.Inputs
	patterns, revealed := g.Variables("x", g.Function.Inputs)
	e := g.Apply(manifest, slices.Concat(args[:first], revealed)...)
	for i, pattern := range patterns {
		e = g.Let(pattern, g.reveal(args[first+i]), e)
	}
	return e
}

// reveal coerces x from the private abbreviation g.Decl to the type that it stands for.
// OCaml does not coerce to a type variable, so each parameter becomes a locally abstract
// type, unless a constraint forbids that.
func (g *Generator) reveal(x ast.Expr) ast.Expr {
	d := g.Decl
	var locals []ast.Name
	types := map[string]ast.Type{}
	for _, p := range d.Params {
		if v := VariableName(p.Type); v != "" && len(d.Constraints) == 0 {
			local := g.Fresh("param")
			locals = append(locals, local)
			types[v] = g.Type("$1", local)
		}
	}
	local := func(v *ast.VarType) ast.Type {
		if t, ok := types[v.Name]; ok {
			return t
		}
		return g.Type("_")
	}
	from, to := ReplaceVariables(g.Instance(d, ""), local), ReplaceVariables(d.Manifest, local)
	if len(locals) == 0 {
		return g.Expr("($1 : $2 :> $3)", x, from, to)
	}
	coerce := g.Expr("fun x -> (x : $1 :> $2)", from, to)
	for _, name := range locals {
		coerce = &ast.NewType{Meta: g.Meta(), Name: name, Body: coerce}
	}
	return g.App(coerce, x)
}
