package typecheck

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// expectType unifies got, the type of e, with want, or fails with a message that names e. It returns the
// header of e's typed node.
func (c *checker) expectType(e ast.Expr, got, want *types.Type) typed.Node {
	if bad := c.w.Unify(got, want); bad != nil {
		how := anExpression
		how.subject = e
		switch e := e.(type) {
		case *ast.Ident:
			how.has = "The value " + quote(e.Path.String()) + " has type"
		case *ast.Construct:
			how.has = "This constructor has type"
			if e.Arg == nil {
				how.has = "The constructor " + quote(e.Path.String()) + " has type"
			}
		case *ast.Field:
			if r, ok := e.Record.(*ast.Ident); ok {
				how.has = "The field access " + quote(r.Path.String()+"."+e.Path.String()) + " has type"
			}
		case *ast.Send:
			if o, ok := e.Object.(*ast.Ident); ok {
				how.has = "The method call " + quote(o.Path.String()+"#"+e.Method.Text) + " has type"
			}
		case *ast.Literal:
			how.has = "This constant has type"
			switch e.Value.Kind {
			case ast.IntConstant, ast.FloatConstant:
				how.has = "The constant " + quote(e.Value.Text) + " has type"
			case ast.CharConstant:
				how.has = "The constant " + quote(strconv.QuoteRune(rune(e.Value.Text[0]))) + " has type"
			}
		}
		if want == c.reason.typ {
			how.because = c.reason.text
		}
		c.mismatch(e.Location(), how, got, want, bad)
	}
	return typed.Node{Loc: e.Location(), Type: got}
}

// A reason tells why some expression must have a type.
type reason struct {
	typ  *types.Type
	text string
}

// exprBecause checks that e has the type s, which its context imposes for the given reason.
func (c *checker) exprBecause(e ast.Expr, s *types.Symbol, because string) typed.Expr {
	outer := c.reason
	c.reason = reason{c.w.Named(s), because}
	result := c.expr(e, c.reason.typ)
	c.reason = outer
	return result
}

// infer checks e with nothing expected of it.
func (c *checker) infer(e ast.Expr) typed.Expr { return c.expr(e, c.w.Var()) }

// expr checks that e can have the type want.
func (c *checker) expr(e ast.Expr, want *types.Type) typed.Expr {
	if len(e.Attributes()) > 0 {
		return c.attributed(e, want)
	}
	return c.exprDesc(e, want)
}

func (c *checker) attributed(e ast.Expr, want *types.Type) typed.Expr {
	before := c.pushWarnings(e.Attributes()...)
	result := c.exprDesc(e, want)
	c.warnings = before
	annotate(result, e.Attributes())
	return result
}

// exprDesc checks e, without regard to its attributes. It only dispatches, to keep its stack frame small:
// trees can be very deep.
func (c *checker) exprDesc(e ast.Expr, want *types.Type) typed.Expr {
	c.visit(e)
	switch e := e.(type) {
	case *ast.Ident:
		return c.ident(e, want, false)
	case *ast.Literal:
		return c.literal(e, want)
	case *ast.Let, *ast.LetModule, *ast.LetException, *ast.LetItem, *ast.Open:
		return c.lets(e, want)
	case *ast.Function:
		return c.function(e, want)
	case *ast.Apply:
		return c.apply(e, want)
	case *ast.Match:
		return c.match(e, want)
	case *ast.Try:
		return c.try(e, want)
	case *ast.Tuple:
		return c.tuple(e, want)
	case *ast.Construct:
		return c.construct(e, want)
	case *ast.Variant:
		return c.variant(e, want)
	case *ast.Record:
		return c.record(e, want)
	case *ast.Field:
		return c.field(e, want)
	case *ast.If:
		return c.conditional(e, want)
	case *ast.Sequence:
		return c.sequence(e, want)
	case *ast.LetOp:
		return c.letOp(e, want)
	}
	return c.otherExpr(e, want)
}

