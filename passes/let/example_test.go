package let_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/let"
)

func Example() {
	passtest.Show(`let sum = let%bind x = a in let%map y = b in x + y`, let.Pass)
	// Output:
	// let sum = Let_syntax.bind a ~f:(fun x -> Let_syntax.map b ~f:(fun y -> x + y))
}
