package check_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/check"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", check.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
