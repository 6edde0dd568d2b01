package chain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/mapper"
)

// JSONFilter returns the step that has the shell run command, which reads the tree
// as JSON from its standard input and writes one to its standard output. The
// timeout is as for [Executable].
func JSONFilter(timeout time.Duration, command string) Step {
	return &filter{runner: runner{name: command, timeout: timeout}}
}

// A filter is an external step that speaks JSON.
type filter struct {
	runner
	persistent atomic.Bool // it has said so, and the command line will end its processes
	pool       pool
}

func (f *filter) Rewrite(ctx context.Context, u *Unit) (tree *ast.File, _ error) {
	input, err := request(u)
	if err != nil {
		return nil, err
	}
	accept := func(output []byte) (err error) {
		tree, err = f.accept(u, input, output, true)
		return err
	}
	if f.persistent.Load() {
		err = f.serve(ctx, input, u.log(), accept)
		return tree, err
	}
	output, err := f.runOnce(ctx, input, u.log())
	if err != nil {
		return nil, err
	}
	return f.accept(u, input, output, false)
}

// request returns the tree of u as a line of JSON, with the cookies if there are any. Those
// hold no nodes, so a script that walks over all objects meets only the program's.
func request(u *Unit) ([]byte, error) {
	line, err := codec.EncodeJSON(u.Tree)
	if err != nil {
		return nil, err
	}
	cookies := map[string]any{}
	for name, value := range u.Session.Cookies {
		if !strings.HasPrefix(name, "graft.") {
			cookies[name] = cookieValue(value)
		}
	}
	if len(cookies) == 0 {
		return line, nil
	}
	text, err := json.Marshal(cookies)
	return fmt.Appendf(bytes.TrimSuffix(line, []byte("}\n")), ",\"cookies\":%s}\n", text), err
}

// cookieValue returns a string, an int or a bool as itself, and other expressions as their source.
func cookieValue(e ast.Expr) any {
	if text, ok := ast.StringValue(e); ok && utf8.ValidString(text) {
		return text
	}
	if number, ok := ast.IntValue(e); ok {
		return number
	}
	var truth bool
	if mapper.Match(e, "$1", &truth) {
		return truth
	}
	return map[string]string{"source": printer.String(e)}
}

// runOnce starts a process for one file, and returns its output.
func (f *filter) runOnce(ctx context.Context, input []byte, log io.Writer) ([]byte, error) {
	// Files rather than pipes: the command need not read all of its input, and a
	// process that it leaves behind cannot keep graft waiting.
	return f.exchange(ctx, input, startsObject, func(ctx context.Context, in, out string) error {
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
		return cmd.Run(ctx, log)
	})
}

// accept returns the tree in the filter's output, and acts on what else that says.
// Served tells that it came from a process which stays.
func (f *filter) accept(u *Unit, input, output []byte, served bool) (*ast.File, error) {
	switch {
	case bytes.Equal(output, input):
		return u.Tree, nil
	case len(bytes.TrimSpace(output)) == 0:
		return nil, wroteNothing(f, "It must read a tree as JSON from its standard input, "+
			"and write one to its standard output.")
	}
	session := u.Session.Host()
	quoter := session.Quoter(u.Tree)
	answer, err := codec.DecodeAnswer(output, quoter)
	if err != nil {
		return nil, fmt.Errorf("wrote %w", err)
	}
	if answer.Persistent || served {
		err = checkPersistent(output, answer.Tree.Name, u.Tree.Name)
	}
	if err != nil {
		return nil, err
	}
	if answer.Persistent && f.guard != nil {
		f.persistent.Store(true)
	}
	if u.Session.Cookies == nil {
		u.Session.Cookies = map[string]ast.Expr{}
	}
	maps.Copy(u.Session.Cookies, answer.Cookies)
	for _, path := range answer.Reads {
		session.MarkRead(path)
	}
	session.Mode().Foreign = true
	answer.Tree.Name = u.Tree.Name
	return quoter.Finish(answer.Tree), nil
}

// startsObject reports whether a text with this start may be a JSON object.
func startsObject(start []byte) bool {
	start = bytes.TrimSpace(bytes.TrimPrefix(start, []byte("\uFEFF")))
	return len(start) == 0 || start[0] == '{'
}
