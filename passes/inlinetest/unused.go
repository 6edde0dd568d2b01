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
func excuseUnused(c *mapper.Context, f *ast.File) *ast.File {
	n := &needs{names: map[string]bool{}}
	results := make([][]ast.Item, len(f.Items))
	for i, item := range slices.Backward(f.Items) {
		before := n.tests
		n.addTests(item)
		results[i] = f.Items[i : i+1]
		switch {
		case isTest(item):
		case n.tests > before: // they may use its parameters and local names
			results[i] = n.excuse(c.At(item), item, unusedAnything)
		case n.tests > 0 && n.mayUse(item):
			results[i] = n.excuse(c.At(item), item, unusedValue)
		}
	}
	if n.tests == 0 {
		return f
	}
	f = ast.Clone(f)
	f.Items = slices.Concat(results...)
	return f
}

// addTests adds what the tests in an item use.
func (n *needs) addTests(item ast.Item) {
	ast.Inspect(item, func(node ast.Node) bool {
		if !isTest(node) {
			return true
		}
		n.tests++
		n.names[expectConfig] = true
		n.names[inlineConfig] = true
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
				n.everything = n.everything || !isOwnExtension(name)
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

func isOwnExtension(name string) bool {
	return isTestName(name) || blockKind(name) != "" || name == outputName || name == computedName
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

// excuse returns what stands for item once it causes no warning. forValues is the setting
// for a declaration of values.
func (n *needs) excuse(c *mapper.Context, item ast.Item, forValues string) []ast.Item {
	// A test that gives a module to a functor uses the members of any that it stands for.
	for module := range ast.All[*ast.IdentModule](item) {
		n.addPath(&module.Path)
	}
	switch item.(type) {
	case *ast.ClassItem, *ast.ClassTypeItem: // the check on their names ignores their attributes
		return c.Items("include struct [@@@ocaml.warning $1] $2... end", unusedAnything, []ast.Item{item})
	}
	return append([]ast.Item{withoutWarnings(item, forValues)}, uses(c, item)...)
}

// uses returns items that do nothing but use the modules and the extension constructors
// that item declares. The checks on a module's name, and in OCaml 4.13 on a constructor's,
// ignore its attributes, and an include around it would change how exceptions are printed.
func uses(c *mapper.Context, item ast.Item) (items []ast.Item) {
	ast.Inspect(item, func(node ast.Node) bool {
		switch d := node.(type) {
		case *ast.ModuleBinding:
			if d.Name.Text != "_" {
				items = append(items, c.Items("module _ = $1", c.Name(d.Name.Text))...)
			}
		case *ast.ExtensionConstructor:
			constructor := ast.NewConstruct(c.Loc.Ghost(), d.Name.Text, nil)
			items = append(items, c.Items("let _ = [%ocaml.extension_constructor $1]", constructor)...)
		case *ast.ExceptionDecl, *ast.TypeExtension:
			return true
		}
		return node == item
	})
	return items
}

// withoutWarnings returns item with the warnings off on each of its declarations.
func withoutWarnings(item ast.Item, forValues string) ast.Item {
	if eval, ok := item.(*ast.EvalItem); ok && forValues == unusedAnything {
		return without[*ast.EvalItem](forValues)(nil, eval)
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
