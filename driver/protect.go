package driver

// This file tells the run's overwrite.Policy what no output may replace.

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/parse"
)

// protect keeps the sources, and other files of their kinds, from being replaced. It fails
// if it can tell already that one of the outputs may not be written.
func (c *cli) protect(sources []source, outputs ...string) error {
	c.policy.Wrote = c.isResult
	for _, p := range c.passes {
		if p.Language != nil {
			c.policy.Suffixes = append(c.policy.Suffixes, p.Language.Suffix)
		}
	}
	for _, s := range sources {
		if s.isStdin() {
			c.policy.Read("/dev/stdin", "is the input")
			continue
		}
		c.policy.Input(s.path)
		for _, path := range s.more {
			c.policy.Input(path)
		}
		if suffix := filepath.Ext(s.path); !slices.Contains(c.policy.Suffixes, suffix) {
			c.policy.Suffixes = append(c.policy.Suffixes, suffix)
		}
	}
	for _, path := range outputs {
		if err := c.policy.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// protectCommand keeps the programs of an external pass from being replaced. What else the
// pass reads cannot be known, so any file that its words name counts as a source.
func (c *cli) protectCommand(words []string) {
	if c.output == "" {
		return
	}
	isPunctuation := func(r rune) bool { return strings.ContainsRune(" =;&|<>()", r) }
	for i, word := range words {
		for _, name := range append(strings.FieldsFunc(word, isPunctuation), word) {
			c.policy.Named(name, "the command of a pass names")
			if i > 0 && filepath.Base(name) == name {
				continue
			}
			if path, err := exec.LookPath(name); err == nil {
				c.policy.Read(path, "is the program of a pass")
			}
		}
	}
}

// protectFilesRead keeps what the passes over u have read from being replaced.
func (p *pipeline) protectFilesRead(u *Unit) {
	for _, path := range u.Session.FilesRead() {
		p.policy.Read(path, "a pass reads")
	}
}

// isResult reports whether data is a tree as JSON, or source that prints back to itself.
// Source with a comment or a layout of its own does not.
func (c *cli) isResult(data []byte) bool {
	if _, err := codec.DecodeJSON(data); err == nil {
		return true
	}
	// An earlier run may have been for an OCaml with other keywords.
	versions := []ast.Version{c.version.OrDefault(), ast.DefaultVersion, ast.Versions()[0]}
	for _, version := range slices.Compact(versions) {
		if printsBack(data, false, version) || printsBack(data, true, version) {
			return true
		}
	}
	return false
}

func printsBack(text []byte, isInterface bool, version ast.Version) bool {
	tree, err := parse.File("", text, isInterface, parse.Options{Version: version})
	if err != nil {
		return false
	}
	var printed bytes.Buffer
	return writeResult(&printed, tree, emitSource, version) == nil && bytes.Equal(printed.Bytes(), text)
}
