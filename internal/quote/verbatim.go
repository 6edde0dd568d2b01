package quote

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
)

// Root returns the tree of t as it was written.
func (t *Template) Root() ast.Node { return t.verbatim }

// Mapped returns t as m changes it. The result can be filled only without hygiene.
func (t *Template) Mapped(m *ast.Mapper) *Template {
	return &Template{Holes: t.Holes, text: t.text, verbatim: m.Node(t.verbatim)}
}

// IsHole reports whether a name in the tree of a template is a hole.
func IsHole(name string) bool {
	_, ok := holeNamed(name)
	return ok
}

// IsInitial reports whether every file starts with the name in scope.
func IsInitial(space scope.Namespace, name string) bool {
	return inStdlib(space, name) || (space == scope.Constructor || space == scope.Type) && IsPredefined(name)
}
