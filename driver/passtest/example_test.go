package passtest_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/getenv"
)

// This is the whole test of a pass.
func Example() {
	_ = func(t *testing.T) { // func TestPass(t *testing.T)
		passtest.Run(t, "testdata/*.txtar", getenv.Pass)
		passtest.CheckTemplates(t, ".")
	}
}

func ExampleShow() {
	passtest.Show(`let home = [%getenv 1]`, getenv.Pass)
	// Output:
	// File "example.ml", line 1, characters 20-21:
	// 1 | let home = [%getenv 1]
	//                         ^
	// Error: 'getenv' takes a string literal, but was given an integer.
	//        Write getenv "…"
	//        Reported by pass getenv.
}
