package gopass

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/driver/internal/cache"
)

// An input is something that an executable was built from: the contents of a file, or the
// names in a folder. A file that is missing is an input too, with an empty digest.
type input struct {
	place
	listing string // "" for a file; goListing; or a pattern of //go:embed

	digest      string
	fingerprint string // of a file that has this digest, which spares reading it; may be empty
}

// goListing stands for the Go files of a package. No pattern of //go:embed starts with a slash.
const goListing = "/go"

// A place is a path that moves with the pass, or with its module, or not at all.
type place struct {
	anchor anchor
	path   string
}

// An anchor is what the path of a place starts from.
type anchor string

const (
	atPass   anchor = "pass"
	atModule anchor = "module"
	atTop    anchor = "top" // the path is absolute
)

func (p place) join(name string) place { return place{p.anchor, filepath.Join(p.path, name)} }

// resolve returns the absolute path that p has for this copy of the pass.
func (s source) resolve(p place) string {
	switch p.anchor {
	case atPass:
		return filepath.Join(s.dir, p.path)
	case atModule:
		return filepath.Join(s.root, p.path)
	}
	return p.path
}

// inModule returns the place of an absolute path that moves with the pass's module.
func (s source) inModule(path string) place {
	if relative, err := filepath.Rel(s.root, path); err == nil {
		return place{atModule, relative}
	}
	return place{atTop, path}
}

// observe returns in with the digest and the fingerprint that it has now.
func (s source) observe(in input) input {
	path := s.resolve(in.place)
	if in.listing != "" {
		in.digest = cache.Digest(list(path, in.listing)...)
		return in
	}
	fingerprint := cache.Fingerprint(path) // first, so that a change during the reading shows next time
	if fingerprint == "" || fingerprint != in.fingerprint {
		in.digest, in.fingerprint = fileDigest(path), fingerprint
	}
	return in
}

// inputsOf returns a listing of a folder, and each file in it.
func (s source) inputsOf(dir place, listing string) []input {
	names := list(s.resolve(dir), listing)
	inputs := []input{{place: dir, listing: listing, digest: cache.Digest(names...)}}
	for _, name := range names {
		inputs = append(inputs, s.observe(input{place: dir.join(name)}))
	}
	return inputs
}

func list(dir, listing string) []string {
	if listing == goListing {
		return goFiles(dir)
	}
	return embeddedFiles(dir, listing)
}

// goFiles returns the names of the Go files in dir, but for tests.
func goFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // a folder that is gone has no files
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isHidden(name) {
			names = append(names, name)
		}
	}
	return names
}

// isHidden reports whether go passes over a name in a folder.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// embeddedFiles returns the files that a pattern of //go:embed matches, as paths from dir.
func embeddedFiles(dir, pattern string) (names []string) {
	pattern, all := strings.CutPrefix(pattern, "all:")
	files := os.DirFS(dir)
	matches, _ := fs.Glob(files, pattern) // go tells what is wrong with a pattern
	for _, match := range matches {
		_ = fs.WalkDir(files, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // and with a folder that cannot be read
			}
			skipped := name != match && (!all && isHidden(entry.Name()) || entry.Name() == ".git")
			if skipped && entry.IsDir() {
				return fs.SkipDir
			}
			if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() && !skipped {
				names = append(names, filepath.FromSlash(name))
			}
			return nil
		})
	}
	return names
}
