package chain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
)

// Executable returns the step that runs "path args… IN OUT", with no shell. The
// program reads a binary tree from the file IN and writes one to OUT. After
// timeout, unless that is zero, it is ended with all the processes that it started.
//
// If the program does not take trees of the unit's version of OCaml, the step finds
// the newest version that it does take.
func Executable(timeout time.Duration, path string, args ...string) Step {
	return NamedExecutable(path, timeout, process.Command{Path: path, Args: args})
}

// NamedExecutable is [Executable] for a program that messages call by another name than its path.
func NamedExecutable(name string, timeout time.Duration, program process.Command) Step {
	words := slices.Concat([]string{program.Path}, program.Args)
	e := &external{runner: runner{name: name, timeout: timeout}, words: words}
	e.command = func(in, out string) process.Command {
		command := program
		command.Args = slices.Concat(program.Args, []string{in, out})
		return command
	}
	return e
}

// Shell is like [Executable], but has the shell run "command 'IN' 'OUT'", as
// ocamlc -ppx does.
func Shell(timeout time.Duration, command string) Step {
	e := &external{runner: runner{name: command, timeout: timeout}, words: shellWords(command)}
	e.command = func(in, out string) process.Command { return process.Shell(command, in, out) }
	return e
}

// shellWords returns the words of a command, as far as they can be told without a shell.
func shellWords(command string) []string {
	words, err := shellquote.Split(command)
	if err != nil {
		return strings.Fields(command)
	}
	return words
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
	cargo   *codec.Cargo // what that version cannot express
}

func (e *external) Rewrite(ctx context.Context, u *Unit) (*ast.File, error) {
	output, err := e.negotiate(ctx, u)
	switch {
	case err != nil:
		return nil, err
	case bytes.Equal(output, u.wire.data):
		return u.Tree, nil
	case len(output) == 0:
		return nil, wroteNothing(e, "Its last two arguments are files: "+
			"it must read a binary tree from the first, and write one to the second.")
	}
	cargo := u.wire.cargo
	u.wire = wireTree{}
	written, version, err := cargo.Decode(output)
	if lost, ok := errors.AsType[*ast.Diagnostic](err); ok {
		// A rewriter that gives up answers with its error alone, which is the thing to show.
		if errs := newErrors(u.Tree, output); len(errs) > 0 {
			return host.EmbedErrors(u.Tree, errs), nil
		}
		return nil, lost
	}
	if err != nil {
		return nil, fmt.Errorf("wrote %w", err)
	}
	warnings := len(u.Session.Warnings)
	tree := u.Session.Host().Detach(written)
	// Bytes with warnings in them are not for the next pass, which would hand those back.
	if tree != written && tree.Name == u.Tree.Name && len(u.Session.Warnings) == warnings {
		u.wire = wireTree{output, version, cargo}
	}
	tree.Name = u.Tree.Name // as in ocamlc, a pass cannot rename its file
	return tree, nil
}

// newErrors returns the error nodes in a pass's output that were not in its input.
func newErrors(input *ast.File, output []byte) ast.Diagnostics {
	tree, _, err := codec.Decode(output)
	if err != nil {
		return nil
	}
	old := map[string]bool{}
	for _, d := range mapper.Errors(input) {
		old[d.Error()] = true
	}
	return slices.DeleteFunc(mapper.Errors(tree), func(d *ast.Diagnostic) bool { return old[d.Error()] })
}

// offer runs the pass on u's tree as OCaml v has it, which it leaves in u.wire.
func (e *external) offer(ctx context.Context, u *Unit, v ast.Version, log io.Writer) ([]byte, error) {
	if u.wire.version != v {
		data, cargo, err := codec.Carry(u.Session.Host().Attach(u.Tree, v), v)
		if err != nil {
			return nil, err
		}
		u.wire = wireTree{data, v, cargo}
	}
	return e.exchange(ctx, u.wire.data, codec.IsBinary, func(ctx context.Context, in, out string) error {
		return e.command(in, out).Run(ctx, log)
	})
}

func wroteNothing(step Step, protocol string) error {
	return ast.Errorf(ast.Loc{}, "Pass %s wrote nothing.", step.Name()).Notef(ast.Loc{}, "%s", protocol)
}
