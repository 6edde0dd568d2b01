package rewrite

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/internal/quote"
	"github.com/graft/graft/parse"
)

// A rule is one pattern with its replacement.
type rule struct {
	pattern, replacement template
	own                  *ownNames // of the replacement
}

// A template is one side of a rule.
type template struct {
	*quote.Template
	text  string
	holes map[int]bool // from 0, and whether each is a sequence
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
		return nil, errors.New("expected a pattern and a replacement, each in quotes of its own, " +
			`as in -pass "rewrite 'not (not \$1)' '\$1'"`)
	}
	for pair := range slices.Chunk(flags.Args(), 2) {
		r, err := readRule(kind, pair[0], pair[1])
		if err != nil {
			return nil, err
		}
		rules = append(rules, r)
	}
	return rules, nil
}

func readRule(kind quote.Kind, patternText, replacementText string) (*rule, error) {
	pattern, err := readTemplate(kind, "pattern", patternText)
	if err != nil {
		return nil, err
	}
	replacement, err := readTemplate(kind, "replacement", replacementText)
	if err != nil {
		return nil, err
	}
	for _, i := range slices.Sorted(maps.Keys(replacement.holes)) {
		many := replacement.holes[i]
		if was, bound := pattern.holes[i]; !bound || was != many {
			return nil, fmt.Errorf("the replacement %q has %s, but the pattern %q does not",
				replacementText, holeName(i, many), patternText)
		}
	}
	return &rule{pattern, replacement, findOwnNames(replacement.Template)}, nil
}

func holeName(i int, many bool) string {
	if many {
		return fmt.Sprintf("$%d...", i+1)
	}
	return fmt.Sprintf("$%d", i+1)
}

func readTemplate(kind quote.Kind, role, text string) (template, error) {
	tokens, _ := parse.Tokens(role, text, parse.Options{Holes: true}) // parsing meets the same error
	holes, err := readHoles(tokens)
	if err != nil {
		return template{}, fmt.Errorf("the %s %q %w", role, text, err)
	}
	t, err := quote.Parse(kind, text)
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		return template{}, fmt.Errorf("the %s %q does not parse, at character %d: %s\n"+
			`Inside double quotes, the shell needs \$1 for $1`,
			role, text, d.Loc.Start().Offset(), strings.TrimSuffix(d.Message, "."))
	}
	return template{t, text, holes}, err
}

// readHoles returns the holes among the tokens. Its error is the rest of a sentence about the template.
func readHoles(tokens []parse.Token) (map[int]bool, error) {
	const numbered = "holes are numbered $1, $2 and so on"
	holes := map[int]bool{}
	for i, tok := range tokens {
		if i+1 < len(tokens) && isNamedHole(tok, tokens[i+1]) {
			return nil, fmt.Errorf("has %s%s, but %s\nIf %[1]s is an operator, put a space after it",
				tok.Text, tokens[i+1].Text, numbered)
		}
		name, isHole := strings.CutPrefix(strings.Trim(tok.Text, "~?:"), "$")
		digits, many := strings.CutSuffix(name, "...")
		n, err := strconv.ParseUint(digits, 10, 16)
		if !isHole || name != "..." && errors.Is(err, strconv.ErrSyntax) {
			continue
		}
		if err != nil || n == 0 {
			return nil, fmt.Errorf("has %s, but %s", tok.Text, numbered)
		}
		index := int(n) - 1
		if was, seen := holes[index]; seen && was != many {
			return nil, fmt.Errorf("has both %s and %s", holeName(index, false), holeName(index, true))
		}
		holes[index] = many
	}
	return holes, nil
}

// isNamedHole reports whether two tokens spell a hole of another tool, such as $x or
// $$$ARGS. OCaml would read that as an operator and its operand.
func isNamedHole(first, second parse.Token) bool {
	isName := second.Text == "_" || token.IsLower(second.Text) || token.IsUpper(second.Text)
	touches := first.Loc.End().Offset() == second.Loc.Start().Offset()
	return isName && touches && strings.Contains(first.Text, "$") && strings.Trim(first.Text, "~?:$.") == ""
}
