package translate

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/typed"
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
			values[i].dps = t.newValue(t.newFunction(b.Pattern.Sym.Name + "_into").Self)
		}
	}
	path := t.path
	for i, b := range bindings {
		t.path = t.within(b.Pattern.Sym.Name)
		all = append(all, t.function(values[i].v.Fn, b.Value.(*typed.Function), values[i].dps != nil)...)
		if dps := values[i].dps; dps != nil {
			all = append(all, t.dpsFunction(dps.v.Fn, b.Value.(*typed.Function)))
		}
		t.path = path
	}
	return all
}

// maxUnpackedTuple is the size of the largest tuple that is passed as its parts.
const maxUnpackedTuple = 8

// function emits e as the body of f, and returns the functions to define. If the only parameter is a
// tuple, they are a worker that takes its components and a wrapper, f, which is always inlined. A
// caller then need not allocate the tuple.
func (t *Translator) function(f *lambda.Function, e *typed.Function, modCons bool) []*lambda.Function {
	t.nest(e.Loc)
	defer t.unnest()
	f.Line, f.Inline = e.Loc.Start().Line(), inlinings[e.Inline]
	tuple := e.Params[0].Pattern
	if len(e.Params) > 1 || tuple.Kind != typed.TuplePattern || len(tuple.Args) > maxUnpackedTuple ||
		e.Params[0].Default != nil || f.Name == anonymous {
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
	t.emitTo(e.Body, to)
}
