package compiler_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/testing/oracle"
)

var (
	suiteHeader = regexp.MustCompile(`(?s)\(\* TEST\b.*?\*\)`)
	// A test that counts allocations is a test of the optimizer.
	suiteCounting = regexp.MustCompile(`Gc\.(minor_words|allocated_bytes)`)
	// What a header says if its test is not one plain program, or checks what only OCaml's own runtime has.
	suiteSpecial = regexp.MustCompile(`modules|include |files|toplevel|expect|script|arguments|\bset |` +
		`ocamlrunparam|compiler_|\bprogram *=|\breference *=|stdin|` +
		`-(pp|ppx|I|open|rectypes|nolabels|noassert|unsafe|nopervasives|for-pack|runtime-variant)\b|` +
		`no-flat-float-array|arch32|windows|skip;|\bafl|tsan|frame_pointers`)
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
			excerpt := got.Stdout[max(0, len(got.Stdout)-200):] + got.Stderr[:min(len(got.Stderr), 300)]
			return "wrong", m.name + ": " + excerpt
		}
	}
	return "right", ""
}

// suiteCounts has how many programs get each verdict, in a checkout of OCaml at suiteVersion
// (commit ea88eb1a34).
var suiteCounts = map[string]int{"right": 176, "not covered": 116, "known to differ": 1}

const suiteVersion = "5.3.0~alpha1"

// suiteProgram reads a test of OCaml's suite, if it is one plain program.
func suiteProgram(path string) (s source, reference string, ok bool) {
	s = readSource(path)
	header := suiteHeader.FindString(s.text)
	if header == "" || suiteSpecial.MatchString(header) || strings.Contains(s.text, "TEST_BELOW") {
		return s, "", false
	}
	// A plain test that has no reference prints nothing.
	text, err := os.ReadFile(strings.TrimSuffix(path, ".ml") + ".reference")
	return s, string(text), err == nil || header == "(* TEST *)"
}

// knownDifferences returns the names of the programs that are excused from giving their reference.
func knownDifferences() map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/differences.txt")))) {
		if name, _, isEntry := strings.Cut(line, ".ml:"); isEntry {
			names[name+".ml"] = true
		}
	}
	return names
}

// The programs of OCaml's test suite that are one file give their reference output,
// or are refused as not covered.
func TestOCamlSuite(t *testing.T) {
	repo := oracle.Suite(t, "GRAFT_OCAML_REPO")
	root := filepath.Join(repo, "testsuite", "tests")
	unseen := knownDifferences()
	counts := map[string]int{}
	filtered := false // -run has chosen only some programs
	for _, path := range must(oracle.Sources(root)) {
		s, reference, ok := suiteProgram(path)
		if !ok {
			continue
		}
		name := filepath.ToSlash(path[len(root)+1:])
		excused := unseen[name]
		delete(unseen, name)
		ran := false
		t.Run(name, func(t *testing.T) {
			ran = true
			verdict, detail := suiteVerdict(t, s, reference)
			switch {
			case excused && verdict == "wrong":
				verdict = "known to differ"
			case excused:
				t.Errorf("differences.txt says that its output differs, but it is %s", verdict)
			case verdict == "wrong", verdict == "rejected":
				t.Errorf("%s: %q", verdict, detail)
			case verdict != "right":
				t.Logf("%s: %q", verdict, detail)
			}
			counts[verdict]++
		})
		filtered = filtered || !ran
	}
	for name := range unseen {
		t.Errorf("differences.txt lists %s, which is not among the programs", name)
	}
	if diff := cmp.Diff(suiteCounts, counts); diff != "" && !filtered {
		version, _, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(repo, "VERSION")))), "\n")
		t.Errorf("the counts are for OCaml %s, and this checkout is %s (-want +got):\n%s", suiteVersion, version, diff)
	}
}
