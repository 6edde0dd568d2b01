package deriving

// A few choices depend on what a name means: whether string is the built-in type, or
// whether equal_id was derived or written by hand. Package scope answers, from a copy of
// the file in which a stub stands for each function that is yet to be derived. Most files
// never raise such a question, so a quick survey comes first, and names are resolved only
// if the survey leaves one open.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// A survey tells which unusual declarations there are, anywhere in a file.
type survey struct {
	shadows   derive.Shadows
	wildcards map[string]bool // the names of types with a parameter _
	jsonNames map[string]bool // that tags are given with [@name]
}

// add surveys f, and reports whether it has anything unusual.
func (s *survey) add(f *ast.File) (unusual bool) {
	note := func(set *map[string]bool, name string) {
		if *set == nil {
			*set = map[string]bool{}
		}
		(*set)[name], unusual = true, true
	}
	ast.Inspect(f, func(n ast.Node) bool {
		if s.shadows.Note(n) {
			unusual = true
		}
		switch n := n.(type) {
		case *ast.TypeDecl:
			if slices.ContainsFunc(n.Params, isWildcard) {
				note(&s.wildcards, n.Name.Text)
			}
		case *ast.TagRow:
			if name := tagJSONName(n); name != n.Tag.Text {
				note(&s.jsonNames, name)
			}
		}
		return true
	})
	return unusual
}

func isWildcard(p *ast.TypeParam) bool { return derive.VariableName(p.Type) == "" }

// names is what the pass knows of the names in a file, or in the phrases of a REPL.
type names struct {
	survey
	functions map[string][]*function // that each deriver defines

	tree    *ast.File  // that is being rewritten
	unusual bool       // the survey found something in it
	earlier []ast.Item // of the earlier phrases in which it did

	table *scope.Table               // nil until it is needed
	stubs map[ast.Node]*ast.TypeDecl // the type for which each derived function is

	renamedTags map[*ast.TypeDecl][]*ast.TagRow  // see inheritedTags
	extensions  map[extensible]map[string]string // the constructor that has each JSON name
}

// names returns what is known of the names in the tree that is being rewritten.
func (g *generator) names() *names {
	n := &g.file.names
	if n.tree != g.File() {
		if n.unusual {
			n.earlier = append(n.earlier, n.tree.Items...)
		}
		*n = names{survey: n.survey, functions: n.functions, earlier: n.earlier, tree: g.File()}
		n.unusual = n.add(n.tree)
	}
	return n
}

// resolved returns the table of names, which it makes on first use.
func (n *names) resolved() *scope.Table {
	if n.table != nil {
		return n.table
	}
	n.stubs = map[ast.Node]*ast.TypeDecl{}
	m := &ast.Mapper{
		OnItems: func(m *ast.Mapper, items []ast.Item) (all []ast.Item) {
			items = m.DefaultItems(items)
			for i, item := range items {
				all = append(all, item)
				for _, stub := range n.stubsFor(derivedUpTo(items[:i+1])) {
					all = append(all, &ast.ExternalItem{Decl: stub})
				}
			}
			return all
		},
		OnSigItems: func(m *ast.Mapper, items []ast.SigItem) (all []ast.SigItem) {
			items = m.DefaultSigItems(items)
			for i, item := range items {
				all = append(all, item)
				for _, stub := range n.stubsFor(derivedUpTo(items[:i+1])) {
					all = append(all, &ast.ValueSigItem{Decl: stub})
				}
			}
			return all
		},
		// The pass asks about types and type extensions by their address, so they must not be copied.
		OnAttribute: func(_ *ast.Mapper, attr *ast.Attribute) *ast.Attribute { return attr },
		OnType:      func(_ *ast.Mapper, t ast.Type) ast.Type { return t },
	}
	n.table = scope.Resolve(m.File(&ast.File{Items: slices.Concat(n.earlier, n.tree.Items), SigItems: n.tree.SigItems}))
	return n.table
}

// derivedUpTo returns the types whose functions are there after the last of items: those that
// it defines, or those whose block of [@@deriving_inline] it ends.
func derivedUpTo[N ast.Node](items []N) []*ast.TypeDecl {
	last := ast.Floating(items[len(items)-1])
	endsBlock := last != nil && (last.Name.Text == "end" || last.Name.Text == "deriving.end")
	for _, item := range slices.Backward(items) {
		switch item := ast.Node(item).(type) {
		case *ast.TypeItem:
			return item.Decls
		case *ast.TypeSigItem:
			return item.Decls
		case *ast.ExceptionItem, *ast.ExceptionSigItem, *ast.TypeExtensionItem, *ast.TypeExtensionSigItem:
			return nil
		}
		if !endsBlock {
			break
		}
	}
	return nil
}

// stubsFor declares the functions that will be derived for a group of types.
func (n *names) stubsFor(decls []*ast.TypeDecl) (stubs []*ast.ValueDecl) {
	for _, deriver := range mapper.DeriverNames(decls) {
		for _, fn := range n.functions[deriver] {
			for _, d := range decls {
				stub := &ast.ValueDecl{Name: ast.Name{Text: fn.name(d.Name.Text)}, Type: &ast.AnyType{}}
				stubs, n.stubs[stub] = append(stubs, stub), d
			}
		}
	}
	return stubs
}

// meaning returns what the name of a type means in node, a named type or a type extension.
func (n *names) meaning(node ast.Node) scope.Meaning { return derive.TypeMeaning(n.resolved(), node) }

// definition returns the definition of t, or nil if the file does not show one.
func (n *names) definition(t *ast.NamedType) *ast.TypeDecl { return derive.Definition(n.resolved(), t) }

// findFunction reports whether the file shows the function that a call of g.fn for t
// would reach. If that is a derived one, it also returns the type for which it is.
func (g *generator) findFunction(t *ast.NamedType) (derivedFor *ast.TypeDecl, found bool) {
	n := g.names()
	if g.InGroup(t.Path) && !g.Request.NonRec {
		return n.definition(t), true
	}
	env, _ := n.resolved().At(t)
	binder := env.Lookup(scope.Value, ast.Path{Prefix: t.Path.Prefix, Name: g.fn.name(t.Path.Name)}).Binder
	if binder == nil {
		return nil, false
	}
	return n.stubs[binder.Node], true
}

// functionArgs returns the arguments of t for which its function takes a function. A
// derived one takes none for a parameter _.
func (g *generator) functionArgs(t *ast.NamedType) []ast.Type {
	if len(t.Args) == 0 || !g.names().wildcards[t.Path.Name] {
		return t.Args
	}
	d, _ := g.findFunction(t)
	if d == nil || len(d.Params) != len(t.Args) {
		return t.Args
	}
	var args []ast.Type
	for i, p := range d.Params {
		if !isWildcard(p) {
			args = append(args, t.Args[i])
		}
	}
	return args
}
