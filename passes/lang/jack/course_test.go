package jack_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/graft/graft/internal/testing/guesttest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/jack"
)

// projects returns that folder of a checkout of nand2tetris/projects.
func projects(t *testing.T) string {
	path, err := filepath.Abs(filepath.Join(oracle.Suite(t, "GRAFT_NAND2TETRIS"), "projects"))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnalyzerAgreesWithTheCourse(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(projects(t), "10/*/*.xml"))
	if len(paths) != 14 {
		t.Fatalf("found %d compare files, want 14", len(paths))
	}
	for _, path := range paths {
		stem, isTokens := strings.CutSuffix(strings.TrimSuffix(path, ".xml"), "T")
		text, syntax := grammar.Text(stem, read(t, stem+".jack")), jack.Pass.Language.Syntax
		var got strings.Builder
		var err error
		if isTokens {
			err = syntax.WriteTokens(&got, text, "xml", false)
		} else {
			err = syntax.WriteTree(&got, text, "xml")
		}
		if want := strings.ReplaceAll(read(t, path), "\r\n", "\n"); err != nil || got.String() != want {
			t.Errorf("%v\n%s", err, udiff.Unified(path, "graft", want, got.String()))
		}
	}
}

func TestCoursePrograms(t *testing.T) {
	root := projects(t)
	guesttest.SuiteBackends(t, func(t *testing.T, b guesttest.Backend) {
		for _, c := range []struct{ folder, input, want string }{
			{"11/Seven", "", `\A7\z`},
			{
				"11/ComplexArrays",
				"",
				`\A.*actual result: 5\n.*actual result: 40\n.*actual result: 0\n.*actual result: 77\n.*actual result: 110\n\z`,
			},
			{"11/Average", "2\n10\n30\n", `The average is 20\z`},
			{"11/Pong", "", `Game Over\z`},
			{
				"12/StringTest",
				"",
				`\A.*: abcde\n.*: 12345\n.*: -32767\n.*: 5\n.*: 99\n.*: ab-de\n.*: ab-d\n.*: 456\n.*: -32123\n.*: 129\n.*: 34\n.*: 128\n\z`,
			},
		} {
			if got := b.WithInput(c.input).Run(t, root, c.folder); got.Status != 0 ||
				!regexp.MustCompile(c.want).MatchString(got.Stdout) {
				t.Errorf("%s: got %s, want %s", c.folder, got, c.want)
			}
		}
		for _, name := range []string{"ArrayTest", "MathTest", "MemoryTest"} {
			folder := filepath.Join(root, "12", name)
			_, row, _ := strings.Cut(read(t, filepath.Join(folder, name+".cmp")), "\n")
			want := strings.Join(strings.Fields(strings.ReplaceAll(row, "|", " ")), "\n") + "\n"
			if got := b.Run(t, "testdata", folder, "Sys.jack"); got.Status != 0 ||
				!strings.HasPrefix(got.Stdout, want) {
				t.Errorf("%s: got %s, want first %s", name, got, want)
			}
		}
		dir := t.TempDir()
		got := b.WithInput("Q\n").Run(t, dir, "-pass", "jack -screen square.png", filepath.Join(root, "11/Square"))
		if corner := guesttest.Pixels(t, dir, "square.png 29 29 3 3"); got.Status != 0 ||
			corner != "(512,256)\n##.\n##.\n...\n" {
			t.Errorf("Square: got %s, and the corner %s", got, corner)
		}
	})
}
