package microc_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/lang/microc"
)

func Example() {
	passtest.Show(`{%%microc|void main() { print y; }|}`, microc.Pass)
	// Output:
	// File "example.ml", line 1, characters 30-31:
	// 1 | {%%microc|void main() { print y; }|}
	//                                   ^
	// Error: There is no variable y.
	//        Reported by pass microc.
}
