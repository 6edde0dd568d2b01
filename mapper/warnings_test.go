package mapper_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// warner warns about each string that starts with an exclamation mark, and about the whole
// file if a string is "top".
var warner = &mapper.Pass{Name: "warner", Rules: []mapper.Rule{mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
	return &mapper.Mapper{OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
		switch text, _ := ast.StringValue(e); {
		case text == "top":
			c.Warn(text)
		case strings.HasPrefix(text, "!"):
			c.At(e).Warn(text[1:])
			c.At(e).Warn(text[1:])
		}
		return m.DefaultExpr(e)
	}}
})}}

func TestWarningsObeyAttributes(t *testing.T) {
	for source, want := range map[string]string{
		`let _ = "!a", ("!b" [@warning "-22"]), "!c"`:                           "a;c;",
		`let _ = "!a" [@@ocaml.warning "-a"] let _ = "!b"`:                      "b;",
		`let[@warning "-preprocessor"] x = "!a" and y = "!b"`:                   "b;",
		`let _ = "!a" [@@@warning "-20..23"] let _ = "!b"`:                      "a;",
		`module M = struct [@@@warning "-22"] let _ = "!a" end let _ = "!b"`:    "b;",
		`class c = object [@@@warning "-22"] method m = "!a" end let _ = "!b"`:  "b;",
		`[%%e [@@@warning "-22"] let _ = "!a"] let _ = "!b"`:                    "b;",
		`[@@@warning "-22"] let _ = "!a", ("!b" [@warning "+22"]), "!c"`:        "b w+22;",
		`let _ = ("!a" [@warning "@22"]), ("!b" [@warnerror "-a"])`:             "a w+22 e+22;b e-22;",
		`let _ = ("!a" [@warning "-8"]), ("!b" [@warning 22]), "!c" [@warning]`: "a;b;c;",
		`(** doc *) [@@@warning "-22"] let _ = "top"`:                           "",
		`let _ = "top" [@@warning "-22"] [@@@warning "-22"]`:                    "top;",
	} {
		input, err := parse.Implementation("x.ml", []byte(source), parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		instance, _ := warner.Start(nil)
		inner, outer := &mapper.Session{}, &mapper.Session{}
		output, err := instance.Rewrite(input, inner)
		if err != nil || output != input {
			t.Errorf("%s: the tree changed: %v", source, err)
		}
		if !ast.Same(outer.Host().Detach(inner.Host().Answer(output, 0)), input) {
			t.Errorf("%s: the answer left something in the tree", source)
		}
		for _, s := range []*mapper.Session{inner, outer} {
			var got strings.Builder
			for _, w := range s.Warnings {
				got.WriteString(w.Message)
				if w.Enabled != "" {
					fmt.Fprint(&got, " w", w.Enabled)
				}
				if w.Fatal != "" {
					fmt.Fprint(&got, " e", w.Fatal)
				}
				got.WriteString(";")
			}
			if got.String() != want {
				t.Errorf("%s: got %q, want %q", source, &got, want)
			}
		}
	}
}
