package files

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/parse"
)

// This file tells a Writer's overwrite.Policy what no output may replace, and its Depfile
// which of those files are the passes' own.

// Protect keeps the sources, and other files of their kinds, from being replaced. It fails
// if it can tell already that one of the outputs may not be written.
func (w *Writer) Protect(sources []Source, outputs ...string) error {
	w.policy.Wrote = w.isResult
	for _, p := range w.Reader.Passes {
		if p.Language != nil {
			w.policy.Suffixes = append(w.policy.Suffixes, p.Language.Suffix)
		}
	}
	for _, s := range sources {
		if s.IsStdin() {
			w.policy.Read("/dev/stdin", "is the input")
			continue
		}
		w.policy.Input(s.Path)
		for _, path := range s.more {
			w.policy.Input(path)
		}
		if suffix := filepath.Ext(s.Path); !slices.Contains(w.policy.Suffixes, suffix) {
			w.policy.Suffixes = append(w.policy.Suffixes, suffix)
		}
	}
	for _, path := range outputs {
		if err := w.policy.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// ProtectCommand keeps the programs of an external pass from being replaced. What else the
// pass reads cannot be known, so any file that its words name counts as a source.
func (w *Writer) ProtectCommand(words []string) {
	if w.Path == "" && w.Depfile.Path == "" {
		return
	}
	isPunctuation := func(r rune) bool { return strings.ContainsRune(" =;&|<>()", r) }
	for i, word := range words {
		for _, name := range append(strings.FieldsFunc(word, isPunctuation), word) {
			w.policy.Named(name, "the command of a pass names")
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				w.Depfile.addShared(name)
			}
			if i > 0 && filepath.Base(name) == name {
				continue
			}
			if path, err := exec.LookPath(name); err == nil {
				w.policy.Read(path, "is the program of a pass")
				w.Depfile.addShared(path)
			}
		}
	}
}

// ProtectSources keeps the files that a pass is built from from being replaced.
func (w *Writer) ProtectSources(paths []string) {
	w.protectRead(paths, "a pass is built from")
	w.Depfile.addShared(paths...)
}

// protectRead keeps files from being replaced. The clause says why, after "which".
func (w *Writer) protectRead(paths []string, clause string) {
	for _, path := range paths {
		w.policy.Read(path, clause)
	}
}

// isResult reports whether data is a tree as JSON, or source that prints back to itself.
// Source with a comment or a layout of its own does not.
func (w *Writer) isResult(data []byte) bool {
	if _, err := codec.DecodeJSON(data); err == nil {
		return true
	}
	// An earlier run may have been for an OCaml with other keywords.
	versions := []ast.Version{w.Reader.Version.OrDefault(), ast.DefaultVersion, ast.Versions()[0]}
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
	return WriteTree(&printed, tree, FormSource, version) == nil && bytes.Equal(printed.Bytes(), text)
}
