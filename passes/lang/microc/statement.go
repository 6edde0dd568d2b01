package microc

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/internal/flow"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// A lowering turns a resolved program into OCaml. Each function takes sp, the address of
// its frame, before its own parameters, and returns an int32.
type lowering struct {
	*unit
	c     *mapper.Context // at the statement being lowered
	src   *grammar.Source
	frame int // of the current function

	large bool // the program is
	hot   bool // the code at hand is worth making fast
}

// check adapts a call of one of the runtime's checks to its place: it is inlined only in hot code.
func (l *lowering) check(call ast.Expr) ast.Expr {
	if l.hot {
		return call
	}
	return lower.OutOfLine(call)
}

func (l *lowering) program() []ast.Item {
	items := l.c.Items(`open Micro_c let sp = $1`, l.stack)
	var arrays, values []*flow.Stmt
	for _, g := range l.globals {
		if v := g.variable; !v.inStore() {
			items = append(items, l.c.Items(`let $1 = ref 0`, l.c.Name(v.code))...)
		} else if v.sizes != nil {
			arrays = append(arrays, l.newArray(v))
		}
		if g.Value != nil {
			values = append(values, l.initialize(g))
		}
	}
	args := make([]value, len(l.main.Params))
	var start []*flow.Stmt
	if len(args) > 0 {
		start = append(start,
			flow.Do(l.c.Expr(`expect_arguments $1 $2`, len(args), "main takes "+arguments(len(args)))))
	}
	for i := range args {
		args[i].Expr = l.c.Expr(`argument $1`, i+1)
	}
	start = append(slices.Concat(start, arrays, values), l.discard(l.invoke(l.main, l.main.Name, args)))
	return append(items,
		l.c.Items(`let rec $1... let () = $2`, l.bindings(), flow.Body(l.c, flow.Block(start...), l.c.Expr(`()`)))...)
}

func (l *lowering) bindings() (list []*ast.Binding) {
	for _, f := range l.functions {
		l.frame, l.hot = f.frame, !l.large || f.recursive && !lower.IsLarge(f)
		var params []ast.Name
		var body []*flow.Stmt
		for _, p := range f.Params {
			v := p.variable
			v.fixed = machine
			params = append(params, l.c.Name(v.code))
			if v.assigned || v.addressed {
				body = append(body, l.declare(v, value{Expr: l.ident(v.code), kind: machine}))
			}
		}
		body = append(body, l.statement(f.Body))
		c := l.c.AtLoc(l.src.Span(f))
		list = append(list, c.Binding(`$1 = fun sp $2... -> $3`, c.Name(f.code), params,
			flow.Body(c, flow.Block(body...), c.Expr(`0l`))))
	}
	return list
}

func (l *lowering) bind(name string, e ast.Expr) *flow.Stmt {
	c := l.c
	return flow.Let(func(rest ast.Expr) ast.Expr { return c.Expr(`let $1 = $2 in $3`, c.Name(name), e, rest) })
}

// declare gives v, which is no array, its first value.
func (l *lowering) declare(v *variable, first value) *flow.Stmt {
	switch {
	case v.global || v.inStore():
		return flow.Do(l.variablePlace(v).write(first))
	case v.assigned:
		return l.bind(v.code, l.c.Expr(`ref $1`, l.as(machine, first)))
	}
	v.fixed = machine
	if first.kind == word && !first.isConstant() {
		v.fixed = word
	}
	return l.bind(v.code, l.as(v.fixed, first))
}

func (l *lowering) newArray(v *variable) *flow.Stmt {
	return flow.Do(l.c.Expr(`array $1 $2 [$3...]`, l.address(v, 0), v.sizes[0], v.sizes[1:]))
}

func (l *lowering) initialize(d *declared) *flow.Stmt {
	v := d.variable
	if list, ok := d.Value.(*initialList); ok {
		return l.fill(v, list, v.sizes, 0, v.sizes[0], 0)
	}
	if d.Value == nil {
		return l.declare(v, l.constant(0))
	}
	return l.declare(v, l.expression(d.Value))
}

// fill stores a list of values in one row of the array v. The rows of its dimension take
// count cells from the offset base on, and this is the one at index row.
func (l *lowering) fill(v *variable, list *initialList, sizes []int, base, count, row int) *flow.Stmt {
	next := base + count
	if len(sizes) == len(v.sizes) {
		next++ // past the array's own address
	}
	stores := make([]*flow.Stmt, len(list.Values))
	for i, x := range list.Values {
		if inner, ok := x.(*initialList); ok {
			stores[i] = l.fill(v, inner, sizes[1:], next, count*sizes[1], row*sizes[0]+i)
		} else {
			stores[i] = flow.Do(l.storePlace(l.address(v, base+row*sizes[0]+i)).write(l.expression(x)))
		}
	}
	return flow.Block(stores...)
}

func (l *lowering) items(list []item) *flow.Stmt {
	lowered := make([]*flow.Stmt, len(list))
	for i, s := range list {
		lowered[i] = l.statement(s)
	}
	return flow.Block(lowered...)
}

