package mapper

import (
	"github.com/graft/graft/ast"
)

// A Shape says what a payload must look like, and decodes it to a T.
type Shape[T any] struct {
	want    string // as in "expected a string literal"
	example string // what would follow the name; may be empty
	payload func(ast.Payload) (T, bool)
	expr    func(ast.Expr) (T, bool) // nil unless the payload is one expression
	shared  bool                     // see Shared
}

// NewShape returns the shape of a payload that is one expression. Want completes
// the sentence "… takes …", and decode reports whether the expression fits.
func NewShape[T any](want string, decode func(ast.Expr) (T, bool)) Shape[T] {
	return Shape[T]{want: want, expr: decode}
}

// The basic shapes.
var (
	// Empty is no payload: [%x].
	Empty = Shape[struct{}]{want: "no payload", payload: decodeEmpty}
	// String is a string literal: [%x "s"] or {%x|s|}.
	String = Shape[string]{want: "a string literal", example: ` "…"`, expr: ast.StringValue}
	// StringLiteral is like [String], but keeps the delimiter and the place of the text.
	StringLiteral = Shape[ast.Constant]{want: "a string literal", example: ` "…"`, expr: decodeStringLiteral}
	// Int is an integer literal: [%x 1].
	Int = Shape[int]{want: "an integer literal", example: " 1", expr: ast.IntValue}
	// Bool is true or false: [%x true].
	Bool = Shape[bool]{want: "true or false", expr: decodeBool}
	// Ident is the name of a value, a constructor or a module: [%x M.f].
	Ident = Shape[ast.Path]{want: "a name", expr: decodeIdent}
	// Expr is any expression: [%x e].
	Expr = Shape[ast.Expr]{want: "an expression", expr: decodeExpr}
	// Type is a type: [%x: t].
	Type = Shape[ast.Type]{want: "a type", example: ": TYPE", payload: decodeType}
	// Pattern is a pattern with no guard: [%x? p].
	Pattern = Shape[ast.Pattern]{want: "a pattern", example: "? PATTERN", payload: decodePattern}
	// Items is a structure: [%%x let a = 1], or let%x a = 1.
	Items = Shape[[]ast.Item]{want: "definitions", payload: decodeItems}
	// SigItems is a signature: [%%x: val a : t], or val%x a : t.
	SigItems = Shape[[]ast.SigItem]{want: "a signature", example: ": val …", payload: decodeSigItems}
	// Raw is any payload.
	Raw = Shape[ast.Payload]{want: "any payload", payload: decodeRaw}
)

// ListOf is the shape of elements written as a list, as a tuple or alone:
// [%x [a; b]], [%x a, b] or [%x a].
func ListOf[T any](elem Shape[T]) Shape[[]T] {
	return NewShape("a list, each element of which is "+elem.want, func(e ast.Expr) ([]T, bool) {
		elems, ok := ast.ListElems(e)
		if !ok {
			elems = ast.TupleValues(e)
		}
		values := make([]T, len(elems))
		for i, e := range elems {
			values[i], ok = elem.decodeExpr(e)
			if !ok {
				return nil, false
			}
		}
		return values, true
	})
}

// A Pair is what [PairOf] decodes.
type Pair[A, B any] struct {
	First  A
	Second B
}

// PairOf is the shape of two things with a comma between them: [%x a, b].
func PairOf[A, B any](first Shape[A], second Shape[B]) Shape[Pair[A, B]] {
	return NewShape(first.want+", a comma and "+second.want, func(e ast.Expr) (p Pair[A, B], ok bool) {
		parts := ast.TupleValues(e)
		if len(parts) != 2 {
			return p, false
		}
		p.First, ok = first.decodeExpr(parts[0])
		if ok {
			p.Second, ok = second.decodeExpr(parts[1])
		}
		return p, ok
	})
}

// Optional is the shape of a payload that may be left out, and then means absent.
func Optional[T any](shape Shape[T], absent T) Shape[T] {
	decode := func(p ast.Payload) (T, bool) {
		if _, empty := decodeEmpty(p); empty {
			return absent, true
		}
		return shape.decodePayload(p)
	}
	return Shape[T]{want: shape.want + " or nothing", example: shape.example, expr: shape.expr, payload: decode}
}

