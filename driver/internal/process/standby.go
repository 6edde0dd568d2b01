package process

import (
	"context"
	"io"
	"os"
	"strings"
)

// A Standby is a program that has already started, and waits for its arguments. It saves one
// run of that program the cost of starting.
//
// It is graft's child, since it was forked by the process that then became graft. It reads its
// arguments from one pipe, each followed by a zero byte, up to the pipe's end, and prints into
// another. Given no arguments, it exits. So it does not outlive a graft that is killed.
type Standby struct {
	process           *os.Process // nil once it has been used
	request, messages *os.File
}

// isWaiting reports whether s, which may be nil, can still be used.
func (s *Standby) isWaiting() bool { return s != nil && s.process != nil }

// resume sends s its arguments.
func (s *Standby) resume(ctx context.Context, args []string) *child {
	leader := s.process
	s.process = nil
	wait := func() error {
		exited := make(chan struct{})
		defer close(exited)
		defer context.AfterFunc(ctx, func() {
			if terminateGroup(leader) == nil && !await(exited, grace) {
				killGroup(leader)
			}
		})()
		// This fails only if the process has died, and then its status says more.
		_, _ = io.WriteString(s.request, strings.Join(args, "\x00")+"\x00")
		_ = s.request.Close()
		state, err := leader.Wait()
		switch {
		case err != nil:
			return err
		case !state.Success():
			return ExitError{state}
		}
		return ctx.Err()
	}
	return &child{leader: leader, messages: s.messages, wait: wait}
}

// Dismiss ends s, which may be nil, unless it has been used.
func (s *Standby) Dismiss() {
	if !s.isWaiting() {
		return
	}
	_ = s.request.Close()
	_ = s.messages.Close()
	_ = s.process.Kill()
	_, _ = s.process.Wait()
	s.process = nil
}
