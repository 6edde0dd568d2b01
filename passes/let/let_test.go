package let_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/let"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", let.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
