package token

import "strings"

// A Class tells how a value's name is used as an operator.
type Class uint8

// The classes of name.
const (
	NotOperator Class = iota // x, and also ::, which is a constructor
	Infix                    // a + b, a mod b
	Prefix                   // !a, ~-a
	Hash                     // a ## b
	Let                      // let* x = a in b
	And                      // and* x = a
	Index                    // a.%(i), whose name is .%()
)

// A Precedence tells how tightly an infix operator binds: the greater, the tighter.
type Precedence uint8

// The precedences of the infix operators, with those of the comma, of attributes
// and of unary minus in their places.
const (
	NoPrecedence Precedence = iota
	Assign                  // :=
	Comma                   // a, b
	Or                      // or ||
	Conjunction             // & &&
	Compare                 // =… <… >… |… &… $… !=
	Concat                  // @… ^…
	Attribute               // a [@name]
	Cons                    // ::
	Add                     // +… -…
	Multiply                // *… /… %… mod land lor lxor
	Power                   // **… lsl lsr asr
	Negate                  // - a
)

// RightAssociative reports whether a op b op c means a op (b op c).
func (p Precedence) RightAssociative() bool {
	return p == Assign || p == Or || p == Conjunction || p == Concat || p == Cons || p == Power
}

const (
	dotSymbols = "!$%&*+-/:=>?@^|" // may follow the dot of an index operator
	symbols    = dotSymbols + ".<~"
)

func only(s, chars string) bool { return strings.Trim(s, chars) == "" }

// InfixPrecedence returns the precedence of an [Infix] operator or of ::, and
// [NoPrecedence] for any other name.
func InfixPrecedence(name string) Precedence {
	switch name {
	case "", "|", "<-", "->":
		return NoPrecedence
	case ":=":
		return Assign
	case "or", "||":
		return Or
	case "&", "&&":
		return Conjunction
	case "!=":
		return Compare
	case "::":
		return Cons
	case "mod", "land", "lor", "lxor":
		return Multiply
	case "lsl", "lsr", "asr":
		return Power
	}
	var p Precedence
	switch name[0] {
	case '=', '<', '>', '|', '&', '$':
		p = Compare
	case '@', '^':
		p = Concat
	case '+', '-':
		p = Add
	case '*', '/', '%':
		p = Multiply
		if strings.HasPrefix(name, "**") {
			p = Power
		}
	}
	if p == NoPrecedence || len(name) > 1 && !only(name[1:], symbols) {
		return NoPrecedence
	}
	return p
}

// Classify returns the class of a value's name.
func Classify(name string) Class {
	switch {
	case name == "" || name == "::":
		return NotOperator
	case InfixPrecedence(name) != NoPrecedence:
		return Infix
	}
	switch name[0] {
	case '!', '~', '?', '#':
		if name != "!" && len(name) == 1 || !only(name[1:], symbols+"#") {
			return NotOperator
		}
		if name[0] == '#' {
			return Hash
		}
		return Prefix
	case '.':
		if _, ok := SplitIndex(name); ok {
			return Index
		}
	case 'l':
		if isBinder(name, "let") {
			return Let
		}
	case 'a':
		if isBinder(name, "and") {
			return And
		}
	}
	return NotOperator
}

func isBinder(name, keyword string) bool {
	op, ok := strings.CutPrefix(name, keyword)
	return ok && op != "" && only(op[:1], "$&*+-/<=>@^|") && only(op[1:], dotSymbols)
}

// An IndexOperator is the name of an [Index] operator, taken apart.
type IndexOperator struct {
	Dot         string // the dot and the symbols after it, such as ".%"
	Open, Close byte   // the brackets
	Many        bool   // it takes several indices, as .%(;..) does
	Assign      bool   // it ends in <-
}

// SplitIndex takes apart a name such as ".%(;..)<-". It reports whether the name
// is that of an index operator.
func SplitIndex(name string) (IndexOperator, bool) {
	var op IndexOperator
	name, op.Assign = strings.CutSuffix(name, "<-")
	i := strings.IndexAny(name, "([{")
	if i < 2 || name[0] != '.' || !only(name[1:2], dotSymbols) || !only(name[2:i], symbols) {
		return IndexOperator{}, false
	}
	op.Dot, op.Open = name[:i], name[i]
	op.Close = ")]}"[strings.IndexByte("([{", op.Open)]
	rest, many := strings.CutPrefix(name[i+1:], ";..")
	if len(rest) != 1 || rest[0] != op.Close {
		return IndexOperator{}, false
	}
	op.Many = many
	return op, true
}
