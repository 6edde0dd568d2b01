package compiler_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/testing/oracle"
)

var (
	suiteHeader = regexp.MustCompile(`(?s)\(\* TEST\b.*?\*\)`)
	// A test that counts allocations is a test of the optimizer.
	suiteCounting = regexp.MustCompile(`Gc\.(minor_words|allocated_bytes)`)
	// What a header says if its test is not one plain program, or checks what only OCaml's own runtime has.
	suiteSpecial = regexp.MustCompile(`modules|include |files|toplevel|expect|script|arguments|\bset |ocamlrunparam|compiler_|\bprogram *=|\breference *=|stdin|` +
		`-(pp|ppx|I|open|rectypes|nolabels|noassert|unsafe|nopervasives|for-pack|runtime-variant)\b|no-flat-float-array|arch32|windows|skip;|\bafl|tsan|frame_pointers`)
)

// suiteVerdict runs one of OCaml's tests in each mode.
func suiteVerdict(t *testing.T, s source, reference string) (verdict, detail string) {
	for _, m := range modes() {
		if m.options.NoOptimize && suiteCounting.MatchString(s.text) {
			continue
		}
		p, err := m.compile(s)
		if err != nil && strings.Contains(err.Error(), "does not cover") {
			return "not covered", err.Error()
		} else if err != nil {
			return "rejected", m.name + ": " + err.Error()
		}
		got := run(t, p, heap.Options{})
		// The reference holds both streams, in the order in which they were flushed.
		lines := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
		if got.Status != 0 && !strings.Contains(s.text, "exit_status") || got.Stdout+got.Stderr != reference &&
			(got.Stderr == "" || !slices.Equal(lines(got.Stdout+got.Stderr), lines(reference))) {
			return "wrong", m.name + ": " + got.Stdout[max(0, len(got.Stdout)-200):] + got.Stderr[:min(len(got.Stderr), 300)]
		}
	}
	return "right", ""
}

// The programs of OCaml's test suite that are one file give their reference output,
// or are refused as not covered.
func TestOCamlSuite(t *testing.T) {
	root := filepath.Join(oracle.Suite(t, "GRAFT_OCAML_REPO"), "testsuite", "tests")
	excused := map[string]bool{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/differences.txt")))) {
		name, _, _ := strings.Cut(line, ":")
		excused[name] = true
	}
	counts := map[string]int{}
	for _, path := range must(oracle.Sources(root)) {
		name, s := filepath.ToSlash(path[len(root)+1:]), readSource(path)
		reference, err := os.ReadFile(strings.TrimSuffix(path, ".ml") + ".reference")
		// A plain test that has no reference prints nothing.
		if header := suiteHeader.FindString(s.text); err != nil && header != "(* TEST *)" || header == "" || suiteSpecial.MatchString(header) || strings.Contains(s.text, "TEST_BELOW") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if excused[name] {
				counts["known to differ"]++
				return
			}
			verdict, detail := suiteVerdict(t, s, string(reference))
			counts[verdict]++
			if verdict == "wrong" || verdict == "rejected" {
				t.Errorf("%s: %q", verdict, detail)
			} else if verdict != "right" {
				t.Logf("%s: %q", verdict, detail)
			}
		})
	}
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%s: %d", verdict, counts[verdict])
	}
	if len(counts) == 0 {
		t.Error("no test was found")
	}
}
