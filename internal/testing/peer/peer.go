// Package peer tests passes beside the rewriters that they replace. It builds a program
// with each, against the libraries that ocamlfind finds, and compares what they print.
package peer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/kballard/go-shellquote"
	"golang.org/x/tools/txtar"

	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// A Pair is some passes and the rewriters that they replace. A test that uses it skips if
// one of its findlib packages is missing.
type Pair struct {
	Passes    []*mapper.Pass
	Originals []string // findlib packages, such as ppx_compare; none if Debian has none
	Libraries []string // findlib packages that both programs link, such as base

	JavaScript bool // the programs go through js_of_ocaml, and run under node

	// Stubs is source that both programs start with. Its modules stand in for a library that Debian lacks.
	Stubs string
}

// Golden checks each txtar archive that glob matches. Its input.ml must print its stdout,
// with the passes and with the originals. If the file's name starts with "own_", it uses
// what the installed originals lack, and only the passes are run. UPDATE_GOLDEN=1 fills in stdout.
func (p Pair) Golden(t *testing.T, glob string) {
	t.Helper()
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("%s matches nothing: %v", glob, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { p.golden(t, path) })
	}
}

func (p Pair) golden(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	check(t, err)
	if len(archive.Files) != 2 || archive.Files[0].Name != "input.ml" || archive.Files[1].Name != "stdout" {
		t.Fatalf("%s must have the sections input.ml and stdout", path)
	}
	if strings.HasPrefix(filepath.Base(path), "own_") {
		p.Originals = nil
	}
	got, want := p.Agree(t, string(archive.Files[0].Data)), string(archive.Files[1].Data)
	switch {
	case got == want:
	case os.Getenv("UPDATE_GOLDEN") != "":
		archive.Files[1].Data = []byte(got)
		check(t, os.WriteFile(path, txtar.Format(archive), 0o666))
	default:
		t.Error(udiff.Unified("want", "got", want, got))
	}
}

// Agree returns what source prints after the passes, and checks that it prints the same
// after the originals, if there are any.
func (p Pair) Agree(t *testing.T, source string) string {
	t.Helper()
	got := p.Run(t, source)
	if len(p.Originals) == 0 {
		return got
	}
	if want := p.RunOriginals(t, source); got != want {
		t.Error(udiff.Unified("originals", "graft", want, got))
	}
	return got
}

// Run returns what source prints after the passes. It must compile without a warning,
// but for those about the style of matches and names, and about unused declarations.
func (p Pair) Run(t *testing.T, source string) string {
	t.Helper()
	const warnings = "+a-4-30-32-34-37-38-40-41-42-44-45-60-69-70"
	return p.run(t, p.afterStubs(p.Expand(t, source)), p.Libraries, "-w", warnings, "-warn-error", "+a", "-strict-sequence")
}

// RunOriginals returns what source prints after the originals.
func (p Pair) RunOriginals(t *testing.T, source string) string {
	t.Helper()
	// They run in a driver of their own, as under dune. As plugins of ppx_deriving they would take less.
	driver := build(t, "let () = Ppxlib.Driver.standalone ()", append([]string{"ppxlib"}, p.Originals...),
		"-predicates", "ppx_driver", "-linkall")
	return p.run(t, p.afterStubs(source), slices.Concat(p.Libraries, p.Originals),
		"-predicates", "custom_ppx", "-ppx", shellquote.Join(driver, "-as-ppx"), "-w", "-a")
}

// afterStubs returns source after the stubs, with its lines numbered as before.
func (p Pair) afterStubs(source string) string {
	if p.Stubs == "" {
		return source
	}
	return p.Stubs + "\n# 1 \"input.ml\"\n" + source
}

// Expand returns the source that the passes make of source, which is read as input.ml.
func (p Pair) Expand(t *testing.T, source string) string {
	t.Helper()
	file, err := parse.Implementation("input.ml", []byte(source), parse.Options{})
	check(t, err)
	session := &mapper.Session{}
	for _, pass := range p.Passes {
		instance, err := pass.Start(nil)
		check(t, err)
		file, err = instance.Rewrite(file, session)
		check(t, err)
	}
	if errs := mapper.Errors(file); len(errs) > 0 {
		t.Fatal(errs)
	}
	return printer.String(file)
}

// run compiles source with findlib packages, and returns what it prints.
func (p Pair) run(t *testing.T, source string, packages []string, flags ...string) string {
	t.Helper()
	program := build(t, source, packages, flags...)
	dir := filepath.Dir(program)
	if !p.JavaScript {
		return output(t, dir, exec.Command(program))
	}
	output(t, dir, exec.Command(oracle.NeedTool(t, "js_of_ocaml"), program, "-o", "program.js"))
	return output(t, dir, exec.Command(oracle.NeedTool(t, "node"), "program.js"))
}

// Folder returns where a findlib package is installed. The test skips if it is not.
func Folder(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(query(t, name))
}

func query(t *testing.T, packages ...string) string {
	t.Helper()
	ocamlfind := oracle.NeedTool(t, "ocamlfind")
	out, err := exec.Command(ocamlfind, append([]string{"query"}, packages...)...).CombinedOutput()
	if err != nil {
		oracle.Missing(t, fmt.Errorf("ocamlfind query: %w: %s", err, out))
	}
	return string(out)
}

// build compiles source with findlib packages, and returns the path of the program.
func build(t *testing.T, source string, packages []string, flags ...string) string {
	t.Helper()
	ocamlfind, dir := oracle.NeedTool(t, "ocamlfind"), t.TempDir()
	query(t, packages...)
	check(t, os.WriteFile(filepath.Join(dir, "input.ml"), []byte(source), 0o666))
	args := []string{"ocamlc", "-package", strings.Join(packages, ","), "-linkpkg", "-o", "program", "input.ml"}
	output(t, dir, exec.Command(ocamlfind, append(args, flags...)...))
	return filepath.Join(dir, "program")
}

func output(t *testing.T, dir string, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
