//go:build unix

package process

import (
	"os"
	"syscall"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/unix"
)

const shell = "/bin/sh"

// Shell returns the command that has the shell run line with these arguments after it.
func Shell(line string, args ...string) Command {
	return Command{Path: shell, Args: []string{"-c", line + " " + shellquote.Join(args...)}}
}

func (Command) attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Adopt takes charge of the [Standby] with this process ID, given the descriptors of its pipes.
// Call it before starting any other process, which would inherit those.
func Adopt(pid, request, messages int) (*Standby, error) {
	if err := syscall.SetNonblock(messages, true); err != nil { // so that closing it ends a read
		return nil, err
	}
	syscall.CloseOnExec(request)
	syscall.CloseOnExec(messages)
	if err := syscall.Setpgid(pid, pid); err != nil {
		return nil, err
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return nil, err
	}
	return &Standby{
		process:  process,
		request:  os.NewFile(uintptr(request), "request"),
		messages: os.NewFile(uintptr(messages), "messages"),
	}, nil
}

// terminateGroup asks the processes that leader leads to end. It fails if there are none.
func terminateGroup(leader *os.Process) error {
	if syscall.Kill(-leader.Pid, syscall.SIGTERM) != nil {
		return os.ErrProcessDone
	}
	return nil
}

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// sentByTerminal reports whether sig probably came from the keyboard, in which
// case every process in graft's group has had it.
func sentByTerminal(sig os.Signal) bool {
	if sig != syscall.SIGINT && sig != syscall.SIGQUIT {
		return false
	}
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer func() { _ = tty.Close() }()
	foreground, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	ours, _ := unix.Getpgid(0)
	return err == nil && foreground == ours
}

// fatalSignals lists the signals that end a program by default, but that Go's runtime
// ignores, or answers with a dump of its goroutines.
func fatalSignals() []syscall.Signal {
	return []syscall.Signal{
		unix.SIGQUIT, unix.SIGABRT, unix.SIGSYS, unix.SIGTRAP, unix.SIGUSR1, unix.SIGUSR2,
		unix.SIGALRM, unix.SIGVTALRM, unix.SIGPROF, unix.SIGXCPU, unix.SIGXFSZ,
	}
}