func (l *lowering) statement(s statement) *flow.Stmt {
	if s == nil {
		return flow.Block()
	}
	defer func(outer *mapper.Context, hot bool) { l.c, l.hot = outer, hot }(l.c, l.hot)
	l.c = l.c.AtLoc(l.src.Span(s))
	l.hot = l.hot || slices.Contains([]string{"while", "do", "for"}, s.First().Value) && !lower.IsLarge(s)
	switch s := s.(type) {
	case *declaration:
		return l.declaration(s)
	case *block:
		return l.items(s.Items)
	case *exprStmt:
		return l.effect(s.Value)
	case *jumpStmt:
		if s.Break {
			return flow.Break()
		}
		return flow.Continue()
	case *returnStmt:
		if s.Value == nil {
			return flow.Return(l.c.Expr(`0l`))
		}
		return flow.Return(l.as(machine, l.expression(s.Value)))
	case *ifStmt:
		return flow.If(l.condition(s.Cond), l.statement(s.Then), l.statement(s.Else))
	case *whileStmt:
		return flow.While(l.condition(s.Cond), l.statement(s.Body), flow.Block())
	case *doStmt:
		if s.Until {
			return flow.DoWhile(l.statement(s.Body), l.c.Expr(`not $1`, l.condition(s.Cond)))
		}
		return flow.DoWhile(l.statement(s.Body), l.condition(s.Cond))
	case *forStmt:
		first := l.effect(s.Init)
		if s.Declaration != nil {
			first = l.declaration(s.Declaration)
		}
		return flow.Block(first, flow.While(l.condition(s.Cond), l.statement(s.Body), l.effect(s.Step)))
	case *rangeStmt:
		return l.rangeStmt(s)
	case *switchStmt:
		return l.switchStmt(s)
	}
	panic(fmt.Sprintf("unknown statement %T", s))
}

func (l *lowering) declaration(s *declaration) *flow.Stmt {
	var list []*flow.Stmt
	for _, d := range s.Variables {
		if d.variable.sizes != nil {
			list = append(list, l.newArray(d.variable))
		}
		if d.variable.sizes == nil || d.Value != nil {
			list = append(list, l.initialize(d))
		}
	}
	return flow.Block(list...)
}

// effect evaluates e, which may be nil, and drops its value.
func (l *lowering) effect(e expression) *flow.Stmt {
	switch e := e.(type) {
	case nil:
		return flow.Block()
	case *assignment:
		return flow.Do(l.assignment(e, justWrite).Expr)
	case *increment:
		return flow.Do(l.inPlace(e.Target, func(p place) value { return justWrite(p, l.changed(e, p.read())) }).Expr)
	}
	return l.discard(l.expression(e))
}

func justWrite(p place, x value) value {
	return value{Expr: p.write(x)}
}

func (l *lowering) discard(v value) *flow.Stmt { return flow.Do(l.c.Expr(`ignore $1`, v.Expr)) }

func (l *lowering) rangeStmt(s *rangeStmt) *flow.Stmt {
	bounds := []ast.Expr{l.c.Expr(`0`), nil, l.c.Expr(`1`)}
	for i, e := range s.Bounds {
		if len(s.Bounds) == 1 {
			i++
		}
		bounds[i] = l.as(word, l.expression(e))
	}
	next := l.fresh("next")
	limit := l.fresh("limit")
	step := l.fresh("step")
	assign := l.inPlace(s.Target, func(p place) value {
		current := value{Expr: l.c.Expr(`!$1`, l.ident(next))}
		if len(s.Bounds) == len(bounds) { // a negative step may leave the range of integers
			current = value{Expr: l.as(machine, current), kind: machine}
		}
		return value{Expr: p.write(current)}
	})
	return flow.Block(
		l.bind(next, l.c.Expr(`ref $1`, bounds[0])), l.bind(limit, bounds[1]), l.bind(step, bounds[2]),
		flow.While(l.c.Expr(`!$1 < $2`, l.ident(next), l.ident(limit)),
			flow.Block(flow.Do(assign.Expr), l.statement(s.Body)),
			flow.Do(l.c.Expr(`$1 := !$1 + $2`, l.ident(next), l.ident(step)))))
}

// switchStmt tries the labels in order, and then takes the default wherever it stands.
func (l *lowering) switchStmt(s *switchStmt) *flow.Stmt {
	subject, choice := l.fresh("subject"), flow.Block()
	isDefault := func(c *switchCase) bool {
		return slices.ContainsFunc(c.Labels, func(l *label) bool { return l.Value == nil })
	}
	matches := func(c *switchCase) (cond ast.Expr) {
		for _, label := range slices.Backward(c.Labels) {
			if label.Value == nil {
				continue
			}
			test := l.c.Expr(`$1 = $2`, l.ident(subject), l.as(word, l.expression(label.Value)))
			if cond != nil {
				test = l.c.Expr(`$1 || $2`, test, cond)
			}
			cond = test
		}
		return cond
	}
	// A default that shares its statements with labels is lowered once: it runs unless
	// another case is the first to match.
	fallback := slices.IndexFunc(s.Cases, isDefault)
	hit := l.fresh("hit")
	if fallback >= 0 && len(s.Cases[fallback].Labels) == 1 {
		choice = l.items(s.Cases[fallback].Items)
	} else if fallback >= 0 {
		choice = flow.Do(l.c.Expr(`$1 := true`, l.ident(hit)))
	}
	miss := choice
	for i, c := range slices.Backward(s.Cases) {
		if i != fallback {
			choice = flow.If(matches(c), l.items(c.Items), choice)
		} else if len(c.Labels) > 1 {
			choice = flow.If(matches(c), miss, choice)
		}
	}
	if fallback >= 0 && len(s.Cases[fallback].Labels) > 1 {
		choice = flow.Block(l.bind(hit, l.c.Expr(`ref false`)), choice,
			flow.If(l.c.Expr(`!$1`, l.ident(hit)), l.items(s.Cases[fallback].Items), flow.Block()))
	}
	return flow.Breakable(flow.Block(l.bind(subject, l.as(word, l.expression(s.Value))), choice))
}

func (l *lowering) ident(name string) ast.Expr { return ast.NewIdent(l.c.Loc.Ghost(), name) }
