package host_test

import (
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/parse"
)

// derived parses source, and takes its [@@merlin.hide] attributes for generated ones.
func derived(t *testing.T, source string) *ast.File {
	t.Helper()
	items, err := parse.Items("input.ml", source, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ghosts := &ast.Mapper{OnAttribute: func(_ *ast.Mapper, attr *ast.Attribute) *ast.Attribute {
		attr = ast.Clone(attr)
		attr.Loc = attr.Loc.Ghost()
		return attr
	}}
	return ghosts.File(&ast.File{Items: items})
}

func TestUnwrapDerived(t *testing.T) {
	block := func(items string) string {
		return `include struct [@@@ocaml.warning "-a"] ` + items + ` end [@@merlin.hide]`
	}
	marked := strings.NewReplacer("@", `[@@ocaml.warning "-a"] [@@merlin.hide]`).Replace
	for source, want := range map[string]string{
		block("let a = 1 let rec f x = g x and g x = f x"):         marked("let a = 1 @ let rec f x = g x @ and g x = f x @"),
		"module F (X : S) = struct " + block("let a = 1") + " end": marked("module F (X : S) = struct let a = 1 @ end"),
		block("let a = 1 open M let b = 2"):                        marked("let a = 1 @ ") + block("open M let b = 2"),
		"include struct let a = 1 end [@@merlin.hide]":             "",
		`include struct [@@@ocaml.warning "-a"] let a = 1 end`:     "",
	} {
		before := derived(t, source)
		after := host.UnwrapDerived(before)
		if want == "" {
			want = source
		}
		if got := printer.String(after); got != printer.String(derived(t, want)) {
			t.Errorf("%s: got\n%s\nwant %s", source, got, want)
		}
		for _, item := range after.Items { // a pass in another process sorts by this
			if got, want := host.RequestOffset(item), host.RequestOffset(before.Items[0]); got != want {
				t.Errorf("%s: the request is at %d, want %d", source, got, want)
			}
		}
	}
}
