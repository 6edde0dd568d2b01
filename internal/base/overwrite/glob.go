package overwrite

// A short source without comments often has the very layout that graft prints, so its text
// does not tell who wrote it. That matters after "graft -o src/*.ml", where the shell makes
// the first source the output. So an output that lies beside the inputs gets a mark, an
// extended attribute, and a file in the first place of such a pattern must have it.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Written records that the run has written path, so that a later one may replace it.
func (p *Policy) Written(path string) {
	if p.isSource(path) && p.inputsBeside(path) != nil {
		mark(path)
	}
}

// isFirstOfGlob reports whether path and the inputs beside it are what a shell makes of a
// pattern such as src/*.ml: path sorts first, and each other file with its suffix is an input.
func (p *Policy) isFirstOfGlob(path string) bool {
	inputs, name := p.inputsBeside(path), filepath.Base(path)
	if inputs == nil {
		return false
	}
	for input := range inputs {
		if input < name && strings.ToLower(input) < strings.ToLower(name) { // in any locale
			return false
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		other := entry.Name()
		matches := filepath.Ext(other) == filepath.Ext(name) && !strings.HasPrefix(other, ".")
		return matches && other != name && !inputs[other]
	})
}

// inputsBeside returns the names of the inputs in the folder of path, or nil if there are none.
func (p *Policy) inputsBeside(path string) map[string]bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.inputs[filepath.Dir(path)]
}
