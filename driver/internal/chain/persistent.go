package chain

// A JSON filter first runs as any other does, with one tree for its input. If its answer has
// "persistent": true, the later files go to processes that stay, a line each way for each file.
// A process serves one file at a time, so there are at most as many as files are worked on at
// once. After any fault it is ended, and the next file gets a new one.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/graft/graft/driver/internal/process"
)

// A pool has the processes of a persistent filter that wait for a file.
type pool struct {
	mu   sync.Mutex
	idle []*process.Server
}

// take returns nil if there is none.
func (p *pool) take() *process.Server {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return s
}

func (p *pool) put(s *process.Server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, s)
}

// errRetired says that a process has exited without a fault, and without an answer.
var errRetired = errors.New("exited without an answer")

// serve has a process answer input, and keeps that process if accept finds no fault in the answer.
func (f *filter) serve(ctx context.Context, input []byte, log io.Writer, accept func(output []byte) error) error {
	ctx, cancel := f.limitTime(ctx)
	defer cancel()
	s := f.pool.take()
	if s != nil {
		if err := f.serveBy(ctx, s, input, log, accept); !errors.Is(err, errRetired) {
			return err
		}
	}
	s, err := f.guard.Serve(process.Shell(f.name))
	if err != nil {
		return err
	}
	return f.serveBy(ctx, s, input, log, accept)
}

func (f *filter) serveBy(ctx context.Context, s *process.Server, input []byte, log io.Writer,
	accept func(output []byte) error) error {
	output, err := ask(ctx, s, input)
	if err == nil {
		err = accept(output)
	}
	if err != nil {
		s.Kill()
	}
	s.TakeMessages(log)
	if err == nil {
		f.pool.put(s)
	}
	return err
}

// ask writes a line to s, and returns the line that s answers with.
func ask(ctx context.Context, s *process.Server, input []byte) ([]byte, error) {
	stopWatching := context.AfterFunc(ctx, s.Kill)
	written := make(chan struct{})
	go func() {
		defer close(written)
		_, _ = s.In.Write(input) // if that fails, s has exited, which its output tells
	}()
	output, err := readAnswer(s.Out)
	if err == nil {
		<-written
	} else if errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		err = cmp.Or(s.Wait(), errRetired)
	}
	if !stopWatching() {
		return nil, fmt.Errorf("%w. A persistent pass must end each answer with a newline, and flush it",
			context.Cause(ctx))
	}
	return output, err
}

// readAnswer reads one line, after which nothing may follow.
func readAnswer(r io.Reader) (line []byte, _ error) {
	in := bufio.NewReaderSize(r, 64<<10)
	for {
		part, err := in.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case len(line) > MaxInput:
			return nil, errTooMuch()
		case len(line) > maxGarbage && !startsObject(line[:startSize]):
			return nil, errGarbage()
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, err
		case in.Buffered() > 0:
			return nil, errSeveralLines
		default:
			return line, nil
		}
	}
}

var errSeveralLines = errors.New("is persistent, and so must answer each file with one line, but wrote several")

// checkPersistent fails unless an answer could be told from the answers for other files.
func checkPersistent(output []byte, name, want string) error {
	switch {
	case bytes.Contains(bytes.TrimSpace(output), []byte("\n")):
		return errSeveralLines
	case name != want:
		return fmt.Errorf(`is persistent, and so must keep the file's "name", but answered %q with %q`, want, name)
	}
	return nil
}
