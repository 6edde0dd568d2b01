package lwt_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/lwt"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", lwt.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBesideTheOriginal(t *testing.T) {
	pair := peer.Pair{Passes: []*mapper.Pass{lwt.Pass}, Originals: []string{"lwt_ppx"}, Libraries: []string{"lwt"}}
	pair.Golden(t, "testdata/peer/*.txtar")
}
