package typecheck

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
)

// recModuleTypes checks and binds the types of recursive modules. It starts from
// outlines that have only the names of types, and refines them twice.
func (c *checker) recModuleTypes(decls []*ast.ModuleDecl) []*types.Symbol {
	syms := make([]*types.Symbol, len(decls))
	scope := c.newScope()
	for i, d := range decls {
		syms[i] = c.symbol(types.ModuleSymbol, d.Name, types.NewSignature(nil))
		syms[i].Scope, syms[i].Loc, syms[i].Recursion, syms[i].Parameter = scope, d.Loc, uint8(min(i, 1)+1), true
		c.env.add(syms[i])
	}
	sketching, outlining, warnings := c.sketching, c.outlining, c.warnings
	for round := range 3 {
		c.sketching, c.outlining = sketching || round == 0, outlining || round < 2
		if c.warnings = warnings; round < 2 {
			_ = c.warnings.Enable("-a") // well formed
		}
		list := make([]types.ModuleType, len(decls))
		for i, d := range decls {
			list[i] = c.moduleType(d.Type)
		}
		for i, s := range syms {
			s.Define(list[i])
		}
		for _, s := range syms {
			c.checkMemberCycles(s, syms)
		}
	}
	return syms
}

func (c *checker) checkMemberCycles(m *types.Symbol, group []*types.Symbol) {
	if m.Members() == nil {
		return
	}
	for _, item := range m.Members().Items {
		if item.Kind == types.TypeSymbol {
			c.checkCycles(group[0].Loc, item, group)
		} else if _, isAlias := item.Decl().(*types.Alias); item.Kind == types.ModuleSymbol && !isAlias {
			c.checkMemberCycles(item, group)
		}
	}
}

// onlyOutline adds what an outline needs of item to sig, if one is being made and
// that is less than all of it.
func (c *checker) onlyOutline(item ast.SigItem, sig *items) bool {
	if !c.sketching {
		return false
	}
	switch item := item.(type) {
	case *ast.TypeSigItem:
		for _, d := range item.Decls {
			s := c.outlineType(d, c.newScope())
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
			c.w.Assume(s, c.w.Named(outer, d.Params...))
		}
	}
}

func (c *checker) recModules(bindings []*ast.ModuleBinding, sig *items) typed.Item {
	decls, bodies := make([]*ast.ModuleDecl, len(bindings)), make([]ast.ModuleExpr, len(bindings))
	for i, b := range bindings {
		sealed, ok := b.Module.(*ast.ConstraintModule)
		if !ok {
			fail(b.Module.Location(), "Recursive modules require an explicit module type.")
		}
		decls[i], bodies[i] = &ast.ModuleDecl{Meta: b.Meta, Name: b.Name, Type: sealed.Type}, sealed.Module
	}
	syms := c.recModuleTypes(decls)
	result, equations := &typed.RecModules{}, c.w.Equations()
	actual, declared := make([]module, len(syms)), make([]types.ModuleType, len(syms))
	for i, s := range syms {
		c.anchor, declared[i] = s, s.ModuleType()
		actual[i] = c.module(bodies[i])
		result.Modules = append(result.Modules, &typed.Module{Sym: s, Expr: actual[i].expr})
	}
	c.w.DropEquations(equations)
	// Each module is checked against its declaration while all have their real
	// types. One that is another name for a path tells nothing new.
	for i, s := range syms {
		if _, isPath := actual[i].expr.(*typed.ModuleIdent); !isPath {
			s.Define(withoutSelfReference(actual[i].typ, s))
			actual[i].path = s
		}
	}
	for i := range syms {
		c.includeIn(bodies[i].Location(), actual[i], declared[i])
	}
	for i, s := range syms {
		s.Define(declared[i])
		if s.Parameter = false; s.Name != "_" {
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
