package coverage

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A place is a point in some file.
type place struct {
	file string
	point
}

// A counter is one call that counts. Several may be at one place, if a pass has made
// more than one expression of the code there.
type counter struct {
	place
	number *ast.Literal // filled in once all are known
}

// An instrumenter turns e into (visit n; e) at each point. It never adds code after
// an expression, so tail calls stay so, and so do those under a constructor.
type instrumenter struct {
	c        *mapper.Context
	module   ast.Name
	counters []counter
	marked   map[ast.Expr]bool // the expressions ahead that start a point
	current  place             // of the innermost point around the node being mapped
	texts    map[string][]byte // of the files that locations name
	off      bool
}

func (in *instrumenter) mapper() *mapper.Mapper {
	return &mapper.Mapper{
		OnAttribute:     func(_ *mapper.Mapper, a *ast.Attribute) *ast.Attribute { return a },
		OnExtension:     func(_ *mapper.Mapper, e *ast.Extension) *ast.Extension { return e },
		OnExpr:          switchable(in, in.expr),
		OnBinding:       switchable(in, (*mapper.Mapper).DefaultBinding),
		OnModuleBinding: switchable(in, (*mapper.Mapper).DefaultModuleBinding),
		OnItems:         in.items,
		OnCase: func(m *mapper.Mapper, c *ast.Case) *ast.Case {
			in.mark(c.Body)
			return m.DefaultCase(c)
		},
		OnClassField: switchable(in, func(m *mapper.Mapper, f ast.ClassField) ast.ClassField {
			if init, ok := f.(*ast.InitializerField); ok {
				in.mark(init.Value)
			}
			return m.DefaultClassField(f)
		}),
	}
}

// setting returns the word in [@coverage WORD], which must be one of those given.
func (in *instrumenter) setting(a *ast.Attribute, words ...string) string {
	if id, ok := ast.PayloadExpr(a.Payload).(*ast.Ident); ok && slices.ContainsFunc(words, id.Path.Is) {
		return id.Path.Name
	}
	in.c.Report(in.c.At(a).Errorf("Here the attribute coverage takes %s.", strings.Join(words, " or ")))
	return ""
}

// switchable returns a hook that leaves out a node with [@coverage off].
func switchable[N ast.Node](in *instrumenter, hook func(*mapper.Mapper, N) N) func(*mapper.Mapper, N) N {
	return func(m *mapper.Mapper, n N) N {
		a := ast.FindAttribute(n, "coverage")
		if a == nil {
			return hook(m, n)
		}
		defer func(off bool) { in.off = off }(in.off)
		in.off = in.setting(a, "off") == "off"
		return hook(m, ast.WithAttrs(n, slices.DeleteFunc(slices.Clone(n.Attributes()), func(b *ast.Attribute) bool { return b == a })))
	}
}

func (in *instrumenter) items(m *mapper.Mapper, items []ast.Item) (out []ast.Item) {
	defer func(off bool) { in.off = off }(in.off)
	isSwitch := func(item ast.Item) bool {
		return ast.Floating(item) != nil && ast.Floating(item).Name.Text == "coverage"
	}
	excluded := slices.ContainsFunc(items, func(item ast.Item) bool {
		return isSwitch(item) && mapper.Match(item, "[@@@coverage exclude_file]")
	})
	in.off = in.off || excluded
	for _, item := range items {
		if isSwitch(item) {
			in.off = in.setting(ast.Floating(item), "on", "off", "exclude_file") != "on" || excluded
			continue
		}
		switch item := item.(type) {
		case *ast.EvalItem:
			in.mark(item.Value)
		case *ast.ValueItem:
			for _, b := range item.Bindings {
				if !item.Rec && computes(b.Value) {
					in.mark(b.Value)
				}
			}
		}
		out = append(out, m.Item(item))
	}
	return out
}

// computes reports whether e does more than name or build a value.
func computes(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Apply, *ast.Let, *ast.Sequence, *ast.Match, *ast.Try, *ast.If, *ast.While, *ast.For,
		*ast.Assert, *ast.SetField, *ast.Open, *ast.LetModule, *ast.LetException, *ast.LetOp, *ast.Send:
		return true
	}
	return false
}

