package optcomp

// A macro is expanded as in C: each name in its tokens is replaced by that name's own tokens, except
// inside its own expansion. Only then are the tokens read as an expression, by cexpr.go, so with
// H defined as 1 + 2, H * 3 is 7. The steps and the nesting of an expansion are limited.

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/graft/graft/ast"
)

// A macro is what a header's #define gives a name. As in C it stays text until it is
// used, so it may use later macros, and need not have a value if it is only tested.
type macro struct {
	loc           ast.Loc
	body          []cToken
	hasParameters bool
}

// An expansion replaces the variables in a list of tokens by what they stand for.
type expansion struct {
	env       *env
	condition bool            // it is for an #if, where a name that is left over is 0
	active    map[string]bool // the macros being expanded, which do not expand again
	steps     int
	out       []cToken
}

func (e *env) expand(tokens []cToken, condition bool) ([]cToken, error) {
	x := &expansion{env: e, condition: condition, active: map[string]bool{}}
	err := x.tokens(tokens)
	return x.out, err
}

func (x *expansion) tokens(list []cToken) (err error) {
	for len(list) > 0 && err == nil {
		t := list[0]
		list = list[1:]
		x.steps++
		switch {
		case x.steps > maxSize:
			err = fmt.Errorf("it expands to more than %d tokens, which is the limit", maxSize)
		case t.text == "defined":
			list, err = x.defined(list)
		case t.isName():
			err = x.name(t.text, len(list) > 0 && list[0].text == "(")
		default:
			x.out = append(x.out, t)
		}
	}
	return err
}

func (x *expansion) emit(text string) { x.out = append(x.out, cToken{text: text}) }

// defined expands what follows that word, NAME or (NAME), and returns the rest.
func (x *expansion) defined(list []cToken) ([]cToken, error) {
	operand, length := list, 1
	if len(list) >= 3 && list[0].text == "(" && list[2].text == ")" {
		operand, length = list[1:], 3
	}
	if len(operand) == 0 || !operand[0].isName() {
		return nil, errors.New("defined takes a name")
	}
	x.emit(strconv.FormatBool(x.env.variables[operand[0].text].isDefined()))
	return list[length:], nil
}

func (x *expansion) name(name string, called bool) error {
	v := x.env.variables[name]
	switch {
	case v.value != nil:
		return x.value(name, v.value())
	case v.macro != nil && !v.macro.hasParameters && !x.active[name]:
		if len(x.active) == maxNesting {
			return fmt.Errorf("its macros are nested more than %d deep, which is the limit", maxNesting)
		}
		x.active[name] = true
		defer delete(x.active, name)
		return x.tokens(v.macro.body)
	case called:
		return fmt.Errorf("%s has arguments, and graft expands no such macro", name)
	case x.condition && name != "true" && name != "false":
		x.emit("0")
	default:
		x.emit(name)
	}
	return nil
}

// value writes the value of a variable that is no macro as C would.
func (x *expansion) value(name string, v value) error {
	switch v := v.(type) {
	case boolean:
		x.emit(v.String())
	case integer:
		if v < 0 {
			x.emit("~")
			v = ^v
		}
		x.emit(v.String())
	case char:
		x.emit(fmt.Sprintf(`'\x%x'`, byte(v)))
	case text:
		escaped := []byte{'"'}
		for _, b := range []byte(v) {
			escaped = fmt.Appendf(escaped, `\%03o`, b)
		}
		x.emit(string(escaped) + `"`)
	case tuple:
		if len(v) > 0 {
			return fmt.Errorf("%s is a tuple", name)
		}
		if x.condition {
			x.emit("1") // as after cc -DNAME
		}
	}
	return nil
}

// holdsInC evaluates the condition of an #if or an #elif.
func (e *env) holdsInC(d cDirective) (bool, error) {
	var n cNumber
	tokens, err := e.expand(d.tokens, true)
	if err == nil {
		n, err = evaluateC(tokens)
	}
	if err != nil {
		return false, ast.Errorf(d.loc, "Cannot evaluate this #%s: %v.", d.word, err)
	}
	return n.bits != 0, nil
}

// macroValue returns what a macro is in OCaml's directives.
func (e *env) macroValue(name string, m *macro) (value, error) {
	if m.hasParameters {
		return nil, errors.New("it has parameters")
	}
	tokens, err := e.expand([]cToken{{text: name}}, false)
	if err != nil {
		return nil, err
	}
	if v := literalC(tokens); v != nil {
		return v, nil
	}
	n, err := evaluateC(tokens)
	switch {
	case err != nil:
		return nil, err
	case n.truth:
		return boolean(n.bits != 0), nil
	case n.unsigned && n.bits < 0:
		return nil, fmt.Errorf("%d is too large", uint64(n.bits))
	}
	return integer(n.bits), nil
}

// literalC returns the value of nothing, of a character or of strings in a row, which
// may be in parentheses, and nil for any other tokens.
func literalC(tokens []cToken) value {
	if len(tokens) == 0 {
		return tuple{}
	}
	for len(tokens) > 2 && tokens[0].text == "(" && tokens[len(tokens)-1].text == ")" {
		tokens = tokens[1 : len(tokens)-1]
	}
	if s, ok := tokens[0].unquote('\''); ok && len(s) == 1 && len(tokens) == 1 {
		return char(s[0])
	}
	var joined []byte
	for _, t := range tokens {
		s, ok := t.unquote('"')
		if !ok {
			return nil
		}
		joined = append(joined, s...)
		if len(joined) > maxSize {
			break // the caller refuses it
		}
	}
	return text(joined)
}
