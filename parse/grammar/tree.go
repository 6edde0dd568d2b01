package grammar

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// A Tree is a node of a concrete syntax tree, whose leaves are all the tokens.
type Tree struct {
	Name     string // empty for a leaf
	Token    Token  // of a leaf
	Children []*Tree
}

// Concrete returns the concrete trees of a parsed struct: one if it has a name, and
// else those of its parts. It finds the structs that embed [Node] by way of exported fields.
func Concrete(root Spanned) []*Tree {
	var children []Spanned
	collectFields(reflect.Indirect(reflect.ValueOf(root)), &children)
	// The later a node starts, the less capacity its tokens have.
	slices.SortStableFunc(children, func(a, b Spanned) int { return cmp.Compare(cap(b.node().Tokens), cap(a.node().Tokens)) })

	var list []*Tree
	rest := root.node().Tokens
	leaves := func(n int) {
		for _, t := range rest[:n] {
			list = append(list, &Tree{Token: t})
		}
		rest = rest[n:]
	}
	for _, child := range children {
		tokens := child.node().Tokens
		if gap := cap(rest) - cap(tokens); gap >= 0 && gap+len(tokens) <= len(rest) {
			leaves(gap)
			list, rest = append(list, Concrete(child)...), rest[len(tokens):]
		}
	}
	leaves(len(rest))
	if name := nameOf(root); name != "" {
		return []*Tree{{Name: name, Children: list}}
	}
	return list
}

func nameOf(n Spanned) string {
	if named, ok := n.(Named); ok {
		return named.SyntaxName()
	}
	name := reflect.Indirect(reflect.ValueOf(n)).Type().Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// collect adds the outermost nodes in v to list.
func collect(v reflect.Value, list *[]Spanned) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		collect(v.Elem(), list)
	case reflect.Slice:
		for i := range v.Len() {
			collect(v.Index(i), list)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[Node]() || v.Type() == reflect.TypeFor[Token]() {
			return
		}
		whole := v
		if v.CanAddr() {
			whole = v.Addr()
		}
		if n, ok := reflect.TypeAssert[Spanned](whole); ok && n.node().Tokens != nil {
			*list = append(*list, n)
		} else {
			collectFields(v, list)
		}
	default:
	}
}

func collectFields(v reflect.Value, list *[]Spanned) {
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() {
			collect(field, list)
		}
	}
}
