package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// items collects the signature of a structure or of a sig.
type items struct {
	list []*types.Symbol
	last map[types.Key]entry
	// transient has what was declared with ":=" among the items.
	transient []*types.Symbol
	// anchor is the recursive module that the items are the body of.
	anchor *types.Symbol
	// hidden tells where each hidden item that is not a value was hidden.
	hidden map[*types.Symbol]ast.Loc
}

type entry struct {
	index      int
	shadowable bool // it came by include
}

// add appends symbols. A value hides an earlier one of its name; anything else may
// hide only what was included.
func (s *items) add(included bool, syms ...*types.Symbol) {
	if s.last == nil {
		s.last = map[types.Key]entry{}
	}
	for _, sym := range syms {
		if earlier, ok := s.last[sym.Key()]; ok {
			if sym.Kind != types.ValueSymbol && !earlier.shadowable && !s.list[earlier.index].Hidden() {
				fail(sym.Loc, "Multiple definition of the %s name %s.\n"+
					"Names must be unique in a given structure or signature.", sym.Kind, quote(sym.Name))
			}
			s.hide(earlier.index, sym.Loc)
		}
		s.last[sym.Key()] = entry{len(s.list), included}
		s.list = append(s.list, sym)
	}
}

// hide drops an item. One that types may mention stays, under a name that nothing finds.
func (s *items) hide(i int, by ast.Loc) {
	if sym := s.list[i]; sym.Kind == types.ValueSymbol || sym.Kind == types.ExtensionSymbol {
		s.list[i] = nil
	} else {
		sym.Hide()
		if s.hidden == nil {
			s.hidden = map[*types.Symbol]ast.Loc{}
		}
		s.hidden[sym] = by
	}
}

func (s *items) signature() *types.Signature {
	return types.NewSignature(slices.DeleteFunc(s.list, func(sym *types.Symbol) bool { return sym == nil }))
}

// structure checks the items of a struct, whose names end with it.
func (c *checker) structure(list []ast.Item) *typed.Structure {
	mark, warnings := c.env.mark(), c.warnings
	sig := &items{anchor: c.anchor}
	result := c.items(list, sig)
	if !c.trusted {
		c.checkHidden(result.Sig, sig.hidden)
	}
	c.env.restore(mark)
	c.warnings = warnings
	return result
}

func (c *checker) items(list []ast.Item, sig *items) *typed.Structure {
	result := &typed.Structure{Items: make(typed.Group, 0, len(list))}
	c.anchor = nil
	for _, item := range list {
		c.w.ResetExistentials()
		tailcalls := len(c.tailcalls)
		result.Items = append(result.Items, c.item(item, sig))
		c.checkTailcalls(tailcalls, nil)
	}
	result.Sig = sig.signature()
	return result
}

// topLevel runs f on an item that has type variables of its own.
func (c *checker) topLevel(f func()) {
	c.withTypeVars(func() {
		c.varLevel++ // they can be generalized with the item
		f()
	})
}

