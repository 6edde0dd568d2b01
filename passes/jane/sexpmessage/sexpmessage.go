// Package sexpmessage is the pass for messages that are S-expressions, as in ppx_sexp_message.
package sexpmessage

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/jane/internal/sexps"
)

// Pass expands [%message …] and [%lazy_message …], each also with .omit_nil.
var Pass = &mapper.Pass{
	Name:  "sexp_message",
	Doc:   `[%message "text" (x : t) ~name] is the S-expression (text (x …) (name …))`,
	Setup: here.Setup(rules),
}

// A form is one of the extensions.
type form struct {
	places        here.Places
	marks         *sexps.Marks
	lazy, omitNil bool
}

func rules(places here.Places) []mapper.Rule {
	shape, marks := mapper.Optional(mapper.Expr, nil), sexps.NewMarks("sexp_message")
	return []mapper.Rule{
		mapper.ExprExtension("message", shape, form{places: places, marks: marks}.expand),
		mapper.ExprExtension("lazy_message", shape, form{places: places, marks: marks, lazy: true}.expand),
		mapper.ExprExtension("@message.omit_nil", shape, form{places: places, marks: marks, omitNil: true}.expand),
		mapper.ExprExtension("@lazy_message.omit_nil", shape, form{places, marks, true, true}.expand),
	}
}

func (f form) expand(c *mapper.Context, payload ast.Expr) (ast.Expr, error) {
	message := join(c, f.parts(c, payload))
	if f.lazy {
		return c.Expr("lazy $1", message), nil
	}
	return message, nil
}

func (f form) parts(c *mapper.Context, payload ast.Expr) (parts []sexps.Part) {
	if payload == nil {
		return nil
	}
	for _, arg := range sexps.Arguments(payload) {
		tag := sexps.Tag(c, arg)
		if text, ok := ast.StringValue(arg.Value); ok && text == "" {
			continue
		}
		part := f.part(c.At(arg.Value), arg.Value)
		if tag != "" {
			part = part.Named(c, tag)
		}
		parts = append(parts, part)
	}
	return parts
}

func (f form) part(c *mapper.Context, e ast.Expr) sexps.Part {
	switch e := e.(type) {
	case *ast.Literal:
		return sexps.Part{Value: sexps.Constant(c, e)}
	case *ast.Constraint:
		return f.marks.Part(c, e, f.omitNil)
	}
	if here.Is(e) {
		return sexps.Part{Value: sexps.Atom(c, f.places.Text(c, e))}
	}
	return sexps.Part{Value: sexps.AtomOf(c, e)}
}

// join returns the list of the parts that are present, or the part itself if there is just one.
func join(c *mapper.Context, parts []sexps.Part) ast.Expr {
	if slices.ContainsFunc(parts, func(p sexps.Part) bool { return p.Presence != sexps.Always }) {
		unwrap := c.Helper("message", "function [x] -> x | l -> Sexplib0.Sexp.List l")
		return c.Expr("$1 $2", unwrap, sexps.Elements(c, parts, c.Expr("[]")))
	}
	if len(parts) == 1 {
		return parts[0].Value
	}
	return sexps.List(c, parts...)
}
