package deriving

import (
	"strings"

	"github.com/graft/graft/ast"
)

// builtin returns the name and kind of t if it is a built-in type where it stands,
// and else "" and namedKind.
func (g *generator) builtin(t *ast.NamedType) (string, kind) {
	if g.file.scanned != g.File() {
		g.file.scanned, g.file.shadowed = g.File(), shadowedTypes(g.File())
	}
	name := builtinName(&t.Path)
	if k, arity := builtinKind(name); arity == len(t.Args) && !g.file.shadowed[t] {
		return name, k
	}
	return "", namedKind
}

// builtinKind returns the kind and the number of parameters of a built-in type.
// For any other name the number is negative.
func builtinKind(name string) (k kind, arity int) {
	switch name {
	case "unit", "bool", "char", "int", "int32", "int64", "nativeint", "float", "string", "bytes":
		return scalarKind, 0
	case "list":
		return listKind, 1
	case "array":
		return arrayKind, 1
	case "ref":
		return refKind, 1
	case "lazy_t":
		return lazyKind, 1
	case "option":
		return compositeKind, 1
	case "result":
		return compositeKind, 2
	}
	return namedKind, -1
}

// builtinName returns the plain name of the built-in type that p would be if nothing
// were shadowed. Without "Stdlib." before them, Int.t, List.t and the like are left to
// the functions that replacement libraries put in those modules, as in ppx_deriving.
func builtinName(p *ast.Path) string {
	short := withoutStdlib(p)
	if short.Prefix == nil {
		return short.Name
	}
	switch short.String() {
	case "Result.result":
		return "result"
	case "Int32.t", "Int64.t", "Nativeint.t", "String.t", "Bytes.t", "Lazy.t":
		return moduleType(short)
	}
	if short != p {
		return moduleType(short)
	}
	return ""
}

// moduleType returns "list" for List.t, and so on.
func moduleType(p *ast.Path) string {
	switch {
	case p.Name != "t" || p.Prefix == nil || p.Prefix.Prefix != nil:
		return ""
	case p.Prefix.Name == "Lazy":
		return "lazy_t"
	}
	return strings.ToLower(p.Prefix.Name)
}

// withoutStdlib returns p less a leading "Stdlib.", or p itself.
func withoutStdlib(p *ast.Path) *ast.Path {
	switch {
	case p.Prefix == nil:
		return p
	case p.Prefix.Is("Stdlib") || p.Prefix.Is("Pervasives"):
		return &ast.Path{Loc: p.Loc, Name: p.Name}
	}
	if prefix := withoutStdlib(p.Prefix); prefix != p.Prefix {
		return &ast.Path{Loc: p.Loc, Name: p.Name, Prefix: prefix}
	}
	return p
}
