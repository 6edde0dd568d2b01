package microc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// A kind tells how a lowered expression holds its integer.
type kind int

const (
	exact   kind = iota
	loose        // only the low 32 bits are right
	boolean      // as a bool
)

// A value is a lowered expression.
type value struct {
	ast.Expr
	kind kind
	atom bool // it is cheap and never changes, so it can be copied and moved
}

func (l *lowering) loose(v value) ast.Expr {
	if v.kind == boolean {
		return l.c.Expr(`of_bool $1`, v.Expr)
	}
	return v.Expr
}

func (l *lowering) exact(v value) ast.Expr {
	if v.kind == loose {
		return l.c.Expr(`wrap $1`, v.Expr)
	}
	return l.loose(v)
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
	return l.c.Expr(`$1 <> 0`, l.exact(v))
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
		return value{Expr: l.c.Expr(`$1`, e.value), atom: true}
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
			return value{Expr: l.c.Expr(`$1 $2 $3`, l.ident(e.Op.Value), l.condition(e.Left), l.condition(e.Right)), kind: boolean}
		}
		return l.binary(e.Op.Value, e.Op, l.expression(e.Left), l.expression(e.Right))
	case *assignment:
		return l.inPlace(e.Left, func(p place) value {
			x := l.expression(e.Right)
			if op := strings.TrimSuffix(e.Op.Value, "="); op != "" {
				x = l.binary(op, e.Op, value{Expr: p.read()}, x)
			}
			return l.assign(p, x)
		})
	case *conditional:
		return value{Expr: l.c.Expr(`if $1 then $2 else $3`, l.condition(e.Cond), l.exact(l.expression(e.Then)), l.exact(l.expression(e.Else)))}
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
			return l.expression(&literal{value: int(int32(-n.value))})
		}
		return value{Expr: l.c.Expr(`~- $1`, l.loose(l.expression(e.Operand))), kind: loose}
	case "print":
		return l.then(value{Expr: l.exact(l.expression(e.Operand))}, func(x value) value {
			return value{Expr: l.c.Expr(`print $1; $1`, x.Expr)}
		})
	}
	return l.expression(e.Operand)
}

// binary applies op, which is written at t.
func (l *lowering) binary(op string, t grammar.Token, a, b value) value {
	apply := func(a value) value {
		code := l.ident(cmp.Or(ocamlOperator(op), op))
		switch op {
		case "+", "-", "*":
			return value{Expr: l.c.Expr(`$1 $2 $3`, code, l.loose(a), l.loose(b)), kind: loose}
		case "/", "%":
			result, divisor := value{}, l.exact(b)
			if n, ok := ast.IntValue(divisor); !ok || n <= 0 {
				divisor, result.kind = l.c.Expr(`divisor $1 $2`, t.Pos.Line, divisor), loose // the least integer over -1 wraps
			}
			result.Expr = l.c.Expr(`$1 $2 $3`, code, l.exact(a), divisor)
			return result
		}
		return value{Expr: l.c.Expr(`$1 ($2 : int) $3`, code, l.exact(a), l.exact(b)), kind: boolean}
	}
	if n, ok := ast.IntValue(b.Expr); ok && n > 0 || b.atom && op != "/" && op != "%" {
		return apply(a) // nothing on the right can happen too early
	}
	return l.then(a, apply)
}

// ocamlOperator returns OCaml's name for op, or "" if it is the same.
func ocamlOperator(op string) string {
	switch op {
	case "%":
		return "mod"
	case "==":
		return "="
	case "!=":
		return "<>"
	}
	return ""
}

// assign writes x to p, and yields it.
func (l *lowering) assign(p place, x value) value {
	return l.then(value{Expr: l.exact(x), atom: x.atom && x.kind == exact}, func(x value) value {
		return value{Expr: l.c.Expr(`$1; $2`, p.write(x.Expr), x.Expr)}
	})
}

func (l *lowering) increment(e *increment) value {
	return l.inPlace(e.Target, func(p place) value {
		return l.then(value{Expr: p.read()}, func(old value) value {
			changed := l.assign(p, l.binary(e.Op.Value[:1], e.Op, old, l.expression(&literal{value: 1})))
			if e.Op.Pos != e.First().Pos {
				changed.Expr = l.c.Expr(`ignore $1; $2`, changed.Expr, old.Expr)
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
		sp = l.c.Expr(`frame $1 (sp + $2) $3`, t.Pos.Line, l.frame+callWords, f.frame)
	}
	atoms := []ast.Expr{sp}
	var next func() value
	next = func() value {
		if len(atoms) > len(args) {
			return value{Expr: l.c.Expr(`$1 $2...`, l.ident(f.code), atoms)}
		}
		return l.then(args[len(atoms)-1], func(arg value) value {
			atoms = append(atoms, l.exact(arg))
			return next()
		})
	}
	return next()
}
