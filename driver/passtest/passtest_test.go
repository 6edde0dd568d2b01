package passtest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/getenv"
)

// A recorder keeps the failures of a test that is meant to fail.
type recorder struct {
	testing.TB
	failures strings.Builder
}

func (r *recorder) Error(args ...any)                 { fmt.Fprintln(&r.failures, args...) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }
func (r *recorder) Fatal(args ...any)                 { r.Error(args...); runtime.Goexit() }
func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }

func failures(t *testing.T, test func(testing.TB)) string {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r.failures.String()
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// faulty has an extension for each thing that a pass must not do.
var faulty = &mapper.Pass{Name: "faulty", Rules: []mapper.Rule{
	mapper.ExprExtension("mutate", mapper.Expr, func(_ *mapper.Context, e ast.Expr) (ast.Expr, error) {
		e.(*ast.Ident).Path.Name = "changed"
		return e, nil
	}),
	mapper.ExprExtension("malformed", mapper.Empty, func(*mapper.Context, struct{}) (ast.Expr, error) { return &ast.Tuple{}, nil }),
	mapper.ExprExtension("unprintable", mapper.Empty, func(c *mapper.Context, _ struct{}) (ast.Expr, error) {
		return ast.NewIdent(c.Loc, "a b"), nil
	}),
}}

func expectFailures(t *testing.T, cases map[string]string) {
	serveParent(t)
	for text, want := range cases {
		got := failures(t, func(r testing.TB) {
			runCase(r, write(t, "case.txtar", text), []*mapper.Pass{getenv.Pass, faulty}, false)
		})
		if !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

const input = "-- input.ml --\n"

func TestFaultsAreFound(t *testing.T) {
	expectFailures(t, map[string]string{
		input + "(1)\r\n-- output.ml --\r\n1 (* one *)": "",
		"no input":                               "needs one section",
		input + "1":                              "expects nothing",
		input + "1\n-- output.ml --\n2":          "output.ml differs",
		input + `[%getenv "PATH"]`:               "unexpected error",
		input + `1 (* ERROR "x" *)`:              `no error with "x"`,
		input + `1 (* ERROR x *)`:                "write (* ERROR",
		input + "[%getenv]\n(* ERROR \"tak\" *)": "line 2 of the input has no error",
		input + "[%mutate x]":                    "changed its input",
		input + "[%malformed]":                   "malformed tree",
		input + "[%unprintable]":                 "cannot be printed",
		input + "-- args --\n-flag":              "the name of a pass",
	})
}

func TestFaultsOfARunAreFound(t *testing.T) {
	expectFailures(t, map[string]string{
		input + "print_int 1\n-- stdout --\n2":             "stdout differs",
		input + "prerr_int 1\n-- stderr --\n2":             "stderr differs",
		input + "exit 3\n-- stdout --\n":                   "+[exit status 3]",
		input + "let () = let x = 1 in ()\n-- stdout --\n": "unused variable x",
	})
}

func TestUpdate(t *testing.T) {
	const head = "Comment.\n-- env --\nA=b\n" + input + "let a = [%getenv \"A\"]\n"
	for _, stale := range []string{"", "-- output.ml --\nlet = \n"} {
		path := write(t, "case.txtar", head+stale)
		runCase(t, path, []*mapper.Pass{getenv.Pass}, true)
		if got, _ := os.ReadFile(path); string(got) != head+"-- output.ml --\nlet a = \"b\"\n" {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestCheckTemplates(t *testing.T) {
	for body, want := range map[string]string{
		`c.Expr(call+" $2", 1, 2); c.Items("$1", args...); mapper.Match(e, "let $1 = 1", nil)`: "",
		`c.Expr(call)`:                  "take 1 arguments, but it was given 0",
		`c.Type("let")`:                 "p.go:4:19: bad template",
		`mapper.Match(e, "f $2", &x)`:   "take 2 arguments",
		`parse.Expr("x.ml"); c.Expr(e)`: "no constant template",
	} {
		source := "package p\nimport (\"x/mapper\"; \"x/parse\")\nconst call = \"f $1\"\nfunc f() { " + body + " }\n"
		got := failures(t, func(r testing.TB) { CheckTemplates(r, filepath.Dir(write(t, "p.go", source))) })
		if !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s\n got: %s\nwant: %s", body, got, want)
		}
	}
}
