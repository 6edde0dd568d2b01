// Command custom-driver is all of graft, with two more passes linked in.
package main

import (
	"github.com/graft/graft/driver"
	"github.com/graft/graft/examples/names"
	"github.com/graft/graft/examples/orelse"
	"github.com/graft/graft/passes"
)

func main() { driver.Main(append(passes.All(), orelse.Pass, names.Pass)...) }
