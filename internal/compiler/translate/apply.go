package translate

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// This file translates calls.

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
	// A primitive with enough arguments is expanded in line, and its result takes any others.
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
		// A function that is backpatched is read from its cell at each call.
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
