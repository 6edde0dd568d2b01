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
	"syscall"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/memory"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/charset"
	"github.com/graft/graft/internal/base/spell"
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
		j.Input, err = c.read(sources[i])
		if err == nil {
			err = work(ctx, j)
		}
		if err == nil {
			return
		}
		failures[i] = j.failure(err)
		if ctx.Err() == nil && !errors.Is(err, syscall.EPIPE) {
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
		f, err = os.Open(s.path)
		if err != nil {
			return in, c.cannotRead(s.path, err)
		}
		defer func() { _ = f.Close() }()
	}
	in.Data, err = readAll(f)
	if err != nil {
		return in, c.cannotRead(s.path, err)
	}
	if s.guest != nil { // so that excerpts and pages have the lines that its lexer counts
		in.Data = []byte(charset.ReplaceLoneReturns(string(in.Data)))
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
		memory.Expect(info.Size())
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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// rootCause strips err of the operations and paths that the os package wraps it in.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
