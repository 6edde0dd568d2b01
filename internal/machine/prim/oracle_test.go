package prim

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// traces runs a test on a recorded part of testdata/calls.ml, and on a longer run
// of it by the real OCaml. UPDATE_GOLDEN=1 records it anew.
func traces(t *testing.T, part string, scale int, test func(t *testing.T, trace string)) {
	t.Setenv("GRAFT_SET", "a value")
	script, err := filepath.Abs("testdata/calls.ml")
	check(t, err)
	run := func(t *testing.T, scale int) []byte {
		cmd := oracle.Need(t, ast.OCaml503).Command("ocaml", script, strconv.Itoa(scale), part)
		cmd.Dir, cmd.Stderr = t.TempDir(), os.Stderr
		trace, err := cmd.Output()
		check(t, err)
		return trace
	}
	golden := "testdata/" + part + ".txt"
	if os.Getenv("UPDATE_GOLDEN") != "" {
		check(t, os.WriteFile(golden, run(t, 1), 0o666))
	}
	t.Run("recorded", func(t *testing.T) {
		trace, err := os.ReadFile(golden)
		check(t, err)
		test(t, string(trace))
	})
	t.Run("live", func(t *testing.T) {
		if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
			t.Skip("graft follows OCaml on linux/amd64")
		}
		test(t, string(run(t, scale)))
	})
}

func TestAgainstOCaml(t *testing.T) {
	for _, part := range []string{"values", "blocks", "numbers", "files"} {
		t.Run(part, func(t *testing.T) {
			if part == "files" && runtime.GOOS != "linux" {
				t.Skip("the errors are Linux's")
			}
			traces(t, part, 15, func(t *testing.T, trace string) {
				t.Chdir(t.TempDir())
				stressed(t, System{}).replay(t, trace)
			})
		})
	}
}

func parseBits(t testing.TB, word string) float64 {
	n, err := strconv.ParseUint(word, 16, 64)
	check(t, err)
	return math.Float64frombits(n)
}

// tolerance returns by how many floats a result may differ from C's, and what share
// of the results may differ at all.
func tolerance(name string) (distance uint64, share float64) {
	switch name {
	case "ceil", "floor", "trunc", "round", "fmod", "copysign", "nextafter":
		return 0, 0
	case "cbrt", "erf", "erfc":
		return 4, 1
	case "log10", "expm1", "log1p", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh":
		return 2, 1 // The versions of glibc differ among themselves.
	}
	return 1, 0.01
}

func TestFloatFunctionsAgainstOCaml(t *testing.T) {
	traces(t, "functions", 200, func(t *testing.T, trace string) {
		cases, misses := map[string]float64{}, map[string]float64{}
		for line := range strings.Lines(trace) {
			words := strings.Fields(line)
			name := words[0]
			x := parseBits(t, words[1])
			y := parseBits(t, words[2])
			want := parseBits(t, words[3])
			got := primitive(t, name+"_float").Float(x, y)
			a, b := math.Float64bits(got), math.Float64bits(want)
			cases[name]++
			// The sign of log (-1.) depends on which glibc OCaml was linked with.
			sameSign := math.Signbit(got) == math.Signbit(want) || name == "log" || name == "log2"
			if a == b || got != got && want != want && sameSign {
				continue
			}
			// An enormous angle is left to Go's functions.
			if limit, _ := tolerance(name); x == math.MaxFloat64 && strings.Contains("sin cos tan", name) && math.Abs(got-want) < 1e-15 {
				continue
			} else if max(a, b)-min(a, b) > limit {
				t.Errorf("%s %v %v = %v (%x), want %v (%x)", name, x, y, got, a, want, b)
			}
			misses[name]++
		}
		for name, n := range misses {
			t.Logf("%s: %.2f%% of %v differ", name, 100*n/cases[name], cases[name])
			if _, share := tolerance(name); n > 1+share*cases[name] {
				t.Errorf("%s differs too often", name)
			}
		}
	})
}
