package main

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestRowJudgesTarget(t *testing.T) {
	fast, slow := figures{cpu: time.Millisecond}, figures{cpu: 4 * time.Millisecond}
	small, large := figures{bytes: 100}, figures{bytes: 200}
	for _, c := range []struct {
		target      target
		graft, peer figures
		want        string
	}{
		{target{speedUp: 3}, fast, slow, "| 4.00× as fast | ≥ 3× | met |"},
		{target{speedUp: 5}, fast, slow, "| 4.00× as fast | ≥ 5× | **missed** |"},
		{target{size: 1}, small, large, "| 0.50× the size | ≤ 1× | met |"},
		{target{size: 1.25}, large, small, "| 2.00× the size | ≤ 1.25× | **missed** |"},
		{target{}, slow, fast, "| 0.25× as fast | none |  |"},
	} {
		if got := (benchmark{target: c.target}).row(c.graft, c.peer); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want it to end in %q", got, c.want)
		}
	}
}

func TestChoose(t *testing.T) {
	list := []benchmark{{name: "small"}, {name: "large"}}
	g := group{name: "parse", headlines: []string{"large"}}
	if got, err := g.choose(list, nil); err != nil || len(got) != 1 || got[0].name != "large" {
		t.Errorf("by default: got %v, %v", got, err)
	}
	if got, err := g.choose(list, regexp.MustCompile("parse/s")); err != nil || len(got) != 1 || got[0].name != "small" {
		t.Errorf("with a pattern: got %v, %v", got, err)
	}
	if _, err := g.choose(list[:1], nil); err == nil {
		t.Error("a headline that names no benchmark was accepted")
	}
}
