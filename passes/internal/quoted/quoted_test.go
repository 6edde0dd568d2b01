package quoted_test

import (
	"testing"

	"github.com/graft/graft/internal/testing/peer"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/jane"
)

// The text is seen where users see it, in labels and in errors. What is expected is what ppx_jane v0.17 prints.
func TestLabels(t *testing.T) {
	peer.Pair{
		Passes:    []*mapper.Pass{jane.Pass},
		Libraries: []string{"base", "sexplib0"},
	}.Golden(t, "testdata/*.txtar")
}
