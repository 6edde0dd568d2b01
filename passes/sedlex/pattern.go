package sedlex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/passes/sedlex/internal/automaton"
	"github.com/graft/graft/passes/sedlex/internal/codeset"
)

// An encoding tells how the literals in a regexp are read. Its value is the operator that chooses it.
type encoding string

const (
	ascii  encoding = "Ascii"
	latin1 encoding = "Latin1"
	utf    encoding = "Utf8"
)

const operators = "Ascii Chars Compl Intersect Latin1 Opt Plus Rep Star Sub Utf8"

// fail reports an error, and returns a regexp that causes no more of them.
func (x *expander) fail(at ast.Node, format string, args ...any) *automaton.Regexp {
	x.report(x.c.At(at).Errorf(format, args...))
	return automaton.OneOf(nil)
}

// regexp returns what the pattern p stands for.
func (x *expander) regexp(p ast.Pattern, enc encoding) *automaton.Regexp {
	switch p := p.(type) {
	case *ast.VarPattern:
		if r := x.scope.find(p.Name.Text); r != nil {
			return r
		}
		return x.unknown(p, "regexp", p.Name.Text, x.scope.names())
	case *ast.OrPattern:
		return automaton.Choice(x.regexps(alternatives(nil, p), enc)...)
	case *ast.TuplePattern:
		if parts := operands(p); parts != nil {
			return automaton.Sequence(x.regexps(parts, enc)...)
		}
	case *ast.ConstructPattern:
		if p.Path.Prefix == nil {
			return x.operator(p, enc)
		}
	case *ast.IntervalPattern:
		return x.interval(p, p.Low, p.High, enc)
	case *ast.LiteralPattern:
		if p.Value.Kind == ast.StringConstant {
			return automaton.Sequence(x.characters(p, enc)...)
		}
		return x.interval(p, p.Value, p.Value, latin1) // a lone character may be any byte
	case *ast.AnyPattern:
		return x.fail(p, "Only the last case can be _. For one character, write any.")
	case *ast.AliasPattern:
		return x.fail(p, "A regexp cannot bind a name with as. Use Sedlexing.sub_lexeme.")
	}
	return x.fail(p, "This pattern is not a regexp.")
}

func (x *expander) regexps(patterns []ast.Pattern, enc encoding) (rs []*automaton.Regexp) {
	for _, p := range patterns {
		rs = append(rs, x.regexp(p, enc))
	}
	return rs
}

func (x *expander) unknown(at ast.Node, what, name string, known []string) *automaton.Regexp {
	return x.fail(at, "%s", strings.TrimSpace("There is no "+what+" "+name+". "+spell.Hint(name, known)))
}

// alternatives appends to list the parts of p, however its bars are grouped.
func alternatives(list []ast.Pattern, p ast.Pattern) []ast.Pattern {
	if or, ok := p.(*ast.OrPattern); ok {
		return alternatives(alternatives(list, or.Left), or.Right)
	}
	return append(list, p)
}

// operands returns the parts of p if it is a plain tuple, or else nil.
func operands(p ast.Pattern) (parts []ast.Pattern) {
	tuple, ok := p.(*ast.TuplePattern)
	if !ok || tuple.Open {
		return nil
	}
	for _, part := range tuple.Parts {
		if part.Label != "" {
			return nil
		}
		parts = append(parts, part.Pattern)
	}
	return parts
}

func (x *expander) operator(p *ast.ConstructPattern, enc encoding) *automaton.Regexp {
	name := p.Path.Name
	if known := strings.Fields(operators); !slices.Contains(known, name) {
		return x.unknown(p, "regexp operator", name, known)
	}
	if p.Arg == nil {
		return x.fail(p, "%s needs an argument.", name)
	}
	switch name {
	case "Star":
		return automaton.Repeat(x.regexp(p.Arg, enc), 0, automaton.Unbounded)
	case "Plus":
		return automaton.Repeat(x.regexp(p.Arg, enc), 1, automaton.Unbounded)
	case "Opt":
		return automaton.Repeat(x.regexp(p.Arg, enc), 0, 1)
	case "Rep":
		return x.repeat(p, enc)
	case "Chars":
		text, ok := p.Arg.(*ast.LiteralPattern)
		if !ok || text.Value.Kind != ast.StringConstant {
			return x.fail(p.Arg, "Chars takes a string literal.")
		}
		return automaton.Choice(x.characters(text, enc)...)
	case "Compl":
		return automaton.OneOf(codeset.Any().Minus(x.set(name, p.Arg, enc)))
	case "Sub":
		return x.combine(p, codeset.Set.Minus, enc)
	case "Intersect":
		return x.combine(p, codeset.Set.Intersect, enc)
	}
	return x.regexp(p.Arg, encoding(name))
}

