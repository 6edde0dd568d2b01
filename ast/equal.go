package ast

import (
	"fmt"
	"reflect"
	"slices"
)

// Equal reports whether two trees agree in every field, locations included.
func Equal(a, b Node) bool { return a.equal(b, &comparer{locations: true}) }

// Same reports whether two trees agree in all but their locations.
func Same(a, b Node) bool { return a.equal(b, &comparer{}) }

// Diff describes the first difference between two trees, or returns "" if there
// is none. It compares as [Equal] does if locations is set, else as [Same] does.
func Diff(a, b Node, locations bool) string {
	c := comparer{locations: locations}
	if a.equal(b, &c) {
		return ""
	}
	if c.field == "" {
		return fmt.Sprintf("%s: %T against %T", c.near, c.a, c.b)
	}
	field := func(n Node) string { return describe(reflect.ValueOf(n).Elem().FieldByName(c.field).Interface()) }
	return fmt.Sprintf("%s: %T.%s is %s against %s", c.near, c.a, c.field, field(c.a), field(c.b))
}

// describe spells out the value of a field, but not the nodes in it.
func describe(value any) string {
	switch v := value.(type) {
	case Loc:
		return fmt.Sprintf("%v+%d..%v+%d ghost=%t",
			*v.Start().Line(), v.Start().Column(), *v.End().Line(), v.End().Column(), v.IsGhost())
	case Meta:
		s := fmt.Sprintf("{%s, %d attributes", describe(v.Loc), len(v.Attrs))
		for stack := v.Stack; stack != nil; stack = stack.Next {
			s += ", once " + describe(stack.Loc)
		}
		return s + "}"
	case Name:
		return fmt.Sprintf("%q at %s", v.Text, describe(v.Loc))
	case Path:
		return fmt.Sprintf("%q at %s", v.String(), describe(v.Loc))
	case Constant:
		return fmt.Sprintf("{kind %d, %q, suffix %q, quoted %t %q, at %s, text at %s}",
			v.Kind, v.Text, v.Suffix, v.Quoted, v.Delim, describe(v.Loc), describe(v.TextLoc))
	case Node:
		if !reflect.ValueOf(v).IsNil() {
			return fmt.Sprintf("%T", v)
		}
	}
	return fmt.Sprintf("%v", value)
}

// A comparer is the state of one comparison.
type comparer struct {
	locations bool

	// The innermost nodes that differ, and the nearest place.
	a, b  Node
	field string // empty if their types differ
	near  Loc
}

// differ records a difference on the way out of a comparison, and returns false.
func (c *comparer) differ(a, b Node, field string) bool {
	if c.a == nil {
		c.a = a
		c.b = b
		c.field = field
	}
	if c.near.IsNone() {
		c.near = a.Location()
	}
	return false
}

func equalNodes[N Node](c *comparer, a, b []N) bool {
	return slices.EqualFunc(a, b, func(x, y N) bool { return x.equal(y, c) })
}

func equalStrings(a, b []string) bool { return slices.Equal(a, b) }

func (c *comparer) equalLoc(a, b *Loc) bool {
	return !c.locations || a == b || a != nil && b != nil && a.Equal(*b)
}

func (c *comparer) equalMeta(a, b *Meta) bool {
	if c.locations {
		x, y := a.Stack, b.Stack
		for x != nil && y != nil && x.Loc.Equal(y.Loc) {
			x, y = x.Next, y.Next
		}
		if x != nil || y != nil {
			return false
		}
	}
	return c.equalLoc(&a.Loc, &b.Loc) && equalNodes(c, a.Attrs, b.Attrs)
}

func (c *comparer) equalName(a, b *Name) bool {
	return a == b || a != nil && b != nil && a.Text == b.Text && c.equalLoc(&a.Loc, &b.Loc)
}

func (c *comparer) equalNames(a, b []Name) bool {
	return slices.EqualFunc(a, b, func(x, y Name) bool { return c.equalName(&x, &y) })
}

func (c *comparer) equalPath(a, b *Path) bool {
	return a == b || a != nil && b != nil && a.Name == b.Name &&
		c.equalLoc(&a.Loc, &b.Loc) && c.equalLoc(a.NameLoc, b.NameLoc) &&
		c.equalPath(a.Prefix, b.Prefix) && c.equalPath(a.Arg, b.Arg)
}

func (c *comparer) equalConstant(a, b *Constant) bool {
	return a.Kind == b.Kind && a.Text == b.Text && a.Suffix == b.Suffix && a.Quoted == b.Quoted && a.Delim == b.Delim &&
		c.equalLoc(&a.Loc, &b.Loc) && c.equalLoc(&a.TextLoc, &b.TextLoc)
}
