package inlinetest_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/passes/inlinetest"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", inlinetest.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