// isFunction reports whether e is a function. A counter before one would change the
// arity of the function around it.
func isFunction(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Function:
		return true
	case *ast.NewType:
		return isFunction(e.Body)
	case *ast.Constraint:
		return isFunction(e.Value)
	}
	return false
}

// mark makes points of expressions, which may be nil, but for those that nobody means to reach.
func (in *instrumenter) mark(list ...ast.Expr) {
	for _, e := range list {
		if _, refutes := e.(*ast.Unreachable); e != nil && !refutes && !mapper.Match(e, "assert false") {
			in.marked[e] = true
		}
	}
}

func (in *instrumenter) markBody(e ast.Expr) {
	switch inner := e.(type) {
	case *ast.NewType:
		in.markBody(inner.Body)
	case *ast.Constraint:
		in.markBody(inner.Value)
	default:
		if !isFunction(e) {
			in.mark(e)
		}
	}
}

func (in *instrumenter) markParts(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Function:
		in.markBody(e.Body)
	case *ast.Poly:
		in.markBody(e.Value)
	case *ast.If:
		in.mark(e.Then, e.Else)
	case *ast.While:
		in.mark(e.Body)
	case *ast.For:
		in.mark(e.Body)
	case *ast.Lazy:
		if computes(e.Value) { // a constant is not delayed at all
			in.mark(e.Value)
		}
	case *ast.Sequence:
		in.markBody(e.Rest)
	case *ast.Let:
		in.markBody(e.Body)
	case *ast.LetOp:
		in.mark(e.Body)
	case *ast.Apply:
		if op, ok := e.Fn.(*ast.Ident); ok && len(e.Args) == 2 && (op.Path.Name == "&&" || op.Path.Name == "||") {
			in.mark(e.Args[1].Value)
		}
	}
}

func (in *instrumenter) expr(m *mapper.Mapper, e ast.Expr) ast.Expr {
	in.markParts(e)
	if !in.marked[e] {
		return m.DefaultExpr(e)
	}
	delete(in.marked, e)
	outer := in.current
	visit := in.visit(in.locate(e))
	e = m.DefaultExpr(e)
	if in.current = outer; visit == nil {
		return e
	}
	return &ast.Sequence{Meta: ast.Meta{Loc: e.Location().Ghost()}, First: visit, Rest: e}
}

// locate returns the place of what e does first. A guest's statements are strung
// together by code that has the place of their whole block.
func (in *instrumenter) locate(e ast.Expr) ast.Loc {
	loc := e.Location()
	for e != nil && e.Location().IsGhost() {
		switch block := e.(type) {
		case *ast.Sequence:
			e = block.First
		case *ast.Let:
			e = block.Bindings[0].Value
		default:
			return loc
		}
		if in.isWritten(e.Location()) && e.Location().IsGhost() {
			loc = e.Location()
		}
	}
	return loc
}

// visit enters the point at loc and returns the call that counts it, or nil if there
// is to be none.
func (in *instrumenter) visit(loc ast.Loc) ast.Expr {
	line := loc.Start().Line()
	p := place{line.File, point{line.Number, loc.Start().Column()}}
	if in.off || p == in.current || !in.isWritten(loc) {
		return nil
	}
	if in.current = p; in.module.Text == "" {
		in.module = in.c.Fresh("Coverage")
	}
	loc = loc.Ghost()
	number := ast.NewInt(loc, 0)
	in.counters = append(in.counters, counter{p, number})
	return &ast.Apply{Meta: ast.Meta{Loc: loc}, Fn: ast.NewIdent(loc, in.module.Text, "visit"), Args: []*ast.Arg{{Value: number}}}
}

// isWritten reports whether the code at loc stands for text of the user's. In OCaml,
// ghost code is what a pass added. In a guest language all code is ghost: there a
// runtime has no file, and the code around the program has the whole file's location.
func (in *instrumenter) isWritten(loc ast.Loc) bool {
	file, start, end := loc.Start().Line().File, loc.Start().Offset(), loc.End().Offset()
	if loc.IsNone() || loc.IsGhost() && (start == end || strings.HasPrefix(filepath.Ext(file), ".ml")) {
		return false
	}
	text, known := in.texts[file]
	if !known {
		text, _ = in.c.ReadFile(file) // nil if there is none
		in.texts[file] = text
	}
	return (text != nil || file == in.c.FileName()) && (!loc.IsGhost() || start > 0 || end != len(text))
}
