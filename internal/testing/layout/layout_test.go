package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/graft/graft/"

// A layer is a folder with all that is under it, but for other layers.
type layer string

// warnings reads OCaml's settings of warnings, which passes obey as the compiler does.
const warnings = "internal/typing/warning"

var forPasses = []layer{"ast", "ast/token", "ast/scope", "ast/codec", "ast/printer", "parse", "mapper", warnings}

// mayReach lists the other layers that each one may depend on, directly or not.
var mayReach = map[layer][]layer{
	"ast":               nil,
	"ast/token":         nil,
	"ast/codec":         {"ast"},
	"ast/scope":         {"ast"},
	"ast/printer":       {"ast", "ast/token"},
	"parse":             {"ast", "ast/token"},
	"parse/grammar":     {"ast"},
	"mapper":            forPasses,
	"passes":            slices.Concat(forPasses, []layer{"parse/grammar"}),
	"driver":            slices.Concat(forPasses, []layer{"parse/grammar", "internal/compiler", "internal/machine", "internal/stdlib"}),
	"internal/compiler": {"ast", "ast/token", "parse", "internal/machine", "internal/stdlib", warnings},
	warnings:            {"ast"},
	"internal/machine":  nil,
	"internal/stdlib":   nil,
}

// layerOf returns "" for a program, or for a helper under internal. A helper is
// bound by the rules of each layer that uses it.
func layerOf(pkg string) layer {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, ok := mayReach[layer(pkg)]; ok {
			return layer(pkg)
		}
	}
	return ""
}

// A graph maps each package to those of the module that it imports.
type graph map[string][]string

// load reads the imports of all but test files, whatever their build tags.
func load(t *testing.T) graph {
	t.Helper()
	g, root := graph{}, os.DirFS("../../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := g[path.Dir(name)]
		for _, spec := range file.Imports {
			target, _ := strconv.Unquote(spec.Path.Value)
			if target, ok := strings.CutPrefix(target, module); ok && !slices.Contains(imports, target) {
				imports = append(imports, target)
			}
		}
		g[path.Dir(name)] = imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// violations returns each chain of imports that breaks a rule.
func (g graph) violations() (found []string) {
	for pkg, imports := range g {
		from := layerOf(pkg)
		switch top, _, _ := strings.Cut(pkg, "/"); {
		case from != "":
			found = append(found, g.escapes(from, pkg, pkg, map[string]bool{})...)
		case top == "cmd":
			for _, target := range imports {
				if to := layerOf(target); to != "driver" && to != "passes" {
					found = append(found, pkg+" -> "+target)
				}
			}
		case !slices.Contains([]string{"internal", "examples", "docs", "."}, top):
			found = append(found, pkg+" belongs to no layer")
		}
	}
	slices.Sort(found)
	return found
}

func (g graph) escapes(from layer, pkg, chain string, seen map[string]bool) (found []string) {
	for _, target := range g[pkg] {
		if seen[target] {
			continue
		}
		seen[target] = true
		to, chain := layerOf(target), chain+" -> "+target
		if to == from || slices.Contains(mayReach[from], to) || to == "" && strings.HasPrefix(target, "internal/") {
			found = append(found, g.escapes(from, target, chain, seen)...)
		} else {
			found = append(found, chain)
		}
	}
	return found
}

// Since the rules cover indirect imports, this also shows that a program on
// mapper.Main links neither the driver nor the compiler.
func TestImports(t *testing.T) {
	g := load(t)
	if !slices.Contains(g["ast/printer"], "ast") {
		t.Fatalf("the imports were not found: %v", g)
	}
	for _, v := range g.violations() {
		t.Errorf("forbidden: %s", v)
	}
}

func TestViolationsAreFound(t *testing.T) {
	got := graph{
		"cmd/graft":       {"driver", "parse"},
		"driver/run":      {"mapper", "passes/getenv"},
		"extra":           nil,
		"internal/helper": {"ast", "internal/compiler/lambda"},
		"mapper":          {"parse", "internal/helper"},
	}.violations()
	want := []string{
		"cmd/graft -> parse",
		"driver/run -> passes/getenv",
		"extra belongs to no layer",
		"mapper -> internal/helper -> internal/compiler/lambda",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
