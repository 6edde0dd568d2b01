package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

func (c *checker) moduleType(t ast.ModuleType) types.ModuleType {
	defer c.popWarnings(c.pushWarnings(t.Attributes()...))
	switch t := t.(type) {
	case *ast.IdentModuleType:
		return &types.NamedModuleType{Sym: c.find(types.ModuleTypeSymbol, &t.Path)}
	case *ast.AliasModuleType:
		s := c.find(types.ModuleSymbol, &t.Path)
		if !s.Aliasable() {
			fail(t.Loc, "Functor arguments, such as %s, cannot be aliased", quote(t.Path.String()))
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
		return c.typeOfModule(t)
	case *ast.ExtensionModuleType:
		uninterpreted(t.Ext)
	}
	panic(unexpected(t))
}

func (c *checker) typeOfModule(t *ast.TypeOfModuleType) types.ModuleType {
	weak := len(c.weak)
	m := c.module(t.Module)
	if _, isPath := t.Module.(*ast.IdentModule); isPath {
		c.notRecursive(t.Module.Location(), m.path)
		// In OCaml, Seq and its kin are aliases that Stdlib has.
		inStdlib := c.library[m.path.Name] == m.path && m.path != c.w.Stdlib
		if _, isAlias := m.path.ModuleType().(*types.Alias); isAlias || inStdlib {
			m.typ = types.Strengthen(m.path.Canonical().ModuleType(), m.path.Canonical(), false)
		} else {
			m.typ = m.path.ModuleType()
		}
	}
	if findAttribute(t.Module.Attributes(), "remove_aliases") != nil {
		m.typ = withoutAliases(m.typ)
	}
	c.weak = c.weak[:weak]
	if c.anyWeak {
		c.checkGeneralized(m.typ)
	}
	return m.typ
}

func withoutAliases(mt types.ModuleType) types.ModuleType {
	if _, isAlias := mt.(*types.Alias); isAlias {
		mt = types.Scrape(mt)
	}
	sig, ok := mt.(*types.Signature)
	if !ok {
		return mt
	}
	sig = sig.Fresh(0)
	for _, item := range sig.Items {
		if item.Kind == types.ModuleSymbol {
			item.Define(withoutAliases(item.ModuleType()))
		}
	}
	return sig
}

func (c *checker) signature(list []ast.SigItem) *types.Signature {
	mark, warnings := c.env.mark(), c.warnings
	var sig items
	for _, item := range list {
		if !c.approximateItem(item, &sig) {
			c.sigItem(item, &sig)
		}
	}
	c.env.restore(mark)
	c.warnings = warnings
	result := sig.signature()
	if slices.ContainsFunc(sig.transient, func(s *types.Symbol) bool { return s.Kind == types.ModuleTypeSymbol }) {
		c.checkPacked(ast.Loc{}, types.NewSignature(slices.Concat(sig.transient, result.Items)))
	}
	c.checkHidden(result, sig.hidden)
	if sig.transient != nil {
		return result.Fresh(0)
	}
	return result
}

func (c *checker) sigItem(item ast.SigItem, sig *items) {
	c.visit(item)
	transient := func(s *types.Symbol) { s.Transient, sig.transient = true, append(sig.transient, s) }
	switch item := item.(type) {
	case *ast.ValueSigItem:
		sig.add(false, c.valueDecl(item.Decl))
	case *ast.TypeSigItem:
		sig.add(false, c.typeDecls(item.Decls, item.NonRec)...)
	case *ast.TypeSubstSigItem:
		for _, d := range item.Decls {
			if d.Private || d.Kind != ast.AbstractKind {
				fail(d.Loc, "Only type synonyms are allowed on the right of \":=\"")
			}
		}
		for _, s := range c.typeDecls(item.Decls, true) {
			checkSubstitutable(s.Loc, s.Type())
			transient(s)
		}
	case *ast.TypeExtensionSigItem:
		sig.addExtensions(c.typeExtension(item.Decl, true)...)
	case *ast.ExceptionSigItem:
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		sig.addExtensions(c.extensionConstructor(c.w.Exn, nil, item.Decl.Constructor))
	case *ast.ModuleSigItem:
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		s := c.moduleDecl(item.Decl.Name, c.moduleType(item.Decl.Type))
		s.Loc, s.Attrs = item.Decl.Loc, item.Decl.Attrs
		if s.Name != "_" {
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
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		c.open(item.Decl.Loc, &item.Decl.Path, item.Decl.Override)
	case *ast.IncludeSigItem:
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		included := c.asSignature(item.Decl.Type.Location(), c.moduleType(item.Decl.Type))
		sig.add(true, c.bindItems(included, c.newScope(), item.Loc)...)
	case *ast.AttributeSigItem:
		c.pushWarnings(item.Attr)
	case *ast.ClassSigItem:
		c.classTypes(item.Decls, types.ClassSymbol, sig)
	case *ast.ClassTypeSigItem:
		c.classTypes(item.Decls, types.ClassTypeSymbol, sig)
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
	defer c.popWarnings(c.pushWarnings(d.Attrs...))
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