// otherExpr checks the forms that seldom nest deeply, and so can afford a large stack frame.
func (c *checker) otherExpr(e ast.Expr, want *types.Type) typed.Expr {
	w := c.w
	switch e := e.(type) {
	case *ast.SetField:
		return c.setField(e, want)
	case *ast.Array:
		elem := w.Var()
		result := &typed.Array{Node: c.expectType(e, w.Named(w.Array, elem), want)}
		for _, x := range e.Elems {
			result.Elems = append(result.Elems, c.expr(x, elem))
		}
		return result
	case *ast.While:
		result := &typed.While{
			Cond: c.exprBecause(e.Cond, w.Bool, "in the condition of a while-loop"),
			Body: c.statement(e.Body),
		}
		t := w.Named(w.Unit)
		// "while true" never ends, so it has any type.
		if isConstructor(result.Cond, "true") {
			t = want
		}
		result.Node = c.expectType(e, t, want)
		return result
	case *ast.For:
		return c.forLoop(e, want)
	case *ast.Constraint:
		t := c.typ(e.Type)
		result := c.argument(e.Value, t)
		result.Base().Type = c.expectType(e, t, want).Type
		if c.w.Expand(t).Kind == types.Arrow {
			c.annotated[result] = true
		}
		return result
	case *ast.Coerce:
		result := c.coerce(e.Value, e.From, e.Type, e.Loc)
		c.expectType(e, result.Base().Type, want)
		return result
	case *ast.Assert:
		cond := c.exprBecause(e.Cond, w.Bool, "in the condition of an assertion")
		// "assert false" has any type.
		result := &typed.Assert{Node: c.expectType(e, want, want), Keyword: e.Loc}
		if !isConstructor(cond, "false") {
			result.Node, result.Cond = c.expectType(e, w.Named(w.Unit), want), cond
		}
		// The outer locations are those of parentheses. Assert_failure reports the innermost.
		for s := e.Stack; s != nil; s = s.Next {
			result.Keyword = s.Loc
		}
		return result
	case *ast.Lazy:
		value := w.Var()
		return &typed.Lazy{Node: c.expectType(e, w.Named(w.Lazy, value), want), Value: c.expr(e.Value, value)}
	case *ast.NewType:
		var result typed.Expr
		_, t := c.withLocalTypes([]ast.Name{e.Name}, func() *types.Type {
			result = c.infer(e.Body)
			return result.Base().Type
		})
		c.expectType(e, t, want)
		return result
	case *ast.Pack:
		return c.pack(e, want)
	case *ast.Unreachable:
		fail(e.Loc, "A refutation is allowed only as the body of a case.")
	case *ast.ExtensionExpr:
		if strings.TrimPrefix(e.Ext.Name.Text, "ocaml.") == "extension_constructor" {
			return c.constructorValue(e, want)
		}
		uninterpreted(e.Ext)
	case *ast.Send, *ast.New, *ast.SetInstanceVar, *ast.Override, *ast.Poly, *ast.Object:
		return c.objectExpr(e, want)
	}
	panic(unexpected(e))
}

func isConstructor(e typed.Expr, name string) bool {
	k, ok := e.(*typed.Construct)
	return ok && k.Constructor.Name == name
}

// ident checks a variable. One that holds an inline record may stand only where allowed.
func (c *checker) ident(e *ast.Ident, want *types.Type, allowInline bool) typed.Expr {
	s := c.find(types.ValueSymbol, &e.Path)
	if c.roles != nil {
		c.checkRole(e.Loc, s)
	}
	c.w.TrustInferredIn(s.Value().Type)
	t := c.w.Instance(s.Value().Type)
	if r := t.Repr(); !allowInline && r.Kind == types.Named && r.Sym.Type().InlineIn != nil {
		fail(e.Loc, "This form is not allowed as the type of the inlined record could escape.")
	}
	if v := s.Value(); v.Primitive != "" && !c.CheckOnly && !c.HasPrimitive(v.Primitive, v.Arity) {
		notCovered(e.Loc, "the external \""+v.Primitive+"\"")
	}
	return &typed.Ident{Node: c.expectType(e, t, want), Sym: s}
}

