package translate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/typecheck"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// Modules are evaluated at compile time, as in MLton's defunctorization. A structure is the scope in
// which its items were translated, so M.x is the very variable that was bound to x, and costs nothing
// at run time. A functor is a closure: its typed body and the scope of its definition. Applying it
// translates the body again, at that place, with the parameter bound to the argument. Signatures play
// no part, since members are found by name.
//
// Only a first-class module exists at run time. Packing builds a block, whose fields are in the order
// of their names, or a function for a functor. Unpacking gives a dynamic module, whose members are
// loads from that block.

// A module is a structure or a functor. Types rule out using one as the other.
type module interface {
	entry
	member(t *Translator, key types.Key) entry
	apply(t *Translator, arg module, loc ast.Loc) module
}

// noModule is embedded in each module, for the methods that it has no use for.
type noModule struct{}

func (noModule) entry()                                    {}
func (noModule) member(*Translator, types.Key) entry       { panic("translate: not a structure") }
func (noModule) apply(*Translator, module, ast.Loc) module { panic("translate: not a functor") }

// A structure's members are bound in a scope.
type structure struct {
	noModule
	sig   *types.Signature
	scope *scope
}

func (m *structure) member(t *Translator, key types.Key) entry {
	s := m.sig.Find(key)
	if s.IsPrimitive() {
		return primitive{s.Value()}
	}
	return m.scope.find(s)
}

// A functor is a body that waits for its argument.
type functor struct {
	noModule
	*typed.Functor
	scope      *scope
	path, unit string
}

// maxInstances limits the applications of functors in a program. Functors that
// apply one another can ask for exponentially many.
const maxInstances = 200_000

// maxRepeated limits the expressions that are translated inside applications of functors.
const maxRepeated = 3_000_000

func (f *functor) apply(t *Translator, arg module, loc ast.Loc) module {
	t.instances++
	if t.instances > maxInstances {
		panic(failure{ast.Errorf(loc, "This program applies functors more than %d times, which is the limit.",
			maxInstances)})
	}
	if t.repeated > maxRepeated {
		panic(failure{ast.Errorf(loc, "This program's functors expand to more than %d expressions, which is the limit.",
			maxRepeated)})
	}
	outer := t.context
	t.scope = newScope(f.scope)
	t.path = ""
	t.unit = f.unit
	if f.Param != nil {
		t.scope.names[f.Param] = arg
		if f.path != "" {
			t.path = f.path + "(" + f.Param.Name + ")"
		}
	}
	if t.mode == eager && !t.interactive {
		t.mode = inFunctor
	}
	result := t.module(f.Body)
	// Go back to the caller's scope, but go on in the block where the body ended.
	outer.Builder = t.Builder
	t.context = outer
	return result
}

// A dynamic module is a run-time value: a block of the members in the order of
// their names, or a function.
type dynamic struct {
	value  *value
	typ    types.ModuleType
	layout []*types.Symbol
}

func (*dynamic) entry() {}

func compareKeys(a, b types.Key) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
}

// layoutOf lists the items of a signature that exist at run time.
func layoutOf(sig *types.Signature) []*types.Symbol {
	// Sorting by name makes the layout independent of the order of the signature.
	items := slices.DeleteFunc(slices.Clone(sig.Items), func(s *types.Symbol) bool {
		return s.Kind.IsStatic() || s.Hidden()
	})
	slices.SortFunc(items, func(a, b *types.Symbol) int { return compareKeys(a.Key(), b.Key()) })
	return items
}

func (m *dynamic) member(t *Translator, key types.Key) entry {
	if m.layout == nil {
		m.layout = layoutOf(types.Scrape(m.typ).(*types.Signature))
	}
	i, _ := slices.BinarySearchFunc(m.layout, key, func(s *types.Symbol, key types.Key) int {
		return compareKeys(s.Key(), key)
	})
	v := t.newValue(t.Field(t.read(m.value), i, lambda.Any))
	if key.Kind == types.ModuleSymbol {
		return &dynamic{v, m.layout[i].ModuleType(), nil}
	}
	return v
}

func (m *dynamic) apply(t *Translator, arg module, _ ast.Loc) module {
	f, v := types.Scrape(m.typ).(*types.Functor), lambda.Unit()
	if f.Param != nil {
		v = t.pack(arg, f.Param.ModuleType())
	}
	return &dynamic{t.newValue(t.Call(lambda.Any, t.read(m.value), v)), f.Result, nil}
}

