package parse_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// locate finds the last string of src, and has the places of its bytes looked up in onDisk.
func locate(src, onDisk string, v ast.Version) *parse.Literal {
	items, err := parse.Items("x.ml", src, parse.Options{Version: v})
	var literal *parse.Literal
	ast.Inspect(&ast.File{Items: items}, func(n ast.Node) bool {
		if l, ok := n.(*ast.Literal); ok && l.Value.Kind == ast.StringConstant {
			literal = parse.Locate(l.Value, v, slices.Values([][]byte{nil, []byte(onDisk)}))
		}
		_, isAttribute := n.(*ast.Attribute) // which may be a comment
		return err == nil && !isAttribute
	})
	return literal
}

// covered returns the source at loc, having checked loc's lines against it.
func covered(t *testing.T, src string, loc ast.Loc) string {
	t.Helper()
	src = strings.TrimPrefix(src, "\uFEFF")
	for _, pos := range []ast.Pos{loc.Start(), loc.End()} {
		before := src[:pos.Offset()]
		if line := pos.Line(); line.Number != 1+strings.Count(before, "\n") || line.Start != 1+strings.LastIndex(before, "\n") {
			t.Errorf("%q: offset %d is not on line %v", src, pos.Offset(), line)
		}
	}
	return src[loc.Start().Offset():loc.End().Offset()]
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ literal, part, written string }{
		{`"select * where id = %itn{id}"`, "%itn", "%itn"},
		{`"select \"a\",\t\"b\" where id = %itn{id}"`, "%itn", "%itn"},
		{"{|select *\n   from t\\n\n   where id = %itn{id}|}", "%itn", "%itn"},
		{"\"select * \\\n   from t where id = %itn{id}\"", "%itn", "%itn"},
		{"\"a\\\n  \\\n  \\ b\"", " b", `\ b`},
		{"\"ab\\\n  cd\"", "ab", "ab"},
		{"\"ab\\\n  cd\"", "cd", "cd"},
		{"\"a\\tb\nc\\nd\ne\"", "d", "d"},
		{`"\\d\\d\\d[z-a]"`, "z-a", "z-a"},
		{`"\d\065\x42\o103\u{e9}!"`, "BCé", `\x42\o103\u{e9}`},
		{`"\d\065"`, "d", "d"},
		{"\"0\x000\x00z\"", "z", "z"},
		{`"a\u{e9}"`, "\xa9", `\u{e9}`},
		{"{sql|é\n\n x|sql}", "x", "x"},
	} {
		for _, v := range []ast.Version{ast.OCaml414, ast.DefaultVersion} {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				src := strings.ReplaceAll("\uFEFFlet a = 1\nlet s = "+c.literal, "\n", lineEnd)
				l := locate(src, src, v)
				at := strings.Index(l.Value.Text, c.part)
				if got := covered(t, src, l.Loc(at, at+len(c.part))); !l.Exact() || got != c.written {
					t.Errorf("%q in OCaml %v: got %q, want %q", src, v, got, c.written)
				}
			}
		}
	}
}

func TestLocateWithoutTheSource(t *testing.T) {
	const src = `let s = "a\tb"`
	for _, onDisk := range []string{"", `let s = "a\tc"`, `let s = "ab\t"`, `let  s = "a\tb"`, `let s = "\999"`} {
		if l := locate(src, onDisk, 0); l.Exact() || covered(t, src, l.Loc(2, 3)) != `a\tb` {
			t.Errorf("with %q on disk, got %v", onDisk, l.Loc(2, 3))
		}
	}
	for _, src := range []string{"let s = \"a\nb\"", "let s = {|a\r\nb|}"} {
		if got := covered(t, src, locate(src, "", 0).Loc(2, 3)); got != "b" {
			t.Errorf("%q: got %q", src, got)
		}
	}
}

func TestCodeInALiteral(t *testing.T) {
	const src = "let s = \"\\t f \\\"a\\\" \\\n  (g x) ) \""
	l := locate(src, src, 0)
	e, err := l.Expr(1, len(l.Value.Text)-2)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{`\"a\"`, "(g x)"} {
		if loc := e.(*ast.Apply).Args[i].Value.Location(); covered(t, src, loc) != want || loc.IsGhost() {
			t.Errorf("%s is at %v", want, loc)
		}
	}
	_, err = l.Expr(1, len(l.Value.Text))
	if d, ok := errors.AsType[*ast.Diagnostic](err); !ok || covered(t, src, d.Loc) != ")" || d.Loc.Start().Column() != 8 {
		t.Errorf("got %v", err)
	}
}

// With its own source, each string is exact, and its bytes lie in order within it.
func FuzzLocate(f *testing.F) {
	for _, seed := range []string{"\"a\\\r\n b\r\r\n\\u{1F600}\\q\"", "{x|\r\n\n\\|x}", "\"\\\r\"", `""`, "\"\xff\xfe\\n\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		l := locate(src, src, 0)
		if l == nil {
			return
		}
		last := l.Value.TextLoc.Start().Offset()
		for i := range len(l.Value.Text) + 1 {
			loc := l.Loc(i, i+1)
			if !l.Exact() || loc.Start().Offset() < last || loc.End().Offset() > l.Value.TextLoc.End().Offset() {
				t.Fatalf("byte %d is at %v", i, loc)
			}
			last = loc.Start().Offset()
		}
	})
}
