// Package conv has what the passes sexp_conv and yojson_conv share. Each converts values to
// and from a tree of data, with derivers, attributes and messages that differ only in the
// name of the format. A pass describes that with a [Format], and gives the code for each
// shape of type; this package defines the functions, and reads the common attributes.
package conv

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A Flag is an attribute with no payload.
type Flag = mapper.Attribute[struct{}]

// A Format describes one kind of data. The comments show S-expressions.
type Format struct {
	Name   string // sexp, as in sexp_of_t and t_of_sexp
	Type   string // Sexplib0.Sexp.t
	Errors string // Sexplib0.Sexp_conv_error, the module that has No_variant_match

	Opaque, ExtraFields *Flag
	FieldFlags          []FieldFlag

	Default, DropIf, DropDefault           *mapper.Attribute[ast.Expr]
	DropByCompare, DropByEqual, DropByData *Flag
}

// InlineRules returns the rules for [%name: type], as an expression and as a type.
func InlineRules(name string, value func(*mapper.Context, ast.Type) ast.Expr, typeOf derive.Signature) []mapper.Rule {
	return []mapper.Rule{
		mapper.ExprExtension(name, mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
			return value(c, t), nil
		}),
		mapper.TypeExtension(name, mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Type, error) {
			return typeOf(derive.NewInline(c, name), t, t), nil
		}),
	}
}

// WriterComesFirst reports whether the deriver of both directions gives the writers before
// the readers. The order matters, since two module types are equal only if their values come
// in the same order. The originals put the readers first in a structure, and in a signature
// that a module type such as Sexpable.S1 fits.
func WriterComesFirst(g *derive.Generator) bool {
	const maxParams = 3
	if !g.InSignature {
		return false
	}
	d := g.Request.Decls[0]
	return len(g.Request.Decls) > 1 || d.Name.Text != "t" || len(d.Params) > maxParams ||
		len(d.Constraints) > 0 || definesTags(g, d)
}

// definesTags reports whether d is written as a polymorphic variant.
func definesTags(g *derive.Generator, d *ast.TypeDecl) bool {
	if d.Kind != ast.AbstractKind || d.Manifest == nil {
		return false
	}
	_, isVariant := g.Read(d.Manifest).Node.(*ast.VariantType)
	return isVariant
}

// A Converter writes the functions of one request. It is the common part of [Reader] and [Writer].
type Converter struct {
	*derive.Generator
	Format     *Format
	universals []ast.Name // the variables that the field at hand binds, as in 'a. 'a list
}

// EnterField makes the field of type s the one at hand.
func (c *Converter) EnterField(s *derive.Shape) {
	c.universals = nil
	if poly, ok := s.Field.Type.(*ast.PolyType); ok {
		c.universals = poly.Vars
	}
}

// LeaveFields says that no field is at hand any more.
func (c *Converter) LeaveFields() { c.universals = nil }

// IsUniversal reports whether s is a variable that the field at hand binds.
func (c *Converter) IsUniversal(s *derive.Shape) bool {
	return s.Kind == derive.Variable &&
		slices.ContainsFunc(c.universals, func(n ast.Name) bool { return n.Text == s.Name })
}

// Text returns a string literal.
func (c *Converter) Text(s string) ast.Expr { return ast.NewString(c.Loc.Ghost(), s) }

// Number returns an integer literal.
func (c *Converter) Number(n int) ast.Expr { return ast.NewInt(c.Loc.Ghost(), n) }

// UserValue returns the value of that name in the user's scope.
func (c *Converter) UserValue(name string) ast.Expr { return ast.NewIdent(c.Loc.Ghost(), name) }

// Unreachable returns assert false as written, which has any type even if false is redefined.
func (c *Converter) Unreachable() ast.Expr { return c.Verbatim().Expr("assert false") }

// LeftToRight evaluates values from left to right, and returns what build makes of them.
func (c *Converter) LeftToRight(values []ast.Expr, build func([]ast.Expr) ast.Expr) ast.Expr {
	return c.InOrder(values, func(int) bool { return true }, build)
}

// function returns the function for s after params. It is a syntactic value, so that it
// keeps its polymorphism, and may be just another's name unless it is recursive.
func (c *Converter) function(params []ast.Pattern, s *derive.Shape, recursive bool) ast.Expr {
	if len(params) == 0 && !recursive && s.Kind == derive.Named && len(s.Args) == 0 {
		if name, ok := c.Closure(s).(*ast.Ident); ok {
			return name
		}
	}
	return c.Lambda(params, s)
}

// quiet turns warnings off in the function f, unless it is just a name.
func (c *Converter) quiet(f ast.Expr) ast.Expr {
	if _, isName := f.(*ast.Ident); isName {
		return f
	}
	return c.Quiet(f)
}

// IsConvertible reports whether s is a composite that data can stand for. An open variant
// and a labelled tuple are not.
func IsConvertible(s *derive.Shape) bool {
	if t, ok := s.Node.(*ast.VariantType); ok && t.Open {
		return false
	}
	return s.Kind == derive.Composite && !IsLabelledTuple(s)
}

// IsLabelledTuple reports whether s is a tuple in which some part has a label.
func IsLabelledTuple(s *derive.Shape) bool {
	t, ok := s.Node.(*ast.TupleType)
	return ok && slices.ContainsFunc(t.Parts, func(p *ast.TypePart) bool { return p.Label != "" })
}

// IsAbstract reports whether s is a type with no definition, which is taken to have no values.
func IsAbstract(s *derive.Shape) bool {
	_, isDecl := s.Node.(*ast.TypeDecl)
	return isDecl && s.Kind == derive.Other
}

// IsNamed reports whether s is written as the type name, with that many arguments.
func IsNamed(s *derive.Shape, name string, arity int) bool {
	return s.Kind == derive.Named && s.Path.Is(name) && len(s.Args) == arity
}

// TypeNode returns the type s with its own attributes, and none of its field's.
func TypeNode(s *derive.Shape) ast.Node {
	if s.Field == nil {
		return s.Node
	}
	if poly, ok := s.Field.Type.(*ast.PolyType); ok {
		return poly.Type
	}
	return s.Field.Type
}
