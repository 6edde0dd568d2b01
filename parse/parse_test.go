package parse_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/parse"
)

func read(t testing.TB, path string) string {
	t.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(src)
}

func TestEffectIsANameBefore53(t *testing.T) {
	src := read(t, "testdata/drift_effect_as_identifier.ml")
	for _, v := range ast.Versions() {
		if _, err := parse.Items("", src, parse.Options{Version: v}); (err == nil) != (v < ast.OCaml503) {
			t.Errorf("OCaml %s: got %v", v, err)
		}
	}
}

func TestPartsOfPathsAreLocatedFrom54(t *testing.T) {
	for v, want := range map[ast.Version]string{
		ast.OCaml503: "1:0-8 hint hint hint",
		ast.OCaml504: "1:0-8 1:0-4 1:0-1 1:2-3 1:5-8",
	} {
		typ, err := parse.Type("", "F(X).abc", parse.Options{Version: v})
		if err != nil {
			t.Fatal(err)
		}
		path := typ.(*ast.NamedType).Path
		places := []string{
			place(path.Loc), place(path.Prefix.Loc), place(path.Prefix.Prefix.Loc), place(path.Prefix.Arg.Loc),
		}
		if path.NameLoc != nil {
			places = append(places, place(*path.NameLoc))
		}
		if got := strings.Join(places, " "); got != want {
			t.Errorf("OCaml %s: got %s, want %s", v, got, want)
		}
	}
}

func TestExtensionIsGhostBefore54(t *testing.T) {
	for _, v := range []ast.Version{ast.OCaml503, ast.OCaml504} {
		items, err := parse.Items("", "if%e a then b;; type%e t", parse.Options{Version: v})
		if err != nil {
			t.Fatal(err)
		}
		e, item := items[0].(*ast.EvalItem).Value.(*ast.ExtensionExpr), items[1].(*ast.ExtensionItem)
		for outer, inner := range map[ast.Node]ast.Node{
			e:    ast.PayloadExpr(e.Ext.Payload),
			item: item.Ext.Payload.(*ast.ItemsPayload).Items[0],
		} {
			if old := v < ast.OCaml504; outer.Location().IsGhost() != old || inner.Location().IsGhost() == old {
				t.Errorf("OCaml %s: the wrong one of %T and %T is ghost", v, outer, inner)
			}
		}
	}
}

func TestStart(t *testing.T) {
	line := &ast.Line{File: "host.ml", Number: 7, Start: 100}
	_, err := parse.Expr("", "a\n+ )", parse.Options{Start: line.At(110)})
	if want := `File "host.ml", line 8, characters 2-3:`; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestBadBytes(t *testing.T) {
	for src, want := range map[string]string{
		"\xFF\xFEl\x00":   "UTF-16",
		"\xFF\xFE = 1":    "Latin-1",
		"let \xE9t\xE9 =": "Latin-1",
		"a\rb":            "carriage return",
		"a\x00":           "Illegal character",
	} {
		if _, err := parse.Items("", src, parse.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in the error", src, err, want)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, shape := range [][2]string{
		{"", "("}, {"", "[%e "}, {"", "- "}, {"", "! "}, {"", "~a:("}, {"", "M."},
		{"", "let open struct ;; "}, {"let ", "A "}, {"let ", "~a:("},
		{"type t = ", "("}, {"type t = ", "a -> "}, {"type t = ", "< "}, {"type t = ", "('a. "},
		{"type t = ", "(module M : S) -> "},
		{"type t = ", "(module S with type t = "}, {"", "module M = struct "},
		{"module M ", "() "}, {"module type S = ", "S -> "},
		{"class c = ", "object inherit "}, {"class c : ", "a -> "},
	} {
		_, err := parse.Items("", shape[0]+strings.Repeat(shape[1], 2*parse.MaxNesting),
			parse.Options{Version: ast.OCaml505})
		if err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%q repeated: got %v, want an error that names the limit", shape[1], err)
		}
	}
}

// Any input gives a located error, or a well-formed tree that survives printing.
func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.ml*")
	for i, path := range paths {
		for chunk := range slices.Chunk(strings.SplitAfter(read(f, path), "\n"), 4) {
			f.Add(strings.Join(chunk, ""), uint8(7-i%3), filepath.Ext(path) == ".mli")
		}
	}
	f.Fuzz(func(t *testing.T, src string, version uint8, isInterface bool) {
		name, v := "x.ml", ast.Versions()[int(version)%len(ast.Versions())]
		if isInterface {
			name += "i"
		}
		located := func(err error) {
			if d, ok := errors.AsType[*ast.Diagnostic](err); err != nil && (!ok || d.Loc.IsNone()) {
				t.Fatalf("got %v, want an error with a place", err)
			}
		}
		_, err := parseFile(name, src, parse.Options{Version: v, Holes: true})
		located(err)
		file, err := parseFile(name, src, parse.Options{Version: v})
		located(err)
		if err != nil {
			return
		}
		var text strings.Builder
		if err := printer.Fprint(&text, file, printer.Options{Version: v}); err != nil {
			t.Fatal(err)
		}
		back, err := parseFile(name, text.String(), parse.Options{Version: v})
		if err != nil {
			t.Fatalf("%v\n%s", err, &text)
		}
		if diff := ast.Diff(file, back, false); diff != "" {
			t.Fatalf("%s\n%s", diff, &text)
		}
	})
}

func TestCRLFInText(t *testing.T) {
	const src = "(** a\r\nb *)\r\nlet x = \"a\r\nb\\\r\n  c\", {|a\r\nb|}\r\n"
	for version, want := range map[ast.Version][]string{
		ast.OCaml413: {"a\r\nbc", "a\r\nb", " a\r\nb "},
		ast.OCaml501: {"a\r\nbc", "a\r\nb", " a\r\nb "},
		ast.OCaml502: {"a\nbc", "a\nb", " a\nb "},
	} {
		f, err := parseFile("x.ml", src, parse.Options{Version: version})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for literal := range ast.All[*ast.Literal](f) {
			got = append(got, literal.Value.Text)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("OCaml %s: got %q, want %q", version, got, want)
		}
	}
}
