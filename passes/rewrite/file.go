package rewrite

import (
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/internal/quote"
)

// A file answers questions about the names in the tree that the pass received. It
// does no work until something matches.
type file struct {
	table    func() *scope.Table
	usage    func() usage
	restated func() map[ast.Node]bool
	free     map[freeKey]freeNames
	pure     map[ast.Node]bool
}

func newFile(root *ast.File) *file {
	f := &file{free: map[freeKey]freeNames{}, pure: map[ast.Node]bool{}}
	f.table = sync.OnceValue(func() *scope.Table { return scope.Resolve(root) })
	f.usage = sync.OnceValue(func() usage { return findUsage(root, f.table()) })
	f.restated = sync.OnceValue(func() map[ast.Node]bool { return restatedConstructors(f.table()) })
	return f
}

// places returns what is in scope at each place of n.
func (f *file) places(n ast.Node) []scope.Env {
	if envs := f.table().Places(n); len(envs) > 0 {
		return envs
	}
	return []scope.Env{{}}
}

// shadows reports whether the file gives a free name of a replacement another
// meaning than its author had in mind. A local binder does. A definition in the
// file is taken to be what the author meant if the pattern means it too, or if it
// hides neither a name of the standard library nor another definition.
func (f *file) shadows(use *scope.Use, inPattern bool) bool {
	head, b := headOf(use), use.Head
	switch {
	case b == nil || isIncidental(head):
		return false
	case use.External != nil && isSamePath(*use.External, *use.Path):
		return false // as after module List = struct include List … end
	case b.Kind != scope.Member:
		return true
	case inPattern && (use.Binder != nil || use.External != nil), b.Space == scope.Constructor && f.restated()[b.Node]:
		return false
	}
	return quote.IsInitial(head.space, head.text) || use.Env.Hidden(head.space, head.text) != nil
}

func isSamePath(external, written ast.Path) bool {
	return external.String() == written.String() || external.String() == "Stdlib."+written.String()
}

// restatedConstructors returns the declarations that only repeat those of another type, as in
//
//	type 'a t = 'a option = None | Some of 'a
func restatedConstructors(table *scope.Table) map[ast.Node]bool {
	restated := map[ast.Node]bool{}
	for _, b := range table.Binders {
		if d, ok := b.Node.(*ast.TypeDecl); ok && d.Manifest != nil {
			for _, c := range d.Constructors {
				restated[c] = true
			}
		}
	}
	return restated
}

// usage tells what a file uses, or may use in the strings of its extensions.
type usage struct {
	binders map[*scope.Binder]bool
	names   map[name]bool // also those that it binds
}

func findUsage(root *ast.File, table *scope.Table) usage {
	u := usage{map[*scope.Binder]bool{}, map[name]bool{}}
	for _, b := range table.Binders {
		u.names[nameOf(b)] = true
	}
	for _, use := range table.Uses {
		u.binders[use.Head] = true
		u.names[headOf(use)] = true
	}
	for literal := range ast.All[*ast.Literal](root) {
		for _, env := range table.Places(literal) {
			if inExtension(env) {
				u.add(env, words(literal))
			}
		}
	}
	for extension := range ast.All[*ast.ExtensionExpr](root) {
		for _, env := range table.Places(extension) {
			u.add(env, implied(extension))
		}
	}
	return u
}

// add notes that the names are used where env is in scope.
func (u usage) add(env scope.Env, names freeNames) {
	for n := range names {
		u.binders[env.LookupName(n.space, n.text).Head] = true
		u.names[n] = true
	}
}

// mentions reports whether the file has the name anywhere.
func (f *file) mentions(n name) bool { return f.usage().names[n] }

// isNeeded reports whether any code, in this file or another, may use b.
func (f *file) isNeeded(b *scope.Binder) bool { return b.Kind == scope.Member || f.usage().binders[b] }
