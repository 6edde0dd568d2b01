// Package sexpvalue is the pass that writes an S-expression as an OCaml value, as ppx_sexp_value does.
package sexpvalue

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/internal/quoted"
	"github.com/graft/graft/passes/jane/internal/sexps"
)

// Pass expands [%sexp e] and [%lazy_sexp e].
var Pass = &mapper.Pass{
	Name:  "sexp_value",
	Doc:   "[%sexp { a = 1; b = (x : t) }] is the S-expression that looks like its payload",
	Setup: here.Setup(rules),
}

type translator struct {
	places here.Places
	marks  *sexps.Marks
}

func rules(places here.Places) []mapper.Rule {
	t := translator{places, sexps.NewMarks("sexp_value")}
	return []mapper.Rule{
		mapper.ExprExtension("sexp", mapper.Expr, func(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
			return t.sexp(c, e), nil
		}),
		mapper.ExprExtension("lazy_sexp", mapper.Expr, func(c *mapper.Context, e ast.Expr) (ast.Expr, error) {
			return c.Expr("lazy $1", t.sexp(c, e)), nil
		}),
	}
}

// sexp translates an expression that cannot be left out.
func (t translator) sexp(c *mapper.Context, e ast.Expr) ast.Expr {
	part := t.part(c, e)
	if part.Presence != sexps.Always {
		c.Report(c.At(e).Errorf("Only an element of a list, a tuple or a record can be left out."))
	}
	return part.Value
}

func (t translator) part(c *mapper.Context, e ast.Expr) sexps.Part {
	part := t.translate(c.At(e), e)
	if len(e.Attributes()) == 0 {
		return part
	}
	return part.Then(func(sexp ast.Expr) ast.Expr { return ast.WithAttrs(sexp, e.Attributes()) })
}

func (t translator) translate(c *mapper.Context, e ast.Expr) sexps.Part {
	switch e := e.(type) {
	case *ast.Constraint:
		return t.marks.Part(c, e, false)
	case *ast.Literal:
		return sexps.Part{Value: sexps.Constant(c, e)}
	case *ast.Variant:
		return t.constructor(c, e.Tag, e.Arg)
	case *ast.Construct:
		switch {
		case e.Path.Is("()") || e.Path.Is("[]"):
			return sexps.Part{Value: sexps.List(c)}
		case e.Path.Is("::"):
			return sexps.Part{Value: t.list(c, e)}
		case e.Path.Prefix == nil:
			return t.constructor(c, e.Path.Name, e.Arg)
		}
	case *ast.Tuple:
		var parts []sexps.Part
		for _, p := range e.Parts {
			parts = append(parts, t.part(c, p.Value))
		}
		return sexps.Part{Value: sexps.List(c, parts...)}
	case *ast.Record:
		if e.Base == nil {
			var parts []sexps.Part
			for _, field := range e.Fields {
				parts = append(parts, t.part(c, field.Value).Named(c, field.Path.String()))
			}
			return sexps.Part{Value: sexps.List(c, parts...)}
		}
	case *ast.If:
		if e.Else != nil {
			return sexps.Part{Value: c.Expr("if $1 then $2 else $3", e.Cond, t.sexp(c, e.Then), t.sexp(c, e.Else))}
		}
	}
	var named *ast.Constraint
	switch {
	case mapper.Match(e, "~~ $1", &named):
		return t.marks.Part(c, named, false).Named(c, quoted.Expr(named.Value))
	case here.Is(e):
		return sexps.Part{Value: sexps.Atom(c, t.places.Text(c, e))}
	case isInterpolation(e):
		return sexps.Part{Value: sexps.AtomOf(c, e)}
	}
	c.Report(c.Errorf("[%%sexp] cannot tell the type of this expression.").
		Notef(ast.Loc{}, "Write (EXPRESSION : TYPE)."))
	return sexps.Part{Value: e}
}

// isInterpolation reports whether e is [%string …], or what an earlier pass has made of that.
func isInterpolation(e ast.Expr) bool {
	if call, ok := e.(*ast.Apply); ok {
		fn, ok := call.Fn.(*ast.Ident)
		return ok && fn.Path.Name == "concat" && fn.Loc == fn.Loc.Ghost()
	}
	ext := mapper.ExtensionOf(e)
	return ext != nil && ext.Name.Text == "string"
}

func (t translator) constructor(c *mapper.Context, name string, arg ast.Expr) sexps.Part {
	if arg == nil {
		return sexps.Part{Value: sexps.Atom(c, name)}
	}
	return t.part(c, arg).Named(c, name)
}

// list translates a :: b :: tail. If the tail's S-expression is a list, its elements follow.
func (t translator) list(c *mapper.Context, e ast.Expr) ast.Expr {
	var (
		parts      []sexps.Part
		head, tail ast.Expr
	)
	for mapper.Match(e, "$1 :: $2", &head, &tail) {
		parts = append(parts, t.part(c, head))
		e = tail
	}
	if parts == nil {
		c.Report(c.Errorf("The constructor :: takes an element and a list."))
		return e
	}
	if mapper.Match(e, "[]") {
		return sexps.List(c, parts...)
	}
	elements := c.Helper("elements", "function Sexplib0.Sexp.List l -> l | Sexplib0.Sexp.Atom _ as x -> [x]")
	return c.Expr("Sexplib0.Sexp.List $1", sexps.Elements(c, parts, c.Expr("$1 $2", elements, t.sexp(c, e))))
}
