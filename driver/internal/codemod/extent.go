package codemod

import (
	"reflect"
	"strings"

	"github.com/graft/graft/ast"
)

// This file tells which text belongs to a parsed node.
//
// Locations are OCaml's, and they are not enough. A node's location leaves out its attributes
// and doc comments, and takes in its parentheses. A node that stands for sugar, such as the
// function in let f x = e, has a location whose text would mean something else in another
// place. So there are three spans, each inside the next: bare, spanOf and extent. They may be
// cut out or copied only if the node owns its text.

// A category is a set of nodes that can stand for one another.
type category uint8

const (
	noCategory category = iota
	exprs
	patterns
	types
	modules
	moduleTypes
	items
	sigItems
	classFields
	cases
	constructors
	fields
)

func categoryOf(n ast.Node) category {
	switch n.(type) {
	case ast.Expr:
		return exprs
	case ast.Pattern:
		return patterns
	case ast.Type:
		return types
	case ast.ModuleExpr:
		return modules
	case ast.ModuleType:
		return moduleTypes
	case ast.Item:
		return items
	case ast.SigItem:
		return sigItems
	case ast.ClassField:
		return classFields
	case *ast.Case:
		return cases
	case *ast.ConstructorDecl:
		return constructors
	case *ast.FieldDecl:
		return fields
	}
	return noCategory
}

func (c category) isItem() bool { return items <= c && c <= classFields }

func sameType(a, b ast.Node) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// isComment reports whether a was parsed from a doc comment.
func isComment(a *ast.Attribute) bool { return a.Name.Loc.IsNone() && isDoc(a) && !a.Loc.IsNone() }

func isDoc(a *ast.Attribute) bool { return a.Name.Text == "ocaml.doc" || a.Name.Text == "ocaml.text" }

// spanOf returns where n is written, with its parentheses and attributes. A
// constructor's bar and a field's semicolon belong to their lists.
func (t *text) spanOf(n ast.Node) span {
	s := spanAt(n.Location())
	switch n := n.(type) {
	case *ast.Case:
		return t.spanOf(n.Pattern).join(t.spanOf(n.Body))
	case *ast.FunctorModule, *ast.FunctorModuleType: // located from the parameter on
		before, ok := strings.CutSuffix(t.s[:t.skipBack(s.start, spaces)], "functor")
		if ok && (before == "" || !isWordByte(before[len(before)-1])) {
			s.start = len(before)
		}
	case *ast.ConstructorDecl:
		if t.s[s.start] == '|' {
			s.start = t.nextToken(s.start + 1)
		}
	case *ast.FieldDecl:
		if t.s[s.end-1] == ';' {
			s.end = t.skipBack(s.end-1, spaces)
		}
	}
	for _, a := range n.Attributes() {
		if !isComment(a) && !a.Loc.IsNone() {
			// In (t) [@attr], the location of a type or a module lacks the parentheses.
			i := t.nextToken(s.end)
			for i < spanAt(a.Loc).start && t.s[i] == ')' && t.byteBefore(s.start) == '(' {
				s = span{t.skipBack(s.start, spaces) - 1, i + 1}
				i = t.nextToken(s.end)
			}
			s = s.join(spanAt(a.Loc))
		}
	}
	return s
}

// definition returns the span of b without its keywords and attributes.
func (t *text) definition(b *ast.Binding) span { return t.spanOf(b.Pattern).join(t.spanOf(b.Value)) }

// docsOf returns the doc comments in n, and those of n that are around its span.
func (t *text) docsOf(n ast.Node) (inside, around []*ast.Attribute) {
	s := t.spanOf(n)
	for a := range ast.All[*ast.Attribute](n) {
		if isComment(a) && s.holds(spanAt(a.Loc)) {
			inside = append(inside, a)
		} else if isComment(a) {
			around = append(around, a)
		}
	}
	return inside, around
}

// extent returns the span of n together with its doc comments.
func (t *text) extent(n ast.Node) span {
	s := t.spanOf(n)
	if (categoryOf(n) >= items || sameType(n, &ast.ExtensionConstructor{})) && len(t.comments) > 0 {
		_, around := t.docsOf(n)
		for _, a := range around {
			s = s.join(spanAt(a.Loc))
		}
	}
	return s
}

// bare returns the span of n without the parentheses around it.
func (t *text) bare(n ast.Node) span {
	s := t.spanOf(n)
	if m := ast.MetaOf(n); m != nil && len(m.Attrs) == 0 && categoryOf(n) <= patterns {
		for stack := m.Stack; stack != nil && t.wraps(s, spanAt(stack.Loc)); stack = stack.Next {
			s = spanAt(stack.Loc)
		}
	}
	return s
}

