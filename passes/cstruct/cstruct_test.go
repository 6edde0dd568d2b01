package cstruct_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/cstruct"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", cstruct.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBesideTheOriginal(t *testing.T) {
	pair := peer.Pair{Passes: []*mapper.Pass{cstruct.Pass}, Originals: []string{"ppx_cstruct"}, Libraries: []string{"cstruct", "sexplib"}}
	pair.Golden(t, "testdata/peer/*.txtar")
}
