package main

import (
	"strings"
	"testing"
	"time"
)

func TestRowJudgesTarget(t *testing.T) {
	fast, slow := figures{wall: time.Millisecond}, figures{wall: 4 * time.Millisecond}
	small, large := figures{bytes: 100}, figures{bytes: 200}
	for _, c := range []struct {
		target      target
		graft, peer figures
		want        string
	}{
		{target{speedUp: 3}, fast, slow, "| 4.00× as fast | ≥ 3× | met |"},
		{target{speedUp: 5}, fast, slow, "| 4.00× as fast | ≥ 5× | **missed** |"},
		{target{speedUp: 3}, figures{wall: 9, cpu: 1}, figures{wall: 9, cpu: 4}, "| 4.00× as fast (CPU) | ≥ 3× | met |"},
		{target{size: 1}, small, large, "| 0.50× the size | ≤ 1× | met |"},
		{target{size: 1.25}, large, small, "| 2.00× the size | ≤ 1.25× | **missed** |"},
		{target{}, slow, fast, "| 0.25× as fast | none |  |"},
	} {
		if got := (benchmark{target: c.target}).row(c.graft, c.peer); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want it to end in %q", got, c.want)
		}
	}
}
