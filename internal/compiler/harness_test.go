package compiler_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/parse"
)

// Each program runs in a copy of the test binary, so that wrong code which crashes
// or hangs fails one test. heapVariable gives that copy its heap's options.
const (
	heapVariable = "GRAFT_TEST_HEAP"
	programFile  = "program.bin"
)

var patience = flag.Duration("patience", 3*time.Minute, "how long a program may run before it counts as hung")

func TestMain(m *testing.M) {
	setting, isCopy := os.LookupEnv(heapVariable)
	if !isCopy {
		debug.SetGCPercent(400)
		os.Exit(m.Run())
	}
	options := program.Options{System: prim.System{
		Args: []string{programFile}, Executable: programFile,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}}
	must(fmt.Sscan(setting, &options.Heap.Stress, &options.Heap.Limit, &options.Heap.Stack))
	os.Exit(machine.Run(must(program.Decode(must(os.ReadFile(programFile)))), options, nil))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A mode is a back end, with or without the optimizer.
type mode struct {
	name    string
	options compiler.Options
}

// modes returns those that this system can run.
func modes() []mode {
	all := []mode{
		{"bytecode", compiler.Options{Verify: true}},
		{"bytecode-O0", compiler.Options{Verify: true, NoOptimize: true}},
	}
	// The back ends get the same intermediate code, so it need not be verified again.
	if native.Supported {
		all = append(all,
			mode{"native", compiler.Options{Native: true}},
			mode{"native-O0", compiler.Options{Native: true, NoOptimize: true}})
	}
	return all
}

// eachMode runs a subtest for each mode.
func eachMode(t *testing.T, test func(t *testing.T, m mode)) {
	for _, m := range modes() {
		t.Run(m.name, func(t *testing.T) { test(t, m) })
	}
}

// A source is a program of one file.
type source struct{ name, text string }

func readSource(path string) source {
	return source{filepath.Base(path), string(must(os.ReadFile(path)))}
}

func (m mode) compile(s source) (p *program.Program, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the compiler panics: %v\n%s", r, debug.Stack())
		}
	}()
	file, err := parse.Implementation(s.name, []byte(s.text), parse.Options{})
	if err != nil {
		return nil, err
	}
	name := strings.ToUpper(s.name[:1]) + strings.TrimSuffix(s.name[1:], ".ml")
	return compiler.Compile([]compiler.Unit{{Name: name, Impl: file}}, m.options)
}

func (m mode) mustCompile(t *testing.T, s source) *program.Program {
	t.Helper()
	p, err := m.compile(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// An outcome is what can be seen of a run.
type outcome struct {
	Stdout, Stderr string
	Status         int
}

func observe(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, p *program.Program, options heap.Options) outcome {
	t.Helper()
	return observe(t, command(t, p, options))
}

// command returns a command that runs p in a folder of its own.
func command(t *testing.T, p *program.Program, options heap.Options) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, must(os.Executable()))
	setting := fmt.Sprintf("%s=%t %d %d", heapVariable, options.Stress, options.Limit, options.Stack)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), setting)
	writeFile(t, filepath.Join(cmd.Dir, programFile), p.Encode())
	return cmd
}

// runOCaml compiles s with ocamlc, and runs it.
func runOCaml(t *testing.T, s source) outcome {
	t.Helper()
	ocaml, dir := oracle.Need(t, ast.OCaml503), t.TempDir()
	writeFile(t, filepath.Join(dir, s.name), []byte(s.text))
	build, start := ocaml.Command("ocamlc", "-w", "-a", s.name, "-o", "program.byte"), ocaml.Command("ocamlrun", "program.byte")
	build.Dir, start.Dir = dir, dir
	if strings.HasPrefix(s.name, "stack_") {
		start.Env = append(start.Environ(), fmt.Sprint("OCAMLRUNPARAM=l=", smallStack.Stack/heap.WordSize))
	}
	if o := observe(t, build); o.Status != 0 {
		t.Fatal(o.Stderr)
	}
	return observe(t, start)
}

func expect(t *testing.T, what string, want, got outcome) {
	t.Helper()
	if want != got {
		t.Errorf("%s (-want +got):\n%.3000s", what, cmp.Diff(want, got))
	}
}

// The heaps that programs run on.
var (
	plain      = heap.Options{}
	stressed   = heap.Options{Stress: true}
	smallStack = heap.Options{Stack: 1 << 20}
)

// check runs s in each mode, on each of the heaps.
func check(t *testing.T, s source, want outcome, heaps ...heap.Options) {
	eachMode(t, func(t *testing.T, m mode) {
		p := m.mustCompile(t, s)
		for _, options := range heaps {
			if !t.Failed() {
				expect(t, fmt.Sprintf("a run with %+v", options), want, run(t, p, options))
			}
		}
	})
}
