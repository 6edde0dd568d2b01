package orelse_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/orelse"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", orelse.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }
