package stringconv_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/stringconv"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", stringconv.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBehaviour(t *testing.T) {
	pair := peer.Pair{
		Passes:    []*mapper.Pass{stringconv.Pass},
		Libraries: []string{"base"},
	}
	pair.Golden(t, "testdata/run/*.txtar")
}
