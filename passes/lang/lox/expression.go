package lox

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// A kind is the OCaml type of a lowered expression.
type kind int

const (
	boxed     kind = iota // value
	singleton             // value, and nil, true or false
	number                // float
	boolean               // bool
)

// A value is a lowered expression.
type value struct {
	ast.Expr
	kind kind
	atom bool // it is a constant or an immutable variable, so it can be copied, moved and dropped
}

func (l *lowering) boxed(v value) ast.Expr {
	switch v.kind {
	case number:
		return l.c.Expr(`Num $1`, v.Expr)
	case boolean:
		return l.c.Expr(`of_bool $1`, v.Expr)
	}
	return v.Expr
}

func (l *lowering) allBoxed(values []value) []ast.Expr {
	list := make([]ast.Expr, len(values))
	for i, v := range values {
		list[i] = l.boxed(v)
	}
	return list
}

// unboxed returns v as a float. If it may be something else, check is the function
// of the runtime that tells.
func (l *lowering) unboxed(v value, check string, op grammar.Token) ast.Expr {
	if v.kind == number {
		return v.Expr
	}
	return l.helper(l.c.Expr(`$1 $2 $3`, l.ident(check), l.at(op), l.boxed(v)))
}

func (l *lowering) truth(v value) ast.Expr {
	if v.kind == boolean {
		return v.Expr
	}
	return l.helper(l.c.Expr(`truthy $1`, l.boxed(v)))
}

// inOrder evaluates the expressions from left to right, and gives them to use as atoms.
func (l *lowering) inOrder(list []expression, use func([]value) value) value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = l.expression(e)
	}
	return l.named(values, use)
}

func (l *lowering) named(values []value, use func([]value) value) value {
	atoms, names := slices.Clone(values), make([]string, len(values))
	for i, v := range values {
		if !v.atom {
			names[i] = l.fresh("t")
			atoms[i] = value{l.ident(names[i]), v.kind, true}
		}
	}
	result := use(atoms)
	for i, v := range slices.Backward(values) {
		if !v.atom {
			result = value{
				Expr: l.c.Expr(`let $1 = $2 in $3`, l.c.Name(names[i]), v.Expr, result.Expr),
				kind: result.kind,
			}
		}
	}
	return result
}

// condition returns whether e is true, without making a value of it if it can.
func (l *lowering) condition(e expression) ast.Expr {
	switch e := e.(type) {
	case *grouping:
		return l.condition(e.Value)
	case *binary:
		switch e.Op.Value {
		case "and":
			return l.c.Expr(`$1 && $2`, l.condition(e.Left), l.condition(e.Right))
		case "or":
			return l.c.Expr(`$1 || $2`, l.condition(e.Left), l.condition(e.Right))
		}
	}
	return l.truth(l.expression(e))
}

func (l *lowering) expression(e expression) value {
	switch e := e.(type) {
	case *literal:
		return l.literal(e.First())
	case *name:
		return l.load(e)
	case *grouping:
		return l.expression(e.Value)
	case *unary:
		if e.First().Value == "!" {
			return value{Expr: l.c.Expr(`not $1`, l.condition(e.Operand)), kind: boolean}
		}
		return value{Expr: l.c.Expr(`~-. $1`, l.unboxed(l.expression(e.Operand), "negand", e.First())), kind: number}
	case *binary:
		if e.Op.Type == grammar.Keyword {
			return l.logical(e)
		}
		a, b := l.expression(e.Left), l.expression(e.Right)
		if a.atom && a.kind == number || b.atom && b.kind == number { // then their order cannot show
			return l.binary(e.Op, a, b)
		}
		return l.named([]value{a, b}, func(v []value) value { return l.binary(e.Op, v[0], v[1]) })
	case *assignment:
		return l.assignment(e, true)
	case *property:
		return l.get(e)
	case *super:
		return value{Expr: l.c.Expr(`Bound { this = $1; meth = $2 }`, l.ident(e.this.code), l.superMethod(e))}
	case *call:
		return l.call(e)
	}
	panic(fmt.Sprintf("unknown expression %T", e))
}

