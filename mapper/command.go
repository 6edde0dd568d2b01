package mapper

import (
	"io"

	"github.com/spf13/pflag"
)

// A Command is work that goes with a pass but takes no tree, such as a report on what
// an instrumented program did. A driver that links the pass runs it as "graft NAME".
type Command struct {
	Operands string // for the usage message, as in "[flags] FILE…"
	Summary  string

	// Setup declares the flags. Its result runs once they are parsed.
	Setup func(*pflag.FlagSet) func(operands []string, stdout, stderr io.Writer) error
}