// pack returns a module as a run-time value of some type.
func (t *Translator) pack(m module, typ types.ModuleType) *lambda.Var {
	// A module that was unpacked at this very type is passed on as it is.
	d, isDynamic := m.(*dynamic)
	if isDynamic && types.Scrape(d.typ) == types.Scrape(typ) {
		return t.read(d.value)
	}
	switch typ := types.Scrape(typ).(type) {
	case *types.Signature:
		var fields []*lambda.Var
		for _, s := range layoutOf(typ) {
			if e := m.member(t, s.Key()); s.Kind == types.ModuleSymbol {
				fields = append(fields, t.pack(e.(module), s.ModuleType()))
			} else {
				fields = append(fields, t.asValue(e, nil, s.Loc))
			}
		}
		return t.Make(0, fields...)
	case *types.Functor:
		return t.closure("functor", 1, func(params []*lambda.Var) *lambda.Var {
			arg := &dynamic{value: t.newValue(params[0])}
			if typ.Param != nil {
				arg.typ = typ.Param.ModuleType()
			}
			return t.pack(m.apply(t, arg, ast.Loc{}), typ.Result)
		})
	}
	if !isDynamic {
		panic(failure{typecheck.NotCovered(ast.Loc{}, "packing a module whose type is an abstract module type")})
	}
	return t.read(d.value)
}

func (t *Translator) module(m typed.ModuleExpr) module {
	switch m := m.(type) {
	case *typed.ModuleIdent:
		return t.alias(m.Sym)
	case *typed.Structure:
		return t.structure(m)
	case *typed.Functor:
		return &functor{Functor: m, scope: t.scope, path: t.path, unit: t.unit}
	case *typed.ModuleApply:
		var arg module
		if m.Arg != nil {
			path := t.path
			t.path = ""
			arg = t.module(m.Arg)
			t.path = path
		}
		return t.module(m.Functor).apply(t, arg, m.Loc)
	case *typed.Unpack:
		return &dynamic{t.newValue(t.localValue(m.Value)), m.Type, nil}
	}
	panic("translate: unexpected module")
}

// An unloaded module is a unit of the library, which is loaded only if a member is used.
type unloaded struct {
	noModule
	sym *types.Symbol
}

func (m *unloaded) member(t *Translator, key types.Key) entry { return t.resolve(m.sym.Member(key)) }

func (t *Translator) alias(s *types.Symbol) module {
	if s.Parent == nil && t.scope.find(s) == nil {
		return &unloaded{sym: s}
	}
	return t.resolve(s).(module)
}

func (t *Translator) structure(s *typed.Structure) module {
	t.items(s.Items)
	return &structure{sig: s.Sig, scope: t.scope}
}

// within returns the path of something that is defined here.
func (t *Translator) within(name string) string {
	if t.path == "" {
		return name
	}
	return t.path + "." + name
}

func (t *Translator) items(item typed.Item) {
	switch item := item.(type) {
	case typed.Group:
		for _, item := range item {
			t.items(item)
		}
	case *typed.Define:
		t.define(item)
	case *typed.Deferred:
		t.deferred(item)
	case *typed.Extend:
		if item.Same != nil {
			t.scope.names[item.Sym] = t.resolve(item.Same)
		} else {
			t.scope.names[item.Sym] = t.newValue(t.newConstructor(item.Sym))
		}
	case *typed.Module:
		t.scope.names[item.Sym] = t.namedModule(item)
	case *typed.RecModules:
		t.recModules(item.Modules)
	case *typed.Include:
		m := t.module(item.Expr)
		for i, s := range item.Items {
			// Types have no code, and a "/" marks a module that was already hidden in the included
			// one.
			if !s.Kind.IsStatic() &&
				(s.Kind != types.ModuleSymbol || !strings.Contains(item.Keys[i].Name, "/")) {
				t.scope.names[s] = m.member(t, item.Keys[i])
			}
		}
	}
}

func (t *Translator) namedModule(m *typed.Module) module {
	t.nest(m.Sym.Loc)
	defer t.unnest()
	path := t.path
	t.path = t.within(m.Sym.Name)
	defer func() { t.path = path }()
	return t.module(m.Expr)
}

// newConstructor returns an extension constructor that differs from all others.
func (t *Translator) newConstructor(s *types.Symbol) *lambda.Var {
	name := t.within(s.Name)
	if t.once {
		// Code that runs once can use a static block. Elsewhere each evaluation makes a new
		// constructor.
		t.exceptions++
		t.constructors[t.exceptions] = s
		return lambda.BlockConst(heap.ExceptionTag, lambda.StringConst(name), lambda.IntConst(t.exceptions))
	}
	return t.Allocate(lambda.MakeMutable, heap.ExceptionTag, lambda.StringConst(name),
		t.Prim("caml_fresh_exception_id", lambda.Int, lambda.Unit()))
}
