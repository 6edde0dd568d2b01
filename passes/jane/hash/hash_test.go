package hash_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/hash"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", hash.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBehaviour(t *testing.T) {
	pair := peer.Pair{Passes: []*mapper.Pass{hash.Pass}, Originals: []string{"ppx_hash"}, Libraries: []string{"base"}}
	pair.Golden(t, "testdata/run/*.txtar")
}