// Shared is for the name of an extension that another pass also uses. A payload
// of any other shape is then left for that pass, where it would have been an error.
func Shared[T any](shape Shape[T]) Shape[T] {
	shape.shared = true
	return shape
}

// claims reports whether p is for the rule that has this shape.
func (s Shape[T]) claims(p ast.Payload) bool {
	if !s.shared {
		return true
	}
	_, ok := s.decodePayload(p)
	return ok
}

// Decode decodes the payload of the extension or attribute called name. Rules do
// this themselves; it is for a raw [Mapper].
func (s Shape[T]) Decode(name ast.Name, p ast.Payload) (T, error) {
	value, ok := s.decodePayload(p)
	if ok {
		return value, nil
	}
	if inner := Errors(p); inner != nil {
		return value, inner // an earlier pass failed here, so its error is the one to report
	}
	loc := name.Loc
	if e := ast.PayloadExpr(p); e != nil && !e.Location().IsNone() {
		loc = e.Location()
	}
	d := ast.Errorf(loc, "'%s' takes %s, but was given %s.", name.Text, s.want, describePayload(p))
	if s.example != "" {
		d = d.Notef(nowhere, "Write %s%s", name.Text, s.example)
	}
	return value, d
}

func (s Shape[T]) decodePayload(p ast.Payload) (value T, ok bool) {
	if s.payload != nil {
		return s.payload(p)
	}
	if e := ast.PayloadExpr(p); e != nil {
		return s.expr(e)
	}
	return value, false
}

func (s Shape[T]) decodeExpr(e ast.Expr) (T, bool) {
	if s.expr != nil {
		return s.expr(e)
	}
	return s.payload(ast.NewPayload(e))
}

func describePayload(p ast.Payload) string {
	switch p := p.(type) {
	case *ast.SigPayload:
		return "a signature"
	case *ast.TypePayload:
		return "a type"
	case *ast.PatternPayload:
		return "a pattern"
	case *ast.ItemsPayload:
		if len(p.Items) == 0 {
			return "nothing"
		}
	}
	switch e := ast.PayloadExpr(p).(type) {
	case nil:
		return "definitions"
	case *ast.Literal:
		return [...]string{"an integer", "a character", "a string", "a float"}[e.Value.Kind]
	case *ast.Ident:
		return "the name " + e.Path.String()
	case *ast.Tuple:
		return "a tuple"
	}
	return "an expression"
}

func decodeEmpty(p ast.Payload) (struct{}, bool) {
	items, ok := decodeItems(p)
	return struct{}{}, ok && len(items) == 0
}

func decodeStringLiteral(e ast.Expr) (ast.Constant, bool) {
	if _, ok := ast.StringValue(e); ok {
		return e.(*ast.Literal).Value, true
	}
	return ast.Constant{}, false
}

func decodeBool(e ast.Expr) (value, ok bool) {
	c, ok := e.(*ast.Construct)
	value = ok && c.Path.Is("true")
	return value, value || ok && c.Path.Is("false")
}

func decodeIdent(e ast.Expr) (ast.Path, bool) {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Path, true
	case *ast.Construct:
		return e.Path, e.Arg == nil
	}
	return ast.Path{}, false
}

func decodeExpr(e ast.Expr) (ast.Expr, bool) { return e, true }

func decodeType(p ast.Payload) (ast.Type, bool) {
	if p, ok := p.(*ast.TypePayload); ok {
		return p.Type, true
	}
	return nil, false
}

func decodePattern(p ast.Payload) (ast.Pattern, bool) {
	if p, ok := p.(*ast.PatternPayload); ok && p.Guard == nil {
		return p.Pattern, true
	}
	return nil, false
}

func decodeItems(p ast.Payload) ([]ast.Item, bool) {
	if p, ok := p.(*ast.ItemsPayload); ok {
		return p.Items, true
	}
	return nil, false
}

func decodeSigItems(p ast.Payload) ([]ast.SigItem, bool) {
	if p, ok := p.(*ast.SigPayload); ok {
		return p.SigItems, true
	}
	return nil, false
}

func decodeRaw(p ast.Payload) (ast.Payload, bool) { return p, true }
