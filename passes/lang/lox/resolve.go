package lox

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// maxArguments is the language's limit for a call and for a declaration.
const maxArguments = 255

// A world is what a program, or all the phrases of a REPL, have in common.
type world struct {
	open    bool // more code may come, so nothing is known about a global
	globals map[string]*variable
	pending []*variable    // the globals that no OCaml defines yet
	keys    map[string]int // of properties
	strings map[string]int // of literals
	names   int
}

func newWorld(open bool) *world {
	return &world{
		open:    open,
		globals: map[string]*variable{},
		keys:    map[string]int{"init": 0},
		strings: map[string]int{},
	}
}

// fresh returns an OCaml name. Only such names end in _ and a number.
func (w *world) fresh(base string) string {
	w.names++
	return strings.ToLower(base[:1]) + base[1:] + "_" + strconv.Itoa(w.names)
}

// A variable is one local declaration, or all the declarations of a global.
type variable struct {
	name, code string
	global     bool
	owner      *function // nil outside any
	depth      int       // of its block
	hides      *variable

	declarations int
	assigned     bool
	captured     bool // another function uses it
	begun        bool // from here on in the text, it is defined whenever a use runs
	complete     bool // its declaration has ended
	early        bool // it is used before that

	function *function
	class    *classDecl
	sources  []expression // all that it is set to, with nil for anything else
	number   bool
}

// constant reports whether v keeps the value that its declaration gives it.
func (v *variable) constant() bool { return v.declarations == 1 && !v.assigned }

// inCell reports whether v lives in a mutable cell.
func (v *variable) inCell() bool { return !v.constant() || v.early }

// A resolver binds names to variables, and finds the mistakes that are not of syntax.
type resolver struct {
	*world
	src      *grammar.Source
	visible  map[string]*variable // the locals
	locals   []*variable          // in order of declaration
	all      []*variable          // that have a declaration
	depth    int
	function *function
	class    *classDecl
	errs     ast.Diagnostics
}

func resolve(w *world, src *grammar.Source, p *program) error {
	r := &resolver{world: w, src: src, visible: map[string]*variable{}}
	r.statements(p.Declarations)
	if len(r.errs) == 0 {
		findNumbers(r.all)
	}
	return r.errs.Err()
}

func (r *resolver) errorf(t grammar.Token, format string, args ...any) {
	r.errs = append(r.errs, ast.Errorf(r.src.Loc(t), format, args...))
}

func (r *resolver) scoped(inside func()) {
	n := len(r.locals)
	r.depth++
	inside()
	r.depth--
	for i := len(r.locals) - 1; i >= n; i-- {
		r.visible[r.locals[i].name] = r.locals[i].hides
	}
	r.locals = r.locals[:n]
}

func (r *resolver) global(text string) *variable {
	v := r.globals[text]
	if v == nil {
		v = &variable{name: text, code: r.fresh(text), global: true, assigned: r.open, early: r.open}
		r.globals[text], r.pending = v, append(r.pending, v)
	}
	return v
}

func (r *resolver) local(text string) *variable {
	v := &variable{
		name:         text,
		code:         r.fresh(text),
		owner:        r.function,
		depth:        r.depth,
		hides:        r.visible[text],
		declarations: 1,
	}
	r.visible[text], r.locals = v, append(r.locals, v)
	return v
}

// implicit declares this or super.
func (r *resolver) implicit(text string) *variable {
	v := r.local(text)
	v.begun, v.complete = true, true
	return v
}

// declare declares n, which gets the value of source if that is not nil.
func (r *resolver) declare(n *name, source expression) *variable {
	if r.depth == 0 {
		n.variable = r.global(n.text())
		n.variable.declarations++
	} else {
		n.variable = r.local(n.text())
		if n.variable.hides != nil && n.variable.hides.depth == r.depth {
			r.errorf(n.Token, "%s is already declared in this scope.", n.text())
		}
	}
	n.variable.sources, r.all = append(n.variable.sources, source), append(r.all, n.variable)
	return n.variable
}

func (r *resolver) begin(v *variable) { v.begun = !v.global || !r.open }

func (r *resolver) use(n *name) {
	v := r.visible[n.text()]
	switch {
	case v == nil && isThis(n):
		r.errorf(n.Token, "this can be used only in a method.")
		return
	case v == nil:
		v = r.global(n.text())
	case !v.begun:
		r.errorf(n.Token, "The local variable %s cannot be used in its own initializer.", n.text())
	}
	n.variable, n.unsure = v, !v.begun
	v.early, v.captured = v.early || !v.complete, v.captured || v.owner != r.function
}

