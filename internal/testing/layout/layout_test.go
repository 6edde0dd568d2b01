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

// root is the checkout.
const root = "../../.."

// A layer is a folder with all that is under it, but for other layers.
type layer string

const (
	base     = "internal/base"
	quote    = "internal/quote"
	host     = "internal/host"
	finder   = "internal/installed"
	typing   = "internal/typing"
	warnings = "internal/typing/warning" // OCaml's settings of warnings, which passes obey too
	compiler = "internal/compiler"
	machine  = "internal/machine"
	stdlib   = "internal/stdlib"
)

var (
	forPasses = []layer{
		"ast", "ast/token", "ast/scope", "ast/codec", "ast/printer", "parse", "mapper", quote, host, warnings,
	}
	forDrivers = slices.Concat(forPasses, []layer{"parse/grammar", finder, typing, compiler, machine, stdlib})
)

// mayReach lists the other layers that each one may depend on, directly or not. All may
// depend on base.
var mayReach = map[layer][]layer{
	base:            nil,
	"ast":           nil,
	"ast/token":     nil,
	"ast/codec":     {"ast"},
	"ast/scope":     {"ast"},
	"ast/printer":   {"ast", "ast/token"},
	"parse":         {"ast", "ast/token"},
	"parse/grammar": {"ast", "ast/token", "parse"},
	quote:           {"ast", "ast/token", "ast/scope", "parse"},
	host:            {"ast"},
	finder:          {"ast"},
	"mapper":        forPasses,
	"passes":        slices.Concat(forPasses, []layer{"parse/grammar", "opam"}),
	"opam":          nil,
	"driver":        forDrivers,
	warnings:        {"ast"},
	typing:          {"ast", "ast/token", "parse", warnings, stdlib},
	compiler:        {"ast", "ast/token", "parse", typing, warnings, machine, stdlib},
	machine:         nil,
	stdlib:          nil,
}

// onTop lists the folders that may depend on anything, and that no layer may depend on.
var onTop = []string{"internal/testing", "internal/tools", "examples"}

func isOnTop(pkg string) bool {
	return slices.ContainsFunc(onTop, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

// layerOf returns "" for a package that is in none.
func layerOf(pkg string) layer {
	if isOnTop(pkg) {
		return ""
	}
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, ok := mayReach[layer(pkg)]; ok {
			return layer(pkg)
		}
	}
	return ""
}

// goFiles lists the module's Go files, whatever their build tags.
func goFiles(t *testing.T) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{"testdata", ".git", "_build"}, entry.Name()) {
			return fs.SkipDir
		}
		if path.Ext(name) == ".go" {
			names = append(names, name)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no Go files were found: %v", err)
	}
	return names
}

// A graph maps each package to those of the module that it imports.
type graph map[string][]string

// load reads the imports of all but test files.
func load(t *testing.T) graph {
	t.Helper()
	g := graph{}
	for _, name := range goFiles(t) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), root+"/"+name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		imports := g[path.Dir(name)]
		for _, spec := range file.Imports {
			target, _ := strconv.Unquote(spec.Path.Value)
			if target, ok := strings.CutPrefix(target, module); ok && !slices.Contains(imports, target) {
				imports = append(imports, target)
			}
		}
		g[path.Dir(name)] = imports
	}
	return g
}

// violations returns each chain of imports that breaks a rule.
func (g graph) violations() (found []string) {
	for pkg, imports := range g {
		switch from := layerOf(pkg); {
		case from != "":
			found = append(found, g.escapes(from, pkg, pkg, map[string]bool{})...)
		case strings.HasPrefix(pkg, "cmd/"):
			for _, target := range imports {
				if to := layerOf(target); to != "driver" && to != "passes" {
					found = append(found, pkg+" -> "+target)
				}
			}
		case !isOnTop(pkg):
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
		if to == from || to == base || slices.Contains(mayReach[from], to) {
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
		"driver/run":      {"mapper", "passes/getenv", "internal/testing/oracle"},
		"internal/extra":  nil,
		"internal/quote":  {"ast", "internal/base/slab", "internal/typing/types"},
		"internal/tools":  {"passes"},
		"internal/typing": {"internal/machine/heap"},
		"mapper":          {"parse", "internal/quote"},
	}.violations()
	want := []string{
		"cmd/graft -> parse",
		"driver/run -> internal/testing/oracle",
		"driver/run -> passes/getenv",
		"internal/extra belongs to no layer",
		"internal/quote -> internal/typing/types",
		"internal/typing -> internal/machine/heap",
		"mapper -> internal/quote -> internal/typing/types",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
