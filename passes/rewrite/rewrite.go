// Package rewrite is the pass that replaces code of one form with code of another.
// Both are given on the command line, as the templates of package mapper.
package rewrite

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/quote"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// Pass replaces what matches a pattern.
var Pass = &mapper.Pass{
	Name:     "rewrite",
	Operands: "PATTERN REPLACEMENT [PATTERN REPLACEMENT…]",
	Doc: "Replaces each expression that has the form of a pattern; for -diff and -in-place\n\n" +
		"Both are OCaml with holes: $1 stands for anything, and $1... for several arguments\n" +
		"or elements. Parts are rewritten before the whole, each by the first rule that matches.\n\n" +
		"  graft -pass \"rewrite 'List.length \\$1 = 0' '\\$1 = []'\" -in-place src/*.ml",
	Setup: setup,
	Validate: func(flags *pflag.FlagSet) error {
		_, err := readRules(flags)
		return err
	},
}

// A rule is one pattern with its replacement.
type rule struct {
	pattern, replacement string
	form                 *quote.Template // of the pattern
	holes                map[int]bool    // those of the pattern, from 0, and whether each is a sequence
	used                 int             // the highest hole of the replacement
}

func kindOf(flags *pflag.FlagSet) (quote.Kind, error) {
	switch word := flags.Lookup("in").Value.String(); word {
	case "expressions":
		return quote.Expr, nil
	case "patterns":
		return quote.Pattern, nil
	case "types":
		return quote.Type, nil
	case "modules":
		return quote.ModuleExpr, nil
	default:
		return "", fmt.Errorf("-in takes expressions, patterns, types or modules, but not %q", word)
	}
}

func readRules(flags *pflag.FlagSet) (rules []*rule, _ error) {
	kind, err := kindOf(flags)
	if err != nil {
		return nil, err
	}
	if flags.NArg() == 0 || flags.NArg()%2 != 0 {
		return nil, errors.New("expected a pattern and a replacement, each in quotes of its own, as in -pass \"rewrite 'not (not \\$1)' '\\$1'\"")
	}
	for pair := range slices.Chunk(flags.Args(), 2) {
		r := &rule{pattern: pair[0], replacement: pair[1]}
		if r.form, r.holes, err = readTemplate(kind, "pattern", r.pattern); err != nil {
			return nil, err
		}
		result, holes, err := readTemplate(kind, "replacement", r.replacement)
		if err != nil {
			return nil, err
		}
		for i := range result.Holes {
			many, used := holes[i]
			if was, bound := r.holes[i]; used && (!bound || was != many) {
				return nil, fmt.Errorf("the replacement %q has %s, but the pattern %q does not", r.replacement, holeName(i, many), r.pattern)
			}
		}
		r.used, rules = result.Holes, append(rules, r)
	}
	return rules, nil
}

func holeName(i int, many bool) string {
	if many {
		return fmt.Sprintf("$%d...", i+1)
	}
	return fmt.Sprintf("$%d", i+1)
}

func readTemplate(kind quote.Kind, role, text string) (*quote.Template, map[int]bool, error) {
	t, err := quote.Parse(kind, text)
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		return nil, nil, fmt.Errorf("the %s %q does not parse, at character %d: %s\nInside double quotes, the shell needs \\$1 for $1",
			role, text, d.Loc.Start().Offset(), strings.TrimSuffix(d.Message, "."))
	} else if err != nil {
		return nil, nil, err
	}
	holes, stray := map[int]bool{}, ""
	err = parse.Scan(role, text, parse.Options{Holes: true}, func(tok parse.Token) {
		name, isHole := strings.CutPrefix(strings.Trim(tok.Text, "~?:"), "$")
		digits, many := strings.CutSuffix(name, "...")
		switch n, err := strconv.Atoi(digits); {
		case !isHole || errors.Is(err, strconv.ErrSyntax):
		case n < 1 || n > t.Holes:
			stray = tok.Text
		default:
			holes[n-1] = many
		}
	})
	if stray != "" {
		return nil, nil, fmt.Errorf("the %s %q has %s, but holes are numbered $1, $2 and so on", role, text, stray)
	}
	return t, holes, err
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	flags.String("in", "expressions", "what to match: `expressions`, patterns, types or modules")
	read := sync.OnceValues(func() ([]*rule, error) { return readRules(flags) })
	traverse := mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
		rules, _ := read() // Validate has seen the errors
		m := &mapper.Mapper{OnAttribute: func(_ *mapper.Mapper, a *ast.Attribute) *ast.Attribute { return a }}
		switch kind, _ := kindOf(flags); kind {
		case quote.Expr:
			m.OnExpr = hook(c, rules, (*mapper.Mapper).DefaultExpr, (*mapper.Context).Expr)
		case quote.Pattern:
			m.OnPattern = hook(c, rules, (*mapper.Mapper).DefaultPattern, (*mapper.Context).Pattern)
		case quote.Type:
			m.OnType = hook(c, rules, (*mapper.Mapper).DefaultType, (*mapper.Context).Type)
		default:
			m.OnModuleExpr = hook(c, rules, (*mapper.Mapper).DefaultModuleExpr, (*mapper.Context).ModuleExpr)
		}
		return m
	})
	return func(*mapper.Context) []mapper.Rule { return []mapper.Rule{traverse} }
}

