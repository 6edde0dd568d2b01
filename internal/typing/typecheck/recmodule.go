package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// The signatures of recursive modules mention one another, so they are checked three times, each time
// against the result of the round before. The first round only approximates them: each type is
// abstract, with the right arity. The second gives the types their definitions. The third does so
// again with the checks that need those, such as constraints and variances. Each module keeps one
// symbol throughout, which is redefined in place.
//
// The bodies are then checked against the declared signatures. Inside the body of M, an equation makes
// its own type t equal to M.t (the "double vision" problem); M is called the anchor. Last, each module
// is given its actual signature and matched against the declared one, which it then gets back.

// recModuleTypes checks and binds the declared types of recursive modules.
func (c *checker) recModuleTypes(decls []*ast.ModuleDecl) []*types.Symbol {
	syms := make([]*types.Symbol, len(decls))
	scope := c.newScope()
	c.hasRecursion = true
	for i, d := range decls {
		syms[i] = c.symbol(types.ModuleSymbol, d.Name, types.NewSignature(nil))
		syms[i].Scope = scope
		syms[i].Loc = d.Loc
		syms[i].Parameter = true // it cannot be aliased until it is defined
		syms[i].Recursion = types.NextRecursive
		if i == 0 {
			syms[i].Recursion = types.FirstRecursive
		}
		c.env.add(syms[i])
	}
	approximating, provisional := c.approximating, c.provisional
	// The flags of an enclosing group stay in force, and the last round leaves them as they were.
	for round := range 3 {
		c.approximating, c.provisional = approximating || round == 0, provisional || round < 2
		list := make([]types.ModuleType, len(decls))
		for i, d := range decls {
			before := c.pushWarnings(d.Attrs...)
			list[i], c.warnings = c.moduleType(d.Type), before
		}
		for i, s := range syms {
			s.Define(list[i])
		}
		for i, s := range syms {
			c.checkMembers(decls[i].Type.Location(), s, scope)
		}
		for i, s := range syms {
			if !c.provisional {
				c.checkCoherence(decls[i].Type.Location(), s)
			}
		}
	}
	return syms
}

// eachType calls f on the types of m and of its submodules.
func eachType(m *types.Symbol, f func(*types.Symbol)) {
	if m.Members() == nil {
		return
	}
	for _, item := range m.Members().Items {
		if item.Kind == types.TypeSymbol {
			f(item)
		} else if item.Kind == types.ModuleSymbol && item.Canonical() == item {
			eachType(item, f)
		}
	}
}

// checkMembers rejects cycles among the types of m and others that are as new as scope.
func (c *checker) checkMembers(loc ast.Loc, m *types.Symbol, scope int32) {
	eachType(m, func(s *types.Symbol) { c.checkCycles(loc, s, scope) })
}

// checkCoherence checks again what the types of a recursive module claim, now that all are known.
func (c *checker) checkCoherence(loc ast.Loc, m *types.Symbol) {
	eachType(m, func(s *types.Symbol) {
		c.w.Refuel()
		c.checkReexport(loc, s.Type())
	})
}

// checkInstance rejects a module type in which a substitution has tied recursive modules into a cycle.
func (c *checker) checkInstance(loc ast.Loc, mt types.ModuleType) {
	if sig, ok := mt.(*types.Signature); ok && c.hasRecursion && !c.provisional {
		for _, item := range sig.Items {
			if item.Recursion != types.NotRecursive {
				c.checkMembers(loc, item, 0)
			}
		}
	}
}

// notRecursive rejects the use as a whole of a module whose type is being found.
func (c *checker) notRecursive(loc ast.Loc, m *types.Symbol) {
	if sig, ok := m.Decl().(*types.Signature); ok && c.approximating && m.Recursion != types.NotRecursive &&
		m.Parameter && sig.Items == nil {
		fail(loc, "Illegal recursive module reference")
	}
}

