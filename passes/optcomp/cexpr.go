package optcomp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// This file evaluates C's integer expressions by precedence climbing, once their macros are
// expanded. As in C's preprocessor all numbers have 64 bits, an operation is unsigned if
// either operand is, and an operand that is skipped may divide by zero.

// A cNumber is the value of a C expression.
type cNumber struct {
	bits     int64
	unsigned bool
	truth    bool // it is the result of a test
}

func truthOf(yes bool) cNumber {
	if yes {
		return cNumber{bits: 1, truth: true}
	}
	return cNumber{truth: true}
}

// maxNesting limits the depth of an expression, and of macros that use each other.
const maxNesting = 1000

// A cParser keeps the first error, after which it sees no more tokens.
type cParser struct {
	tokens   []cToken
	depth    int
	skipping bool // the value of the operand being read does not matter
	err      error
}

// evaluateC returns the value of an expression with no macro in it.
func evaluateC(tokens []cToken) (cNumber, error) {
	p := &cParser{tokens: tokens}
	n := p.conditional()
	if len(p.tokens) > 0 {
		p.expected("an operator")
	}
	return n, p.err
}

func (p *cParser) fail(err error) {
	p.err, p.tokens = cmp.Or(p.err, err), nil
}

func (p *cParser) expected(what string) {
	p.fail(fmt.Errorf("expected %s, but found %s", what, cmp.Or(p.peek(), "the end of the line")))
}

func (p *cParser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0].text
}

func (p *cParser) got(text string) bool {
	if p.peek() != text {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *cParser) want(text string) {
	if !p.got(text) {
		p.expected(text)
	}
}

// operand reads a part of an expression, whose value matters unless it is skipped.
func (p *cParser) operand(skipped bool, read func() cNumber) cNumber {
	if p.depth == maxNesting {
		p.fail(fmt.Errorf("it is nested more than %d deep, which is the limit", maxNesting))
		return cNumber{}
	}
	outer := p.skipping
	p.skipping = outer || skipped
	p.depth++
	n := read()
	p.depth--
	p.skipping = outer
	return n
}

// conditional ::= binary [ ? conditional : conditional ]
func (p *cParser) conditional() cNumber {
	test := p.binary(1)
	if !p.got("?") {
		return test
	}
	yes := p.operand(test.bits == 0, p.conditional)
	p.want(":")
	no := p.operand(test.bits != 0, p.conditional)
	result := cNumber{bits: yes.bits, unsigned: yes.unsigned || no.unsigned, truth: yes.truth && no.truth}
	if test.bits == 0 {
		result.bits = no.bits
	}
	return result
}

// precedence returns how tightly a binary operator binds, or zero if op is none.
func precedence(op string) int {
	levels := [][]string{
		{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="},
		{"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
	}
	return 1 + slices.IndexFunc(levels, func(ops []string) bool { return slices.Contains(ops, op) })
}

// binary ::= unary { operator unary }, for the operators of that precedence and above
func (p *cParser) binary(lowest int) cNumber {
	left := p.unary()
	for precedence(p.peek()) >= lowest {
		op := p.peek()
		p.want(op)
		settled := op == "&&" && left.bits == 0 || op == "||" && left.bits != 0
		right := p.operand(settled, func() cNumber { return p.binary(precedence(op) + 1) })
		var err error
		left, err = operate(op, left, right)
		if err != nil && !p.skipping {
			p.fail(err)
		}
	}
	return left
}

// unary ::= { + | - | ~ | ! } ( number | character | true | false | "(" conditional ")" )
func (p *cParser) unary() cNumber {
	word := p.peek()
	switch word {
	case "+", "-", "~", "!":
		p.want(word)
		return operateOnOne(word, p.operand(false, p.unary))
	case "(":
		p.want(word)
		n := p.operand(false, p.conditional)
		p.want(")")
		return n
	case "true", "false":
		p.want(word)
		return truthOf(word == "true")
	}
	n, ok := constantC(word)
	if !ok {
		p.expected("an integer of at most 64 bits")
		return n
	}
	p.want(word)
	return n
}

// constantC reads an integer or a character.
func constantC(word string) (cNumber, bool) {
	if s, ok := (cToken{text: word}).unquote('\''); ok && len(s) == 1 {
		return cNumber{bits: int64(int8(s[0]))}, true
	}
	word = strings.ToLower(word)
	digits := strings.TrimRight(word, "ul")
	suffix := word[len(digits):]
	bits, err := strconv.ParseUint(digits, 0, 64) // Go's prefixes are C's, and 010 is eight in both
	ok := err == nil && slices.Contains([]string{"", "u", "l", "ll", "ul", "lu", "ull", "llu"}, suffix)
	return cNumber{bits: int64(bits), unsigned: strings.Contains(suffix, "u") || bits > math.MaxInt64}, ok
}

func operateOnOne(op string, n cNumber) cNumber {
	switch op {
	case "!":
		return truthOf(n.bits == 0)
	case "-":
		n.bits = -n.bits
	case "~":
		n.bits = ^n.bits
	}
	n.truth = false
	return n
}

func operate(op string, a, b cNumber) (cNumber, error) {
	unsigned := a.unsigned || b.unsigned
	switch op {
	case "/", "%":
		if b.bits == 0 {
			return cNumber{unsigned: unsigned}, errors.New("it divides by zero")
		}
	case "<<", ">>":
		unsigned = a.unsigned
		if b.bits < 0 || b.bits > 63 {
			return cNumber{unsigned: unsigned}, fmt.Errorf("it shifts by %d bits", b.bits)
		}
	}
	if unsigned {
		return operateAs(op, uint64(a.bits), uint64(b.bits), true), nil
	}
	return operateAs(op, a.bits, b.bits, false), nil
}

func operateAs[N int64 | uint64](op string, a, b N, unsigned bool) cNumber {
	switch op {
	case "||":
		return truthOf(a != 0 || b != 0)
	case "&&":
		return truthOf(a != 0 && b != 0)
	case "==", "!=":
		return truthOf((a == b) == (op == "=="))
	case "<", ">=":
		return truthOf((a < b) == (op == "<"))
	case ">", "<=":
		return truthOf((a > b) == (op == ">"))
	case "|":
		a |= b
	case "^":
		a ^= b
	case "&":
		a &= b
	case "<<":
		a <<= b
	case ">>":
		a >>= b
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	case "%":
		a %= b
	}
	return cNumber{bits: int64(a), unsigned: unsigned}
}
