package getenv_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/getenv"
)

func Example() {
	passtest.Show(`let token = [%getenv "NO_SUCH_VARIABLE"]`, getenv.Pass)
	// Output:
	// File "example.ml", line 1, characters 12-40:
	// 1 | let token = [%getenv "NO_SUCH_VARIABLE"]
	//                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
	// Error: The environment variable NO_SUCH_VARIABLE is not set.
	//        Reported by pass getenv.
}
