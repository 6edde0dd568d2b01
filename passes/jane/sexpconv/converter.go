package sexpconv

// This file has what the two directions of conversion share.

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// A converter writes the functions of one request.
type converter struct {
	*derive.Generator
	universals []ast.Name // the variables that the field at hand binds, as in 'a. 'a list
}

// enterField makes the field of type s the one at hand.
func (c *converter) enterField(s *derive.Shape) {
	c.universals = nil
	if poly, ok := s.Field.Type.(*ast.PolyType); ok {
		c.universals = poly.Vars
	}
}

func (c *converter) isUniversal(variable *derive.Shape) bool {
	return slices.ContainsFunc(c.universals, func(n ast.Name) bool { return n.Text == variable.Name })
}

func (c *converter) text(s string) ast.Expr { return ast.NewString(c.Loc.Ghost(), s) }

func (c *converter) number(n int) ast.Expr { return ast.NewInt(c.Loc.Ghost(), n) }

// userValue returns the value of that name in the user's scope.
func (c *converter) userValue(name string) ast.Expr { return ast.NewIdent(c.Loc.Ghost(), name) }

// function returns the function for s after params. It is a syntactic value, so that it
// keeps its polymorphism, and may be just another's name unless it is recursive.
func (c *converter) function(params []ast.Pattern, s *derive.Shape, recursive bool) ast.Expr {
	if len(params) == 0 && !recursive && s.Kind == derive.Named && len(s.Args) == 0 {
		if name, ok := c.Closure(s).(*ast.Ident); ok {
			return name
		}
	}
	return c.Lambda(params, s)
}

// plainCall returns the function of s followed by those of its arguments, if s is a named type
// with at most one argument and nothing special. A helper that is given those costs the compiler
// one call, with nothing to inline. For any other shape it returns nil.
func (c *converter) plainCall(s *derive.Shape) []ast.Expr {
	if s.Kind != derive.Named || len(s.Args) > 1 || isOpaque(c.Generator, s) ||
		s.Path.Is("sexp_list") || s.Path.Is("sexp_array") {
		return nil
	}
	functions := []ast.Expr{c.ValueFor(*s.Path, c.Function.Name)}
	if len(s.Args) == 1 {
		functions = append(functions, c.Closure(s.Args[0]))
	}
	return functions
}

// quiet turns warnings off in the function f, unless it is just a name.
func (c *converter) quiet(f ast.Expr) ast.Expr {
	if _, isName := f.(*ast.Ident); isName {
		return f
	}
	return c.Quiet(f)
}

// inOrder evaluates values from left to right, and returns what build makes of them.
func (c *converter) inOrder(values []ast.Expr, build func([]ast.Expr) ast.Expr) ast.Expr {
	return c.InOrder(values, func(int) bool { return true }, build)
}

// path returns the file's name and the modules around the code, as messages give them.
func (c *converter) path() string {
	file := strings.TrimPrefix(c.FileName(), "./")
	return strings.Join(append([]string{file}, c.ModulePath()[1:]...), ".")
}

// hasSexpForm reports whether s is a composite that S-expressions can stand for. An open
// variant and a labelled tuple are not.
func hasSexpForm(s *derive.Shape) bool {
	switch t := s.Node.(type) {
	case *ast.VariantType:
		if t.Open {
			return false
		}
	case *ast.TupleType:
		return !slices.ContainsFunc(t.Parts, func(p *ast.TypePart) bool { return p.Label != "" })
	}
	return s.Kind == derive.Composite
}
