package rewrite_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
)

// Programs and rules draw on the same few names, so that they often clash.
var variables = []string{"x", "y", "y1", "f"}

// forms are the shapes of expression, with B for a binder and E for an expression.
var forms = []string{
	"(let B = E in E)", "(let rec B = E in E)", "(fun B -> E)", "(fun B B -> E)", "(E, E)", "(f E)",
	"(match E with (B, B) -> E | _ as B -> E)", "(for B = E to 1 do E done)", "M.(E)",
}

// expand fills in a random form, down to a depth.
func expand(t *rapid.T, depth int, binder, leaf func() string) string {
	var text strings.Builder
	for _, c := range rapid.SampledFrom(forms).Draw(t, "form") {
		switch {
		case c == 'B':
			text.WriteString(binder())
		case c != 'E':
			text.WriteRune(c)
		case depth > 0 && rapid.Bool().Draw(t, "deeper"):
			text.WriteString(expand(t, depth-1, binder, leaf))
		default:
			text.WriteString(leaf())
		}
	}
	return text.String()
}

// drawRule returns a pattern, and a replacement that mixes its holes with names of its own.
func drawRule(t *rapid.T) []string {
	var binders, exprs []string
	hole := func(list *[]string) func() string {
		return func() string {
			*list = append(*list, fmt.Sprintf("$%d", len(binders)+len(exprs)+1))
			return (*list)[len(*list)-1]
		}
	}
	oneOf := func(lists ...[]string) func() string {
		return func() string { return rapid.SampledFrom(slices.Concat(lists...)).Draw(t, "word") }
	}
	pattern := expand(t, rapid.IntRange(0, 3).Draw(t, "depth")/3, hole(&binders), hole(&exprs))
	if rapid.IntRange(0, 5).Draw(t, "bare") == 5 {
		return []string{pattern, oneOf(exprs)()}
	}
	return []string{pattern, expand(t, 1, oneOf(binders, variables), oneOf(exprs, exprs, exprs, binders, variables))}
}

// A span is where a name was written. What a rule writes has the span of the match.
type span struct{ start, end int }

func spanOf(loc ast.Loc) span { return span{loc.Start().Offset(), loc.End().Offset()} }

// visible maps the variables in scope to their binders.
type visible map[string]span

var (
	unbound   = span{}
	memberOfM = span{-1, -1}
)

func (v visible) with(patterns ...ast.Pattern) visible {
	v = maps.Clone(v)
	for _, root := range patterns {
		for p := range ast.All[ast.Pattern](root) {
			switch p := p.(type) {
			case *ast.VarPattern:
				v[p.Name.Text] = spanOf(p.Name.Loc)
			case *ast.AliasPattern:
				v[p.Name.Text] = spanOf(p.Name.Loc)
			}
		}
	}
	return v
}

// walk calls found with each variable and its binder. It knows only the forms
// above, and shares nothing with the pass.
func (v visible) walk(root ast.Node, found func(*ast.Ident, span)) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			found(n, v[n.Path.Name])
		case *ast.Let:
			inner := v.with(n.Bindings[0].Pattern)
			if n.Rec {
				inner.walk(n.Bindings[0].Value, found)
			} else {
				v.walk(n.Bindings[0].Value, found)
			}
			inner.walk(n.Body, found)
		case *ast.Function:
			inner := v
			for _, p := range n.Params {
				inner = inner.with(p.Pattern)
			}
			inner.walk(n.Body, found)
		case *ast.Case:
			v.with(n.Pattern).walk(n.Body, found)
		case *ast.For:
			v.walk(n.From, found)
			v.with(n.Var).walk(n.Body, found)
		case *ast.Open:
			inner := v.with()
			inner["x"] = memberOfM
			inner.walk(n.Body, found)
		default:
			return true
		}
		return false
	})
}

func TestVariablesKeepTheirBinders(t *testing.T) {
	const cases = 2000
	type example struct {
		source string
		rules  []string
	}
	examples := rapid.Custom(func(t *rapid.T) (e example) {
		variable := func() string { return rapid.SampledFrom(variables).Draw(t, "variable") }
		e.source = "module M = struct let x = 0 end let _ = " + expand(t, 4, variable, variable)
		for range rapid.IntRange(1, 4).Draw(t, "rules") {
			e.rules = append(e.rules, drawRule(t)...)
		}
		return e
	})
	changed := 0
	for seed := range cases {
		e := examples.Example(seed)
		before, after := run(t, e.source, e.rules...)
		if !ast.Same(before, after) {
			changed++
		}
		binders := map[span]span{}
		visible{}.walk(before, func(use *ast.Ident, binder span) { binders[spanOf(use.Path.Loc)] = binder })
		visible{}.walk(after, func(use *ast.Ident, binder span) {
			at := spanOf(use.Path.Loc)
			want, isOld := binders[at]
			// A new use has the span of its binder, or else is a free name of a replacement.
			isFree := (binder == unbound || binder == memberOfM) && at.end-at.start > len("y1") &&
				slices.Contains(variables, use.Path.Name)
			if isOld && binder != want || !isOld && binder != at && !isFree {
				t.Fatalf("%s, from %v, now means %v\nrules: %q\n%s\n%s",
					use.Path, at, binder, e.rules, e.source, printer.String(after))
			}
		})
	}
	if changed < cases/5 {
		t.Errorf("only %d of %d programs were rewritten", changed, cases)
	}
}
