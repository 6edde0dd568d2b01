package stablewitness_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/jane/stablewitness"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", stablewitness.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
