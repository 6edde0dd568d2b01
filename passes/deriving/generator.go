package deriving

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// A generator is the kit's, with what these derivers add to it.
type generator struct {
	*derive.Generator
	file *file
	fn   *function // that is being written

	closedJSON bool             // the type of JSON must list all its tags, even in a structure
	path       []string         // of the part being decoded, for its error message
	clashes    map[ast.Loc]bool // where a JSON name has been reported as taken

	extension *derive.Shape // the constructors being added to an extensible type, if any
	fallback  ast.Expr      // the function for that type's other constructors
}

// modulePath returns the modules around the type. As in ppx_deriving, only a file
// whose name ends in .ml counts as one.
func (g *generator) modulePath() []string {
	if strings.HasSuffix(strings.ToLower(g.FileName()), ".ml") {
		return g.ModulePath()
	}
	return g.ModulePath()[1:]
}

// arrayModuleName returns the name of the library's module for s, an array or an immutable one.
func arrayModuleName(s *derive.Shape) string {
	if s.Name == "iarray" {
		return "Iarray"
	}
	return "Array"
}

// arrayModule returns the library's module for s, whatever the user has shadowed.
func (g *generator) arrayModule(s *derive.Shape) ast.Path {
	return g.ModuleExpr(arrayModuleName(s)).(*ast.IdentModule).Path
}

// contents returns what is in x, a reference or a lazy value.
func (g *generator) contents(s *derive.Shape, x ast.Expr) ast.Expr {
	if s.Kind == derive.Ref {
		return g.Expr("! $1", x)
	}
	return g.Expr("Lazy.force $1", x)
}

// text returns the literal for s.
func (g *generator) text(s string) ast.Expr { return ast.NewString(g.Loc.Ghost(), s) }
