package files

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
	"github.com/graft/graft/driver/internal/batch"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/memory"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/charset"
)

// A Job is the work on one input. Its streams keep what it prints in the order of
// the inputs, however many jobs run at once.
type Job struct {
	Index int
	chain.Input
	Stdout, Stderr io.Writer
	Text           report.Source // for the excerpts in messages

	// The pipeline fills these in.
	Parsed    *ast.File       // the tree before the chain
	Stages    []history.Stage // if it is asked to remember them
	Corrected []byte          // the source with new code for [@@deriving_inline …], if that is out of date
}

// ForEach reads each source and calls work on it, several at once. It reports the
// errors of all the files, in order.
func (r *Reader) ForEach(ctx context.Context, sources []Source, work func(context.Context, *Job) error) error {
	failures := make([]exit.Code, len(sources))
	err := r.runBatch(ctx, len(sources), func(ctx context.Context, i int, stdout, stderr io.Writer) {
		j := &Job{Index: i, Stdout: stdout, Stderr: stderr}
		var err error
		j.Input, err = r.Read(sources[i])
		j.Text = chain.Text(j.Input)
		if err == nil {
			err = work(ctx, j)
		}
		if err == nil {
			return
		}
		failures[i] = failure(j.Input, err)
		if ctx.Err() == nil && !errors.Is(err, syscall.EPIPE) {
			report.StyleOf(r.Stderr).Write(stderr, err, j.Text)
		}
	})
	if status := cmp.Or(failures...); status != 0 && err == nil {
		return status
	}
	return err
}

// failure returns the exit status for an error about in.
func failure(in chain.Input, err error) exit.Code {
	if in.Guest == nil || chain.Diagnostics(err) == nil {
		return exit.Reported
	}
	return cmp.Or(exit.Code(in.Guest.Language.ErrorStatus), exit.Reported)
}

// runBatch does n jobs, and shows their progress if standard error is a terminal.
func (r *Reader) runBatch(ctx context.Context, n int, job batch.Job) error {
	if n < 2 || !report.IsTerminal(r.Stderr) {
		return batch.Run(ctx, n, r.Jobs, r.Stdout, r.Stderr, job)
	}
	progress := report.StartProgress(r.Stderr, n)
	defer progress.Stop()
	counted := func(ctx context.Context, i int, stdout, stderr io.Writer) {
		job(ctx, i, stdout, stderr)
		progress.Advance()
	}
	return batch.Run(ctx, n, r.Jobs, progress.Around(r.Stdout), progress.Around(r.Stderr), counted)
}

// Read returns the contents of s.
func (r *Reader) Read(s Source) (chain.Input, error) {
	in, f := chain.Input{Name: s.Path, Kind: s.Kind, Version: r.Version, Guest: s.Guest}, r.Stdin
	var err error
	if !s.IsStdin() {
		f, err = os.Open(s.Path)
		if err != nil {
			return in, r.cannotRead(s.Path, err)
		}
		defer func() { _ = f.Close() }()
	}
	in.Data, err = readAll(f)
	if err != nil {
		return in, r.cannotRead(s.Path, err)
	}
	if s.Guest != nil { // so that excerpts and pages have the lines that its lexer counts
		in.Data = []byte(charset.ReplaceLoneReturns(string(in.Data)))
	}
	in.More, err = r.readMore(s)
	return in, err
}

// readMore reads the files that make one program together with the first of s.
func (r *Reader) readMore(s Source) (more []chain.Input, _ error) {
	for _, path := range s.more {
		in, err := r.Read(Source{Path: path, Guest: s.Guest})
		if err != nil {
			return nil, err
		}
		more = append(more, in)
	}
	return more, nil
}

// readAll reads f to its end, unless it is longer than chain.MaxInput.
func readAll(f *os.File) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= chain.MaxInput {
		memory.Expect(info.Size())
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := data.ReadFrom(io.LimitReader(f, chain.MaxInput+1)); data.Len() <= chain.MaxInput {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("it is longer than graft's limit of %d bytes", chain.MaxInput)
}

func (r *Reader) cannotRead(path string, cause error) error {
	err := fmt.Errorf("cannot read %s: %w", path, RootCause(cause))
	if errors.Is(cause, fs.ErrNotExist) {
		if hint := r.Hint(path); hint != "" {
			return fmt.Errorf("%w\n%s", err, hint)
		}
	}
	return err
}

// Exists reports whether there is a file or a folder at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// RootCause strips err of the operations and paths that the os package wraps it in.
func RootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
