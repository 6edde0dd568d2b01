package parse_test

import (
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

func TestModuleName(t *testing.T) {
	for _, c := range []struct{ stem, since503, before string }{
		{"", "", ""},
		{"list", "List", "List"},
		{"_x", "_x", "_x"},
		{"été", "Été", "été"},
		{"e\u0301", "É", "E\u0301"},
		{"ß", "ẞ", "ß"},
		{"ÿ", "Ÿ", "ÿ"},
		{"λ", "λ", "λ"},
		{"\xe9", "\xe9", "\xe9"},
	} {
		for version, want := range map[ast.Version]string{ast.OCaml503: c.since503, ast.OCaml502: c.before} {
			if got := parse.ModuleName(c.stem, version); got != want {
				t.Errorf("%+q in OCaml %v is %+q, want %+q", c.stem, version, got, want)
			}
		}
	}
}
