package driver

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/internal/atomicfile"
)

// outputs returns the file that -o names for each source, or nil without -o. It
// refuses to give one name to two results, or to write over an input.
func (c *cli) outputs(sources []source) ([]string, error) {
	if c.output == "" || c.output == "-" {
		return nil, nil
	}
	info, err := os.Stat(c.output)
	isFolder := err == nil && info.IsDir()
	if len(sources) == 1 && !isFolder && !os.IsPathSeparator(c.output[len(c.output)-1]) {
		return []string{c.output}, protect(sources, c.output)
	}
	if err == nil && !isFolder {
		return nil, fmt.Errorf("with several inputs -o names a folder, but %s is a file", c.output)
	}
	paths, owners := make([]string, len(sources)), make(map[string]string, len(sources))
	for i, s := range sources {
		if s.isStdin() {
			return nil, fmt.Errorf("standard input has no name to give its result in the folder %s", c.output)
		}
		paths[i] = filepath.Join(c.output, s.resultName())
		key := strings.ToLower(paths[i]) // some file systems ignore case, as OCaml's module names partly do
		if owner, taken := owners[key]; taken {
			return nil, fmt.Errorf("the results of %s and %s would both be written to %s", owner, s.path, paths[i])
		}
		owners[key] = s.path
	}
	if err := protect(sources, paths...); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.output, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", c.output, rootCause(err))
	}
	return paths, nil
}

// protect fails if one of the outputs is one of the sources, under any name.
func protect(sources []source, outputs ...string) error {
	type stamp struct{ size, time int64 } // narrows the search, so that it is not quadratic
	type file struct {
		path string
		info fs.FileInfo
	}
	existing := map[stamp][]file{}
	for _, path := range outputs {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			key := stamp{info.Size(), info.ModTime().UnixNano()}
			existing[key] = append(existing[key], file{path, info})
		}
	}
	var inputs []string
	for _, s := range sources {
		inputs = append(append(inputs, s.path), s.more...)
	}
	for i := 0; i < len(inputs) && len(existing) > 0; i++ {
		info, err := os.Stat(inputs[i])
		if err != nil || inputs[i] == StandardInput {
			continue
		}
		for _, output := range existing[stamp{info.Size(), info.ModTime().UnixNano()}] {
			if os.SameFile(info, output.info) {
				return fmt.Errorf("the output %s would overwrite the input %s", output.path, inputs[i])
			}
		}
	}
	return nil
}

// writeFile replaces the file at path whole or not at all, even if a signal comes.
func (c *cli) writeFile(ctx context.Context, path string, perm fs.FileMode, write func(io.Writer) error) error {
	return atomicfile.WriteGuarded(path, perm, write, func(work func() error) error {
		return c.guard.Do(ctx, func(context.Context) error { return work() })
	})
}
