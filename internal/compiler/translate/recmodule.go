package translate

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// Recursive modules are defined by backpatching, as in OCaml. A module is safe if all its values are
// functions or lazy. Each safe module first gets a forward declaration, whose members are cells that
// raise Undefined_recursive_module. The unsafe modules are then defined, each after the unsafe ones
// that it mentions; a cycle among them is an error. Last, each safe module is defined and its cells
// are patched.

// A forward module stands for a safe recursive module before its definition.
type forward struct {
	noModule
	members map[types.Key]entry
	keys    []types.Key
}

func (m *forward) member(_ *Translator, key types.Key) entry { return m.members[key] }

// isSafe reports whether a forward module can be made for m.
func (t *Translator) isSafe(m *types.Symbol) bool {
	return m.Members() != nil && !slices.ContainsFunc(layoutOf(m.Members()), func(s *types.Symbol) bool {
		switch s.Kind {
		case types.ModuleSymbol:
			return !t.isSafe(s)
		case types.ValueSymbol:
			typ := t.w.Expand(s.Value().Type)
			return typ.Kind != types.Arrow && !typ.Is(t.w.Lazy)
		}
		return true
	})
}

func (t *Translator) forward(m *types.Symbol, loc ast.Loc) *forward {
	f := &forward{members: map[types.Key]entry{}}
	for _, s := range layoutOf(m.Members()) {
		f.keys = append(f.keys, s.Key())
		if s.Kind == types.ModuleSymbol {
			f.members[s.Key()] = t.forward(s, loc)
			continue
		}
		undefined := t.closure("undefined", 1, func([]*lambda.Var) *lambda.Var {
			t.raiseAt(heap.UndefinedRecursiveModule, loc)
			return lambda.Unit()
		})
		if t.w.Expand(s.Value().Type).Is(t.w.Lazy) {
			f.members[s.Key()] = t.newValue(t.delay(undefined))
		} else {
			f.members[s.Key()] = &cell{t.newValue(t.Allocate(lambda.MakeMutable, 0, undefined))}
		}
	}
	return f
}

// complete makes the members of f those of m.
func (t *Translator) complete(f *forward, m module) {
	for _, key := range f.keys {
		actual := m.member(t, key)
		switch e := f.members[key].(type) {
		case *forward:
			t.complete(e, actual.(module))
		case *cell:
			if actual != e {
				t.Set(t.read(e.box), 0, t.asValue(actual, nil, ast.Loc{}))
			}
		case *value:
			t.Set(t.read(e), lazyValue, t.closure("lazy", 1, func([]*lambda.Var) *lambda.Var {
				return t.force(t.asValue(actual, nil, ast.Loc{}), lambda.Any)
			}))
		}
	}
}

func (t *Translator) recModules(list []*typed.Module) {
	forwards, unsafe := map[*types.Symbol]*forward{}, map[*types.Symbol]*typed.Module{}
	for _, m := range list {
		if !t.isSafe(m.Sym) {
			unsafe[m.Sym] = m
			continue
		}
		forwards[m.Sym] = t.forward(m.Sym, m.Loc)
		t.scope.names[m.Sym] = forwards[m.Sym]
	}
	// Nothing may be deferred: it would see the real modules, before they are defined.
	t.strict++
	// A depth-first search; open has the modules whose definition has begun.
	defined, open := map[*typed.Module]module{}, map[*typed.Module]bool{}
	var define func(m *typed.Module)
	define = func(m *typed.Module) {
		if defined[m] != nil {
			return
		}
		if open[m] {
			panic(failure{ast.Errorf(m.Sym.Loc,
				"Cannot safely evaluate the definition of the recursively-defined module %s.\n"+
					"There are no safe modules in its cycle: each defines something that is not a function.",
				m.Sym.Name)})
		}
		open[m] = true
		mentions(m.Expr, func(s *types.Symbol) {
			if needed := unsafe[s]; needed != nil {
				define(needed)
			}
		})
		defined[m] = t.namedModule(m)
		t.scope.names[m.Sym] = defined[m]
	}
	for _, m := range list {
		if unsafe[m.Sym] != nil {
			define(m)
		}
	}
	for _, m := range list {
		if f := forwards[m.Sym]; f != nil {
			defined[m] = t.namedModule(m)
			t.complete(f, defined[m])
		}
	}
	for _, m := range list {
		t.scope.names[m.Sym] = defined[m]
	}
	t.strict--
}

// mentions calls f on the root of each path in m.
func mentions(m typed.ModuleExpr, f func(*types.Symbol)) {
	root := func(s *types.Symbol) {
		for ; s != nil; s = s.Parent {
			if s.Parent == nil {
				f(s)
			}
		}
	}
	var expr func(typed.Expr)
	var item func(typed.Item)
	var pattern func(*typed.Pattern)
	pattern = func(p *typed.Pattern) {
		if p == nil {
			return
		}
		if p.Constructor != nil {
			root(p.Constructor.Extension)
		}
		for _, arg := range p.Args {
			pattern(arg)
		}
	}
	item = func(i typed.Item) {
		switch i := i.(type) {
		case typed.Group:
			for _, i := range i {
				item(i)
			}
		case *typed.Define:
			for _, b := range i.Bindings {
				pattern(b.Pattern)
				expr(b.Value)
			}
		case *typed.Extend:
			root(i.Same)
		case *typed.Module:
			mentions(i.Expr, f)
		case *typed.Include:
			mentions(i.Expr, f)
		case *typed.RecModules:
			for _, m := range i.Modules {
				item(m)
			}
		}
	}
	expr = func(e typed.Expr) {
		switch e := e.(type) {
		case *typed.Ident:
			root(e.Sym)
		case *typed.Construct:
			root(e.Constructor.Extension)
		case *typed.Pack:
			mentions(e.Module, f)
		case *typed.Match:
			for _, k := range e.Cases {
				pattern(k.Pattern)
				pattern(k.Exception)
			}
		case *typed.Function:
			for _, p := range e.Params {
				pattern(p.Pattern)
			}
		case *typed.Let:
			item(e.Item)
			expr(e.Body)
			return
		}
		typed.Children(e, expr)
	}
	switch m := m.(type) {
	case *typed.ModuleIdent:
		root(m.Sym)
	case *typed.Structure:
		item(m.Items)
	case *typed.Functor:
		mentions(m.Body, f)
	case *typed.ModuleApply:
		mentions(m.Functor, f)
		mentions(m.Arg, f)
	case *typed.Unpack:
		expr(m.Value)
	}
}
