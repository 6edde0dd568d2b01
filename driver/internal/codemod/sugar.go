package codemod

import (
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// This file edits the nodes whose text is not simply that of their fields in a row.

// sugar deals with the nodes whose parts share text, or decide how the node is written.
// It is not done if their fields can be edited one by one.
func (p *patcher) sugar(old, n, host ast.Node) (done, ok bool) {
	t := p.src
	overlap := func(name ast.Loc, value ast.Node) bool { return spanAt(value.Location()).start < spanAt(name).end }
	pun := false
	switch old := old.(type) {
	case *ast.Apply:
		return p.call(old, n.(*ast.Apply))
	case *ast.Arg:
		s := t.spanOf(old.Value)
		if old.Label.Kind != ast.NoLabel && strings.IndexByte("~?", t.byteBefore(s.start)) >= 0 {
			n := n.(*ast.Arg)
			if old.Label != n.Label || punsAlike(old.Value, n.Value) {
				return old.Label != n.Label, false
			}
			return true, p.add(edit{span: s, before: n.Label.Name + ":", node: n.Value, old: old.Value, host: host})
		}
	case *ast.FieldValue:
		if n := n.(*ast.FieldValue); overlap(old.Path.Loc, old.Value) {
			return p.unpun(old.Path, n.Path, old.Value, n.Value, host)
		}
	case *ast.FieldPattern:
		if n := n.(*ast.FieldPattern); overlap(old.Path.Loc, old.Pattern) {
			return p.unpun(old.Path, n.Path, old.Pattern, n.Pattern, host)
		}
	case *ast.Param:
		n := n.(*ast.Param)
		if old.Label.Kind != ast.NoLabel && !strings.HasPrefix(t.at(spanAt(old.Loc))[1:], old.Label.Name+":") {
			return n.Pattern == nil || !punsAlike(old.Pattern, n.Pattern), false
		}
	case *ast.Binding:
		n := n.(*ast.Binding)
		pun = overlap(old.Pattern.Location(), old.Value)
		return true, p.attributes(old.Attrs, n.Attrs, old) && p.define(old, n, pun)
	case *ast.OpBinding:
		pun = overlap(old.Pattern.Location(), old.Value)
	case *ast.InstanceValue:
		pun = overlap(old.Name.Loc, old.Value)
	case *ast.TypeWith:
		return old.Path.String() != n.(*ast.TypeWith).Path.String(), false
	case *ast.Attribute:
		if isComment(old) {
			return true, ast.Same(old, n) || p.redocument(old, n.(*ast.Attribute))
		}
	case *ast.ExtensionExpr:
		n := n.(*ast.ExtensionExpr)
		payload := ast.PayloadExpr(n.Ext.Payload)
		if payload != nil && ast.Same(old.Ext, &ast.Extension{Name: n.Ext.Name, Payload: ast.NewPayload(nil)}) {
			end := spanAt(old.Ext.Name.Loc).end
			p.add(edit{span: span{end, end}, before: " ", node: payload})
			return true, p.attributes(old.Attrs, n.Attrs, old)
		}
	case *ast.Extension:
		if c := ast.PayloadExpr(old.Payload); c != nil && sameType(c, &ast.Literal{}) && c.Location().IsGhost() {
			pun = true // {%name|…|}
		}
	}
	return pun, pun && ast.Same(old, n)
}

// define edits a binding but for its attributes, or else replaces all that follows let.
func (p *patcher) define(old, n *ast.Binding, pun bool) bool {
	mark := len(p.edits)
	fixed := pun || old.Value.Location().IsGhost() && !sameType(old.Pattern, n.Pattern) // let f x = …
	bare, like := ast.WithAttrs(n, nil), ast.WithAttrs(old, nil)
	if fixed && ast.Same(like, bare) ||
		!fixed && p.fields(reflect.ValueOf(like).Elem(), reflect.ValueOf(bare).Elem(), old, old) {
		return true
	}
	p.edits = p.edits[:mark]
	p.excuseDocs(like)
	return p.caution[p.item] < wholeItems && p.add(edit{span: p.src.definition(old), node: bare, old: old})
}

// punsAlike reports whether the values of two puns differ at most in their types.
func punsAlike(a, b ast.Node) bool {
	name := func(n ast.Node) ast.Node {
		switch n := n.(type) {
		case *ast.Constraint:
			return n.Value
		case *ast.Coerce:
			return n.Value
		case *ast.ConstraintPattern:
			return n.Pattern
		}
		return n
	}
	return sameType(a, b) && ast.Same(name(a), name(b))
}

// unpun spells out a record's field, unless it can stay a pun.
func (p *patcher) unpun(oldPath, path ast.Path, old, n, host ast.Node) (done, ok bool) {
	if oldPath.String() == path.String() && punsAlike(old, n) {
		return false, false
	}
	s := spanAt(oldPath.Loc).join(p.src.spanOf(old))
	if ast.Same(n, ast.NewIdent(ast.Loc{}, path.Name)) ||
		ast.Same(n, &ast.VarPattern{Name: ast.Name{Text: path.Name}}) {
		return true, p.isPlain(path.String()) && p.add(edit{span: s, before: path.String()})
	}
	return true, p.isPlain(path.String()) && p.add(edit{span: s, before: path.String() + " = ", node: n, host: host})
}

// call keeps the form of an application only if it suits the new function.
func (p *patcher) call(old, n *ast.Apply) (done, ok bool) {
	form := p.src.formOf(old)
	fn, named := n.Fn.(*ast.Ident)
	switch {
	case len(old.Args) != len(n.Args):
		return true, false
	case form == signCall && sameType(n.Args[0].Value, &ast.Literal{}): // the sign would join the number
		return true, ast.Same(old, n)
	case old.Fn == n.Fn || sameType(old.Fn, fn) && ast.Same(old.Fn, n.Fn):
		return false, false
	case form == plainCall:
		return named && fn.Path.Prefix == nil && token.Classify(fn.Path.Name) != token.NotOperator, false
	case form != infixCall || !named || fn.Path.Prefix != nil || len(fn.Attrs) > 0:
		return true, false
	}
	op := old.Fn.(*ast.Ident)
	if token.Classify(fn.Path.Name) != token.Infix ||
		token.InfixPrecedence(fn.Path.Name) != token.InfixPrecedence(op.Path.Name) {
		return true, false
	}
	p.add(edit{span: spanAt(op.Loc), before: fn.Path.Name})
	n = ast.Clone(n)
	n.Fn = op
	return true, p.parts(old, n, old)
}

// redocument changes the text of a doc comment.
func (p *patcher) redocument(old, n *ast.Attribute) bool {
	doc, ok := ast.StringValue(ast.PayloadExpr(n.Payload))
	comment := "(**" + doc + "*)"
	t, err := scan(comment, p.version)
	return ok && old.Name.Text == n.Name.Text && err == nil && slices.Equal(t.comments, []span{{0, len(comment)}}) &&
		p.add(edit{span: spanAt(old.Loc), before: comment, deletes: true})
}
