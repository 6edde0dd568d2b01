package coverage

import (
	"maps"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", Pass) }

func TestCountsAddUp(t *testing.T) {
	line := heading(`a "b".ml`, unknownDigest, []point{{1, 0}, {2, 4}})
	sums := tally{}
	if err := sums.add("counts", line+" 1 0\r\n\n"+line+" 2 0"); err != nil {
		t.Fatal(err)
	}
	if got := sums[version{`a "b".ml`, unknownDigest}]; !maps.Equal(got, map[point]int{{1, 0}: 3, {2, 4}: 0}) {
		t.Errorf("got %v", got)
	}
	for _, bad := range []string{" 1", " 1 2 3", " 1 -2", " 1 x"} {
		if err := sums.add("counts", "\n"+line+bad); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

// FuzzCounts checks that no counts break a report, whatever text they are laid over.
func FuzzCounts(f *testing.F) {
	f.Add(`"x.ml" - 1:0,1:2,1:99,7:0 1 0 2 0`, "aé<b>\r\n")
	f.Fuzz(func(t *testing.T, counts, text string) {
		sums := tally{}
		if sums.add("counts", counts) != nil {
			return
		}
		for v, points := range sums {
			sources := []*source{{Name: v.name, text: []byte(text), counts: points}}
			if strings.Contains(pageOf(sources), "<b>") || !strings.HasSuffix(lcovOf(sources), "end_of_record\n") || summaryOf(sources) == "" {
				t.Error("a report is malformed")
			}
		}
	})
}
