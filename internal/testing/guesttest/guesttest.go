// Package guesttest runs the programs of a guest language on every back end.
package guesttest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/mapper"
)

// Main is the TestMain of a language. It puts a graft that has the pass on PATH.
func Main(m *testing.M, pass *mapper.Pass) {
	testscript.Main(m, map[string]func(){"graft": func() { driver.Main(pass) }})
}

// A Backend is one way to run programs.
type Backend struct {
	flags, env []string
	input      string
}

// WithInput returns b for programs that read text.
func (b Backend) WithInput(text string) Backend {
	b.input = text
	return b
}

// Bytecode returns the back end that every machine has.
func Bytecode() Backend { return Backend{flags: []string{"-backend", "bytecode"}} }

// Backends runs test for each of graft's back ends, with and without the optimizer, and
// for ocamlopt.
func Backends(t *testing.T, test func(*testing.T, Backend)) {
	ownBackends(t, test)
	withOCamlopt(t, test)
}

// SuiteBackends is like [Backends] for a large outside suite. It leaves ocamlopt out,
// which takes minutes, unless GRAFT_SUITES_OCAMLOPT is set.
func SuiteBackends(t *testing.T, test func(*testing.T, Backend)) {
	ownBackends(t, test)
	if os.Getenv("GRAFT_SUITES_OCAMLOPT") != "" {
		withOCamlopt(t, test)
	}
}

func ownBackends(t *testing.T, test func(*testing.T, Backend)) {
	for _, flags := range [][]string{{"bytecode"}, {"bytecode", "-O0"}, {"native"}} {
		t.Run(strings.Join(flags, ""), func(t *testing.T) {
			if flags[0] == "native" && (runtime.GOOS != "linux" || runtime.GOARCH != "amd64") {
				t.Skip("the native back end needs linux/amd64")
			}
			test(t, Backend{flags: append([]string{"-backend"}, flags...)})
		})
	}
}

func withOCamlopt(t *testing.T, test func(*testing.T, Backend)) {
	t.Run("ocamlopt", func(t *testing.T) {
		test(t, Backend{flags: []string{"-backend", "ocamlopt"}, env: oracle.Need(t, ast.DefaultVersion).Vars})
	})
}

// An Outcome is what a run did.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// String returns the output, the messages, and then the exit status unless it is 0.
func (o Outcome) String() string {
	text := o.Stdout
	if !strings.HasSuffix(text, "\n") && text != "" {
		text += "\n"
	}
	text += o.Stderr
	if o.Status != 0 {
		text += fmt.Sprintf("[exit status %d]\n", o.Status)
	}
	return text
}

// Run does "graft run" with the arguments, in the folder dir.
func (b Backend) Run(t *testing.T, dir string, args ...string) Outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "graft", slices.Concat([]string{"run"}, b.flags, args)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), b.env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Stdin = strings.NewReader(b.input)
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			t.Fatal(err)
		}
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
