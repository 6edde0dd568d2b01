package quoted

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A context tells what may follow an expression. One that would take that in gets parentheses.
type context uint8

const (
	beforeBar context = 1 << iota
	beforeSemicolon
	beforeElse

	anywhere context = 0
)

func (c context) needsParens(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Sequence:
		return c != anywhere
	case *ast.Function, *ast.NewType, *ast.Match, *ast.Try:
		return c&(beforeBar|beforeSemicolon) != 0
	case *ast.If:
		return c&beforeElse != 0
	case *ast.Let, *ast.LetModule, *ast.LetException, *ast.LetItem, *ast.LetOp, *ast.Open:
		return c&beforeSemicolon != 0
	}
	return false
}

func (c context) expr(e ast.Expr) doc {
	if hasAttributes(e) {
		return parens(parens(c.expr(ast.WithAttrs(e, nil))), cut, c.attributes("@", e))
	}
	if c.needsParens(e) {
		return parens(anywhere.expr(e))
	}
	if d := c.atom(e); d != nil {
		return d
	}
	switch e := e.(type) {
	case *ast.Function:
		return c.function(e)
	case *ast.NewType:
		return block(2, words(text("fun"), newType(e.Name), text("->"), c.expr(e.Body)))
	case *ast.Apply:
		return c.application(e)
	case *ast.Construct:
		if cells := consCells(e); len(cells) > 1 {
			return join(cells, c.simple, space, text("::"), space)
		}
		return block(2, path(e.Path), space, c.simple(e.Arg))
	case *ast.Variant:
		return block(2, text("`"+e.Tag), space, c.simple(e.Arg))
	case *ast.Field:
		return fill(2, c.simple(e.Record), text("."), path(e.Path))
	case *ast.SetField:
		return block(2, c.simple(e.Record), text("."), words(path(e.Path), text("<-"), c.simple(e.Value)))
	case *ast.Send:
		return fill(2, c.simple(e.Object), text("#"+e.Method.Text))
	case *ast.New:
		return fill(2, text("new"), space, path(e.Path))
	case *ast.SetInstanceVar:
		return fill(2, words(word(e.Name), text("<-"), c.expr(e.Value)))
	case *ast.Assert:
		return fill(2, text("assert"), space, c.simple(e.Cond))
	case *ast.Lazy:
		return fill(2, text("lazy"), space, c.simple(e.Value))
	case *ast.ExtensionExpr:
		return c.extension(e.Ext)
	}
	return c.control(e)
}

// control shows the expressions that branch or that bind names.
func (c context) control(e ast.Expr) doc {
	switch e := e.(type) {
	case *ast.Match:
		head := group(0, block(2, text("match "), anywhere.expr(e.Value)), space, text("with"))
		return group(0, head, c.cases(e.Cases))
	case *ast.Try:
		body := group(2, text("try"), space, anywhere.expr(e.Body))
		return block(0, body, space, block(0, text("with"), c.cases(e.Cases)))
	case *ast.If:
		clause := func(keyword text, c context, e ast.Expr) doc { return block(2, keyword, space, c.expr(e)) }
		clauses := []doc{clause("if", c|beforeElse, e.Cond), clause("then", c|beforeElse, e.Then)}
		if e.Else != nil {
			clauses = append(clauses, clause("else", c|beforeSemicolon, e.Else))
		}
		return group(0, words(clauses...))
	case *ast.Sequence:
		return group(0, join(statements(e), (c|beforeSemicolon).expr, text(";"), space))
	case *ast.Let:
		return block(2, anywhere.bindings(e.Rec, e.Bindings), text(" in"), dedent, c.expr(e.Body))
	case *ast.LetOp:
		head := column(c.opBinding(e.Let), cut, join(e.Ands, c.opBinding, cut))
		return block(2, head, text(" in"), dedent, c.expr(e.Body))
	case *ast.LetModule:
		head := words(text("let"), text("module"), word(e.Name), text("="), anywhere.module(e.Module))
		return fill(2, words(head, text("in"), c.expr(e.Body)))
	case *ast.Open:
		keywords := text("let open ")
		if e.Decl.Override {
			keywords = "let open! "
		}
		return block(2, keywords, c.module(e.Decl.Module), text(" in"), space, c.expr(e.Body))
	}
	return plain(e)
}

