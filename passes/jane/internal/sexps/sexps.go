// Package sexps builds the S-expressions that users write as OCaml expressions, in which
// some elements are left out at run time.
package sexps

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/internal/quoted"
	"github.com/graft/graft/passes/jane/sexpconv"
)

// A Presence tells when a [Part] is in its list.
type Presence uint8

// The kinds of presence.
const (
	Always    Presence = iota
	IfSome             // the value is an option, and None is left out
	UnlessNil          // the value is an S-expression, and () is left out
)

// A Part is an element of a list.
type Part struct {
	Presence Presence
	Value    ast.Expr
	finish   func(ast.Expr) ast.Expr // makes the element of a value that is present; may be nil
}

// Then returns the part whose element is what f makes of p's.
func (p Part) Then(f func(ast.Expr) ast.Expr) Part {
	if p.Presence == Always {
		return Part{Value: f(p.Value)}
	}
	return Part{p.Presence, p.Value, func(e ast.Expr) ast.Expr { return f(p.element(e)) }}
}

func (p Part) element(value ast.Expr) ast.Expr {
	if p.finish == nil {
		return value
	}
	return p.finish(value)
}

// Named returns the part (name p).
func (p Part) Named(c *mapper.Context, name string) Part {
	return p.Then(func(e ast.Expr) ast.Expr {
		pair := c.Helper("named", "fun name x -> Sexplib0.Sexp.List [Sexplib0.Sexp.Atom name; x]")
		return c.Expr("$1 $2 $3", pair, name, e)
	})
}

// Atom returns the atom that holds text.
func Atom(c *mapper.Context, text string) ast.Expr { return AtomOf(c, c.Expr("$1", text)) }

// AtomOf returns the atom that holds the value of e, which is a string.
func AtomOf(c *mapper.Context, e ast.Expr) ast.Expr { return c.Expr("Sexplib0.Sexp.Atom $1", e) }

// Elements returns the OCaml list of the parts that are present, followed by the list tail.
func Elements(c *mapper.Context, parts []Part, tail ast.Expr) ast.Expr {
	for _, p := range slices.Backward(parts) {
		if p.Presence == Always {
			tail = c.Expr("$1 :: $2", p.Value, tail)
			continue
		}
		// The tail is matched too, so that its code is not written twice.
		x := c.Fresh("x")
		element := p.element(c.Expr("$1", x))
		if p.Presence == IfSome {
			tail = c.Expr("match $1, $2 with None, rest -> rest | Some $3, rest -> $4 :: rest",
				p.Value, tail, x, element)
		} else {
			tail = c.Expr("match $1, $2 with Sexplib0.Sexp.List [], rest -> rest | $3, rest -> $4 :: rest",
				p.Value, tail, x, element)
		}
	}
	return tail
}

// List returns the S-expression that lists the parts.
func List(c *mapper.Context, parts ...Part) ast.Expr {
	return c.Expr("Sexplib0.Sexp.List $1", Elements(c, parts, c.Expr("[]")))
}

// Constant returns the S-expression of a literal.
func Constant(c *mapper.Context, literal *ast.Literal) ast.Expr {
	switch literal.Value.Kind {
	case ast.IntConstant:
		return c.Expr("Sexplib0.Sexp_conv.sexp_of_int $1", literal)
	case ast.CharConstant:
		return c.Expr("Sexplib0.Sexp_conv.sexp_of_char $1", literal)
	case ast.FloatConstant:
		return c.Expr("Sexplib0.Sexp_conv.sexp_of_float $1", literal)
	}
	return AtomOf(c, literal)
}

// Of returns the S-expression of a value of type t.
func Of(c *mapper.Context, t ast.Type, value ast.Expr) ast.Expr {
	return c.Expr("$1 $2", sexpconv.SexpOf(c.At(t), t), value)
}

// Marks are a pass's attributes for a type whose value may be left out.
type Marks struct{ Option, OmitNil mapper.Attribute[struct{}] }

// NewMarks returns [@sexp.option] and [@sexp.omit_nil], with the pass's name before them.
func NewMarks(pass string) *Marks {
	return &Marks{
		Option:  mapper.Attribute[struct{}]{Name: pass + ".sexp.option", Shape: mapper.Empty},
		OmitNil: mapper.Attribute[struct{}]{Name: pass + ".sexp.omit_nil", Shape: mapper.Empty},
	}
}

// Part returns the part for (value : type). With omitNil, the type is taken to have both marks.
func (m *Marks) Part(c *mapper.Context, e *ast.Constraint, omitNil bool) Part {
	var inner ast.Type
	isOption := mapper.Match(e.Type, "$1 option", &inner)
	marked := m.Option.Has(c, e.Type)
	if marked && !isOption {
		c.Report(c.At(e.Type).Errorf("[@sexp.option] needs a type of the form t option."))
	}
	if isOption && (marked || omitNil) {
		return Part{IfSome, e.Value, func(x ast.Expr) ast.Expr { return Of(c, inner, x) }}
	}
	if m.OmitNil.Has(c, e.Type) || omitNil {
		return Part{Presence: UnlessNil, Value: Of(c, e.Type, e.Value)}
	}
	return Part{Value: Of(c, e.Type, e.Value)}
}

// Arguments returns the function and the arguments of e as one list, or e alone if it is no call.
func Arguments(e ast.Expr) []*ast.Arg {
	if call, ok := e.(*ast.Apply); ok {
		return append([]*ast.Arg{{Value: call.Fn}}, call.Args...)
	}
	return []*ast.Arg{{Value: e}}
}

// Tag returns the name under which a message shows an argument, or "" if it has none.
func Tag(c *mapper.Context, arg *ast.Arg) string {
	switch constraint, isConstraint := arg.Value.(*ast.Constraint); {
	case arg.Label.Kind == ast.Optional:
		c.Report(c.At(arg.Value).Errorf("A message takes no optional argument: write ~%s.", arg.Label.Name))
	case arg.Label.Kind == ast.NoLabel && isConstraint:
		return quoted.Expr(constraint.Value)
	case arg.Label.Name != "_":
		return arg.Label.Name
	}
	return ""
}
