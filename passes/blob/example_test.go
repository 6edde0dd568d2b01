package blob_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/blob"
)

func Example() {
	passtest.Show(`let text = [%blob "testdata/greeting.txt"]`, blob.Pass)
	// Output:
	// let text = "Hello!\n"
}
