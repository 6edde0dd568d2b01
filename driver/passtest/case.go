package passtest

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"golang.org/x/tools/txtar"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/internal/base/atomicfile"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// A testCase is one archive.
type testCase struct {
	path      string
	archive   *txtar.Archive
	inputName string
	version   ast.Version
	update    bool
}

func load(path string) (*testCase, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	c := &testCase{path: path, archive: archive, inputName: "input.ml"}
	if c.has("input.ml") == c.has("input.mli") {
		return nil, fmt.Errorf("%s needs one section called input.ml or input.mli", path)
	}
	if c.has("input.mli") {
		c.inputName = "input.mli"
	}
	if c.has("version") {
		c.version, err = ast.ParseVersion(strings.TrimSpace(c.text("version")))
	}
	return c, err
}

func (c *testCase) index(section string) int {
	return slices.IndexFunc(c.archive.Files, func(f txtar.File) bool { return f.Name == section })
}

func (c *testCase) has(section string) bool { return c.index(section) >= 0 }

// text returns a section as it would be in a checkout with Unix line ends.
func (c *testCase) text(section string) string {
	if i := c.index(section); i >= 0 {
		return strings.ReplaceAll(string(c.archive.Files[i].Data), "\r\n", "\n")
	}
	return ""
}

// lines returns the lines of a section that are not empty.
func (c *testCase) lines(section string) []string {
	return strings.FieldsFunc(c.text(section), func(r rune) bool { return r == '\n' })
}

// store writes the archive back with a new text for one section.
func (c *testCase) store(section, text string) error {
	if !c.has(section) {
		c.archive.Files = append(c.archive.Files, txtar.File{Name: section})
	}
	c.archive.Files[c.index(section)].Data = []byte(text)
	return atomicfile.Write(c.path, txtar.Format(c.archive), 0o666)
}

func (c *testCase) parse(text string) (*ast.File, error) {
	return parse.File(c.inputName, []byte(text), filepath.Ext(c.inputName) == ".mli", parse.Options{Version: c.version})
}

// steps starts the passes that the case asks for.
func (c *testCase) steps(passes []*mapper.Pass) (steps chain.Chain, err error) {
	lines := c.lines("args")
	if !c.has("args") {
		for _, p := range passes {
			lines = append(lines, shellquote.Join(p.Name))
		}
	}
	for _, line := range lines {
		words, err := shellquote.Split(line)
		i := slices.IndexFunc(passes, func(p *mapper.Pass) bool { return len(words) > 0 && p.Name == words[0] })
		if err != nil || i < 0 {
			return nil, fmt.Errorf("%s: each line of args is the name of a pass and its arguments, unlike %q",
				c.path, line)
		}
		step, err := chain.Linked(passes[i], words[1:]...)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// session returns a session whose outside world is the archive.
func (c *testCase) session() (*mapper.Session, error) {
	s := &mapper.Session{Version: c.version, Cookies: map[string]ast.Expr{}}
	s.LookupEnv = func(name string) (string, bool) {
		for _, line := range c.lines("env") {
			if value, ok := strings.CutPrefix(line, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
	s.ReadFile = func(path string) ([]byte, error) {
		if section := filepath.ToSlash(filepath.Clean(path)); c.has(section) {
			return []byte(c.text(section)), nil
		}
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	for _, line := range c.lines("cookies") {
		name, source, _ := strings.Cut(line, "=")
		value, err := parse.Expr("cookies", source, parse.Options{})
		if err != nil {
			return nil, err
		}
		s.Cookies[name] = value
	}
	return s, nil
}
