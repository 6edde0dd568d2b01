package jsofocaml_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jsofocaml"
)

// asRewriter is the variable that makes the test binary a program for -ppx.
const asRewriter = "GRAFT_TEST_AS_REWRITER"

func TestMain(m *testing.M) {
	if os.Getenv(asRewriter) != "" {
		mapper.Main(jsofocaml.Pass)
		return
	}
	os.Exit(m.Run())
}

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", jsofocaml.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestUnderNode(t *testing.T) {
	pair := peer.Pair{
		Passes:     []*mapper.Pass{jsofocaml.Pass},
		Originals:  []string{"js_of_ocaml-ppx"},
		Libraries:  []string{"js_of_ocaml"},
		JavaScript: true,
	}
	pair.Golden(t, "testdata/peer/*.txtar")
}

// TestTypes gives each line of two files to the toplevel, and compares the types, errors and
// places that it prints with those after js_of_ocaml-ppx.
func TestTypes(t *testing.T) {
	original := shellquote.Join(filepath.Join(peer.Folder(t, "js_of_ocaml-ppx"), "ppx.exe"), "--as-ppx")
	for file, answer := range map[string]string{"well_typed.txt": "val it :", "ill_typed.txt": "Error:"} {
		t.Run(file, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("testdata", file))
			if err != nil {
				t.Fatal(err)
			}
			cases := strings.Split(strings.TrimSpace(string(text)), "\n")
			got, want := typeCheck(t, ourRewriter(t), cases), typeCheck(t, original, cases)
			if got != want {
				t.Error(udiff.Unified("original", "graft", want, got))
			}
			if n := strings.Count(got, answer); n != len(cases) {
				t.Errorf("%d of %d cases gave %q:\n%s", n, len(cases), answer, got)
			}
		})
	}
}

func TestSelfMayBeUnused(t *testing.T) {
	got := typeCheck(t, ourRewriter(t), []string{
		"object%js (self) val n = 1 method a = self##.n method b = 2 end",
		"object%js (self : _ Js.t) method a (unused : int) = 1 end",
		"object%js (_ as self) method a = 1 end",
	})
	if strings.Count(got, "val it :") != 3 || strings.Count(got, "Warning") != 1 ||
		!strings.Contains(got, "variable unused") {
		t.Errorf("want three types, and a warning of the parameter alone:\n%s", got)
	}
}

// ourRewriter returns the command that runs the pass for -ppx.
func ourRewriter(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return shellquote.Join(self)
}

// typeCheck returns what the toplevel says of each expression. None is run.
func typeCheck(t *testing.T, rewriter string, cases []string) string {
	t.Helper()
	script := "open Js_of_ocaml;;\n"
	for _, e := range cases {
		script += "module type T = module type of struct let it =\n" + e + "\nend;;\n"
	}
	cmd := exec.Command(oracle.NeedTool(t, "ocaml"),
		"-noinit", "-noprompt", "-w", "+a", "-I", peer.Folder(t, "js_of_ocaml"), "-ppx", rewriter)
	cmd.Env = append(os.Environ(), asRewriter+"=1")
	cmd.Stdin = strings.NewReader(script)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.ReplaceAll(string(out), "  Reported by pass js_of_ocaml.\n", "")
}
