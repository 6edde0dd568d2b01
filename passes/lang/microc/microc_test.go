package microc_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/guesttest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/passes/lang/microc"
)

const examples = "../../../examples/micro-c"

func TestMain(m *testing.M) { guesttest.Main(m, microc.Pass) }

func TestPrograms(t *testing.T) { guesttest.Golden(t, "testdata/*.txtar", examples) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func FuzzMicroC(f *testing.F) { guesttest.Fuzz(f, "testdata/*.txtar", microc.Pass) }

// A trial is a command line in some folder, with the output of the same program in C.
type trial struct {
	args []string
	want string
}

func newTrial(t *testing.T, c, file string, args ...string) trial {
	t.Helper()
	oracle.NeedTool(t, "gcc")
	program := filepath.Join(t.TempDir(), "program.exe")
	if err := oracle.BuildC(c, program); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return trial{append([]string{file, "--"}, args...), strings.ReplaceAll(string(out), "\r", "")}
}

func agree(dir string, trials []trial) func(*testing.T, guesttest.Backend) {
	return func(t *testing.T, b guesttest.Backend) {
		for _, trial := range trials {
			if got := b.Run(t, dir, trial.args...); got != (guesttest.Outcome{Stdout: trial.want}) {
				t.Errorf("%s:\n got %.2000s\nwant %.2000s", trial.args, got, trial.want)
			}
		}
	}
}

// translated makes trials of programs in dir, from lines such as "ex3 8".
func translated(t *testing.T, dir string, lines ...string) (trials []trial) {
	for _, line := range lines {
		words := strings.Fields(line)
		source, err := os.ReadFile(filepath.Join(dir, words[0]+".c"))
		if err != nil {
			t.Fatal(err)
		}
		trials = append(trials, newTrial(t, oracle.MicroCAsC(string(source)), words[0]+".c", words[1:]...))
	}
	return trials
}

func TestExamplesAgreeWithC(t *testing.T) {
	trials := translated(t, examples, "fib 15", "matrix 30", "queens 7", "sieve 200000", "sort 5000")
	agree(examples, trials)(t, guesttest.Bytecode())
}

// notComparable lists the numbered examples of zbximo/microc whose output C does not define.
var notComparable = map[string]string{
	"ex1":  "writes out of bounds",
	"ex2":  "prints addresses",
	"ex7":  "never ends",
	"ex17": "never ends",
}

// TestSuite runs the other numbered examples in a checkout of zbximo/microc.
func TestSuite(t *testing.T) {
	dir := filepath.Join(oracle.Suite(t, "GRAFT_MICROC_REPO"), "example")
	trials := translated(t, dir,
		"ex3 8", "ex4 10", "ex5 8", "ex6 8", "ex8", "ex9 8", "ex10 8", "ex11 8", "ex12 100", "ex13 2020", "ex14 50",
		"ex15 10", "ex16 0", "ex18 0 0", "ex19 0", "ex20 0 0", "ex21", "ex22 2020", "ex23 20", "ex24", "ex25 2020")
	want := len(trials) + len(notComparable)
	if paths, err := filepath.Glob(filepath.Join(dir, "ex[0-9]*.c")); err != nil || len(paths) != want {
		t.Errorf("found %d numbered examples, want %d: %v", len(paths), want, err)
	}
	for name, reason := range notComparable {
		if _, err := os.Stat(filepath.Join(dir, name+".c")); err != nil {
			t.Errorf("%s is left out because it %s, but is not in the suite: %v", name, reason, err)
		}
	}
	guesttest.SuiteBackends(t, agree(dir, trials))
}

// TestRandomPrograms tries as many seeds as GRAFT_MICROC_SEEDS says, or else a few.
func TestRandomPrograms(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("GRAFT_MICROC_SEEDS"))
	if err != nil {
		seeds = 2
	}
	dir, trials := t.TempDir(), []trial(nil)
	for seed := range seeds {
		p, file := randomProgram(uint64(seed)), "seed"+strconv.Itoa(seed)+".c"
		if err := os.WriteFile(filepath.Join(dir, file), []byte(p.micro), 0o666); err != nil {
			t.Fatal(err)
		}
		trials = append(trials, newTrial(t, p.c, file))
	}
	guesttest.Backends(t, agree(dir, trials))
}