// item checks and binds an item, and adds it to sig.
func (c *checker) item(item ast.Item, sig *items) (result typed.Item) {
	c.visit(item)
	result = typed.Group{}
	switch item := item.(type) {
	case *ast.EvalItem:
		c.topLevel(func() {
			binding := &ast.Binding{
				Meta:    item.Meta,
				Pattern: &ast.AnyPattern{Meta: ast.Meta{Loc: item.Loc.Ghost()}},
				Value:   item.Value,
			}
			result, _ = c.define(false, []*ast.Binding{binding}, true)
		})
	case *ast.ValueItem:
		if c.trusted {
			if deferred := c.deferFunctions(item); deferred != nil {
				sig.add(false, deferred.Syms...)
				return deferred
			}
		}
		trusted := c.trusted
		defer func() { c.trusted = trusted }()
		c.trusted = false
		c.topLevel(func() {
			var vars []*types.Symbol
			result, vars = c.define(item.Rec, item.Bindings, true)
			sig.add(false, vars...)
		})
	case *ast.ExternalItem:
		s := c.valueDecl(item.Decl)
		sig.add(false, s)
		if !c.trusted {
			c.delayed = append(c.delayed, func() { c.checkPrimitive(s) })
			c.watchValues(s)
		}
	case *ast.TypeItem:
		syms := c.typeDecls(item.Decls, item.NonRec)
		sig.add(false, syms...)
		c.anchorTypes(sig.anchor, syms)
		for i, s := range syms {
			c.watchType(s, item.Decls[i])
		}
	case *ast.TypeExtensionItem:
		return sig.addExtensions(c.typeExtension(item.Decl, false)...)
	case *ast.ExceptionItem:
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		return sig.addExtensions(c.extensionConstructor(c.w.Exn, nil, item.Decl.Constructor))
	case *ast.ModuleItem:
		return c.moduleBinding(item.Binding, sig)
	case *ast.RecModuleItem:
		return c.recModules(item.Bindings, sig)
	case *ast.ModuleTypeItem:
		sig.add(false, c.moduleTypeDecl(item.Decl))
	case *ast.OpenItem:
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		if path, ok := item.Decl.Module.(*ast.IdentModule); ok {
			c.open(item.Decl.Loc, &path.Path, item.Decl.Override)
			break
		}
		// The items are bound as if included, but are not part of the signature.
		include := c.include(item.Decl.Module, "open")
		for _, sym := range include.Items {
			if sym.Kind != types.ValueSymbol && sym.Kind != types.ExtensionSymbol {
				sig.list = append(sig.list, sym)
				sig.hide(len(sig.list)-1, item.Loc)
			}
		}
		return include
	case *ast.IncludeItem:
		defer c.popWarnings(c.pushWarnings(item.Decl.Attrs...))
		include := c.include(item.Decl.Module, "include")
		sig.add(true, include.Items...)
		return include
	case *ast.AttributeItem:
		c.pushWarnings(item.Attr)
	case *ast.ClassItem:
		c.requireCheckOnly(item.Loc, "classes")
		return c.classes(item.Decls, sig)
	case *ast.ClassTypeItem:
		c.classTypes(item.Decls, types.ClassTypeSymbol, sig)
	case *ast.ExtensionItem:
		uninterpreted(item.Ext)
	default:
		panic(unexpected(item))
	}
	return result
}

func (s *items) addExtensions(list ...*typed.Extend) (group typed.Group) {
	for _, e := range list {
		s.add(false, e.Sym)
		group = append(group, e)
	}
	return group
}

func (c *checker) moduleBinding(b *ast.ModuleBinding, sig *items) *typed.Module {
	defer c.popWarnings(c.pushWarnings(b.Attrs...))
	outer, weak := c.w.Level, len(c.weak)
	scope := c.newScope()
	if sig.anchor != nil {
		c.anchor = sig.anchor.Member(types.Key{Kind: types.ModuleSymbol, Name: b.Name.Text})
	}
	m := c.module(b.Module)
	c.lowerWeak(weak, outer)
	mt := m.typ
	// module M = P, with no signature, makes an alias.
	if id, ok := m.expr.(*typed.ModuleIdent); ok && m.path == id.Sym && id.Sym.Aliasable() {
		mt = &types.Alias{Module: id.Sym}
	}
	s := c.symbol(types.ModuleSymbol, b.Name, mt)
	s.Scope = scope
	s.Loc = b.Loc
	s.Attrs = b.Attrs
	if s.Name != "_" {
		c.env.add(s)
		sig.add(false, s)
	}
	return &typed.Module{Sym: s, Expr: m.expr}
}

// lowerWeak keeps the weak variables since a mark from mentioning the types of the
// module that they are in, or later ones.
func (c *checker) lowerWeak(mark int, level int32) {
	for _, t := range c.weak[mark:] {
		c.w.LowerWeak(t, level)
	}
}

// include binds the items of a module.
func (c *checker) include(e ast.ModuleExpr, verb string) *typed.Include {
	weak := len(c.weak)
	scope := c.newScope()
	m := c.module(e)
	c.lowerWeak(weak, scope)
	sig, ok := types.Scrape(m.typ).(*types.Signature)
	if !ok {
		fail(e.Location(), "This module is not a structure, so you cannot %s it; it has type\n%s", verb,
			c.w.Printer().ModuleType(m.typ, 0))
	}
	result := &typed.Include{Expr: m.expr, Items: c.bindItems(sig, scope, e.Location())}
	for _, item := range result.Items {
		result.Keys = append(result.Keys, item.Key())
	}
	return result
}

// bindItems binds a copy of a signature's items, as if they were defined at loc.
func (c *checker) bindItems(sig *types.Signature, scope int32, loc ast.Loc) []*types.Symbol {
	list := sig.Fresh(scope).Items
	for _, item := range list {
		if item.Kind != types.ValueSymbol {
			item.Loc = loc
		}
		c.env.add(item)
	}
	return list
}
