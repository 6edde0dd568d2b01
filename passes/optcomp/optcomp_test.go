package optcomp_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/optcomp"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", optcomp.Pass) }
