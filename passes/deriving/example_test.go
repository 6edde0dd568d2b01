package deriving_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/deriving"
)

func Example() {
	passtest.Show(`type colour = Red | Green [@@deriving enum]`, deriving.Pass)
	// Output:
	// type colour = Red | Green
	//
	// (**@inline*)
	// include struct
	//   [@@@ocaml.warning "-32-a"]
	//
	//   let min_colour : int = 0
	//   and max_colour : int = 1
	//
	//   and colour_to_enum : colour -> int = function
	//     | Red -> 0
	//     | Green -> 1
	//
	//   and colour_of_enum : int -> colour option = function
	//     | 0 -> Stdlib.Option.Some Red
	//     | 1 -> Stdlib.Option.Some Green
	//     | _ -> Stdlib.Option.None
	// end
	// [@@merlin.hide]
}