// unterminated returns s without a semicolon at its end, as in begin a; b; end. That belongs
// to the place: before a let, it would start a sequence.
func (t *text) unterminated(s span) span {
	if s.end > s.start && t.s[s.end-1] == ';' {
		s.end = t.skipBack(s.end-1, spaces)
	}
	return s
}

// inside returns the span of n without the parentheses around it, or a begin…end of several lines.
func (t *text) inside(n ast.Node) span {
	s := t.bare(n)
	if s != t.spanOf(n) || categoryOf(n) != exprs || len(n.Attributes()) > 0 || !t.isBlock(n) ||
		!strings.Contains(t.at(s), "\n") {
		return s
	}
	body := span{t.nextToken(s.start + len("begin")), t.skipBack(s.end-len("end"), spaces)}
	return choose(body.start < body.end && t.s[body.start] != '%', body, s)
}

// wraps reports whether outer is inner in parentheses.
func (t *text) wraps(outer, inner span) bool {
	return strings.HasPrefix(t.at(outer), "(") && outer.holds(inner) && t.nextToken(outer.start+1) == inner.start
}

// isBlock reports whether n is in a begin…end of its own, which no location tells.
func (t *text) isBlock(n ast.Node) bool {
	s := t.bare(n)
	rest, block := strings.CutPrefix(t.at(s), "begin")
	block = block && strings.HasSuffix(rest, "end") && !isWordByte(rest[0])
	if block {
		ast.Inspect(n, func(part ast.Node) bool {
			loc := part.Location()
			block = block && (part == n || loc.IsGhost() || loc.Start().Offset() != s.start)
			return block && (part == n || loc.IsGhost())
		})
	}
	return block
}

// isWrapped reports whether n's span ends with its own closing parenthesis or end.
func (t *text) isWrapped(n ast.Node) bool {
	m := ast.MetaOf(n)
	return m != nil && categoryOf(n) != noCategory && categoryOf(n) <= patterns && t.spanOf(n) == spanAt(m.Loc) &&
		(m.Stack != nil && spanAt(m.Stack.Loc).end < spanAt(m.Loc).end || t.isBlock(n))
}

// owns reports whether the text at n is n alone, and would be so elsewhere. It is not
// where sugar is, as for the function in let f x = e. Host is the located node above n.
func (t *text) owns(n, host ast.Node) bool {
	loc := n.Location()
	if _, isCase := n.(*ast.Case); isCase {
		return true
	}
	if categoryOf(n) == noCategory || loc.IsNone() {
		return false
	}
	if ext, ok := host.(*ast.Extension); ok && loc.Start().Offset() < ext.Name.Loc.Start().Offset() {
		return false // let%ext
	}
	if _, isDecl := host.(*ast.OpenDecl); (isDecl || isOpen(host)) && spanAt(loc).start == t.bare(host).start {
		return false // M.(e)   M.[]
	}
	startsWith := func(word string) bool { return strings.HasPrefix(t.at(t.bare(n)), word) || t.isBlock(n) }
	switch n := n.(type) {
	case *ast.ExtensionExpr, *ast.ExtensionItem, *ast.ExtensionSigItem:
		return true
	case *ast.Poly, *ast.PolyType, *ast.AliasModuleType:
		return false
	case *ast.Function, *ast.NewType:
		return !loc.IsGhost() && (startsWith("fun") || t.isWrapped(n))
	case *ast.FunctorModule, *ast.FunctorModuleType:
		return !loc.IsGhost() && startsWith("functor")
	case *ast.Constraint, *ast.Coerce, *ast.ConstraintPattern, *ast.ConstraintModule,
		*ast.PackageType, *ast.Pack, *ast.UnpackPattern:
		return !loc.IsGhost() && startsWith("(")
	case *ast.Array: // a.%{i; j}
		return !loc.IsGhost() && (startsWith("[|") || t.isWrapped(n))
	case *ast.Ident:
		call, ok := host.(*ast.Apply)
		if ok && call.Fn == n && t.formOf(call) != plainCall {
			return false
		}
	}
	return !loc.IsGhost()
}

// hostFor returns the host of n's children: n itself, unless it is only a part of host.
func hostFor(n, host ast.Node) ast.Node {
	switch n.(type) {
	case *ast.Extension:
		return n
	case *ast.EvalItem:
		if _, inPayload := host.(*ast.Extension); inPayload {
			return host
		}
	}
	if n.Location().IsNone() {
		return host
	}
	return n
}

// walk calls f on n and, if f returns true, on all under it, each with its host.
func walk(n, host ast.Node, f func(n, host ast.Node) bool) {
	if f(n, host) {
		host = hostFor(n, host)
		eachChild(n, func(child ast.Node) { walk(child, host, f) })
	}
}

func eachChild(n ast.Node, f func(ast.Node)) {
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n {
			f(child)
		}
		return child == n
	})
}
