package parse_test

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/golden"
	"github.com/graft/graft/parse"
)

func parseFile(name, src string, opts parse.Options) (*ast.File, error) {
	return parse.File(name, []byte(src), path.Ext(name) == ".mli", opts)
}

func place(loc ast.Loc) string {
	if loc.IsNone() {
		return "hint"
	}
	return fmt.Sprintf("%d:%d-%d", loc.Start().Line().Number, loc.Start().Column(), loc.End().Column())
}

func TestErrors(t *testing.T) { golden.Run(t, "testdata/errors.txtar", describeError(t)) }

func TestHints(t *testing.T) { golden.Run(t, "testdata/hints.txtar", describeError(t)) }

func describeError(t *testing.T) func(name, src string) string {
	return func(name, src string) string {
		_, err := parseFile(name, src, parse.Options{Version: golden.Version(name)})
		d, ok := errors.AsType[*ast.Diagnostic](err)
		if !ok {
			t.Fatalf("%s: got %v, want a diagnostic", name, err)
		}
		text := place(d.Loc) + ": " + d.Message + "\n"
		for _, note := range d.Notes {
			text += place(note.Loc) + ": " + note.Message + "\n"
		}
		return text
	}
}

// outline lists the types of the nodes under n, with the children of each in brackets.
func outline(n ast.Node) string {
	var children []string
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n {
			children = append(children, outline(child))
		}
		return child == n
	})
	text := strings.TrimPrefix(fmt.Sprintf("%T", n), "*ast.")
	switch n := n.(type) {
	case *ast.Ident:
		text = n.Path.String()
	case *ast.VarPattern:
		text = n.Name.Text
	case *ast.NamedType:
		text = n.Path.String()
	case *ast.Part:
		text = n.Label + "~"
	case *ast.PatternPart:
		text = n.Label + "~"
	case *ast.TypePart:
		text = n.Label + "~"
	}
	if children == nil {
		return text
	}
	return text + "[" + strings.Join(children, " ") + "]"
}

func outlines(t *testing.T, holes bool) func(name, src string) string {
	return func(name, src string) string {
		f, err := parseFile(name, src, parse.Options{Version: golden.Version(name), Holes: holes})
		if err != nil {
			t.Fatal(err)
		}
		return outline(f) + "\n"
	}
}

func TestTemplates(t *testing.T) { golden.Run(t, "testdata/templates.txtar", outlines(t, true)) }

func TestVersions(t *testing.T) { golden.Run(t, "testdata/versions.txtar", outlines(t, false)) }
