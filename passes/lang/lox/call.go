package lox

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/passes/lang/internal/flow"
	"github.com/graft/graft/passes/lang/internal/lower"
)

// The runtime has a constructor for each arity up to maxArity, counting a method's
// instance, and a function for each kind of call with up to maxQuick arguments.
const (
	maxArity = 4
	maxQuick = 3
)

// parameters returns the variables that f takes after depth.
func (f *function) parameters() (list []*variable) {
	if f.this != nil {
		list = append(list, f.this)
	}
	for _, p := range f.Params {
		list = append(list, p.variable)
	}
	return list
}

// code returns the definition of f's OCaml function.
func (l *lowering) code(f *function) *ast.Binding {
	defer func(outer *function, hot bool) { l.function, l.hot = outer, hot }(l.function, l.hot)
	c := l.c.AtLoc(l.src.Span(f))
	l.function, l.hot = f, !l.large || f.class == nil && f.Name.variable.early && !lower.IsLarge(f)
	var params []ast.Name
	body := l.collect(func() {
		for _, v := range f.parameters() {
			params = append(params, c.Name(v.code))
			if v.inCell() {
				l.declare(v, value{Expr: l.ident(v.code)})
			}
		}
		l.statements(f.Body.Declarations)
	})
	return c.Binding(`$1 = fun depth $2... -> $3`, c.Name(f.code), params, flow.Body(c, body, l.fallback()))
}

// fallback returns the result of the current function if it names none.
func (l *lowering) fallback() ast.Expr {
	if l.function.isInit() {
		return l.ident(l.function.this.code)
	}
	return l.c.Expr(`Nil`)
}

// closure returns f as a value.
func (l *lowering) closure(f *function) ast.Expr {
	shown, params := "<fn "+f.Name.text()+">", f.parameters()
	if len(params) <= maxArity {
		return l.c.Expr(`$1 { shown = $2; code = $3 }`, l.c.Name("F"+strconv.Itoa(len(params))), shown, l.ident(f.code))
	}
	names := make([]ast.Name, len(params))
	for i, v := range params {
		names[i] = l.c.Name(v.code)
	}
	return l.c.Expr(`Fn { shown = $1; arity = $2; code = fun depth -> function [$3...] -> $4 depth $3... | _ -> assert false }`,
		shown, len(params), names, l.ident(f.code))
}

// known returns the variable that e is, if e is sure to have its first value.
func known(e expression) *variable {
	if n, ok := e.(*name); ok && !n.unsure && n.variable.constant() {
		return n.variable
	}
	return &variable{}
}

// takes reports whether f, which may be nil, has as many parameters as e has arguments.
func (f *function) takes(e *call) bool { return f != nil && len(f.Params) == len(e.Args) }

// direct calls the code of f. A function that makes no call needs no count of them.
func (l *lowering) direct(e *call, f *function, args ...ast.Expr) ast.Expr {
	if !f.calls {
		return l.c.Expr(`$1 depth $2...`, l.ident(f.code), args)
	}
	return l.c.Expr(`$1 $2 $3...`, l.ident(f.code), l.helper(l.c.Expr(`deeper $1 depth`, l.at(e.Last()))), args)
}

func (l *lowering) call(e *call) value {
	withArgs := func(build func(args []ast.Expr) ast.Expr, before ...expression) value {
		return l.inOrder(slices.Concat(before, e.Args), func(v []value) value {
			return value{Expr: build(l.allBoxed(v))}
		})
	}
	switch callee := e.Callee.(type) {
	case *property:
		return withArgs(func(args []ast.Expr) ast.Expr { return l.send(e, callee, args[0], args[1:]) }, callee.Object)
	case *super:
		if m := l.layout(callee.class).inherited(callee.Last().Value); m.takes(e) {
			return withArgs(func(args []ast.Expr) ast.Expr {
				return l.direct(e, m, slices.Insert(args, 0, l.ident(callee.this.code))...)
			})
		}
	}
	v := known(e.Callee)
	if v.function.takes(e) {
		return withArgs(func(args []ast.Expr) ast.Expr { return l.direct(e, v.function, args...) })
	}
	if init := l.layout(v.class).method("init"); init.takes(e) {
		return withArgs(func(args []ast.Expr) ast.Expr {
			args[0] = l.helper(l.c.Expr(`instantiate $1`, args[0]))
			return l.direct(e, init, args...)
		}, e.Callee)
	}
	return withArgs(func(args []ast.Expr) ast.Expr {
		if len(e.Args) > maxQuick {
			return l.c.Expr(`apply $1 depth $2 0 [$3...]`, l.at(e.Last()), args[0], args[1:])
		}
		return l.helper(l.c.Expr(`$1 $2 depth $3...`, l.ident("call"+strconv.Itoa(len(e.Args))), l.at(e.Last()), args))
	}, e.Callee)
}

// send calls a property of this. The methods that it most likely is get a direct call
// behind a test, which lets the compiler inline them.
func (l *lowering) send(e *call, p *property, this ast.Expr, args []ast.Expr) (result ast.Expr) {
	text, at := p.Last().Value, l.at(p.Last())
	key := intern(l.keys, text)
	if len(args) > maxQuick {
		result = l.c.Expr(`send $1 depth $2 $3 $4 [$5...]`, at, this, key, text, args)
	} else {
		result = l.c.Expr(`$1 $2 depth $3 $4 $5 $6...`, l.ident("send"+strconv.Itoa(len(args))),
			at, this, key, text, args)
	}
	for _, m := range l.likelyMethods(p) {
		if id := l.ids[m]; id != 0 && l.hot && m.takes(e) {
			result = l.c.Expr(`if has_method $1 $2 $3 then $4 else $5`, this, key, id,
				l.direct(e, m, slices.Concat([]ast.Expr{this}, args)...), result)
		}
	}
	return result
}

func (l *lowering) likelyMethods(p *property) []*function {
	const most = 2
	if list := l.methods[p.Last().Value]; len(list) <= most {
		return list
	}
	if m := methodOf(p.Object); m != nil {
		return []*function{l.layout(m.class).method(p.Last().Value)}
	}
	return nil
}
