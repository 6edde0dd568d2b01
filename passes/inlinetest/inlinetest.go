// Package inlinetest is the pass called test, for tests that stand next to the code
// as in ppx_inline_test and ppx_expect.
package inlinetest

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
)

// Pass drops let%test and its kin, or with -run makes the program run them.
var Pass = &mapper.Pass{
	Name: "test",
	Doc: "let%test and let%expect_test are tests next to the code; they are dropped without -run\n\n" +
		"With -run, each test runs when the program reaches it. Failures are shown on\n" +
		"standard error, and make the exit status 2.",
	Setup:    setup,
	Validate: validate,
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
	runner  ast.Name // empty until a test needs it
	stamper *stamper // nil until a test needs it
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	o := &options{}
	flags.BoolVar(&o.run, "run", false, "make the program run the tests")
	flags.BoolVar(&o.verbose, "verbose", false, "also list the tests that pass")
	flags.StringVar(&o.only, "only", "", "keep only the tests whose name contains `TEXT`")
	flags.StringVar(&o.corrections, "corrections", "",
		"have the program append the actual output of each failed expectation to `FILE`")
	flags.StringVar(&o.promote, "promote", "",
		"only write the corrections in `FILE` into their expectations; for -diff and -in-place")
	return func(*mapper.Context) []mapper.Rule {
		if o.promote != "" {
			return []mapper.Rule{mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
				m, err := promote(c, o.promote)
				c.Report(err)
				return m
			})}
		}
		s := &suite{options: o}
		return []mapper.Rule{
			mapper.Traverse(s.excuses),
			mapper.ItemExtension("inline_test.test", mapper.Items, s.testOrModule),
			mapper.ItemExtension("inline_test.test_unit", mapper.Items, s.rule(s.plainTest("test_unit"))),
			mapper.ItemExtension("inline_test.test_module", mapper.Items, s.moduleTest),
			mapper.ItemExtension(expectTestName, mapper.Items, s.rule(s.expectTest)),
			mapper.ExprExtension("expect", mapper.Raw, stray),
			mapper.ExprExtension("expect_exact", mapper.Raw, stray),
		}
	}
}

// validate refuses a name for corrections that is an OCaml source's, even an empty or a
// future one's. The runner looks at what any other file holds.
func validate(flags *pflag.FlagSet) error {
	path, err := flags.GetString("corrections")
	if slices.Contains([]string{".ml", ".mli", ".mll", ".mly"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("-corrections would write to %s, which is the name of a source; name a new file", path)
	}
	return err
}

const expectTestName = "expect_test"

// testNames are the extensions that are tests, or hold some.
var testNames = [...]string{"inline_test.test", "inline_test.test_unit", "inline_test.test_module", expectTestName}

func isTestName(name string) bool {
	return slices.Contains(testNames[:], name) || slices.Contains(testNames[:], "inline_test."+name)
}

func isTest(n ast.Node) bool {
	item, ok := n.(*ast.ExtensionItem)
	return ok && isTestName(item.Ext.Name.Text)
}

// excuses returns the mapper that keeps the tests that are dropped from causing warnings.
func (s *suite) excuses(c *mapper.Context) *mapper.Mapper {
	if s.run && s.only == "" || !slices.ContainsFunc(testNames[:], c.Mentions) {
		return nil
	}
	return &mapper.Mapper{OnFile: func(_ *mapper.Mapper, f *ast.File) *ast.File {
		if s.run { // the tests that stay may hold what the others used
			return excuseFile(f)
		}
		return excuseUnused(c, f)
	}}
}

// isDisabled reports whether n bears [@tags "disabled"].
func isDisabled(c *mapper.Context, n ast.Node) bool {
	tags, _ := mapper.NewAttribute("tags", mapper.ListOf(mapper.String)).Get(c, n)
	return slices.Contains(tags, "disabled")
}

// statement returns the item that makes a call. A disabled one is only type-checked.
func statement(c *mapper.Context, call ast.Expr, disabled bool) []ast.Item {
	if disabled {
		return c.Items("let () = if false then $1", call)
	}
	return c.Items("let () = $1", call)
}

// A test is what follows let%test: "name" = body, or _ = body.
type test struct {
	name     string
	body     ast.Expr
	disabled bool
}

func readTest(c *mapper.Context, items []ast.Item) (test, error) {
	if len(items) == 1 {
		if let, ok := items[0].(*ast.ValueItem); ok && !let.Rec && len(let.Bindings) == 1 {
			b := let.Bindings[0]
			t := test{body: b.Value, disabled: isDisabled(c, b.Pattern)}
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
		return statement(c, call(c, t), t.disabled), nil
	}
}

// function returns the path of one of the runner's functions.
func (s *suite) function(c *mapper.Context, name string) ast.Path {
	if s.runner.Text == "" {
		s.runner = c.Fresh("Test")
		path := "" // which would make the program differ from folder to folder
		if s.corrections != "" {
			path = userpath.Real(c.FileName())
		}
		body := c.Items(runner, s.verbose, s.corrections, c.FileName(), path, runMark)
		c.Prelude(c.Items("module $1 = struct $2... end", s.runner, body)...)
	}
	return ast.NewPath(ast.Loc{}, s.runner.Text, name)
}

func (s *suite) testOrModule(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
	if len(items) == 1 {
		if item, ok := items[0].(*ast.ModuleItem); ok {
			return s.group(c, item.Binding.Module, isDisabled(c, item.Binding)), nil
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
	return s.group(c, pack.Module, t.disabled), nil
}

// group expands a module that holds tests and what they share.
func (s *suite) group(c *mapper.Context, module ast.ModuleExpr, disabled bool) []ast.Item {
	if !s.run {
		return nil
	}
	call := c.Expr("$1 $2 (fun () -> let module _ = $3 in ())", s.function(c, "group"), c.Loc.String(), module)
	return statement(c, call, disabled)
}
