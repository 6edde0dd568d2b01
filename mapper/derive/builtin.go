package derive

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// BuiltinKind returns the kind and the number of parameters of a built-in type. For any
// other name the number is negative.
func BuiltinKind(name string) (kind Kind, arity int) {
	switch name {
	case "unit", "bool", "char", "int", "int32", "int64", "nativeint", "float", "string", "bytes":
		return Scalar, 0
	case "list":
		return List, 1
	case "array", "iarray":
		return Array, 1
	case "ref":
		return Ref, 1
	case "lazy_t":
		return Lazy, 1
	case "option":
		return Composite, 1
	case "result":
		return Composite, 2
	}
	return Named, -1
}

// ByName is the simplest [Function.Builtin]. It takes int, list and the rest for the
// built-in types, except where the file gives that name to a type of its own.
func ByName(g *Generator, _, t *ast.NamedType) string {
	_, arity := BuiltinKind(t.Path.Name)
	if t.Path.Prefix != nil || arity != len(t.Args) || g.InGroup(t.Path) && !g.Request.NonRec {
		return ""
	}
	if mapper.PerFile[fileShadows](g.Context).hide(g.File(), t) {
		return ""
	}
	return t.Path.Name
}

// BuiltinName returns the built-in type that p would be if nothing were shadowed, or "". It
// gives "list" for list, Stdlib.list, List.t and Stdlib.List.t.
func BuiltinName(p *ast.Path) string {
	p = WithoutStdlib(p)
	name := p.Name
	switch {
	case p.Prefix == nil, p.Prefix.Is("Result") && name == "result":
	case p.Prefix.Prefix == nil && name == "t":
		name = typeOfModule(p.Prefix.Name)
	default:
		return ""
	}
	if _, arity := BuiltinKind(name); arity < 0 {
		return ""
	}
	return name
}

// typeOfModule returns "list" for List, and so on.
func typeOfModule(module string) string {
	if module == "Lazy" {
		return "lazy_t"
	}
	return strings.ToLower(module)
}

// WithoutStdlib returns p less a leading "Stdlib.", or p itself.
func WithoutStdlib(p *ast.Path) *ast.Path {
	switch {
	case p.Prefix == nil:
		return p
	case p.Prefix.Is("Stdlib") || p.Prefix.Is("Pervasives"):
		return &ast.Path{Loc: p.Loc, Name: p.Name}
	}
	if prefix := WithoutStdlib(p.Prefix); prefix != p.Prefix {
		return &ast.Path{Loc: p.Loc, Name: p.Name, Prefix: prefix}
	}
	return p
}
