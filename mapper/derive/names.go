package derive

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/taghash"
	"github.com/graft/graft/mapper"
)

// A Naming makes the name of a derived value from that of its type.
type Naming func(typeName string) string

// Prefixed names the value for foo prefix_foo, and that for t just prefix.
func Prefixed(prefix string) Naming { return unlessT(prefix, Around(prefix+"_", "")) }

// Suffixed names the value for foo foo_suffix, and that for t just suffix.
func Suffixed(suffix string) Naming { return unlessT(suffix, Around("", "_"+suffix)) }

// Around puts text before and after the name of any type, as in sexp_of_t.
func Around(before, after string) Naming {
	return func(typeName string) string { return before + typeName + after }
}

func unlessT(forT string, otherwise Naming) Naming {
	return func(typeName string) string {
		if typeName == "t" {
			return forT
		}
		return otherwise(typeName)
	}
}

// canName reports whether a value can be named after the type p. No value has a path
// through F(X), but F(X).t has a convention: see [Generator.ValueFor].
func canName(p ast.Path, functors bool) bool {
	module := p.Prefix
	for functors && module != nil && module.Arg != nil {
		if hasApplication(module.Arg) {
			return false
		}
		module = module.Prefix
	}
	return !hasApplication(module)
}

func hasApplication(p *ast.Path) bool {
	for ; p != nil; p = p.Prefix {
		if p.Arg != nil {
			return true
		}
	}
	return false
}

// ValueFor returns the value that naming gives the type p: M.compare_foo for M.foo. For
// the type of a functor's result it follows Base, where that of Map.M(Key).t is
// Map.compare_m__t (module Key).
func (g *Generator) ValueFor(p ast.Path, naming Naming) ast.Expr {
	meta := ast.Meta{Loc: p.Loc.Ghost()}
	module, name := p.Prefix, p.Name
	var modules []ast.Expr
	for ; module != nil && module.Arg != nil; module = module.Prefix {
		argument := *module.Arg
		argument.Loc = meta.Loc
		modules = append(modules, g.AtLoc(p.Loc).Expr("(module $1)", argument))
	}
	if len(modules) > 0 {
		slices.Reverse(modules)
		name = strings.ToLower(module.Name[:1]) + module.Name[1:] + "__" + name
		module = module.Prefix
	}
	return g.App(&ast.Ident{Meta: meta, Path: ast.Path{Loc: meta.Loc, Prefix: module, Name: naming(name)}}, modules...)
}

// Place returns the file and the modules around c, as ppxlib's rewriters show them at run
// time: "lib/shop.ml.Cart".
func Place(c *mapper.Context) string {
	file := strings.TrimPrefix(c.FileName(), "./")
	return strings.Join(append([]string{file}, c.OuterModulePath()[1:]...), ".")
}

// QualifiedName returns the name of the type d after its [Place], as in "lib/shop.ml.Cart.t".
func (g *Generator) QualifiedName(d *ast.TypeDecl) string {
	return Place(g.Context) + "." + d.Name.Text
}

// TagHash returns the integer that stands for the tag of a polymorphic variant at run time.
func TagHash(tag string) int { return taghash.Of(tag) }