// atom shows e if that never needs parentheses, and otherwise returns nil.
func (c context) atom(e ast.Expr) doc {
	switch e := e.(type) {
	case *ast.Ident:
		return path(e.Path)
	case *ast.Literal:
		return constant(e.Value)
	case *ast.Construct:
		if e.Arg == nil {
			return path(e.Path)
		}
		cells := consCells(e)
		last := len(cells) - 1
		if end, ok := cells[last].(*ast.Construct); ok && end.Path.Is("[]") && !hasAttributes(end) {
			return group(0, text("["), join(cells[:last], (c|beforeSemicolon).expr, text(";"), space), text("]"))
		}
	case *ast.Variant:
		if e.Arg == nil {
			return text("`" + e.Tag)
		}
	case *ast.Tuple:
		return fill(2, parens(join(e.Parts, c.part, text(","), space)))
	case *ast.Array:
		return block(0, block(2, text("[|"), join(e.Elems, (c|beforeSemicolon).simple, text(";")), text("|]")))
	case *ast.Record:
		contents := join(e.Fields, c.field, text(";"), space)
		if e.Base != nil {
			contents = cat{c.simple(e.Base), text(" with"), space, contents}
		}
		return group(0, group(2, text("{"), space, contents), space, text("}"))
	case *ast.Constraint:
		return parens(c.expr(e.Value), text(" : "), typeExpr(e.Type))
	case *ast.Coerce:
		if e.From != nil {
			return parens(c.expr(e.Value), text(" : "), typeExpr(e.From), text("  :> "), typeExpr(e.Type))
		}
		return parens(c.expr(e.Value), text(" :> "), typeExpr(e.Type))
	case *ast.Pack:
		packed := parens(text("module"), space, c.module(e.Module))
		if e.Type != nil {
			return parens(packed, text(" : "), block(2, packageType(e.Type)))
		}
		return packed
	case *ast.While:
		return block(2, words(text("while"), c.expr(e.Cond), text("do"), c.expr(e.Body), text("done")))
	case *ast.For:
		direction := text("to")
		if e.Down {
			direction = "downto"
		}
		bounds := words(text(" ="), c.expr(e.From), direction, c.expr(e.To), text("do"))
		head := block(2, text("for "), pattern(e.Var), bounds)
		return group(0, group(2, head, space, c.expr(e.Body)), space, text("done"))
	}
	return nil
}

// simple shows e in parentheses, unless it is an atom.
func (c context) simple(e ast.Expr) doc {
	if hasAttributes(e) {
		return c.expr(e)
	}
	if d := c.atom(e); d != nil {
		return d
	}
	return parens(c.expr(e))
}

// operand is like simple, but a field or a method needs no parentheses either.
func (c context) operand(e ast.Expr) doc {
	switch e.(type) {
	case *ast.Field, *ast.Send:
		return c.expr(e)
	}
	return c.simple(e)
}

// consCells returns a, b and c for a :: b :: c, and any other expression alone.
func consCells(e ast.Expr) (cells []ast.Expr) {
	for {
		cons, ok := e.(*ast.Construct)
		if !ok || !cons.Path.Is("::") || hasAttributes(cons) {
			return append(cells, e)
		}
		pair, ok := cons.Arg.(*ast.Tuple)
		if !ok || len(pair.Parts) != 2 {
			return append(cells, e)
		}
		cells = append(cells, pair.Parts[0].Value)
		e = pair.Parts[1].Value
	}
}

// statements returns a, b and c for a; b; c.
func statements(e ast.Expr) (all []ast.Expr) {
	for {
		sequence, ok := e.(*ast.Sequence)
		if !ok || hasAttributes(sequence) {
			return append(all, e)
		}
		all = append(all, sequence.First)
		e = sequence.Rest
	}
}

// nameOf returns the name that e is, with its modules, or "".
func nameOf(e ast.Expr) string {
	if name, ok := e.(*ast.Ident); ok && !hasAttributes(name) {
		return name.Path.String()
	}
	return ""
}

func (c context) part(p *ast.Part) doc {
	if p.Label == "" {
		return c.simple(p.Value)
	}
	return c.argument(&ast.Arg{Label: ast.Label{Kind: ast.Labelled, Name: p.Label}, Value: p.Value})
}

func (c context) field(f *ast.FieldValue) doc {
	if nameOf(f.Value) == f.Path.String() {
		return fill(2, path(f.Path))
	}
	return fill(2, words(path(f.Path), text("="), c.simple(f.Value)))
}

