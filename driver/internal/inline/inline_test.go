package inline_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/inline"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// helped returns a pass whose deriver defines a value by way of two helpers.
func helped(name string) *mapper.Pass {
	items := func(c *mapper.Context, _ *mapper.Derivation) ([]ast.Item, error) {
		once := c.Helper("once", "fun x -> x")
		twice := c.Helper("twice", "fun x -> $1 ($1 x)", once)
		return c.Items("let $1 x y = $2 (x, y)", c.Name(name), twice), nil
	}
	return &mapper.Pass{Name: name, Rules: []mapper.Rule{&mapper.Deriver{Name: name, Items: items, Extensions: true}}}
}

// refresh returns source with its blocks up to date for the derivers a and b, of two passes.
func refresh(t *testing.T, source string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	tree, err := parse.File("x.ml", []byte(source), false, parse.Options{})
	must(err)
	probe, errs := inline.NewProbe(tree)
	must(errs.Err())
	tree = probe.Tree
	var session mapper.Session
	for _, name := range []string{"a", "b"} {
		instance, err := helped(name).Start(nil)
		must(err)
		tree, err = instance.Rewrite(tree, &session)
		must(err)
	}
	var corrections []*inline.Correction
	for _, answer := range probe.Answers(tree) {
		correction, err := answer.Correction(ast.DefaultVersion)
		must(err)
		if correction != nil {
			corrections = append(corrections, correction)
		}
	}
	return string(inline.Apply([]byte(source), corrections))
}

func TestBlocksStandAlone(t *testing.T) {
	const (
		first  = "exception E [@@deriving_inline b] [@@@end]\nlet x__7 = 0\n"
		second = "type t [@@deriving_inline a, b] [@@@end]\n"
	)
	alone := refresh(t, second)
	for _, want := range []string{
		"open struct", "] once__1 ", "] twice__1 ", "] once__2 ", "] twice__2 ", "let a ", "let b ",
	} {
		if strings.Count(alone, want) != 1 {
			t.Errorf("%q is not there once in:\n%s", want, alone)
		}
	}
	both := refresh(t, first+second)
	if want := refresh(t, first) + alone; both != want {
		t.Errorf("two blocks together give:\n%s\nbut apart:\n%s", both, want)
	}
	if again := refresh(t, both); again != both {
		t.Errorf("a second run gives:\n%s\nafter:\n%s", again, both)
	}
}

func TestLayoutDoesNotMatter(t *testing.T) {
	fresh := refresh(t, "type t [@@deriving_inline a] [@@@end]\n")
	formatted := strings.Replace(fresh, "let a x__3 y__1 =", "(** Doc. *) let a = fun x__3 ->\nfun y__1 ->", 1)
	if formatted == fresh {
		t.Fatalf("the definition of a is not in:\n%s", fresh)
	}
	if got := refresh(t, formatted); got != formatted {
		t.Errorf("another layout is corrected to:\n%s", got)
	}
	if got := refresh(t, strings.Replace(fresh, "(x__3, y__1)", "(y__1, x__3)", 1)); got != fresh {
		t.Errorf("other code is corrected to:\n%s", got)
	}
}
