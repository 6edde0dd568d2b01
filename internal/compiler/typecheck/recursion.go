package typecheck

import (
	"slices"

	"github.com/graft/graft/internal/compiler/typed"
	"github.com/graft/graft/internal/compiler/types"
)

// A use is how an expression needs a variable, from the most harmless.
type use uint8

const (
	unused   use = iota
	delayed      // under a function or lazy
	guarded      // stored in a block
	returned     // as its own value
	examined     // looked into
)

// then returns how a variable is used, if it has use inner in a part that has use u.
func (u use) then(inner use) use {
	switch {
	case u == unused || inner == unused:
		return unused
	case u == examined || u == delayed:
		return u
	case inner == returned:
		return u
	}
	return inner
}

// checkRecursion rejects a let rec that would look into a value before it is built.
func checkRecursion(d *typed.Define) {
	for _, b := range d.Bindings {
		if _, ok := b.Value.(*typed.Function); ok {
			continue
		}
		uses := usage{}
		uses.expr(b.Value, returned)
		allowed := guarded
		if typed.Allocation(b.Value) == nil {
			allowed = unused
		}
		if slices.ContainsFunc(d.Bindings, func(other *typed.Binding) bool { return uses[other.Pattern.Sym] > allowed }) {
			fail(b.Value.Base().Loc, "This kind of expression is not allowed as right-hand side of let rec")
		}
	}
}

// A usage has the strongest use of each variable.
type usage map[*types.Symbol]use

func (uses usage) expr(e typed.Expr, u use) {
	children := examined
	switch e := e.(type) {
	case *typed.Ident:
		uses[e.Sym] = max(uses[e.Sym], u)
	case *typed.Function, *typed.Lazy:
		children = delayed
	case *typed.Tuple, *typed.Construct, *typed.Variant, *typed.Array:
		children = guarded
	case *typed.Record:
		if children = guarded; e.Decl.Flat {
			children = examined
		}
		if e.From != nil {
			uses.expr(e.From, u.then(examined))
		}
	case *typed.Apply:
		if typed.Allocation(e) != nil {
			children = guarded
		}
	case *typed.Let:
		uses.expr(e.Body, u)
		uses.item(e.Item, u)
		return
	case *typed.Sequence:
		for _, first := range e.Exprs[:len(e.Exprs)-1] {
			uses.expr(first, u.then(guarded))
		}
	case *typed.If:
		uses.expr(e.Cond, u.then(examined))
	case *typed.Match:
		uses.expr(e.Value, u.then(examined))
		for _, k := range e.Cases {
			if k.Guard != nil {
				uses.expr(k.Guard, u.then(examined))
			}
		}
	case *typed.Pack:
		uses.module(e.Module, u.then(examined))
	}
	if !typed.Results(e, func(e typed.Expr) { uses.expr(e, u) }) {
		typed.Children(e, func(e typed.Expr) { uses.expr(e, u.then(children)) })
	}
}

// item notes the uses in a definition, given those of what it defines.
func (uses usage) item(item typed.Item, u use) {
	switch item := item.(type) {
	case *typed.Define:
		for _, b := range item.Bindings {
			inner := u.then(examined)
			if v := b.Pattern.Variable(); v != nil || b.Pattern.Kind == typed.AnyPattern {
				inner = max(u.then(guarded), uses[v])
			}
			uses.expr(b.Value, inner)
		}
	case *typed.Module:
		uses.module(item.Expr, u.then(examined))
	case *typed.Include:
		uses.module(item.Expr, u.then(examined))
	case *typed.RecModules:
		for _, m := range item.Modules {
			uses.item(m, u)
		}
	case typed.Group:
		for _, item := range slices.Backward(item) {
			uses.item(item, u)
		}
	}
}

func (uses usage) module(m typed.ModuleExpr, u use) {
	switch m := m.(type) {
	case *typed.Structure:
		uses.item(m.Items, u)
	case *typed.Functor:
		uses.module(m.Body, u)
	case *typed.ModuleApply:
		uses.module(m.Functor, u)
		uses.module(m.Arg, u)
	case *typed.Unpack:
		uses.expr(m.Value, u)
	}
}
