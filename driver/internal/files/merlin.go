package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A Buffer is an editor's text that Merlin has given to a -pp command, such as dune's
// (action …). Merlin writes it to a temporary file, and runs the command in the folder
// of the dune file or the .merlin file.
type Buffer struct {
	Source string // the absolute path of the file that is being edited

	// BuildContext is the folder in which dune runs the same command, and so the one that
	// the paths in the command start from. It is empty without dune.
	BuildContext string
}

// MerlinBuffer returns the buffer that the file at path holds, or nil if it is an ordinary file.
func MerlinBuffer(path string) *Buffer {
	rest, marked := strings.CutPrefix(filepath.Base(path), "merlinpp")
	if !marked || !filepath.IsAbs(path) {
		return nil
	}
	match := regexp.MustCompile(`^[0-9a-f]{6}(.+)$`).FindStringSubmatch(rest) // as Filename.temp_file names it
	here, err := os.Getwd()
	if match == nil || err != nil {
		return nil
	}
	b := &Buffer{Source: findSource(here, match[1])}
	if Exists("dune") && !Exists(".merlin") {
		b.BuildContext = findBuildContext(here)
	}
	return b
}

// findSource returns the path of the file called name, which is in dir or, as with
// (include_subdirs …), below it. One that is not saved yet is taken to be in dir.
func findSource(dir, name string) string {
	found := filepath.Join(dir, name)
	if Exists(found) {
		return found
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return nil // a folder that cannot be read does not hold the file
		}
		ignored := strings.ContainsAny(entry.Name()[:1], "._")
		switch {
		case entry.IsDir() && (ignored || Exists(filepath.Join(path, "dune"))):
			return fs.SkipDir
		case entry.Name() == name:
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// findBuildContext returns the outermost _build/default that has a copy of dir, or "".
// dune, too, takes the outermost project as the root.
func findBuildContext(dir string) (found string) {
	for root, below := dir, ""; ; root = filepath.Dir(root) {
		if context := filepath.Join(root, "_build", "default"); Exists(filepath.Join(context, below)) {
			found = context
		}
		if filepath.Dir(root) == root {
			return found
		}
		below = filepath.Join(filepath.Base(root), below)
	}
}