func (c *checker) tuple(e *ast.Tuple, want *types.Type) typed.Expr {
	t := c.w.Tuple(tupleLabels(e.Loc, e.Parts, func(p *ast.Part) string { return p.Label }), c.w.Vars(len(e.Parts))...)
	parts := t.Args
	result := &typed.Tuple{Node: c.expectType(e, t, want), Parts: make([]typed.Expr, len(parts))}
	for i, part := range e.Parts {
		result.Parts[i] = c.expr(part.Value, parts[i])
	}
	return result
}

// construct checks the application of a constructor. It iterates on the last argument, so that a long
// list needs no stack; place is where the next typed node goes.
func (c *checker) construct(e *ast.Construct, want *types.Type) (first typed.Expr) {
	for place := &first; ; {
		c.visit(e)
		k := c.findConstructor(&e.Path, want)
		k.Usage.Note(types.Built)
		args := arguments(e.Loc, k, e.Arg, e.Arg != nil, ast.TupleValues)
		in := c.w.Instantiate()
		t, argTypes := in.Of(k.Result), in.All(k.Args)
		result := &typed.Construct{Node: c.expectType(e, t, want), Constructor: k, Args: make([]typed.Expr, len(args))}
		if k.Private {
			fail(e.Loc, "Cannot use private constructor %s to create values of type %s", quote(k.Name), c.show(t))
		} else if isPrivate(k) {
			fail(e.Loc, "Cannot create values of the private type %s", c.show(t))
		}
		*place, place = result, nil
		for i, arg := range args {
			if next, ok := arg.(*ast.Construct); ok && i == len(args)-1 && len(next.Attrs) == 0 {
				e = next
				want = argTypes[i]
				place = &result.Args[i]
			} else if k.Inline != nil {
				result.Args[i] = c.inlineRecord(arg, argTypes[i])
			} else {
				result.Args[i] = c.argument(arg, argTypes[i])
			}
		}
		if place == nil {
			return first
		}
	}
}

func isPrivate(k *types.Constructor) bool { return k.Private || k.Owner != nil && k.Owner.Private }

func (c *checker) variant(e *ast.Variant, want *types.Type) typed.Expr {
	result := &typed.Variant{Tag: e.Tag}
	c.w.NoteTag(e.Tag)
	tag := types.Tag{Name: e.Tag, Present: true, Constant: e.Arg == nil}
	if e.Arg != nil {
		tag.Args = c.w.Vars(1)
		// Propagate the argument's expected type, if the tag is known.
		if t := c.w.Expand(want); t.Kind == types.Variant {
			if known := t.Row.Find(e.Tag); known != nil && known.Present && len(known.Args) == 1 {
				tag.Args = known.Args
			}
		}
		result.Arg = c.argument(e.Arg, tag.Args[0])
	}
	result.Node = c.expectType(e, c.w.Variant(types.NewRow(false, tag)), want)
	return result
}

// showScheme returns the text of t with its generic variables bound.
func (c *checker) showScheme(t *types.Type) string {
	p := c.w.Printer(t)
	var names []string
	for _, v := range c.w.Variables(t) {
		if v.Kind == types.Var && v.Level == types.Generic {
			names = append(names, p.Type(v))
		}
	}
	if names == nil {
		return c.show(t)
	}
	return quote(strings.Join(names, " ") + ". " + p.Type(t))
}

// checkPolymorphic checks that value, of type t, is as polymorphic as declared: vars, the instances of
// the universal variables, must still be distinct and generalizable.
func (c *checker) checkPolymorphic(
	what string, value typed.Expr, t *types.Type, vars []*types.Type, declared *types.Type,
) {
	if isExpansive(value) {
		for _, v := range vars {
			v.Rigid = false // or it could not be lowered
		}
		c.w.Weaken(t)
	}
	for i, v := range vars {
		vars[i] = v.Repr()
		if !vars[i].IsVariable() || vars[i].Level <= c.w.Level || slices.Contains(vars[:i], vars[i]) {
			fail(value.Base().Loc, "This %s has type %s\nwhich is less general than %s", what, c.show(t),
				c.showScheme(declared))
		}
	}
}

