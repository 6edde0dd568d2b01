// Package process runs other programs so that nothing is left behind: no child,
// no grandchild and no temporary file, even if graft is interrupted.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	// grace is how long a process has between being asked to end and being killed.
	grace = 500 * time.Millisecond
	// maxMessages is how much of what a command prints is kept.
	maxMessages = 16 << 20
	// floodLimit is how much a command may print before it is ended.
	floodLimit = 1 << 30
)

// A Command is a program that works in the background.
type Command struct {
	Path string
	Args []string
	Dir  string   // empty for the current folder
	Env  []string // KEY=value settings to add

	Stdin  io.Reader // nil for none
	Stdout io.Writer // nil if it is for messages too

	// Standby, if there is one, takes the place of a new process in the first run. It gets only Args.
	Standby *Standby
}

// A child is a command that is running.
type child struct {
	leader   *os.Process // of its group
	messages *os.File
	wait     func() error // for the leader to exit, which it is made to when the run's context is done
}

// An ExitError tells how a command failed, as the rest of a sentence that starts
// with its name.
type ExitError struct{ *os.ProcessState }

func (e ExitError) Error() string {
	if sig := fatalSignal(e.ProcessState); sig != 0 {
		return fmt.Sprintf("was killed by signal %d (%v)", int(sig), sig)
	}
	return fmt.Sprintf("exited with status %d", e.ExitCode())
}

// fatalSignal returns the signal that ended a process, or zero.
func fatalSignal(state *os.ProcessState) syscall.Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return 0
}

// Run runs c in a process group of its own, and copies its messages
// to log. When c exits or ctx is done, the whole group is ended. The error is
// ctx's cause, an [ExitError], why c could not start, or that it printed without end.
func (c Command) Run(ctx context.Context, log io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	running, err := c.launch(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = running.messages.Close() }()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		copyMessages(log, running.messages, stop)
	}()
	err = running.wait()

	// The pipe stays open as long as a process that c left in the background lives.
	if terminateGroup(running.leader) == nil {
		await(drained, grace)
		killGroup(running.leader)
	}
	if !await(drained, grace) {
		_ = running.messages.Close() // a daemon has left the group
		<-drained
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// launch resumes c's standby, or else starts a new process.
func (c Command) launch(ctx context.Context) (*child, error) {
	if c.Standby.isWaiting() {
		return c.Standby.resume(ctx, c.Args), nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("could not be started: %w", err)
	}
	cmd, err := c.start(ctx, w)
	_ = w.Close()
	if err != nil {
		_ = r.Close()
		return nil, err
	}
	wait := func() error {
		err := cmd.Wait()
		if err != nil && cmd.ProcessState != nil {
			return ExitError{cmd.ProcessState}
		}
		return err
	}
	return &child{leader: cmd.Process, messages: r, wait: wait}, nil
}

func (c Command) start(ctx context.Context, output *os.File) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.SysProcAttr = c.attributes()
	cmd.Stdin = c.Stdin
	cmd.Stdout = output
	cmd.Stderr = output
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	if c.Env != nil {
		cmd.Env = append(cmd.Environ(), c.Env...)
	}
	cmd.Cancel = func() error { return terminateGroup(cmd.Process) }
	cmd.WaitDelay = grace
	err := cmd.Start()
	switch {
	case err == nil:
		return cmd, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, syscall.ENOEXEC) && c.Path != shell: // a script with no #! line, which shells run too
		c.Path, c.Args = shell, slices.Concat([]string{c.Path}, c.Args)
		return c.start(ctx, output)
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(c.Path); err == nil {
			return nil, errors.New("could not be started: " +
				"the interpreter on its #! line was not found (does that line end in CRLF?)")
		}
	}
	return nil, fmt.Errorf("could not be started: %w", err)
}

// copyMessages copies r to log, up to a limit, and ends the last line. It calls stop
// if r goes on for much longer.
func copyMessages(log io.Writer, r io.Reader, stop func(cause error)) {
	buf := make([]byte, 16<<10)
	last, total := byte('\n'), int64(0)
	for {
		n, err := r.Read(buf)
		if n > 0 && total < maxMessages {
			_, _ = log.Write(buf[:n])
			last = buf[n-1]
		}
		total += int64(n)
		if total > floodLimit {
			stop(fmt.Errorf("printed more than %d GB of messages, and was ended", floodLimit>>30))
		}
		if err != nil {
			break
		}
	}
	if last != '\n' {
		_, _ = io.WriteString(log, "\n")
	}
	if total > maxMessages {
		_, _ = fmt.Fprintf(log, "(Only the first %d MB of these messages are shown.)\n", maxMessages>>20)
	}
}

// await reports whether done is closed within the limit.
func await(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
