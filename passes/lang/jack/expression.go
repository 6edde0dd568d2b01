package jack

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// An effect says how much it matters when a value is computed. Effects are a scale:
// an expression has the greatest effect of its parts.
type effect int

const (
	stable effect = iota // nothing in an expression can change it
	reads                // a call could
	writes               // it is a call, or it can fail
)

// A form says how an OCaml value stands for a word.
type form int

const (
	exact   form = iota
	wide         // its low 16 bits are the word, which is all that more arithmetic needs
	boolean      // true is -1, and false is 0
)

// A value is a lowered expression.
type value struct {
	expr   ast.Expr
	effect effect
	form   form
}

func (l *lowering) expression(e *expression) value {
	left := l.term(e.Terms[0])
	for i, op := range e.Operators {
		left = l.binary(op, left, l.term(e.Terms[i+1]))
	}
	return left
}

func (l *lowering) binary(op grammar.Token, left, right value) value {
	switch op.Value {
	case "+", "-":
		return l.arithmetic(op.Value, left, right)
	case "*":
		if r := l.ownArithmetic("multiply"); r != nil {
			return l.invoke(r, op, left, right)
		}
		return l.arithmetic("*", left, right)
	case "/":
		if r := l.ownArithmetic("divide"); r != nil {
			return l.invoke(r, op, left, right)
		}
		v := l.operation("div", l.constant(l.site(op)), left, right)
		return value{expr: v.expr, effect: writes}
	case "&":
		return l.logic("&&", "land", left, right)
	case "|":
		return l.logic("||", "lor", left, right)
	}
	v := l.operator(op.Value, l.word(left), l.word(right))
	v.form = boolean
	return v
}

// ownArithmetic returns the user's function for * or /, or nil. Within the class Math
// and the operating system, these are always the machine's.
func (l *lowering) ownArithmetic(name string) *routine {
	if math := l.own["Math"]; math != nil && math != l.scope && !l.scope.isBuiltin() {
		if r := l.service("Math", name); r.class == math {
			return r
		}
	}
	return nil
}

// operator applies one of OCaml's operators to the operands as they are.
func (l *lowering) operator(op string, left, right value) value {
	return l.inOrder([]value{l.lowBits(left), l.lowBits(right)}, stable, func(args []ast.Expr) ast.Expr {
		return l.apply(l.ident(op), args...)
	})
}

func (l *lowering) arithmetic(op string, left, right value) value {
	v := l.operator(op, left, right)
	v.form = wide
	return v
}

// logic takes the short way only where nobody can tell.
func (l *lowering) logic(short, bitwise string, left, right value) value {
	if left.form == boolean && right.form == boolean && right.effect != writes {
		return value{l.apply(l.ident(short), left.expr, right.expr), max(left.effect, right.effect), boolean}
	}
	v := l.operator(bitwise, left, right)
	if left.form == wide || right.form == wide {
		v.form = wide
	}
	return v
}

func (l *lowering) term(t *term) value {
	switch first := t.First(); {
	case t.Call != nil:
		return l.call(t.Call)
	case t.Operand != nil:
		return l.unary(first, l.term(t.Operand))
	case first.Value == "(":
		return l.expression(t.Inner)
	case t.Inner != nil:
		v := l.operation("load", l.read(l.variable(first)), l.lowBits(l.expression(t.Inner)))
		return value{expr: v.expr, effect: max(v.effect, reads)}
	case first.Type == grammar.Ident:
		return l.read(l.variable(first))
	case first.Type == grammar.String:
		return l.text(first)
	case first.Value == "this":
		l.needObject(first, "The keyword this")
		return value{expr: l.ident("this")}
	case first.Value == "true":
		return l.constant(-1)
	case first.Type == grammar.Int:
		n, _ := strconv.Atoi(first.Value) // the scanner has checked it
		return l.constant(n)
	}
	return l.constant(0) // false or null
}

func (l *lowering) unary(op grammar.Token, v value) value {
	switch {
	case op.Value == "-":
		return l.arithmetic("-", l.constant(0), v)
	case v.form == boolean:
		return value{l.apply(l.ident("not"), v.expr), v.effect, boolean}
	}
	return value{l.apply(l.ident("lxor"), v.expr, l.int(-1)), v.effect, v.form}
}

func (l *lowering) read(v *variable) value {
	switch v.storage {
	case fixed:
		return value{expr: l.ident(v.ocaml)}
	case field:
		return value{expr: l.host("field", l.ident("this"), l.int(v.offset)), effect: reads}
	case static:
		return value{expr: l.apply(l.ident("!"), l.ident(v.ocaml)), effect: reads}
	}
	return value{expr: l.apply(l.ident("!"), l.ident(v.ocaml))}
}

