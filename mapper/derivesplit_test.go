package mapper

import (
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/parse"
)

func TestSplitBlock(t *testing.T) {
	full := "let " + strings.Repeat("x, ", fullBlock-1) + "x = f () "
	for source, want := range map[string][]int{
		"let a = 1 let b = 2":                 {2},
		full:                                  {1},
		full + "let a = 1 " + full + full:     {1, 2, 1},
		full + "open M " + full + "let a = 1": {1, 3},
	} {
		items, err := parse.Items("input.ml", source, parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for _, block := range splitBlock(items) {
			got = append(got, len(block))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got blocks of %v items, want %v", source, got, want)
		}
	}
}
