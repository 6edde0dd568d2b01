package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// A Server is a command that stays in the background, and is talked to through pipes.
type Server struct {
	In, Out *os.File // its standard input and output

	stop     context.CancelFunc
	exited   chan struct{}
	err      error // of Command.Run, once exited is closed
	messages lockedBuffer
}

// Serve starts c. It runs until it exits, [Server.Close] or [Guard.CloseServers] is called,
// or a fatal signal comes.
func (g *Guard) Serve(c Command) (*Server, error) {
	stdin, in, inErr := os.Pipe()
	out, stdout, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		closeAll(stdin, in, out, stdout)
		return nil, fmt.Errorf("could not be started: %w", err)
	}
	c.Stdin, c.Stdout = stdin, stdout
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{In: in, Out: out, stop: stop, exited: make(chan struct{})}
	go func() {
		s.err = g.Do(ctx, func(ctx context.Context) error { return c.Run(ctx, &s.messages) })
		closeAll(stdin, stdout) // so that In and Out fail, and do not wait
		close(s.exited)
	}()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.servers = append(g.servers, s)
	return s, nil
}

// Wait returns what [Command.Run] would, once the command has exited.
func (s *Server) Wait() error {
	<-s.exited
	return s.err
}

// Kill ends the command and its group now.
func (s *Server) Kill() {
	s.stop()
	<-s.exited
	closeAll(s.In, s.Out)
}

// Close ends the command's input, and gives it a moment to exit before it is killed.
func (s *Server) Close() {
	closeAll(s.In)
	await(s.exited, grace)
	s.Kill()
}

// TakeMessages moves to log what the command has printed on standard error so far.
func (s *Server) TakeMessages(log io.Writer) {
	s.messages.mu.Lock()
	defer s.messages.mu.Unlock()
	_, _ = s.messages.text.WriteTo(log)
}

// CloseServers closes all that [Guard.Serve] has started, and writes their last messages to log.
func (g *Guard) CloseServers(log io.Writer) {
	g.mu.Lock()
	servers := g.servers
	g.servers = nil
	g.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range servers {
		closing.Go(s.Close)
	}
	closing.Wait()
	for _, s := range servers {
		s.TakeMessages(log)
	}
}

// closeAll closes files, which may be nil or closed already.
func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}
