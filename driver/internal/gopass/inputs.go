package gopass

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/internal/atomicfile"
)

// inputs lists the files that an executable was built from, or would have been had
// they existed. A folder and a separator stand for the Go files that are in it.
//
// They are recorded beside the executable, one to a line, after a line with the
// digest of their stamps and its own.
type inputs []string

const recordSuffix = ".inputs"

func (in *inputs) add(paths ...string) { *in = append(*in, paths...) }

// addPackage adds one file in dir, or all its Go files for ".", and returns them.
func (in *inputs) addPackage(dir, target string) []string {
	entry := filepath.Join(dir, target)
	if target == "." {
		entry += string(filepath.Separator)
	}
	in.add(entry)
	return expand(entry)
}

// addModules adds the files that tell go which module dir is in, and reports
// whether there is one.
func (in *inputs) addModules(dir string) (found bool) {
	for dir = filepath.Clean(dir); ; dir = filepath.Dir(dir) {
		if mod := filepath.Join(dir, "go.mod"); !found {
			in.add(mod, filepath.Join(dir, "vendor", "modules.txt"))
			found = cache.Stamp(mod) != ""
		}
		if in.add(filepath.Join(dir, "go.work")); dir == filepath.Dir(dir) {
			return found
		}
	}
}

// expand returns the files that the entries stand for now.
func expand(entries ...string) (files []string) {
	for _, entry := range entries {
		if !strings.HasSuffix(entry, string(filepath.Separator)) {
			files = append(files, entry)
			continue
		}
		listing, _ := os.ReadDir(entry) // a folder that is gone has no files
		for _, file := range listing {
			if name := file.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' {
				files = append(files, entry+name)
			}
		}
	}
	return files
}

func (in inputs) digest(executableStamp string) string {
	words := []string{executableStamp}
	for _, file := range expand(in...) {
		words = append(words, file, cache.Stamp(file))
	}
	return cache.Digest(words...)
}

// record vouches for the executable with that stamp, unless an input may have
// changed after go started.
func (in inputs) record(executable, stamp string, start time.Time) error {
	slices.Sort(in)
	in = slices.Compact(in)
	digest := in.digest(stamp)
	now := time.Now()
	for _, file := range expand(in...) {
		if info, err := os.Stat(file); err == nil && within(info.ModTime(), start, now) {
			return nil
		}
	}
	return atomicfile.Write(executable+recordSuffix, []byte(digest+"\n"+strings.Join(in, "\n")), 0o666)
}

// within reports whether a file whose time is written may have been written from
// start to end. A file system rounds its times down, at worst to two seconds.
func within(written, start, end time.Time) bool {
	tick := 10 * time.Millisecond
	if written.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return written.Add(tick).After(start) && !written.After(end)
}

// upToDate reports whether the executable and its inputs are as they were recorded.
func upToDate(executable string) bool {
	text, err := os.ReadFile(executable + recordSuffix)
	lines := strings.Split(string(text), "\n")
	return err == nil && lines[0] == inputs(lines[1:]).digest(cache.Stamp(executable))
}
