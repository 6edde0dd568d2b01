package types

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// Paths are hash-consed: M.t and F(X) each have one symbol, which is made on demand and cached in the
// symbol of M or F. A module's members are a copy of its signature in which each item has become a
// path (subst.go), so the type of M.x mentions M.t rather than the bound t. Functors are applicative
// because F(X) is the same symbol each time.
//
// Definitions are lazy. A symbol has either its definition, or an origin and a substitution to derive
// it from, or a function that will check it. Symbol.Decl forces the last two.

// A SymbolKind is a namespace.
type SymbolKind uint8

// The namespaces. ConstructorPart and FieldPart hold a [Part], not a symbol.
const (
	ValueSymbol SymbolKind = iota
	TypeSymbol
	ExtensionSymbol
	ModuleSymbol
	ModuleTypeSymbol
	ClassSymbol
	ClassTypeSymbol
	ConstructorPart
	FieldPart
)

// String returns the word for k in messages.
func (k SymbolKind) String() string {
	return [...]string{
		ValueSymbol:      "value",
		TypeSymbol:       "type",
		ExtensionSymbol:  "extension constructor",
		ModuleSymbol:     "module",
		ModuleTypeSymbol: "module type",
		ClassSymbol:      "class",
		ClassTypeSymbol:  "class type",
		ConstructorPart:  "constructor",
		FieldPart:        "record field",
	}[k]
}

// IsStatic reports whether the items of kind k need no code. A class needs none, since a program that
// defines one is not translated.
func (k SymbolKind) IsStatic() bool {
	return k == TypeSymbol || k == ModuleTypeSymbol || k == ClassSymbol || k == ClassTypeSymbol
}

// A Recursion is a module's place in a group of recursive modules.
type Recursion uint8

// The places.
const (
	NotRecursive   Recursion = iota
	FirstRecursive           // module rec M
	NextRecursive            // and M
)

// A Symbol is a path together with its definition: a bound name, Parent.Name, or
// the application Parent(Arg). There is one symbol for each path, so paths are
// compared as pointers.
type Symbol struct {
	Kind SymbolKind
	// Scope is the lowest level of a type that may mention the symbol.
	Scope       int32
	Name        string
	Parent, Arg *Symbol
	Loc         ast.Loc
	Attrs       []*ast.Attribute
	Usage       *Usage
	// Used is set by [Symbol.Use], on this symbol alone.
	Used bool
	// Parameter marks a module that cannot be aliased, as it is not known yet.
	Parameter bool
	// Transient marks a symbol that substitution replaces by its definition, where
	// it has one, since nothing can name it.
	Transient    bool
	Recursion    Recursion
	notPrimitive bool // it is deferred, and known not to be a primitive

	w    *World
	decl Decl
	// A definition that has not been forced is that of origin, under subst. If same is set, it
	// is also strengthened: made equal to that path.
	origin, same *Symbol
	subst        *renaming
	define       func() // checks a deferred definition, and calls Define

	equation     *Equation
	members      *Signature
	applications map[*Symbol]*Symbol
}

// NewSymbol returns a bound name.
func (w *World) NewSymbol(kind SymbolKind, name string, scope int32, decl Decl) *Symbol {
	return &Symbol{w: w, Kind: kind, Name: name, Scope: scope, decl: decl}
}

// Key returns what s is found by.
func (s *Symbol) Key() Key { return Key{s.Kind, s.Name} }

// Hide renames an item of a signature so that nothing finds it.
func (s *Symbol) Hide() {
	s.w.hidden++
	s.Name += "/" + strconv.Itoa(s.w.hidden)
}

// Hidden reports whether s was hidden.
func (s *Symbol) Hidden() bool { return s.Kind != ValueSymbol && strings.Contains(s.Name, "/") }

// String returns s's path, as OCaml prints it.
func (s *Symbol) String() string {
	switch {
	case s.Arg != nil:
		return s.Parent.String() + "(" + s.Arg.String() + ")"
	case s.Parent == nil || s.Parent == s.w.Stdlib || s.Parent.Name == "" && s.Parent.Arg == nil:
		return s.Name
	}
	return s.Parent.String() + "." + s.Name
}

