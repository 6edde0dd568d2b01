package lox_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/guesttest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/passes/lang/lox"
)

func TestMain(m *testing.M) { guesttest.Main(m, lox.Pass) }

func TestPrograms(t *testing.T) { guesttest.Golden(t, "testdata/*.txtar", "../../../examples/lox") }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func FuzzLox(f *testing.F) { guesttest.Fuzz(f, "testdata/*.txtar", lox.Pass) }

// A mistake in a "…" is at its token, even after escapes.
func TestPlainStrings(t *testing.T) {
	for source, place := range map[string]string{
		`[%%lox "print 1 +;"]`:           "line 1, characters 17-18:",
		`[%%lox "print 1;\nprint 1 +;"]`: "line 1, characters 27-28:",
	} {
		got := guesttest.Bytecode().WithInput(source).Run(t, t.TempDir(), "-pass", "lox", "-")
		if !strings.Contains(got.Stderr, place) {
			t.Errorf("%s: got %v, want %s", source, got, place)
		}
	}
}

// TestDeepLoops takes minutes if the compiler spends a step for each level on finding
// whether a block is in a loop.
func TestDeepLoops(t *testing.T) {
	const depth = 3000
	source := "var i = 0; " + strings.Repeat("while (i < 1) ", depth) + "i = i + 1; print i;"
	got := guesttest.Backend{}.WithInput(source).Run(t, t.TempDir(), "-lang", "lox", "-")
	if want := (guesttest.Outcome{Stdout: "1\n"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// TestSuite runs the book's tests, from a checkout of munificent/craftinginterpreters.
func TestSuite(t *testing.T) {
	dir := path.Join(oracle.Suite(t, "GRAFT_LOX_REPO"), "test")
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		left := slices.Contains([]string{"benchmark", "scanning", "expressions", "limit"}, path.Dir(name))
		if path.Ext(name) == ".lox" && (!left || name == "limit/stack_overflow.lox") {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) != 241 {
		t.Fatalf("found %d programs of 241: %v", len(names), err)
	}
	// Count the expectations too, so that a mark that is no longer recognized fails the test.
	wants := map[string]guesttest.Outcome{}
	byStatus, outputLines := map[int]int{}, 0
	for _, name := range names {
		source, err := os.ReadFile(path.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		want := expected(string(source))
		wants[name] = want
		byStatus[want.Status]++
		outputLines += strings.Count(want.Stdout, "\n")
	}
	if want := (map[int]int{0: 127, 65: 52, 70: 62}); !maps.Equal(byStatus, want) {
		t.Errorf("programs by exit status: got %v, want %v", byStatus, want)
	}
	if want := 443; outputLines != want {
		t.Errorf("found %d expected lines of output, want %d", outputLines, want)
	}
	guesttest.SuiteBackends(t, func(t *testing.T, b guesttest.Backend) {
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				if got, want := summary(b.Run(t, dir, name)), wants[name]; got != want {
					t.Errorf("got %+v\nwant %+v", got, want)
				}
			})
		}
	})
}

var (
	outputMark  = regexp.MustCompile(`// expect: ?(.*)`)
	runtimeMark = regexp.MustCompile(`// expect runtime error: (.+)`)
	compileMark = regexp.MustCompile(`// (?:\[line (\d+)\] )?Error`)
	compileLine = regexp.MustCompile(`(?m)^File ".*", line (\d+)`)
)

// summary keeps of the messages what the suite lays down: the lines of compile errors, or
// a runtime error's text and line.
func summary(o guesttest.Outcome) guesttest.Outcome {
	switch o.Status {
	case 65:
		var lines []string
		for _, m := range compileLine.FindAllStringSubmatch(o.Stderr, -1) {
			lines = append(lines, m[1])
		}
		o.Stderr = strings.Join(slices.Compact(lines), " ")
	case 70:
		o.Stderr, _, _ = strings.Cut(o.Stderr, "] in ")
	}
	return o
}

// expected returns the summary that a program's comments ask for.
func expected(source string) (o guesttest.Outcome) {
	var lines []string
	for i, line := range strings.Split(source, "\n") {
		if m := outputMark.FindStringSubmatch(line); m != nil {
			o.Stdout += m[1] + "\n"
		} else if m := runtimeMark.FindStringSubmatch(line); m != nil {
			o.Status, o.Stderr = 70, fmt.Sprintf("%s\n[line %d", m[1], i+1)
		} else if m := compileMark.FindStringSubmatch(line); m != nil {
			if m[1] == "" {
				m[1] = fmt.Sprint(i + 1)
			}
			lines = slices.Compact(append(lines, m[1]))
			o.Status, o.Stderr = 65, strings.Join(lines, " ")
		}
	}
	return o
}
