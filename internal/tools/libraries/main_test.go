package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/passes"
)

func TestPackageIsUpToDate(t *testing.T) {
	files, err := generate("../../../opam", passes.Libraries())
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		got, err := os.ReadFile(path)
		if err != nil || string(got) != want {
			t.Errorf("%s is out of date (%v): run go generate ./passes", path, err)
		}
	}
}

func TestTable(t *testing.T) {
	libraries := passes.Libraries()
	var names []string
	for _, l := range libraries {
		if slices.Contains(names, nameOf(l)) {
			t.Errorf("%s is listed twice", nameOf(l))
		}
		names = append(names, nameOf(l))
	}
	for _, l := range libraries {
		for member := range strings.FieldsSeq(l.Members) {
			if !slices.Contains(names, member) {
				t.Errorf("%s stands for %s, which is no library", nameOf(l), member)
			}
		}
		if l.Pass == nil {
			continue
		}
		if _, err := l.Pass.Start(strings.Fields(l.Args)); err != nil {
			t.Errorf("%s does not take its arguments: %v", nameOf(l), err)
		}
	}
}
