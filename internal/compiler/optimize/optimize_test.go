package optimize_test

import (
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/parse"
)

// A section named "N WORD" defines a function f, whose optimized code has WORD N times.
func TestCounts(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/counts.txtar")
	if err != nil || len(archive.Files) == 0 {
		t.Fatal("there is no case:", err)
	}
	for _, c := range archive.Files {
		file, err := parse.Implementation("case.ml", []byte(string(c.Data)+"let _ = Sys.opaque_identity f"), parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var dump strings.Builder
		options := compiler.Options{Lambda: &dump, Verify: true}
		if _, err := compiler.Compile([]compiler.Unit{{Name: "Case", Impl: file}}, options); err != nil {
			t.Fatal(err)
		}
		want, word, _ := strings.Cut(c.Name, " ")
		_, code, found := strings.Cut(dump.String(), "function f/")
		if got := strconv.Itoa(strings.Count(code, word)); !found || got != want {
			t.Errorf("%sgives %s %s times, want %s:\n%s", c.Data, word, got, want, code)
		}
	}
}
