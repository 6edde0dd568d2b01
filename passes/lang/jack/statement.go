package jack

import (
	"fmt"
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/internal/flow"
)

// A lowering checks one routine and turns it into a function on integers. A method
// takes the object first, as this.
type lowering struct {
	*program
	routine *routine
	scope   *classScope
	locals  map[string]*variable
	loc     ast.Loc // of the statement at hand
	temps   int
}

// lower sets the binding and the callees of r.
func (p *program) lower(r *routine) {
	l := &lowering{program: p, routine: r, scope: r.class, locals: map[string]*variable{}}
	p.checkType(r.class, r.Result)
	assigned := assignedNames(r.Body)
	var order []*variable
	declare := func(typ, name grammar.Token) {
		v := &variable{name: name, typ: typ, ocaml: "_" + name.Value}
		if assigned[name.Value] {
			v.storage = local
		}
		p.declare(r.class, l.locals, v)
		order = append(order, v)
	}
	for _, param := range r.Params.List {
		p.checkType(r.class, param.Type)
		declare(param.Type, param.Name)
	}
	for _, dec := range r.Body.Vars {
		p.checkType(r.class, dec.Type)
		for name := range names(dec.Names) {
			declare(dec.Type, name)
		}
	}
	body, returns := l.block(r.Body.Block)
	if !returns {
		p.errorf(r.class.src.Loc(r.Body.Last()), "%v can reach its end without a return.", r)
	}
	l.loc = r.class.src.Loc(r.Name).Ghost()
	r.binding = l.function(order, flow.Body(l.quote(), body, l.int(0)))
}

// assignedNames returns the names that stand between let and = in a body.
func assignedNames(body *subroutineBody) map[string]bool {
	assigned := map[string]bool{}
	for i, t := range body.Tokens {
		if t.Value == "let" && body.Tokens[i+2].Value == "=" {
			assigned[body.Tokens[i+1].Value] = true
		}
	}
	return assigned
}

// function puts the parameters and the local variables around body.
func (l *lowering) function(vars []*variable, body ast.Expr) *ast.Binding {
	c, r := l.quote(), l.routine
	var params []ast.Pattern
	if r.kind() == "method" {
		params = append(params, c.Pattern("(this : Jack.word)"))
	}
	for _, v := range vars[:len(r.Params.List)] {
		params = append(params, c.Pattern("($1 : Jack.word)", c.Name(v.ocaml)))
	}
	if params == nil {
		params = append(params, c.Pattern("()"))
	}
	for i, v := range slices.Backward(vars) {
		initial, isParam := l.int(0), i < len(r.Params.List)
		if isParam {
			initial = l.ident(v.ocaml)
		}
		if v.storage == local {
			body = l.let(v.ocaml, l.apply(l.ident("ref"), initial), body)
		} else if !isParam {
			body = l.let(v.ocaml, initial, body)
		}
	}
	if r.kind() == "constructor" { // each object has an address of its own, even without fields
		body = l.let("this", l.invoke(l.service("Memory", "alloc"), r.Name, l.constant(max(r.class.fields, 1))).expr,
			body)
	}
	return c.Binding("$1 $2... = $3", c.Name(r.ocaml), params, body)
}

// quote returns a context for templates. They need no hygiene: the program has a
// module to itself, and none of its names is one that they use.
func (l *lowering) quote() *mapper.Context { return l.c.Verbatim().AtLoc(l.loc) }

// block also reports whether each way through b meets a return. It may be nil.
func (l *lowering) block(b block) (_ *flow.Stmt, returns bool) {
	if b == nil {
		return flow.Block(), false
	}
	list := make([]*flow.Stmt, len(b.list()))
	for i, s := range b.list() {
		var ends bool
		list[i], ends = l.statement(s)
		returns = returns || ends
	}
	return flow.Block(list...), returns
}

func (l *lowering) statement(s grammar.Spanned) (_ *flow.Stmt, returns bool) {
	l.loc = l.scope.src.Span(s).Ghost()
	switch s := s.(type) {
	case *letStatement:
		return flow.Do(l.assignment(s)), false
	case *doStatement:
		return flow.Do(l.apply(l.ident("ignore"), l.call(s.Call.call()).expr)), false
	case *returnStatement:
		return flow.Return(l.result(s)), true
	case *ifStatement:
		cond := l.test(s.Cond, "<>", 0)
		yes, yesReturns := l.block(s.Then)
		no, noReturns := l.block(s.Else)
		return flow.If(cond, yes, no), yesReturns && noReturns
	case *whileStatement:
		if tokens := s.Cond.expression().Tokens; len(s.Body.list()) == 0 &&
			len(tokens) == 1 && tokens[0].Value == "true" {
			return flow.Do(l.apply(l.ident("ignore"), l.host("halt"))), false // how the Hack computer stops
		}
		cond := l.test(s.Cond, "=", -1)
		body, _ := l.block(s.Body)
		return flow.While(cond, body, flow.Block()), false
	}
	panic(fmt.Sprintf("unknown statement %T", s))
}

// test returns a condition as a boolean, comparing it with n if it is a word.
func (l *lowering) test(cond formula, op string, n int) ast.Expr {
	v := l.expression(cond.expression())
	if v.form == boolean {
		return v.expr
	}
	return l.apply(l.ident(op), l.word(v).expr, l.int(n))
}

func (l *lowering) assignment(s *letStatement) ast.Expr {
	v := l.variable(s.Name)
	if s.Index != nil {
		return l.operation("store", l.read(v), l.lowBits(l.expression(s.Index.expression())),
			l.expression(s.Value.expression())).expr
	}
	value := l.word(l.expression(s.Value.expression()))
	if v.storage == field {
		return l.host("store", l.ident("this"), l.int(v.offset), value.expr)
	}
	return l.apply(l.ident(":="), l.ident(v.ocaml), value.expr)
}

func (l *lowering) result(s *returnStatement) ast.Expr {
	switch isVoid := l.routine.Result.Value == "void"; {
	case s.Value == nil && !isVoid:
		l.errorf(l.scope.src.Span(s), "%v is not void, so it must return a value.", l.routine)
	case s.Value != nil && isVoid:
		l.errorf(l.scope.src.Span(s), "%v is void, so it cannot return a value.", l.routine)
	case s.Value != nil:
		return l.word(l.expression(s.Value.expression())).expr
	}
	return l.int(0)
}

// lookUp returns the variable that name means here, or nil.
func (l *lowering) lookUp(name grammar.Token) *variable {
	if v := l.locals[name.Value]; v != nil {
		return v
	}
	v := l.scope.vars[name.Value]
	if v != nil && v.storage == field {
		l.needObject(name, "The field "+name.Value)
	}
	return v
}

// variable is like lookUp, but reports an unknown name and makes do.
func (l *lowering) variable(name grammar.Token) *variable {
	v := l.lookUp(name)
	if v == nil {
		l.unknown(l.scope, name, fmt.Sprintf("There is no variable %s.", name.Value),
			maps.Keys(l.locals), maps.Keys(l.scope.vars))
		v = &variable{ocaml: "unknown"}
	}
	return v
}

func (l *lowering) needObject(at grammar.Token, what string) {
	if l.routine.kind() == "function" {
		l.errorf(l.scope.src.Loc(at), "%s needs an object, but %v is a function, not a method.", what, l.routine)
	}
}
