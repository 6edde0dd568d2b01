package quote

// This file has the marker's hooks that rebuild a template around its opens, in the
// way that opens.go describes.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
)

func (k *marker) expr(m *ast.Mapper, e ast.Expr) ast.Expr {
	if k.operands != nil {
		return k.operand(m, e)
	}
	if k.narrowed != nil && k.needsOpen(e) {
		return k.reopen(m, e)
	}
	switch e := e.(type) {
	case *ast.Open:
		return k.open(m, e)
	case *ast.LetOp:
		return k.letOp(m, e)
	}
	return m.DefaultExpr(e)
}

func (k *marker) open(m *ast.Mapper, e *ast.Open) ast.Expr {
	o := &opening{decl: e.Decl}
	o.before, _ = k.table.At(e)
	o.after, _ = k.table.At(e.Body)
	if !hasHole(e) {
		outermost := !k.underOtherOpen(o.before.LookupName(scope.Value, ""))
		if outermost && k.needsStdlib(references(usesIn(k, e))) {
			return openAround([]string{stdlibMark}, m.DefaultExpr(e))
		}
		return m.DefaultExpr(e)
	}
	if !k.narrowable(o, usesIn(k, e.Body)) {
		return m.DefaultExpr(e)
	}
	var body ast.Expr
	modules := k.narrow(m, o, func() { body = m.Expr(e.Body) })
	for _, b := range slices.Backward(modules) {
		body = &ast.LetModule{Name: b.Name, Module: b.Module, Body: body}
	}
	return ast.WithAttrs(body, e.Attrs)
}

func (k *marker) moduleExpr(m *ast.Mapper, e ast.ModuleExpr) ast.ModuleExpr {
	structure, ok := e.(*ast.StructModule)
	if !ok {
		return m.DefaultModuleExpr(e)
	}
	return &ast.StructModule{Meta: structure.Meta, Items: k.items(m, structure.Items)}
}

// items marks the items of a structure that is not the whole template.
func (k *marker) items(m *ast.Mapper, items []ast.Item) (out []ast.Item) {
	for i, item := range items {
		open, isOpen := item.(*ast.OpenItem)
		rest := items[i+1:]
		if !isOpen {
			out = append(out, m.Item(item))
			continue
		}
		o := &opening{decl: open.Decl}
		o.before, _ = k.table.At(item)
		o.after, _ = k.table.After(item)
		if !k.narrowable(o, usesIn(k, rest...)) {
			out = append(out, m.Item(item))
			continue
		}
		private := &ast.StructModule{}
		for _, b := range k.narrow(m, o, func() { rest = k.items(m, rest) }) {
			private.Items = append(private.Items, &ast.ModuleItem{Binding: b})
		}
		return slices.Concat(out, []ast.Item{&ast.OpenItem{Decl: &ast.OpenDecl{Module: private}}}, rest)
	}
	return out
}

// needsOpen reports whether the narrowed opens must go around e.
func (k *marker) needsOpen(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Open, *ast.ExtensionExpr: // whose insides are best left as they are
		return !hasHole(e) && k.providers(references(usesIn(k, e))...) != nil
	case *ast.Record:
		return slices.ContainsFunc(e.Fields, func(f *ast.FieldValue) bool { return k.holdsProvidedName(f) })
	case *ast.Construct: // no open may come between it and an inline record
		if record, ok := e.Arg.(*ast.Record); ok && k.needsOpen(record) {
			return true
		}
	case *ast.Apply:
		fn, ok := e.Fn.(*ast.Ident)
		return ok && shortCircuits(fn.Path) && k.holdsProvidedName(fn)
	}
	return k.holdsProvidedName(e)
}

func shortCircuits(p ast.Path) bool { return p.Is("&&") || p.Is("||") || p.Is("&") || p.Is("or") }

// holdsProvidedName reports whether n itself has a name that needs a narrowed open around it.
func (k *marker) holdsProvidedName(n ast.Node) bool {
	return slices.ContainsFunc(references(k.table.UsesAt(n)), func(r reference) bool {
		return !r.hasAlias() && k.providers(r) != nil
	})
}

