package types

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A substitution maps bound symbols to other symbols. It serves to apply a functor (parameter to
// argument), to take a module's members (item to path), and to copy a signature (item to fresh item).
// A path is mapped by mapping its root and looking its members up again, which keeps one symbol for
// each path.
//
// It is lazy on signatures. The image of an item is a new symbol that holds only its origin and the
// substitution, and Symbol.Decl computes its definition on first use. So copying a large signature
// costs one symbol for each item, and items may refer to one another in any order.
//
// A Transient symbol is one that the result may not name: an anonymous functor argument, or an item
// removed by "with type t := ...". Substitution replaces it by its definition, as OCaml's nondep
// functions do. Type variables are never copied, so a weak variable stays shared.

// A renaming replaces bound names, and the paths that start with them.
type renaming struct {
	to    map[*Symbol]*Symbol
	outer *renaming
}

// newSubst returns a substitution that does what outer does, if that is not nil.
func newSubst(outer *renaming) *renaming { return &renaming{map[*Symbol]*Symbol{}, outer} }

// Add makes s replace from with to, and returns s.
func (s *renaming) Add(from, to *Symbol) *renaming {
	s.to[from] = to
	return s
}

// Symbol returns the image of a path.
func (s *renaming) Symbol(sym *Symbol) *Symbol {
	for scope := s; scope != nil; scope = scope.outer {
		if to := scope.to[sym]; to != nil {
			return to.skipTransient()
		}
	}
	if other := sym.skipTransient(); other != sym {
		return s.Symbol(other)
	}
	// The symbol is not mapped itself. If it is a path, map its prefix and look it up again.
	if sym.Parent == nil {
		return sym
	}
	parent := s.Symbol(sym.Parent)
	if sym.Arg != nil {
		if arg := s.Symbol(sym.Arg); arg != sym.Arg || parent != sym.Parent {
			return parent.Apply(arg)
		}
	} else if parent != sym.Parent {
		if member := parent.Member(sym.Key()); member != nil {
			return member
		}
	}
	return sym
}

// skipTransient returns the module that s stands for if it is a transient alias, or else s.
func (s *Symbol) skipTransient() *Symbol {
	if s.Transient && s.Kind == ModuleSymbol {
		if alias, ok := s.Decl().(*Alias); ok {
			return alias.Module
		}
	}
	return s
}

// ModuleType returns the image of mt. The work on a signature's items is deferred.
func (s *renaming) ModuleType(w *World, mt ModuleType) ModuleType {
	return mt.substitute(&substitution{renaming: s, w: w}).(ModuleType)
}

// Type returns the image of t.
func (s *renaming) Type(w *World, t *Type) *Type { return (&substitution{renaming: s, w: w}).typ(t) }

// Item returns a fresh symbol whose definition is the image of item's.
func (s *renaming) Item(item *Symbol) *Symbol {
	return &Symbol{
		w:         item.w,
		Kind:      item.Kind,
		Name:      item.Name,
		Loc:       item.Loc,
		Attrs:     item.Attrs,
		Usage:     item.Usage,
		Recursion: item.Recursion,
		origin:    item,
		subst:     s,
	}
}

// Fresh returns a copy of sig that binds new symbols, which have the given scope.
func (sig *Signature) Fresh(scope int32) *Signature {
	return sig.copy(nil, func(fresh *Symbol) *Symbol {
		fresh.Scope = scope
		return fresh
	})
}

// copy returns the image of sig, with new symbols that adjust may change or replace.
func (sig *Signature) copy(outer *renaming, adjust func(fresh *Symbol) *Symbol) *Signature {
	s := newSubst(outer)
	c := &Signature{make([]*Symbol, len(sig.Items)), sig.index}
	for i, item := range sig.Items {
		c.Items[i] = adjust(s.Item(item))
		// Types cannot mention values or constructors, so those need no entry.
		if item.Kind != ValueSymbol && item.Kind != ExtensionSymbol {
			s.to[item] = c.Items[i]
		}
	}
	return c
}

// A substitution applies a renaming to one definition. Variables are not copied.
type substitution struct {
	*renaming
	w        *World
	done     map[*Type]*Type
	inlining []*Symbol
}

func (s *substitution) typ(t *Type) *Type {
	if t == nil {
		return nil
	}
	t = t.Repr()
	// A variable, or a row that is still being inferred, must stay shared with the original.
	if t.Kind == Var || t.Level != Generic && t.IsVariable() {
		return t
	}
	if c := s.done[t]; c != nil {
		return c
	}
	sym := t.Sym
	if sym != nil {
		sym = s.Symbol(sym)
		if sym == t.Sym && len(t.Args) == 0 && !sym.isTransient() {
			return t
		}
	}
	// The copy is recorded before its parts are mapped, since they may lead back to t.
	c := s.w.node(t.Kind, t.Args...)
	c.Level = t.Level
	c.Label = t.Label
	c.Guessed = t.Guessed
	c.Name = t.Name
	c.Names = t.Names
	c.Sym = sym
	c.universal = t.universal
	if s.done == nil {
		s.done = map[*Type]*Type{}
	}
	s.done[t] = c
	for i, arg := range c.Args {
		c.Args[i] = s.typ(arg)
	}
	switch t.Kind {
	case Variant:
		c.Row = t.Row.mapTypes(s.typ)
		if t.Row.Private != nil {
			c.Row.Private = s.Symbol(t.Row.Private)
		}
		if name := c.Row.Name; name != nil && name.Repr().Kind != Named {
			c.Row.Name = nil
		}
	case Object:
		// A name that is about to be replaced by its definition is dropped.
		if name := t.className(); name != nil && !s.Symbol(name.Sym).isTransient() {
			c.Row = &Row{Name: s.typ(name)}
		}
	case Package:
		if sym.isTransient() {
			c.Sym = sym.CanonicalModuleType()
		}
	case Named:
		// Its definition is nil while that is what is being substituted.
		if d, _ := sym.transientDecl().(*TypeDecl); d != nil && d.IsAbbreviation() {
			s.inline(c)
		}
	}
	return c
}

// transientDecl returns the definition of s if it is reached through a transient symbol.
func (s *Symbol) transientDecl() Decl {
	if !s.isTransient() {
		return nil
	}
	return s.Decl()
}

// inline replaces the new node t, whose constructor cannot be named, by its definition.
func (s *substitution) inline(t *Type) {
	w, d := s.w, t.Sym.Type()
	// A private abbreviation may not be revealed, and a recursive one is unfolded only once.
	if d.Private && d.Kind == ast.AbstractKind || slices.Contains(s.inlining, t.Sym) {
		return
	}
	inner := substitution{renaming: s.renaming, w: w, inlining: append(slices.Clip(s.inlining), t.Sym)}
	params, body := inner.all(d.Params), inner.typ(d.Manifest)
	level := w.Level
	w.Level = t.Level
	t.Kind, t.to = link, w.Apply(params, body, t.Args)
	w.Level = level
}

func (s *substitution) all(list []*Type) []*Type { return mapAll(list, s.typ) }

func (v *Value) substitute(s *substitution) Decl {
	c := *v
	c.Type = s.typ(v.Type)
	return &c
}

func (d *TypeDecl) substitute(s *substitution) Decl {
	c := *d
	c.Params = s.all(d.Params)
	c.Self = s.typ(d.Self)
	c.Manifest = s.typ(d.Manifest)
	if m := c.Manifest; m != nil && m.Repr().Kind == Named && m.Repr().Sym.isTransient() {
		c.Manifest = nil // it was equal to a type that nothing can name
		c.Private = c.Private && c.Kind != ast.AbstractKind
	}
	c.Constructors = mapAll(d.Constructors, func(k *Constructor) *Constructor {
		k = k.substitute(s).(*Constructor)
		k.Owner = &c
		return k
	})
	c.Fields = mapAll(d.Fields, func(f *Field) *Field {
		g := *f
		g.Type = s.typ(f.Type)
		g.Vars = s.all(f.Vars)
		g.Owner = &c
		return &g
	})
	return &c
}

func (c *Constructor) substitute(s *substitution) Decl {
	image := *c
	if c.Inline != nil {
		// The constructor binds its inline record's type, so the image needs a new one.
		image.Inline = s.w.NewSymbol(TypeSymbol, c.Inline.Name, 0, nil)
		outer := s.renaming
		s.renaming = newSubst(outer).Add(c.Inline, image.Inline)
		defer func() { s.renaming = outer }()
		d := c.Inline.Type().substitute(s).(*TypeDecl)
		image.Inline.decl, d.InlineIn = d, &image
	}
	image.Args, image.Result = s.all(c.Args), s.typ(c.Result)
	return &image
}

func (sig *Signature) substitute(s *substitution) Decl {
	return sig.copy(s.renaming, func(fresh *Symbol) *Symbol { return fresh })
}

func (f *Functor) substitute(s *substitution) Decl {
	if f.Param == nil {
		return &Functor{Result: s.ModuleType(s.w, f.Result)}
	}
	// Rename the parameter, to avoid capture.
	param := s.Item(f.Param)
	param.Parameter = true
	return &Functor{param, newSubst(s.renaming).Add(f.Param, param).ModuleType(s.w, f.Result)}
}

func (a *Alias) substitute(s *substitution) Decl {
	to := s.Symbol(a.Module)
	if to.isTransient() {
		to = to.Canonical()
	}
	// A functor's parameter or an application cannot be aliased: use its strengthened type.
	if !to.Aliasable() {
		return s.ModuleType(s.w, Strengthen(to.ModuleType(), to, false))
	}
	return &Alias{to}
}

func (n *NamedModuleType) substitute(s *substitution) Decl {
	to := s.Symbol(n.Sym)
	if to.isTransient() && to.ModuleType() != nil {
		return s.ModuleType(s.w, to.ModuleType())
	}
	return &NamedModuleType{to}
}

// Replace returns a fresh copy of sig in which the module at key has another type.
// That type may mention the items of sig.
func (sig *Signature) Replace(key Key, mt ModuleType) *Signature {
	return sig.copy(nil, func(fresh *Symbol) *Symbol {
		if fresh.Key() == key {
			fresh.origin = fresh.w.NewSymbol(ModuleSymbol, fresh.Name, 0, mt)
		}
		return fresh
	})
}
