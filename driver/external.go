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
	"slices"
	"time"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/process"
)

// DefaultTimeout is how long the command line gives an external pass for one file.
const DefaultTimeout = 2 * time.Minute

// Executable returns the step that runs "path args… IN OUT", with no shell. The
// program reads a binary tree from the file IN and writes one to OUT. After
// timeout, unless that is zero, it is ended with all the processes that it started.
func Executable(timeout time.Duration, path string, args ...string) Step {
	return &external{name: path, timeout: timeout, command: func(in, out string) process.Command {
		return process.Command{Path: path, Args: slices.Concat(args, []string{in, out})}
	}}
}

// Shell is like [Executable], but has the shell run "command 'IN' 'OUT'", as
// ocamlc -ppx does.
func Shell(timeout time.Duration, command string) Step {
	return &external{name: command, timeout: timeout, command: func(in, out string) process.Command {
		return process.Shell(command, in, out)
	}}
}

// An external step speaks OCaml's -ppx protocol.
type external struct {
	name    string
	timeout time.Duration
	command func(in, out string) process.Command
	guard   *process.Guard // nil unless the command line made the step
}

func (e *external) Name() string { return e.name }

func (e *external) Rewrite(ctx context.Context, u *Unit) (*ast.File, error) {
	version := u.Session.Version.OrDefault()
	if u.wire == nil {
		var err error
		if u.wire, err = codec.Encode(u.Session.Attach(u.Tree, version), version); err != nil {
			return nil, err
		}
	}
	var output []byte
	err := e.guard.InTempDir(ctx, func(ctx context.Context, dir string) (err error) {
		output, err = e.exchange(ctx, dir, u.wire, cmp.Or(u.Log, io.Discard))
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case bytes.Equal(output, u.wire):
		return u.Tree, nil
	case len(output) == 0:
		return nil, ast.Errorf(ast.Loc{}, "Pass %s wrote nothing.", e.name).
			Notef(ast.Loc{}, "Its last two arguments are files: it must read a binary tree from the first, and write one to the second.")
	}
	u.wire = nil
	written, writtenVersion, err := codec.Decode(output)
	if err != nil {
		return nil, fmt.Errorf("wrote %w", err)
	}
	tree := u.Session.Detach(written)
	if tree != written && writtenVersion == version && tree.Name == u.Tree.Name {
		u.wire = output
	}
	tree.Name = u.Tree.Name // as in ocamlc, a pass cannot rename its file
	return tree, nil
}

// exchange runs the pass on input, with its two files in dir.
func (e *external) exchange(ctx context.Context, dir string, input []byte, log io.Writer) ([]byte, error) {
	in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	if err := errors.Join(os.WriteFile(in, input, 0o600), os.WriteFile(out, nil, 0o600)); err != nil {
		return nil, fmt.Errorf("could not be given its input: %w", err)
	}
	if e.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, e.timeout, fmt.Errorf("did not finish within %v, and was ended (see -pass-timeout)", e.timeout))
		defer cancel()
	}
	if err := e.command(in, out).Run(ctx, log); err != nil {
		return nil, err
	}
	switch info, err := os.Stat(out); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("replaced its output with something that is not a file")
	case err == nil && info.Size() > maxInput:
		return nil, fmt.Errorf("wrote %d bytes, and graft's limit is %d", info.Size(), maxInput)
	}
	output, err := os.ReadFile(out)
	if err != nil {
		return nil, fmt.Errorf("left an output that cannot be read: %w", err)
	}
	return output, nil
}
