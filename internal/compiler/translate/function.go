package translate

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// inFunction emits the body of f.
func (t *Translator) inFunction(f *lambda.Function, body func()) {
	outer := t.context
	t.Builder = lambda.Build(f)
	t.once = false
	t.mode = eager
	body()
	t.context = outer
}

func (t *Translator) newFunction(name string) *lambda.Function {
	f := lambda.NewFunction(name, t.Line)
	t.Fn.Bind(f)
	return f
}

// closure returns a function that has no source, such as a primitive used as a value. Past
// lambda.MaxArity parameters it is curried.
func (t *Translator) closure(name string, arity int, body func(params []*lambda.Var) *lambda.Var) *lambda.Var {
	var curried func(params []*lambda.Var) *lambda.Var
	curried = func(params []*lambda.Var) *lambda.Var {
		if len(params) == arity {
			return body(params)
		}
		f := t.newFunction(name)
		for range min(arity-len(params), lambda.MaxArity) {
			params = append(params, f.NewParam("", lambda.Any))
		}
		t.inFunction(f, func() { t.Finish(lambda.Return, curried(params)) })
		t.Closures(f)
		return f.Self
	}
	return curried(nil)
}

// functions translates bindings of functions, which may be recursive.
func (t *Translator) functions(bindings []*typed.Binding) (all []*lambda.Function) {
	// Bind all the names before any body is translated.
	values := make([]*value, len(bindings))
	for i, b := range bindings {
		values[i] = t.assign(b, t.newFunction(b.Pattern.Sym.Name).Self)
		if e := b.Value.(*typed.Function); e.TailModCons && len(e.Params)+2 <= lambda.MaxArity {
			values[i].twin = t.keep(t.newFunction(b.Pattern.Sym.Name + "_into").Self)
		}
	}
	path := t.path
	for i, b := range bindings {
		t.path = t.within(b.Pattern.Sym.Name)
		all = append(all, t.function(values[i].v.Fn, b.Value.(*typed.Function), values[i].twin != nil)...)
		if twin := values[i].twin; twin != nil {
			all = append(all, t.storingTwin(twin.v.Fn, b.Value.(*typed.Function)))
		}
		t.path = path
	}
	return all
}

// maxSpread is the size of the largest tuple that is passed as its parts.
const maxSpread = 8

// function emits e as the body of f, and returns the functions to define. If the only parameter is a
// tuple, they are a worker that takes its components and a wrapper, f, which is always inlined. A
// caller then need not allocate the tuple.
func (t *Translator) function(f *lambda.Function, e *typed.Function, modCons bool) []*lambda.Function {
	t.nest(e.Loc)
	defer t.unnest()
	f.Line, f.Inline = e.Loc.Start().Line(), inlinings[e.Inline]
	tuple := e.Params[0].Pattern
	if len(e.Params) > 1 || tuple.Kind != typed.TuplePattern || len(tuple.Args) > maxSpread || e.Params[0].Default != nil || f.Name == anonymous {
		t.inFunction(f, func() { t.params(e, nil, destination{modCons: modCons}) })
		return []*lambda.Function{f}
	}
	worker := t.newFunction(f.Name)
	worker.Line = f.Line
	worker.TopLevel = f.TopLevel
	worker.Inline = f.Inline
	f.Inline = lambda.AlwaysInline
	t.inFunction(f, func() {
		whole := f.NewParam("", lambda.NoFloat)
		var parts []*lambda.Var
		for i, p := range tuple.Args {
			worker.NewParam("", t.kind(p.Type))
			parts = append(parts, t.Field(whole, i, worker.Params[i].Kind))
		}
		t.Finish(lambda.Return, t.Call(t.kind(e.Body.Base().Type), worker.Self, parts...))
	})
	t.inFunction(worker, func() {
		// The tuple is rebuilt for the pattern. The optimizer removes it unless it is used whole.
		t.params(e, []*lambda.Var{t.Make(0, slices.Clone(worker.Params)...)}, destination{modCons: modCons})
	})
	return []*lambda.Function{f, worker}
}

// anonymous is the name of a function that no let binds.
const anonymous = "fun"

var inlinings = [...]lambda.Inlining{
	typed.MayInline:    lambda.MayInline,
	typed.AlwaysInline: lambda.AlwaysInline,
	typed.NeverInline:  lambda.NeverInline,
}

