package derive

import "github.com/graft/graft/ast"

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
// built-in types wherever they stand, unless the group being defined has that name.
func ByName(g *Generator, _, t *ast.NamedType) string {
	_, arity := BuiltinKind(t.Path.Name)
	if t.Path.Prefix != nil || arity != len(t.Args) || g.InGroup(t.Path) && !g.Request.NonRec {
		return ""
	}
	return t.Path.Name
}
