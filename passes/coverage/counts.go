package coverage

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// A file of counts has any number of these lines, which add up:
//
//	line   = name " " digest " " point {"," point} {" " count}
//	name   = the source's path, as a Go string literal
//	digest = of the source's text when it was compiled, or "-"
//	point  = line number ":" byte offset in the line
//
// Of the counts that one line has for one point, the greatest holds.

// pointsPerLine keeps a line within a channel's buffer, so that it is written at once.
const pointsPerLine = 500

const unknownDigest = "-"

// A point is where a counted expression starts.
type point struct{ line, column int }

func (p point) compare(q point) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
}

func digestOf(text []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(text)) }

// heading returns a line up to its counts.
func heading(file, digest string, points []point) string {
	words := make([]string, len(points))
	for i, p := range points {
		words[i] = fmt.Sprintf("%d:%d", p.line, p.column)
	}
	return fmt.Sprintf("%q %s %s", file, digest, strings.Join(words, ","))
}

// A version is one text that a source file has had.
type version struct{ name, digest string }

// A tally holds the sums of all the counts that were read.
type tally map[version]map[point]int

// add reads the file of counts called name.
func (t tally) add(name, text string) error {
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) != "" && !t.addLine(line) {
			return ast.Errorf(ast.AtLine(name, number), "This is not a line of coverage counts.")
		}
	}
	return nil
}

func (t tally) addLine(line string) bool {
	quoted, err := strconv.QuotedPrefix(line)
	words := strings.Fields(line[len(quoted):])
	if err != nil || len(words) < 3 || strings.Count(words[1], ",")+1 != len(words[2:]) {
		return false
	}
	name, _ := strconv.Unquote(quoted)
	v := version{filepath.Clean(name), words[0]}
	counts := map[point]int{}
	for i, text := range strings.Split(words[1], ",") {
		first, second, _ := strings.Cut(text, ":")
		line, err1 := strconv.Atoi(first)
		column, err2 := strconv.Atoi(second)
		count, err3 := strconv.Atoi(words[2+i])
		if errors.Join(err1, err2, err3) != nil || min(line, column, count) < 0 {
			return false
		}
		counts[point{line, column}] = max(counts[point{line, column}], count)
	}
	if t[v] == nil {
		t[v] = map[point]int{}
	}
	for p, count := range counts {
		t[v][p] += min(count, math.MaxInt-t[v][p])
	}
	return true
}

// A source is a file with its counts.
type source struct {
	Name   string
	text   []byte // nil if it cannot be read
	counts map[point]int
}

// sources returns the files of the tally in order. The counts for a text that the
// file no longer has are left out, and the names of such files returned.
func (t tally) sources() (list []*source, stale []string) {
	for _, v := range slices.SortedFunc(maps.Keys(t), func(a, b version) int { return cmp.Compare(a.name, b.name) }) {
		if len(list) == 0 || list[len(list)-1].Name != v.name {
			s := &source{Name: v.name, counts: map[point]int{}}
			if info, err := os.Stat(v.name); err == nil && info.Mode().IsRegular() {
				s.text, _ = os.ReadFile(v.name) // without the text there are still the counts
			}
			list = append(list, s)
		}
		s := list[len(list)-1]
		if s.text != nil && v.digest != unknownDigest && v.digest != digestOf(s.text) {
			stale = append(stale, v.name)
			continue
		}
		for p, count := range t[v] {
			s.counts[p] += count
		}
	}
	return slices.DeleteFunc(list, func(s *source) bool { return len(s.counts) == 0 }), slices.Compact(stale)
}

// lines returns the points of s in order, in one group for each line that has some.
func (s *source) lines() (groups [][]point) {
	for _, p := range slices.SortedFunc(maps.Keys(s.counts), point.compare) {
		if n := len(groups); n == 0 || groups[n-1][0].line != p.line {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], p)
	}
	return groups
}

// A score tells how many of some points were visited.
type score struct{ visited, points int }

func (c *score) add(count int) {
	c.points++
	c.visited += min(count, 1)
}

func scoreOf(sources ...*source) (c score) {
	for _, s := range sources {
		for _, count := range s.counts {
			c.add(count)
		}
	}
	return c
}

// percent rounds down, so that only full coverage shows as 100.
func (c score) percent() string {
	tenths := 1000 * c.visited / max(c.points, 1)
	return fmt.Sprintf("%d.%d%%", tenths/10, tenths%10)
}

func (c score) String() string { return fmt.Sprintf("%d/%d", c.visited, c.points) }
