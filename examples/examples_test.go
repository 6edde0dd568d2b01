package examples_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
	"github.com/graft/graft/examples/check"
	"github.com/graft/graft/examples/line"
	"github.com/graft/graft/passes"
)

func TestChains(t *testing.T) {
	passtest.Run(t, "testdata/*.txtar", append(passes.All(), check.Pass, line.Pass)...)
}

// The tutorials' Go code and test cases are excerpts of the examples, which the
// other tests compile and run.
func TestTutorialQuotesTheExamples(t *testing.T) {
	var all strings.Builder
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(read(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```(?:go|txtar)\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/writing-passes.md")+read(t, "../docs/languages.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the tutorial has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(all.String(), block[1]) {
			t.Errorf("no example has this code:\n%s", block[1])
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}
