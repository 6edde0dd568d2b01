package codec

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
)

// ask has testdata/marshal.ml serve the request for each pair of paths.
func ask(t *testing.T, o *oracle.OCaml, request string, first, second []string) {
	t.Helper()
	var lines strings.Builder
	for i := range first {
		fmt.Fprintf(&lines, "%s\t%s\t%s\n", request, first[i], second[i])
	}
	cmd := o.Command("ocamlrun", filepath.Join(o.Bin, "ocaml"), "-I", "+compiler-libs",
		"ocamlcommon.cma", "testdata/marshal.ml")
	cmd.Stdin = strings.NewReader(lines.String())
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("%s: %v\n%s", request, err, out)
	}
}

func scratch(t *testing.T, n int) (paths []string) {
	dir := t.TempDir()
	for i := range n {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i)))
	}
	return paths
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestFixturesAreOCamls(t *testing.T) {
	trees := scratch(t, len(fixtures()))
	ask(t, oracle.Need(t, ast.OCaml503), "write", fixtures(), trees)
	for i, path := range fixtures() {
		if os.Getenv("UPDATE_GOLDEN") != "" {
			writeFile(t, path+".ast", readFile(t, trees[i]))
		}
		equal(t, mustDecode(t, readFile(t, path+".ast")), mustDecode(t, readFile(t, trees[i])))
	}
}

// Each compiler gets back the very value that it wrote, for its standard library.
func TestAgainstOCaml(t *testing.T) {
	for _, v := range []ast.Version{ast.OCaml413, ast.OCaml414, ast.OCaml503, ast.OCaml504} {
		t.Run(v.String(), func(t *testing.T) {
			t.Parallel()
			o := oracle.Need(t, v)
			sources, err := filepath.Glob(filepath.Join(o.Lib, "[a-l]*.ml*"))
			if err != nil || len(sources) == 0 {
				t.Fatalf("no sources in %s: %v", o.Lib, err)
			}
			if v >= ast.OCaml503 {
				sources = append(sources, fixtures()...)
			}
			theirs, ours := scratch(t, len(sources)), scratch(t, len(sources))
			ask(t, o, "write", sources, theirs)
			for i, source := range sources {
				in := readFile(t, theirs[i])
				f, _, err := Decode(in)
				if err != nil {
					t.Fatalf("%s: %v", source, err)
				}
				out, err := Encode(f, v)
				if err != nil || 4*len(out) > 5*len(in) {
					t.Fatalf("%s: %d bytes against OCaml's %d, error %v", source, len(out), len(in), err)
				}
				writeFile(t, ours[i], out)
			}
			ask(t, o, "compare", theirs, ours)
		})
	}
}

func TestOCamlCompilesOurTree(t *testing.T) {
	o, dir := oracle.Need(t, ast.OCaml503), t.TempDir()
	tree, exe := filepath.Join(dir, "hello.ml"), filepath.Join(dir, "hello.byte")
	writeFile(t, tree, mustEncode(t, mustDecode(t, readFile(t, "testdata/hello.ml.ast"))))
	if out, err := o.Command("ocamlc", "-o", exe, tree).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if out, err := o.Command("ocamlrun", exe).CombinedOutput(); err != nil || string(out) != "Hello, world\n" {
		t.Errorf("got %q, error %v", out, err)
	}
}
