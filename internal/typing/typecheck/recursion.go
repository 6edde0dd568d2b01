package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// The right side of a let rec may mention the group's variables only where their values are not needed
// yet. This is the mode system of Reynaud, Scherer and Yallop ("A practical mode system for recursive
// definitions"), which OCaml uses. Each occurrence of a variable has a mode, composed from the
// contexts around it, and a variable's mode is the strongest of its occurrences. The analysis runs
// backwards: the body of a let comes first, and the modes of its variables there give the modes of
// their definitions.
//
// A definition is accepted if it uses no variable of the group; or if it uses them at most guarded and
// builds a block of known size, which the translator can allocate first and fill later.

// A mode is how much an expression needs of a variable. The modes form a chain, and are
// declared from weakest to strongest so that max is their join.
type mode uint8

const (
	unused       mode = iota
	delayed           // under a function or lazy
	guarded           // stored in a block
	returned          // as the value of the expression
	dereferenced      // read, called or matched
)

// compose returns the mode of a variable that has mode inner in a subexpression of mode u.
func (u mode) compose(inner mode) mode {
	switch {
	case u == unused || inner == unused:
		return unused
	// These absorb what is inside: all of it is needed now, or none of it is.
	case u == dereferenced || u == delayed:
		return u
	case inner == returned:
		return u
	}
	return inner
}

// checkRecursion rejects a let rec that would look into a value before it is built.
func (c *checker) checkRecursion(d *typed.Define, written []*ast.Binding) {
	// A function delays all that it mentions, so the usual let rec needs no analysis.
	var group map[*types.Symbol]bool
	for i, b := range d.Bindings {
		if _, ok := b.Value.(*typed.Function); ok {
			continue
		}
		if group == nil {
			group = map[*types.Symbol]bool{}
			for _, b := range d.Bindings {
				group[b.Pattern.Sym] = true
			}
		}
		uses, strongest := usage{c.w, map[*types.Symbol]mode{}}, unused
		uses.expr(b.Value, returned)
		for s, u := range uses.of {
			if group[s] {
				strongest = max(strongest, u)
			}
		}
		if strongest == unused || strongest <= guarded && typed.Allocation(b.Value, c.isOwnResult) != nil {
			continue
		}
		if _, ok := tailExpr(b.Value).(*typed.Pack); ok && strongest <= guarded {
			notCovered(written[i].Value.Location(), "first-class modules that are defined by let rec")
		}
		fail(written[i].Value.Location(), "This kind of expression is not allowed as right-hand side of \"let rec\"")
	}
}

// isOwnResult reports whether OCaml makes no block for e: its value is a variable
// that cannot be mistaken for a float or for something yet to force.
func (c *checker) isOwnResult(e *typed.Lazy) bool {
	_, isVariable := e.Value.(*typed.Ident)
	t := e.Value.Base().Type
	return isVariable && !mayBeFloat(c.w, t) && !c.w.ExpandPrivate(t).Is(c.w.Lazy)
}

func mayBeFloat(w *types.World, t *types.Type) bool {
	shape := w.Shape(t)
	return shape == types.AnyShape || shape == types.FloatShape
}

// A usage has the strongest mode of each variable.
type usage struct {
	w  *types.World
	of map[*types.Symbol]mode
}

// path notes the use of a variable or a module. Taking a member dereferences a module.
func (uses usage) path(s *types.Symbol, u mode) {
	if s.Parent != nil {
		s, u = s.Root(), u.compose(dereferenced)
	}
	uses.of[s] = max(uses.of[s], u)
}

// bindingMode returns the mode of a value that is bound to syms in a context of mode u. It is that of the
// symbols, and at least guarded, since the value is computed even if they are unused.
func (uses usage) bindingMode(u mode, syms ...*types.Symbol) mode {
	u = u.compose(guarded)
	for _, s := range syms {
		u = max(u, uses.of[s])
	}
	return u
}

// patternMode returns the mode of a value that p is matched against, in a place that has mode u.
func (uses usage) patternMode(u mode, p *typed.Pattern) mode {
	if destructures(p) {
		return u.compose(dereferenced)
	}
	return uses.bindingMode(u, p.Bound(nil)...)
}

func destructures(p *typed.Pattern) bool {
	switch p.Kind {
	case typed.AnyPattern, typed.OrPattern:
	case typed.BindPattern:
		if p.Sym.Kind == types.ModuleSymbol {
			return true
		}
	default:
		return true
	}
	return slices.ContainsFunc(p.Args, destructures)
}

// match notes the uses in a match or a try.
func (uses usage) match(e *typed.Match, u mode) {
	value := u.compose(guarded)
	if e.Try {
		value = u
	}
	for _, k := range e.Cases {
		if k.Guard != nil {
			uses.expr(k.Guard, u.compose(dereferenced))
		}
		if k.Body != nil {
			uses.expr(k.Body, u)
		}
		if k.Pattern != nil && !e.Try {
			value = max(value, uses.patternMode(u, k.Pattern))
		}
	}
	uses.expr(e.Value, value)
}

// apply notes the uses in a call. What follows an argument that is left out is only stored.
func (uses usage) apply(e *typed.Apply, u mode) {
	inner := dereferenced
	if e.Args[0] == nil || typed.Primitive(e.Fn) == "%makemutable" {
		inner = guarded
	}
	uses.expr(e.Fn, u.compose(inner))
	for _, arg := range e.Args {
		if arg == nil {
			inner = guarded
		} else {
			uses.expr(arg, u.compose(inner))
		}
	}
}