// reopen marks e, and puts the narrowed opens around it.
func (k *marker) reopen(m *ast.Mapper, e ast.Expr) ast.Expr {
	inside := references(usesIn(k, e))
	modules := k.modulesToOpen(k.providers(inside...), inside)
	if field, ok := e.(*ast.Field); ok {
		if _, ok := holeOf(field.Record); ok {
			access := &ast.Field{Meta: field.Meta, Record: ast.NewIdent(ast.Loc{}, recordVariable), Path: field.Path}
			return letAround([]*ast.Binding{bind(recordVariable, field.Record)}, openAround(modules, access))
		}
	}
	moved := &operands{narrowed: k.narrowed}
	k.narrowed, k.operands = nil, moved
	marked := m.DefaultExpr(e)
	k.narrowed, k.operands = moved.narrowed, nil
	return letAround(moved.bindings, openAround(sparingHoles(modules, marked), marked))
}

// sparingHoles returns the modules to open around n, without Stdlib if a hole is left in n.
func sparingHoles(modules []string, n ast.Node) []string {
	if modules[0] == stdlibMark && hasHole(n) {
		return modules[1:]
	}
	return modules
}

// operand marks a part of a node that has opens around it. If the part has a hole, it
// moves out. Tuples and records do not, as they may be the arguments of a constructor.
func (k *marker) operand(m *ast.Mapper, e ast.Expr) ast.Expr {
	_, isTuple := e.(*ast.Tuple)
	_, isRecord := e.(*ast.Record)
	h, whole := holeOf(e)
	if isTuple || isRecord || whole && h.sequence {
		return m.DefaultExpr(e)
	}
	moved := k.operands
	if !hasHole(e) {
		k.operands = nil
		marked := m.Expr(e)
		k.operands = moved
		return marked
	}
	k.narrowed, k.operands = moved.narrowed, nil
	unit := ast.Path{Name: predefinedMark + "()"}
	delayed := &ast.Function{Params: []*ast.Param{{Pattern: &ast.ConstructPattern{Path: unit}}}, Body: m.Expr(e)}
	k.narrowed, k.operands = nil, moved
	name := k.makeName("operand")
	moved.bindings = append(moved.bindings, bind(name, delayed))
	return &ast.Apply{Fn: ast.NewIdent(ast.Loc{}, name), Args: []*ast.Arg{{Value: &ast.Construct{Path: unit}}}}
}

// letOp gives a local name to each binding operator that comes from a narrowed open.
func (k *marker) letOp(m *ast.Mapper, e *ast.LetOp) ast.Expr {
	var bindings []*ast.Binding
	for _, b := range append([]*ast.OpBinding{e.Let}, e.Ands...) {
		if k.holdsProvidedName(b) {
			operator := references(k.table.UsesAt(b))
			modules := k.modulesToOpen(k.providers(operator...), operator)
			k.made++
			k.names[b.Op] = localMark + b.Op.Text + spellInSymbols(k.made)
			bindings = append(bindings, bind(k.names[b.Op], openAround(modules, ast.NewIdent(ast.Loc{}, b.Op.Text))))
		}
	}
	return letAround(bindings, m.DefaultExpr(e))
}

// patternNeedsOpen reports whether the narrowed opens must go around p.
func (k *marker) patternNeedsOpen(p ast.Pattern) bool {
	switch p := p.(type) {
	case *ast.RecordPattern:
		return slices.ContainsFunc(p.Fields, func(f *ast.FieldPattern) bool { return k.holdsProvidedName(f) })
	case *ast.ConstructPattern:
		if record, ok := p.Arg.(*ast.RecordPattern); ok && k.patternNeedsOpen(record) {
			return true
		}
	}
	return k.holdsProvidedName(p)
}

func (k *marker) pattern(m *ast.Mapper, p ast.Pattern) ast.Pattern {
	if k.narrowed == nil || !k.patternNeedsOpen(p) {
		return m.DefaultPattern(p)
	}
	inside := references(usesIn(k, p))
	modules := k.modulesToOpen(k.providers(inside...), inside)
	outer := k.narrowed
	k.narrowed = nil
	marked := m.DefaultPattern(p)
	k.narrowed = outer
	for _, module := range slices.Backward(sparingHoles(modules, marked)) {
		marked = &ast.OpenPattern{Path: ast.Path{Name: module}, Pattern: marked}
	}
	return quietOpens(marked)
}
