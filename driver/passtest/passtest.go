// Package passtest tests passes against golden files.
//
// A case is a txtar archive: a comment that says what it shows, and then sections.
//
//	A variable that is set becomes a literal.
//	-- env --
//	EDITOR=vi
//	-- input.ml --
//	let () = print_string [%getenv "EDITOR"]
//	-- output.ml --
//	let () = print_string "vi"
//	-- stdout --
//	vi
//
// The sections are:
//
//	input.ml    the source, or input.mli for an interface
//	output.ml   the tree that the passes must make of it, in any layout; or output.mli
//	stdout      what the result prints when it runs; a last line "[exit status N]" if it fails
//	stderr      what it prints on standard error; checked only if the section is there
//	args        the chain, one "NAME ARG…" a line as for -pass; by default each pass in order
//	env         the whole environment of the passes, one NAME=value a line
//	cookies     one NAME=EXPRESSION a line
//	version     the version of OCaml that the result is for
//
// Any other section is a file that the passes can read. A case needs an input, and
// an output, a stdout or an expected error. An error is expected by a comment on its
// line, with a part of its message or of a note for each error there:
//
//	let x = [%getenv "NOPE"] (* ERROR "NOPE is not set" *)
//
// A warning is expected in the same way, with WARNING in place of ERROR.
//
// Missing and unexpected errors or warnings fail. Each case also checks that the input tree
// is unchanged, and that the output is well formed and survives printing and the
// binary format. A result that runs must compile without a warning. It is run by
// graft's own compiler, and also by ocamlc 5.3 if that is installed, each
// in an empty folder. For graft's, the test is started again in a new process, as far as
// its first call of [Run].
//
// With UPDATE_GOLDEN=1 in the environment, the expected sections that
// differ are rewritten, and a case that expects nothing gets an output.
package passtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/mapper"
)

// Run runs each case that glob matches as a subtest. It fails if there is none.
func Run(t *testing.T, glob string, passes ...*mapper.Pass) {
	t.Helper()
	serveParent(t)
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no case matches %s", glob)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(t *testing.T) {
			t.Parallel()
			runCase(t, path, passes, os.Getenv("UPDATE_GOLDEN") != "")
		})
	}
}

func runCase(t testing.TB, path string, passes []*mapper.Pass, update bool) {
	c, err := load(path)
	if err != nil {
		t.Fatal(err)
	}
	c.update = update
	output, warnings := c.rewrite(t, passes)
	expectsErrors := c.checkMessages(t, "error", mapper.Errors(output))
	expectsWarnings := c.checkWarnings(t, warnings)
	text := c.checkSurvival(t, output)

	name := "output" + filepath.Ext(c.inputName)
	runs := c.has("stdout") || c.has("stderr")
	switch {
	case c.has(name), update && !expectsErrors && !runs:
		if want, err := c.parse(c.text(name)); err != nil || !c.has(name) || !c.same(want, text) {
			c.differs(t, name, text)
		}
	case !expectsErrors && !expectsWarnings && !runs:
		t.Errorf("%s expects nothing: add %s, stdout or an ERROR comment, or set UPDATE_GOLDEN=1", path, name)
	}
	if runs {
		result := execute(t, output, c.has("stderr"))
		c.compare(t, "stdout", result.transcript())
		if c.has("stderr") {
			c.compare(t, "stderr", result.stderr)
		} else if result.stderr != "" {
			t.Logf("standard error:\n%s", result.stderr)
		}
	}
}

// compare checks a section of plain text, which cannot lack its last newline.
func (c *testCase) compare(t testing.TB, section, got string) {
	if strings.TrimSuffix(got, "\n") != strings.TrimSuffix(c.text(section), "\n") {
		c.differs(t, section, got)
	}
}

// rewrite sends the input through the chain.
func (c *testCase) rewrite(t testing.TB, passes []*mapper.Pass) (*ast.File, []mapper.Warning) {
	input, err := c.parse(c.text(c.inputName))
	if err != nil {
		t.Fatal(err)
	}
	steps, err := c.steps(passes)
	if err != nil {
		t.Fatal(err)
	}
	session, err := c.session()
	if err != nil {
		t.Fatal(err)
	}
	unit := &chain.Unit{Tree: input, Session: *session}
	if err := steps.Run(t.Context(), unit); err != nil {
		t.Fatal(describe(err))
	}
	if original, _ := c.parse(c.text(c.inputName)); !ast.Equal(input, original) {
		t.Errorf("a pass changed its input in place; use ast.Clone: %s", ast.Diff(input, original, true))
	}
	return unit.Tree, unit.Session.Warnings
}

// checkSurvival checks that f can be printed and encoded, and returns its source.
func (c *testCase) checkSurvival(t testing.TB, f *ast.File) string {
	var text strings.Builder
	if err := printer.Fprint(&text, f, printer.Options{Version: c.version}); err != nil {
		t.Fatalf("the output cannot be printed: %v", err)
	}
	if _, err := c.parse(text.String()); err != nil {
		t.Fatalf("the printed output does not parse: %v\n%s", err, &text)
	}
	data, err := codec.Encode(f, max(c.version, ast.DefaultVersion))
	if err != nil {
		t.Fatalf("the output cannot be encoded: %v", err)
	}
	if back, _, err := codec.Decode(data); err != nil {
		t.Errorf("the encoded output cannot be read: %v", err)
	} else if !ast.Same(back, f) {
		t.Errorf("the output changes in the binary format: %s", ast.Diff(back, f, false))
	}
	return text.String()
}

// same reports whether text, which parses, denotes the tree want.
func (c *testCase) same(want *ast.File, text string) bool {
	got, _ := c.parse(text)
	return ast.Same(got, want)
}

// differs reports, or repairs, a section that should have been got.
func (c *testCase) differs(t testing.TB, section, got string) {
	if !c.update {
		t.Errorf("%s: %s differs; UPDATE_GOLDEN=1 rewrites it\n%s",
			c.path, section, udiff.Unified("want", "got", c.text(section), got))
	} else if err := c.store(section, got); err != nil {
		t.Error(err)
	}
}
