package jane_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane"
	"github.com/graft/graft/passes/jane/moduletimer"
)

// The members that derive nothing are tested here, each case with the chain that it names.
func TestGolden(t *testing.T) {
	passtest.Run(t, "testdata/*.txtar", append(jane.Members(), jane.Pass, moduletimer.Pass)...)
}

func TestTemplates(t *testing.T) {
	for _, dir := range []string{
		"assert", "bench", "customprintf", "fixedliteral", "ignoreinstrumentation", "internal/sexps", "log",
		"moduletimer", "optional", "sexpmessage", "sexpvalue", "tydi",
	} {
		passtest.CheckTemplates(t, dir)
	}
}

func TestBehaviour(t *testing.T) {
	peer.Pair{
		Passes:    []*mapper.Pass{jane.Pass},
		Originals: []string{"ppx_custom_printf", "ppx_sexp_conv"},
		Libraries: []string{"base", "sexplib0", "variantslib"},
	}.Golden(t, "testdata/behaviour/*.txtar")
}

func TestEachPackageIsAMember(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	members := append(jane.Members(), moduletimer.Pass)
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == "internal" || entry.Name() == "testdata" {
			continue
		}
		isIt := func(p *mapper.Pass) bool { return strings.ReplaceAll(p.Name, "_", "") == entry.Name() }
		if !slices.ContainsFunc(members, isIt) {
			t.Errorf("%s is missing from Members", entry.Name())
		}
	}
}
