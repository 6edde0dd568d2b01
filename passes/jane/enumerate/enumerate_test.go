package enumerate_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/jane/enumerate"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", enumerate.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
