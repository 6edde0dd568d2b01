package printer

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// statements writes a chain of sequences and lets, each on its own line.
func (p *printer) statements(e ast.Expr, next follower) {
	p.open()
	for more := true; more; {
		e = p.statement(e)
		p.line(0)
		switch e.(type) {
		case *ast.Let, *ast.Sequence, *ast.LetOp:
			more = len(e.Attributes()) == 0
		default:
			more = false
		}
	}
	p.expr(e, levelSequence, next)
	p.close()
}

// statement writes e up to its semicolon or its in, and returns the rest.
func (p *printer) statement(e ast.Expr) (rest ast.Expr) {
	if e, ok := e.(*ast.Sequence); ok {
		p.element(e.First)
		p.char(';')
		return e.Rest
	}
	p.open()
	switch e := e.(type) {
	case *ast.Let:
		p.localBindings(e.Rec, e.Bindings)
		rest = e.Body
	case *ast.LetOp:
		p.opBinding(e.Let, token.Let)
		for _, b := range e.Ands {
			p.nextBinding()
			p.opBinding(b, token.And)
		}
		rest = e.Body
	case *ast.LetModule:
		p.localKeyword("module", e.Attrs)
		p.moduleBinding(&e.Name, e.Module)
		rest = e.Body
	case *ast.LetException:
		if e.Constructor.Rebind != nil {
			p.need(ast.OCaml505, e.Loc, "A local exception that renames another")
		}
		p.localKeyword("exception", e.Attrs)
		p.char(' ')
		p.extensionConstructor(e.Constructor, e.Constructor.Attrs)
		rest = e.Body
	case *ast.Open:
		p.keyword(withOverride("let open!", e.Decl.Override), e.Decl.Attrs)
		p.char(' ')
		p.module(e.Decl.Module, modFunctor)
		rest = e.Body
	case *ast.LetItem:
		p.localItem(e.Item)
		rest = e.Body
	}
	p.in()
	return rest
}

// in ends the group of a local definition.
func (p *printer) in() {
	p.space(0)
	p.word("in")
	p.close()
}

// withOverride returns a keyword that ends in !, without it unless override is set.
func withOverride(keyword string, override bool) string {
	if override {
		return keyword
	}
	return keyword[:len(keyword)-1]
}

// localBindings writes let … and …, in a group that is open before and after.
func (p *printer) localBindings(rec bool, bindings []*ast.Binding) {
	for i, b := range bindings {
		if i > 0 {
			p.nextBinding()
		}
		attrs := p.bindingHead(i, rec, b.Attrs)
		p.binding(b.Pattern, b.Annotation, b.Value)
		p.itemAttributes(attrs)
	}
}

func (p *printer) nextBinding() {
	p.close()
	p.line(0)
	p.open()
}

func (p *printer) opBinding(b *ast.OpBinding, class token.Class) {
	if token.Classify(b.Op.Text) != class {
		p.fail(b.Op.Loc, "%q is not a valid name for this binding operator.", b.Op.Text)
	}
	p.open()
	p.word(b.Op.Text)
	p.char(' ')
	p.binding(b.Pattern, nil, b.Value)
}

// localKeyword writes let and a second keyword. From OCaml 5.5, the extension
// and the attributes of the whole expression stand between the two.
func (p *printer) localKeyword(word string, attrs []*ast.Attribute) {
	if p.version < ast.OCaml505 {
		p.word("let ")
		p.keyword(word, attrs)
		return
	}
	p.keyword("let", attrs)
	p.char(' ')
	p.word(word)
}

// localItem writes let and an item. One that cannot follow let is opened as a structure.
func (p *printer) localItem(item ast.Item) {
	direct := p.version >= ast.OCaml505 || p.anyVersion
	switch item := item.(type) {
	case *ast.ValueItem:
		p.localBindings(item.Rec, item.Bindings)
		return
	case *ast.EvalItem, *ast.IncludeItem:
		direct = false
	case *ast.AttributeItem:
		p.need(ast.OCaml505, item.Loc, "A local floating attribute")
	}
	if !direct {
		p.word("let open struct")
		block(p, []ast.Item{item}, (*printer).item)
		return
	}
	comments := p.comments
	p.comments = false
	p.word("let ")
	if ext, ok := item.(*ast.ExtensionItem); ok && !startsLocally(ext.Ext.Payload) {
		p.extensionItem(ext.Ext, ext.Attrs)
	} else {
		p.item(item)
	}
	p.comments = comments
}

// startsLocally reports whether the keyword of a payload's first item, if any, can follow let.
func startsLocally(payload ast.Payload) bool {
	if items, ok := payload.(*ast.ItemsPayload); ok && len(items.Items) > 0 {
		switch items.Items[0].(type) {
		case *ast.ValueItem, *ast.IncludeItem:
			return false
		}
	}
	return true
}

