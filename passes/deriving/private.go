package deriving

import (
	"slices"

	"github.com/graft/graft/ast"
)

// The values of a private type can be read, but not built. A private record or variant
// is read like any other, and a private abbreviation through a coercion.

// isPrivate reports whether s is the definition of a private type.
func isPrivate(s *shape) bool {
	d, ok := s.node.(*ast.TypeDecl)
	return ok && d.Private && d.Kind != ast.OpenKind
}

// isPrivateAbbreviation reports whether d has the form type t = private u.
func isPrivateAbbreviation(d *ast.TypeDecl) bool {
	if row, ok := d.Manifest.(*ast.VariantType); ok && (row.Open || row.AtMost) {
		return false // only the row is private, and patterns see its tags
	}
	return d.Private && d.Kind == ast.AbstractKind && d.Manifest != nil
}

// failPrivate reports that the function being written would have to build a value of g.decl.
func (g *generator) failPrivate() ast.Expr {
	return g.fail(g.decl, "the private type "+g.decl.Name.Text+", whose values cannot be built here",
		"Derive it where the type is not private, or write the function by hand.")
}

// applyPrivate returns the code that runs g.fn on args, for the private abbreviation s.
func (g *generator) applyPrivate(s *shape, args []ast.Expr) ast.Expr {
	manifest := s.args[0]
	if g.fn.builds {
		if custom, ok := g.custom(manifest.node); ok {
			return g.app(custom, args...)
		}
		return g.fn.code(g, s, args)
	}
	if g.request.NonRec && g.mentionsGroup(g.decl.Manifest) {
		return g.fail(g.decl, "a private type that hides the type that it stands for",
			"Give the hidden type a second name first, and use that.")
	}
	first := len(args) - g.fn.inputs
	patterns, revealed := g.variables("x", g.fn.inputs)
	e := g.apply(manifest, slices.Concat(args[:first], revealed)...)
	for i, pattern := range patterns {
		e = g.let(pattern, g.reveal(args[first+i]), e)
	}
	return e
}

// reveal coerces x from the private abbreviation g.decl to the type that it stands for.
// OCaml does not coerce to a type variable, so each parameter becomes a locally abstract
// type, unless a constraint forbids that.
func (g *generator) reveal(x ast.Expr) ast.Expr {
	d := g.decl
	var locals []ast.Name
	types := map[string]ast.Type{}
	for _, p := range d.Params {
		if v := varName(p.Type); v != "" && len(d.Constraints) == 0 {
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
	from, to := replaceVariables(g.instance(d, ""), local), replaceVariables(d.Manifest, local)
	if len(locals) == 0 {
		return g.Expr("($1 : $2 :> $3)", x, from, to)
	}
	coerce := g.Expr("fun x -> (x : $1 :> $2)", from, to)
	for _, name := range locals {
		coerce = &ast.NewType{Meta: g.meta(), Name: name, Body: coerce}
	}
	return g.app(coerce, x)
}
