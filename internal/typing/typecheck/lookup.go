package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/internal/stdlib"
	"github.com/graft/graft/internal/typing/types"
)

// This file resolves paths, and explains the names that are unbound.

// find returns what a path names.
func (c *checker) find(kind types.SymbolKind, path *ast.Path) *types.Symbol {
	return c.findAt(kind, path, path.Loc)
}

func (c *checker) findAt(kind types.SymbolKind, path *ast.Path, loc ast.Loc) (s *types.Symbol) {
	key := types.Key{Kind: kind, Name: path.Name}
	var parent *types.Symbol
	switch {
	case path.Arg != nil:
		return c.applyPath(path, loc)
	case path.Prefix != nil:
		parent = c.findStructure(path.Prefix, loc)
		s = parent.Member(key)
	default:
		s = c.env.find(key)
		if s == nil && kind == types.ModuleSymbol {
			s = c.Library(path.Name)
		}
	}
	if s == nil {
		c.unbound(loc, key, path, parent)
	}
	s.Use()
	c.checkAlerts(loc, s.Attrs, s.String)
	return s
}

// findStructure returns a module that has members.
func (c *checker) findStructure(path *ast.Path, loc ast.Loc) *types.Symbol {
	m := c.findAt(types.ModuleSymbol, path, loc)
	if m.Members() == nil {
		if _, ok := types.Scrape(m.ModuleType()).(*types.Functor); ok {
			fail(loc, "The module %s is a functor, it cannot have any components", quote(path.String()))
		}
		fail(loc, "The module %s is abstract, it cannot have any components", quote(path.String()))
	}
	return m
}

func (c *checker) applyPath(path *ast.Path, loc ast.Loc) *types.Symbol {
	f, arg := c.findAt(types.ModuleSymbol, path.Prefix, loc), c.findAt(types.ModuleSymbol, path.Arg, loc)
	functor, ok := types.Scrape(f.ModuleType()).(*types.Functor)
	if !ok || functor.Param == nil {
		fail(loc, "The module %s is not an applicative functor, it cannot be applied in a path",
			quote(path.Prefix.String()))
	}
	if !c.provisional {
		if bad := c.w.IncludeModule(arg, functor.Param.ModuleType()); bad != nil {
			failInclusion(loc, "The functor application "+quote(path.String())+" is ill-typed.", bad)
		}
	}
	c.checkInstance(loc, f.Apply(arg).ModuleType())
	return f.Apply(arg)
}

// eachPart yields the constructors or fields that a path may mean, latest first.
func (c *checker) eachPart(kind types.SymbolKind, path *ast.Path, yield func(types.Part) bool) {
	key := types.Key{Kind: kind, Name: path.Name}
	if path.Prefix == nil {
		c.env.findParts(key, yield)
		return
	}
	for _, part := range c.findStructure(path.Prefix, path.Loc).Members().FindParts(nil, key) {
		if !yield(part) {
			return
		}
	}
}

// otherLibraries are the modules that come with OCaml, outside its standard library.
var otherLibraries = [...]string{"Dynlink", "Str", "Thread", "Unix", "UnixLabels"}

// unbound fails on a name that parent, or else the environment, does not have.
func (c *checker) unbound(loc ast.Loc, key types.Key, path *ast.Path, parent *types.Symbol) {
	if parent == nil && path.Prefix != nil {
		parent = c.findStructure(path.Prefix, loc)
	}
	c.rejectUncovered(loc, key, parent)
	if parent == nil && (strings.HasPrefix(key.Name, "//") || strings.HasPrefix(key.Name, "/*")) {
		hint := key.Name[:2] + " does not start a comment. In OCaml, a comment is written (* like this *)."
		panic(failure{withHint(ast.Errorf(loc, "Unbound value %s", quote(key.Name)), hint)})
	}
	if hint := c.recHint(key.Name); hint != "" && parent == nil && key.Kind == types.ValueSymbol {
		panic(failure{withHint(ast.Errorf(loc, "Unbound value %s", quote(key.Name)), hint)})
	}
	kind := key.Kind.String()
	if key.Kind == types.TypeSymbol {
		kind = "type constructor"
	}
	failWithHint(loc, "Unbound "+kind+" "+quote(path.String()), key.Name, c.namesOf(key.Kind, parent))
}

// namesOf lists the names of a kind that parent, or else the environment, has.
func (c *checker) namesOf(kind types.SymbolKind, parent *types.Symbol) (names []string) {
	note := func(k types.Key, _ int) {
		if k.Kind == kind {
			names = append(names, k.Name)
		}
	}
	modules := []opened{{module: parent}}
	if parent == nil {
		modules = c.env.opens
		for _, k := range c.env.log {
			note(k, 0)
		}
		if kind == types.ModuleSymbol {
			names = append(names, stdlib.Modules()...)
		}
	}
	for _, o := range modules {
		for _, item := range o.module.Members().Items {
			note(item.Key(), 0)
			item.Parts(note)
		}
	}
	return names
}

// rejectUncovered fails if OCaml has the name that parent, or else the environment, lacks here.
func (c *checker) rejectUncovered(loc ast.Loc, key types.Key, parent *types.Symbol) {
	owner := "Stdlib"
	if parent != nil {
		owner = parent.Canonical().String()
	}
	if key.Kind == types.ModuleSymbol && owner == "Stdlib" && slices.Contains(otherLibraries[:], key.Name) {
		notCovered(loc, "the module "+key.Name)
	}
	rejectLacking(loc, owner, key.Name)
	for i := 0; parent == nil && i < len(c.env.opens); i++ {
		rejectLacking(loc, c.env.opens[i].module.Canonical().String(), key.Name)
	}
}

// rejectLacking fails if OCaml's library may have a name that ours does not.
func rejectLacking(loc ast.Loc, module, name string) {
	path := strings.TrimPrefix(module+"."+name, "Stdlib.")
	if stdlib.Lacks(module, name) || strings.HasPrefix(path, "Camlinternal") {
		notCovered(loc, path)
	}
}

func failWithHint(loc ast.Loc, message, name string, candidates []string) {
	d := ast.Errorf(loc, "%s", message)
	if hint := spell.Nearest(name, candidates); hint != "" {
		d = withHint(d, "Did you mean "+quote(hint)+"?")
	}
	panic(failure{d})
}
