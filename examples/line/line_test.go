package line_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/line"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", line.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
