package quote

// A list with several sequence holes can be divided among them in many ways. Such
// lists wait until the rest of the template has matched, and are then searched by
// backtracking, with the shortest length first for each hole.
//
// Whether the rest of a list matches depends only on where the search stands in the
// template and in the list, and on what the holes that occur twice stand for. Each
// such state that fails is remembered. So where no hole occurs twice, the time is
// proportional to the length of the list times that of the template.

import (
	"regexp"
	"slices"
	"sync"

	"github.com/graft/graft/ast"
)

// A goal is a list that is still to be matched.
type goal struct {
	templates, list []ast.Node
	failed          map[state]bool
}

type state struct {
	template, element int // how many of each are matched
	choice            int
}

// search is the part of a matcher that backtracks.
type search struct {
	postponed []*goal
	repeated  []bool // for each hole, whether it occurs twice; nil until the search starts
	bound     []int  // the holes that the search has bound, in order
	choice    int    // names what the repeated holes now stand for
	choices   int    // how many such names there have been
}

var holeText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[0-9]+`) })

// repeatedHoles tells which holes the text of t mentions twice.
func repeatedHoles(t *Template) []bool {
	seen, repeated := make([]bool, t.Holes), make([]bool, t.Holes)
	for _, word := range holeText().FindAllString(t.text, -1) {
		if h, ok := holeNamed(word); ok && h.index < t.Holes {
			repeated[h.index] = seen[h.index]
			seen[h.index] = true
		}
	}
	return repeated
}

func (s *search) noteBound(h hole) {
	if s.repeated == nil {
		return
	}
	s.bound = append(s.bound, h.index)
	if s.repeated[h.index] {
		s.choices++
		s.choice = s.choices
	}
}

func (s *search) takePostponed() []*goal {
	goals := s.postponed
	s.postponed = nil
	return goals
}

// attempt calls try, and undoes what that has bound if it fails.
func (m *matcher) attempt(try func() bool) bool {
	bound := len(m.bound)
	occurrences := len(m.Occurrences)
	choice := m.choice
	number := m.number
	if try() {
		return true
	}
	for _, index := range m.bound[bound:] {
		m.found[index] = nil
	}
	m.bound = m.bound[:bound]
	m.Occurrences = m.Occurrences[:occurrences]
	m.choice = choice
	m.number = number
	m.postponed = nil
	return false
}

// searchAll reports whether the goals match in a way that rest accepts.
func (m *matcher) searchAll(goals []*goal, rest func() bool) bool {
	if len(goals) == 0 {
		return rest()
	}
	if goals[0].failed == nil {
		goals[0].failed = map[state]bool{}
	}
	return m.searchFrom(goals[0], 0, 0, func() bool { return m.searchAll(goals[1:], rest) })
}

// searchFrom matches g.templates[i:] with g.list[start:], in a way that rest accepts.
func (m *matcher) searchFrom(g *goal, i, start int, rest func() bool) bool {
	here := state{i, start, m.choice}
	if g.failed[here] {
		return false
	}
	g.failed[here] = true // if it does not fail, the search is over
	if i == len(g.templates) {
		return start == len(g.list) && rest()
	}
	h, many := sequenceOf(g.templates[i])
	if !many {
		return start < len(g.list) && m.attempt(func() bool {
			return m.node(g.templates[i], g.list[start]) &&
				m.searchAll(m.takePostponed(), func() bool { return m.searchFrom(g, i+1, start+1, rest) })
		})
	}
	shortest, longest := start, len(g.list)
	if after := g.templates[i+1:]; !slices.ContainsFunc(after, isSequence) {
		longest -= len(after)
		shortest = max(start, longest)
	}
	for end := shortest; end <= longest; end++ {
		if later := (state{i, end, here.choice}); end > start && shortest < longest && !m.repeated[h.index] {
			if g.failed[later] { // which tried all the ends that are left
				return false
			}
			g.failed[later] = true
		}
		if m.attempt(func() bool { return m.bind(h, g.list[start:end]) && m.searchFrom(g, i+1, end, rest) }) {
			return true
		}
	}
	return false
}
