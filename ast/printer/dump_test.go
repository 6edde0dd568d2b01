package printer_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/parse"
)

func dumpSample(t testing.TB, name string) *ast.File {
	t.Helper()
	src, err := os.ReadFile(filepath.Join("testdata", "dump", name))
	if err != nil {
		t.Fatal(err)
	}
	f, err := parse.File(name, src, filepath.Ext(name) == ".mli", parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func dumpString(t *testing.T, f *ast.File, opts printer.DumpOptions) string {
	t.Helper()
	var b strings.Builder
	if err := printer.Dump(&b, f, opts); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// X.dump is what "ocamlc -stop-after parsing -dparsetree X" prints in OCaml 5.3,
// and X.bare is the same with -dno-locations.
func TestDumpGolden(t *testing.T) {
	goldens, _ := filepath.Glob("testdata/dump/*.ml*.*")
	if len(goldens) == 0 {
		t.Fatal("no golden files")
	}
	for _, path := range goldens {
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		ext := filepath.Ext(path)
		f := dumpSample(t, strings.TrimSuffix(filepath.Base(path), ext))
		if got := dumpString(t, f, printer.DumpOptions{NoLocations: ext == ".bare"}); got != string(want) {
			t.Error(udiff.Unified(path, "got", string(want), got))
		}
	}
}

func TestDumpLaterSyntax(t *testing.T) {
	pkg := &ast.Package{Path: ast.Path{Name: "S"}}
	decl := &ast.TypeDecl{Name: ast.Name{Text: "t"}, Kind: ast.ExternalKind, External: "x"}
	f := &ast.File{Items: []ast.Item{&ast.ValueItem{Bindings: []*ast.Binding{{
		Pattern: &ast.TuplePattern{
			Open:  true,
			Parts: []*ast.PatternPart{{Label: "a", Pattern: &ast.UnpackPattern{Name: ast.Name{Text: "M"}, Type: pkg}}},
		},
		Annotation: &ast.Annotation{Type: &ast.FunctorType{
			Name:    ast.Name{Text: "N"},
			Package: pkg,
			Result:  &ast.AnyType{},
		}},
		Value: &ast.LetItem{Item: &ast.TypeItem{Decls: []*ast.TypeDecl{decl}}, Body: &ast.Unreachable{}},
	}}}}}
	got := strings.Join(strings.Fields(dumpString(t, f, printer.DumpOptions{NoLocations: true})), " ")
	for _, want := range []string{
		`Ppat_tuple Open [ Labelled "a" pattern Ppat_unpack "M" package_type "S" [] ]`,
		`Ptyp_functor "N" Nolabel package_type "S" [] core_type Ptyp_any`,
		`Pexp_struct_item structure_item Pstr_type`,
		`Ptype_external "x"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

func TestDumpReturnsWriteError(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	if err := printer.Dump(w, dumpSample(t, "syntax.ml"), printer.DumpOptions{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", err, io.ErrClosedPipe)
	}
}

func BenchmarkDump(b *testing.B) {
	f := dumpSample(b, "syntax.ml")
	b.ReportAllocs()
	for b.Loop() {
		if err := printer.Dump(io.Discard, f, printer.DumpOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleDump() {
	f, err := parse.Implementation("x.ml", []byte("f"), parse.Options{})
	if err == nil {
		err = printer.Dump(os.Stdout, f, printer.DumpOptions{})
	}
	if err != nil {
		panic(err)
	}
	// Output:
	// [
	//   structure_item (x.ml[1,0+0]..[1,0+1])
	//     Pstr_eval
	//     expression (x.ml[1,0+0]..[1,0+1])
	//       Pexp_ident "f" (x.ml[1,0+0]..[1,0+1])
	// ]
}
