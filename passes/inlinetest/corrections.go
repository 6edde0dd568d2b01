package inlinetest

import (
	"fmt"
	"hash"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// The program that runs tests writes a file of corrections, in lines of OCaml:
//
//	graft_test_run "path" "name"     the tests of a source start, and earlier lines about it lapse
//	"path" START END "stamp" "text"  the block between these offsets saw this output; or the
//	                                 test between them printed it after its last block
//
// The path is the source's real one, and the name is what graft was given. The stamp is a
// digest of the source up to the end of the test, which is the code that made the output.

// runMark starts the first line, and tells a file of corrections from any other.
const runMark = "graft_test_run"

// A span is the offsets of the two ends of a block or a test.
type span struct{ start, end int }

func spanOf(loc ast.Loc) span { return span{loc.Start().Offset(), loc.End().Offset()} }

// A correction is all that was seen in one place.
type correction struct {
	stamp   string
	outputs []string
}

// A testRun is the latest run of one source.
type testRun struct {
	path, name  string
	line        int // where it starts
	corrections map[span]correction
}

// readRuns returns the runs in a file of corrections, by the paths of their sources.
func readRuns(file, text string) (map[string]*testRun, error) {
	runs, number := map[string]*testRun{}, 0
	for line := range strings.Lines(text) {
		number++
		var path, name, stamp, output string
		var at span
		e, err := parse.Expr(file, line, parse.Options{})
		switch {
		case err == nil && mapper.Match(e, runMark+" $1 $2", &path, &name):
			runs[path] = &testRun{path, name, number, map[span]correction{}}
		case err == nil && mapper.Match(e, "$1 $2 $3 $4 $5", &path, &at.start, &at.end, &stamp, &output) && runs[path] != nil:
			seen := runs[path].corrections
			seen[at] = correction{stamp, append(seen[at].outputs, output)}
		default:
			return nil, fmt.Errorf("Line %d of %s is not a correction that a test has written.", number, file)
		}
	}
	return runs, nil
}

// latestRun returns the last of the runs that were of a source, or nil.
func latestRun(runs map[string]*testRun, source string) (latest *testRun) {
	source = userpath.Real(source)
	for _, r := range runs {
		if r.isOf(source) && (latest == nil || r.line > latest.line) {
			latest = r
		}
	}
	return latest
}

// isOf reports whether r ran the source that has a real path. If what ran was dune's
// copy, or has moved away since, only its relative name is left to go by.
func (r *testRun) isOf(source string) bool {
	if r.path == source {
		return true
	}
	if !strings.HasSuffix(source, string(filepath.Separator)+filepath.Clean(r.name)) {
		return false
	}
	_, err := os.Stat(r.path)
	return err != nil || strings.Contains(filepath.ToSlash(r.path), "/_build/")
}

// A stamper makes the stamps of one source, in one pass over it if they are asked for in order.
type stamper struct {
	text   string
	digest hash.Hash64
	done   int // how much of text digest has seen
}

// newStamper reads a source. That is not for [mapper.Context.ReadFile], whose files are
// never replaced, as this one is by -in-place.
func newStamper(source string) (*stamper, error) {
	text, err := os.ReadFile(source)
	if err != nil {
		return nil, fmt.Errorf("Corrections need the source in a file: %w.", err)
	}
	return &stamper{text: strings.TrimPrefix(string(text), "\uFEFF"), digest: fnv.New64a()}, nil
}

// stamp returns the stamp of the test at a place.
func (s *stamper) stamp(test ast.Loc) string {
	end := min(max(test.End().Offset(), 0), len(s.text))
	if end < s.done {
		s.digest.Reset()
		s.done = 0
	}
	s.digest.Write([]byte(s.text[s.done:end]))
	s.done = end
	return fmt.Sprintf("%016x", s.digest.Sum64())
}

// indentation returns how many blanks start the line of a position.
func (s *stamper) indentation(at ast.Pos) int {
	line := s.text[min(max(at.Line().Start, 0), len(s.text)):]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
