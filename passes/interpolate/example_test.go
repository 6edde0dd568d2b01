package interpolate_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/interpolate"
)

func Example() {
	passtest.Show(`let s = [%string "%{name} is %{age#Int}"]`, interpolate.Pass)
	// Output:
	// let s = Stdlib.String.concat "" [name; " is "; Int.to_string age]
}
