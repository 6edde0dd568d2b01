package typecheck

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A file of expectations has these lines, in any order, among blank ones and # comments:
//
//	checkout: DIGEST     of the suite's files, since counts and line numbers hold only for those
//	agree: COUNT
//	not covered: COUNT
//	KIND: FILE:LINE      for each difference from OCaml

// minAgreement is the percentage of covered cases that must agree on any other checkout.
const minAgreement = 90

// suiteResults collects the verdicts on an outside suite.
type suiteResults struct {
	files       hash.Hash
	counts      map[string]int    // by kind of verdict
	differences map[string]string // the details of each, by its line in a file of expectations
}

func newSuiteResults() *suiteResults {
	return &suiteResults{files: sha256.New(), counts: map[string]int{}, differences: map[string]string{}}
}

func (r *suiteResults) addFile(name string, src []byte) {
	r.files.Write([]byte(name + "\x00" + strings.ReplaceAll(string(src), "\r", "")))
}

func (r *suiteResults) add(kind, place, detail string) {
	r.counts[kind]++
	if kind != "agree" && kind != "not covered" {
		r.differences[kind+": "+place] = detail
	}
}

func (r *suiteResults) checkout() string { return fmt.Sprintf("checkout: %.8x", r.files.Sum(nil)) }

// areFor reports whether the expectations were recorded on the files that r has seen.
func (r *suiteResults) areFor(expectations string) bool {
	return strings.Contains(expectations, r.checkout())
}

// problems lists how r departs from the expectations, for better or worse.
func (r *suiteResults) problems(expectations string) (list []string) {
	if !r.areFor(expectations) {
		agree := r.counts["agree"]
		if covered := agree + len(r.differences); agree < 100 || 100*agree < minAgreement*covered {
			list = append(list, fmt.Sprintf("only %d of %d covered cases agree", agree, covered))
		}
		return list
	}
	found := maps.Clone(r.differences)
	found[r.checkout()] = ""
	for _, kind := range []string{"agree", "not covered"} {
		found[fmt.Sprintf("%s: %d", kind, r.counts[kind])] = ""
	}
	for line := range strings.Lines(expectations) {
		line = strings.TrimSpace(line)
		if _, ok := found[line]; !ok && line != "" && line[0] != '#' {
			list = append(list, "no longer true: "+line)
		}
		delete(found, line)
	}
	for _, line := range slices.Sorted(maps.Keys(found)) {
		list = append(list, strings.TrimSpace("not expected: "+line+" "+found[line]))
	}
	return list
}

func TestSuiteExpectations(t *testing.T) {
	r := newSuiteResults()
	r.add("agree", "a.ml:1", "")
	r.add("other line", "a.ml:2", "why")
	exact := r.checkout() + "\n# A comment.\nagree: 1\nnot covered: 0\nother line: a.ml:2\n"
	for expectations, want := range map[string]string{
		exact:                          "",
		exact + "other line: b.ml:3\n": "no longer true: other line: b.ml:3",
		strings.Replace(exact, "other line: a.ml:2", "", 1): "not expected: other line: a.ml:2 why",
		strings.Replace(exact, "agree: 1", "agree: 2", 1):   "no longer true: agree: 2; not expected: agree: 1",
		"checkout: another\n":                               "only 1 of 2 covered cases agree",
	} {
		if got := strings.Join(r.problems(expectations), "; "); got != want {
			t.Errorf("with %q: got %q, want %q", expectations, got, want)
		}
	}
}
