package globalize_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/jane/globalize"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", globalize.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
