package driver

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

	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/atomicfile"
	"github.com/graft/graft/internal/base/userpath"
)

// outputs returns the file that -o names for each source, or nil without -o. It
// refuses to give one name to two results, or to write over an input or a read-only file.
func (c *cli) outputs(sources []source) ([]string, error) {
	if c.output == "" || c.output == "-" {
		return nil, nil
	}
	info, err := os.Stat(c.output)
	isFolder := err == nil && info.IsDir()
	if len(sources) == 1 && !isFolder && !os.IsPathSeparator(c.output[len(c.output)-1]) {
		return []string{c.output}, c.protect(sources, c.output)
	}
	if err == nil && !isFolder {
		return nil, fmt.Errorf("with several inputs -o names a folder, but %s is a file", c.output)
	}
	paths, owners := make([]string, len(sources)), make(map[string]string, len(sources))
	for i, s := range sources {
		if s.isStdin() {
			return nil, fmt.Errorf("standard input has no name to give its result in the folder %s", c.output)
		}
		paths[i] = userpath.Join(c.output, s.resultName())
		key := strings.ToLower(paths[i]) // some file systems ignore case, as OCaml's module names partly do
		if owner, taken := owners[key]; taken {
			return nil, fmt.Errorf("the results of %s and %s would both be written to %s", owner, s.path, paths[i])
		}
		owners[key] = s.path
	}
	if err := c.protect(sources, paths...); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.output, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", c.output, rootCause(err))
	}
	return paths, nil
}

// writeFile replaces the file at path whole or not at all, even if a signal comes. It
// refuses to replace what the run's policy protects.
func (c *cli) writeFile(ctx context.Context, path string, perm fs.FileMode, write func(io.Writer) error) error {
	write, err := c.policy.Approve(path, write)
	if err != nil {
		return err
	}
	return atomicfile.WriteGuarded(path, perm, write, func(work func() error) error {
		return c.guard.Do(ctx, func(context.Context) error { return work() })
	})
}

// writeResults sends each source through the pipeline, and writes its result to its output.
// A pass over one source may read the file that the result of another would replace, so
// such results are held back until all the passes have run.
func (c *cli) writeResults(ctx context.Context, p *pipeline, sources []source, outputs []string) error {
	held := make([]*bytes.Buffer, len(sources))
	failure := c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		u, err := p.process(ctx, j, j.stdout)
		if err != nil {
			return err
		}
		write := func(w io.Writer) error { return writeResult(w, u.Tree, c.emit, u.Session.Version) }
		if len(sources) == 1 || !exists(outputs[j.index]) {
			return c.writeFile(ctx, outputs[j.index], 0o666, write)
		}
		result := new(bytes.Buffer)
		if err := write(result); err != nil {
			return err
		}
		held[j.index] = result
		return nil
	})
	if _, finished := errors.AsType[exitCode](failure); failure != nil && !finished {
		return failure
	}
	if err := c.writeHeld(ctx, held, outputs); failure == nil {
		return err
	}
	return failure
}

// writeHeld writes the results that are not nil, several at once, and reports the errors in order.
func (c *cli) writeHeld(ctx context.Context, results []*bytes.Buffer, outputs []string) (failure error) {
	errs := make([]error, len(results))
	var writers errgroup.Group
	writers.SetLimit(c.jobs)
	for i, result := range results {
		if result != nil {
			writers.Go(func() error {
				errs[i] = c.writeFile(ctx, outputs[i], 0o666, atomicfile.Bytes(result.Bytes()))
				return nil
			})
		}
	}
	_ = writers.Wait() // each has left its error in errs
	for _, err := range errs {
		if err != nil {
			report.StyleOf(c.stderr).Write(c.stderr, err, Input{}.text)
			failure = errReported
		}
	}
	return failure
}
