package trace_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/trace"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", trace.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
