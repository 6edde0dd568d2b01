package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// An application is checked in two steps. First the function's type is unrolled one arrow at a time,
// and each parameter takes the first remaining argument with its label. A parameter that finds none is
// either optional and defaults to None, because an unlabelled argument is still to come, or is left
// for a later call. Only then are the arguments checked, in the order of the parameters, so that each
// has an expected type.

// A slot is a parameter of the function that is being applied.
type slot struct {
	arrow *types.Type
	arg   *ast.Arg // nil if no argument is given for it
	none  bool     // it is optional, and defaults to None
}

func (c *checker) apply(e *ast.Apply, want *types.Type) typed.Expr {
	callee, args := e.Fn, e.Args
	fn := c.infer(callee)
	// x |> f and f @@ x are f x, so that f's type guides x's.
	if name := typed.Primitive(fn); (name == "%revapply" || name == "%apply") && len(args) == 2 &&
		!slices.ContainsFunc(args, isLabelled) {
		i := 0 // the position of f
		if name == "%revapply" {
			i = 1
		}
		if isInferred(args[i].Value) && takesFunction(fn, i) {
			callee, args = args[i].Value, args[1-i:2-i]
			fn = c.infer(callee)
		}
	}
	values, t := c.callArguments(e.Loc, fn, args)
	result := &typed.Apply{Fn: fn, Args: values, Inline: inlining(callee.Attributes(), "inlined")}
	if typed.Primitive(fn) == "%ignore" && result.Args[0] != nil {
		c.checkDiscarded(result.Args[0], false)
	}
	result.Node = c.expectType(e, t, want)
	if a := findAttribute(callee.Attributes(), "tailcall"); a != nil && payloadWord(a) != "false" {
		result.Tail, result.Tailcall = true, true
		c.tailcalls = append(c.tailcalls, result)
	}
	// (f a) b is f a b, which saves a closure and lets f be called directly.
	if inner, ok := fn.(*typed.Apply); ok && !inner.Tail && !slices.Contains(inner.Args, nil) &&
		!slices.Contains(result.Args, nil) {
		result.Fn, result.Args = inner.Fn, append(slices.Clip(inner.Args), result.Args...)
	}
	return result
}

// callArguments checks the arguments of a call. It returns them in the order of the parameters, with nil for
// those that are left for later, and the type of the result.
func (c *checker) callArguments(loc ast.Loc, fn typed.Expr, args []*ast.Arg) ([]typed.Expr, *types.Type) {
	slots, t := c.matchArguments(fn, args)
	values := make([]typed.Expr, len(slots))
	for i, s := range slots {
		switch param := s.arrow.Args[0]; {
		case s.none:
			values[i] = c.option(loc, param, nil)
		case s.arg == nil:
		case s.arrow.Label == ast.Optional && s.arg.Label.Kind != ast.Optional:
			// ~x:v for the parameter ?x passes Some v.
			value := c.w.Var()
			c.w.Unify(c.w.Named(c.w.Option, value), param)
			values[i] = c.option(loc, param, c.argument(s.arg.Value, value))
		default:
			values[i] = c.argument(s.arg.Value, param)
		}
	}
	// The parameters that were skipped become those of the result.
	for i, s := range slices.Backward(slots) {
		if values[i] == nil {
			t = c.w.Arrow(s.arrow.ArgLabel(), s.arrow.Args[0], t)
		}
	}
	return values, t
}

// takesFunction reports whether the primitive fn is declared with an arrow as parameter i.
func takesFunction(fn typed.Expr, i int) bool {
	t := fn.(*typed.Ident).Sym.Value().Type.Repr()
	if i > 0 && t.Kind == types.Arrow {
		t = t.Args[1].Repr()
	}
	return t.Kind == types.Arrow && t.Args[0].Repr().Kind == types.Arrow
}

// neverReturns reports whether the variable t, which is left of fn's type after some
// parameters, could be any type at all.
func (c *checker) neverReturns(fn typed.Expr, slots []slot, t *types.Type) bool {
	id, ok := fn.(*typed.Ident)
	if !ok || !c.warns(warning.IgnoredArgument) || len(slots) == 0 || t.Level < c.w.Level ||
		id.Sym.Value().Type.Repr().Level != types.Generic || id.Sym.Value().Primitive == "%identity" {
		return false
	}
	return !slices.ContainsFunc(slots, func(s slot) bool {
		return s.arrow.Guessed || slices.Contains(c.w.Variables(s.arrow.Args[0]), t)
	})
}

func isLabelled(a *ast.Arg) bool { return a.Label.Kind != ast.NoLabel }

// option returns Some value, or None if that is nil.
func (c *checker) option(loc ast.Loc, t *types.Type, value typed.Expr) typed.Expr {
	result := &typed.Construct{Node: typed.Node{Loc: loc, Type: t}, Constructor: c.w.Option.Type().Constructors[0]}
	if value != nil {
		result.Constructor, result.Args = c.w.Option.Type().Constructors[1], []typed.Expr{value}
	}
	return result
}

