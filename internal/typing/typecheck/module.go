package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// A module expression has a module type and, if it is a path, a symbol. The type of a path is
// strengthened, so that its abstract types are known to be that module's. Applying a functor
// substitutes the argument for the parameter in the result. An argument that is not a path gets a
// transient symbol, which substitution expands away; escape.go rejects the application if it cannot.

// A module is a checked module expression.
type module struct {
	expr typed.ModuleExpr
	typ  types.ModuleType
	path *types.Symbol // nil unless it is a path or an application of paths
}

// symbolOf returns m's path, or a transient symbol that stands for it.
func (c *checker) symbolOf(m module, scope int32) *types.Symbol {
	if m.path != nil {
		return m.path
	}
	s := c.w.NewSymbol(types.ModuleSymbol, "", scope, m.typ)
	s.Transient = true
	return s
}

func (c *checker) includeIn(loc ast.Loc, m module, want types.ModuleType) {
	var bad *types.InclusionError
	if c.trusted {
		return
	}
	if m.path != nil {
		bad = c.w.IncludeModule(m.path, want)
	} else {
		bad = c.w.Include(m.typ, want)
	}
	if bad != nil {
		failInclusion(loc, "Signature mismatch:", bad)
	}
}

func (c *checker) module(e ast.ModuleExpr) module {
	defer c.popWarnings(c.pushWarnings(e.Attributes()...))
	c.visit(e)
	if _, ok := e.(*ast.StructModule); !ok {
		c.anchor = nil
	}
	switch e := e.(type) {
	case *ast.IdentModule:
		s := c.find(types.ModuleSymbol, &e.Path)
		return module{&typed.ModuleIdent{Sym: s}, types.Strengthen(s.Canonical().ModuleType(), s, true), s}
	case *ast.StructModule:
		s := c.structure(e.Items)
		return module{expr: s, typ: s.Sig}
	case *ast.FunctorModule:
		mark := c.env.mark()
		inFunctor := c.inFunctor
		weak := len(c.weak)
		level := c.w.Level
		param := c.functorParam(e.Param)
		c.inFunctor = param != nil
		body := c.module(e.Body)
		c.lowerWeak(weak, level)
		c.env.restore(mark)
		c.inFunctor = inFunctor
		return module{
			expr: &typed.Functor{Param: param, Body: body.expr},
			typ:  &types.Functor{Param: param, Result: body.typ},
		}
	case *ast.ApplyModule:
		return c.applyFunctor(e)
	case *ast.ConstraintModule:
		m := c.module(e.Module)
		want := c.moduleType(e.Type)
		c.includeIn(e.Module.Location(), m, want)
		if s, ok := m.expr.(*typed.Structure); ok {
			s.Constraints = append(s.Constraints, want)
		}
		return module{expr: m.expr, typ: want}
	case *ast.UnpackModule:
		var value typed.Expr
		inFunctor := c.inFunctor
		if c.typeVars == nil {
			c.varLevel = c.w.Level
		}
		value = c.infer(e.Value)
		mt := c.unpackedModule(e.Value.Location(), value.Base().Type)
		if inFunctor && definesTypes(mt) {
			fail(e.Loc, "This expression creates fresh types.\nIt is not allowed inside applicative functors.")
		}
		return module{expr: &typed.Unpack{Value: value, Type: mt}, typ: mt}
	case *ast.ExtensionModule:
		uninterpreted(e.Ext)
	}
	panic(unexpected(e))
}

// definesTypes reports whether each module of type mt has types of its own.
func definesTypes(mt types.ModuleType) bool {
	if _, ok := mt.(*types.Alias); ok {
		return false
	}
	switch mt := types.Scrape(mt).(type) {
	case *types.Signature:
		return slices.ContainsFunc(mt.Items, func(s *types.Symbol) bool {
			return s.Kind == types.TypeSymbol && s.Type().Manifest == nil ||
				s.Kind == types.ModuleSymbol && definesTypes(s.ModuleType())
		})
	case *types.Functor:
		return definesTypes(mt.Result)
	}
	return true
}

// functorParam checks and binds a functor's parameter, which may be nil.
func (c *checker) functorParam(p *ast.FunctorParam) *types.Symbol {
	if p == nil {
		return nil
	}
	mt := c.moduleType(p.Type)
	c.newScope()
	s := c.symbol(types.ModuleSymbol, p.Name, mt)
	s.Parameter = true
	c.env.add(s)
	return s
}

