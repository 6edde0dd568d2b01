package binprot_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/binprot"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", binprot.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

var pair = peer.Pair{
	Passes:    []*mapper.Pass{binprot.Pass},
	Originals: []string{"ppx_bin_prot"},
	Libraries: []string{"bin_prot"},
}

func TestBehaviour(t *testing.T) { pair.Golden(t, "testdata/run/*.txtar") }
