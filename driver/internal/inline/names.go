package inline

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/quote"
)

// generated knows the fresh names and the helpers that the derivers have added to a probe.
type generated struct {
	users   map[string]bool     // the names in the probe, which are not fresh whatever they look like
	helpers map[string]ast.Item // by the fresh names that they are the first to have

	ownStdlib ast.Loc // of the first module that the user calls Stdlib, if any
}

func newGenerated(probe, result *ast.File) generated {
	g := generated{users: map[string]bool{}, helpers: map[string]ast.Item{}}
	renamer(func(name string) string {
		g.users[name] = true
		return name
	}).File(probe)
	for binding := range ast.All[*ast.ModuleBinding](probe) {
		if binding.Name.Text == stdlib && g.ownStdlib.IsNone() {
			g.ownStdlib = binding.Loc
		}
	}
	for _, helper := range prelude(result) {
		for _, name := range namesIn(helper) {
			if stem, fresh := g.stem(name); fresh && stem != stdlib && g.helpers[name] == nil {
				g.helpers[name] = helper
			}
		}
	}
	return g
}

// If a file has a module called Stdlib, passes reach the real one by a fresh alias at the top
// of the file. A block cannot put one there, so it says Stdlib, and must come before that module.
const stdlib = "Stdlib"

// checkStdlib returns an error if the code of a may mistake the user's Stdlib for the real one.
func (g generated) checkStdlib(a Answer) *ast.Diagnostic {
	usesStdlib := func(item ast.Node) bool { return slices.Contains(namesIn(item), stdlib) }
	if g.ownStdlib.IsNone() || g.ownStdlib.End().Offset() > a.key() || !slices.ContainsFunc(a.derived, usesStdlib) {
		return nil
	}
	return ast.Errorf(a.Loc(), "This code cannot be kept in the source, since it needs the standard library.").
		Notef(g.ownStdlib, "This module hides that. Rename it, or use [@@deriving].")
}

// prelude returns the definitions that passes have put at the top of f. Unlike the user's, they span no text.
func prelude(f *ast.File) (items []ast.Item) {
	for _, item := range f.Items {
		if open, ok := item.(*ast.OpenItem); ok && open.Loc.Start().Offset() == open.Loc.End().Offset() {
			if body, ok := open.Decl.Module.(*ast.StructModule); ok {
				items = append(items, body.Items...)
			}
		}
	}
	return items
}

// stem returns a name without its number, if it is fresh: x__12, or x__012_ as ppxlib writes it.
func (g generated) stem(name string) (stem string, fresh bool) {
	bare := strings.TrimSuffix(name, "_")
	end := strings.LastIndex(bare, "__")
	if end < 0 || g.users[name] || quote.FreshNumber(bare) == 0 {
		return "", false
	}
	return bare[:end], true
}

// standAlone returns derived code as it belongs in the source: with its helpers, with
// its own numbers, and in view of Merlin.
func (g generated) standAlone(code []ast.Node, inSignature bool) []ast.Node {
	if helpers := g.helpersOf(code); len(helpers) > 0 && !inSignature {
		code = withHelpers(code, helpers)
	}
	visible := dropAttributes(func(attr *ast.Attribute) bool { return attr.Name.Text == "merlin.hide" || isDoc(attr) })
	renumber := g.renumberer(code)
	result := make([]ast.Node, len(code))
	for i, item := range code {
		result[i] = mapItem(renumber, mapItem(visible, item))
	}
	return result
}

// helpersOf lists the helpers that code needs in the order of their first use, each after those that it needs.
func (g generated) helpersOf(code []ast.Node) (list []ast.Item) {
	seen := map[ast.Item]bool{}
	var visit func(ast.Node)
	visit = func(item ast.Node) {
		for _, name := range namesIn(item) {
			if helper := g.helpers[name]; helper != nil && !seen[helper] {
				seen[helper] = true
				visit(helper)
				list = append(list, helper)
			}
		}
	}
	for _, item := range code {
		visit(item)
	}
	return list
}

// withHelpers puts helpers before code, in a form that adds nothing to the module and causes no warning.
func withHelpers(code []ast.Node, helpers []ast.Item) []ast.Node {
	var nowhere ast.Loc
	quiet := ast.Meta{Attrs: []*ast.Attribute{ast.NewAttribute(nowhere, "ocaml.warning", ast.NewString(nowhere, "-a"))}}
	open := &ast.OpenItem{Decl: &ast.OpenDecl{Meta: quiet, Module: &ast.StructModule{Items: helpers}}}
	return slices.Concat([]ast.Node{open}, code)
}

// renumberer returns a mapper that counts the fresh names of each stem from 1, in the order in which it
// meets them. It passes over any name of the user's that code has.
func (g generated) renumberer(code []ast.Node) *ast.Mapper {
	taken := map[string]bool{}
	for _, item := range code {
		for _, name := range namesIn(item) {
			taken[name] = g.users[name]
		}
	}
	last := map[string]int{}
	renamed := map[string]string{}
	return renamer(func(name string) string {
		stem, fresh := g.stem(name)
		if !fresh {
			return name
		}
		if stem == stdlib {
			return stdlib
		}
		for renamed[name] == "" || taken[renamed[name]] {
			last[stem]++
			renamed[name] = quote.FreshName(stem, last[stem])
		}
		return renamed[name]
	})
}

func namesIn(item ast.Node) (names []string) {
	mapItem(renamer(func(name string) string {
		names = append(names, name)
		return name
	}), item)
	return names
}

// renamer returns a mapper that applies rename to each name, be it bound or used.
func renamer(rename func(string) string) *ast.Mapper {
	return &ast.Mapper{
		OnName: func(_ *ast.Mapper, n ast.Name) ast.Name {
			n.Text = rename(n.Text)
			return n
		},
		OnPath: func(_ *ast.Mapper, p ast.Path) ast.Path { return *renamePath(&p, rename) },
		OnType: func(m *ast.Mapper, t ast.Type) ast.Type {
			if v, ok := t.(*ast.VarType); ok {
				v = ast.Clone(v)
				v.Name = rename(v.Name)
				t = v
			}
			return m.DefaultType(t)
		},
	}
}

func renamePath(p *ast.Path, rename func(string) string) *ast.Path {
	if p == nil {
		return nil
	}
	renamed := *p
	renamed.Prefix = renamePath(p.Prefix, rename)
	renamed.Arg = renamePath(p.Arg, rename)
	renamed.Name = rename(p.Name)
	return &renamed
}