func (l *lowering) literal(t grammar.Token) value {
	switch {
	case isNumber(t):
		x, err := strconv.ParseFloat(t.Value, 64)
		if err != nil { // digits can only be too many
			return value{l.c.Expr(`infinity`), number, true}
		}
		return value{l.c.Expr(`$1`, x), number, true}
	case t.Type == grammar.String:
		text := grammar.Unquote(t)
		return value{l.c.Expr(`Str ($1, $2)`, intern(l.strings, text)+1, text), boxed, true}
	case t.Value == "nil":
		return value{l.c.Expr(`Nil`), singleton, true}
	case t.Value == "true":
		return value{l.c.Expr(`True`), singleton, true}
	}
	return value{l.c.Expr(`False`), singleton, true}
}

// intern numbers texts from 0.
func intern(table map[string]int, text string) int {
	n, ok := table[text]
	if !ok {
		n = len(table)
		table[text] = n
	}
	return n
}

func (l *lowering) logical(e *binary) value {
	left, right := l.expression(e.Left), l.expression(e.Right)
	return l.named([]value{left}, func(v []value) value {
		result := value{kind: boolean}
		yes := right.Expr
		no := v[0].Expr
		if left.kind != boolean || right.kind != boolean {
			result.kind = boxed
			yes, no = l.boxed(right), l.boxed(v[0])
		}
		if e.Op.Value == "or" {
			yes, no = no, yes
		}
		result.Expr = l.c.Expr(`if $1 then $2 else $3`, l.truth(v[0]), yes, no)
		return result
	})
}

func (l *lowering) binary(op grammar.Token, a, b value) value {
	operator := op.Value
	check := "operand"
	result := boolean
	switch op.Value {
	case "==":
		return value{Expr: l.equal(a, b), kind: boolean}
	case "!=":
		return value{Expr: l.c.Expr(`not $1`, l.equal(a, b)), kind: boolean}
	case "+":
		if a.kind != number && b.kind != number {
			return value{Expr: l.helper(l.c.Expr(`add $1 $2 $3`, l.at(op), l.boxed(a), l.boxed(b)))}
		}
		operator = "+."
		check = "addend"
		result = number
	case "-", "*", "/":
		operator, result = op.Value+".", number
	}
	return value{
		Expr: l.c.Expr(`$1 $2 $3`, l.ident(operator), l.unboxed(a, check, op), l.unboxed(b, check, op)),
		kind: result,
	}
}

func (l *lowering) equal(a, b value) ast.Expr {
	switch {
	case a.kind == b.kind && (a.kind == number || a.kind == boolean):
		return l.c.Expr(`$1 = $2`, a.Expr, b.Expr)
	case a.kind == number:
		return l.helper(l.c.Expr(`is_number $1 $2`, a.Expr, l.boxed(b)))
	case b.kind == number:
		return l.equal(b, a)
	case a.kind != boxed || b.kind != boxed:
		return l.c.Expr(`$1 == $2`, l.boxed(a), l.boxed(b))
	}
	return l.helper(l.c.Expr(`equal $1 $2`, a.Expr, b.Expr))
}

// assignment lowers e to code of type unit, unless its value is used.
func (l *lowering) assignment(e *assignment, used bool) value {
	x := l.expression(e.Value)
	yield := func(mustName bool, write func(x value) ast.Expr) value {
		if !used && !mustName {
			return value{Expr: write(x)}
		}
		return l.named([]value{x}, func(v []value) value {
			if !used {
				return value{Expr: write(v[0])}
			}
			return value{Expr: l.c.Expr(`$1; $2`, write(v[0]), v[0].Expr), kind: x.kind}
		})
	}
	if p, ok := e.Target.(*property); ok {
		return l.inOrder([]expression{p.Object}, func(this []value) value {
			return yield(false, func(x value) ast.Expr { return l.set(p, l.boxed(this[0]), l.boxed(x)) })
		})
	}
	target := e.Target.(*name)
	return yield(target.unsure, func(x value) ast.Expr {
		if target.unsure {
			return l.c.Expr(`ignore $1; $2`, l.load(target).Expr, l.store(target.variable, x))
		}
		return l.store(target.variable, x)
	})
}
