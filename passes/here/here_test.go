package here_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/here"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", here.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
