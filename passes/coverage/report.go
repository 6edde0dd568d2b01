package coverage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/base/overwrite"
)

// reportCommand is "graft coverage".
func reportCommand(flags *pflag.FlagSet) func([]string, io.Writer, io.Writer) error {
	lcov := flags.String("lcov", "", "also write the counts to `FILE` in lcov's format")
	page := flags.String("html", "", "also write the sources with their counts to `FILE`, as one page")
	return func(paths []string, stdout, stderr io.Writer) error {
		if len(paths) == 0 {
			paths = defaultPaths()
		}
		r, err := load(paths, stderr)
		if err != nil {
			return err
		}
		for _, s := range r.sources {
			paths = append(paths, s.name)
		}
		if err := errors.Join(save(*lcov, lcovOf, r, paths), save(*page, pageOf, r, paths)); err != nil {
			return err
		}
		_, err = io.WriteString(stdout, summaryOf(r.sources))
		return err
	}
}

// dunesCounts returns the file that programs write when dune runs them, seen from the project's root.
func dunesCounts() string {
	return filepath.Join(cmp.Or(os.Getenv("DUNE_BUILD_DIR"), "_build"), defaultCounts)
}

// defaultPaths returns the files of counts to read if the user names none.
func defaultPaths() []string {
	if path := os.Getenv("GRAFT_COVERAGE"); path != "" {
		return []string{path}
	}
	paths := slices.DeleteFunc([]string{defaultCounts, dunesCounts()}, isMissing)
	if len(paths) == 0 {
		return []string{defaultCounts}
	}
	return paths
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// A report is what files of counts tell about the sources as they are now.
type report struct {
	sources  []*source
	warnings []string // about what is left out
}

// load merges files of counts, and prints the report's warnings.
func load(paths []string, stderr io.Writer) (report, error) {
	var r report
	warn := func(format string, args ...any) {
		warning := fmt.Sprintf(format, args...)
		r.warnings = append(r.warnings, warning)
		fmt.Fprintln(stderr, "Warning:", warning)
	}
	t := tally{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return r, fmt.Errorf("there are no counts in %s\n"+
				"Run a program first, as in: graft run -pass coverage main.ml\n"+
				"With dune: dune runtest --force --instrument-with ppx_graft.coverage", path)
		} else if err != nil {
			return r, err
		}
		skipped, err := t.add(path, string(text))
		if err != nil {
			return r, err
		}
		for i, number := range skipped {
			if i == listLimit {
				warn("so are those on %d more of its lines.", len(skipped)-i)
				break
			}
			warn("counts that are cut short or damaged on line %d of %s are skipped.", number, path)
		}
	}
	sources, stale := t.sources()
	if slices.Contains(paths, dunesCounts()) { // what the project lacks has been generated, or deleted since
		sources = slices.DeleteFunc(sources, func(s *source) bool { return s.text == nil })
	}
	for _, name := range stale {
		warn("the counts for an earlier text of %s are left out.", name)
	}
	if len(sources) == 0 {
		return r, errors.New("there are no counts for the sources as they are now\nRun the program again")
	}
	r.sources = sources
	return r, nil
}

// listLimit is how many lines, or runs of lines, a report lists for one file.
const listLimit = 8

// save writes a report to path, unless that is empty, one of the inputs, or a source.
func save(path string, render func(report) string, r report, inputs []string) error {
	if path == "" {
		return nil
	}
	var policy overwrite.Policy
	for _, input := range inputs {
		policy.Input(input)
	}
	return policy.Write(path, []byte(render(r)))
}

// summaryOf returns a table with a row for each file.
func summaryOf(sources []*source) string {
	var out strings.Builder
	total := scoreOf(sources...)
	row := func(c score, rest string) {
		fmt.Fprintf(&out, "%6s  %*s  %s\n", c.percent(), 2*len(strconv.Itoa(total.points))+1, c, rest)
	}
	for _, s := range sources {
		row(scoreOf(s), s.name+missedLines(s))
	}
	row(total, "in all")
	return out.String()
}

// missedLines lists the first few runs of lines that have a point that was not visited.
func missedLines(s *source) string {
	var runs []string
	first := -1 // of the run that is open
	for _, points := range s.lines() {
		switch line, c := points.number(), points.score(); {
		case c.visited == c.points:
			first = -1
		case first < 0:
			first, runs = line, append(runs, strconv.Itoa(line))
		default:
			runs[len(runs)-1] = fmt.Sprintf("%d-%d", first, line)
		}
	}
	if len(runs) == 0 {
		return ""
	} else if len(runs) > listLimit {
		runs = append(runs[:listLimit], "…")
	}
	return "  (missed: " + strings.Join(runs, ", ") + ")"
}

// lcovOf returns a tracefile. The points of a line that has several are its branches.
func lcovOf(r report) string {
	var out strings.Builder
	for _, s := range r.sources {
		var lines, branches score
		fmt.Fprintf(&out, "TN:\nSF:%s\n", strings.NewReplacer("\n", "?", "\r", "?").Replace(s.name))
		for _, points := range s.lines() {
			fmt.Fprintf(&out, "DA:%d,%d\n", points.number(), points.count())
			lines.add(points.count())
			for i := 0; i < len(points) && len(points) > 1; i++ {
				fmt.Fprintf(&out, "BRDA:%d,0,%d,%d\n", points.number(), i, points[i].count)
				branches.add(points[i].count)
			}
		}
		fmt.Fprintf(&out, "BRF:%d\nBRH:%d\nLF:%d\nLH:%d\nend_of_record\n", branches.points, branches.visited, lines.points, lines.visited)
	}
	return out.String()
}
