package mapper

import (
	"strings"

	"github.com/graft/graft/ast"
)

// ExprExtension returns a rule that replaces the expression [%name payload], and
// its other forms such as let%name and {%name|…|}, with what expand makes of the
// payload. The result keeps the extension's attributes, and is scanned again.
// If expand fails, an error node takes the place and the pass goes on.
//
// A name that ends in ".*" also answers with a module after it, as in
// let%bind.Option; see [Context.ExtensionModule].
func ExprExtension[P any](name string, shape Shape[P], expand func(*Context, P) (ast.Expr, error)) Rule {
	return Extension(name, shape, expand)
}

// PatternExtension is like [ExprExtension], in a pattern.
func PatternExtension[P any](name string, shape Shape[P], expand func(*Context, P) (ast.Pattern, error)) Rule {
	return Extension(name, shape, expand)
}

// TypeExtension is like [ExprExtension], in a type.
func TypeExtension[P any](name string, shape Shape[P], expand func(*Context, P) (ast.Type, error)) Rule {
	return Extension(name, shape, expand)
}

// ItemExtension is like [ExprExtension], for [%%name payload] and let%name in a
// structure. It expands to any number of items.
func ItemExtension[P any](name string, shape Shape[P], expand func(*Context, P) ([]ast.Item, error)) Rule {
	return listExtension(name, shape, expand)
}

// SigItemExtension is like [ItemExtension], in a signature.
func SigItemExtension[P any](name string, shape Shape[P], expand func(*Context, P) ([]ast.SigItem, error)) Rule {
	return listExtension(name, shape, expand)
}

// Extension is like [ExprExtension], in the place that N names: any category
// that has an extension node, such as [ast.ModuleExpr] or [ast.ClassField].
func Extension[N ast.Node, P any](name string, shape Shape[P], expand func(*Context, P) (N, error)) Rule {
	return listExtension(name, shape, func(c *Context, payload P) ([]N, error) {
		n, err := expand(c, payload)
		return []N{n}, err
	})
}

func listExtension[N ast.Node, P any](name string, shape Shape[P], expand func(*Context, P) ([]N, error)) Rule {
	name, takesModule := strings.CutSuffix(name, ".*")
	return rule{trigger{Kind: extensionTrigger, Name: name, Place: placeName[N]()}, func(x *expander) {
		p := placeOf[N](x)
		apply := func(c *Context, ext *ast.Extension) ([]N, error) {
			payload, err := shape.Decode(ext.Name, ext.Payload)
			if err != nil {
				return nil, err
			}
			return expand(c, payload)
		}
		p.extensions = append(p.extensions, extensionRule[N]{name, takesModule, shape.claims, apply})
	}}
}

// ExtensionModule returns the module that followed the extension's name, as
// Option does in let%bind.Option, if there was one.
func (c *Context) ExtensionModule() (ast.Path, bool) {
	if c.module == nil {
		return ast.Path{}, false
	}
	return *c.module, true
}

// An extensionRule expands one extension in one place.
type extensionRule[N ast.Node] struct {
	name        string
	takesModule bool
	claims      func(ast.Payload) bool
	expand      func(*Context, *ast.Extension) ([]N, error)
}

// match reports whether r answers to written, and the module named after it.
func (r *extensionRule[N]) match(written ast.Name) (module *ast.Path, ok bool) {
	name, modules := splitModule(written.Text)
	if !r.takesModule || modules == nil {
		return nil, answers(r.name, written.Text)
	}
	return new(ast.NewPath(written.Loc.Ghost(), modules[0], modules[1:]...)), answers(r.name, name)
}

// splitModule cuts "bind.M.N" into "bind" and the modules.
func splitModule(written string) (name string, modules []string) {
	for i := 1; i < len(written); i++ {
		if written[i-1] == '.' && 'A' <= written[i] && written[i] <= 'Z' {
			return written[:i-1], strings.Split(written[i:], ".")
		}
	}
	return written, nil
}

// ExtensionOf returns the extension that n is, in whatever category, or nil.
func ExtensionOf(n ast.Node) *ast.Extension {
	if slot := extensionSlot(n); slot != nil {
		return *slot
	}
	return nil
}

// extensionSlot returns the field of n that holds its extension, or nil if n is
// not an extension node.
func extensionSlot(n ast.Node) **ast.Extension {
	switch n := n.(type) {
	case *ast.ExtensionExpr:
		return &n.Ext
	case *ast.ExtensionPattern:
		return &n.Ext
	case *ast.ExtensionType:
		return &n.Ext
	case *ast.ExtensionItem:
		return &n.Ext
	case *ast.ExtensionSigItem:
		return &n.Ext
	case *ast.ExtensionModule:
		return &n.Ext
	case *ast.ExtensionModuleType:
		return &n.Ext
	case *ast.ExtensionClass:
		return &n.Ext
	case *ast.ExtensionClassType:
		return &n.Ext
	case *ast.ExtensionField:
		return &n.Ext
	case *ast.ExtensionTypeField:
		return &n.Ext
	}
	return nil
}
