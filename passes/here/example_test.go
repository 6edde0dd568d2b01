package here_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/here"
)

func Example() {
	passtest.Show(`let place = [%here]`, here.Pass)
	// Output:
	// let place =
	//   { Stdlib.Lexing.pos_fname = "example.ml";
	//     pos_lnum = 1;
	//     pos_cnum = 12;
	//     pos_bol = 0 }
}
