package codec

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
)

// fixtures lists the sources beside which OCaml 5.3's own tree is kept, in PATH.ast.
func fixtures() []string {
	return []string{"testdata/hello.ml", "testdata/syntax.ml", "testdata/syntax.mli"}
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustDecode(t testing.TB, data []byte) *ast.File {
	t.Helper()
	f, v, err := Decode(data)
	if err != nil || v != ast.OCaml503 {
		t.Fatalf("Decode: version %s, error %v", v, err)
	}
	return f
}

func mustEncode(t testing.TB, f *ast.File) []byte {
	t.Helper()
	data, err := Encode(f, 0)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func equal(t *testing.T, a, b *ast.File) {
	t.Helper()
	if diff := ast.Diff(a, b, true); diff != "" {
		t.Error(diff)
	}
}

func roundTrip(t *testing.T, f *ast.File) []byte {
	t.Helper()
	data := mustEncode(t, f)
	back := mustDecode(t, data)
	equal(t, f, back)
	if !bytes.Equal(data, mustEncode(t, back)) {
		t.Error("equal trees gave different bytes")
	}
	return data
}

func program(e ast.Expr) *ast.File {
	return &ast.File{Name: "x.ml", Items: []ast.Item{&ast.EvalItem{Value: e}}}
}

func TestFixtures(t *testing.T) {
	seen := map[string]bool{"*ast.LetItem": true, "*ast.FunctorType": true} // from OCaml 5.5
	for _, path := range fixtures() {
		theirs := readFile(t, path+".ast")
		f := mustDecode(t, theirs)
		if errs := ast.Check(f); len(errs) > 0 || f.Name != path || f.Interface != strings.HasSuffix(path, ".mli") {
			t.Errorf("%s: name %q, interface %t, errors %v", path, f.Name, f.Interface, errs)
		}
		ours := roundTrip(t, f)
		if !bytes.Equal(reshare(ours, false), reshare(theirs, false)) {
			t.Errorf("%s: our value is not OCaml's", path)
		}
		if len(ours) > len(theirs) {
			t.Errorf("%s: %d bytes, against OCaml's %d", path, len(ours), len(theirs))
		}
		for n := range ast.All[ast.Node](f) {
			seen[fmt.Sprintf("%T", n)] = true
		}
	}
	for _, match := range regexp.MustCompile(`(?m)^[^#\n]* as (\w+)`).FindAllSubmatch(readFile(t, "schema.txt"), -1) {
		if !seen["*ast."+string(match[1])] {
			t.Errorf("no fixture has a %s", match[1])
		}
	}
}

func TestStringsAndPositionsOfEachWidth(t *testing.T) {
	var elems []ast.Expr
	for _, n := range []int{0, 31, 32, 63, 64, 127, 128, 255, 256, 32767, 32768, 70000} {
		line := &ast.Line{File: fmt.Sprint(n % 3), Number: n << 20, Start: -n}
		loc := ast.Span(line.At(n), line.At(-n))
		elems = append(elems, &ast.Variant{Meta: ast.Meta{Loc: loc}, Tag: strings.Repeat("a", n)})
	}
	line := &ast.Line{}
	elems = append(elems,
		&ast.Unreachable{Meta: ast.Meta{Loc: ast.Span(line.At(ast.MinOffset), line.At(ast.MaxOffset)).Ghost()}})
	roundTrip(t, program(&ast.Array{Elems: elems}))
}

func TestLongChains(t *testing.T) {
	const n = 100_000
	x := &ast.Ident{Path: ast.NewPath(ast.Loc{}, "x")}
	bindings := []*ast.Binding{{Pattern: &ast.AnyPattern{}, Value: x}}
	for _, link := range []func(ast.Expr) ast.Expr{
		func(e ast.Expr) ast.Expr { return &ast.Let{Bindings: bindings, Body: e} },
		func(e ast.Expr) ast.Expr {
			return &ast.Construct{
				Path: ast.NewPath(ast.Loc{}, "::"),
				Arg:  &ast.Tuple{Parts: []*ast.Part{{Value: x}, {Value: e}}},
			}
		},
	} {
		var e ast.Expr = x
		for range n {
			e = link(e)
		}
		roundTrip(t, program(e))
	}
	roundTrip(t, &ast.File{Items: slices.Repeat(program(x).Items, n)})
}

func TestListsDoNotOverlap(t *testing.T) {
	f := mustDecode(t, readFile(t, "testdata/syntax.ml.ast"))
	for item := range ast.All[*ast.ValueItem](f) {
		_ = append(item.Bindings, nil)
	}
	equal(t, f, mustDecode(t, readFile(t, "testdata/syntax.ml.ast")))
}

// benchmark runs f on a tree of about a megabyte, and on its bytes.
func benchmark(b *testing.B, f func(*ast.File, []byte)) {
	tree := mustDecode(b, readFile(b, "testdata/syntax.ml.ast"))
	tree.Items = slices.Repeat(tree.Items, 50)
	data := mustEncode(b, tree)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		f(tree, data)
	}
}

func BenchmarkDecode(b *testing.B) {
	benchmark(b, func(_ *ast.File, data []byte) { mustDecode(b, data) })
}

func BenchmarkEncode(b *testing.B) {
	benchmark(b, func(tree *ast.File, _ []byte) { mustEncode(b, tree) })
}
