package fieldsconv_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/fieldsconv"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", fieldsconv.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestBehaviour(t *testing.T) {
	pair := peer.Pair{
		Passes:    []*mapper.Pass{fieldsconv.Pass},
		Originals: []string{"ppx_fields_conv"},
		Libraries: []string{"fieldslib"},
	}
	pair.Golden(t, "testdata/run/*.txtar")
}