func (c context) cases(cases []*ast.Case) doc {
	return join(cases, func(arm *ast.Case) doc {
		head := pattern(arm.Pattern)
		if arm.Guard != nil {
			head = words(head, text("when"), c.expr(arm.Guard))
		}
		return cat{space, text("| "), block(2, words(head, text("->"), (c|beforeBar).expr(arm.Body)))}
	})
}

// function gives each parameter a fun of its own.
func (c context) function(e *ast.Function) doc {
	d := c.functionBody(e)
	for _, p := range slices.Backward(e.Params) {
		d = block(2, words(text("fun"), c.param(p), text("->"), d))
	}
	return d
}

// functionBody shows what follows the parameters of e.
func (c context) functionBody(e *ast.Function) doc {
	switch body := e.Body; {
	case e.Result != nil:
		if e.Cases != nil {
			body = &ast.Function{Cases: e.Cases}
		}
		if e.Result.Coerce {
			return c.expr(&ast.Coerce{Value: body, From: e.Result.From, Type: e.Result.Type})
		}
		return c.expr(&ast.Constraint{Value: body, Type: e.Result.Type})
	case e.Cases != nil:
		return group(0, text("function"), c.cases(e.Cases.Cases))
	}
	return c.expr(e.Body)
}

func newType(name ast.Name) doc { return parens(text("type"), space, word(name)) }

func (c context) param(p *ast.Param) doc {
	switch {
	case p.TypeName != nil:
		return newType(*p.TypeName)
	case p.Label.Kind == ast.NoLabel:
		return simplePattern(p.Pattern)
	}
	isPun := variableOf(p.Pattern) == p.Label.Name
	switch {
	case p.Default != nil && isPun:
		return cat{text("?(" + p.Label.Name + "="), space, c.expr(p.Default), text(")")}
	case p.Default != nil:
		return cat{label(p.Label), text(":"), parens(patternTerm(p.Pattern), text("="), space, c.expr(p.Default))}
	case isPun:
		return label(p.Label)
	}
	return cat{label(p.Label), text(":"), simplePattern(p.Pattern)}
}

func (c context) bindings(rec bool, bindings []*ast.Binding) doc {
	keyword := text("let ")
	if rec {
		keyword = "let rec "
	}
	all := join(bindings, func(b *ast.Binding) doc {
		d := cat{block(2, keyword, c.binding(b)), c.attributes("@@", b)}
		keyword = "and "
		return d
	}, cut)
	if len(bindings) == 1 {
		return all
	}
	return column(all)
}

func (c context) binding(b *ast.Binding) doc {
	if a := b.Annotation; a != nil {
		return c.annotatedBinding(b, a)
	}
	f, isFunction := b.Value.(*ast.Function)
	if !isFunction || hasAttributes(f) || variableOf(b.Pattern) == "" {
		return words(pattern(b.Pattern), text("="), c.expr(b.Value))
	}
	head := cat{pattern(b.Pattern), space}
	for _, p := range f.Params {
		head = append(head, c.param(p), space)
		if p.Label.Kind != ast.NoLabel {
			head = append(head, space)
		}
	}
	return cat{head, text("="), space, c.functionBody(f)}
}

func (c context) annotatedBinding(b *ast.Binding, a *ast.Annotation) doc {
	name, t := simplePattern(b.Pattern), typeExpr(a.Type)
	_, isPolymorphic := a.Type.(*ast.PolyType)
	var head doc
	switch {
	case a.Coerce:
		return words(name, text(":"), t, text("="), c.expr(&ast.Coerce{Value: b.Value, From: a.From, Type: a.Type}))
	case len(a.Vars) > 0:
		head = words(name, text(": type"), cat{join(a.Vars, word, space), text(".")}, t)
	case isPolymorphic:
		head = words(name, text(":"), t)
	case variableOf(b.Pattern) != "":
		head = cat{name, space, text(": "), t}
	default:
		head = parens(words(name, text(":"), t))
	}
	return words(head, text("="), c.expr(b.Value))
}

func (c context) opBinding(b *ast.OpBinding) doc {
	if name := variableOf(b.Pattern); name != "" && name == nameOf(b.Value) {
		return block(2, text(b.Op.Text+" "+name))
	}
	return block(2, text(b.Op.Text+" "), words(pattern(b.Pattern), text("="), c.expr(b.Value)))
}
