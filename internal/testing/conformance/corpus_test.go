package conformance

import (
	"bytes"
	goast "go/ast"
	goparser "go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/oracle"
)

// samples lists the project's own valid sources.
func samples(t *testing.T) []string {
	t.Helper()
	return slices.Concat(sources(t, "../../../parse/testdata/valid"), sources(t, "../../../ast/printer/testdata/dump"))
}

func sources(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := oracle.Sources(dir)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sources in %s: %v", dir, err)
	}
	return paths
}

// repository lists the sources in the checkout of OCaml.
func repository(t *testing.T) []string {
	t.Helper()
	paths := sources(t, oracle.OCamlRepo(t))
	wantCount(t, "sources", len(paths), 2768)
	return paths
}

func wantCount(t *testing.T, what string, got, want int) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %d, want %d", what, got, want)
	}
}

func mustParse(t *testing.T, v ast.Version, path string) ([]byte, *ast.File) {
	t.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := parseAs(v, path, src)
	if err != nil {
		t.Fatal(err)
	}
	return src, f
}

// eachSample yields the tree of each sample in each version from 5.3 on that has its syntax.
func eachSample(t *testing.T, yield func(*ast.File, ast.Version)) {
	t.Helper()
	paths := samples(t)
	for _, v := range []ast.Version{ast.OCaml503, ast.OCaml504, ast.OCaml505} {
		if v > ast.OCaml503 {
			paths = append(paths, sources(t, "../../../parse/testdata/"+v.String())...)
		}
		for _, path := range paths {
			_, f := mustParse(t, v, path)
			yield(f, v)
		}
	}
}

func TestSamples(t *testing.T) {
	eachSample(t, func(f *ast.File, v ast.Version) {
		if err := checkAlone(f, v); err != nil {
			t.Errorf("%s in OCaml %s: %v", f.Name, v, err)
		}
	})
}

func TestSamplesHaveEveryNode(t *testing.T) {
	requireEveryNode(t, func(yield func(*ast.File)) {
		eachSample(t, func(f *ast.File, _ ast.Version) { yield(f) })
	})
}

func requireEveryNode(t *testing.T, files func(yield func(*ast.File))) {
	t.Helper()
	seen := map[string]bool{}
	files(func(f *ast.File) {
		for n := range ast.All[ast.Node](f) {
			seen[reflect.TypeOf(n).Elem().Name()] = true
		}
	})
	types := nodeTypes(t)
	for _, name := range types {
		if !seen[name] {
			t.Errorf("no tree has an ast.%s", name)
		}
	}
	t.Logf("%d types of node", len(types))
}

// nodeTypes lists the types that have the generated methods of an ast.Node.
func nodeTypes(t *testing.T) (names []string) {
	t.Helper()
	file, err := goparser.ParseFile(token.NewFileSet(), "../../../ast/node_gen.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*goast.FuncDecl); ok && fn.Name.Name == "clone" {
			names = append(names, fn.Recv.List[0].Type.(*goast.StarExpr).X.(*goast.Ident).Name)
		}
	}
	if !slices.Contains(names, "Apply") {
		t.Fatalf("the types of node were not found: %q", names)
	}
	return names
}

func TestAgainstOCaml(t *testing.T) {
	// The repository has tests of syntax errors.
	rejectedInRepository := map[ast.Version]int{ast.OCaml503: 58, ast.OCaml504: 58}
	for _, v := range []ast.Version{ast.OCaml503, ast.OCaml504} {
		t.Run(v.String(), func(t *testing.T) {
			o := oracle.Need(t, v)
			t.Run("samples", func(t *testing.T) {
				compareAll(t, o, slices.Concat(samples(t), sources(t, "../../../parse/testdata/5.4")))
			})
			t.Run("installed", func(t *testing.T) {
				wantCount(t, "rejected files", compareAll(t, o, sources(t, o.Lib)), 0)
			})
			t.Run("repository", func(t *testing.T) {
				wantCount(t, "rejected files", compareAll(t, o, repository(t)), rejectedInRepository[v])
			})
		})
	}
}

// compareAll compares graft with ocamlc on each file. It returns how many ocamlc rejects,
// since on those the two only have to agree that there is an error.
func compareAll(t *testing.T, o *oracle.OCaml, paths []string) int {
	t.Helper()
	const filesPerProcess = 40
	var rejected, failed atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(paths, filesPerProcess) {
		group.Go(func() error {
			results, err := o.Parse(batch...)
			for i, want := range results {
				if want.Error != "" {
					rejected.Add(1)
				}
				if err := compare(o.Version, batch[i], want); err != nil {
					failed.Add(1)
					src, _ := os.ReadFile(batch[i]) // a mutant's file does not outlast the test
					t.Errorf("%s: %v\n%.300s", batch[i], err, src)
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d files, of which ocamlc rejects %d; %d fail", len(paths), rejected.Load(), failed.Load())
	return int(rejected.Load())
}

// A file as editors save it gives the same tree as a clean one.
func TestSavedForms(t *testing.T) {
	for _, path := range samples(t) {
		src, want := mustParse(t, ast.OCaml503, path)
		lf := bytes.ReplaceAll(src, []byte("\r\n"), []byte("\n"))
		crlf := bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))
		for form, text := range map[string][]byte{
			"CRLF":             crlf,
			"byte order mark":  slices.Concat([]byte(byteOrderMark), src),
			"#! line":          slices.Concat([]byte("#!/usr/bin/env ocaml\n"), src),
			"no final newline": bytes.TrimSuffix(lf, []byte("\n")),
			"all of Notepad's": slices.Concat([]byte(byteOrderMark), bytes.TrimSuffix(crlf, []byte("\r\n"))),
		} {
			got, err := parseFile(path, text)
			if err == nil {
				err = differ("the tree", got, want, false)
			}
			if err != nil {
				t.Errorf("%s with %s: %v", path, form, err)
			}
		}
	}
}

// No compiler after 5.4 is at hand, so 5.5 reads the library of 5.4.
func TestOtherVersionsOnInstalled(t *testing.T) {
	for v, installed := range map[ast.Version]ast.Version{
		ast.OCaml413: ast.OCaml413, ast.OCaml414: ast.OCaml414, ast.OCaml505: ast.OCaml504,
	} {
		t.Run(v.String(), func(t *testing.T) {
			lib := oracle.Need(t, installed).Lib
			for _, path := range sources(t, lib) {
				if filepath.Dir(path) != lib {
					continue // other packages may need a preprocessor
				}
				if _, f := mustParse(t, v, path); v > installed {
					if err := checkAlone(f, v); err != nil {
						t.Errorf("%s: %v", path, err)
					}
				} else if err := checkPrinter(f, printer.Options{Version: v}); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
		})
	}
}
