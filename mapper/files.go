package mapper

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/parse"
)

// ReadFile reads a file and records it as a dependency: -depfile lists it, and no output of
// the run replaces it. Under dune, an error of the pass that names a missing file gets a hint
// about preprocessor_deps. Unlike [os.ReadFile], it also sees the files of a golden test.
func (c *Context) ReadFile(path string) ([]byte, error) {
	read := os.ReadFile
	if c.session.ReadFile != nil {
		read = c.session.ReadFile
	}
	data, err := read(path)
	if err == nil {
		c.session.markRead(path)
	} else if errors.Is(err, fs.ErrNotExist) && !slices.Contains(c.missing, path) {
		c.missing = append(c.missing, path)
	}
	return data, err
}

// Resolve returns a path that is relative to the source file at c.Loc as one that
// [Context.ReadFile] can open.
func (c *Context) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return userpath.Clean(path)
	}
	return userpath.Join(userpath.Dir(c.Loc.Start().Line().File), path)
}

// diagnose returns the diagnostics that err holds, as errors of the pass. One without a place gets loc.
func (c *Context) diagnose(err error, loc ast.Loc) ast.Diagnostics {
	list := c.pass.diagnose(err, loc)
	if _, underDune := c.LookupEnv("INSIDE_DUNE"); !underDune {
		return list
	}
	for _, d := range list {
		isNamed := func(path string) bool { return strings.Contains(d.Message, filepath.Base(path)) }
		i := slices.IndexFunc(c.missing, isNamed)
		if i < 0 {
			continue
		}
		path := c.missing[i]
		if relative, err := filepath.Rel(filepath.Dir(c.file.Name), path); err == nil && !filepath.IsAbs(path) {
			path = relative
		}
		d.Notes = slices.Clip(d.Notes)
		_ = d.Notef(nowhere, "Under dune, the stanza must list the file: add (preprocessor_deps %q).",
			filepath.ToSlash(path))
	}
	return list
}

// Literal returns a string literal together with the place of each of its bytes, so that an
// error can point inside it:
//
//	ast.Errorf(c.Literal(value).Loc(from, to), "…")
//
// It sees through escapes, continued lines and CRLF. If the tree came without its source, that
// is read and checked. Where it is missing or has changed, each place is the whole literal's.
func (c *Context) Literal(value ast.Constant) *parse.Literal {
	if value.TextLoc.IsNone() {
		value.TextLoc = c.Loc.Ghost()
	}
	return parse.Locate(value, c.Version(), func(yield func([]byte) bool) {
		// After a line directive, the location has another name, but its offsets are still the file's.
		_ = yield(c.session.mode.Source) && yield(c.source(c.file.Name)) &&
			yield(c.source(value.TextLoc.Start().Line().File))
	})
}

// source returns the text of a source file, or nil. It is no dependency, since it tells only of places.
func (c *Context) source(path string) []byte {
	text, known := c.sources[path]
	if known {
		return text
	}
	if c.session.ReadFile != nil {
		text, _ = c.session.ReadFile(path)
	} else {
		text = host.ReadSource(path)
	}
	if c.sources == nil {
		c.sources = map[string][]byte{}
	}
	c.sources[path] = text
	return text
}
