package microc

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/parse/grammar"
)

// A unit is a resolved program.
type unit struct {
	functions []*function
	globals   []*declared
	main      *function
	stack     int // where it starts
	words     int // in the store
	usesStore bool
	names     int
}

// fresh returns an OCaml name. Only such names start with _.
func (u *unit) fresh(base string) string {
	u.names++
	return "_" + base + "_" + strconv.Itoa(u.names)
}

// A resolver binds names, places variables, and finds the mistakes that are not of syntax.
type resolver struct {
	unit
	src     *grammar.Source
	byName  map[string]*function
	visible map[string]*variable
	undo    []func() // one for each declaration in an open block

	function         *function
	locals           []*variable
	inLoop, inSwitch bool
	placed           int
	errs             ast.Diagnostics
}

func resolve(src *grammar.Source, p *program) (*unit, error) {
	r := &resolver{src: src, byName: map[string]*function{}, visible: map[string]*variable{}, function: &function{}}
	for _, d := range p.Definitions {
		r.define(d)
	}
	globals := r.locals
	for _, g := range r.globals {
		r.initial(g.Value, g.variable.sizes)
	}
	for _, f := range r.functions {
		r.body(f)
	}
	r.stack = r.place(globals, 1)
	r.words = storeWords(r.placed)
	r.main = r.byName["main"]
	if r.main == nil {
		r.errorf(p.First(), "The program has no function main.")
	}
	r.errs.Sort()
	return &r.unit, r.errs.Err()
}

func (r *resolver) errorf(t grammar.Token, format string, args ...any) {
	r.errs = append(r.errs, ast.Errorf(r.src.Loc(t), format, args...))
}

func (r *resolver) twice(second, first grammar.Token) {
	d := ast.Errorf(r.src.Loc(second), "%s is defined twice.", second.Value)
	r.errs = append(r.errs, d.Notef(r.src.Loc(first), "This is the first definition."))
}

// unknown reports a name that table lacks. Only the first few get a hint, which takes a
// look at every name.
func unknown[T any](r *resolver, t grammar.Token, what string, table map[string]T) {
	const hinted = 20
	d := ast.Errorf(r.src.Loc(t), "There is no %s %s.", what, t.Value)
	r.errs = append(r.errs, d)
	if len(r.errs) > hinted {
		return
	}
	if hint := spell.Hint(t.Value, slices.Sorted(maps.Keys(table))); hint != "" {
		d.Notes = []ast.Note{{Message: hint}}
	}
}

func (r *resolver) define(d definition) {
	switch d := d.(type) {
	case *function:
		if d.Body == nil {
			return
		}
		if first := r.byName[d.Name.Value]; first != nil {
			r.twice(d.Name, first.Name)
		}
		d.code = r.fresh(d.Name.Value)
		r.byName[d.Name.Value] = d
		r.functions = append(r.functions, d)
	case *declaration:
		for _, g := range d.Variables {
			g.variable = r.variable(g.Declarator, g.Value)
			if first := r.visible[g.variable.name.Value]; first != nil {
				r.twice(g.variable.name, first.name)
			}
			g.variable.global, r.globals = true, append(r.globals, g)
			r.declare(g.variable)
		}
	}
}

func (r *resolver) variable(d *declarator, value initial) *variable {
	t, sizes, _ := describe(d, value)
	return &variable{name: t, code: r.fresh(t.Value), sizes: sizes}
}

func (r *resolver) declare(v *variable) {
	text := v.name.Value
	hidden := r.visible[text]
	r.visible[text], r.locals = v, append(r.locals, v)
	r.undo = append(r.undo, func() {
		r.visible[text] = hidden
		if hidden == nil {
			delete(r.visible, text)
		}
	})
}

func (r *resolver) scoped(inside func()) {
	n := len(r.undo)
	inside()
	for _, undo := range slices.Backward(r.undo[n:]) {
		undo()
	}
	r.undo = r.undo[:n]
}

func (r *resolver) body(f *function) {
	r.function, r.locals = f, nil
	r.scoped(func() {
		for _, p := range f.Params {
			p.variable = r.variable(p.Declarator, nil)
			p.variable.sizes = nil // an array is passed as its address
			if first := r.visible[p.variable.name.Value]; first != nil && !first.global {
				r.twice(p.variable.name, first.name)
			}
			r.declare(p.variable)
		}
		r.statement(f.Body)
	})
	f.frame = r.place(r.locals, 0)
}

// initial checks the first value, which may be nil, of a variable with these sizes.
func (r *resolver) initial(value initial, sizes []int) {
	list, isList := value.(*initialList)
	switch {
	case value == nil:
	case isList && len(sizes) == 0:
		r.errorf(value.First(), "Only an array can start with a list of values.")
	case isList:
		if len(list.Values) > sizes[0] {
			r.errorf(list.Values[sizes[0]].First(), "This is one value too many for an array of %d.", sizes[0])
		}
		for _, v := range list.Values {
			r.initial(v, sizes[1:])
		}
	case len(sizes) > 0:
		r.errorf(value.First(), "An array's values go between braces.")
	default:
		r.values(value)
	}
}

func (r *resolver) items(list []item) {
	r.scoped(func() {
		for _, s := range list {
			r.statement(s)
		}
	})
}

func (r *resolver) loop(body statement) {
	outer := r.inLoop
	r.inLoop = true
	r.statement(body)
	r.inLoop = outer
}

