package quickcheck_test

import (
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane/quickcheck"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", quickcheck.Pass) }

func TestTemplates(t *testing.T) { passtest.CheckTemplates(t, ".") }

// Debian has no Base_quickcheck, so the program runs on a model of it. The expected output
// is what ppx_quickcheck v0.17 gives on that model.
func TestBehaviour(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile("testdata/run/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	expanded := peer.Pair{Passes: []*mapper.Pass{quickcheck.Pass}}.Expand(t, read("forms.ml"))
	got := peer.Pair{Libraries: []string{"base"}}.Run(t, read("model.ml")+expanded)
	if want := read("forms.expected"); got != want {
		t.Error(udiff.Unified("want", "got", want, got))
	}
}
