package derive

import (
	"slices"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
)

// Shadows holds the built-in types whose names a file may declare again. Few files do, so
// it is filled by a quick survey, and names are resolved only for the types that are in it.
type Shadows struct{ names map[string]bool }

// Note adds the built-in type that n may hide, as type list or module List does. It reports
// whether there is one.
func (s *Shadows) Note(n ast.Node) bool {
	name := declaredType(n)
	if _, arity := BuiltinKind(name); arity < 0 {
		return false
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name] = true
	return true
}

// declaredType returns the name of the type that n declares, or after which n's module is named.
func declaredType(n ast.Node) string {
	switch n := n.(type) {
	case *ast.TypeDecl:
		return n.Name.Text
	case *ast.NewType:
		return n.Name.Text
	case *ast.Param:
		if n.TypeName != nil {
			return n.TypeName.Text
		}
	case *ast.ClassDecl:
		return n.Name.Text
	case *ast.ModuleBinding:
		return typeOfModule(n.Name.Text)
	case *ast.ModuleDecl:
		return typeOfModule(n.Name.Text)
	case *ast.LetModule:
		return typeOfModule(n.Name.Text)
	case *ast.FunctorParam:
		return typeOfModule(n.Name.Text)
	case *ast.UnpackPattern:
		return typeOfModule(n.Name.Text)
	}
	return ""
}

// Hide reports whether t, which is written like a built-in type, is another one where it
// stands. Resolved returns the table of the file's names.
func (s *Shadows) Hide(t *ast.NamedType, resolved func() *scope.Table) bool {
	name := BuiltinName(&t.Path)
	if !s.names[name] {
		return false
	}
	table, seen := resolved(), map[*ast.TypeDecl]bool{}
	for TypeMeaning(table, t).Binder != nil {
		d := Definition(table, t)
		if d == nil || seen[d] {
			return true
		}
		seen[d] = true
		t = restated(d)
		if t == nil || BuiltinName(&t.Path) != name {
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
		return VariableName(p.Type) == VariableName(arg)
	}
	if !ok || d.Private || !slices.EqualFunc(d.Params, t.Args, passedOn) {
		return nil
	}
	return t
}

// TypeMeaning returns what the name of a type means in node, a named type or a type extension.
func TypeMeaning(table *scope.Table, node ast.Node) scope.Meaning {
	for _, use := range table.UsesAt(node) {
		if use.Space == scope.Type {
			return use.Meaning
		}
	}
	return scope.Meaning{}
}

// Definition returns the definition of t, or nil if the file does not show one.
func Definition(table *scope.Table, t *ast.NamedType) *ast.TypeDecl {
	binder := TypeMeaning(table, t).Binder
	if binder == nil {
		return nil
	}
	d, _ := binder.Node.(*ast.TypeDecl)
	return d
}

// fileShadows is the survey that [ByName] makes of a file, on first use.
type fileShadows struct {
	Shadows
	resolved func() *scope.Table
}

func (s *fileShadows) hide(f *ast.File, t *ast.NamedType) bool {
	if s.resolved == nil {
		s.resolved = sync.OnceValue(func() *scope.Table { return scope.Resolve(f) })
		ast.Inspect(f, func(n ast.Node) bool {
			s.Note(n)
			return true
		})
	}
	return s.Hide(t, s.resolved)
}
