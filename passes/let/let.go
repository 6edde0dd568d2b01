// Package let is the pass for monadic and applicative syntax, as in ppx_let.
package let

import (
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands %bind and %map on let, match, function, if, while and for.
var Pass = &mapper.Pass{
	Name:  "let",
	Doc:   "let%bind, let%map, match%bind, if%bind and their kin call the module Let_syntax",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule { return rules },
}

// A form is one of the extensions: bind, mapn, bindl_open and so on.
type form struct {
	op    string // "bind" or "map"
	local bool   // the function makes no tail call, as one on local values must not
	nary  bool   // several bindings call map2, map3… instead of both
	open  bool   // right-hand sides see Let_syntax.Open_on_rhs
}

func rules(c *mapper.Context) (list []mapper.Rule) {
	c.Checkpoint(nil)
	shape := mapper.Shared(mapper.Expr) // [%map: t] is a deriver's
	for _, op := range []string{"bind", "map"} {
		for _, f := range []form{{}, {nary: true}, {open: true}, {nary: true, open: true}} {
			for _, local := range []bool{false, true} {
				f.op = op
				f.local = local
				list = append(list, mapper.ExprExtension(f.String()+".*", shape, f.expand))
			}
		}
	}
	return list
}

// String returns the name of the extension.
func (f form) String() string {
	name := f.op
	if f.local {
		name += "l"
	}
	if f.nary {
		name += "n"
	}
	if f.open {
		name += "_open"
	}
	return name
}

func (f form) expand(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	out, err := f.translate(c, e)
	if err == nil && len(e.Attributes()) > 0 {
		out = ast.WithAttrs(out, e.Attributes())
	}
	return out, err
}

func (f form) translate(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	switch e := e.(type) {
	case *ast.Let:
		return f.let(c, e)
	case *ast.Match:
		return f.match(c, e.Value, e.Cases...), nil
	case *ast.Function:
		if len(e.Params) == 0 {
			value := c.Fresh("value")
			return c.Expr("fun $1 -> $2", value, f.match(c, c.Expr("$1", value), e.Cases.Cases...)), nil
		}
	case *ast.If:
		if e.Else == nil {
			return nil, c.Errorf("if%%%s needs an else branch.", f)
		}
		return f.branch(c, e.Cond, e.Then, e.Else), nil
	case *ast.While, *ast.For:
		if f.op != "bind" || f.nary {
			return nil, c.Errorf("A loop cannot have %%%s: use %%bind.", f)
		}
		return f.loop(c, e), nil
	}
	return nil, c.Errorf("%%%s goes with let, match, function, if, while or for.", f)
}

// member returns the path of something in the Let_syntax that the extension means.
func member(c *mapper.Context, name string) ast.Path {
	if module, ok := c.ExtensionModule(); ok {
		return module.Dot("Let_syntax").Dot("Let_syntax").Dot(name)
	}
	return ast.NewPath(ast.Loc{}, "Let_syntax", name)
}

// opened returns a right-hand side in the scope that it is to have.
func (f form) opened(c *mapper.Context, e ast.Expr) ast.Expr {
	if !f.open {
		return e
	}
	open := c.At(e).Expr("let open! $1 in $2", member(c, "Open_on_rhs"), e).(*ast.Open)
	mayBeUnused := ast.NewAttribute(open.Loc, "ocaml.warning", ast.NewString(open.Loc, "-66"))
	return ast.WithAttrs(open, []*ast.Attribute{mayBeUnused})
}

// result returns the body of the function that is passed as ~f.
func (f form) result(c *mapper.Context, body ast.Expr) ast.Expr {
	if !f.local {
		return body
	}
	return c.Expr("let result = $1 in result", body)
}

func (f form) match(c *mapper.Context, value ast.Expr, cases ...*ast.Case) ast.Expr {
	if f.local {
		x := c.Fresh("value")
		body := f.result(c, c.Expr("match $1 with $2...", x, cases))
		return c.Expr("$1 $2 ~f:(fun $3 -> $4)", member(c, f.op), f.opened(c, value), x, body)
	}
	return c.Expr("$1 $2 ~f:(function $3...)", member(c, f.op), f.opened(c, value), cases)
}

func (f form) branch(c *mapper.Context, cond, yes, no ast.Expr) ast.Expr {
	return f.match(c, cond, c.Case("true -> $1", yes), c.Case("false -> $1", no))
}

// loop translates a while or a for.
func (f form) loop(c *mapper.Context, e ast.Expr) ast.Expr {
	bind, done := member(c, "bind"), c.Expr("$1 ()", member(c, "return"))
	if e, ok := e.(*ast.While); ok {
		again := c.Fresh("loop")
		step := c.Expr("$1 $2 ~f:$3", bind, e.Body, again)
		return c.Expr("let rec $1 () = $2 in $1 ()", again, f.result(c, f.branch(c, e.Cond, step, done)))
	}
	loop := e.(*ast.For)
	beyond, next := c.Expr("( > )"), c.Expr("succ")
	if loop.Down {
		beyond, next = c.Expr("( < )"), c.Expr("pred")
	}
	return c.Expr(`
		let first : int = $1 in
		let last : int = $2 in
		let rec loop i = $3 (let $4 = i in $5) ~f:(fun () -> if i = last then $6 else loop ($7 i)) in
		if $8 first last then $6 else loop first`,
		loop.From, loop.To, bind, loop.Var, loop.Body, done, next, beyond)
}

func (f form) let(c *mapper.Context, e *ast.Let) (ast.Expr, error) {
	if e.Rec {
		return nil, c.Errorf("let%%%s cannot be recursive.", f)
	}
	var (
		patterns    []ast.Pattern
		values      []ast.Expr
		temporaries []*ast.Binding // keep several right-hand sides in the order of a plain let
	)
	for _, b := range e.Bindings {
		pattern, value, err := sides(c.At(b), b)
		if err != nil {
			return nil, err
		}
		value = f.opened(c, value)
		if len(e.Bindings) > 1 {
			at := c.At(value)
			name := at.Fresh("bound")
			temporaries = append(temporaries, at.Binding("$1 = $2", name, value))
			value = at.Expr("$1", name)
		}
		patterns, values = append(patterns, pattern), append(values, value)
	}
	op := f.op
	if f.nary && len(values) > 1 {
		op += strconv.Itoa(len(values))
	} else {
		patterns, values = paired(c, patterns, values)
	}
	call := c.Expr("$1 $2... ~f:(fun $3... -> $4)", member(c, op), values, patterns, f.result(c, e.Body))
	return c.Expr("let $1... in $2", temporaries, call), nil
}

// paired makes one binding of several: (p, (q, r)) = both a (both b c).
func paired(c *mapper.Context, patterns []ast.Pattern, values []ast.Expr) ([]ast.Pattern, []ast.Expr) {
	last := len(values) - 1
	pattern, value := patterns[last], values[last]
	for i, v := range slices.Backward(values[:last]) {
		pattern = c.Pattern("$1, $2", patterns[i], pattern)
		value = c.At(v).Expr("$1 $2 $3", member(c, "both"), v, value)
	}
	return []ast.Pattern{pattern}, []ast.Expr{value}
}

// sides returns the two sides of b, with its type on one of them. As in ppx_let,
// the type in x : t = e is that of e, but after any other pattern it is the pattern's.
func sides(c *mapper.Context, b *ast.Binding) (ast.Pattern, ast.Expr, error) {
	_, isVariable := b.Pattern.(*ast.VarPattern)
	switch a := b.Annotation; {
	case a == nil:
		return b.Pattern, b.Value, nil
	case a.Coerce:
		coerced := &ast.Coerce{Meta: ast.Meta{Loc: c.Loc.Ghost()}, Value: b.Value, From: a.From, Type: a.Type}
		return b.Pattern, coerced, nil
	case len(a.Vars) > 0 || isPolymorphic(a.Type):
		return nil, nil, c.Errorf("This binding becomes a function's parameter, so its type cannot be polymorphic.")
	case isVariable:
		return b.Pattern, c.Expr("($1 : $2)", b.Value, a.Type), nil
	default:
		return c.Pattern("($1 : $2)", b.Pattern, a.Type), b.Value, nil
	}
}

func isPolymorphic(t ast.Type) bool {
	_, ok := t.(*ast.PolyType)
	return ok
}
