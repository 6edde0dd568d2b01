package translate

import (
	"fmt"
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// An expression is translated in one of three ways: for its value, which is returned as a variable;
// for a destination, which ends the current block by returning or jumping; or as a condition, which
// ends it with a branch. Conditionals and matches pass their destination to their arms, so nested ones
// share one join block and a call in tail position is followed by a return.

// A destination is where an expression's value goes.
type destination struct {
	join *lambda.Block // takes the value; if nil, it is returned
	// modCons is set in tail position of a [@tail_mod_cons] function. With a block,
	// the value is stored there at index, and () goes on in its place.
	modCons      bool
	block, index *lambda.Var
}

// leave ends the block by passing v to the destination's join block, or by returning it.
func (t *Translator) leave(to destination, v *lambda.Var) {
	if to.join == nil {
		t.Finish(lambda.Return, v)
	} else {
		t.Jump(to.join, v)
	}
}

// deliver ends the block with v as the expression's value. If there is a hole to fill, it is stored
// there.
func (t *Translator) deliver(to destination, v *lambda.Var) {
	if to.block != nil {
		t.store(to, v)
		v = lambda.Unit()
	}
	t.leave(to, v)
}

// at makes e's line that of the next instructions.
func (t *Translator) at(e typed.Expr) {
	if loc := e.Base().Loc; !loc.IsNone() {
		t.Line = loc.Start().Line()
	}
}

// emitLeading emits the definitions and statements that e starts with, and returns the rest.
func (t *Translator) emitLeading(e typed.Expr) typed.Expr {
	for {
		t.at(e)
		switch x := e.(type) {
		case *typed.Let:
			path := t.path
			d, isValue := x.Item.(*typed.Define)
			if !isValue {
				t.path = ""
			}
			if isValue && len(d.Bindings) == 1 && !d.Bindings[0].Total && hasConstructor(d.Bindings[0].Pattern) {
				// OCaml takes this let for a match, and so blames all of it for a failure.
				t.destructure(d.Bindings[0].Pattern, t.value(d.Bindings[0].Value), false, x.Loc)
			} else {
				t.items(x.Item)
			}
			e, t.path = x.Body, path
		case *typed.Sequence:
			for _, first := range x.Exprs[:len(x.Exprs)-1] {
				t.value(first)
			}
			e = x.Exprs[len(x.Exprs)-1]
		default:
			return e
		}
	}
}

func hasConstructor(p *typed.Pattern) bool {
	return p.Kind == typed.ConstructPattern || slices.ContainsFunc(p.Args, hasConstructor)
}

// asConditional returns e as a conditional, if it is one or is a use of && or ||.
func asConditional(e typed.Expr) *typed.If {
	call, ok := e.(*typed.Apply)
	if !ok {
		result, _ := e.(*typed.If)
		return result
	}
	if len(call.Args) != 2 || slices.Contains(call.Args, nil) {
		return nil
	}
	switch typed.Primitive(call.Fn) {
	case "%sequand":
		return &typed.If{Node: call.Node, Cond: call.Args[0], Then: call.Args[1]}
	case "%sequor":
		return &typed.If{
			Node: call.Node,
			Cond: call.Args[0],
			Then: &typed.Literal{Value: typed.Constant{Shape: types.IntShape, Int: 1}},
			Else: call.Args[1],
		}
	}
	return nil
}

// emitTo emits e for a destination. It iterates on else branches, so that a long chain needs no stack.
func (t *Translator) emitTo(e typed.Expr, to destination) {
	for e = t.emitLeading(e); asConditional(e) != nil; e = t.emitLeading(e) {
		c := asConditional(e)
		then := &lambda.Block{}
		otherwise := &lambda.Block{}
		t.branch(c.Cond, then, otherwise)
		t.Block, e = otherwise, c.Else
		if e == nil {
			t.deliver(to, lambda.Unit()) // which is also false
			t.Block, e = then, c.Then
		} else {
			t.Aside(then, func() { t.emitTo(c.Then, to) })
		}
	}
	if m, ok := e.(*typed.Match); ok {
		t.match(m, to)
	} else if !to.modCons || !t.modCons(e, to) {
		t.deliver(to, t.value(e))
	}
}

// branch emits e as a condition, with && and || as jumps.
func (t *Translator) branch(e typed.Expr, then, otherwise *lambda.Block) {
	for call, ok := e.(*typed.Apply); ok && asConditional(e) != nil; call, ok = e.(*typed.Apply) {
		second := &lambda.Block{}
		if typed.Primitive(call.Fn) == "%sequand" {
			t.branch(call.Args[0], second, otherwise)
		} else {
			t.branch(call.Args[0], then, second)
		}
		t.Block, e = second, call.Args[1]
	}
	t.If(t.value(e), then, otherwise)
}

// values evaluates expressions from right to left.
func (t *Translator) values(results []*lambda.Var, list []typed.Expr) []*lambda.Var {
	for i, e := range slices.Backward(list) {
		results[i] = t.value(e)
	}
	return results
}

func (t *Translator) valueList(list ...typed.Expr) []*lambda.Var {
	return t.values(make([]*lambda.Var, len(list)), list)
}

// value emits e and returns its value.
func (t *Translator) value(e typed.Expr) *lambda.Var {
	e = t.emitLeading(e)
	// Only a functor's body has a scope of its own. Count it against maxRepeated.
	if t.scope != t.root {
		t.repeated++
	}
	if _, isMatch := e.(*typed.Match); isMatch || asConditional(e) != nil {
		join := t.NewBlock(t.kind(e.Base().Type))
		t.emitTo(e, destination{join: join})
		t.Block = join
		return join.Params[0]
	}
	switch e := e.(type) {
	case *typed.Ident:
		return t.asValue(t.resolve(e.Sym), e.Type, e.Loc)
	case *typed.Literal:
		return constant(e.Value)
	case *typed.Apply:
		return t.apply(e)
	case *typed.Construct:
		return t.construct(e)
	case *typed.Tuple:
		return t.Make(0, t.valueList(e.Parts...)...)
	}
	return t.otherValue(e)
}

// otherValue emits the forms that seldom nest deeply, to keep the stack frame of [Translator.value] small.
func (t *Translator) otherValue(e typed.Expr) *lambda.Var {
	switch e := e.(type) {
	case *typed.Format:
		return formatConstant(e.Value)
	case *typed.Function:
		f, path := t.newFunction(anonymous), t.path
		t.path = t.within("(fun)")
		t.Closures(t.function(f, e, false)...)
		t.path = path
		return f.Self
	case *typed.Variant:
		if e.Arg == nil {
			return tagHash(e.Tag)
		}
		return t.Make(0, tagHash(e.Tag), t.value(e.Arg))
	case *typed.Record:
		return t.record(e, nil)
	case *typed.Field:
		if e.Value == nil {
			return t.field(t.value(e.Record), e.Field, t.kind(e.Type))
		}
		args := t.valueList(e.Record, e.Value)
		t.Do(&lambda.Instr{
			Op:   lambda.Set,
			Kind: t.fieldKind(e.Field, e.Value.Base().Type),
			Aux:  int32(firstField(e.Field.Owner) + e.Field.Index),
			Args: args,
		})
	case *typed.Array:
		return t.array(e)
	case *typed.While:
		test := &lambda.Block{}
		body := &lambda.Block{}
		after := &lambda.Block{}
		t.Join(test)
		t.branch(e.Cond, body, after)
		t.Block = body
		t.value(e.Body)
		t.Jump(test)
		t.Block = after
	case *typed.For:
		t.forLoop(e)
	case *typed.Assert:
		holds, fails := &lambda.Block{}, &lambda.Block{}
		if e.Cond == nil {
			t.Jump(fails)
		} else {
			t.branch(e.Cond, holds, fails)
		}
		t.Block = fails
		t.raiseAt(heap.AssertFailure, e.Keyword)
		t.Block = holds
	case *typed.Lazy:
		return t.lazy(e.Value)
	case *typed.Pack:
		path := t.path
		defer func() { t.path = path }()
		t.path = ""
		return t.pack(t.module(e.Module), e.ModuleType)
	default:
		panic(fmt.Sprintf("translate: unexpected %T", e))
	}
	return lambda.Unit()
}

// forLoop emits a loop that is tested once on entry, and then at the bottom. That test is for
// inequality with the bound plus one step, which is right even if the sum wraps around.
func (t *Translator) forLoop(e *typed.For) {
	from, to := t.value(e.From), t.value(e.To)
	step, enters := lambda.IntConst(1), lambda.Le
	if e.Down {
		step, enters = lambda.IntConst(-1), lambda.Ge
	}
	body, after := t.NewBlock(lambda.Int), &lambda.Block{}
	t.Unless(t.Test(enters, lambda.Int, from, to), after)
	stop := t.Op(lambda.Add, lambda.Int, to, step)
	t.Join(body, from)
	t.bind(e.Var, body.Params[0])
	t.value(e.Body)
	t.at(e)
	next := t.Op(lambda.Add, lambda.Int, body.Params[0], step)
	t.Finish(lambda.If, t.Test(lambda.Ne, lambda.Int, next, stop), lambda.Edge{To: body, Args: []*lambda.Var{next}},
		lambda.Edge{To: after})
	t.Block = after
}