// Decl returns the definition of s.
func (s *Symbol) Decl() Decl {
	if s.define != nil {
		s.define()
	}
	if s.origin != nil {
		// This gets its own allowance of steps, since running out half way would lose the
		// definition. It cannot run away: the result is no larger than its origin.
		origin, fuel := s.origin, s.w.fuel
		s.origin = nil
		s.w.topUpFuel()
		s.decl = s.derive(origin.Decl())
		s.w.fuel = fuel
	}
	return s.decl
}

// Defer leaves the value s undefined until it is first needed. Then define is called, and must call
// [Symbol.Define].
func (s *Symbol) Defer(define func(), isPrimitive bool) {
	s.define, s.notPrimitive = define, !isPrimitive
}

// IsPrimitive reports whether s is an external, without working out its type if it is not.
func (s *Symbol) IsPrimitive() bool {
	for s.origin != nil {
		s = s.origin
	}
	return s.Kind == ValueSymbol && !s.notPrimitive && s.Value().Primitive != ""
}

// Value returns the definition of a value.
func (s *Symbol) Value() *Value { return s.Decl().(*Value) }

// Type returns the definition of a type.
func (s *Symbol) Type() *TypeDecl { return s.Decl().(*TypeDecl) }

// Extension returns the definition of an extension constructor.
func (s *Symbol) Extension() *Constructor { return s.Decl().(*Constructor) }

// ModuleType returns the type of a module, or the definition of a module type.
func (s *Symbol) ModuleType() ModuleType {
	mt, _ := s.Decl().(ModuleType)
	return mt
}

// Define replaces the definition of s. The symbols of its members stay the same,
// so that types which mention a recursive module's approximation see its full type.
func (s *Symbol) Define(decl Decl) {
	s.decl = decl
	s.origin = nil
	s.define = nil
	s.refresh()
}

// refresh recomputes what was cached from an earlier definition of s.
func (s *Symbol) refresh() {
	if old := s.members; old != nil {
		s.members = nil
		s.project(old)
	}
	s.applications = nil
}

// Canonical returns the module that s is an alias of, or s.
func (s *Symbol) Canonical() *Symbol {
	for {
		alias, ok := s.Decl().(*Alias)
		if !ok {
			return s
		}
		s.w.spend(1)
		s = alias.Module
	}
}

// CanonicalModuleType returns the module type that s is another name for, or s.
func (s *Symbol) CanonicalModuleType() *Symbol {
	for {
		s.w.spend(1)
		if named, ok := s.Decl().(*NamedModuleType); ok {
			s = named.Sym
		} else if s.Parent != nil && s.Parent.Canonical() != s.Parent {
			s = s.Parent.Canonical().Member(s.Key())
		} else {
			return s
		}
	}
}

// Aliasable reports whether another module can be an alias of s.
func (s *Symbol) Aliasable() bool {
	return s.Arg == nil && !s.Parameter && !s.Transient && (s.Parent == nil || s.Parent.Aliasable())
}

// Scrape returns mt as a signature or a functor, unless it is abstract.
func Scrape(mt ModuleType) ModuleType {
	for {
		switch m := mt.(type) {
		case *NamedModuleType:
			m.Sym.w.spend(1)
			mt = m.Sym.ModuleType()
			if mt == nil {
				return m
			}
		case *Alias:
			target := m.Module.Canonical()
			return Strengthen(Scrape(target.ModuleType()), target, true)
		default:
			return mt
		}
	}
}

// Members returns the items of the module s as paths, or nil if it is not a structure.
func (s *Symbol) Members() *Signature {
	if s.members == nil {
		s.project(nil)
	}
	return s.members
}

// project computes the members of s from its signature. Those that old has are updated in place, since
// types already point to them.
func (s *Symbol) project(old *Signature) {
	sig, ok := Scrape(s.ModuleType()).(*Signature)
	if !ok {
		return
	}
	s.w.spend(100) // recursive modules can nest for ever
	var reused []*Symbol
	s.members = sig.copy(nil, func(fresh *Symbol) *Symbol {
		fresh.Parent, fresh.Scope = s, s.Scope
		if old != nil {
			if before := old.Find(fresh.Key()); before != nil {
				fresh.members = before.members
				*before = *fresh
				reused = append(reused, before)
				return before
			}
		}
		return fresh
	})
	for _, member := range reused {
		member.refresh()
	}
}

