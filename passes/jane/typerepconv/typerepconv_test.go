package typerepconv_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/typerepconv"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", typerepconv.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

var pair = peer.Pair{
	Passes:    []*mapper.Pass{typerepconv.Pass},
	Libraries: []string{"typerep"},
}

func TestBehaviour(t *testing.T) { pair.Golden(t, "testdata/run/*.txtar") }
