// Package console is the REPL's standard input, which it shares with the phrases that
// it runs. On a terminal it has a line editor with a history.
package console

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"golang.org/x/term"
)

// ErrInterrupted is the error of a line that Ctrl-C has abandoned.
var ErrInterrupted = errors.New("interrupted")

// A Console reads lines.
type Console struct {
	in, out *os.File
	history *history // nil unless lines are edited

	unread  []byte
	pending chan chunk // of a read that has not been waited for to its end
}

type chunk struct {
	data []byte
	err  error
}

// New returns a console. If it edits lines, it keeps them in the file historyPath,
// unless that is empty.
func New(in, out *os.File, historyPath string) *Console {
	c := &Console{in: in, out: out}
	if c.Interactive() && term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb" {
		c.history = loadHistory(historyPath)
	}
	return c
}

// Interactive reports whether somebody is typing the input.
func (c *Console) Interactive() bool { return term.IsTerminal(int(c.in.Fd())) }

// take returns the next bytes: at most n, and none past a line end.
func (c *Console) take(ctx context.Context, n int) ([]byte, error) {
	for len(c.unread) == 0 {
		if c.pending == nil {
			c.pending = make(chan chunk, 1)
			go func(result chan<- chunk) {
				data := make([]byte, 64<<10)
				n, err := c.in.Read(data)
				result <- chunk{data[:n], err}
			}(c.pending)
		}
		select {
		case <-ctx.Done():
			return nil, ErrInterrupted
		case got := <-c.pending:
			if c.unread, c.pending = got.data, nil; len(got.data) == 0 && got.err != nil {
				return nil, got.err
			}
		}
	}
	data := c.unread[:min(n, len(c.unread))]
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		data = data[:i+1]
	}
	c.unread = c.unread[len(data):]
	return data, nil
}

// Read serves a running phrase. It gives one line at most, so that the phrase's buffer
// does not swallow the phrases after it, and fails with EINTR once ctx is done.
func (c *Console) Read(ctx context.Context, p []byte) (int, error) {
	data, err := c.take(ctx, len(p))
	if errors.Is(err, ErrInterrupted) {
		err = syscall.EINTR
	}
	return copy(p, data), err
}

// ReadLine returns a line with its end, which the last may lack. It shows the prompt
// only if the console is interactive.
func (c *Console) ReadLine(ctx context.Context, prompt string, limit int) (string, error) {
	if c.history != nil {
		return c.edit(ctx, prompt)
	}
	if c.Interactive() {
		_, _ = c.out.WriteString(prompt) // the answer will meet the same error
	}
	var line []byte
	for !bytes.HasSuffix(line, []byte("\n")) && len(line) < limit {
		data, err := c.take(ctx, limit)
		if errors.Is(err, io.EOF) && len(line) > 0 {
			break
		} else if err != nil {
			return "", err
		}
		line = append(line, data...)
	}
	return string(line), nil
}

// edit reads a line with the terminal in raw mode.
func (c *Console) edit(ctx context.Context, prompt string) (string, error) {
	state, err := term.MakeRaw(int(c.in.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(c.in.Fd()), state) }()
	editor := term.NewTerminal(keyboard{c.out, func() ([]byte, error) { return c.take(ctx, 1) }}, prompt)
	editor.History = c.history
	if width, height, err := term.GetSize(int(c.out.Fd())); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // nothing is drawn yet
	}
	line, err := editor.ReadLine()
	return line + "\n", err
}

// A keyboard gives the editor one byte at a time, so that it takes none after its line.
type keyboard struct {
	io.Writer
	next func() ([]byte, error)
}

func (k keyboard) Read(p []byte) (int, error) {
	const ctrlC = "\x03"
	data, err := k.next()
	switch string(data) {
	case ctrlC:
		return 0, ErrInterrupted
	case "\t": // the editor would drop it, and join two pasted words
		data = []byte(" ")
	}
	return copy(p, data), err
}