// params gives the current function the parameters of e that have no value yet, and its body.
func (t *Translator) params(e *typed.Function, values []*lambda.Var, to destination) {
	for _, p := range e.Params[len(values):] {
		if len(t.Fn.Params) == lambda.MaxArity {
			// There are too many parameters: return a function of the others.
			rest := t.newFunction(t.Fn.Name)
			t.inFunction(rest, func() { t.params(e, values, to) })
			t.Closures(rest)
			t.Finish(lambda.Return, rest.Self)
			return
		}
		values = append(values, t.Fn.NewParam("", t.kind(p.Type)))
	}
	for i, p := range e.Params {
		v := values[i]
		if p.Default != nil {
			// The argument is an option, and None is an integer.
			join := t.NewBlock(t.kind(p.Pattern.Type))
			given := t.Aside(&lambda.Block{}, func() { t.Jump(join, t.Field(v, 0, join.Params[0].Kind)) })
			t.Unless(t.Test(lambda.IsInt, lambda.Int, v), given)
			t.Join(join, t.value(p.Default))
			v = join.Params[0]
		}
		t.destructure(p.Pattern, v, p.Total, p.Loc)
	}
	if to.block == nil {
		t.Fn.Result = t.kind(e.Body.Base().Type)
	}
	t.into(e.Body, to)
}

// apply emits a call, and returns its result.
func (t *Translator) apply(e *typed.Apply) *lambda.Var {
	if slices.Contains(e.Args, nil) {
		return t.applyPartly(e)
	}
	var callee entry
	if id, ok := e.Fn.(*typed.Ident); ok {
		callee = t.resolve(id.Sym)
	}
	var f *lambda.Var
	args := make([]*lambda.Var, len(e.Args))
	if p, ok := callee.(primitive); ok && p.Arity > 0 && p.Arity <= len(args) {
		t.values(args[p.Arity:], e.Args[p.Arity:])
		t.values(args[:p.Arity], e.Args[:p.Arity])
		t.at(e)
		f, args = t.primitive(p, e.Fn.Base().Type, e.Loc, args[:p.Arity:p.Arity]), args[p.Arity:]
		if len(args) == 0 {
			return f
		}
	} else {
		t.values(args, e.Args)
		if c, ok := callee.(*cell); ok {
			f = t.current(c)
		} else {
			f = t.value(e.Fn)
		}
	}
	t.at(e)
	result := t.Call(t.kind(e.Type), f, args...)
	result.Def.Inline = inlinings[e.Inline]
	return result
}

// An argument belongs to a call that leaves some out.
type argument struct {
	value    *lambda.Var // nil if it is left out
	optional bool
}

// applyPartly returns a function of the arguments that a call leaves out. As in
// ocamlc, those before the first of them are applied at once, unless all are optional.
func (t *Translator) applyPartly(e *typed.Apply) *lambda.Var {
	args, typ := make([]argument, len(e.Args)), t.w.Expand(e.Fn.Base().Type)
	for i := 0; i < len(args) && typ.Kind == types.Arrow; i++ {
		args[i].optional, typ = typ.Label == ast.Optional, t.w.Expand(typ.Args[1])
	}
	for i, arg := range slices.Backward(e.Args) {
		if arg != nil {
			args[i].value = t.value(arg)
		}
	}
	return t.applyGiven(t.value(e.Fn), args)
}

// applyGiven applies f to args. At the first that is left out, it returns a closure that takes that
// argument and goes on.
func (t *Translator) applyGiven(f *lambda.Var, args []argument) *lambda.Var {
	hole := slices.IndexFunc(args, func(a argument) bool { return a.value == nil })
	if hole < 0 || slices.ContainsFunc(args[:hole], func(a argument) bool { return !a.optional }) {
		var given []*lambda.Var
		for ; len(args) > 0 && args[0].value != nil; args = args[1:] {
			given = append(given, args[0].value)
		}
		f, hole = t.Call(lambda.Any, f, given...), 0
		if len(args) == 0 {
			return f
		}
	}
	return t.closure(anonymous, 1, func(params []*lambda.Var) *lambda.Var {
		args[hole].value = params[0]
		return t.applyGiven(f, args)
	})
}
