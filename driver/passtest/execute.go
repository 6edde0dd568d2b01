package passtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/installed"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/parse"
)

// An outcome is what a program did.
type outcome struct {
	stdout, stderr string
	status         int
}

// execute compiles and runs f with graft's own compiler. If OCaml is installed, ocamlc's
// program must do the same.
func execute(t testing.TB, f *ast.File, withStderr bool) outcome {
	own := runEmbedded(t, f)
	ocaml, err := installed.Find(ast.DefaultVersion)
	if err != nil {
		if installed.Required() {
			t.Fatal(err)
		}
		return own
	}
	peer := runWithOCaml(t, ocaml, f)
	if own.transcript() != peer.transcript() {
		t.Errorf("the compilers' programs differ on stdout\n%s",
			udiff.Unified("ocamlc", "graft", peer.transcript(), own.transcript()))
	}
	if withStderr && own.stderr != peer.stderr {
		t.Errorf("the compilers' programs differ on stderr\n%s",
			udiff.Unified("ocamlc", "graft", peer.stderr, own.stderr))
	}
	return own
}

// runEmbedded compiles the text that ocamlc would get, and runs it in a copy of this
// process, so that it has a folder of its own.
func runEmbedded(t testing.TB, f *ast.File) outcome {
	source := printer.String(f)
	tree, err := parse.Implementation(f.Name, []byte(source), parse.Options{})
	var warnings []error
	options := compiler.Options{Native: native.Supported, Warnings: warning.Default(), Warn: func(w warning.Warning) {
		warnings = append(warnings, ast.Errorf(w.Loc, "%s: %s", w.Title(), w.Message))
	}}
	var compiled *program.Program
	err = errors.Join(err, options.Warnings.Enable(allWarnings))
	if err == nil {
		compiled, err = compiler.Compile([]compiler.Unit{{Name: "Input", Impl: tree}}, options)
	}
	err = errors.Join(append(warnings, err)...)
	if err != nil {
		t.Fatalf("the output does not compile: %v\n%s", err, source)
	}
	return runInChild(t, compiled)
}

// allWarnings leaves out the one about a missing interface.
const allWarnings = "+a-70"

// transcript returns the outcome in the form of a stdout section.
func (o outcome) transcript() string {
	if o.status == 0 {
		return o.stdout
	}
	if o.stdout != "" && !strings.HasSuffix(o.stdout, "\n") {
		o.stdout += "\n"
	}
	return fmt.Sprintf("%s[exit status %d]\n", o.stdout, o.status)
}

// runWithOCaml runs f with an installed compiler, which must have nothing to warn of.
func runWithOCaml(t testing.TB, ocaml *installed.OCaml, f *ast.File) outcome {
	dir, source := t.TempDir(), printer.String(f)
	if err := os.WriteFile(filepath.Join(dir, f.Name), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	compile := ocaml.Command("ocamlc", "-w", allWarnings, "-warn-error", "+a", "-o", "program", f.Name)
	compile.Dir = dir
	if messages, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("the output does not compile: %v\n%s\n%s", err, messages, source)
	}
	return observe(t, ocaml.Command("ocamlrun", "program"), dir)
}

// observe runs a program in dir.
func observe(t testing.TB, run *exec.Cmd, dir string) outcome {
	var stderr strings.Builder
	run.Dir, run.Stderr = dir, &stderr
	out, err := run.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return outcome{string(out), stderr.String(), run.ProcessState.ExitCode()}
}
