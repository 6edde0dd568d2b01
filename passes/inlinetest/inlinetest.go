// Package inlinetest is the pass called test, for tests that stand next to the code
// as in ppx_inline_test and ppx_expect.
//
// A test becomes a call to a runtime, of which there are two with the same entry points.
// With -library it is the OCaml library in opam/test, which runs tests only for the runner
// of dune's (inline_tests). With -run it is a module that the pass puts into the file.
package inlinetest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass drops let%test and its kin, or keeps them for the program or for dune to run.
var Pass = &mapper.Pass{
	Name: "test",
	Doc: "let%test and let%expect_test are tests next to the code; they are dropped without -run or -library\n\n" +
		"With -run, each test runs when the program reaches it. Failures are shown on\n" +
		"standard error, and make the exit status 2.",
	Setup:    setup,
	Validate: validate,
}

type options struct {
	run, library, verbose, ownConfig bool
	only, corrections, promote       string

	// The flags of ppx_inline_test, which prevail over the cookies.
	drop, dropWithDeadCode bool
	lib                    string
}

// A mode is what becomes of tests.
type mode int

const (
	dropped    mode = iota
	standalone      // the program runs them
	forRunner       // the runner of the file's library runs them
	checked         // they are type-checked against the runtime library, and never run
)

// A suite is the tests of one file.
type suite struct {
	*options
	mode        mode
	libraryName string          // dune's; empty if the file is in none
	runner      ast.Name        // of the standalone runtime; empty until a test needs it
	defaults    ast.Name        // of the standalone configurations, likewise
	configured  map[string]bool // the configurations whose default has been seen to
	stamper     *stamper        // nil until a test needs it
	blocks      int             // how many there are so far
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	o := &options{}
	flags.BoolVar(&o.run, "run", false, "make the program run the tests")
	flags.BoolVar(&o.library, "library", false,
		"keep the tests for dune's (inline_tests), as its cookies say; the code needs ppx_graft.test.runtime")
	flags.BoolVar(&o.ownConfig, "no-default-config", false,
		"define no Expect_test_config or Inline_test_config, since a library or -open gives them")
	flags.StringVar(&o.lib, "inline-test-lib", "", "with -library, the `NAME` that the runner knows the library by")
	flags.BoolVar(&o.drop, "inline-test-drop", false, "with -library, drop the tests")
	flags.BoolVar(&o.dropWithDeadCode, "inline-test-drop-with-deadcode", false,
		"with -library, only type-check the tests")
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
		s := &suite{options: o, configured: map[string]bool{}}
		return []mapper.Rule{
			mapper.Traverse(s.prepare),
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

// chooseMode reads the flags, and with -library the cookies of ppx_inline_test.
func (s *suite) chooseMode(c *mapper.Context) (mode, error) {
	if s.run {
		return standalone, nil
	}
	if !s.library || s.drop {
		return dropped, nil
	}
	if s.dropWithDeadCode {
		return checked, nil
	}
	switch setting := cookie(c, "inline_tests", cookie(c, "inline-test", "enabled")); setting {
	case "enabled":
		return forRunner, nil
	case "disabled", "drop":
		return dropped, nil
	case "ignored", "drop_with_deadcode":
		return checked, nil
	default:
		return dropped, c.Errorf("The cookie inline_tests is %q, but must be enabled, disabled or ignored.", setting)
	}
}

// cookie returns the string or the name that a cookie holds.
func cookie(c *mapper.Context, name, byDefault string) string {
	value := c.Cookie(name)
	if value == nil {
		return byDefault
	}
	var text string
	mapper.Match(value, "$1", &text)
	return text
}

// prepare returns the mapper that does what concerns the whole file, before its tests are expanded.
func (s *suite) prepare(c *mapper.Context) *mapper.Mapper {
	var err error
	s.mode, err = s.chooseMode(c)
	c.Report(err)
	s.libraryName = cmp.Or(s.lib, cookie(c, "library-name", ""))
	hasTests := slices.ContainsFunc(testNames[:], c.Mentions)
	return &mapper.Mapper{OnFile: func(_ *mapper.Mapper, f *ast.File) *ast.File {
		switch {
		case hasTests && s.mode == dropped:
			f = excuseUnused(c, f)
		case hasTests && s.only != "": // the tests that stay may hold what the others used
			f = excuseFile(f)
		}
		f = s.configureMentions(c, f)
		if s.mode == forRunner && s.libraryName != "" && len(f.Items) > 0 {
			f = s.enclose(c, f)
		}
		return f
	}}
}

// enclose returns f between the calls that tell the runtime whose top level is running.
// A file with no test needs them too, since it may apply a functor that has some.
func (s *suite) enclose(c *mapper.Context, f *ast.File) *ast.File {
	enter := c.Items("let () = $1 ~library:$2 ~file:$3", s.path(c, "enter"), s.libraryName, c.FileName())
	leave := c.Items("let () = $1 ~library:$2", s.path(c, "leave"), s.libraryName)
	// Leading attributes stay first, where the comment on the whole module is looked for.
	first := slices.IndexFunc(f.Items, func(item ast.Item) bool { return ast.Floating(item) == nil })
	if first < 0 {
		return f
	}
	f = ast.Clone(f)
	f.Items = slices.Concat(f.Items[:first], enter, f.Items[first:], leave)
	return f
}
