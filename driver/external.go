package driver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/process"
)

// Executable returns the step that runs "path args… IN OUT", with no shell. The
// program reads a binary tree from the file IN and writes one to OUT. After
// timeout, unless that is zero, it is ended with all the processes that it started.
//
// If the program does not take trees of the unit's version of OCaml, the step finds
// the newest version that it does take.
func Executable(timeout time.Duration, path string, args ...string) Step {
	return executable(path, timeout, path, args)
}

func executable(name string, timeout time.Duration, path string, args []string) *external {
	e := &external{runner: runner{name: name, timeout: timeout}, words: slices.Concat([]string{path}, args)}
	e.command = func(in, out string) process.Command {
		return process.Command{Path: path, Args: slices.Concat(args, []string{in, out})}
	}
	return e
}

// Shell is like [Executable], but has the shell run "command 'IN' 'OUT'", as
// ocamlc -ppx does.
func Shell(timeout time.Duration, command string) Step {
	words, err := shellquote.Split(command)
	if err != nil {
		words = strings.Fields(command)
	}
	e := &external{runner: runner{name: command, timeout: timeout}, words: words}
	e.command = func(in, out string) process.Command { return process.Shell(command, in, out) }
	return e
}

// An external step speaks OCaml's -ppx protocol.
type external struct {
	runner
	command func(in, out string) process.Command
	words   []string // of the command

	versions  versionMemo
	remembers bool // keeps what versions holds for later runs, in the cache
}

// A wireTree is a tree with its ppx context, as external passes read and write it.
type wireTree struct {
	data    []byte
	version ast.Version
}

func (e *external) Rewrite(ctx context.Context, u *Unit) (*ast.File, error) {
	output, err := e.negotiate(ctx, u)
	switch {
	case err != nil:
		return nil, err
	case bytes.Equal(output, u.wire.data):
		return u.Tree, nil
	case len(output) == 0:
		return nil, wroteNothing(e, "Its last two arguments are files: it must read a binary tree from the first, and write one to the second.")
	}
	u.wire = wireTree{}
	written, version, err := codec.Decode(output)
	if err != nil {
		return nil, fmt.Errorf("wrote %w", err)
	}
	tree := u.Session.Detach(written)
	if tree != written && tree.Name == u.Tree.Name {
		u.wire = wireTree{output, version}
	}
	tree.Name = u.Tree.Name // as in ocamlc, a pass cannot rename its file
	return tree, nil
}

// offer runs the pass on u's tree as OCaml v has it, which it leaves in u.wire.
func (e *external) offer(ctx context.Context, u *Unit, v ast.Version, log io.Writer) ([]byte, error) {
	if u.wire.version != v {
		data, err := codec.Encode(u.Session.Attach(u.Tree, v), v)
		if err != nil {
			return nil, err
		}
		u.wire = wireTree{data, v}
	}
	return e.exchange(ctx, u.wire.data, func(ctx context.Context, in, out string) error {
		return e.command(in, out).Run(ctx, log)
	})
}

func wroteNothing(step Step, protocol string) error {
	return ast.Errorf(ast.Loc{}, "Pass %s wrote nothing.", step.Name()).Notef(ast.Loc{}, "%s", protocol)
}
