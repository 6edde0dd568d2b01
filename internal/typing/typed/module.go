package typed

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// An Item is a definition that has a part at run time.
type Item interface{ item() }

// The items.
type (
	// Define binds values. An expression on its own is bound to a wildcard.
	Define struct {
		Rec bool
		// AsMatch marks a local binding that OCaml takes for a match, as it has a constructor.
		AsMatch  bool
		Bindings []*Binding
	}

	// Deferred binds Syms to the functions of Define, which is nil until the type of
	// one of them is asked for.
	Deferred struct {
		Syms   []*types.Symbol
		Define *Define
	}

	// Extend defines an extension constructor: a new one, or another name for Same.
	Extend struct {
		Sym, Same *types.Symbol
	}

	// Module binds a module.
	Module struct {
		Sym  *types.Symbol
		Expr ModuleExpr
		Loc  ast.Loc // of Expr, if it is recursive
	}

	// RecModules binds recursive modules.
	RecModules struct{ Modules []*Module }

	// Include binds Items to the members of a module that have their names.
	Include struct {
		Expr  ModuleExpr
		Items []*types.Symbol
		// Keys has the items' names, which hiding them may change.
		Keys []types.Key
	}

	// Group is several items.
	Group []Item
)

func (*Define) item()     {}
func (*Deferred) item()   {}
func (*Extend) item()     {}
func (*Module) item()     {}
func (*RecModules) item() {}
func (*Include) item()    {}
func (Group) item()       {}

// A Binding is one part of a [Define].
type Binding struct {
	Pattern *Pattern
	Value   Expr
	Total   bool
	// Bare tells that the pattern is written as a variable, with no type but a polymorphic one.
	Bare bool
}

// A ModuleExpr denotes a module. Signatures do not change it: members are found by name.
type ModuleExpr interface{ moduleExpr() }

// The module expressions.
type (
	// ModuleIdent is a module's path.
	ModuleIdent struct{ Sym *types.Symbol }

	// Structure defines the items of Sig.
	Structure struct {
		Items Group
		Sig   *types.Signature
		// Constraints has the module types that it is given. Only the check of let rec reads it.
		Constraints []types.ModuleType
	}

	// Functor is a functor. Param is nil if it is generative.
	Functor struct {
		Param *types.Symbol
		Body  ModuleExpr
	}

	// ModuleApply applies a functor. Arg is nil for a generative one.
	ModuleApply struct {
		Loc          ast.Loc
		Functor, Arg ModuleExpr
	}

	// Unpack is the module in a first-class value.
	Unpack struct {
		Value Expr
		Type  types.ModuleType
	}
)

func (*ModuleIdent) moduleExpr() {}
func (*Structure) moduleExpr()   {}
func (*Functor) moduleExpr()     {}
func (*ModuleApply) moduleExpr() {}
func (*Unpack) moduleExpr()      {}
