package chain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/process"
)

// JSONFilter returns the step that has the shell run command, which reads the tree
// as JSON from its standard input and writes one to its standard output. The
// timeout is as for [Executable].
func JSONFilter(timeout time.Duration, command string) Step {
	return &filter{runner{name: command, timeout: timeout}}
}

// A filter is an external step that speaks JSON.
type filter struct{ runner }

func (f *filter) Rewrite(ctx context.Context, u *Unit) (*ast.File, error) {
	input, err := codec.EncodeJSON(u.Tree)
	if err != nil {
		return nil, err
	}
	// Files rather than pipes: the command need not read all of its input, and a
	// process that it leaves behind cannot keep graft waiting.
	output, err := f.exchange(ctx, input, startsObject, func(ctx context.Context, in, out string) error {
		stdin, err := os.Open(in)
		if err != nil {
			return fmt.Errorf("could not be given its input: %w", err)
		}
		defer func() { _ = stdin.Close() }()
		stdout, err := os.OpenFile(out, os.O_WRONLY, 0)
		if err != nil {
			return fmt.Errorf("could not be given its output: %w", err)
		}
		defer func() { _ = stdout.Close() }()
		cmd := process.Shell(f.name)
		cmd.Stdin, cmd.Stdout = stdin, stdout
		return cmd.Run(ctx, u.log())
	})
	switch {
	case err != nil:
		return nil, err
	case bytes.Equal(output, input):
		return u.Tree, nil
	case len(bytes.TrimSpace(output)) == 0:
		return nil, wroteNothing(f, "It must read a tree as JSON from its standard input, "+
			"and write one to its standard output.")
	}
	tree, err := codec.DecodeJSON(output)
	if err != nil {
		return nil, fmt.Errorf("wrote %w", err)
	}
	tree.Name = u.Tree.Name
	u.Session.Host().Mode().Foreign = true
	return tree, nil
}

// startsObject reports whether a text with this start may be a JSON object.
func startsObject(start []byte) bool {
	start = bytes.TrimSpace(bytes.TrimPrefix(start, []byte("\uFEFF")))
	return len(start) == 0 || start[0] == '{'
}
