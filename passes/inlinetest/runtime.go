package inlinetest

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
	library "github.com/graft/graft/opam/test"
)

// The templates of the standalone runtime, besides what it shares with the library.
var (
	//go:embed libc.ml
	libc string
	//go:embed runner.ml
	runner string
	//go:embed recorder.ml
	recorder string
	//go:embed expecter.ml
	expecter string
)

// libraryModule is the main module of ppx_graft.test.runtime.
const libraryModule = "Ppx_graft_test_runtime"

// path returns the path of a member of the runtime.
func (s *suite) path(c *mapper.Context, names ...string) ast.Path {
	if s.mode != standalone {
		return ast.NewPath(c.Loc.Ghost(), libraryModule, names...)
	}
	if s.runner.Text == "" {
		s.runner = c.Fresh("Test")
		c.Prelude(c.Items("module $1 = struct $2... end", s.runner, s.standaloneRuntime(c))...)
	}
	return ast.NewPath(ast.Loc{}, s.runner.Text, names...)
}

// standaloneRuntime returns the parts of the runtime that the file needs. Each is compiled at every
// run, with the modules of the standard library that it names: all of them double a small file's time.
func (s *suite) standaloneRuntime(c *mapper.Context) []ast.Item {
	items := sharedModules(c, "Site", "Text", "Seed")
	expects := c.Mentions(expectTestName)
	if expects {
		items = append(items, c.Items("module Libc = struct $1... end", c.Items(libc))...)
		items = append(items, sharedModules(c, "Capture", "Expect")...)
	} else {
		items = append(items, c.Items(`module Capture = struct let is_active () = false let abandon () = "" end`)...)
	}
	items = append(items, c.Items(runner, s.verbose, c.FileName(), s.only)...)
	if s.corrections != "" {
		items = append(items, c.Items(recorder, s.corrections, userpath.Real(c.FileName()), runMark)...)
	} else {
		items = append(items, c.Items("let correct _ _ _ = ()")...)
	}
	if !expects {
		return items
	}
	if c.Mentions(uncaughtName) {
		items = append(items, sharedModules(c, "Exn_text")...)
	} else {
		items = append(items, c.Items("module Exn_text = struct let candidates e = [ Printexc.to_string e ] end")...)
	}
	return append(items, c.Items(expecter)...)
}

// sharedModules returns the definitions of some of the library's modules.
func sharedModules(c *mapper.Context, names ...string) (items []ast.Item) {
	for _, name := range names {
		items = append(items, c.Items("module $1 = struct $2... end", c.Name(name), shared(c, name))...)
	}
	return items
}

// shared returns the items of one of the library's modules.
func shared(c *mapper.Context, module string) []ast.Item {
	text, err := library.Sources.ReadFile("runtime/" + strings.ToLower(module) + ".ml")
	if err != nil {
		panic(err)
	}
	return c.Items(string(text))
}

// A test takes its configuration from the modules of these names that are in scope. The originals'
// defaults are compilation units, and a project may link those too. So ours are defined at the
// top of each file that needs them, unless the driver says that it brings along the originals'.
const (
	expectConfig      = "Expect_test_config"
	expectConfigTypes = "Expect_test_config_types"
	inlineConfig      = "Inline_test_config"
)

// config returns the path of a configuration, and makes sure that it has a default.
func (s *suite) config(c *mapper.Context, name string) ast.Path {
	if s.needsDefault(c, name) {
		c.Prelude(c.Items("module $1 = $2", c.Name(name), s.defaultConfig(c, name))...)
	}
	return ast.NewPath(c.Loc.Ghost(), name)
}

// needsDefault is true at most once for each configuration.
func (s *suite) needsDefault(c *mapper.Context, name string) bool {
	if s.configured[name] {
		return false
	}
	s.configured[name] = true
	return !s.ownConfig && !linksOriginal(c, name) && !isSiblingModule(c, name)
}

// linksOriginal reports whether the file gets the original's default for a configuration, as it does
// with ppx_graft.jane. Other versions of ppx_expect have other members in theirs.
func linksOriginal(c *mapper.Context, name string) bool {
	if name == inlineConfig {
		return c.Cookie("graft.version.ppx_inline_test") != nil
	}
	return strings.HasPrefix(cookie(c, "graft.version.ppx_expect", ""), "v0.17")
}

func (s *suite) defaultConfig(c *mapper.Context, name string) ast.Path {
	if s.library && !s.run {
		return ast.NewPath(c.Loc.Ghost(), libraryModule, "Defaults", name)
	}
	if s.defaults.Text == "" {
		s.defaults = c.Fresh("Defaults")
		c.Prelude(c.Items("module $1 = struct $2... end", s.defaults, shared(c, "Defaults"))...)
	}
	return ast.NewPath(ast.Loc{}, s.defaults.Text, name)
}

// isSiblingModule reports whether another source in the file's folder is the module of this
// name. Dune's sandbox holds only the file itself, so its source tree is searched too.
func isSiblingModule(c *mapper.Context, name string) bool {
	folder, own := filepath.Split(c.FileName())
	if stem, _, _ := strings.Cut(own, "."); strings.EqualFold(stem, name) {
		return false
	}
	root, _ := c.LookupEnv("DUNE_SOURCEROOT")
	for _, folder := range []string{folder, filepath.Join(root, folder)} {
		for _, stem := range []string{name, strings.ToLower(name)} {
			if _, err := os.Stat(filepath.Join(folder, stem+".ml")); err == nil {
				return true
			}
		}
	}
	return false
}

// configureMentions gives defaults to the configurations that f itself names, as one does that
// extends a default. They are needed even if the tests are dropped.
func (s *suite) configureMentions(c *mapper.Context, f *ast.File) *ast.File {
	if f.Interface && (!s.library || s.run) { // there is no library for it to refer to
		return f
	}
	var substitutions []ast.SigItem
	m := mapper.Mapper{OnPath: func(_ *mapper.Mapper, p ast.Path) ast.Path {
		switch name := p.Root(); {
		case name != expectConfig && name != expectConfigTypes && name != inlineConfig:
		case !f.Interface:
			s.config(c, name)
		case s.needsDefault(c, name):
			substitution := c.SigItems("module $1 := $2", c.Name(name), s.defaultConfig(c, name))
			substitutions = append(substitutions, substitution...)
		}
		return p
	}}
	m.File(f)
	if len(substitutions) == 0 {
		return f
	}
	f = ast.Clone(f)
	f.SigItems = append(substitutions, f.SigItems...)
	return f
}
