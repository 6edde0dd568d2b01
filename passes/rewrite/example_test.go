package rewrite_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/rewrite"
)

func Example() {
	passtest.Show(`let empty queue = List.length queue.items = 0`, rewrite.Pass, "List.length $1 = 0", "$1 = []")
	// Output:
	// let empty queue = queue.items = []
}
