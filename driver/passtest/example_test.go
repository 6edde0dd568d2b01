package passtest_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/getenv"
)

// This is the whole test of a pass.
func Example() {
	_ = func(t *testing.T) { // func TestPass(t *testing.T)
		passtest.Run(t, "testdata/*.txtar", getenv.Pass)
		passtest.CheckTemplates(t, ".")
	}
}
