package gopass

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/internal/base/userpath"
)

// IsSource reports whether path is something for [Build]: a Go file or a folder.
func IsSource(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || filepath.Ext(path) == ".go")
}

// A source is where a pass lies. Its paths are absolute.
type source struct {
	dir    string
	target string // the name of a Go file in dir, or "." for all of them
	root   string // the folder of its module, or "" outside any
	work   string // the go.work that go would use for that module, or ""
}

func locate(path string) (source, error) {
	path, err := userpath.Abs(path)
	if err != nil {
		return source{}, err
	}
	s := source{dir: path, target: "."}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		s.dir, s.target = filepath.Dir(path), filepath.Base(path)
	}
	if mod := findAbove(s.dir, "go.mod"); mod != "" {
		s.root, s.work = filepath.Dir(mod), workFile(s.dir)
	}
	return s, nil
}

// findAbove returns the file of that name in dir or in the nearest folder above it, or "".
func findAbove(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// workFile returns the go.work that go uses when it runs in dir, or "".
func workFile(dir string) string {
	switch setting := os.Getenv("GOWORK"); setting {
	case "off":
		return ""
	case "", "auto":
		return findAbove(dir, "go.work")
	default:
		return setting
	}
}

// ownFiles returns the names of the pass's own Go files.
func (s source) ownFiles() []string {
	if s.target != "." {
		return []string{s.target}
	}
	return goFiles(s.dir)
}

// key returns the words that name the pass's entry in the cache: its own text, and what
// decides how go builds it. Its path is not among them, so that its copies share the entry.
func (s source) key() []string {
	words := []string{s.target, os.Getenv("GOFLAGS"), os.Getenv("CGO_ENABLED")}
	for _, name := range s.ownFiles() {
		words = append(words, name, fileDigest(filepath.Join(s.dir, name)))
	}
	if s.root == "" {
		return append(words, Self().identity())
	}
	words = append(words, fileDigest(filepath.Join(s.root, "go.mod")))
	if s.work != "" {
		words = append(words, fileDigest(s.work), s.placeInWorkspace())
	}
	return words
}

// placeInWorkspace returns the path of the module from the folder of go.work, or "" if that
// file cannot be listing it, as for a copy in a build tool's sandbox.
func (s source) placeInWorkspace() string {
	place, err := filepath.Rel(filepath.Dir(s.work), s.root)
	if err != nil {
		return s.root
	}
	text, _ := os.ReadFile(s.work) // go tells what is wrong with it
	mentions := func(path string) bool { return strings.Contains(string(text), filepath.ToSlash(path)) }
	if mentions(place) || mentions(s.root) {
		return place
	}
	return ""
}

// fileDigest returns a short name for the contents of a file, or "" if it cannot be read.
func fileDigest(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return cache.Digest(string(data))
}
