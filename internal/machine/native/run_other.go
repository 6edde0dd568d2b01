//go:build !linux || !amd64

package native

import (
	"errors"

	"github.com/graft/graft/internal/machine/program"
)

// Supported reports whether this system can run the code.
const Supported = false

// Run fails, as the system is not supported.
func Run(*program.Program, program.Options) (status int, err error) {
	return 0, errors.New("native code runs only on linux/amd64")
}