func (r *resolver) statement(s statement) {
	switch s := s.(type) {
	case nil:
	case *declaration:
		for _, d := range s.Variables {
			d.variable = r.variable(d.Declarator, d.Value)
			r.initial(d.Value, d.variable.sizes)
			r.declare(d.variable)
		}
	case *block:
		r.items(s.Items)
	case *exprStmt:
		r.expression(s.Value, false)
	case *jumpStmt:
		if s.Break && !r.inLoop && !r.inSwitch {
			r.errorf(s.First(), "break can be used only in a loop or a switch.")
		} else if !s.Break && !r.inLoop {
			r.errorf(s.First(), "continue can be used only in a loop.")
		}
	case *returnStmt:
		r.expression(s.Value, !r.function.Void)
	case *ifStmt:
		r.values(s.Cond)
		r.statement(s.Then)
		r.statement(s.Else)
	case *whileStmt:
		r.values(s.Cond)
		r.loop(s.Body)
	case *doStmt:
		r.loop(s.Body)
		r.values(s.Cond)
	case *forStmt:
		r.scoped(func() {
			if s.Declaration != nil {
				r.statement(s.Declaration)
			}
			r.expression(s.Init, false)
			r.values(s.Cond)
			r.expression(s.Step, false)
			r.loop(s.Body)
		})
	case *rangeStmt:
		r.target(s.Target, "be assigned").assigned = true
		r.values(s.Bounds...)
		r.loop(s.Body)
	case *switchStmt:
		r.switchStmt(s)
	default:
		panic(fmt.Sprintf("unknown statement %T", s))
	}
}

func (r *resolver) switchStmt(s *switchStmt) {
	r.values(s.Value)
	outer, hasDefault := r.inSwitch, false
	r.inSwitch = true
	for _, c := range s.Cases {
		for _, l := range c.Labels {
			r.values(l.Value)
			if l.Value == nil && hasDefault {
				r.errorf(l.First(), "This switch already has a default.")
			}
			hasDefault = hasDefault || l.Value == nil
		}
		r.items(c.Items)
	}
	r.inSwitch = outer
}

func (r *resolver) values(list ...expression) {
	for _, e := range list {
		r.expression(e, true)
	}
}

// expression resolves e, which may be nil. Used tells that its value is.
func (r *resolver) expression(e expression, used bool) {
	switch e := e.(type) {
	case nil, *literal, *newline:
	case *name:
		e.variable = r.visible[e.First().Value]
		if e.variable == nil {
			unknown(r, e.First(), "variable", r.visible)
		} else {
			e.variable.exposed = true
		}
	case *grouping:
		r.expression(e.Value, used)
	case *unary:
		if e.First().Value == "&" {
			r.target(e.Operand, "have its address taken").addressed = true
			return
		}
		r.usesStore = r.usesStore || e.First().Value == "*"
		r.values(e.Operand)
	case *increment:
		r.target(e.Target, "be changed by "+e.Op.Value).assigned = true
	case *binary:
		r.values(e.Left, e.Right)
	case *assignment:
		r.target(e.Left, "be assigned").assigned = true
		r.values(e.Right)
	case *conditional:
		r.values(e.Cond)
		r.expression(e.Then, used)
		r.expression(e.Else, used)
	case *index:
		r.index(e)
	case *call:
		r.call(e, used)
	default:
		panic(fmt.Sprintf("unknown expression %T", e))
	}
}

func (r *resolver) index(e *index) {
	r.usesStore = true
	base, indexes := e.chain()
	if n, ok := base.(*name); ok {
		if v := r.visible[n.First().Value]; v != nil && len(v.sizes) > 1 && len(v.sizes) == len(indexes) {
			n.variable = v
			e.matrix = v
			base = nil
		}
	}
	r.values(base)
	r.values(indexes...)
}

// chain takes a[i][j]… apart.
func (e *index) chain() (base expression, indexes []expression) {
	for ok := true; ok; e, ok = base.(*index) {
		base, indexes = e.Array, append(indexes, e.Index)
	}
	slices.Reverse(indexes)
	return base, indexes
}

// target resolves e, which must be a place. It returns e's variable, or else a dummy.
func (r *resolver) target(e expression, use string) *variable {
	r.values(e)
	switch e := ungrouped(e).(type) {
	case *name:
		if e.variable != nil {
			return e.variable
		}
	case *index:
	default:
		if _, ok := e.(*unary); !ok || e.First().Value != "*" {
			r.errs = append(r.errs, ast.Errorf(r.src.Span(e), "Only a variable, *p or a[i] can %s.", use))
		}
	}
	return &variable{}
}

func (r *resolver) call(e *call, used bool) {
	t := e.First()
	r.function.calls, e.function = true, r.byName[t.Value]
	r.function.recursive = r.function.recursive || e.function == r.function
	switch f := e.function; {
	case f == nil:
		unknown(r, t, "function", r.byName)
	case len(f.Params) != len(e.Args):
		r.errorf(t, "%s takes %s, but gets %d here.", t.Value, arguments(len(f.Params)), len(e.Args))
	case f.Void && used:
		r.errorf(t, "%s is void, so its call has no value.", t.Value)
	}
	r.values(e.Args...)
}

func arguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return strconv.Itoa(n) + " arguments"
}
