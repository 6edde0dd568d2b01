package microc

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// A kind is the OCaml type of a lowered expression. Each operation takes the kind that
// suits it, and values are converted only where kinds meet.
type kind int

const (
	word    kind = iota // an int of 32 bits, as the store, the globals and addresses are
	machine             // an int32, as locals, arguments and results are: it wraps at no cost
	boolean
)

// A value is a lowered expression.
type value struct {
	ast.Expr
	kind kind
	atom bool // it is cheap and never changes, so it can be copied and moved
}

func (l *lowering) constant(n int) value { return value{Expr: l.c.Expr(`$1`, n), atom: true} }

func (v value) isConstant() bool {
	_, ok := ast.IntValue(v.Expr)
	return ok
}

// as returns v as a word or a machine integer.
func (l *lowering) as(k kind, v value) ast.Expr {
	switch {
	case v.kind == k:
		return v.Expr
	case v.kind == boolean:
		return l.as(k, value{Expr: l.c.Expr(`of_bool $1`, v.Expr)})
	case k == word:
		return l.c.Expr(`to_word $1`, v.Expr)
	case v.isConstant():
		n := ast.Clone(v.Expr.(*ast.Literal))
		n.Value.Suffix = 'l'
		return n
	}
	return l.c.Expr(`of_word $1`, v.Expr)
}

// common returns the kind in which to compare or choose between a and b. Making a word
// is the cheaper conversion.
func common(a, b value) kind {
	if a.kind == machine && (b.kind == machine || b.isConstant()) || b.kind == machine && a.isConstant() {
		return machine
	}
	return word
}

// condition returns whether e is not zero. A missing condition holds.
func (l *lowering) condition(e expression) ast.Expr {
	if e == nil {
		return l.c.Expr(`true`)
	}
	v := l.expression(e)
	if v.kind == boolean {
		return v.Expr
	}
	return l.compare("<>", v, l.constant(0)).Expr
}

// then evaluates v before anything in what use makes of it.
func (l *lowering) then(v value, use func(atom value) value) value {
	if v.atom {
		return use(v)
	}
	name := l.fresh("t")
	result := use(value{l.ident(name), v.kind, true})
	return value{Expr: l.c.Expr(`let $1 = $2 in $3`, l.c.Name(name), v.Expr, result.Expr), kind: result.kind}
}

func (l *lowering) expression(e expression) value {
	switch e := e.(type) {
	case *literal:
		return l.constant(e.value)
	case *newline:
		return value{Expr: l.c.Expr(`print_char '\n'; 10`)}
	case *name:
		return l.read(e.variable)
	case *grouping:
		return l.expression(e.Value)
	case *unary:
		return l.unary(e)
	case *index:
		return l.load(e)
	case *increment:
		return l.increment(e)
	case *binary:
		if e.Op.Value == "&&" || e.Op.Value == "||" {
			return value{
				Expr: l.c.Expr(`$1 $2 $3`, l.ident(e.Op.Value), l.condition(e.Left), l.condition(e.Right)),
				kind: boolean,
			}
		}
		return l.binary(e.Op.Value, e.Op, l.expression(e.Left), l.expression(e.Right))
	case *assignment:
		return l.assignment(e, l.assign)
	case *conditional:
		cond := l.condition(e.Cond)
		yes := l.expression(e.Then)
		no := l.expression(e.Else)
		k := common(yes, no)
		return value{Expr: l.c.Expr(`if $1 then $2 else $3`, cond, l.as(k, yes), l.as(k, no)), kind: k}
	case *call:
		args := make([]value, len(e.Args))
		for i, arg := range e.Args {
			args[i] = l.expression(arg)
		}
		return l.invoke(e.function, e.First(), args)
	}
	panic(fmt.Sprintf("unknown expression %T", e))
}

func (l *lowering) unary(e *unary) value {
	switch e.First().Value {
	case "*":
		return l.load(e)
	case "&":
		return l.addressOf(e.Operand)
	case "!":
		return value{Expr: l.c.Expr(`not $1`, l.condition(e.Operand)), kind: boolean}
	case "-":
		if n, ok := e.Operand.(*literal); ok {
			return l.constant(int(int32(-n.value)))
		}
		return l.binary("-", e.First(), l.constant(0), l.expression(e.Operand))
	case "print":
		return l.then(value{Expr: l.as(word, l.expression(e.Operand))}, func(x value) value {
			return value{Expr: l.c.Expr(`print $1; $1`, x.Expr)}
		})
	}
	return l.expression(e.Operand)
}

