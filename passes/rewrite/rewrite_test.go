package rewrite_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/rewrite"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", rewrite.Pass) }
