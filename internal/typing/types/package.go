package types

import (
	"slices"
	"strings"
)

// A first-class module's type is a named module type with constraints on some of its types. Two such
// types are equal if the constraints agree and the module types are equivalent. That includes the
// order of their run-time items, as in OCaml.

// Lookup returns the item of the module s at the end of a path, or nil.
func (s *Symbol) Lookup(kind SymbolKind, path []string) *Symbol {
	for _, name := range path[:len(path)-1] {
		s = s.Member(Key{ModuleSymbol, name})
		if s == nil {
			return nil
		}
	}
	return s.Member(Key{kind, path[len(path)-1]})
}

// KeyAt returns the key of the first step of a path to an item of some kind.
func KeyAt(kind SymbolKind, path []string) Key {
	if len(path) > 1 {
		kind = ModuleSymbol
	}
	return Key{kind, path[0]}
}

// Refine returns a copy of mt in which define has changed the item at a path, or nil
// if there is no such item.
func Refine(mt ModuleType, kind SymbolKind, path []string, define func(old *Symbol) Decl) *Signature {
	sig, ok := Scrape(mt).(*Signature)
	if !ok {
		return nil
	}
	sig = sig.Fresh(0)
	item := sig.Find(KeyAt(kind, path))
	if item == nil {
		return nil
	}
	if len(path) == 1 {
		item.Define(define(item))
	} else if inner := Refine(item.ModuleType(), kind, path[1:], define); inner != nil {
		item.Define(inner)
	} else {
		return nil
	}
	return sig
}

// Unpacked returns the module type that the Package node p describes.
func Unpacked(p *Type) ModuleType {
	var mt ModuleType = &NamedModuleType{p.Sym}
	for i, name := range p.Names {
		refined := Refine(mt, TypeSymbol, strings.Split(name, "."), func(old *Symbol) Decl {
			d := *old.Type()
			d.Manifest, d.Private = p.Args[i], false
			return &d
		})
		if refined != nil {
			mt = refined
		}
	}
	return mt
}

// packagedType returns what the Package node p says that one of its types is, or nil.
func (w *World) packagedType(p *Type, name string) *Type {
	if i := slices.Index(p.Names, name); i >= 0 {
		return p.Args[i]
	}
	// With no constraint, the module type itself may define it. Look it up in a module of the highest
	// scope: lowering then fails unless the type expands to something outside the module.
	m := w.NewSymbol(ModuleSymbol, "", Generic-1, &NamedModuleType{p.Sym})
	s := m.Lookup(TypeSymbol, strings.Split(name, "."))
	if s == nil || len(s.Type().Params) > 0 {
		return nil
	}
	t := w.Named(s)
	t.Level = Generic - 1
	if w.Lower(t, p.Level) != nil {
		return nil
	}
	return t
}

func (w *World) unifyPackages(x, y *Type) *Mismatch {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(x.Names, y.Names)))) {
		a, b := w.packagedType(x, name), w.packagedType(y, name)
		if a == nil || b == nil {
			return &Mismatch{Got: x, Want: y}
		}
		if bad := w.Unify(a, b); bad != nil {
			return bad
		}
	}
	if x.Sym.CanonicalModuleType() != y.Sym.CanonicalModuleType() && w.equivalent(Unpacked(x), Unpacked(y)) != nil {
		return &Mismatch{Got: x, Want: y}
	}
	return nil
}

// subPackage reports whether y has the same values as x, and tells no more of its types.
func (w *World) subPackage(x, y *Type) bool {
	s := w.Snapshot()
	if a, b := Unpacked(x), Unpacked(y); w.Include(a, b) != nil || !sameLayout(a, b) {
		w.Restore(s)
		return false
	}
	w.Keep()
	return true
}

// sameLayout reports whether two module types have the same parts at run time, in one order.
func sameLayout(a, b ModuleType) bool {
	switch a := Scrape(a).(type) {
	case *Signature:
		b, ok := Scrape(b).(*Signature)
		return ok && slices.EqualFunc(a.stored(), b.stored(), func(x, y *Symbol) bool {
			return x.Key() == y.Key() && (x.Kind != ModuleSymbol || sameLayout(x.ModuleType(), y.ModuleType()))
		})
	case *Functor:
		b, ok := Scrape(b).(*Functor)
		return ok && sameLayout(a.Result, b.Result) &&
			(a.Param == nil || b.Param == nil || sameLayout(a.Param.ModuleType(), b.Param.ModuleType()))
	}
	return true
}

// stored lists the items that a module of type sig holds at run time.
func (sig *Signature) stored() []*Symbol {
	return slices.DeleteFunc(slices.Clone(sig.Items), func(s *Symbol) bool {
		switch s.Kind {
		case ValueSymbol:
			return s.Value().Primitive != ""
		case ModuleSymbol:
			_, isAlias := s.Decl().(*Alias)
			return isAlias || s.Hidden()
		}
		return s.Kind != ExtensionSymbol && s.Kind != ClassSymbol
	})
}
