package blob_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/blob"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", blob.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
