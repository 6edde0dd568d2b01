package coverage

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/driver/passtest"
)

func TestGolden(t *testing.T) { passtest.Run(t, "testdata/*.txtar", Pass) }

// read returns the tally of a file of counts, and the lines with something skipped.
func read(t *testing.T, text string) (tally, []int) {
	t.Helper()
	sums := tally{}
	skipped, err := sums.add("counts", text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return sums, skipped
}

func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The samples were written by programs, one for each version of the format. They must never change.
func TestStoredVersions(t *testing.T) {
	old, current := sample(t, "version1.coverage"), sample(t, "version2.coverage")
	t.Chdir("testdata")
	const whole = "1|let y = x + 1 in|string_of_int|y"
	for _, test := range []struct {
		text, counts, marks string
	}{
		{old, "2 2 0 2 0 0 2", "1|let|string_of_int"},
		{current, "1 1 0 1 0 0 1", whole},
		{old + current + old, "5 5 0 5 0 0 5", whole},
		{byteOrderMark + strings.ReplaceAll(current+old, "\n", "\r\n"), "3 3 0 3 0 0 3", whole},
	} {
		sums, skipped := read(t, test.text)
		sources, stale := sums.sources()
		if len(skipped) > 0 || len(stale) > 0 || len(sources) != 1 {
			t.Fatalf("%q: skipped lines %v, left out %v, and found %d sources", test.text, skipped, stale, len(sources))
		}
		var counts []string
		for _, p := range sources[0].sorted() {
			counts = append(counts, strconv.Itoa(p.count))
		}
		if got := strings.Join(counts, " "); got != test.counts {
			t.Errorf("%q: the counts are %s, want %s", test.text, got, test.counts)
		}
		if got := marks(sources[0]); got != test.marks {
			t.Errorf("%q: the marks are %s, want %s", test.text, got, test.marks)
		}
	}
}

// marks returns the pieces of text that the page marks as never run.
func marks(s *source) string {
	var page strings.Builder
	s.writeListing(&page)
	var pieces []string
	for _, match := range regexp.MustCompile(`<mark[^>]*>(.*?)</mark>`).FindAllStringSubmatch(page.String(), -1) {
		pieces = append(pieces, match[1])
	}
	return strings.Join(pieces, "|")
}

func TestMarksSpareWhatRanInside(t *testing.T) {
	sums, _ := read(t, `#graft-counts 2 "a" - 1:1-2:3,1:3-2:1,1:4-1:5 0 7 0 .`)
	s := &source{text: []byte("abcdef\r\nghij"), points: sums[revision{"a", unknownDigest}]}
	if got := marks(s); got != "bc|e|hi" {
		t.Errorf("the marks are %s", got)
	}
}

// Wherever a record is cut, those before and after it count in full.
func TestCutRecords(t *testing.T) {
	records := []string{
		`"a \"b\".ml" - 1:0,2:4 1 7` + "\n",
		`#graft-counts 2 "a \"b\".ml" - 1:0-1:3,2:4-3:0 1 7 .` + "\n",
	}
	for _, cut := range records {
		for _, whole := range records {
			for length := 1; length < len(cut)-1; length++ {
				if cut[length-1] == '\\' && whole == records[0] {
					continue // the two then make one record of version 1, with another name
				}
				damaged := whole + cut[:length]
				for text, runs := range map[string]int{damaged: 1, damaged + whole + whole: 3} {
					sums, skipped := read(t, text)
					points := sums[revision{`a "b".ml`, unknownDigest}]
					if !slices.Equal(skipped, []int{2}) || len(sums) != 1 || points[position{2, 4}].count != 7*runs {
						t.Errorf("%q: got %v, and skipped lines %v", text, sums, skipped)
					}
				}
			}
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, text := range []string{"let x = 1", `"a" - 1:0 1 2`, `"a" - 1:0 -2`, `"a" - 1:0 x`, `"a" - 1:0-1:2 1`} {
		if _, err := (tally{}).add("counts", "\n"+text); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// FuzzCounts checks that no counts break a report, whatever text they are laid over,
// and that nothing in a file spoils a record that is appended to it.
func FuzzCounts(f *testing.F) {
	f.Add(`"x.ml" - 1:0,1:2,1:99,7:0 1 0 2 0`, "aé<b>\r\n")
	f.Add(`"x.m#graft-counts 2 "x.ml" - 0:5-1:2,1:2-9:9,2:1-1:0 0 1 0 .`, "aé\n <b> \n")
	f.Fuzz(func(t *testing.T, counts, text string) {
		last := revision{"last.ml", digestOf([]byte(counts))}
		sums, _ := read(t, counts+heading(last, []point{{}})+" 3"+recordEnd+"\n")
		if sums[last][position{}].count != 3 {
			t.Error("the last record is lost")
		}
		for v, points := range sums {
			r := report{sources: []*source{{name: v.name, text: []byte(text), points: points}}}
			if strings.Contains(pageOf(r), "<b>") || !strings.HasSuffix(lcovOf(r), "end_of_record\n") ||
				summaryOf(r.sources) == "" {
				t.Error("a report is malformed")
			}
		}
	})
}
