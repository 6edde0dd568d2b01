package stdlib_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/stdlib"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/parse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileName(module string) string { return strings.ToLower(module[:1]) + module[1:] }

func TestEveryFileIsEmbedded(t *testing.T) {
	want := map[string]string{}
	for _, entry := range must(os.ReadDir("src")) {
		want[entry.Name()] = string(must(os.ReadFile(filepath.Join("src", entry.Name()))))
	}
	got := map[string]string{}
	for _, module := range stdlib.Modules() {
		got[fileName(module)+".ml"], got[fileName(module)+".mli"], _ = stdlib.Source(module)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, name := range []string{"Unix", "list", "", "Été"} {
		if _, _, ok := stdlib.Source(name); ok {
			t.Errorf("found a module %q", name)
		}
	}
	for name, want := range map[string]bool{"list.ml": true, "list.mli": false, "main.ml": false, "../src/list.ml": false} {
		if got := stdlib.IsFile(name); got != want {
			t.Errorf("IsFile(%q) = %v", name, got)
		}
	}
}

func run(t *testing.T, ocaml *oracle.OCaml, dir, tool string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := ocaml.Command(tool, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, &stderr)
	}
	return string(out)
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(path))), got); diff != "" {
		t.Errorf("%s:\n%s", path, diff)
	}
}

// The expected outputs, which the back ends' tests use, are the real library's.
func TestOutputsAreOCamls(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml503)
	programs := must(filepath.Glob("testdata/*.ml"))
	if len(programs) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range programs {
		golden(t, strings.TrimSuffix(path, ".ml")+".out", run(t, ocaml, ".", "ocaml", "-w", "-a", path))
	}
}

// names lists what a signature declares, with the contents of its modules.
func names(prefix string, items []ast.SigItem) (all []string) {
	nested := func(name string, contents ast.ModuleType) {
		all = append(all, prefix+name)
		if sig, ok := contents.(*ast.SigModuleType); ok {
			all = append(all, names(prefix+name+".", sig.SigItems)...)
		}
	}
	for _, item := range items {
		switch item := item.(type) {
		case *ast.ValueSigItem:
			all = append(all, prefix+item.Decl.Name.Text)
		case *ast.ExceptionSigItem:
			all = append(all, prefix+item.Decl.Constructor.Name.Text)
		case *ast.TypeSigItem:
			for _, decl := range item.Decls {
				all = append(all, prefix+decl.Name.Text+" (type)")
			}
		case *ast.ModuleTypeSigItem:
			nested(item.Decl.Name.Text, item.Decl.Type)
		case *ast.ModuleSigItem:
			if _, alias := item.Decl.Type.(*ast.AliasModuleType); !alias || prefix != "Stdlib." {
				nested(item.Decl.Name.Text, item.Decl.Type)
			}
		}
	}
	return all
}

func declared(module string, intf []byte) []string {
	return names(module+".", must(parse.Interface(module, intf, parse.Options{})).SigItems)
}

// ocamlc checks each implementation against its interface, as a library of its own.
func TestOCamlAcceptsTheLibrary(t *testing.T) {
	ocaml, dir := oracle.Need(t, ast.OCaml503), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("src")); err != nil {
		t.Fatal(err)
	}
	// ocamlc compiles the forcing of a lazy value into calls to this module.
	forcing := "exception Undefined let force_lazy_block _ = assert false let force_gen ~only_val:_ _ = assert false"
	if err := os.WriteFile(filepath.Join(dir, "camlinternalLazy.ml"), []byte(forcing), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(dir, "camlinternalLazy.mli")); err != nil {
		t.Fatal(err)
	}
	first := []string{"camlinternalFormatBasics.mli", "camlinternalFormatBasics.ml", "stdlib.mli", "stdlib.ml", "camlinternalLazy.ml"}
	var others []string
	for _, entry := range must(os.ReadDir(dir)) {
		if !slices.Contains(first, entry.Name()) {
			others = append(others, entry.Name())
		}
	}
	flags := []string{"-nostdlib", "-nolabels", "-warn-error", "+a", "-c"}
	run(t, ocaml, dir, "ocamlc", slices.Concat(flags, []string{"-nopervasives"}, first)...)
	sorted := strings.Fields(run(t, ocaml, dir, "ocamldep", append([]string{"-sort"}, others...)...))
	run(t, ocaml, dir, "ocamlc", slices.Concat(flags, sorted)...)
}

func TestWhatIsLacking(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml503)
	var report strings.Builder
	for _, path := range must(filepath.Glob(filepath.Join(ocaml.Lib, "*.mli"))) {
		base := strings.TrimSuffix(filepath.Base(path), ".mli")
		module := strings.ToUpper(base[:1]) + base[1:]
		if strings.HasPrefix(module, "Camlinternal") || module == "Std_exit" {
			continue
		}
		_, intf, ok := stdlib.Source(module)
		if !ok {
			report.WriteString(module + "\n")
			continue
		}
		ours := declared(module, []byte(intf))
		for _, name := range declared(module, must(os.ReadFile(path))) {
			if !slices.Contains(ours, name) {
				report.WriteString(name + "\n")
			}
		}
	}
	golden(t, "lacking.txt", report.String())
}
