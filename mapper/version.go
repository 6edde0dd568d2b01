package mapper

import (
	"path/filepath"
	"strings"

	"github.com/graft/graft/ast"
)

// Version returns the version of OCaml that the result is for.
func (c *Context) Version() ast.Version { return c.session.Version.OrDefault() }

// Patch returns the third number of that version, or zero if it is not known. A binary
// tree does not tell it, but the library on the load path of its compiler does.
func (c *Context) Patch() int {
	if c.session.Patch != 0 {
		return c.session.Patch
	}
	for _, dir := range c.session.loadPath() {
		header, _ := c.ReadFile(filepath.Join(dir, "caml", "version.h")) // most folders have none
		_, rest, _ := strings.Cut(string(header), `OCAML_VERSION_STRING "`)
		text, _, _ := strings.Cut(rest, `"`)
		if v, err := ast.ParseVersion(text); err == nil && v == c.Version() {
			return ast.ParsePatch(text)
		}
	}
	return 0
}

// loadPath returns the folders in which the compiler that sent the tree looks for modules.
func (s *Session) loadPath() (dirs []string) {
	for _, f := range s.settings {
		if !f.Path.Is("load_path") {
			continue
		}
		visible, _ := ast.ListElems(ast.TupleValues(f.Value)[0])
		for _, e := range visible {
			if dir, ok := ast.StringValue(e); ok {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