// Member returns an item of the module s, or nil.
func (s *Symbol) Member(key Key) *Symbol {
	sig := s.Members()
	if sig == nil {
		return nil
	}
	member := sig.Find(key)
	// Stdlib.List and its kin are loaded on demand, so Stdlib's signature does not list them.
	if member == nil && key.Kind == ModuleSymbol && s.Canonical() == s.w.Stdlib {
		return s.w.Library(key.Name)
	}
	return member
}

// Apply returns the path f(arg). f must be an applicative functor that accepts arg.
func (s *Symbol) Apply(arg *Symbol) *Symbol {
	// Aliases of one module give one application.
	f, arg := s.Canonical(), arg.Canonical()
	result := f.applications[arg]
	if result == nil {
		result = f.w.NewSymbol(ModuleSymbol, "", max(f.Scope, arg.Scope),
			Scrape(f.ModuleType()).(*Functor).ResultFor(arg))
		result.Parent, result.Arg = f, arg
		if f.applications == nil {
			f.applications = map[*Symbol]*Symbol{}
		}
		f.applications[arg] = result
	}
	return result
}

// ResultFor returns the type of f's result, for an argument.
func (f *Functor) ResultFor(arg *Symbol) ModuleType {
	return newSubst(nil).Add(f.Param, arg).ModuleType(arg.w, f.Result)
}

// Root returns the bound name that the path s starts with.
func (s *Symbol) Root() *Symbol {
	for s.Parent != nil {
		s = s.Parent
	}
	return s
}

// unnamable reports whether s is reached through a transient or a hidden symbol.
func (s *Symbol) unnamable() bool {
	return s.Transient || s.Hidden() || s.Parent != nil && s.Parent.unnamable() || s.Arg != nil && s.Arg.unnamable()
}

// isTransient reports whether s is reached through a transient symbol.
func (s *Symbol) isTransient() bool {
	return s.Transient || s.Parent != nil && s.Parent.isTransient() || s.Arg != nil && s.Arg.isTransient()
}

// Strengthen returns mt, which is the type of the module s, with its abstract
// types made equal to those of s. Its modules become aliases if that is asked and allowed.
func Strengthen(mt ModuleType, s *Symbol, aliases bool) ModuleType {
	switch scraped := Scrape(mt).(type) {
	case *Signature:
		return scraped.copy(nil, func(fresh *Symbol) *Symbol {
			if fresh.Kind != ValueSymbol && fresh.Kind != ExtensionSymbol {
				// derive does the work, when the item is needed. Until then Parameter is borrowed to
				// tell it that a submodule may not become an alias.
				fresh.same = s.Member(fresh.Key())
				fresh.Parameter = fresh.Kind == ModuleSymbol && !aliases
			}
			return fresh
		})
	case *Functor:
		if scraped.Param != nil {
			return &Functor{scraped.Param, Strengthen(scraped.Result, s.Apply(scraped.Param), false)}
		}
	}
	return mt
}

// derive computes the definition of s from that of its origin.
func (s *Symbol) derive(decl Decl) Decl {
	if decl != nil {
		decl = decl.substitute(&substitution{renaming: s.subst, w: s.w})
	}
	if c, ok := decl.(*Constructor); ok {
		c.Extension = s
	}
	if s.same == nil {
		return decl
	}
	// Strengthen the definition.
	switch s.Kind {
	case TypeSymbol:
		// type t becomes type t = M.t. A variant or a record keeps its constructors or fields.
		if d := decl.(*TypeDecl); d.Manifest == nil || d.Private && d.Kind == ast.AbstractKind {
			d.Manifest = s.w.Named(s.same, d.Params...)
			d.Manifest.Level = Generic
			d.Private = d.Private && d.Kind != ast.AbstractKind
		}
	case ModuleSymbol:
		aliases := !s.Parameter
		s.Parameter = false
		if _, isAlias := decl.(*Alias); isAlias {
			return decl
		}
		if aliases && s.same.Aliasable() {
			return &Alias{s.same}
		}
		return Strengthen(decl.(ModuleType), s.same, false)
	case ModuleTypeSymbol:
		return &NamedModuleType{s.same}
	}
	return decl
}
