package jack_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/lang/jack"
)

func Example() {
	passtest.Show(`{%%jack|class Main { function void main() { let x = 1; return; } }|}`, jack.Pass)
	// Output:
	// File "example.ml", line 1, characters 48-49:
	// 1 | {%%jack|class Main { function void main() { let x = 1; return; } }|}
	//                                                     ^
	// Error: There is no variable x.
	//        Reported by pass jack.
}