// unwritten returns the parts of n that the reader does not see: the pair in a :: b,
// and the tail of [a; b]. Either may be nil.
func unwritten(n ast.Node) (pair, tail ast.Node) {
	switch cons := n.(type) {
	case *ast.Construct:
		if t, ok := cons.Arg.(*ast.Tuple); ok && cons.Path.Is("::") && t.Loc.IsGhost() {
			pair, tail = t, t.Parts[1].Value
		}
	case *ast.ConstructPattern:
		if t, ok := cons.Arg.(*ast.TuplePattern); ok && cons.Path.Is("::") && t.Loc.IsGhost() && len(t.Parts) == 2 {
			pair, tail = t, t.Parts[1].Pattern
		}
	}
	if tail == nil || !tail.Location().IsGhost() || tail.Location().Equal(n.Location()) {
		return pair, nil
	}
	if mapper.Match(tail, "[]") || mapper.Match(tail, "$1 :: $2", nil, nil) {
		return pair, tail
	}
	return pair, nil
}

// hook returns the function that rewrites the nodes of one category.
func hook[N ast.Node](c *mapper.Context, rules []*rule, parts func(*mapper.Mapper, N) N, fill func(*mapper.Context, string, ...any) N) func(*mapper.Mapper, N) N {
	matches := make([]match, len(rules))
	for i, r := range rules {
		matches[i] = newMatch(r)
	}
	hidden := map[ast.Node]bool{}
	return func(m *mapper.Mapper, n N) N {
		if pair, tail := unwritten(n); pair != nil {
			hidden[pair], hidden[tail] = true, true
		}
		// The pattern for an object's self is there even if it has no text.
		if loc := n.Location(); loc.IsGhost() && (hidden[n] || !loc.IsNone() && loc.Start().Offset() >= loc.End().Offset()) {
			return parts(m, n)
		}
		n = parts(m, n)
		switch ast.Node(n).(type) {
		case *ast.Poly, *ast.Unreachable, *ast.PolyType: // these only mark a place
			return n
		}
		for _, found := range matches {
			if !found.form.Match(n, found.targets) {
				continue
			}
			if result := replace(c.At(n).Verbatim(), found, n, fill); !found.strands(n, result) {
				return result
			}
		}
		return n
	}
}

// A match receives what the holes of a rule stand for.
type match struct {
	*rule
	targets []any
}

func newMatch(r *rule) match {
	m := match{r, make([]any, r.form.Holes)}
	for i, many := range r.holes {
		if m.targets[i] = new(any); many {
			m.targets[i] = new([]any)
		}
	}
	return m
}

// values returns the arguments for the replacement.
func (m match) values() []any {
	values := make([]any, m.used)
	for i := range values {
		switch target := m.targets[i].(type) {
		case *[]any:
			values[i] = *target
		case *any:
			values[i] = *target
			if v, ok := values[i].(*ast.VarPattern); ok && len(v.Attrs) == 0 {
				values[i] = v.Name // which may stand in an expression too
			}
		}
	}
	return values
}

// replace returns the replacement for n, with n's attributes unless the pattern took them.
func replace[N ast.Node](c *mapper.Context, m match, n N, fill func(*mapper.Context, string, ...any) N) (result N) {
	defer func() {
		if recover() != nil { // the template is the user's, so a misfit is no bug of the pass
			c.Report(c.Errorf("This matches %q, but what its holes stand for does not fit into %q.", m.pattern, m.replacement))
			result = n
		}
	}()
	values := m.values()
	result = fill(c, m.replacement, values...)
	if attrs := n.Attributes(); len(attrs) > 0 && !m.form.TakesAttributes() {
		result = ast.WithAttrs(result, slices.Concat(result.Attributes(), attrs))
	}
	return result
}
