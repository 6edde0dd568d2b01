package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// A "with" constraint copies the signature, redefines one item in the copy, and checks that the new
// definition matches the old. A destructive one (:=) then marks the item as transient and copies the
// signature again without it; that substitution replaces each mention by the definition.

// with applies one constraint to a module type.
func (c *checker) with(loc ast.Loc, mt types.ModuleType, with ast.With) types.ModuleType {
	var kind types.SymbolKind
	var path ast.Path
	var remove bool
	var define func(old *types.Symbol) types.Decl
	switch with := with.(type) {
	case *ast.TypeWith:
		kind = types.TypeSymbol
		path = with.Path
		remove = with.Subst
		define = func(old *types.Symbol) types.Decl {
			d := c.constrainedType(old, with.Decl)
			if remove {
				checkSubstitutable(loc, d)
			}
			return d
		}
	case *ast.ModuleWith:
		kind = types.ModuleSymbol
		path = with.Path
		remove = with.Subst
		define = func(*types.Symbol) types.Decl {
			m := c.find(types.ModuleSymbol, &with.Module)
			if remove {
				return &types.Alias{Module: m}
			}
			return types.Strengthen(m.Canonical().ModuleType(), m, true)
		}
	case *ast.ModuleTypeWith:
		kind = types.ModuleTypeSymbol
		path = with.Path
		remove = with.Subst
		define = func(*types.Symbol) types.Decl { return c.moduleType(with.Type) }
	}
	if c.approximating && !remove {
		return mt
	}
	names := strings.Split(path.String(), ".")
	sig := types.Refine(c.asSignature(loc, mt), kind, names, func(old *types.Symbol) types.Decl {
		if kind == types.TypeSymbol && old.Type().OfClass {
			fail(loc, "The signature constrained by \"with\" has no component named %s", quote(path.String()))
		}
		if c.approximating {
			if with, ok := with.(*ast.ModuleWith); ok {
				c.notRecursive(with.Module.Loc, c.find(types.ModuleSymbol, &with.Module))
			}
			return old.Decl()
		}
		// Keep the old definition under another symbol, to check the new one against.
		before, decl := c.w.NewSymbol(kind, old.Name, 0, old.Decl()), define(old)
		before.Loc = old.Loc
		old.Define(decl)
		if c.provisional {
			return decl
		}
		if bad := c.w.IncludeItem(old, before); bad != nil {
			failInclusion(loc, "In this \"with\" constraint, the new definition of "+quote(path.String())+
				"\ndoes not match its original definition in the constrained signature:", bad)
		}
		return decl
	})
	if sig == nil {
		fail(loc, "The signature constrained by \"with\" has no component named %s", quote(path.String()))
	}
	c.checkInstance(loc, sig)
	if !remove {
		return sig
	}
	c.checkRemoval(loc, sig, names)
	markTransient(sig, kind, names)
	if kind == types.ModuleTypeSymbol && !c.provisional {
		c.checkPacked(loc, sig)
	}
	sig = c.without(sig, kind, names)
	if len(names) > 1 && !c.provisional {
		c.checkApplications(loc, sig, path.String())
	}
	return sig
}

// checkSubstitutable rejects a constrained type on the left of ":=", unless it is only renamed.
func checkSubstitutable(loc ast.Loc, d *types.TypeDecl) {
	if isConstrained(d.Params) && !appliesToParams(d) {
		fail(loc, "Destructive substitutions are not supported for constrained\n"+
			"types (other than when replacing a type constructor with\na type constructor with the same arguments).")
	}
}

// checkApplications rejects sig if a functor in one of its paths needs the removed item.
func (c *checker) checkApplications(loc ast.Loc, sig *types.Signature, removed string) {
	var check func(s *types.Symbol)
	check = func(s *types.Symbol) {
		for ; s != nil; s = s.Parent {
			if s.Arg == nil {
				continue
			}
			check(s.Arg)
			functor := types.Scrape(s.Parent.ModuleType()).(*types.Functor)
			if bad := c.w.IncludeModule(s.Arg, functor.Param.ModuleType()); bad != nil {
				failInclusion(loc, "This \"with\" constraint on "+quote(removed)+" makes the applicative functor\n"+
					"type "+quote(s.String())+" ill-typed in the constrained signature:", bad)
			}
		}
	}
	c.eachPath(sig, func(_, path *types.Symbol) { check(path) })
}

// constrainedType returns the declaration that "with type d" gives old.
func (c *checker) constrainedType(old *types.Symbol, d *ast.TypeDecl) *types.TypeDecl {
	s := c.abstractType(d, 0)
	decl := c.defineType(s, d)
	s.Type().Assign(&decl)
	if m := decl.Manifest.Repr(); m.Kind == types.Variant && m.Row.Private == s {
		m.Row.Private = old
	} else if m.Kind == types.Object && m.Rest().Sym == s {
		m.Rest().Sym = old
	}
	c.w.InferVariance([]*types.TypeDecl{s.Type()})
	if !c.provisional {
		c.checkVariance(d, s.Type())
	}
	was := old.Type()
	if was.Kind == ast.AbstractKind || len(was.Params) != len(decl.Params) {
		s.Type().Follows = was.Follows
		return s.Type()
	}
	// The type keeps its constructors or fields, which the other must have too.
	kept := *was
	level := c.w.Level
	c.w.Level = types.Generic
	kept.Manifest = c.w.Apply(decl.Params, decl.Manifest, was.Params)
	c.w.Level = level
	if m := kept.Manifest.Repr(); !c.provisional {
		old.Define(&kept)
		if m.Kind != types.Named || c.concrete(m) == nil || c.w.DiffTypes(c.concrete(m), &kept) != "" {
			fail(d.Loc, "This variant or record definition does not match that of type %s", c.show(m))
		}
	}
	return &kept
}

// markTransient marks each symbol by which a part of sig can know the item at a path.
func markTransient(sig *types.Signature, kind types.SymbolKind, path []string) {
	item := sig.Find(types.KeyAt(kind, path))
	if len(path) > 1 {
		markTransient(item.ModuleType().(*types.Signature), kind, path[1:])
		item = item.Lookup(kind, path[1:])
	}
	item.Transient = true
}

// without returns sig without the transient item at a path.
func (c *checker) without(sig *types.Signature, kind types.SymbolKind, path []string) *types.Signature {
	key := types.KeyAt(kind, path)
	if len(path) == 1 {
		return types.NewSignature(slices.DeleteFunc(slices.Clone(sig.Items),
			func(s *types.Symbol) bool { return s.Key() == key })).Fresh(0)
	}
	inner := c.without(sig.Find(key).ModuleType().(*types.Signature), kind, path[1:])
	return sig.Replace(key, inner)
}

// checkRemoval rejects a destructive constraint on a part of a module that sig aliases.
func (c *checker) checkRemoval(loc ast.Loc, sig *types.Signature, names []string) {
	if len(names) < 2 {
		return
	}
	changed := sig.Find(types.Key{Kind: types.ModuleSymbol, Name: names[0]})
	for _, item := range sig.Items {
		if item.Kind != types.ModuleSymbol {
			continue
		}
		if alias, ok := item.Decl().(*types.Alias); ok && alias.Module == changed {
			fail(loc, "This \"with\" constraint on %s changes %s, which is aliased\n"+
				"in the constrained signature (as %s).",
				quote(strings.Join(names, ".")), quote(changed.Name), quote(item.Name))
		}
	}
}
