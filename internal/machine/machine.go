// Package machine runs a compiled program on the back end that it was compiled for.
package machine

import (
	"errors"
	"fmt"
	"io"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/vm"
)

// Run runs p to its end, and returns its exit status. If trace is not nil, it gets each
// instruction of bytecode as it is run.
func Run(p *program.Program, options program.Options, trace io.Writer) (status int) {
	var err error
	if p.Native {
		status, err = native.Run(p, options)
	} else {
		status, err = vm.Run(p, options, trace)
	}
	if err == nil {
		return status
	}
	if errors.Is(err, heap.ErrOutOfMemory) && errors.Unwrap(err) == nil {
		err = errors.New("exception Out_of_memory")
	}
	fmt.Fprintln(options.Stderr, "Fatal error:", err)
	return 2
}
