package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/types"
	"github.com/graft/graft/internal/compiler/warning"
)

func (c *checker) moduleType(t ast.ModuleType) types.ModuleType {
	defer func(before warning.Settings) { c.warnings = before }(c.obey(t.Attributes()...))
	switch t := t.(type) {
	case *ast.IdentModuleType:
		return &types.NamedModuleType{Sym: c.find(types.ModuleTypeSymbol, &t.Path)}
	case *ast.AliasModuleType:
		s := c.find(types.ModuleSymbol, &t.Path)
		if !s.Aliasable() {
			fail(t.Loc, "Functor arguments, such as %s, cannot be aliased", t.Path)
		}
		return &types.Alias{Module: s}
	case *ast.SigModuleType:
		return c.signature(t.SigItems)
	case *ast.FunctorModuleType:
		defer c.env.restore(c.env.mark())
		param := c.functorParam(t.Param)
		return &types.Functor{Param: param, Result: c.moduleType(t.Result)}
	case *ast.WithModuleType:
		mt := c.moduleType(t.Type)
		for _, with := range t.Constraints {
			mt = c.with(t.Loc, mt, with)
		}
		return mt
	case *ast.TypeOfModuleType:
		m := c.module(t.Module)
		if _, isPath := t.Module.(*ast.IdentModule); isPath {
			if _, isAlias := m.path.ModuleType().(*types.Alias); !isAlias {
				return m.path.ModuleType()
			}
		}
		return m.typ
	case *ast.ExtensionModuleType:
		uninterpreted(t.Ext)
	}
	panic(unexpected(t))
}

func (c *checker) signature(list []ast.SigItem) *types.Signature {
	mark, warnings := c.env.mark(), c.warnings
	var sig items
	for _, item := range list {
		if !c.onlyOutline(item, &sig) {
			c.sigItem(item, &sig)
		}
	}
	c.env.restore(mark)
	c.warnings = warnings
	if sig.substitutes {
		return sig.signature().Fresh(0)
	}
	return sig.signature()
}

func (c *checker) sigItem(item ast.SigItem, sig *items) {
	transient := func(syms ...*types.Symbol) {
		for _, s := range syms {
			s.Transient, sig.substitutes = true, true
		}
	}
	switch item := item.(type) {
	case *ast.ValueSigItem:
		sig.add(false, c.valueDecl(item.Decl))
	case *ast.TypeSigItem:
		sig.add(false, c.typeDecls(item.Decls, item.NonRec)...)
	case *ast.TypeSubstSigItem:
		transient(c.typeDecls(item.Decls, true)...)
	case *ast.TypeExtensionSigItem:
		sig.addExtensions(c.typeExtension(item.Decl)...)
	case *ast.ExceptionSigItem:
		sig.addExtensions(c.extensionConstructor(c.w.Exn, nil, item.Decl.Constructor))
	case *ast.ModuleSigItem:
		s := c.moduleDecl(item.Decl.Name, c.moduleType(item.Decl.Type))
		if s.Loc, s.Attrs = item.Decl.Loc, item.Decl.Attrs; s.Name != "_" {
			sig.add(false, s)
		}
	case *ast.ModuleSubstSigItem:
		transient(c.moduleDecl(item.Decl.Name, &types.Alias{Module: c.find(types.ModuleSymbol, &item.Decl.Path)}))
	case *ast.RecModuleSigItem:
		sig.add(false, c.recModuleTypes(item.Decls)...)
	case *ast.ModuleTypeSigItem:
		sig.add(false, c.moduleTypeDecl(item.Decl))
	case *ast.ModuleTypeSubstSigItem:
		transient(c.moduleTypeDecl(item.Decl))
	case *ast.OpenSigItem:
		c.env.open(c.findStructure(&item.Decl.Path, item.Decl.Path.Loc))
	case *ast.IncludeSigItem:
		included := c.asSignature(item.Decl.Type.Location(), c.moduleType(item.Decl.Type))
		sig.add(true, c.bindItems(included, c.newScope(), item.Loc)...)
	case *ast.AttributeSigItem:
		c.obey(item.Attr)
	case *ast.ClassSigItem, *ast.ClassTypeSigItem:
		notCovered(item.Location(), "classes")
	case *ast.ExtensionSigItem:
		uninterpreted(item.Ext)
	default:
		panic(unexpected(item))
	}
}

func (c *checker) asSignature(loc ast.Loc, mt types.ModuleType) *types.Signature {
	sig, ok := types.Scrape(mt).(*types.Signature)
	if !ok {
		fail(loc, "This module type is not a signature")
	}
	return sig
}

func (c *checker) moduleDecl(name ast.Name, mt types.ModuleType) *types.Symbol {
	c.newScope()
	s := c.symbol(types.ModuleSymbol, name, mt)
	c.env.add(s)
	return s
}

