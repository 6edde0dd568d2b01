package simplify_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/simplify"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", simplify.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
