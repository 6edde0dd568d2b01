package deriving_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes/deriving"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", deriving.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

// The agree_ cases print the same when ppx_deriving writes their functions.
func TestAgreesWithPpxDeriving(t *testing.T) {
	ocamlfind := oracle.NeedTool(t, "ocamlfind")
	query, err := exec.Command(ocamlfind, "query", "ppx_deriving.std", "ppx_deriving_yojson.runtime").CombinedOutput()
	if err != nil {
		oracle.Missing(t, fmt.Errorf("ocamlfind query: %w: %s", err, query))
	}
	// Each case brings its own Yojson.Safe.t, so the plugin is named without the library that it would pull in.
	eachProgram(t, "testdata/agree_*.txtar", func(t *testing.T, dir, source string) string {
		write(t, dir, source)
		run(t, dir, exec.Command(ocamlfind, "ocamlc", "-w", "-a", "-linkpkg",
			"-package", "ppx_deriving.std,ppx_deriving.create,ppx_deriving_yojson.runtime",
			"-ppxopt", "ppx_deriving,package:ppx_deriving_yojson", "-o", "program", "input.ml"))
		return run(t, dir, exec.Command(filepath.Join(dir, "program")))
	})
}

// The golden tests use the newest compiler; this one uses the oldest.
func TestOldestCompiler(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml413)
	eachProgram(t, "testdata/*.txtar", func(t *testing.T, dir, source string) string {
		write(t, dir, printer.String(derive(t, source, &mapper.Session{})))
		run(t, dir, ocaml.Command("ocamlc", "-w", "+a-70", "-warn-error", "+a", "-o", "program", "input.ml"))
		return run(t, dir, ocaml.Command("ocamlrun", "program"))
	})
}

// Immutable arrays are in no library before that of OCaml 5.4.
func TestOCaml504(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml504)
	eachProgram(t, "testdata/5.4/*.txtar", func(t *testing.T, dir, source string) string {
		var text strings.Builder
		f := derive(t, source, &mapper.Session{Version: ast.OCaml504})
		if err := printer.Fprint(&text, f, printer.Options{Version: ast.OCaml504}); err != nil {
			t.Fatal(err)
		}
		write(t, dir, text.String())
		run(t, dir, ocaml.Command("ocamlc", "-w", "+a-70", "-warn-error", "+a", "-o", "program", "input.ml"))
		return run(t, dir, ocaml.Command("ocamlrun", "program"))
	})
}

func TestCheckAcceptsAttributesInSignatures(t *testing.T) {
	session := &mapper.Session{}
	session.Host().Mode().Check = true
	f := derive(t, `module type S = sig type t = A [@name "a"] | B [@value 2] [@@deriving yojson] end`, session)
	if unused := session.Host().Unused(f, nil); len(unused) != 1 || !strings.Contains(unused[0].Message, "'value'") {
		t.Errorf("want only [@value] to be unused, got: %v", unused)
	}
}

// eachProgram checks what execute prints for each case that has a stdout section.
func eachProgram(t *testing.T, glob string, execute func(t *testing.T, dir, source string) string) {
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases match %s: %v", glob, err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sections := map[string]string{}
		for _, f := range archive.Files {
			sections[f.Name] = string(f.Data)
		}
		if want, ok := sections["stdout"]; ok {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
				t.Parallel()
				if diff := cmp.Diff(want, execute(t, t.TempDir(), sections["input.ml"])); diff != "" {
					t.Errorf("standard output (-want +got):\n%s", diff)
				}
			})
		}
	}
}

func derive(t *testing.T, source string, session *mapper.Session) *ast.File {
	items, err := parse.Items("input.ml", source, parse.Options{Version: session.Version})
	if err != nil {
		t.Fatal(err)
	}
	pass, err := deriving.Pass.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	f, err := pass.Rewrite(&ast.File{Name: "input.ml", Items: items}, session)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func write(t *testing.T, dir, source string) {
	if err := os.WriteFile(filepath.Join(dir, "input.ml"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, dir string, cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}
