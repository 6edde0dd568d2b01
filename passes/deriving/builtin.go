package deriving

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// builtin returns the name of t if it is a built-in type where it stands, and else "".
func (g *generator) builtin(t *ast.NamedType) string {
	name := builtinName(&t.Path)
	_, arity := derive.BuiltinKind(name)
	if arity != len(t.Args) || name == "iarray" && g.Version() < ast.OCaml504 || g.hasOwnFunction(t, name) {
		return ""
	}
	return name
}

// hasOwnFunction reports whether t, which is written like the built-in type name, is
// left to a function of the user's.
func (g *generator) hasOwnFunction(t *ast.NamedType, name string) bool {
	if name == "iarray" || slices.Contains(g.fn.extraTypes, name) {
		if _, found := g.findFunction(t); found {
			return true
		}
	}
	n := g.names()
	if !n.shadows.Hide(t, n.resolved) {
		return false
	}
	if d := n.definition(t); g.Decl == nil && d != nil && d.Manifest == nil {
		// No other file can have a function for a new type. If this one has none either,
		// an inline form can only mean the built-in type, as it always does in ppx_deriving.
		_, found := g.findFunction(t)
		return found
	}
	return true
}

// asksModule reports whether s is String.t or Bytes.t, and that module may have a function for it.
func (g *generator) asksModule(s *derive.Shape) bool {
	if !g.fn.asksModule || s.Kind != derive.Scalar || s.Name != "string" && s.Name != "bytes" {
		return false
	}
	t, ok := s.Node.(*ast.NamedType)
	return ok && t.Path.Prefix != nil && t.Path.Prefix.Prefix == nil && derive.WithoutStdlib(&t.Path) == &t.Path
}

// moduleFunction returns, for String.t and Bytes.t, the function of the module that is
// in scope under that name. Where the module has none, the function is the built-in one:
//
//	let equal = … in let open! String in equal
//
// So the compiler decides, which also sees the modules of other files.
func (g *generator) moduleFunction(s *derive.Shape) ast.Expr {
	builtin := g.Lambda(nil, &derive.Shape{Kind: derive.Scalar, Name: s.Name, Node: g.Type(s.Name)})
	pattern, function := g.Named(g.Name(g.fn.name("t")))
	module := &ast.IdentModule{Meta: g.Meta(), Path: ast.NewPath(g.Loc.Ghost(), s.Path.Prefix.Name)}
	open := &ast.OpenDecl{Meta: g.Meta(), Override: true, Module: module}
	return g.Let(pattern, builtin, &ast.Open{Meta: g.Meta(), Decl: open, Body: function})
}

// builtinName returns the plain name of the built-in type that p would be if nothing
// were shadowed. Without "Stdlib." before them, Int.t, List.t and the like are left to
// the functions that replacement libraries put in those modules, as in ppx_deriving.
func builtinName(p *ast.Path) string {
	name := derive.BuiltinName(p)
	if p.Prefix == nil || p.Name != "t" || derive.WithoutStdlib(p) != p {
		return name
	}
	switch name {
	case "int32", "int64", "nativeint", "string", "bytes", "lazy_t":
		return name
	}
	return ""
}
