package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/graft/graft/internal/base/userpath"
)

const byteOrderMark = "\uFEFF"

// A source is a file with its counts.
type source struct {
	name   string
	text   []byte // nil if it cannot be read
	points pointSet
}

// sources returns the files of the tally in order, each under the shortest of its names. The
// counts for a text that the file no longer has are left out, and the names of such files returned.
func (t tally) sources() (list []*source, stale []string) {
	byPath := map[string]*source{}
	shortestFirst := func(a, b revision) int {
		return cmp.Or(cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
	}
	for _, r := range slices.SortedFunc(maps.Keys(t), shortestFirst) {
		path := userpath.Real(r.name)
		s := byPath[path]
		if s == nil {
			s = &source{name: userpath.Clean(r.name), points: pointSet{}}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				s.text, _ = os.ReadFile(path) // without the text there are still the counts
			}
			byPath[path] = s
			list = append(list, s)
		}
		if s.text != nil && r.digest != unknownDigest && r.digest != digestOf(s.text) {
			stale = append(stale, s.name)
		} else {
			s.points.add(t[r])
		}
	}
	list = slices.DeleteFunc(list, func(s *source) bool { return len(s.points) == 0 })
	slices.SortStableFunc(list, func(a, b *source) int { return cmp.Compare(a.name, b.name) })
	slices.Sort(stale)
	return list, slices.Compact(stale)
}

// sorted returns the points of s in the order of their starts.
func (s *source) sorted() []point {
	return slices.SortedFunc(maps.Values(s.points), func(p, q point) int { return p.start.compare(q.start) })
}

// A line holds the points that start on one line of a source, in order.
type line []point

// lines returns the lines of s that have points, in order.
func (s *source) lines() (lines []line) {
	for _, p := range s.sorted() {
		if n := len(lines); n == 0 || lines[n-1].number() != p.start.line {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], p)
	}
	return lines
}

func (l line) number() int { return l[0].start.line }

// count returns the count of the most visited point.
func (l line) count() (count int) {
	for _, p := range l {
		count = max(count, p.count)
	}
	return count
}

func (l line) score() (c score) {
	for _, p := range l {
		c.add(p.count)
	}
	return c
}

// A score tells how many of some points were visited.
type score struct{ visited, points int }

func (c *score) add(count int) {
	c.points++
	c.visited += min(count, 1)
}

func scoreOf(sources ...*source) (c score) {
	for _, s := range sources {
		for _, p := range s.points {
			c.add(p.count)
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
