package ast

import (
	"slices"
	"strconv"
	"strings"
)

// NewString returns the string literal that holds s.
func NewString(loc Loc, s string) *Literal {
	return &Literal{Meta{Loc: loc}, Constant{Kind: StringConstant, Text: s, Loc: loc, TextLoc: loc}}
}

// NewInt returns the integer literal for n.
func NewInt(loc Loc, n int) *Literal {
	return &Literal{Meta{Loc: loc}, Constant{Kind: IntConstant, Text: strconv.Itoa(n), Loc: loc}}
}

// NewIdent returns the value named first.rest[0].….
func NewIdent(loc Loc, first string, rest ...string) *Ident {
	return &Ident{Meta{Loc: loc}, NewPath(loc, first, rest...)}
}

// NewConstruct applies an unqualified constructor to arg, which may be nil.
func NewConstruct(loc Loc, name string, arg Expr) *Construct {
	return &Construct{Meta{Loc: loc}, Path{Loc: loc, Name: name}, arg}
}

// NewTuple returns the tuple of values: () if there are none, and the value
// itself if there is one.
func NewTuple(loc Loc, values ...Expr) Expr {
	switch len(values) {
	case 0:
		return NewConstruct(loc, "()", nil)
	case 1:
		return values[0]
	}
	parts := make([]*Part, len(values))
	for i, v := range values {
		parts[i] = &Part{Value: v}
	}
	return &Tuple{Meta{Loc: loc}, parts}
}

// NewList returns the list [elems[0]; …].
func NewList(loc Loc, elems ...Expr) Expr {
	list := NewConstruct(loc, "[]", nil)
	for _, e := range slices.Backward(elems) {
		list = NewConstruct(loc, "::", NewTuple(loc, e, list))
	}
	return list
}

// NewAttribute returns [@name payload], or [@name] if payload is nil.
func NewAttribute(loc Loc, name string, payload Expr) *Attribute {
	return &Attribute{loc, Name{name, loc}, NewPayload(payload)}
}

// NewPayload returns the payload that holds e, or the empty one if e is nil.
func NewPayload(e Expr) *ItemsPayload {
	if e == nil {
		return &ItemsPayload{}
	}
	return &ItemsPayload{[]Item{&EvalItem{Meta{Loc: e.Location()}, e}}}
}

// PayloadExpr returns the expression that p consists of, or nil if it is anything else.
func PayloadExpr(p Payload) Expr {
	if p, ok := p.(*ItemsPayload); ok && len(p.Items) == 1 {
		if item, ok := p.Items[0].(*EvalItem); ok {
			return item.Value
		}
	}
	return nil
}

// StringValue returns the contents of e if it is a string literal.
func StringValue(e Expr) (string, bool) {
	if lit, ok := e.(*Literal); ok && lit.Value.Kind == StringConstant {
		return lit.Value.Text, true
	}
	return "", false
}

// IntValue returns the value of e if it is a literal of type int that fits in one.
func IntValue(e Expr) (int, bool) {
	lit, ok := e.(*Literal)
	if !ok || lit.Value.Kind != IntConstant || lit.Value.Suffix != 0 {
		return 0, false
	}
	text, base := strings.ReplaceAll(lit.Value.Text, "_", ""), 10
	if strings.ContainsAny(text, "xXoObB") {
		base = 0 // Go knows these prefixes, but would take a bare leading zero for octal
	}
	n, err := strconv.ParseInt(text, base, 63)
	return int(n), err == nil
}

// ListElems returns the elements of e if it is a list literal.
func ListElems(e Expr) (elems []Expr, ok bool) {
	for {
		c, ok := e.(*Construct)
		if ok && c.Path.Is("[]") && c.Arg == nil {
			return elems, true
		}
		if !ok || !c.Path.Is("::") {
			return nil, false
		}
		pair, ok := c.Arg.(*Tuple)
		if !ok || len(pair.Parts) != 2 {
			return nil, false
		}
		elems, e = append(elems, pair.Parts[0].Value), pair.Parts[1].Value
	}
}

// TupleValues returns the parts of e if it is a tuple, and else e alone.
func TupleValues(e Expr) []Expr {
	t, ok := e.(*Tuple)
	if !ok {
		return []Expr{e}
	}
	values := make([]Expr, len(t.Parts))
	for i, p := range t.Parts {
		values[i] = p.Value
	}
	return values
}

// FindAttribute returns the first of n's attributes that has the name, or nil.
func FindAttribute(n Node, name string) *Attribute {
	for _, a := range n.Attributes() {
		if a.Name.Text == name {
			return a
		}
	}
	return nil
}
