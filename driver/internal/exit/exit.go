// Package exit turns the error of a command into a message and an exit status.
package exit

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/report"
)

// A Code is an error that needs no message: graft just exits with it.
type Code int

func (c Code) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// Reported says that the errors have been printed.
const Reported = Code(2)

// brokenPipe is what a shell says of a death by SIGPIPE.
const brokenPipe = Code(128 + 13)

// Status prints err, unless it is a [Code], and returns the status that it calls for.
func Status(stderr *os.File, err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, syscall.EPIPE) {
		err = brokenPipe
	}
	code, silent := errors.AsType[Code](err)
	if !silent {
		code = Reported
		report.StyleOf(stderr).Write(stderr, err, chain.Text(chain.Input{}))
	}
	return int(code)
}

// Usagef returns an error that points to the help of a command.
func Usagef(command, format string, args ...any) error {
	if command != "" {
		command = " " + command
	}
	return fmt.Errorf("%s\nRun 'graft help%s' for usage", fmt.Sprintf(format, args...), command)
}
