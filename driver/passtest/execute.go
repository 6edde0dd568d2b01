package passtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/oracle"
)

// An outcome is what a program did.
type outcome struct {
	stdout, stderr string
	status         int
}

// execute compiles and runs f.
func execute(t testing.TB, f *ast.File) outcome { return runWithOCaml(t, f) }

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

// runWithOCaml runs f with the installed compiler, which must have nothing to warn
// of but the missing interface. It skips the test if there is no such compiler.
func runWithOCaml(t testing.TB, f *ast.File) outcome {
	ocaml, dir, source := oracle.Need(t, ast.DefaultVersion), t.TempDir(), printer.String(f)
	if err := os.WriteFile(filepath.Join(dir, f.Name), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	compile := ocaml.Command("ocamlc", "-w", "+a-70", "-warn-error", "+a", "-o", "program", f.Name)
	compile.Dir = dir
	if messages, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("the output does not compile: %v\n%s\n%s", err, messages, source)
	}
	var stderr strings.Builder
	run := ocaml.Command("ocamlrun", "program")
	run.Dir, run.Stderr = dir, &stderr
	out, err := run.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return outcome{string(out), stderr.String(), run.ProcessState.ExitCode()}
}
