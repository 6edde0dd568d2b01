package coverage

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A place is where a point starts.
type place struct {
	file  string
	start position
}

// A counter is one call that counts. Several may be at one place, if a pass has made
// more than one expression of the code there.
type counter struct {
	place
	end    position
	number *ast.Literal // filled in once all are known
}

// An instrumenter turns e into (visit n; e) at each point. It never adds code after
// an expression, so tail calls stay so, and so do those under a constructor.
type instrumenter struct {
	c        *mapper.Context
	module   ast.Name
	counters []counter
	marked   map[ast.Expr]ast.Loc // the expressions ahead that start a point, and what leads to each
	current  place                // of the innermost point around the node being mapped
	texts    map[string][]byte    // of the files that locations name
	named    map[string]bool      // the files that the user's items name, as line directives make them do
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
			in.mark(c.Pattern, c.Body)
			return m.DefaultCase(c)
		},
		OnClassField: switchable(in, func(m *mapper.Mapper, f ast.ClassField) ast.ClassField {
			if init, ok := f.(*ast.InitializerField); ok {
				in.mark(init, init.Value)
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
		if isDerived(item) {
			out = append(out, item)
			continue
		}
		switch item := item.(type) {
		case *ast.EvalItem:
			in.mark(item, item.Value)
		case *ast.ValueItem:
			for _, b := range item.Bindings {
				if !item.Rec && computes(b.Value) {
					in.mark(b.Pattern, b.Value)
				}
			}
		}
		out = append(out, m.Item(item))
	}
	return out
}

// isDerived reports whether item is the code of derivers. Those on ppxlib give it the type's own location.
func isDerived(item ast.Item) bool {
	if values, ok := item.(*ast.ValueItem); ok { // as a binary tree has graft's
		return item.Location().IsGhost() && ast.FindAttribute(values.Bindings[0], "merlin.hide") != nil
	}
	include, ok := item.(*ast.IncludeItem)
	return ok && ast.FindAttribute(include.Decl, "merlin.hide") != nil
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
// The lead is the code that they follow or belong to, such as a case's pattern.
func (in *instrumenter) mark(lead ast.Node, list ...ast.Expr) {
	for _, e := range list {
		if _, refutes := e.(*ast.Unreachable); e != nil && !refutes && !mapper.Match(e, "assert false") {
			in.marked[e] = lead.Location()
		}
	}
}

func (in *instrumenter) markBody(lead ast.Node, e ast.Expr) {
	switch inner := e.(type) {
	case *ast.NewType:
		in.markBody(lead, inner.Body)
	case *ast.Constraint:
		in.markBody(lead, inner.Value)
	default:
		if !isFunction(e) {
			in.mark(lead, e)
		}
	}
}

func (in *instrumenter) markParts(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Function:
		var lead ast.Node = e
		if len(e.Params) > 0 && e.Params[0].Pattern != nil {
			lead = e.Params[0].Pattern
		}
		in.markBody(lead, e.Body)
	case *ast.Poly:
		in.markBody(e, e.Value)
	case *ast.If:
		in.mark(e, e.Then, e.Else)
	case *ast.While:
		in.mark(e, e.Body)
	case *ast.For:
		in.mark(e, e.Body)
	case *ast.Lazy:
		if computes(e.Value) { // a constant is not delayed at all
			in.mark(e, e.Value)
		}
	case *ast.Sequence:
		in.markBody(e, e.Rest)
	case *ast.Let:
		in.markBody(e, e.Body)
	case *ast.LetOp:
		in.mark(e, e.Body)
	case *ast.Apply:
		if op, ok := e.Fn.(*ast.Ident); ok && len(e.Args) == 2 && (op.Path.Name == "&&" || op.Path.Name == "||") {
			in.mark(e, e.Args[1].Value)
		}
	}
}

func (in *instrumenter) expr(m *mapper.Mapper, e ast.Expr) ast.Expr {
	in.markParts(e)
	lead, isMarked := in.marked[e]
	if !isMarked {
		return m.DefaultExpr(e)
	}
	delete(in.marked, e)
	outer := in.current
	var visit ast.Expr
	if in.isExpansion(e.Location(), lead) {
		visit = in.visit(e.Location())
	} else if loc := in.ownText(e, in.locate(e)); in.isWritten(loc) {
		visit = in.visit(loc)
	}
	e = m.DefaultExpr(e)
	in.current = outer
	if visit == nil {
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

// ownText returns loc, unless that is a guest's construct around the current point, as the
// whole loop is for the step of a "for". It then returns the first part of e that has text
// of its own, or no location if there is none, as for a return that is left implicit.
func (in *instrumenter) ownText(e ast.Expr, loc ast.Loc) ast.Loc {
	isAround := func(loc ast.Loc) bool {
		return loc.IsGhost() && loc.Start().Line().File == in.current.file &&
			positionOf(loc.Start()).compare(in.current.start) < 0 && in.current.start.compare(positionOf(loc.End())) < 0
	}
	if !in.isWritten(loc) || !isAround(loc) {
		return loc
	}
	var found ast.Loc
	ast.Inspect(e, func(n ast.Node) bool {
		part, isExpr := n.(ast.Expr)
		if !isExpr || !found.IsNone() {
			_, isCase := n.(*ast.Case)
			return found.IsNone() && !isCase
		}
		if _, isPoint := in.marked[part]; isPoint { // which may not run when e does
			return false
		}
		in.markParts(part)
		if loc := part.Location(); loc.IsGhost() && in.isWritten(loc) && !isAround(loc) {
			found = loc
		}
		return found.IsNone()
	})
	return found
}

// visit enters the point at loc and returns the call that counts it, or nil if there
// is to be none.
func (in *instrumenter) visit(loc ast.Loc) ast.Expr {
	p := place{loc.Start().Line().File, positionOf(loc.Start())}
	if in.off || p == in.current || p.start.line < 0 || p.start.column < 0 {
		return nil
	}
	in.current = p
	in.read(p.file)
	if in.module.Text == "" {
		in.module = in.c.Fresh("Coverage")
	}
	end := p.start
	if loc.End().Line().File == p.file { // a line directive may come between
		end = later(end, position{loc.End().Line().Number, max(loc.End().Column(), 0)})
	}
	loc = loc.Ghost()
	number := ast.NewInt(loc, 0)
	in.counters = append(in.counters, counter{p, end, number})
	return &ast.Apply{Meta: ast.Meta{Loc: loc}, Fn: ast.NewIdent(loc, in.module.Text, "visit"), Args: []*ast.Arg{{Value: number}}}
}

// isExpansion reports whether the code at loc is what a pass made of the user's own
// branch or body: it is ghost, but its lead is not, and it has a place after that.
func (in *instrumenter) isExpansion(loc, lead ast.Loc) bool {
	return loc.IsGhost() && !lead.IsGhost() && in.isWritten(lead) &&
		loc.Start().Line().File == lead.Start().Line().File &&
		lead.Start().Offset() < loc.Start().Offset() && loc.Start().Offset() < loc.End().Offset()
}

// isWritten reports whether the code at loc stands for text of the user's. In OCaml,
// ghost code is what a pass added. In a guest language all code is ghost: there a
// runtime has no file, and the code around the program has the whole file's location.
func (in *instrumenter) isWritten(loc ast.Loc) bool {
	file := loc.Start().Line().File
	start, end := loc.Start().Offset(), loc.End().Offset()
	switch {
	case loc.IsNone():
		return false
	case !loc.IsGhost():
		return file == in.c.FileName() || in.named[file] || in.read(file) != nil
	case start == end || strings.HasPrefix(strings.ToLower(filepath.Ext(file)), ".ml"):
		return false
	}
	text := in.read(file)
	return (text != nil || file == in.c.FileName()) && (start > 0 || end != len(text))
}

// filesNamedIn returns the files in the locations of the items of f, but for those that a pass added.
func filesNamedIn(f *ast.File) map[string]bool {
	files := map[string]bool{}
	for _, item := range f.Items {
		ast.Inspect(item, func(n ast.Node) bool {
			loc := n.Location()
			if !loc.IsGhost() && !loc.IsNone() {
				files[loc.Start().Line().File] = true
			}
			_, isItem := n.(ast.Item)
			return !isItem || !loc.IsGhost()
		})
	}
	delete(files, "")
	delete(files, "_none_")
	return files
}

// read returns the text of a file that a location names, or nil if there is none.
func (in *instrumenter) read(file string) []byte {
	text, known := in.texts[file]
	if !known {
		text, _ = in.c.ReadFile(file) // the counts are of use without the text
		if context, _ := in.c.LookupEnv("INSIDE_DUNE"); text == nil && filepath.IsAbs(context) {
			text, _ = in.c.ReadFile(filepath.Join(context, file)) // a sandbox lacks the .mll of a lexer
		}
		in.texts[file] = text
	}
	return text
}
