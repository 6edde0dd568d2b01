package deriving

import (
	"slices"
	"strings"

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
	if !n.isShadowed(t, name) {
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

// isShadowed reports whether the file shows that t is not the built-in type name.
func (n *names) isShadowed(t *ast.NamedType, name string) bool {
	if !n.builtins[name] {
		return false
	}
	seen := map[*ast.TypeDecl]bool{}
	for n.meaning(t).Binder != nil {
		d := n.definition(t)
		if d == nil || seen[d] {
			return true
		}
		seen[d] = true
		t = restated(d)
		if t == nil || builtinName(&t.Path) != name && moduleType(&t.Path) != name {
			return true
		}
	}
	return false
}

// restated returns the type to which d only gives another name, or nil if d does more.
//
//	type 'a option = 'a Option.t = None | Some of 'a
func restated(d *ast.TypeDecl) *ast.NamedType {
	t, ok := d.Manifest.(*ast.NamedType)
	passedOn := func(p *ast.TypeParam, arg ast.Type) bool {
		return derive.VariableName(p.Type) == derive.VariableName(arg)
	}
	if !ok || d.Private || !slices.EqualFunc(d.Params, t.Args, passedOn) {
		return nil
	}
	return t
}

// asksModule reports whether s is String.t or Bytes.t, and that module may have a function for it.
func (g *generator) asksModule(s *derive.Shape) bool {
	if !g.fn.asksModule || s.Kind != derive.Scalar || s.Name != "string" && s.Name != "bytes" {
		return false
	}
	t, ok := s.Node.(*ast.NamedType)
	return ok && t.Path.Prefix != nil && t.Path.Prefix.Prefix == nil && withoutStdlib(&t.Path) == &t.Path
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
	if p.Name != "t" || p.Prefix == nil || p.Prefix.Prefix != nil {
		return ""
	}
	return typeOfModule(p.Prefix.Name)
}

// typeOfModule returns "list" for List, and so on.
func typeOfModule(module string) string {
	if module == "Lazy" {
		return "lazy_t"
	}
	return strings.ToLower(module)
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