// conditional checks an if. It iterates on "else if", so that a long chain needs no stack.
func (c *checker) conditional(e *ast.If, want *types.Type) (first typed.Expr) {
	for place := &first; ; {
		result := &typed.If{
			Node: typed.Node{Loc: e.Loc, Type: want},
			Cond: c.exprBecause(e.Cond, c.w.Bool, "in the condition of an if-statement"),
		}
		*place = result
		if e.Else == nil {
			result.Then = c.exprBecause(e.Then, c.w.Unit, "in the result of a conditional with no else branch")
			c.expectType(e, c.w.Named(c.w.Unit), want)
			return first
		}
		result.Then = c.expr(e.Then, want)
		next, ok := e.Else.(*ast.If)
		if !ok || len(next.Attrs) > 0 {
			result.Else = c.expr(e.Else, want)
			return first
		}
		e, place = next, &result.Else
	}
}

func (c *checker) sequence(e *ast.Sequence, want *types.Type) typed.Expr {
	result := &typed.Sequence{Node: typed.Node{Loc: e.Loc, Type: want}}
	for {
		result.Exprs = append(result.Exprs, c.statement(e.First))
		next, ok := e.Rest.(*ast.Sequence)
		if !ok || len(next.Attrs) > 0 {
			result.Exprs = append(result.Exprs, c.expr(e.Rest, want))
			return result
		}
		e = next
	}
}

func (c *checker) forLoop(e *ast.For, want *types.Type) typed.Expr {
	result := &typed.For{
		Down: e.Down,
		From: c.exprBecause(e.From, c.w.Int, "in a for-loop start index"),
		To:   c.exprBecause(e.To, c.w.Int, "in a for-loop stop index"),
	}
	name := ast.Name{Text: "_"}
	if v, ok := e.Var.(*ast.VarPattern); ok {
		name = v.Name
	} else if _, ok := e.Var.(*ast.AnyPattern); !ok {
		fail(e.Var.Location(), "Invalid for-loop index: only variables and \"_\" are allowed.")
	}
	mark := c.env.mark()
	result.Var = c.variable(name, c.w.Named(c.w.Int))
	result.Var.Value().Type.Level = types.Generic
	c.env.add(result.Var)
	result.Body = c.statement(e.Body)
	c.env.restore(mark)
	result.Node = c.expectType(e, c.w.Named(c.w.Unit), want)
	return result
}

// coerce checks (e : from :> to). from may be nil.
func (c *checker) coerce(e ast.Expr, from, to ast.Type, loc ast.Loc) (result typed.Expr) {
	var source *types.Type
	if from != nil {
		source = c.typ(from)
		result = c.argument(e, source)
	} else {
		result = c.infer(e)
		source = result.Base().Type
	}
	target := c.typ(to)
	if from == nil && c.coercesSelf(e, target, loc) {
		result.Base().Type = target
		return result
	}
	// Subtyping needs a known source. If it still has variables, do as OCaml does: unify it with a
	// type whose instances are all subtypes of the target.
	if from == nil && len(c.w.Variables(source)) > 0 && c.w.Unifiable(source, c.w.Enlarge(target)) {
		result.Base().Type = target
		return result
	}
	if from == nil && c.w.Expand(target).Kind == types.Object && len(c.w.Variables(source, target)) > 0 {
		how := phrasing{
			has:    "This expression cannot be coerced to type " + c.show(target) + "; it has type",
			wanted: "but is here used with type",
		}
		c.unify(e.Location(), how, source, c.w.Enlarge(target))
	} else if bad := c.w.Subtype(source, target); bad != nil {
		c.mismatch(loc, phrasing{has: "Type", wanted: "is not a subtype of"}, source, target, bad)
	}
	result.Base().Type = target
	return result
}