// subject writes what a match looks at or an if tests, and the keyword after it.
func (p *printer) subject(e ast.Expr, keyword string) {
	p.char(' ')
	p.operand(e, levelExpr)
	p.space(0)
	p.word(keyword)
}

func (p *printer) match(e *ast.Match) {
	p.open()
	p.open()
	p.keyword("match", e.Attrs)
	p.space(2)
	if t, ok := e.Value.(*ast.Tuple); ok && len(t.Attrs) == 0 && !hasLabels(t) {
		p.tuple(t)
	} else {
		p.expr(e.Value, levelSequence, beforeBar)
	}
	p.withCases(e.Cases, e.Loc)
}

func (p *printer) try(e *ast.Try) {
	p.open()
	p.open()
	p.keyword("try", e.Attrs)
	p.space(2)
	p.expr(e.Body, levelSequence, beforeBar)
	p.withCases(e.Cases, e.Loc)
}

// withCases ends a match or a try, and the two groups that it opened.
func (p *printer) withCases(cases []*ast.Case, loc ast.Loc) {
	p.space(0)
	p.word("with")
	p.close()
	p.cases(cases, 0, loc)
	p.close()
}

// cases gives each case a line, but lets a single one stay on its keyword's.
func (p *printer) cases(cases []*ast.Case, offset int8, loc ast.Loc) {
	p.require(len(cases) > 0, loc, "an empty list of cases")
	for i, c := range cases {
		p.alternative(i, offset)
		p.arm(c)
	}
	if len(cases) > 1 {
		p.force()
	}
}

// alternative starts the index-th case or constructor. The first has a bar only
// if it starts a line.
func (p *printer) alternative(index int, offset int8) {
	if index == 0 {
		p.split(markBar, offset)
	} else {
		p.space(offset)
		p.word("| ")
	}
}

func (p *printer) arm(c *ast.Case) {
	p.open()
	p.guarded(c.Pattern, c.Guard)
	p.word(" ->")
	if u, ok := c.Body.(*ast.Unreachable); ok && c.Guard == nil && len(u.Attrs) == 0 {
		p.word(" .")
	} else {
		p.space(2)
		p.expr(c.Body, levelSequence, beforeBar)
	}
	p.close()
}

func (p *printer) guarded(pattern ast.Pattern, guard ast.Expr) {
	p.open()
	p.bareTuple(pattern, patAlias)
	if guard != nil {
		p.fill(0)
		p.word("when ")
		p.operand(guard, levelExpr)
	}
	p.close()
}

// conditional writes a chain of else ifs, with one group for each branch.
func (p *printer) conditional(e *ast.If, next follower) {
	p.open()
	p.open()
	for {
		p.nest()
		p.keyword("if", e.Attrs)
		p.subject(e.Cond, "then")
		p.close()
		if e.Else == nil {
			p.lastBranch(e.Then, next)
			return
		}
		block := p.branch(e.Then, beforeElse)
		p.space(0)
		p.open()
		p.wordIf(block, "end ")
		p.word("else")
		rest, ok := e.Else.(*ast.If)
		if !ok {
			p.lastBranch(e.Else, next)
			return
		}
		p.char(' ')
		e = rest
	}
}

// branch writes a branch and closes its group. It reports whether it began a
// block, which the caller has to end.
func (p *printer) branch(e ast.Expr, next follower) (block bool) {
	block = p.needsParens(e, levelExpr, next)
	if block {
		p.word(" begin")
		p.line(2)
		p.body(e)
	} else {
		p.space(2)
		p.expr(e, levelExpr, next)
	}
	p.close()
	return block
}

func (p *printer) lastBranch(e ast.Expr, next follower) {
	if p.branch(e, next) {
		p.space(0)
		p.word("end")
	}
	p.close()
}

func (p *printer) while(e *ast.While) {
	p.open()
	p.open()
	p.keyword("while", e.Attrs)
	p.subject(e.Cond, "do")
	p.loopBody(e.Body)
}

func (p *printer) forLoop(e *ast.For) {
	p.open()
	p.open()
	p.keyword("for", e.Attrs)
	p.char(' ')
	p.pattern(e.Var, patCons)
	p.word(" = ")
	p.operand(e.From, levelExpr)
	p.fill(2)
	p.wordIf(e.Down, "down")
	p.word("to")
	p.subject(e.To, "do")
	p.loopBody(e.Body)
}

// loopBody closes the groups of a loop's head and of the loop.
func (p *printer) loopBody(body ast.Expr) {
	p.close()
	p.space(2)
	p.body(body)
	p.space(0)
	p.word("done")
	p.close()
}
