package inlinetest

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Dropping a test may leave unused what only the test used, and dune makes errors of such
// warnings. Keeping the test as dead code would need its libraries and rewriters, so the
// warnings are turned off instead, on each top-level item that a test may use. Items are
// visited last to first, while the names in the tests that follow them add up. Names are
// compared by spelling alone, which errs on the side of silence.

const (
	unusedValue = "-32"
	// unusedAnything has variables, values, opens, types, constructors, rec flags, modules and fields.
	unusedAnything = "-26-27-32..39-60-66-67-69"
)

// needs is what some tests may use.
type needs struct {
	tests      int
	names      map[string]bool
	everything bool // a test has syntax that another pass will turn into any names it likes
}

// excuseUnused returns f with no warning that dropping its tests could cause.
func excuseUnused(f *ast.File) *ast.File {
	n := &needs{names: map[string]bool{}}
	f = ast.Clone(f)
	f.Items = slices.Clone(f.Items)
	for i, item := range slices.Backward(f.Items) {
		before := n.tests
		n.addTests(item)
		switch {
		case isTest(item):
		case n.tests > before: // they may use its parameters and local names
			f.Items[i] = n.excuse(item, unusedAnything)
		case n.tests > 0 && n.mayUse(item):
			f.Items[i] = n.excuse(item, unusedValue)
		}
	}
	return f
}

// addTests adds what the tests in an item use.
func (n *needs) addTests(item ast.Item) {
	ast.Inspect(item, func(node ast.Node) bool {
		if !isTest(node) {
			return true
		}
		n.tests++
		m := mapper.Mapper{
			OnPath: func(_ *mapper.Mapper, p ast.Path) ast.Path {
				n.addPath(&p)
				return p
			},
			OnOpBinding: func(m *mapper.Mapper, b *ast.OpBinding) *ast.OpBinding {
				n.names[b.Op.Text] = true
				return m.DefaultOpBinding(b)
			},
			OnExtension: func(m *mapper.Mapper, ext *ast.Extension) *ast.Extension {
				name := ext.Name.Text
				n.everything = n.everything || !isTestName(name) && !isBlockName(name) && !strings.HasPrefix(name, "expect.")
				return m.DefaultExtension(ext)
			},
			OnAttribute: func(m *mapper.Mapper, attr *ast.Attribute) *ast.Attribute {
				n.everything = n.everything || strings.HasSuffix(attr.Name.Text, "deriving")
				return m.DefaultAttribute(attr)
			},
		}
		m.Item(node.(ast.Item))
		return false
	})
}

func (n *needs) addPath(p *ast.Path) {
	for ; p != nil; p = p.Prefix {
		n.names[p.Name] = true
		n.addPath(p.Arg)
	}
}

// mayUse reports whether item opens a module, or declares a name that the tests have.
func (n *needs) mayUse(item ast.Item) bool {
	found := n.everything
	m := mapper.Mapper{
		OnName: func(_ *mapper.Mapper, name ast.Name) ast.Name {
			found = found || n.names[name.Text]
			return name
		},
		OnExpr: keep[ast.Expr], // what it declares is local
	}
	m.Item(item)
	_, opens := item.(*ast.OpenItem)
	return found || opens
}

// excuse returns item with the warnings off on each of its declarations. forValues
// is the setting for those that declare values.
func (n *needs) excuse(item ast.Item, forValues string) ast.Item {
	if eval, ok := item.(*ast.EvalItem); ok && forValues == unusedAnything {
		return without[*ast.EvalItem](forValues)(nil, eval)
	}
	// A test that gives a module to a functor uses the members of any that it stands for.
	for module := range ast.All[*ast.IdentModule](item) {
		n.addPath(&module.Path)
	}
	m := mapper.Mapper{
		OnBinding:              without[*ast.Binding](forValues),
		OnValueDecl:            without[*ast.ValueDecl](forValues),
		OnTypeDecl:             without[*ast.TypeDecl](unusedAnything),
		OnExtensionConstructor: without[*ast.ExtensionConstructor](unusedAnything),
		OnModuleBinding:        without[*ast.ModuleBinding](unusedAnything),
		OnModuleTypeDecl:       without[*ast.ModuleTypeDecl](unusedAnything),
		OnOpenDecl:             without[*ast.OpenDecl](unusedAnything),
		OnIncludeDecl:          without[*ast.IncludeDecl](unusedAnything),
		OnClassDecl:            without[*ast.ClassDecl](unusedAnything),
		OnClassTypeDecl:        without[*ast.ClassTypeDecl](unusedAnything),
		OnExpr:                 keep[ast.Expr],
		OnAttribute:            keep[*ast.Attribute],
	}
	return m.Item(item)
}

func keep[N ast.Node](_ *mapper.Mapper, n N) N { return n }

// without returns the hook that turns warnings off for a declaration and all that is in it.
func without[N ast.Node](warnings string) func(*mapper.Mapper, N) N {
	return func(_ *mapper.Mapper, n N) N {
		return ast.WithAttrs(n, append(slices.Clip(n.Attributes()), warningAttribute(n.Location(), warnings)))
	}
}

func warningAttribute(loc ast.Loc, warnings string) *ast.Attribute {
	return ast.NewAttribute(loc.Ghost(), "ocaml.warning", ast.NewString(loc.Ghost(), warnings))
}

// excuseFile returns f with those warnings off throughout.
func excuseFile(f *ast.File) *ast.File {
	f = ast.Clone(f)
	f.Items = slices.Concat([]ast.Item{&ast.AttributeItem{Attr: warningAttribute(ast.Loc{}, unusedAnything)}}, f.Items)
	return f
}
