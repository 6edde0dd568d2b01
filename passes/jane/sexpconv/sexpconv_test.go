package sexpconv_test

import (
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/sexpconv"
)

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", sexpconv.Pass) }

var pair = peer.Pair{
	Passes:    []*mapper.Pass{sexpconv.Pass},
	Originals: []string{"ppx_sexp_conv", "ppx_compare"},
	Libraries: []string{"sexplib0", "base", "parsexp"},
}

func TestBehaviour(t *testing.T) { pair.Golden(t, "testdata/behaviour/*.txtar") }
