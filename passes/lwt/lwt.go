// Package lwt is the pass for Lwt's syntax, as in lwt_ppx:
//
//	let%lwt line = Lwt_io.read_line input in Lwt_io.printl line
package lwt

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands %lwt on let, match, try, if, for, while, assert and ";", and [%finally].
var Pass = &mapper.Pass{
	Name:  "lwt",
	Doc:   "let%lwt, match%lwt, try%lwt and their kin wait for promises of Lwt",
	Setup: setup,
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	trace := flags.Bool("lwt-trace", false, "tell Lwt's runtime events where each wait is; needs Lwt 6")
	for _, name := range []string{"no-sequence", "no-strict-sequence"} {
		flags.Bool(name, false, "has no effect, as in lwt_ppx")
	}
	return func(*mapper.Context) []mapper.Rule {
		l := &library{trace: *trace}
		return []mapper.Rule{
			mapper.ExprExtension("lwt", mapper.Expr, l.expand),
			mapper.ItemExtension("lwt", mapper.Items, atTopLevel),
			mapper.Traverse(l.finalizers, finallyName),
		}
	}
}

func (l *library) expand(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	out, err := l.translate(c, e)
	if err != nil {
		return nil, err
	}
	return withAttributesOf(e, out), nil
}

func withAttributesOf(source ast.Node, e ast.Expr) ast.Expr {
	if len(source.Attributes()) == 0 {
		return e
	}
	return ast.WithAttrs(e, slices.Concat(e.Attributes(), source.Attributes()))
}

func (l *library) translate(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
	switch e := e.(type) {
	case *ast.Let:
		return l.let(c, e)
	case *ast.Sequence:
		return l.bind(c, e.First, c.Expr("fun $1 -> $2", c.At(e.First).Pattern("()"), e.Rest)), nil
	case *ast.If:
		otherwise := e.Else
		if otherwise == nil {
			otherwise = c.Expr("Lwt.return_unit")
		}
		return l.bind(c, e.Cond, c.Expr("function true -> $1 | false -> $2", e.Then, otherwise)), nil
	case *ast.Match:
		values, exceptions := splitCases(e.Cases)
		if len(values) == 0 {
			return nil, c.Errorf("match%%lwt needs a case that is not for an exception. Use try%%lwt.")
		}
		return l.tryBind(c, e.Value, values, exceptions), nil
	case *ast.Try:
		return l.catch(c, e.Body, e.Cases), nil
	case *ast.Assert:
		return c.Expr("Lwt.return $1", ast.WithAttrs(e, nil)), nil
	case *ast.While:
		return l.span(c, c.Expr("let rec loop () = if $1 then Lwt.bind $2 loop else Lwt.return_unit in loop ()",
			e.Cond, e.Body)), nil
	case *ast.For:
		return l.span(c, forLoop(c, e)), nil
	}
	return nil, c.Errorf("%%lwt goes with let, match, try, if, for, while, assert or a semicolon.")
}

// let starts all the promises, from the first to the last, and then waits for each in turn.
func (l *library) let(c *mapper.Context, e *ast.Let) (ast.Expr, error) {
	if e.Rec {
		return nil, c.Errorf("let%%lwt cannot be recursive.")
	}
	result := e.Body
	started := make([]*ast.Binding, len(e.Bindings))
	for i, b := range slices.Backward(e.Bindings) {
		pattern, err := parameter(c.At(b), b)
		if err != nil {
			return nil, err
		}
		at := c.At(b.Value)
		promise := at.Fresh("promise")
		// The binding's attributes, such as [@warning], hold for its value and for its pattern.
		started[i] = ast.WithAttrs(at.Binding("$1 = $2", promise, b.Value), b.Attrs)
		result = withAttributesOf(b, l.wait(c, at.Expr("$1", promise), c.Expr("fun $1 -> $2", pattern, result)))
	}
	return c.Expr("let $1... in $2", started, result), nil
}

// parameter returns the left side of b as the parameter of a function.
func parameter(c *mapper.Context, b *ast.Binding) (ast.Pattern, error) {
	a := b.Annotation
	if a == nil {
		return b.Pattern, nil
	}
	if _, polymorphic := a.Type.(*ast.PolyType); polymorphic || a.Coerce || len(a.Vars) > 0 {
		return nil, c.Errorf("This binding becomes a function's parameter, so it cannot be polymorphic or coerced.")
	}
	return c.Pattern("($1 : $2)", b.Pattern, a.Type), nil
}

// forLoop evaluates the last value before the first, as lwt_ppx does.
func forLoop(c *mapper.Context, e *ast.For) ast.Expr {
	beyond, next := c.Expr("( > )"), c.Expr("succ")
	if e.Down {
		beyond, next = c.Expr("( < )"), c.Expr("pred")
	}
	index := c.Fresh("index")
	return c.Expr(`
		let last : int = $2 in
		let first : int = $1 in
		let rec loop $3 = Lwt.bind $4 (fun () -> if $3 = last then Lwt.return_unit else loop ($5 $3)) in
		if $6 first last then Lwt.return_unit else loop first`,
		e.From, e.To, index, loopBody(c, e, index), next, beyond)
}

// loopBody returns the body of e, in which its variable is index and need not be used.
func loopBody(c *mapper.Context, e *ast.For, index ast.Name) ast.Expr {
	if v, ok := e.Var.(*ast.VarPattern); ok {
		return c.Expr("let $1 = $2 in let _ = $3 in $4", v, index, c.Name(v.Name.Text), e.Body)
	}
	return c.Expr("let $1 = $2 in $3", e.Var, index, e.Body)
}

// atTopLevel expands let%lwt p = e among the items of a module.
func atTopLevel(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
	var let *ast.ValueItem
	if len(items) == 1 {
		let, _ = items[0].(*ast.ValueItem)
	}
	if let == nil || let.Rec || len(let.Bindings) != 1 {
		return nil, c.Errorf("At the top level, %%lwt goes only with a single let.")
	}
	c.Warn("let%lwt should not be used at the top level. Write let x = Lwt_main.run e.")
	binding := ast.Clone(let.Bindings[0])
	binding.Value = c.Expr("Lwt_main.run $1", binding.Value)
	return []ast.Item{&ast.ValueItem{Loc: let.Loc, Bindings: []*ast.Binding{binding}}}, nil
}

const finallyName = "lwt.finally"

// finalizer returns the extension that e is, if that is [%finally …].
func finalizer(e ast.Expr) *ast.Extension {
	if ext := mapper.ExtensionOf(e); ext != nil && (ext.Name.Text == finallyName || ext.Name.Text == "finally") {
		return ext
	}
	return nil
}

// finalizers returns the mapper for (e) [%finally f], which OCaml reads as a call of e.
func (l *library) finalizers(c *mapper.Context) *mapper.Mapper {
	if !c.Mentions(finallyName) {
		return nil
	}
	return &mapper.Mapper{OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
		if finalizer(e) != nil {
			c.Report(c.At(e).Errorf("[%%finally] must follow one expression in parentheses: (f x) [%%finally g ()]."))
			return c.Expr("assert false")
		}
		call, ok := e.(*ast.Apply)
		if !ok || len(call.Args) != 1 || finalizer(call.Args[0].Value) == nil {
			return m.DefaultExpr(e)
		}
		ext := finalizer(call.Args[0].Value)
		cleanUp, err := mapper.Expr.Decode(ext.Name, ext.Payload)
		if err != nil {
			c.Report(err)
			return m.Expr(call.Fn)
		}
		return withAttributesOf(e, l.finalize(c.At(e), m.Expr(call.Fn), m.Expr(cleanUp)))
	}}
}
