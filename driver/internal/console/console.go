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
	pasted  int        // how many of those, from the start, are from a paste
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

// fill waits for more input, and adds it to what is unread.
func (c *Console) fill(ctx context.Context) error {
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
		return ErrInterrupted
	case got := <-c.pending:
		c.unread, c.pending = append(c.unread, got.data...), nil
		if len(got.data) == 0 {
			return got.err
		}
		return nil
	}
}

// take returns the next bytes: at most n, and none past a line end.
func (c *Console) take(ctx context.Context, n int) ([]byte, error) {
	for len(c.unread) == 0 {
		if err := c.fill(ctx); err != nil {
			return nil, err
		}
	}
	data := c.unread[:min(n, len(c.unread))]
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		data = data[:i+1]
	}
	c.unread, c.pasted = c.unread[len(data):], max(c.pasted-len(data), 0)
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
		return c.edit(ctx, prompt, limit)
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
