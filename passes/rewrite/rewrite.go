// Package rewrite is the pass that replaces code of one form with code of another.
// Both are given on the command line, as the templates of package mapper.
//
// It never changes which binder a name means, and never makes an effect happen more
// often. Where a replacement would, it warns and leaves the match alone.
package rewrite

import (
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/quote"
	"github.com/graft/graft/mapper"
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

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	flags.String("in", "expressions", "what to match: `expressions`, patterns, types or modules")
	read := sync.OnceValues(func() ([]*rule, error) { return readRules(flags) })
	traverse := mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
		rules, _ := read() // Validate has seen the errors
		r := &rewriter{c: c, rules: rules, file: newFile(c.File()), filler: quote.NewFiller(asWritten{})}
		m := &mapper.Mapper{OnAttribute: func(_ *mapper.Mapper, a *ast.Attribute) *ast.Attribute { return a }}
		switch kind, _ := kindOf(flags); kind {
		case quote.Expr:
			m.OnExpr = hook(r, (*mapper.Mapper).DefaultExpr)
		case quote.Pattern:
			m.OnPattern = hook(r, (*mapper.Mapper).DefaultPattern)
		case quote.Type:
			m.OnType = hook(r, (*mapper.Mapper).DefaultType)
		default:
			m.OnModuleExpr = hook(r, (*mapper.Mapper).DefaultModuleExpr)
		}
		return m
	})
	return func(c *mapper.Context) []mapper.Rule {
		c.Checkpoint(nil)
		return []mapper.Rule{traverse}
	}
}

// asWritten makes a filler leave each name of a replacement as it is.
type asWritten struct{}

func (asWritten) Number() int           { return 0 }
func (asWritten) Stdlib() string        { return "Stdlib" }
func (asWritten) Redefines(string) bool { return false }

// A rewriter applies rules to one file.
type rewriter struct {
	c      *mapper.Context
	rules  []*rule
	file   *file
	filler *quote.Filler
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
func hook[N ast.Node](r *rewriter, parts func(*mapper.Mapper, N) N) func(*mapper.Mapper, N) N {
	hidden, laterSteps := map[ast.Node]bool{}, map[ast.Node]bool{}
	matched := map[ast.Node]N{} // so that a node that the tree shares is checked once
	return func(m *mapper.Mapper, original N) N {
		if result, ok := matched[original]; ok {
			return result
		}
		if pair, tail := unwritten(original); pair != nil {
			hidden[pair], hidden[tail] = true, true
		}
		if s, ok := ast.Node(original).(*ast.Sequence); ok && len(s.Rest.Attributes()) == 0 {
			laterSteps[s.Rest] = true
		}
		n := parts(m, original)
		if isUnwritten(original, hidden[original]) {
			return n
		}
		result, matches := r.rewrite(original, n, laterSteps[original])
		if matches {
			matched[original] = result.(N)
		}
		return result.(N)
	}
}

// isUnwritten reports whether n only marks a place, or has no text of its own.
func isUnwritten(n ast.Node, partOfList bool) bool {
	switch n.(type) {
	case *ast.Poly, *ast.Unreachable, *ast.PolyType:
		return true
	}
	// The pattern for an object's self is there even if it has no text.
	loc := n.Location()
	return loc.IsGhost() && (partOfList || !loc.IsNone() && loc.Start().Offset() >= loc.End().Offset())
}

// rewrite applies the first rule that it can to n, which is the node original of
// the file with its parts rewritten. It also reports whether any rule had n's form.
func (r *rewriter) rewrite(original, n ast.Node, isLaterStep bool) (_ ast.Node, matches bool) {
	warning := ""
	for _, rule := range r.rules {
		if isLaterStep && rule.pattern.SpansSteps() { // it is tried on the whole sequence
			continue
		}
		found := rule.pattern.Find(n)
		if found == nil {
			continue
		}
		matches = true
		m := newMatch(r, rule, found, original, n)
		result, obstacle := m.replace()
		switch {
		case obstacle == nil:
			if attrs := n.Attributes(); len(attrs) > 0 && !rule.pattern.TakesAttributes() {
				result = ast.WithAttrs(result, slices.Concat(result.Attributes(), attrs))
			}
			return result, true
		case obstacle == misfit:
			c := r.c.At(n)
			c.Report(c.Errorf("This matches %q, but what its holes stand for does not fit into %q.",
				rule.pattern.text, rule.replacement.text))
			return n, true
		case obstacle != noMatch && warning == "":
			warning = fmt.Sprintf("This matches %q, but is left alone: %s.", rule.pattern.text, obstacle.reason)
		}
	}
	if warning != "" {
		r.c.At(n).Warn(warning)
	}
	return n, matches
}
