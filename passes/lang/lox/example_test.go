package lox_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/lang/lox"
)

func Example() {
	passtest.Show(`{%%lox|return 1;|}`, lox.Pass)
	// Output:
	// File "example.ml", line 1, characters 7-13:
	// 1 | {%%lox|return 1;|}
	//            ^^^^^^
	// Error: return can be used only in a function.
	//        Reported by pass lox.
}
