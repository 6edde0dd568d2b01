package variantsconv_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/variantsconv"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", variantsconv.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBehaviour(t *testing.T) {
	pair := peer.Pair{
		Passes:    []*mapper.Pass{variantsconv.Pass},
		Originals: []string{"ppx_variants_conv"},
		Libraries: []string{"variantslib"},
	}
	pair.Golden(t, "testdata/run/*.txtar")
}