func (c *checker) applyFunctor(e *ast.ApplyModule) module {
	scope := c.w.Level
	f := c.module(e.Functor)
	functor, ok := types.Scrape(f.typ).(*types.Functor)
	if f.path != nil {
		functor, ok = types.Scrape(f.path.Canonical().ModuleType()).(*types.Functor)
	}
	if !ok {
		fail(e.Functor.Location(), "This module is not a functor, it cannot be applied; it has type\n%s",
			c.w.Printer().ModuleType(f.typ, 0))
	}
	call := &typed.ModuleApply{Loc: e.Loc, Functor: f.expr}
	if functor.Param == nil {
		if arg, ok := e.Arg.(*ast.StructModule); e.Arg != nil && (!ok || len(arg.Items) > 0) {
			fail(e.Functor.Location(), "This is a generative functor. It can only be applied to \"()\"")
		}
		if e.Arg != nil {
			defer c.popWarnings(c.pushWarnings(e.Arg.Attributes()...))
			c.warn(warning.GenerativeUnit, e.Arg.Location(), "A generative functor\n"+
				"should be applied to '()'; using '(struct end)' is deprecated.")
		}
		if c.inFunctor && definesTypes(functor.Result) {
			fail(e.Loc, "This expression creates fresh types.\nIt is not allowed inside applicative functors.")
		}
		return module{expr: call, typ: functor.Result}
	}
	if e.Arg == nil {
		fail(e.Loc, "The functor was expected to be applicative at this position")
	}
	arg := c.module(e.Arg)
	c.includeIn(e.Loc, arg, functor.Param.ModuleType())
	call.Arg = arg.expr
	// Functors are applicative: F(X) is a path, and has the same types each time.
	if f.path != nil && arg.path != nil {
		path := f.path.Apply(arg.path)
		c.checkInstance(e.Loc, path.ModuleType())
		return module{call, types.Strengthen(path.ModuleType(), path, false), path}
	}
	actual := c.symbolOf(arg, scope)
	result := functor.ResultFor(actual)
	c.checkInstance(e.Loc, result)
	if arg.path == nil {
		c.checkEliminated(e.Loc, functor, actual, result)
	}
	return module{expr: call, typ: result}
}

// unpackedModule returns the type of the module in a value of type t.
func (c *checker) unpackedModule(loc ast.Loc, t *types.Type) types.ModuleType {
	switch p := c.w.Expand(t); {
	case p.Kind == types.Var:
		fail(loc, "The signature for this packaged module couldn't be inferred.")
	case p.Kind != types.Package:
		fail(loc, "This expression is not a packed module. It has type %s", c.show(t))
	case len(c.w.Variables(p)) > 0:
		fail(loc, "The type of this packed module contains variables:\n%s", c.show(t))
	}
	return types.Unpacked(c.w.Expand(t))
}

func (c *checker) pack(e *ast.Pack, want *types.Type) typed.Expr {
	if e.Type != nil {
		written := c.packageType(e.Type, c.typ)
		result := c.packAs(e, written)
		c.expectType(e, written, want)
		return result
	}
	return c.packAs(e, want)
}

func (c *checker) packAs(e *ast.Pack, want *types.Type) typed.Expr {
	p := c.w.Expand(want)
	if p.Kind == types.Var {
		fail(e.Loc, "The signature for this packaged module couldn't be inferred.")
	} else if p.Kind != types.Package {
		fail(e.Loc, "This expression is packed module, but the expected type is\n%s", c.show(want))
	}
	s, inFunctor := c.enter(), c.inFunctor
	c.inFunctor = false
	scope := c.newScope()
	m := c.module(e.Module)
	sym := c.symbolOf(m, scope)
	mt := &types.NamedModuleType{Sym: p.Sym}
	c.includeIn(e.Module.Location(), m, mt)
	// The package's constraints must equal the module's own types.
	actual := make([]*types.Type, len(p.Names))
	for i, name := range p.Names {
		actual[i] = c.w.Named(sym.Lookup(types.TypeSymbol, strings.Split(name, ".")))
	}
	result := &typed.Pack{
		Node:       c.expectType(e, c.w.Package(p.Sym, p.Names, actual), want),
		Module:     m.expr,
		ModuleType: mt,
	}
	c.leave(s)
	c.inFunctor = inFunctor
	return result
}

// failInclusion fails on a module that does not have a module type.
func failInclusion(loc ast.Loc, title string, bad *types.InclusionError) {
	d := ast.Errorf(loc, "%s\n%s", title, bad.Message)
	if !bad.Expected.IsNone() {
		d = d.Notef(bad.Expected, "Expected declaration")
	}
	if !bad.Actual.IsNone() {
		d = d.Notef(bad.Actual, "Actual declaration")
	}
	panic(failure{d})
}