// repeat reads Rep (r, n) and Rep (r, n .. m).
func (x *expander) repeat(p *ast.ConstructPattern, enc encoding) *automaton.Regexp {
	args := operands(p.Arg)
	if len(args) != 2 {
		return x.fail(p, "Rep takes a regexp and a count, as in Rep (r, 2) or Rep (r, 2 .. 4).")
	}
	least, most := -1, -1
	switch count := args[1].(type) {
	case *ast.LiteralPattern:
		least = natural(count.Value)
		most = least
	case *ast.IntervalPattern:
		least, most = natural(count.Low), natural(count.High)
	}
	if least < 0 || most < least {
		return x.fail(args[1], "The count of Rep must be n or n .. m, where 0 <= n <= m.")
	}
	return automaton.Repeat(x.regexp(args[0], enc), least, most)
}

// natural returns the value of k, which is negative if k is no natural number.
func natural(k ast.Constant) int {
	k.Suffix = 0
	n, ok := ast.IntValue(&ast.Literal{Value: k})
	if !ok {
		return -1
	}
	return n
}

type setOperator func(a, b codeset.Set) codeset.Set

// combine reads an operator on two sets.
func (x *expander) combine(p *ast.ConstructPattern, op setOperator, enc encoding) *automaton.Regexp {
	name, args := p.Path.Name, operands(p.Arg)
	if len(args) != 2 {
		return x.fail(p, "%s takes two regexps, as in %[1]s (a, b).", name)
	}
	return automaton.OneOf(op(x.set(name, args[0], enc), x.set(name, args[1], enc)))
}

// set reads an operand that must match single characters.
func (x *expander) set(operator string, p ast.Pattern, enc encoding) codeset.Set {
	set, ok := x.regexp(p, enc).Set()
	if !ok {
		x.fail(p, "%s takes only regexps that match exactly one character.", operator)
	}
	return set
}

// interval reads the bounds of p, which may come in either order.
func (x *expander) interval(p ast.Pattern, from, to ast.Constant, enc encoding) *automaton.Regexp {
	var a, b int
	switch {
	case from.Kind == ast.CharConstant && to.Kind == ast.CharConstant:
		a, b = int(from.Text[0]), int(to.Text[0])
		if max(a, b) >= utf8.RuneSelf && enc != latin1 {
			return x.fail(p, "This range is not ASCII. Put Latin1 before it, or write its code points as numbers.")
		}
	case from.Kind == ast.IntConstant && to.Kind == ast.IntConstant:
		a, b = natural(from), natural(to)
		if min(a, b) < 0 || max(a, b) > codeset.Max {
			return x.fail(p, "A code point must be from 0 to 0x10FFFF.")
		}
	default:
		return x.fail(p, "Expected a character or a code point, or a range between two of one kind.")
	}
	return between(rune(min(a, b)), rune(max(a, b)))
}

func between(low, high rune) *automaton.Regexp {
	return automaton.OneOf(codeset.Set{{Low: low, High: high}})
}

// characters returns a regexp for each character of a string.
func (x *expander) characters(p *ast.LiteralPattern, enc encoding) (rs []*automaton.Regexp) {
	text := p.Value.Text
	if enc == utf {
		if !utf8.ValidString(text) {
			return append(rs, x.fail(p, "This string is not valid UTF-8."))
		}
		for _, code := range text {
			rs = append(rs, between(code, code))
		}
		return rs
	}
	for _, code := range []byte(text) {
		if code >= utf8.RuneSelf && enc == ascii {
			return []*automaton.Regexp{x.fail(p, "This string is not ASCII. Put Utf8 or Latin1 before it.")}
		}
		rs = append(rs, between(rune(code), rune(code)))
	}
	return rs
}
