package jack_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/internal/testing/guesttest"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/jack"
)

func TestMain(m *testing.M) { guesttest.Main(m, jack.Pass) }

func TestPrograms(t *testing.T) {
	guesttest.Golden(t, "testdata/run/*.txtar", "../../../examples/jack")
}

func TestMistakes(t *testing.T) { passtest.Run(t, "testdata/*.txtar", jack.Pass) }

func TestStackOverflowHasALine(t *testing.T) {
	const source = `class Main {
		function void main() { do Output.printInt(1); do Main.down(); return; }
		function int down() { return 1 + Main.down(); }
	}`
	got := guesttest.Backend{}.WithInput(source).Run(t, t.TempDir(), "-lang", "jack", "-")
	if want := (guesttest.Outcome{Stdout: "1", Stderr: "\nFile \"-\", line 3:\nError: Stack overflow.\n", Status: 1}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// One run reports each mistake, on the line whose comment has a part of the message.
func TestAllMistakesAtOnce(t *testing.T) {
	text := read(t, "testdata/mistakes.jack")
	got := map[int]string{}
	for _, d := range mapper.Errors(lower(t, text)) {
		got[d.Loc.Start().Line().Number] += fmt.Sprint(d.Message, d.Notes)
	}
	for i, line := range strings.Split(text, "\n") {
		_, want, marked := strings.Cut(strings.TrimSpace(line), "// ERROR ")
		if message := got[i+1]; marked != (message != "") || !strings.Contains(message, want) {
			t.Errorf("line %d: got %q, want %q", i+1, message, want)
		}
	}
}

func lower(t *testing.T, text string) *ast.File {
	pass, err := jack.Pass.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := pass.Rewrite(&ast.File{Items: []ast.Item{host.GuestItem(jack.Pass.Name, "x.jack", text)}}, &mapper.Session{})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// FuzzJack checks that a text is refused at a place in it, or lowered to a sound tree.
func FuzzJack(f *testing.F) {
	paths, _ := filepath.Glob("../../../examples/jack/*/*.jack")
	system, _ := filepath.Glob("os/*.jack")
	for _, path := range append(paths, system...) {
		f.Add(read(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		_ = jack.Pass.Language.Syntax.WriteTree(io.Discard, grammar.Text("x.jack", text), "xml")
		tree := lower(t, text)
		for _, d := range mapper.Errors(tree) {
			if d.Loc.Start().Line().File != "x.jack" || strings.Contains(d.Message, "panicked") {
				t.Errorf("%v %v", d, d.Notes)
			}
		}
		if errs := ast.Check(tree); errs != nil {
			t.Error(errs)
		}
	})
}
