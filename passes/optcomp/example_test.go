package optcomp_test

import (
	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/optcomp"
)

func Example() {
	passtest.Show(`[%%if ocaml_version >= (5, 0, 0)]
let domains = true
[%%else]
let domains = false
[%%endif]`, optcomp.Pass)
	// Output:
	// let domains = true
}
