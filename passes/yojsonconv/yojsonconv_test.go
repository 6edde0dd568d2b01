package yojsonconv_test

import (
	_ "embed"
	"os/exec"
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/yojsonconv"
)

//go:embed testdata/stubs.ml
var stubs string

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", yojsonconv.Pass) }

// Debian has no ppx_yojson_conv. The expected output is what that gives with the same stubs,
// which is checked again wherever it is installed.
func TestBehaviour(t *testing.T) {
	pair := peer.Pair{Passes: []*mapper.Pass{yojsonconv.Pass}, Libraries: []string{"yojson"}, Stubs: stubs}
	if exec.Command(oracle.NeedTool(t, "ocamlfind"), "query", "ppx_yojson_conv").Run() == nil {
		pair.Originals = []string{"ppx_yojson_conv", "ppx_compare"}
	}
	pair.Golden(t, "testdata/behaviour/*.txtar")
}
