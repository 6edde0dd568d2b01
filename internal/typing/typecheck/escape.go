package typecheck

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file rejects signatures that depend on what cannot be named.

// findDependency returns a value or a constructor of mt whose type needs a symbol that is
// gone, and that symbol. What can be expanded away is not needed.
func (c *checker) findDependency(mt types.ModuleType, gone func(*types.Symbol) bool) (user, needed *types.Symbol) {
	switch mt := mt.(type) {
	case *types.Functor:
		return c.findDependency(mt.Result, gone)
	case *types.Alias:
		if gone(mt.Module) { // its signature takes the place of its name
			return c.findDependency(mt.Module.ModuleType(), gone)
		}
	case *types.Signature:
		for _, item := range mt.Items {
			if item.Hidden() {
				continue
			}
			c.w.Refuel()
			list := typesOf(item)
			switch item.Kind {
			case types.TypeSymbol:
				if item.Type().Manifest != nil {
					list = list[1:] // the type can become abstract
				}
			case types.ModuleSymbol:
				user, needed = c.findDependency(item.ModuleType(), gone)
				if user != nil {
					return user, needed
				}
			}
			needed = c.needs(list, gone)
			if needed != nil {
				return item, needed
			}
		}
	}
	return nil, nil
}

func (c *checker) needs(list []*types.Type, gone func(*types.Symbol) bool) (needed *types.Symbol) {
	// Each round finds the outermost uses of symbols that are gone, and goes on in their expansions.
	for seen := map[*types.Symbol]bool{}; len(list) > 0 && needed == nil; {
		var suspects []*types.Type
		c.w.Walk(func(t *types.Type) bool {
			if t.Kind == types.Named && gone(t.Sym) {
				suspects = append(suspects, t)
				return false
			}
			return true
		}, list...)
		list = nil
		for _, t := range suspects {
			if !t.Sym.Type().IsAbbreviation() {
				return t.Sym
			}
			if !seen[t.Sym] {
				seen[t.Sym], list = true, append(list, c.w.Manifest(t))
			}
		}
	}
	return nil
}

// eachPath calls f on each type constructor and packed module type that mt mentions.
func (c *checker) eachPath(mt types.ModuleType, f func(user, path *types.Symbol)) {
	switch mt := mt.(type) {
	case *types.Functor:
		if mt.Param != nil {
			c.eachPath(mt.Param.ModuleType(), f)
		}
		c.eachPath(mt.Result, f)
	case *types.Signature:
		for _, item := range mt.Items {
			c.w.Refuel()
			c.eachPath(item.ModuleType(), f)
			var paths []*types.Symbol
			c.w.Walk(func(t *types.Type) bool {
				if t.Sym != nil {
					paths = append(paths, t.Sym)
				}
				return true
			}, typesOf(item)...)
			for _, path := range paths {
				f(item, path)
			}
		}
	}
}

// typesOf lists the types in the definition of an item. A manifest comes first.
func typesOf(item *types.Symbol) (list []*types.Type) {
	switch item.Kind {
	case types.ValueSymbol:
		return []*types.Type{item.Value().Type}
	case types.ExtensionSymbol:
		return append(item.Extension().Types(), item.Extension().Result)
	case types.ClassSymbol, types.ClassTypeSymbol:
		return item.Class().Types()
	case types.TypeSymbol:
		return item.Type().AllTypes()
	}
	return nil
}

// checkPacked rejects a package type in sig whose module type has lost its only name.
// The error is at loc, or else at the item that has it.
func (c *checker) checkPacked(loc ast.Loc, sig *types.Signature) {
	c.eachPath(sig, func(user, s *types.Symbol) {
		if s.Kind != types.ModuleTypeSymbol || !s.CanonicalModuleType().Transient {
			return
		}
		if loc.IsNone() {
			loc = user.Loc
		}
		fail(loc, "The module type %s is not a valid type for a packed module:\n"+
			"it is substituted by an anonymous module type.", quote(s.String()))
	})
}

// checkHidden rejects a signature whose items need those that were hidden.
func (c *checker) checkHidden(sig *types.Signature, hidden map[*types.Symbol]ast.Loc) {
	if hidden == nil {
		return
	}
	user, needed := c.findDependency(sig, func(s *types.Symbol) bool { _, gone := hidden[s.Root()]; return gone })
	if user != nil {
		root := needed.Root()
		name, _, _ := strings.Cut(root.Name, "/")
		fail(hidden[root], "Illegal shadowing of the %s %s, which came from an include or an open.\n"+
			"The %s %s has no valid type if it is hidden.",
			root.Kind, quote(name), user.Kind, quote(user.Name))
	}
}

// checkEliminated rejects the result of a functor that needs its unnamed argument.
func (c *checker) checkEliminated(loc ast.Loc, f *types.Functor, arg *types.Symbol, result types.ModuleType) {
	if !definesTypes(arg.ModuleType()) {
		return
	}
	var gone func(s *types.Symbol) bool
	gone = func(s *types.Symbol) bool { return s != nil && (s == arg || gone(s.Parent) || gone(s.Arg)) }
	if user, _ := c.findDependency(result, gone); user != nil {
		fail(loc, "This functor has type\n%s\nThe parameter cannot be eliminated in the result type.\n"+
			"Please bind the argument to a module identifier.",
			quote(c.w.Printer().ModuleType(f, 0)))
	}
}
