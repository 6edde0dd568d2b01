package codemod_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"golang.org/x/tools/txtar"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/driver/internal/codemod"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes"
)

// TestGolden reads testdata/*.txtar. Each case is input.ml or input.mli, and output.
// The new tree is what the pass in the section "pass" makes, or else the parse of the
// section "tree" without its locations, as from a careless external pass. Each case
// also runs with CRLF and a byte order mark. UPDATE_GOLDEN=1 rewrites the outputs.
func TestGolden(t *testing.T) {
	paths := must(filepath.Glob("testdata/*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := must(txtar.ParseFile(path))
			change := archive.Files[0]
			input := archive.Files[1]
			want := &archive.Files[2]
			got := edit(t, change, input.Name, input.Data)
			if os.Getenv("UPDATE_GOLDEN") != "" {
				want.Data = got
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(got, want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
			windows := func(text []byte) []byte { return []byte("\uFEFF" + strings.ReplaceAll(string(text), "\n", "\r\n")) }
			if got := edit(t, change, input.Name, windows(input.Data)); !bytes.Equal(got, windows(want.Data)) {
				t.Errorf("with CRLF and a byte order mark:\n%q", got)
			}
		})
	}
}

func edit(t *testing.T, change txtar.File, name string, text []byte) []byte {
	t.Helper()
	before := must(driver.Input{Name: name, Data: text}.Parse()).Tree
	var after *ast.File
	if change.Name == "tree" {
		after = withoutLocations(must(driver.Input{Name: name, Data: change.Data}.Parse()).Tree)
	} else {
		words := must(shellquote.Split(string(change.Data)))
		for _, p := range passes.All() {
			if p.Name == words[0] {
				after = run(before, must(driver.Linked(p, words[1:]...)))
			}
		}
	}
	if after == nil {
		t.Fatal("the pass failed")
	}
	out, err := codemod.Apply(text, before, after, ast.OCaml503)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func withoutLocations(f *ast.File) *ast.File {
	m := mapper.Mapper{OnLoc: func(*mapper.Mapper, ast.Loc) ast.Loc { return ast.Loc{} }}
	return m.File(f)
}

func TestTreeWithNoTextIsRefused(t *testing.T) {
	text := []byte("let a = 1\nlet b = x\n")
	before := must(driver.Input{Name: "x.ml", Data: text}.Parse()).Tree
	m := mapper.Mapper{OnExpr: func(_ *mapper.Mapper, e ast.Expr) ast.Expr {
		if mapper.Match(e, "x") { // which reads back as a constraint around a function
			return &ast.Function{Result: &ast.Annotation{Type: &ast.AnyType{}}, Cases: &ast.FunctionCases{Cases: []*ast.Case{{Pattern: &ast.AnyPattern{}, Body: e}}}}
		}
		return e
	}}
	out, err := codemod.Apply(text, before, m.File(before), ast.OCaml503)
	if out != nil || err == nil || !strings.Contains(err.Error(), `line 2, characters 0-9: The change cannot be written back`) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestLongChains(t *testing.T) {
	const n = 10_000
	for name, text := range map[string]string{
		"list":     "let l = [" + strings.Repeat("not a; ", n) + "]",
		"sequence": "let () =\n" + strings.Repeat("  not a; (* c *)\n", n) + "  ()",
		"items":    strings.Repeat("let x = not a\n", n),
		"cases":    "let f = function" + strings.Repeat(" | A -> not a", n),
	} {
		got := edit(t, txtar.File{Data: []byte(`rewrite 'not $1' '$1 = false'`)}, "x.ml", []byte(text))
		if string(got) != strings.ReplaceAll(text, "not a", "a = false") {
			t.Errorf("%s: got %.80q", name, got)
		}
	}
}

// FuzzApply turns any source into any other. Apply may refuse, but must not panic or be wrong.
func FuzzApply(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*.txtar")) {
		files := must(txtar.ParseFile(path)).Files
		f.Add(files[1].Data, files[2].Data)
		f.Add(files[2].Data, files[1].Data)
	}
	f.Fuzz(func(t *testing.T, from, to []byte) {
		before, err1 := parse.Implementation("x.ml", from, parse.Options{})
		after, err2 := parse.Implementation("x.ml", to, parse.Options{})
		if err1 != nil || err2 != nil {
			return
		}
		for _, after := range []*ast.File{after, withoutLocations(after)} {
			out, err := codemod.Apply(from, before, after, ast.OCaml503)
			if err == nil && !ast.Same(must(parse.Implementation("x.ml", out, parse.Options{})), after) {
				t.Errorf("got %q", out)
			}
		}
	})
}