// text makes a new String of a literal, as each evaluation of one does.
func (l *lowering) text(t grammar.Token) value {
	create, add := l.service("String", "new"), l.service("String", "appendChar")
	l.routine.callees = append(l.routine.callees, create, add)
	return value{
		expr:   l.host("new_string", l.int(l.site(t)), l.ident(create.ocaml), l.ident(add.ocaml), l.literal(t)),
		effect: writes,
	}
}

func (l *lowering) literal(t grammar.Token) ast.Expr {
	text := []rune(grammar.Unquote(t))
	if len(text) > maxWord || slices.ContainsFunc(text, func(r rune) bool { return r > maxWord }) {
		l.errorf(l.scope.src.Loc(t), "This string has a length or a character greater than %d, the largest word.",
			maxWord)
	}
	return ast.NewString(l.loc, string(text))
}

// site identifies a line of the user's program for the runtime's messages: its number
// times maxClasses, plus that of its class. It is 0 in the operating system.
func (l *lowering) site(t grammar.Token) int {
	const maxClasses = 1 << 24
	if l.scope.isBuiltin() {
		return 0
	}
	return t.Pos.Line*maxClasses + l.scope.index
}

// operation applies a function of the runtime that has no effect of its own.
func (l *lowering) operation(name string, operands ...value) value {
	return l.inOrder(operands, stable, func(args []ast.Expr) ast.Expr { return l.host(name, args...) })
}

// inOrder evaluates operands from left to right, which OCaml would not do, and gives
// them to use, whose own effect is the last. It names those whose order could be told.
func (l *lowering) inOrder(operands []value, last effect, use func([]ast.Expr) ast.Expr) value {
	args := make([]ast.Expr, len(operands))
	var bindings []*ast.Binding // latest first
	later := stable
	for i, v := range slices.Backward(operands) {
		args[i] = l.word(v).expr
		if v.effect+later > writes {
			l.temps++
			name := "t" + strconv.Itoa(l.temps)
			bindings, args[i] = append(bindings, l.binding(name, args[i])), l.ident(name)
		}
		later = max(later, v.effect)
	}
	e := use(args)
	for _, b := range bindings {
		e = &ast.Let{Meta: ast.Meta{Loc: l.loc}, Bindings: []*ast.Binding{b}, Body: e}
	}
	return value{expr: e, effect: max(later, last)}
}

func (l *lowering) word(v value) value {
	switch v.form {
	case boolean:
		return value{expr: l.host("of_bool", v.expr), effect: v.effect}
	case wide:
		const spare = 63 - 16
		return value{
			expr:   l.apply(l.ident("asr"), l.apply(l.ident("lsl"), v.expr, l.int(spare)), l.int(spare)),
			effect: v.effect,
		}
	}
	return v
}

// lowBits passes v off as exact, for a use that ignores its high bits.
func (l *lowering) lowBits(v value) value {
	if v.form == wide {
		v.form = exact
	}
	return l.word(v)
}

func (l *lowering) constant(n int) value       { return value{expr: l.int(n)} }
func (l *lowering) int(n int) ast.Expr         { return ast.NewInt(l.loc, n) }
func (l *lowering) ident(name string) ast.Expr { return ast.NewIdent(l.loc, name) }

// host applies a function of the runtime.
func (l *lowering) host(name string, args ...ast.Expr) ast.Expr {
	return l.apply(ast.NewIdent(l.loc, runtime.Name, name), args...)
}

// apply gives () to a function that has no other argument.
func (l *lowering) apply(fn ast.Expr, args ...ast.Expr) ast.Expr {
	if len(args) == 0 {
		args = []ast.Expr{ast.NewTuple(l.loc)}
	}
	e := &ast.Apply{Meta: ast.Meta{Loc: l.loc}, Fn: fn, Args: make([]*ast.Arg, len(args))}
	for i, arg := range args {
		e.Args[i] = &ast.Arg{Value: arg}
	}
	return e
}

func (l *lowering) binding(name string, value ast.Expr) *ast.Binding {
	meta := ast.Meta{Loc: l.loc}
	return &ast.Binding{
		Meta:    meta,
		Pattern: &ast.VarPattern{Meta: meta, Name: ast.Name{Text: name, Loc: l.loc}},
		Value:   value,
	}
}

func (l *lowering) let(name string, value, body ast.Expr) ast.Expr {
	return &ast.Let{Meta: ast.Meta{Loc: l.loc}, Bindings: []*ast.Binding{l.binding(name, value)}, Body: body}
}
