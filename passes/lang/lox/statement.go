package lox

import (
	"fmt"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/internal/flow"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// A lowering turns a resolved program into OCaml. Each function takes depth, the number
// of calls that may still nest, before its own parameters.
type lowering struct {
	*world
	c   *mapper.Context // at the statement being lowered
	src *grammar.Source

	items []ast.Item
	block *[]*flow.Stmt // where statements go; nil at the top level, where they are items

	function *function
	large    bool // the program is
	hot      bool // the code at hand is worth making fast
	layouts  map[*classDecl]*layout
	methods  map[string][]*function // by name, of the global classes so far
	ids      map[*function]int      // of those methods
}

func newLowering(c *mapper.Context, w *world, src *grammar.Source) *lowering {
	return &lowering{
		world: w, c: c.Verbatim(), src: src,
		layouts: map[*classDecl]*layout{}, methods: map[string][]*function{}, ids: map[*function]int{},
	}
}

// opening returns what comes between the runtime and the program.
func (l *lowering) opening() []ast.Item { return l.c.Items(`open Lox let depth = $1`, maxCalls) }

// globalCells defines the cells of the globals that have been mentioned since the last call.
func (l *lowering) globalCells() (items []ast.Item) {
	for _, v := range l.pending {
		first := value{Expr: l.c.Expr(`Unset`)}
		if v.number {
			first = value{Expr: l.c.Expr(`0.`), kind: number}
		} else if v.name == "clock" {
			first.Expr = l.c.Expr(`clock`)
		}
		if v.inCell() {
			items = append(items, l.c.Items(`let $1 = $2`, l.c.Name(v.code), l.cell(v, first))...)
		}
	}
	l.pending = nil
	return items
}

// at returns the line that follows the message of an error at t.
func (l *lowering) at(t grammar.Token) string {
	place := "script"
	if l.function != nil {
		place = l.function.Name.text() + "()"
	}
	return "[line " + strconv.Itoa(t.Pos.Line) + "] in " + place
}

// helper adapts a call of the runtime to its place: it is inlined only in hot code.
func (l *lowering) helper(call ast.Expr) ast.Expr {
	if l.hot {
		return call
	}
	return lower.OutOfLine(call)
}

func (l *lowering) emit(s *flow.Stmt) {
	if l.block == nil {
		l.items = append(l.items, l.c.Items(`let () = $1`, flow.Body(l.c, s, l.c.Expr(`()`)))...)
	} else {
		*l.block = append(*l.block, s)
	}
}

// bind defines name for the statements that follow.
func (l *lowering) bind(name string, e ast.Expr) {
	c := l.c
	if l.block == nil {
		l.items = append(l.items, c.Items(`let $1 = $2`, c.Name(name), e)...)
	} else {
		l.emit(flow.Let(func(rest ast.Expr) ast.Expr { return c.Expr(`let $1 = $2 in $3`, c.Name(name), e, rest) }))
	}
}

// bindCode defines the code of functions that may call one another.
func (l *lowering) bindCode(functions ...*function) {
	c, bindings := l.c, make([]*ast.Binding, len(functions))
	for i, f := range functions {
		bindings[i] = l.code(f)
	}
	switch {
	case len(bindings) == 0:
	case l.block == nil:
		l.items = append(l.items, c.Items(`let rec $1...`, bindings)...)
	default:
		l.emit(flow.Let(func(rest ast.Expr) ast.Expr { return c.Expr(`let rec $1... in $2`, bindings, rest) }))
	}
}

// collect returns what emit emits.
func (l *lowering) collect(emit func()) *flow.Stmt {
	outer, list := l.block, []*flow.Stmt(nil)
	l.block = &list
	emit()
	l.block = outer
	return flow.Block(list...)
}

func (l *lowering) nested(s statement) *flow.Stmt { return l.collect(func() { l.statement(s) }) }

func (l *lowering) statements(list []declaration) {
	for _, s := range list {
		l.statement(s)
	}
}

func (l *lowering) statement(s statement) {
	if s == nil {
		return
	}
	outer := l.c
	l.c = outer.AtLoc(l.src.Span(s))
	switch s := s.(type) {
	case *classDecl:
		l.classDecl(s)
	case *funDecl:
		l.declareLate(s.Function.Name.variable, func() ast.Expr {
			l.bindCode(s.Function)
			return l.closure(s.Function)
		})
	case *varDecl:
		first := value{Expr: l.c.Expr(`Nil`)}
		if s.Value != nil {
			first = l.expression(s.Value)
		}
		l.declare(s.Name.variable, first)
	case *block:
		l.emit(l.collect(func() { l.statements(s.Declarations) }))
	case *exprStmt:
		l.discard(s.Value)
	case *printStmt:
		l.emit(flow.Do(l.c.Expr(`print $1`, l.boxed(l.expression(s.Value)))))
	case *returnStmt:
		if s.Value == nil {
			l.emit(flow.Return(l.fallback()))
		} else {
			l.emit(flow.Return(l.boxed(l.expression(s.Value))))
		}
	case *ifStmt:
		l.emit(flow.If(l.condition(s.Cond), l.nested(s.Then), l.nested(s.Else)))
	case *whileStmt:
		l.loop(s.Cond, s.Body, nil)
	case *forStmt:
		l.emit(l.collect(func() { l.forStmt(s) }))
	default:
		panic(fmt.Sprintf("unknown statement %T", s))
	}
	l.c = outer
}

func (l *lowering) forStmt(s *forStmt) {
	if s.Var != nil {
		l.statement(s.Var)
	}
	l.discard(s.Init)
	l.loop(s.Cond, s.Body, s.Step)
}

// loop lowers a loop whose condition and step may be nil.
func (l *lowering) loop(cond expression, body statement, step expression) {
	outer, test := l.hot, l.c.Expr(`true`)
	l.hot = outer || !lower.IsLarge(body)
	if cond != nil {
		test = l.condition(cond)
	}
	l.emit(flow.While(test, l.nested(body), l.collect(func() { l.discard(step) })))
	l.hot = outer
}

// discard evaluates e, which may be nil, for its effects.
func (l *lowering) discard(e expression) {
	switch e := e.(type) {
	case nil:
	case *assignment:
		l.emit(flow.Do(l.assignment(e, false).Expr))
	default:
		if v := l.expression(e); !v.atom {
			l.emit(flow.Do(l.c.Expr(`ignore $1`, v.Expr)))
		}
	}
}

// declare gives v its first value.
func (l *lowering) declare(v *variable, first value) {
	switch {
	case !v.inCell():
		l.bind(v.code, l.fit(v, first))
	case v.global:
		l.emit(flow.Do(l.store(v, first)))
	default:
		l.bind(v.code, l.cell(v, first))
	}
}

// declareLate declares a function or a class, whose definition may use its variable.
func (l *lowering) declareLate(v *variable, define func() ast.Expr) {
	if v.global || !v.early {
		l.declare(v, value{Expr: define()})
		return
	}
	l.declare(v, value{Expr: l.c.Expr(`Unset`)})
	l.emit(flow.Do(l.store(v, value{Expr: define()})))
}

// flat reports whether v is a number that cannot stay in a register.
func (v *variable) flat() bool { return v.number && (v.global || v.captured) }

// fit returns x in the form that v holds.
func (l *lowering) fit(v *variable, x value) ast.Expr {
	if v.number {
		return x.Expr
	}
	return l.boxed(x)
}

func (l *lowering) cell(v *variable, first value) ast.Expr {
	if v.flat() {
		return l.c.Expr(`{ number = $1 }`, first.Expr)
	}
	return l.c.Expr(`ref $1`, l.fit(v, first))
}

func (l *lowering) store(v *variable, x value) ast.Expr {
	if v.flat() {
		return l.c.Expr(`$1.number <- $2`, l.ident(v.code), x.Expr)
	}
	return l.c.Expr(`$1 := $2`, l.ident(v.code), l.fit(v, x))
}

func (l *lowering) load(n *name) value {
	v := n.variable
	x := value{Expr: l.ident(v.code), atom: !v.inCell()}
	if v.number {
		x.kind = number
	}
	switch {
	case x.atom:
	case v.flat():
		x.Expr = l.c.Expr(`$1.number`, x.Expr)
	case n.unsure:
		x.Expr = l.helper(l.c.Expr(`defined $1 $2 !$3`, l.at(n.Token), v.name, x.Expr))
	default:
		x.Expr = l.c.Expr(`!$1`, x.Expr)
	}
	return x
}

func (l *lowering) ident(name string) ast.Expr { return ast.NewIdent(l.c.Loc.Ghost(), name) }
