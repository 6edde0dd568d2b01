package inlinetest_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/inlinetest"
)

func Example() {
	passtest.Show(`let double x = 2 * x
let%test "double" = double 2 = 4`, inlinetest.Pass)
	// Output:
	// let[@ocaml.warning "-32"] double x = 2 * x
}