// expr records the modes of the variables in e, which itself has mode u.
func (uses usage) expr(e typed.Expr, u mode) {
	// The mode of e's operands, relative to e.
	children := dereferenced
	switch e := e.(type) {
	case *typed.Ident:
		uses.path(e.Sym, u)
	case *typed.Function:
		children = delayed
	case *typed.Lazy:
		children = delayed
		if _, isVariable := e.Value.(*typed.Ident); isVariable {
			children = returned // it is the result at once
		}
	case *typed.Tuple, *typed.Variant:
		children = guarded
	case *typed.Construct:
		k := e.Constructor
		children = guarded
		if k.Owner == nil {
			uses.path(k.Extension, u.compose(dereferenced))
		}
		if k.Inline != nil || k.Owner != nil && k.Owner.Unboxed {
			children = returned
		}
	case *typed.Array:
		// Building an array that may be of floats looks at its elements.
		if len(e.Elems) > 0 && !mayBeFloat(uses.w, e.Elems[0].Base().Type) {
			children = guarded
		}
	case *typed.Record:
		children = guarded
		if e.Decl.Flat {
			children = dereferenced
		} else if e.Decl.Unboxed {
			children = returned
		}
		if e.From != nil {
			uses.expr(e.From, u.compose(dereferenced))
		}
	case *typed.Apply:
		uses.apply(e, u)
		return
	case *typed.While:
		uses.expr(e.Cond, u.compose(dereferenced))
		uses.expr(e.Body, u.compose(guarded))
		return
	case *typed.For:
		uses.expr(e.From, u.compose(dereferenced))
		uses.expr(e.To, u.compose(dereferenced))
		uses.expr(e.Body, u.compose(guarded))
		return
	case *typed.Let:
		uses.expr(e.Body, u)
		uses.item(e.Item, u)
		return
	case *typed.Sequence:
		for _, first := range e.Exprs[:len(e.Exprs)-1] {
			uses.expr(first, u.compose(guarded))
		}
	case *typed.If:
		uses.expr(e.Cond, u.compose(dereferenced))
	case *typed.Match:
		uses.match(e, u)
		return
	case *typed.Pack:
		uses.module(e.Module, u)
	}
	if !typed.Results(e, func(e typed.Expr) { uses.expr(e, u) }) {
		typed.Children(e, func(e typed.Expr) { uses.expr(e, u.compose(children)) })
	}
}

// item notes the uses in a definition, given those of what it defines.
func (uses usage) item(item typed.Item, u mode) {
	switch item := item.(type) {
	case *typed.Define:
		// In a recursive group, one binding's value may make stronger use of another.
		done := make([]mode, len(item.Bindings))
		for again := true; again; {
			again = false
			for i, b := range item.Bindings {
				if inner := uses.patternMode(u, b.Pattern); inner > done[i] {
					uses.expr(b.Value, inner)
					done[i], again = inner, item.Rec
				}
			}
		}
	case *typed.Module:
		uses.module(item.Expr, uses.bindingMode(u, item.Sym))
	case *typed.Include:
		if _, isStructure := item.Expr.(*typed.Structure); !isStructure {
			u = u.compose(dereferenced)
		}
		uses.module(item.Expr, uses.bindingMode(u, item.Items...))
	case *typed.Extend:
		if item.Same != nil {
			uses.path(item.Same, u.compose(dereferenced))
		}
	case *typed.RecModules:
		for _, m := range item.Modules {
			uses.module(m.Expr, u.compose(dereferenced))
		}
	case typed.Group:
		for _, item := range slices.Backward(item) {
			uses.item(item, u)
		}
	}
}

func (uses usage) module(m typed.ModuleExpr, u mode) {
	switch m := m.(type) {
	case *typed.Structure:
		if slices.ContainsFunc(m.Constraints, func(mt types.ModuleType) bool { return !sameLayout(m.Sig, mt) }) {
			u = u.compose(dereferenced) // OCaml copies its members
		}
		uses.item(m.Items, u)
	case *typed.Functor:
		uses.module(m.Body, u.compose(delayed))
	case *typed.ModuleIdent:
		uses.path(m.Sym, u.compose(dereferenced))
	case *typed.ModuleApply:
		uses.module(m.Functor, u.compose(dereferenced))
		uses.module(m.Arg, u.compose(dereferenced))
	case *typed.Unpack:
		uses.expr(m.Value, u.compose(dereferenced))
	}
}

// sameLayout reports whether, in OCaml, a module of one type has the fields that the other lists.
func sameLayout(have, want types.ModuleType) bool {
	a, isSignature := types.Scrape(have).(*types.Signature)
	b, wantsSignature := types.Scrape(want).(*types.Signature)
	if !isSignature || !wantsSignature {
		return true
	}
	return slices.EqualFunc(runtimeItems(a), runtimeItems(b), func(x, y *types.Symbol) bool {
		return x.Key() == y.Key() && (x.Kind != types.ModuleSymbol || sameLayout(x.ModuleType(), y.ModuleType()))
	})
}

// runtimeItems lists the items of sig that take a field of OCaml's block for the module.
func runtimeItems(sig *types.Signature) []*types.Symbol {
	return slices.DeleteFunc(slices.Clone(sig.Items), func(s *types.Symbol) bool {
		if s.Kind == types.ValueSymbol {
			return s.Value().Primitive != ""
		}
		return s.Kind != types.ModuleSymbol && s.Kind != types.ExtensionSymbol
	})
}
