package stable_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/jane/stable"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", stable.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
