package randprog

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

var seeds = flag.Uint64("seeds", 8, "how many programs to give to ocamlc")

func TestSeedDecidesProgram(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(20) {
		text := Program(seed)
		if text != Program(seed) || seen[text] {
			t.Errorf("seed %d does not give one program of its own", seed)
		}
		seen[text] = true
		if lines := strings.Count(text, "\n"); lines < 100 || lines > 300 {
			t.Errorf("seed %d gives %d lines", seed, lines)
		}
	}
}

func TestEveryFormAppears(t *testing.T) {
	used := map[*form]bool{}
	for seed := range uint64(100) {
		g := newGenerator(seed)
		g.used = used
		g.program()
	}
	for kind, forms := range grammar() {
		for _, f := range forms {
			if !used[f] {
				t.Errorf("never chosen: [%s] %s", kind, f.text)
			}
		}
	}
}

func TestOCamlRunsPrograms(t *testing.T) {
	ocaml := oracle.Need(t, ast.OCaml503)
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "p.ml"), []byte(Program(seed)), 0o600); err != nil {
				t.Fatal(err)
			}
			run := func(tool string, args ...string) []byte {
				cmd := ocaml.Command(tool, args...)
				cmd.Dir = dir
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", tool, err, out)
				}
				return out
			}
			run("ocamlc", "p.ml", "-o", "p.byte")
			first := run("ocamlrun", "p.byte")
			if len(first) < 200 {
				t.Errorf("the program prints only %q", first)
			}
			if !bytes.Equal(first, run("ocamlrun", "p.byte")) {
				t.Error("two runs differ")
			}
		})
	}
}
