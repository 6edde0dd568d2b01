package process

import (
	"errors"
	"os"
	"strings"
	"syscall"
)

const shell = "cmd.exe"

// Shell returns the command that has the shell run line with these arguments after it.
func Shell(line string, args ...string) Command {
	// cmd.exe does not read the quoting that os/exec writes.
	for _, arg := range args {
		line += ` "` + arg + `"`
	}
	return Command{Path: shell, Args: []string{`/s /c "` + line + `"`}}
}

func (c Command) attributes() *syscall.SysProcAttr {
	if c.Path == shell {
		return &syscall.SysProcAttr{CmdLine: shell + " " + strings.Join(c.Args, " ")}
	}
	return nil
}

// Adopt fails: Windows has no fork, and so no [Standby].
func Adopt(_, _, _ int) (*Standby, error) { return nil, errors.ErrUnsupported }

// terminateGroup ends the leader alone: Windows cannot signal a group of processes.
func terminateGroup(leader *os.Process) error { return leader.Kill() }

func killGroup(*os.Process) {}

// sentByTerminal reports whether the console has sent sig to its other programs too.
func sentByTerminal(sig os.Signal) bool { return sig == os.Interrupt }

// fatalSignals lists the signals that Go's runtime keeps from ending a program.
func fatalSignals() []syscall.Signal { return nil }
