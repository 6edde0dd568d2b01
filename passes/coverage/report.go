package coverage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/overwrite"
)

// reportCommand is "graft coverage".
func reportCommand(flags *pflag.FlagSet) func([]string, io.Writer, io.Writer) error {
	lcov := flags.String("lcov", "", "also write the counts to `FILE` in lcov's format")
	page := flags.String("html", "", "also write the sources with their counts to `FILE`, as one page")
	return func(paths []string, stdout, stderr io.Writer) error {
		if len(paths) == 0 {
			paths = []string{cmp.Or(os.Getenv("GRAFT_COVERAGE"), defaultCounts)}
		}
		sources, err := load(paths, stderr)
		if err != nil {
			return err
		}
		for _, s := range sources {
			paths = append(paths, s.Name)
		}
		if err := errors.Join(save(*lcov, lcovOf, sources, paths), save(*page, pageOf, sources, paths)); err != nil {
			return err
		}
		_, err = io.WriteString(stdout, summaryOf(sources))
		return err
	}
}

// load merges files of counts.
func load(paths []string, notes io.Writer) ([]*source, error) {
	t := tally{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there are no counts in %s\nRun a program first, as in: graft run -pass coverage main.ml", path)
		}
		if err := cmp.Or(err, t.add(path, string(text))); err != nil {
			return nil, err
		}
	}
	sources, stale := t.sources()
	for _, name := range stale {
		fmt.Fprintf(notes, "Warning: the counts for an earlier text of %s are left out.\n", name)
	}
	if len(sources) == 0 {
		return nil, errors.New("there are no counts for the sources as they are now\nRun the program again")
	}
	return sources, nil
}

// save writes a report to path, unless that is empty, one of the inputs, or a source.
func save(path string, render func([]*source) string, sources []*source, inputs []string) error {
	if path == "" {
		return nil
	}
	var policy overwrite.Policy
	for _, input := range inputs {
		policy.Input(input)
	}
	return policy.Write(path, []byte(render(sources)))
}

// summaryOf returns a table with a row for each file.
func summaryOf(sources []*source) string {
	var out strings.Builder
	total := scoreOf(sources...)
	row := func(c score, rest string) {
		fmt.Fprintf(&out, "%6s  %*s  %s\n", c.percent(), 2*len(strconv.Itoa(total.points))+1, c, rest)
	}
	for _, s := range sources {
		row(scoreOf(s), s.Name+missedLines(s))
	}
	row(total, "in all")
	return out.String()
}

// missedLines lists the first few runs of lines that have a point that was not visited.
func missedLines(s *source) string {
	const limit = 8
	var runs []string
	first := -1 // of the run that is open
	for _, points := range s.lines() {
		switch line, c := points[0].line, s.scoreAt(points); {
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
	} else if len(runs) > limit {
		runs = append(runs[:limit], "…")
	}
	return "  (missed: " + strings.Join(runs, ", ") + ")"
}

func (s *source) scoreAt(points []point) (c score) {
	for _, p := range points {
		c.add(s.counts[p])
	}
	return c
}

// most returns the count of a line: that of its most visited point.
func (s *source) most(points []point) (count int) {
	for _, p := range points {
		count = max(count, s.counts[p])
	}
	return count
}

// lcovOf returns a tracefile. The points of a line that has several are its branches.
func lcovOf(sources []*source) string {
	var out strings.Builder
	for _, s := range sources {
		var lines, branches score
		fmt.Fprintf(&out, "TN:\nSF:%s\n", strings.NewReplacer("\n", "?", "\r", "?").Replace(s.Name))
		for _, points := range s.lines() {
			fmt.Fprintf(&out, "DA:%d,%d\n", points[0].line, s.most(points))
			lines.add(s.most(points))
			for i := 0; i < len(points) && len(points) > 1; i++ {
				fmt.Fprintf(&out, "BRDA:%d,0,%d,%d\n", points[i].line, i, s.counts[points[i]])
				branches.add(s.counts[points[i]])
			}
		}
		fmt.Fprintf(&out, "BRF:%d\nBRH:%d\nLF:%d\nLH:%d\nend_of_record\n", branches.points, branches.visited, lines.points, lines.visited)
	}
	return out.String()
}
