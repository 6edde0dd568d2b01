package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/batch"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/atomicfile"
	"github.com/graft/graft/internal/spell"
	"github.com/graft/graft/mapper"
)

// maxInput is the size of the largest file that graft reads.
const maxInput = ast.MaxOffset

// A source is an input as the command line names it.
type source struct {
	path string
	kind Kind

	guest  *mapper.Pass // whose language it is in; nil for OCaml
	more   []string     // the other files of a guest's program
	result string       // its result's name in a folder, if that is not the usual one
}

func (s source) isStdin() bool { return s.path == StandardInput }

// A job is the work on one input. Its streams keep what it prints in the order of
// the inputs, however many jobs run at once.
type job struct {
	index int
	Input
	stdout, stderr io.Writer

	watch  func(history.Stage) // is told of each pass, unless it is nil
	stages []history.Stage     // if the pipeline remembers them
}

// forEach reads each source and calls work on it, several at once. It reports the
// errors of all the files, in order.
func (c *cli) forEach(ctx context.Context, sources []source, work func(context.Context, *job) error) error {
	failures := make([]exitCode, len(sources))
	err := c.runBatch(ctx, len(sources), func(ctx context.Context, i int, stdout, stderr io.Writer) {
		j := &job{index: i, stdout: stdout, stderr: stderr}
		var err error
		if j.Input, err = c.read(sources[i]); err == nil {
			err = work(ctx, j)
		}
		if err == nil {
			return
		}
		if failures[i] = j.failure(err); ctx.Err() == nil && !errors.Is(err, syscall.EPIPE) {
			report.StyleOf(c.stderr).Write(stderr, err, j.text)
		}
	})
	if status := cmp.Or(failures...); status != 0 && err == nil {
		return status
	}
	return err
}

func (c *cli) read(s source) (Input, error) {
	in, f := Input{Name: s.path, Kind: s.kind, Version: c.version, Guest: s.guest}, c.stdin
	var err error
	if !s.isStdin() {
		if f, err = os.Open(s.path); err != nil {
			return in, c.cannotRead(s.path, err)
		}
		defer func() { _ = f.Close() }()
	}
	if in.Data, err = readAll(f); err != nil {
		return in, c.cannotRead(s.path, err)
	}
	in.More, err = c.readMore(s)
	return in, err
}

// readAll reads f to its end, unless it is longer than maxInput.
func readAll(f *os.File) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= maxInput {
		batch.Expect(info.Size())
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := data.ReadFrom(io.LimitReader(f, maxInput+1)); data.Len() <= maxInput {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("it is longer than graft's limit of %d bytes", maxInput)
}

func (c *cli) cannotRead(path string, cause error) error {
	err := fmt.Errorf("cannot read %s: %w", path, rootCause(cause))
	if errors.Is(cause, fs.ErrNotExist) {
		var names []string
		for _, cmd := range c.commands()[1:] {
			if cmd.name == path {
				return fmt.Errorf("%w\nThe command goes before the flags: graft %s %s", err, cmd.name, cmd.operands)
			}
			names = append(names, cmd.name)
		}
		if near := spell.Nearest(path, names); near != "" {
			return fmt.Errorf("%w\nDid you mean the command 'graft %s'?", err, near)
		}
	}
	return err
}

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
