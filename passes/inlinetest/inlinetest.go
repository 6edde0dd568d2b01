// Package inlinetest is the pass called test, for tests that stand next to the code
// as in ppx_inline_test and ppx_expect.
package inlinetest

import (
	_ "embed"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass drops let%test and its kin, or with -run makes the program run them.
var Pass = &mapper.Pass{
	Name: "test",
	Doc: "let%test and let%expect_test are tests next to the code; they are dropped without -run\n\n" +
		"With -run, each test runs when the program reaches it. Failures are shown on\n" +
		"standard error, and make the exit status 2.",
	Setup: setup,
}

// runner is the template of the module that runs a file's tests.
//
//go:embed runner.ml
var runner string

type options struct {
	run, verbose               bool
	only, corrections, promote string
}

// A suite is the tests of one file.
type suite struct {
	*options
	runner ast.Name // empty until a test needs it
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	o := &options{}
	flags.BoolVar(&o.run, "run", false, "make the program run the tests")
	flags.BoolVar(&o.verbose, "verbose", false, "also list the tests that pass")
	flags.StringVar(&o.only, "only", "", "keep only the tests whose name contains `TEXT`")
	flags.StringVar(&o.corrections, "corrections", "", "have the program append the actual output of each failed expectation to `FILE`")
	flags.StringVar(&o.promote, "promote", "", "only write the corrections in `FILE` into their expectations; for -diff and -in-place")
	return func(*mapper.Context) []mapper.Rule {
		if o.promote != "" {
			return []mapper.Rule{mapper.Traverse(func(c *mapper.Context) *mapper.Mapper { return promote(c, o.promote) })}
		}
		s := &suite{options: o}
		return []mapper.Rule{
			mapper.ItemExtension("inline_test.test", mapper.Items, s.testOrModule),
			mapper.ItemExtension("inline_test.test_unit", mapper.Items, s.rule(s.plainTest("test_unit"))),
			mapper.ItemExtension("inline_test.test_module", mapper.Items, s.moduleTest),
			mapper.ItemExtension("expect_test", mapper.Items, s.rule(s.expectTest)),
			mapper.ExprExtension("expect", mapper.Raw, stray),
			mapper.ExprExtension("expect_exact", mapper.Raw, stray),
		}
	}
}

// A test is what follows let%test: "name" = body, or _ = body.
type test struct {
	name string
	body ast.Expr
}

func readTest(c *mapper.Context, items []ast.Item) (test, error) {
	if len(items) == 1 {
		if let, ok := items[0].(*ast.ValueItem); ok && !let.Rec && len(let.Bindings) == 1 {
			b := let.Bindings[0]
			t := test{body: b.Value}
			if mapper.Match(b.Pattern, "_") {
				return t, nil
			}
			if name, ok := b.Pattern.(*ast.LiteralPattern); ok && name.Value.Kind == ast.StringConstant {
				t.name = name.Value.Text
				return t, nil
			}
		}
	}
	return test{}, c.Errorf(`A test is written let%%test "name" = …, or let%%test _ = ….`)
}

// rule returns the expansion of one kind of test, given the call that runs it.
func (s *suite) rule(call func(*mapper.Context, test) ast.Expr) func(*mapper.Context, []ast.Item) ([]ast.Item, error) {
	return func(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
		t, err := readTest(c, items)
		if err != nil || !s.run || !strings.Contains(t.name, s.only) {
			return nil, err
		}
		return c.Items("let () = $1", call(c, t)), nil
	}
}

// function returns the path of one of the runner's functions.
func (s *suite) function(c *mapper.Context, name string) ast.Path {
	if s.runner.Text == "" {
		s.runner = c.Fresh("Test")
		c.Prelude(c.Items("module $1 = struct $2... end", s.runner, c.Items(runner, s.verbose, s.corrections, c.FileName()))...)
	}
	return ast.NewPath(ast.Loc{}, s.runner.Text, name)
}

func (s *suite) testOrModule(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
	if len(items) == 1 {
		if item, ok := items[0].(*ast.ModuleItem); ok {
			return s.group(c, item.Binding.Module), nil
		}
	}
	return s.rule(s.plainTest("test"))(c, items)
}

// plainTest returns what makes the call of a test that one function of the runner runs.
func (s *suite) plainTest(function string) func(*mapper.Context, test) ast.Expr {
	return func(c *mapper.Context, t test) ast.Expr {
		return c.Expr("$1 $2 $3 (fun () -> $4)", s.function(c, function), c.Loc.String(), t.name, t.body)
	}
}

func (s *suite) moduleTest(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
	t, err := readTest(c, items)
	if err != nil {
		return nil, err
	}
	body := t.body
	if typed, ok := body.(*ast.Constraint); ok {
		body = typed.Value
	}
	pack, ok := body.(*ast.Pack)
	if !ok {
		return nil, c.At(t.body).Errorf("let%%test_module takes (module struct … end).")
	}
	return s.group(c, pack.Module), nil
}

// group expands a module that holds tests and what they share.
func (s *suite) group(c *mapper.Context, module ast.ModuleExpr) []ast.Item {
	if !s.run {
		return nil
	}
	return c.Items("let () = $1 $2 (fun () -> let module _ = $3 in ())", s.function(c, "group"), c.Loc.String(), module)
}
