package optcomp

import (
	"github.com/graft/graft/ast"
)

// This file has the functions and operators that a directive may apply.

func (e *env) apply(call *ast.Apply) (value, error) {
	fn, ok := call.Fn.(*ast.Ident)
	for _, arg := range call.Args {
		ok = ok && arg.Label.Kind == ast.NoLabel
	}
	switch {
	case ok && len(call.Args) == 1:
		return e.unary(fn, call.Args[0].Value)
	case ok && len(call.Args) == 2:
		return e.binary(fn, call.Args[0].Value, call.Args[1].Value)
	}
	return nil, unsupported(call)
}

func (e *env) unary(fn *ast.Ident, x ast.Expr) (value, error) {
	op := fn.Path.String()
	switch op {
	case "defined", "not_defined":
		name, ok := variableName(x)
		if !ok {
			return nil, ast.Errorf(x.Location(), "%s takes the name of a variable.", op)
		}
		defined, err := e.defined(name)
		return boolean(defined == (op == "defined")), err
	case "not":
		v, err := evaluateAs[boolean](e, x)
		return !v, err
	case "~-":
		v, err := evaluateAs[integer](e, x)
		return -v, err
	}
	v, err := e.evaluate(x)
	if err != nil {
		return nil, err
	}
	switch op {
	case "fst", "snd":
		if pair, _ := v.(tuple); len(pair) != 2 {
			return nil, mismatch(x, v, "a pair")
		} else if op == "fst" {
			return pair[0], nil
		}
		return v.(tuple)[1], nil
	case "show":
		if e.show != nil {
			e.show(x.Location(), v)
		}
		return v, nil
	case "to_string":
		return text(v.String()), nil
	case "to_int", "to_bool", "to_char":
		if converted := convert(v, op[len("to_"):]); converted != nil {
			return converted, nil
		}
		return nil, ast.Errorf(x.Location(), "%s cannot convert %s.", op, v)
	}
	return nil, unsupported(fn)
}

func variableName(x ast.Expr) (ast.Path, bool) {
	switch x := x.(type) {
	case *ast.Ident:
		return x.Path, true
	case *ast.Construct:
		return x.Path, x.Arg == nil
	}
	return ast.Path{}, false
}

// convert returns v as a value of another type, or nil if it is no such thing.
func convert(v value, typeName string) value {
	if v.typeName() == typeName {
		return v
	}
	switch v := v.(type) {
	case char:
		if typeName == "int" {
			return integer(v)
		}
	case integer:
		if typeName == "char" && 0 <= v && v <= 255 {
			return char(v)
		}
	case text:
		n, isInt := ast.IntValue(&ast.Literal{Value: ast.Constant{Kind: ast.IntConstant, Text: string(v)}})
		switch {
		case typeName == "int" && isInt:
			return integer(n)
		case typeName == "char" && len(v) == 1:
			return char(v[0])
		case typeName == "bool" && (v == "true" || v == "false"):
			return boolean(v == "true")
		}
	}
	return nil
}

func (e *env) binary(fn *ast.Ident, x, y ast.Expr) (value, error) {
	op := fn.Path.String()
	if op == "&&" || op == "||" {
		if left, err := e.holds(x); err != nil || left == (op == "||") {
			return boolean(left), err
		}
		return evaluateAs[boolean](e, y)
	}
	both, err := e.evaluateAll([]ast.Expr{x, y})
	if err != nil {
		return nil, err
	}
	a, b := both[0], both[1]
	if a.typeName() != b.typeName() {
		return nil, mismatch(y, b, a.typeName())
	}
	switch op {
	case "^":
		if _, ok := a.(text); !ok {
			return nil, mismatch(x, a, "string")
		}
		return a.(text) + b.(text), nil
	case "+", "-", "*", "/", "mod":
		if _, ok := a.(integer); !ok {
			return nil, mismatch(x, a, "int")
		} else if b == integer(0) && (op == "/" || op == "mod") {
			return nil, ast.Errorf(y.Location(), "Division by zero.")
		}
		return arithmetic(op, a.(integer), b.(integer)), nil
	}
	if v := ordering(op, a, b); v != nil {
		return v, nil
	}
	return nil, unsupported(fn)
}

func arithmetic(op string, a, b integer) integer {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return a % b
}

// ordering applies an operator that compares, or returns nil if op is none.
func ordering(op string, a, b value) value {
	switch order := compare(a, b); op {
	case "=", "<>":
		return boolean((order == 0) == (op == "="))
	case "<", ">=":
		return boolean((order < 0) == (op == "<"))
	case ">", "<=":
		return boolean((order > 0) == (op == ">"))
	case "min", "max":
		if (order < 0) == (op == "min") {
			return a
		}
		return b
	}
	return nil
}