// inOrder evaluates a, and then what apply makes of a and b.
func (l *lowering) inOrder(a, b value, apply func(a, b value) value) value {
	if b.atom {
		return apply(a, b)
	}
	return l.then(a, func(a value) value { return apply(a, b) })
}

// binary applies op, which is written at t.
func (l *lowering) binary(op string, t grammar.Token, a, b value) value {
	n, isConstant := ast.IntValue(b.Expr)
	if (op == "/" || op == "%") && (!isConstant || n == 0) {
		b = value{Expr: l.check(l.c.Expr(`divisor $1 $2`, t.Pos.Line, l.as(word, b)))}
	}
	return l.inOrder(a, b, func(a, b value) value {
		switch op {
		case "+", "-", "*":
			return value{Expr: l.c.Expr(`$1 $2 $3`, l.ident(op+"%"), l.as(machine, a), l.as(machine, b)), kind: machine}
		case "/":
			quotient := value{Expr: l.c.Expr(`$1 / $2`, l.as(word, a), b.Expr)}
			if isConstant && n != -1 {
				return quotient
			}
			return value{Expr: l.as(machine, quotient), kind: machine} // the least integer over -1 wraps
		case "%":
			return value{Expr: l.c.Expr(`$1 mod $2`, l.as(word, a), b.Expr)}
		case "==":
			op = "="
		case "!=":
			op = "<>"
		}
		return l.compare(op, a, b)
	})
}

func (l *lowering) compare(op string, a, b value) value {
	if common(a, b) == word {
		return value{Expr: l.c.Expr(`$1 ($2 : int) $3`, l.ident(op), l.as(word, a), l.as(word, b)), kind: boolean}
	}
	return value{Expr: l.c.Expr(`$1 ($2 : int32) $3`, l.ident(op), l.as(machine, a), l.as(machine, b)), kind: boolean}
}

func (l *lowering) assignment(e *assignment, write func(place, value) value) value {
	return l.inPlace(e.Left, func(p place) value {
		x := l.expression(e.Right)
		if op := strings.TrimSuffix(e.Op.Value, "="); op != "" {
			x = l.binary(op, e.Op, p.read(), x)
		}
		return write(p, x)
	})
}

// assign writes x to p, and yields it.
func (l *lowering) assign(p place, x value) value {
	return l.then(x, func(x value) value { return value{Expr: l.c.Expr(`$1; $2`, p.write(x), x.Expr), kind: x.kind} })
}

func (l *lowering) changed(e *increment, old value) value {
	return l.binary(e.Op.Value[:1], e.Op, old, l.constant(1))
}

func (l *lowering) increment(e *increment) value {
	return l.inPlace(e.Target, func(p place) value {
		return l.then(p.read(), func(old value) value {
			changed := l.assign(p, l.changed(e, old))
			if e.Op.Pos != e.First().Pos {
				return value{Expr: l.c.Expr(`ignore $1; $2`, changed.Expr, old.Expr), kind: old.kind}
			}
			return changed
		})
	})
}

// invoke calls f, which is named at t. A function that needs no room, and calls none that
// might, is not given any.
func (l *lowering) invoke(f *function, t grammar.Token, args []value) value {
	sp := l.ident("sp")
	if f.calls || f.frame > 0 {
		sp = l.check(l.c.Expr(`frame $1 (sp + $2) $3`, t.Pos.Line, l.frame+callWords, f.frame))
	}
	atoms := []ast.Expr{sp}
	var next func() value
	next = func() value {
		if len(atoms) > len(args) {
			return value{Expr: l.c.Expr(`$1 $2...`, l.ident(f.code), atoms), kind: machine}
		}
		return l.then(args[len(atoms)-1], func(arg value) value {
			atoms = append(atoms, l.as(machine, arg))
			return next()
		})
	}
	return next()
}