// approximateItem handles item in the approximating round, and reports whether it has. Types are added as
// abstract, and values and constructors are skipped.
func (c *checker) approximateItem(item ast.SigItem, sig *items) bool {
	if !c.approximating {
		return false
	}
	switch item := item.(type) {
	case *ast.TypeSigItem:
		for _, d := range item.Decls {
			s := c.abstractType(d, c.newScope())
			if d.Manifest != nil && d.Kind == ast.AbstractKind {
				for i := range d.Params { // an abbreviation cannot vouch for itself
					s.Type().Variance[i] &^= types.Injective
				}
			}
			c.env.add(s)
			sig.add(false, s)
		}
	case *ast.ValueSigItem, *ast.TypeSubstSigItem, *ast.TypeExtensionSigItem, *ast.ExceptionSigItem:
	default:
		return false
	}
	return true
}

// anchorTypes lets the body of a recursive module see its own types under the module's name.
func (c *checker) anchorTypes(anchor *types.Symbol, syms []*types.Symbol) {
	if anchor == nil {
		return
	}
	for _, s := range syms {
		outer, d := anchor.Member(s.Key()), s.Type()
		if outer != nil && d.Manifest == nil && len(outer.Type().Params) == len(d.Params) {
			c.w.Assume(types.Equation{Sym: s, Type: c.w.Named(outer, d.Params...)})
		}
	}
}

// anchorModule is anchorTypes for the types of a recursive module inside another.
func (c *checker) anchorModule(anchor, m *types.Symbol) {
	if anchor != nil && m.Members() != nil {
		isNotType := func(s *types.Symbol) bool { return s.Kind != types.TypeSymbol }
		c.anchorTypes(anchor.Member(m.Key()), slices.DeleteFunc(slices.Clone(m.Members().Items), isNotType))
	}
}

// recModules checks and binds "module rec", and adds the modules to sig.
func (c *checker) recModules(bindings []*ast.ModuleBinding, sig *items) typed.Item {
	decls, bodies := make([]*ast.ModuleDecl, len(bindings)), make([]ast.ModuleExpr, len(bindings))
	for i, b := range bindings {
		sealed, ok := b.Module.(*ast.ConstraintModule)
		if !ok {
			fail(b.Module.Location(), "Recursive modules require an explicit module type.")
		}
		decls[i], bodies[i] = &ast.ModuleDecl{Meta: b.Meta, Name: b.Name, Type: sealed.Type}, sealed.Module
	}
	anchor := sig.anchor
	weak := len(c.weak)
	level := c.w.Level
	syms := c.recModuleTypes(decls)
	result, equations := &typed.RecModules{}, c.w.Equations()
	actual, declared := make([]module, len(syms)), make([]types.ModuleType, len(syms))
	for i, s := range syms {
		c.anchor, declared[i] = s, s.ModuleType()
		before := c.pushWarnings(bindings[i].Attrs...)
		actual[i], c.warnings = c.module(bodies[i]), before
		result.Modules = append(result.Modules, &typed.Module{Sym: s, Expr: actual[i].expr, Loc: bodies[i].Location()})
	}
	c.w.DropEquations(equations)
	c.lowerWeak(weak, level+1)
	// Each module is checked against its declaration while all have their real
	// types. One that is another name for a path tells nothing new.
	for i, s := range syms {
		if _, isPath := actual[i].expr.(*typed.ModuleIdent); !isPath {
			s.Define(withoutSelfReference(actual[i].typ, s))
			actual[i].path = s
		}
	}
	for _, s := range syms {
		c.anchorModule(anchor, s)
	}
	for i := range syms {
		c.includeIn(bodies[i].Location(), actual[i], declared[i])
	}
	c.w.DropEquations(equations)
	for i, s := range syms {
		s.Define(declared[i])
		s.Attrs = bindings[i].Attrs
		s.Parameter = false
		if s.Name != "_" {
			sig.add(false, s)
		}
	}
	return result
}

// withoutSelfReference returns mt, the real type of the recursive module s, with each
// type that is defined as itself given its declared definition instead.
func withoutSelfReference(mt types.ModuleType, s *types.Symbol) types.ModuleType {
	sig, ok := types.Scrape(mt).(*types.Signature)
	if !ok || s.Members() == nil {
		return mt
	}
	sig = sig.Fresh(0)
	for _, item := range sig.Items {
		if item.Kind != types.TypeSymbol || item.Type().Manifest == nil {
			continue
		}
		if own := s.Member(item.Key()); own != nil && item.Type().Manifest.Repr().Is(own) {
			item.Define(own.Type())
		}
	}
	return sig
}
