// Command graft rewrites OCaml programs through a chain of passes, and prints or
// compiles the result. Run "graft help" for its flags.
package main

import (
	"github.com/graft/graft/driver"
	"github.com/graft/graft/passes"
)

func main() { driver.Main(passes.All()...) }
