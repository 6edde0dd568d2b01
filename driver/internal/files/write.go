package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/atomicfile"
	"github.com/graft/graft/internal/base/overwrite"
	"github.com/graft/graft/internal/base/userpath"
)

// A Writer names and writes the outputs of a command. None of them may replace what the run reads.
type Writer struct {
	Path    string // -o
	Reader  *Reader
	Guard   *process.Guard
	Depfile Depfile

	policy overwrite.Policy
}

// Paths returns the file that -o names for each source, or nil without -o. It
// refuses to give one name to two results, or to write over an input or a read-only file.
func (w *Writer) Paths(sources []Source) ([]string, error) {
	if w.Path == "" || w.Path == "-" {
		return nil, nil
	}
	info, err := os.Stat(w.Path)
	isFolder := err == nil && info.IsDir()
	if len(sources) == 1 && !isFolder && !os.IsPathSeparator(w.Path[len(w.Path)-1]) {
		return []string{w.Path}, w.Protect(sources, w.Path)
	}
	if err == nil && !isFolder {
		return nil, fmt.Errorf("with several inputs -o names a folder, but %s is a file", w.Path)
	}
	paths, owners := make([]string, len(sources)), make(map[string]string, len(sources))
	for i, s := range sources {
		if s.IsStdin() {
			return nil, fmt.Errorf("standard input has no name to give its result in the folder %s", w.Path)
		}
		paths[i] = userpath.Join(w.Path, s.resultName())
		key := strings.ToLower(paths[i]) // some file systems ignore case, as OCaml's module names partly do
		if owner, taken := owners[key]; taken {
			return nil, fmt.Errorf("the results of %s and %s would both be written to %s", owner, s.Path, paths[i])
		}
		owners[key] = s.Path
	}
	if err := w.Protect(sources, paths...); err != nil {
		return nil, err
	}
	w.Depfile.outputs = paths
	if err := os.MkdirAll(w.Path, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", w.Path, RootCause(err))
	}
	return paths, nil
}

// WriteFile replaces the file at path whole or not at all, even if a signal comes. It
// refuses to replace what the run's policy protects.
func (w *Writer) WriteFile(ctx context.Context, path string, perm fs.FileMode, write func(io.Writer) error) error {
	write, err := w.policy.Approve(path, write)
	if err != nil {
		return err
	}
	err = atomicfile.WriteGuarded(path, perm, write, func(work func() error) error {
		return w.Guard.Do(ctx, func(context.Context) error { return work() })
	})
	if err == nil {
		w.policy.Written(path)
	}
	return err
}

// WriteResults has process make a tree of each source, and writes that to its output in a form of -emit.
// A pass over one source may read the file that the result of another would replace, so
// such results are held back until all the passes have run.
func (w *Writer) WriteResults(ctx context.Context, sources []Source, outputs []string, form string,
	process func(context.Context, *Job) (*chain.Unit, error)) error {
	held := make([]*bytes.Buffer, len(sources))
	failure := w.Reader.ForEach(ctx, sources, func(ctx context.Context, j *Job) error {
		u, err := process(ctx, j)
		if err != nil {
			return err
		}
		write := func(out io.Writer) error { return WriteTree(out, u.Tree, form, u.Session.Version) }
		if len(sources) == 1 || !Exists(outputs[j.Index]) {
			return w.WriteFile(ctx, outputs[j.Index], 0o666, write)
		}
		result := new(bytes.Buffer)
		if err := write(result); err != nil {
			return err
		}
		held[j.Index] = result
		return nil
	})
	if _, finished := errors.AsType[exit.Code](failure); failure != nil && !finished {
		return failure
	}
	if err := w.writeHeld(ctx, held, outputs); failure == nil {
		return err
	}
	return failure
}

// writeHeld writes the results that are not nil, several at once, and reports the errors in order.
func (w *Writer) writeHeld(ctx context.Context, results []*bytes.Buffer, outputs []string) (failure error) {
	errs := make([]error, len(results))
	var writers errgroup.Group
	writers.SetLimit(w.Reader.Jobs)
	for i, result := range results {
		if result != nil {
			writers.Go(func() error {
				errs[i] = w.WriteFile(ctx, outputs[i], 0o666, atomicfile.Bytes(result.Bytes()))
				return nil
			})
		}
	}
	_ = writers.Wait() // each has left its error in errs
	for _, err := range errs {
		if err != nil {
			report.StyleOf(w.Reader.Stderr).Write(w.Reader.Stderr, err, chain.Text(chain.Input{}))
			failure = exit.Reported
		}
	}
	return failure
}
