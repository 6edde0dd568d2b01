package compiler_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/testing/randprog"
)

var (
	seeds      = flag.Uint64("seeds", 30, "how many random programs to try")
	firstSeed  = flag.Uint64("first-seed", 0, "the seed of the first random program")
	benchmarks = flag.Bool("benchmarks", false, "also run the benchmark's programs, beside ocamlc")
)

// eachProgram runs a subtest for each file that matches pattern.
func eachProgram(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	paths := must(filepath.Glob(pattern))
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".ml"), func(t *testing.T) {
			t.Parallel()
			test(t, path)
		})
	}
}

// expected reads the outcome of X.ml from X.out, and from X.err and X.status if they exist.
func expected(path string) outcome {
	read := func(suffix string) string {
		text, _ := os.ReadFile(strings.TrimSuffix(path, ".ml") + suffix)
		return string(text)
	}
	status, _ := strconv.Atoi(strings.TrimSpace(read(".status")))
	return outcome{read(".out"), read(".err"), status}
}

// Programs named big_ allocate too much to collect each time, and those named stack_ get a small stack.
func checkFile(t *testing.T, path string) {
	s, heaps := readSource(path), []heap.Options{plain, stressed}
	if strings.HasPrefix(s.name, "big_") {
		heaps = heaps[:1]
	} else if strings.HasPrefix(s.name, "stack_") {
		heaps = []heap.Options{smallStack}
	}
	check(t, s, expected(path), heaps...)
}

func TestPrograms(t *testing.T) { eachProgram(t, "testdata/run/*.ml", checkFile) }

func TestLibrary(t *testing.T) { eachProgram(t, "../stdlib/testdata/*.ml", checkFile) }

func TestOutputsAreOCamls(t *testing.T) {
	oracle.Need(t, ast.OCaml503)
	eachProgram(t, "testdata/run/*.ml", func(t *testing.T, path string) {
		got := runOCaml(t, readSource(path))
		if os.Getenv("UPDATE_GOLDEN") != "" {
			for suffix, text := range map[string]string{".out": got.Stdout, ".err": got.Stderr, ".status": fmt.Sprintln(got.Status)} {
				if text != "" && text != "0\n" || suffix == ".out" {
					writeFile(t, strings.TrimSuffix(path, ".ml")+suffix, []byte(text))
				}
			}
		}
		expect(t, "ocamlc", expected(path), got)
	})
}

func TestBenchmarkPrograms(t *testing.T) {
	eachProgram(t, "../tools/bench/testdata/programs/*.ml", func(t *testing.T, path string) {
		if s := readSource(path); *benchmarks {
			check(t, s, runOCaml(t, s), plain)
		} else {
			eachMode(t, func(t *testing.T, m mode) { m.mustCompile(t, s) })
		}
	})
}

// The modes agree with ocamlc, or without it with one another.
func TestRandomPrograms(t *testing.T) {
	_, missing := oracle.Find(ast.OCaml503)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := source{"random.ml", randprog.Program(seed)}
			if missing == nil || oracle.Required() {
				check(t, s, runOCaml(t, s), plain, stressed)
			} else {
				check(t, s, outcome{Stdout: run(t, modes()[1].mustCompile(t, s), plain).Stdout}, plain, stressed)
			}
		})
	}
}

func TestOutOfMemory(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want outcome
	}{
		"small blocks": {
			`let rec grow l = grow (Sys.opaque_identity (0 :: l)) let () = print_string "before"; grow []`,
			outcome{"before", "Fatal error: exception Out_of_memory\n", 2},
		},
		"in a primitive": {
			`let rec grow l = grow (Sys.opaque_identity (String.make 100 'a' :: l)) let () = grow []`,
			outcome{"", "Fatal error: exception Out_of_memory\n", 2},
		},
		"one large block": {
			`let () = (try print_int (Array.length (Array.make 100_000_000 0)) with Out_of_memory -> print_string "caught ");
			 print_int (List.length (List.init 100_000 Fun.id))`,
			outcome{"caught 100000", "", 0},
		},
		"garbage does not count": {
			`let () = for _ = 1 to 100 do ignore (Sys.opaque_identity (List.init 100_000 Fun.id)) done; print_string "done"`,
			outcome{"done", "", 0},
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, m mode) {
				expect(t, "a heap of 32 MB", c.want, run(t, m.mustCompile(t, source{"memory.ml", c.text}), heap.Options{Limit: 32 << 20}))
			})
		})
	}
}

func TestInterruptStopsLoopThatNeverAllocates(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be interrupted here")
	}
	eachMode(t, func(t *testing.T, m mode) {
		cmd := command(t, m.mustCompile(t, source{"loop.ml", `let () = print_newline (); while true do () done`}), heap.Options{})
		out := must(cmd.StdoutPipe())
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		must(out.Read(make([]byte, 1)))
		if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); fmt.Sprint(err) != "signal: interrupt" {
			t.Errorf("the program ended with %v", err)
		}
	})
}
