package translate

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A definition in the library, or of a function in a functor's body, is translated only when something
// first reads its variable. Until then the variable's entry holds a thunk that will emit it. The
// library's code goes to the prelude. A functor's functions go into an empty Closures instruction that
// was left at their place.

func isFunction(b *typed.Binding) bool {
	_, ok := b.Value.(*typed.Function)
	return ok && b.Pattern.Variable() != nil
}

func allFunctions(d *typed.Define) bool {
	return !slices.ContainsFunc(d.Bindings, func(b *typed.Binding) bool { return !isFunction(b) })
}

// define emits the bindings of a let, or defers them if the mode allows.
func (t *Translator) define(d *typed.Define) {
	syms := make([]*types.Symbol, len(d.Bindings))
	for i, b := range d.Bindings {
		syms[i] = b.Pattern.Variable()
	}
	if slices.Contains(syms, nil) || !t.deferDefinition(syms, allFunctions(d), func() *typed.Define { return d }) {
		t.defineNow(d)
	}
}

// deferred is define for functions of the library that have not been checked yet.
func (t *Translator) deferred(d *typed.Deferred) {
	scope := t.scope
	checked := func() *typed.Define {
		// Asking for the type runs the deferred check, which makes symbols of its own for the group.
		d.Syms[0].Value()
		for i, b := range d.Define.Bindings {
			scope.names[b.Pattern.Sym] = scope.names[d.Syms[i]]
		}
		return d.Define
	}
	if t.deferDefinition(d.Syms, true, checked) {
		return
	}
	t.defineNow(checked())
	for i, b := range d.Define.Bindings {
		scope.names[d.Syms[i]] = scope.names[b.Pattern.Sym]
	}
}

// deferDefinition binds syms to values whose definition is emitted when one is first read, and
// reports whether the mode allows that.
func (t *Translator) deferDefinition(syms []*types.Symbol, functions bool, definition func() *typed.Define) bool {
	// The definition is emitted later, but in the scope that it has now.
	c := t.context
	var emit func()
	switch {
	case t.mode == inLibrary:
		emit = func() { t.inPrelude(c, func() { t.defineNow(definition()) }) }
	case t.mode == inFunctor && functions && t.strict == 0:
		place := t.Closures()
		emit = func() {
			outer := t.context
			t.context = c
			place.SetFns(t.functions(definition().Bindings))
			t.context = outer
		}
	default:
		return false
	}
	for _, s := range syms {
		t.scope.names[s] = &value{force: emit}
	}
	return true
}

// assign gives a binding's variable its value. It may have been deferred.
func (t *Translator) assign(b *typed.Binding, v *lambda.Var) *value {
	if x, ok := t.scope.names[b.Pattern.Sym].(*value); ok && x.force != nil {
		return t.set(x, v)
	}
	t.bind(b.Pattern.Sym, v)
	return t.scope.names[b.Pattern.Sym].(*value)
}

func (t *Translator) defineNow(d *typed.Define) {
	switch {
	case allFunctions(d):
		t.Closures(t.functions(d.Bindings)...)
	case d.Rec:
		t.recursiveValues(d.Bindings)
	default:
		for _, b := range d.Bindings {
			if v := t.bindingValue(b); b.Pattern.Variable() != nil {
				t.assign(b, v)
			} else {
				t.destructure(b.Pattern, v, b.Total, b.Pattern.Loc)
			}
		}
	}
}

// bindingValue returns the right side of a binding.
func (t *Translator) bindingValue(b *typed.Binding) *lambda.Var {
	path := t.path
	defer func() { t.path = path }()
	if s := b.Pattern.Variable(); s != nil && t.once {
		t.path = t.within(s.Name)
	}
	return t.localValue(b.Value)
}

// localValue emits the right side of a definition. Nothing inside it counts as top-level code, or is
// deferred.
func (t *Translator) localValue(e typed.Expr) *lambda.Var {
	once, mode := t.once, t.mode
	t.once, t.mode = false, eager
	v := t.value(e)
	t.once, t.mode = once, mode
	return v
}

// recursiveValues emits a let rec that defines more than functions, by backpatching. A block of known
// size is allocated as a dummy, and overwritten when its value has been computed. A function that is
// the result of a computation is called through a cell. The type checker has made sure that neither is
// read too early, and that the remaining values do not need the group.
func (t *Translator) recursiveValues(bindings []*typed.Binding) {
	var functions, plain []*typed.Binding
	var finish []func()
	for _, b := range bindings {
		if isFunction(b) {
			functions = append(functions, b)
			continue
		}
		tag, size, computed := t.allocation(typed.Allocation(b.Value, nil))
		switch {
		case computed:
			c := &cell{&value{v: t.Allocate(lambda.MakeMutable, 0, lambda.Unit())}}
			t.assign(b, t.asValue(c, nil, b.Pattern.Loc))
			finish = append(finish, func() { t.Set(c.box.v, 0, t.bindingValue(b)) })
		case size > 0:
			dummy := t.Prim("caml_alloc_dummy", lambda.NoFloat, lambda.IntConst(int(tag)), lambda.IntConst(size))
			t.assign(b, dummy)
			finish = append(finish, func() { t.Prim("caml_update_dummy", lambda.Int, dummy, t.bindingValue(b)) })
		default:
			plain = append(plain, b)
		}
	}
	if len(plain) > 0 && t.mode != inLibrary {
		// These may mention the group, but only in values that they then drop.
		for _, b := range slices.Concat(plain, functions) {
			t.assign(b, lambda.Unit())
		}
	}
	for _, b := range plain {
		t.assign(b, t.bindingValue(b))
	}
	t.Closures(t.functions(functions)...)
	for _, f := range finish {
		f()
	}
}

// allocation returns the block that e builds, or reports that it makes a function.
func (t *Translator) allocation(e typed.Expr) (tag heap.Tag, size int, function bool) {
	switch e := e.(type) {
	case *typed.Function:
		return 0, 0, true
	case *typed.Apply:
		return 0, 1, slices.Contains(e.Args, nil)
	case *typed.Lazy:
		return heap.LazyTag, 2, false
	case *typed.Tuple:
		return 0, len(e.Parts), false
	case *typed.Array:
		return 0, len(e.Elems), false
	case *typed.Variant:
		if e.Arg != nil {
			return 0, 2, false
		}
	case *typed.Construct:
		if len(e.Args) > 0 {
			return constructorTag(e.Constructor), firstArg(e.Constructor) + len(e.Args), false
		}
	case *typed.Record:
		return recordTag(e.Decl), firstField(e.Decl) + len(e.Fields), false
	}
	return 0, 0, false
}
