package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes/rewrite"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", rewrite.Pass) }

func TestBadRules(t *testing.T) {
	for pattern, want := range map[string]string{
		"f $x":       "has $x, but holes are numbered",
		"$X + 1":     "has $X, but holes are numbered",
		"f $_":       "has $_, but holes are numbered",
		"f $$$ARGS":  "has $$$ARGS, but holes are numbered",
		"f ~l:$x":    "$x, but holes are numbered",
		"f $... 1":   "has $..., but holes are numbered",
		"f $0":       "has $0, but holes are numbered",
		"f $1 $1...": "has both $1 and $1...",
	} {
		if _, err := rewrite.Pass.Start([]string{pattern, "g"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", pattern, err, want)
		}
	}
	if _, err := rewrite.Pass.Start([]string{`const f $ x $(g "$y")`, "g"}); err != nil {
		t.Errorf("$ as an operator: %v", err)
	}
}

// If each way to divide the list were tried, this would not end.
func TestManySequenceHoles(t *testing.T) {
	pattern := "f"
	for i := range 30 {
		pattern += fmt.Sprintf(" $%d... 0", i+1)
	}
	before, after := run(t, "let _ = f"+strings.Repeat(" 0", 5000), pattern+" $31... 1 $32...", "g")
	if !ast.Same(before, after) {
		t.Error("the pattern matched a call without a 1")
	}
}

// An earlier pass may put one node where a name is shadowed and where it is not.
func TestSharedNode(t *testing.T) {
	f := parseFile(t, "let a = foo 1 let b = fun bar -> ()")
	call := f.Items[0].(*ast.ValueItem).Bindings[0].Value
	f.Items[1].(*ast.ValueItem).Bindings[0].Value.(*ast.Function).Body = call
	if after := apply(t, f, "foo $1", "bar $1"); !ast.Same(f, after) {
		t.Error("bar was captured")
	}
}

// A failer is a testing.T or a rapid.T.
type failer interface{ Fatal(args ...any) }

func parseFile(t failer, source string) *ast.File {
	items, err := parse.Items("a.ml", source, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &ast.File{Name: "a.ml", Items: items}
}

func apply(t failer, f *ast.File, rules ...string) *ast.File {
	pass, err := rewrite.Pass.Start(rules)
	if err != nil {
		t.Fatal(err)
	}
	result, err := pass.Rewrite(f, &mapper.Session{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func run(t failer, source string, rules ...string) (before, after *ast.File) {
	before = parseFile(t, source)
	return before, apply(t, before, rules...)
}
