package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// cleanupLimit is how long an interrupted process waits for its guarded work.
const cleanupLimit = 3 * time.Second

// A Guard holds back a fatal signal, such as Ctrl-C, until the work that has
// something to clean up has done so. The process then dies of that signal. Signals
// are handled only from the first such work on, which spares most runs the cost.
//
// The zero Guard is ready for use. A nil one leaves signals alone.
type Guard struct {
	// Spared is a signal that the caller handles itself. Set it before the first use.
	Spared os.Signal

	watching sync.Once
	working  sync.WaitGroup
	lasting  sync.Mutex // is held by work that a signal waits for without limit

	mu          sync.Mutex
	interrupted context.Context
	foreground  *os.Process // gets the signals in graft's stead
	servers     []*Server
}

// Do calls work with a context that a fatal signal cancels. After such a signal
// it does not return.
func (g *Guard) Do(ctx context.Context, work func(context.Context) error) error {
	if g == nil || ctx.Value(guarded{}) != nil {
		return work(ctx)
	}
	g.Watch()
	ctx, cancel := context.WithCancel(context.WithValue(ctx, guarded{}, true))
	defer cancel()
	defer context.AfterFunc(g.interrupted, cancel)()

	var err error
	if g.enter() {
		err = work(ctx)
		g.working.Done()
	}
	if g.interrupted.Err() != nil {
		select {} // the process is about to die, and has nothing more to say
	}
	return err
}

// Finish is like [Guard.Do] for work that must not be cut short, however long it takes.
func (g *Guard) Finish(ctx context.Context, work func() error) error {
	return g.Do(ctx, func(context.Context) error {
		g.lasting.Lock()
		defer g.lasting.Unlock()
		return work()
	})
}

// Watch starts handling signals now, rather than at the first guarded work.
func (g *Guard) Watch() { g.watching.Do(g.watch) }

// guarded is the key that marks the context of work inside a Guard.
type guarded struct{}

// enter counts one more piece of work, unless a signal has come.
func (g *Guard) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.interrupted.Err() != nil {
		return false
	}
	g.working.Add(1)
	return true
}

// InTempDir is like [Guard.Do], and gives work a folder that is removed afterwards.
func (g *Guard) InTempDir(ctx context.Context, work func(ctx context.Context, dir string) error) error {
	return g.Do(ctx, func(ctx context.Context) error {
		dir, err := os.MkdirTemp("", "graft-")
		if err != nil {
			return fmt.Errorf("could not get a temporary folder: %w", err)
		}
		defer func() { _ = os.RemoveAll(dir) }()
		return work(ctx, dir)
	})
}

func (g *Guard) watch() {
	var interrupt context.CancelFunc
	g.interrupted, interrupt = context.WithCancel(context.Background())
	signals := make(chan os.Signal, 4)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE} {
		if sig != g.Spared && !signal.Ignored(sig) { // as under nohup
			signal.Notify(signals, sig)
		}
	}
	go func() {
		for sig := range signals {
			// Once SIGPIPE is caught, a write to a closed pipe fails like any other.
			if sig != syscall.SIGPIPE && g.take(sig, interrupt) {
				cleaned := make(chan struct{})
				go func() { g.working.Wait(); close(cleaned) }()
				await(cleaned, cleanupLimit)
				g.lasting.Lock() // for good
				die(sig.(syscall.Signal))
			}
		}
	}()
}

// take interrupts the guarded work, unless sig is for the foreground program.
func (g *Guard) take(sig os.Signal, interrupt func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.foreground == nil:
		interrupt()
		return true
	case !sentByTerminal(sig):
		_ = g.foreground.Signal(sig)
	}
	return false
}

// die ends the process as sig would have, so that a shell's loop stops too.
func die(sig syscall.Signal) {
	signal.Reset(sig)
	// Go answers SIGQUIT with a dump of its goroutines.
	if self, err := os.FindProcess(os.Getpid()); err == nil && sig != syscall.SIGQUIT && self.Signal(sig) == nil {
		time.Sleep(grace)
	}
	os.Exit(128 + int(sig))
}

// Foreground runs the user's program on graft's own streams, and returns its exit
// status, or 128 plus the signal that killed it. Meanwhile, signals are the
// program's to handle. It must be called within [Guard.Do].
func (g *Guard) Foreground(path string, args []string, stdin, stdout, stderr *os.File) (int, error) {
	cmd := exec.Command(path, args...)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	g.mu.Lock()
	err := g.interrupted.Err()
	if err == nil {
		err = cmd.Start()
	}
	g.foreground = cmd.Process
	g.mu.Unlock()
	if err != nil {
		return 0, fmt.Errorf("cannot start the program: %w", err)
	}
	err = cmd.Wait()
	g.mu.Lock()
	g.foreground = nil
	g.mu.Unlock()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return 0, err
	}
	if sig := fatalSignal(cmd.ProcessState); sig != 0 {
		return 128 + int(sig), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
