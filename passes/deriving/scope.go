package deriving

import (
	"maps"
	"strings"

	"github.com/graft/graft/ast"
)

// A scope tells, for each type that has the name of a built-in one, whether it is
// the user's own. Its keys are paths: "string", "M.string", "String.t". A scope
// is copied before it changes; few files have more than a handful of keys.
type scope map[string]bool

// with returns s and then the names of other, each after prefix.
func (s scope) with(prefix string, other scope) scope {
	if len(other) == 0 {
		return s
	}
	sum := make(scope, len(s)+len(other))
	maps.Copy(sum, s)
	for name, own := range other {
		if name != "t" || prefix == "" || builtinName(new(ast.NewPath(ast.Loc{}, strings.TrimSuffix(prefix, "."), name))) != "" {
			sum[prefix+name] = own
		}
	}
	return sum
}

// A resolver follows scopes through a file.
type resolver struct {
	visible  scope
	exported scope // by the structure or signature that is being read
	shadowed map[*ast.NamedType]bool
}

// shadowedTypes returns the uses of a built-in type's name that mean a type which
// the file defines. It cannot see what other files define.
func shadowedTypes(f *ast.File) map[*ast.NamedType]bool {
	r := &resolver{shadowed: map[*ast.NamedType]bool{}}
	ast.Inspect(f, r.visit)
	return r.shadowed
}

func (r *resolver) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.NamedType:
		if len(r.visible) > 0 && r.visible[n.Path.String()] {
			r.shadowed[n] = true
		}
		return true
	case *ast.TypeItem:
		r.types(n.Decls, n.NonRec)
	case *ast.TypeSigItem:
		r.types(n.Decls, n.NonRec)
	case *ast.ModuleBinding:
		r.declare(n.Name.Text+".", r.module(n.Module))
	case *ast.ModuleDecl:
		r.declare(n.Name.Text+".", r.module(n.Type))
	case *ast.IncludeDecl:
		r.declare("", r.module(n.Module))
	case *ast.IncludeSigDecl:
		r.declare("", r.module(n.Type))
	case *ast.OpenDecl:
		r.visible = r.visible.with("", r.module(n.Module))
	case *ast.OpenPath:
		r.visible = r.visible.with("", r.members(n.Path))
	case *ast.StructModule, *ast.SigModuleType, *ast.Open, *ast.LetItem, *ast.LetModule:
		r.inside(n)
	default:
		return true
	}
	return false
}

func (r *resolver) declare(prefix string, names scope) {
	r.visible, r.exported = r.visible.with(prefix, names), r.exported.with(prefix, names)
}

// inside reads the children of n in a scope of their own, and returns what they declare.
func (r *resolver) inside(n ast.Node) scope {
	defer func(visible, exported scope) { r.visible, r.exported = visible, exported }(r.visible, r.exported)
	r.exported = nil
	if let, ok := n.(*ast.LetModule); ok {
		r.declare(let.Name.Text+".", r.module(let.Module))
		ast.Inspect(let.Body, r.visit)
	} else {
		ast.Inspect(n, func(child ast.Node) bool { return child == n || r.visit(child) })
	}
	return r.exported
}

// module reads a module or a module type, and returns what it is known to declare.
func (r *resolver) module(n ast.Node) scope {
	switch n := n.(type) {
	case *ast.IdentModule:
		return r.members(n.Path)
	case *ast.StructModule, *ast.SigModuleType:
		return r.inside(n)
	case *ast.ConstraintModule:
		r.module(n.Module)
		return r.module(n.Type)
	}
	r.inside(n)
	return nil
}

func (r *resolver) members(module ast.Path) scope {
	members, prefix := scope{}, module.String()+"."
	for name, own := range r.visible {
		if member, ok := strings.CutPrefix(name, prefix); ok {
			members[member] = own
		}
	}
	return members
}

func (r *resolver) types(decls []*ast.TypeDecl, nonRec bool) {
	names := scope{}
	for _, d := range decls {
		name := d.Name.Text
		if _, arity := builtinKind(name); arity >= 0 {
			names[name] = !r.restates(d)
		} else if name == "t" && !r.exported[name] { // matters if the module is String or the like
			t, isAlias := d.Manifest.(*ast.NamedType)
			if !isAlias || !r.isBuiltin(t) {
				r.exported = r.exported.with("", scope{name: true})
			}
		}
	}
	if !nonRec {
		r.declare("", names)
	}
	for _, d := range decls {
		ast.Inspect(d, r.visit)
	}
	r.declare("", names)
}

// restates reports whether d only gives a built-in type its own name again, as in
//
//	type 'a option = 'a Option.t = None | Some of 'a
func (r *resolver) restates(d *ast.TypeDecl) bool {
	t, ok := d.Manifest.(*ast.NamedType)
	return ok && !r.visible[t.Path.String()] && (builtinName(&t.Path) == d.Name.Text || moduleType(&t.Path) == d.Name.Text)
}

func (r *resolver) isBuiltin(t *ast.NamedType) bool {
	_, arity := builtinKind(builtinName(&t.Path))
	return arity >= 0 && !r.visible[t.Path.String()]
}
