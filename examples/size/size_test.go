package size_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/size"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", size.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
