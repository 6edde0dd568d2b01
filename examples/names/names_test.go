package names_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/names"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", names.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
