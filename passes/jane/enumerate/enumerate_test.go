package enumerate_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/enumerate"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", enumerate.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBehaviour(t *testing.T) {
	pair := peer.Pair{Passes: []*mapper.Pass{enumerate.Pass}, Libraries: []string{"base"}}
	pair.Golden(t, "testdata/run/*.txtar")
}
