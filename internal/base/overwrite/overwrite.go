// Package overwrite decides whether an output may replace the file that is at its path.
// It may not if that file is read-only, if the run reads it, or if it is a source that
// graft did not write.
package overwrite

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/internal/base/atomicfile"
)

// sourceSuffixes are those of OCaml, of what passes are written in or read, and of the
// built-in guest languages.
var sourceSuffixes = []string{".ml", ".mli", ".mll", ".mly", ".go", ".c", ".h", ".jack", ".lox", ".plus"}

// productStarts are how executables, pages and lcov's files start. No source does.
var productStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "MZ\x90\x00", "<!doctype html>\n", "TN:\nSF:"}

// treeStart is how a binary tree starts.
const treeStart = "Caml1999"

// A Policy knows the files of one run. Its methods may be called at once, and the zero
// Policy is ready for use.
type Policy struct {
	// Suffixes are those of sources, besides the usual ones.
	Suffixes []string
	// Wrote, unless it is nil, recognizes further contents as graft's own output.
	Wrote func(data []byte) bool

	mu      sync.Mutex
	inputs  map[string]map[string]bool // their names, by folder
	pending []use                      // not looked up yet, which is needless unless an output exists
	uses    map[atomicfile.ID]use      // the strictest use of each file
}

// A use is a reason to keep a file.
type use struct {
	path    string
	what    string // the file, in the words of a message
	certain bool   // the run reads the file, and does not merely name it
}

// Input records that path is an input of the run.
func (p *Policy) Input(path string) {
	p.add(use{path, "the input " + path, true})
	p.mu.Lock()
	defer p.mu.Unlock()
	folder := filepath.Dir(path)
	if p.inputs == nil {
		p.inputs = map[string]map[string]bool{}
	}
	if p.inputs[folder] == nil {
		p.inputs[folder] = map[string]bool{}
	}
	p.inputs[folder][filepath.Base(path)] = true
}

// Read records that the run reads path, in the way that a clause such as "a pass reads" tells.
func (p *Policy) Read(path, clause string) { p.add(use{path, path + ", which " + clause, true}) }

// Named is like [Policy.Read] for a word that may or may not be meant as a path. The file
// then counts as a source, whatever its suffix.
func (p *Policy) Named(word, clause string) { p.add(use{word, word + ", which " + clause, false}) }

func (p *Policy) add(u use) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending = append(p.pending, u)
}

// useOf returns the zero use for a file that the run has nothing to do with.
func (p *Policy) useOf(path string, info fs.FileInfo) use {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.uses == nil {
		p.uses = map[atomicfile.ID]use{}
	}
	for _, u := range p.pending {
		if info, err := os.Stat(u.path); err == nil {
			id := atomicfile.IDOf(u.path, info)
			if !p.uses[id].certain {
				p.uses[id] = u
			}
		}
	}
	p.pending = nil
	return p.uses[atomicfile.IDOf(path, info)]
}

// Check fails if path is read-only or is read by the run. Unlike [Policy.Approve], it needs
// no result, so it can come before the work.
func (p *Policy) Check(path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if u := p.useOf(path, info); u.certain {
		return fmt.Errorf("the output %s would overwrite %s\n"+
			"To replace it on purpose, write the output elsewhere and then move it", path, u.what)
	}
	if !atomicfile.IsDescriptor(path) && atomicfile.IsReadOnly(path, info) {
		return fmt.Errorf("the output %s is read-only\n"+
			"To replace it on purpose, make it writable or remove it first", path)
	}
	return nil
}

// Approve fails unless what write produces may be put at path. It may have to call write
// to know, and so returns the function to use in its place.
func (p *Policy) Approve(path string, write func(io.Writer) error) (func(io.Writer) error, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return write, nil
	}
	if err := p.Check(path); err != nil {
		return nil, err
	}
	what := p.useOf(path, info).what
	if what == "" && p.isSource(path) {
		what = "a source file that graft did not write"
	}
	if what == "" || atomicfile.IsDescriptor(path) {
		return write, nil
	}
	var result bytes.Buffer
	if err := write(&result); err != nil {
		return nil, err
	}
	old, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(old, result.Bytes()) && !p.isOutput(path, old, result.Bytes()) {
		return nil, fmt.Errorf("the output %s would overwrite %s\n"+
			"To replace it on purpose, remove it first", path, what)
	}
	return atomicfile.Bytes(result.Bytes()), nil
}

// Write is [atomicfile.Write] for data that [Policy.Approve] lets through.
func (p *Policy) Write(path string, data []byte) error {
	write, err := p.Approve(path, atomicfile.Bytes(data))
	if err != nil {
		return err
	}
	return atomicfile.WriteFunc(path, 0o666, write)
}

// isSource goes by the suffix of path, and by that of the file that it links to.
func (p *Policy) isSource(path string) bool {
	target, _ := filepath.EvalSymlinks(path)
	return slices.ContainsFunc(slices.Concat(sourceSuffixes, p.Suffixes), func(suffix string) bool {
		endsInIt := func(name string) bool { return strings.EqualFold(filepath.Ext(name), suffix) }
		return suffix != "" && (endsInIt(path) || endsInIt(target))
	})
}

// isOutput reports whether old, the contents of path, may be taken for an earlier output
// of the kind that result is.
func (p *Policy) isOutput(path string, old, result []byte) bool {
	switch {
	case isProduct(old) || bytes.HasPrefix(old, []byte(treeStart)):
		return true
	case p.isSource(path) && (isProduct(result) || p.isFirstOfGlob(path) && lacksMark(path)):
		return false
	}
	return len(old) == 0 || p.Wrote != nil && p.Wrote(old)
}

func isProduct(data []byte) bool {
	return slices.ContainsFunc(productStarts, func(start string) bool { return bytes.HasPrefix(data, []byte(start)) })
}
