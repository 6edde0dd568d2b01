package getenv_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/getenv"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", getenv.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
