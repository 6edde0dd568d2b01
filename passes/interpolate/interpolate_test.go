package interpolate_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/interpolate"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", interpolate.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