// matchArguments gives each argument its parameter, and returns the type that is left.
func (c *checker) matchArguments(fn typed.Expr, args []*ast.Arg) (slots []slot, t *types.Type) {
	t = fn.Base().Type
	positional := c.omitsLabels(fn, args)
	slots = make([]slot, 0, len(args))
	for len(args) > 0 {
		arrow := c.w.Expand(t)
		if arrow.Kind == types.Var && !arrow.Rigid {
			// The function's type is unknown from here on, so the call decides it.
			if c.neverReturns(fn, slots, arrow) {
				c.warn(warning.IgnoredArgument, args[0].Value.Location(),
					"this argument will not be used by the function.")
			}
			param := c.w.Var()
			if args[0].Label.Kind == ast.Optional {
				param = c.w.Named(c.w.Option, param)
			}
			arrow = c.w.Arrow(args[0].Label, param, c.w.Var())
			arrow.Guessed = true
			c.w.Unify(arrow, t)
		}
		if arrow.Kind != types.Arrow || arrow.Guessed && arrow.ArgLabel() != args[0].Label {
			c.cannotApply(fn, slots, arrow, args[0])
		}
		s := slot{arrow: arrow}
		i := slices.IndexFunc(args, func(a *ast.Arg) bool { return a.Label.Name == arrow.Name })
		if positional && arrow.Label != ast.Optional {
			i = 0
		}
		switch {
		case i == 0:
			s.arg, args = args[0], args[1:]
		case i > 0:
			s.arg, args = args[i], slices.Concat(args[:i], args[i+1:])
		default:
			s.none = arrow.Label == ast.Optional &&
				slices.ContainsFunc(args, func(a *ast.Arg) bool { return !isLabelled(a) })
		}
		if s.arg != nil && s.arg.Label.Kind == ast.Optional && arrow.Label != ast.Optional {
			c.warn(warning.NonOptionalLabel, s.arg.Value.Location(), "the label %s is not optional.", arrow.Name)
		}
		c.w.Refuel()
		slots, t = append(slots, s), arrow.Args[1]
	}
	return slots, t
}

// omitsLabels reports whether args are all of fn's required arguments, without their labels.
func (c *checker) omitsLabels(fn typed.Expr, args []*ast.Arg) bool {
	var labels []string
	required, t := 0, c.w.Expand(fn.Base().Type)
	for ; t.Kind == types.Arrow && required <= len(args); t = c.w.Expand(t.Args[1]) {
		if t.Label == ast.Labelled {
			labels = append(labels, t.Name)
		}
		if t.Label != ast.Optional {
			required++
		}
	}
	if labels == nil || t.Kind == types.Var || required != len(args) || slices.ContainsFunc(args, isLabelled) {
		return false
	}
	if len(labels) == 1 {
		c.warn(warning.LabelsOmitted, fn.Base().Loc, "label %s was omitted in the application of this function.",
			labels[0])
	} else {
		c.warn(warning.LabelsOmitted, fn.Base().Loc, "labels %s were omitted in the application of this function.",
			strings.Join(labels, ", "))
	}
	return true
}

func (c *checker) cannotApply(fn typed.Expr, slots []slot, rest *types.Type, arg *ast.Arg) {
	f := fn.Base()
	switch {
	case rest.Kind == types.Arrow || slices.ContainsFunc(slots, func(s slot) bool { return s.arg == nil && !s.none }):
		how := "without label"
		if isLabelled(arg) {
			how = "with label " + quote(labelText(arg.Label))
		}
		fail(arg.Value.Location(), "The function applied to this argument has type %s\n"+
			"This argument cannot be applied %s", c.show(f.Type), how)
	case len(slots) > 0:
		subject := "This function"
		if id, ok := fn.(*typed.Ident); ok {
			subject = "The function " + quote(id.Sym.String())
		}
		d := ast.Errorf(ast.Span(f.Loc.Start(), arg.Value.Location().End()), "%s has type %s\n"+
			"It is applied to too many arguments", subject, c.w.Printer(f.Type).Type(f.Type))
		if last := slots[len(slots)-1].arg; last != nil && rest.Is(c.w.Unit) {
			d = semicolonHint(d, last.Value.Location(), arg.Value.Location())
		}
		panic(failure{d.Notef(arg.Value.Location(), "This extra argument is not expected.")})
	}
	fail(f.Loc, "This expression has type %s\nThis is not a function; it cannot be applied.", c.show(f.Type))
}

func labelText(l ast.Label) string {
	return [...]string{ast.NoLabel: "", ast.Labelled: "~", ast.Optional: "?"}[l.Kind] + l.Name
}

// isInferred reports whether e's type owes nothing to what is expected of it.
func isInferred(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident, *ast.Apply, *ast.Field, *ast.Constraint, *ast.Coerce, *ast.Send, *ast.New:
		return true
	case *ast.Sequence:
		return isInferred(e.Rest)
	case *ast.Open:
		return isInferred(e.Body)
	case *ast.If:
		return e.Else != nil && isInferred(e.Then) && isInferred(e.Else)
	}
	return false
}

// argument is expr, except that a function may lose its first optional parameters
// where one without them is expected.
func (c *checker) argument(e ast.Expr, want *types.Type) typed.Expr {
	if t := c.w.Expand(want); t.Kind != types.Arrow || t.Label != ast.NoLabel || !isInferred(e) {
		return c.expr(e, want)
	}
	fn := c.infer(e)
	// Pass None for each leading optional parameter.
	call := &typed.Apply{Fn: fn}
	t := c.w.Expand(fn.Base().Type)
	for ; t.Kind == types.Arrow && t.Label == ast.Optional; t = c.w.Expand(t.Args[1]) {
		call.Args = append(call.Args, c.option(e.Location(), t.Args[0], nil))
	}
	if call.Args == nil || t.Kind != types.Var && (t.Kind != types.Arrow || t.Label != ast.NoLabel) {
		c.expectType(e, fn.Base().Type, want)
		return fn
	}
	call.Node, call.Args = c.expectType(e, t, want), append(call.Args, nil)
	return call
}