func (r *resolver) statements(list []declaration) {
	for _, s := range list {
		r.statement(s)
	}
}

func (r *resolver) statement(s statement) {
	switch s := s.(type) {
	case nil:
	case *classDecl:
		r.classDecl(s)
	case *funDecl:
		v := r.declare(s.Function.Name, nil)
		r.begin(v)
		r.body(s.Function)
		v.function, v.complete = s.Function, true
	case *varDecl:
		v := r.declare(s.Name, s.Value)
		r.expression(s.Value)
		r.begin(v)
		v.complete = true
	case *block:
		r.scoped(func() { r.statements(s.Declarations) })
	case *exprStmt:
		r.expression(s.Value)
	case *printStmt:
		r.expression(s.Value)
	case *returnStmt:
		if r.function == nil {
			r.errorf(s.First(), "return can be used only in a function.")
		} else if r.function.isInit() && s.Value != nil {
			r.errorf(s.First(), "An initializer cannot return a value.")
		}
		r.expression(s.Value)
	case *ifStmt:
		r.expression(s.Cond)
		r.statement(s.Then)
		r.statement(s.Else)
	case *whileStmt:
		r.expression(s.Cond)
		r.statement(s.Body)
	case *forStmt:
		r.scoped(func() {
			if s.Var != nil {
				r.statement(s.Var)
			}
			r.expression(s.Init)
			r.expression(s.Cond)
			r.expression(s.Step)
			r.statement(s.Body)
		})
	default:
		panic(fmt.Sprintf("unknown statement %T", s))
	}
}

func (f *function) isInit() bool { return f.class != nil && f.Name.text() == "init" }

func (r *resolver) classDecl(c *classDecl) {
	switch {
	case c.Super == nil:
	case c.Super.text() == c.Name.text():
		r.errorf(c.Super.Token, "A class cannot inherit from itself.")
	default:
		r.use(c.Super)
	}
	v, outer := r.declare(c.Name, nil), r.class
	r.begin(v)
	r.class = c
	r.scoped(func() {
		c.superVar = r.implicit("super")
		for _, m := range c.Methods {
			m.class = c
			r.body(m)
		}
	})
	r.class = outer
	v.class, v.complete = c, true
}

func (r *resolver) body(f *function) {
	if len(f.Params) > maxArguments {
		r.errorf(f.Params[maxArguments].Token, "A function can have at most %d parameters.", maxArguments)
	}
	outer := r.function
	r.function, f.code = f, r.fresh(f.Name.text()+"_code")
	r.scoped(func() {
		if f.class != nil {
			f.this = r.implicit("this")
		}
		for _, p := range f.Params {
			v := r.declare(p, nil)
			v.begun, v.complete = true, true
		}
		r.statements(f.Body.Declarations)
	})
	r.function = outer
}

func (r *resolver) expression(e expression) {
	switch e := e.(type) {
	case nil, *literal:
	case *name:
		r.use(e)
	case *grouping:
		r.expression(e.Value)
	case *unary:
		r.expression(e.Operand)
	case *binary:
		r.expression(e.Left)
		r.expression(e.Right)
	case *property:
		r.expression(e.Object)
	case *assignment:
		r.assignment(e)
	case *call:
		if r.function != nil {
			r.function.calls = true
		}
		r.expression(e.Callee)
		for i, arg := range e.Args {
			if i == maxArguments {
				r.errorf(arg.First(), "A call can have at most %d arguments.", maxArguments)
			}
			r.expression(arg)
		}
	case *super:
		e.class, e.this = r.class, r.visible["this"]
		if r.class == nil {
			r.errorf(e.First(), "super can be used only in a method.")
		} else if r.class.Super == nil {
			r.errorf(e.First(), "super cannot be used in %s, which has no superclass.", r.class.Name.text())
		}
	default:
		panic(fmt.Sprintf("unknown expression %T", e))
	}
}

func (r *resolver) assignment(e *assignment) {
	r.expression(e.Target)
	r.expression(e.Value)
	switch target := e.Target.(type) {
	case *name:
		v := target.variable
		v.assigned, v.sources = true, append(v.sources, e.Value)
	case *property:
		if m := methodOf(target.Object); m != nil {
			m.sets = append(m.sets, target.Last().Value)
		}
	}
}

// methodOf returns the method whose instance e is, or nil if e is not this.
func methodOf(e expression) *function {
	if n, ok := e.(*name); ok && isThis(n) && n.variable != nil {
		return n.variable.owner
	}
	return nil
}