func (c *checker) moduleTypeDecl(d *ast.ModuleTypeDecl) *types.Symbol {
	var mt types.Decl
	if d.Type != nil {
		mt = c.moduleType(d.Type)
	}
	c.newScope()
	s := c.symbol(types.ModuleTypeSymbol, d.Name, mt)
	s.Loc, s.Attrs = d.Loc, d.Attrs
	c.env.add(s)
	return s
}

// with applies one constraint to a module type.
func (c *checker) with(loc ast.Loc, mt types.ModuleType, with ast.With) types.ModuleType {
	var kind types.SymbolKind
	var path ast.Path
	var remove bool
	var define func(old *types.Symbol) types.Decl
	switch with := with.(type) {
	case *ast.TypeWith:
		kind, path, remove = types.TypeSymbol, with.Path, with.Subst
		define = func(old *types.Symbol) types.Decl { return c.constrainedType(old, with.Decl) }
	case *ast.ModuleWith:
		kind, path, remove = types.ModuleSymbol, with.Path, with.Subst
		define = func(*types.Symbol) types.Decl {
			m := c.find(types.ModuleSymbol, &with.Module)
			if remove {
				return &types.Alias{Module: m}
			}
			return types.Strengthen(m.Canonical().ModuleType(), m, true)
		}
	case *ast.ModuleTypeWith:
		kind, path, remove = types.ModuleTypeSymbol, with.Path, with.Subst
		define = func(*types.Symbol) types.Decl { return c.moduleType(with.Type) }
	}
	if c.sketching && !remove {
		return mt
	}
	names := strings.Split(path.String(), ".")
	sig := c.refine(loc, mt, kind, names, func(old *types.Symbol) types.Decl {
		if c.sketching {
			return old.Decl()
		}
		before, decl := c.w.NewSymbol(kind, old.Name, 0, old.Decl()), define(old)
		before.Loc = old.Loc
		old.Define(decl)
		if c.outlining {
			return decl
		}
		if bad := c.w.IncludeItem(old, before); bad != nil {
			excluded(loc, "In this with constraint, the new definition of "+path.String()+"\ndoes not match its original definition in the constrained signature:", bad)
		}
		return decl
	})
	if remove {
		markTransient(sig, kind, names)
		return c.without(sig, kind, names)
	}
	return sig
}

// constrainedType returns the declaration that "with type d" gives old.
func (c *checker) constrainedType(old *types.Symbol, d *ast.TypeDecl) *types.TypeDecl {
	s := c.outlineType(d, 0)
	decl := c.defineType(s, d)
	s.Type().Assign(&decl)
	if m := decl.Manifest.Repr(); m.Kind == types.Variant && m.Row.Private == s {
		m.Row.Private = old
	}
	c.w.InferVariance([]*types.TypeDecl{s.Type()})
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
	if m := kept.Manifest.Repr(); !c.outlining {
		old.Define(&kept)
		if m.Kind != types.Named || c.concrete(m) == nil || c.w.DiffTypes(c.concrete(m), &kept) != "" {
			fail(d.Loc, "This variant or record definition does not match that of type %s", c.show(m))
		}
	}
	return &kept
}

// refine returns a copy of mt in which define has changed the item at a path.
func (c *checker) refine(loc ast.Loc, mt types.ModuleType, kind types.SymbolKind, path []string, define func(old *types.Symbol) types.Decl) *types.Signature {
	sig := c.asSignature(loc, mt).Fresh(0)
	item := sig.Find(keyAt(kind, path))
	switch {
	case item == nil:
		fail(loc, "The signature constrained by with has no component named %s", path[0])
	case len(path) == 1:
		item.Define(define(item))
	default:
		item.Define(c.refine(loc, item.ModuleType(), kind, path[1:], define))
	}
	return sig
}

// keyAt returns the key of the first step of a path to an item of some kind.
func keyAt(kind types.SymbolKind, path []string) types.Key {
	if len(path) > 1 {
		kind = types.ModuleSymbol
	}
	return types.Key{Kind: kind, Name: path[0]}
}

// markTransient marks each symbol by which a part of sig can know the item at a path.
func markTransient(sig *types.Signature, kind types.SymbolKind, path []string) {
	item := sig.Find(keyAt(kind, path))
	if len(path) > 1 {
		markTransient(item.ModuleType().(*types.Signature), kind, path[1:])
		item = member(item, kind, path[1:])
	}
	item.Transient = true
}

// without returns sig without the transient item at a path.
func (c *checker) without(sig *types.Signature, kind types.SymbolKind, path []string) *types.Signature {
	key := keyAt(kind, path)
	if len(path) == 1 {
		return types.NewSignature(slices.DeleteFunc(slices.Clone(sig.Items), func(s *types.Symbol) bool { return s.Key() == key })).Fresh(0)
	}
	inner := c.without(sig.Find(key).ModuleType().(*types.Signature), kind, path[1:])
	return sig.Replace(key, inner)
}
