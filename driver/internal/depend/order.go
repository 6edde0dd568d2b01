package depend

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// Sort returns the units so that each comes after those that it needs. A unit moves only
// to just before the first that needs it, so an order that is valid stays as it is. The
// error for a cycle is at the use that closes it.
func Sort(units []Unit) ([]Unit, error) {
	p := newProgram(units)
	if !p.mentionsLater() {
		return units, nil
	}
	s := &sorter{program: p, edges: make([][]edge, len(units)), states: make([]state, len(units))}
	s.findEdges()
	for i := range units {
		if err := s.place(i); err != nil {
			return nil, err
		}
	}
	return s.sorted, nil
}

// mentionsLater reports whether any unit has the name of a later one in a path. If not, the
// order is valid, which spares most programs the resolving of their names.
func (p *program) mentionsLater() (found bool) {
	for i, u := range p.units[:max(len(p.units)-1, 0)] {
		var see func(path ast.Path)
		see = func(path ast.Path) {
			found = found || p.index[path.Root()] > i
			for part := &path; part != nil; part = part.Prefix {
				if part.Arg != nil {
					see(*part.Arg)
				}
			}
		}
		m := &ast.Mapper{OnPath: func(_ *ast.Mapper, path ast.Path) ast.Path {
			see(path)
			return path
		}}
		for _, f := range u.Files {
			m.File(f)
		}
	}
	return found
}

// An edge leads to a unit that must come first.
type edge struct {
	to  int
	loc ast.Loc
}

type state uint8

const (
	waiting state = iota
	started       // the units that it needs are being placed
	placed
)

// A sorter does a depth-first search from each unit in turn.
type sorter struct {
	*program
	edges  [][]edge
	states []state
	path   []int // the units that are started
	sorted []Unit
}

// findEdges adds the certain needs, and then each doubtful one that closes no cycle.
func (s *sorter) findEdges() {
	doubtful := make([][]edge, len(s.units))
	for from, u := range s.units {
		isCertain := map[int]bool{} // for each unit that has an edge of either kind
		for _, n := range s.needs(u) {
			to, isUnit := s.index[n.module]
			certain, seen := isCertain[to]
			switch {
			case !isUnit || to == from: // a unit's own name means the library's module
			case to > from && s.units[to].Placed && inLibrary(n.module):
			case !n.doubtful && !certain:
				s.edges[from] = append(s.edges[from], edge{to, n.use.Path.Loc})
				isCertain[to] = true
			case !seen:
				doubtful[from] = append(doubtful[from], edge{to, n.use.Path.Loc})
				isCertain[to] = false
			}
		}
	}
	// Those that agree with the given order go first, so that they win over those that do not.
	for _, toEarlier := range []bool{true, false} {
		for from, edges := range doubtful {
			for _, e := range edges {
				if e.to < from == toEarlier && !s.reaches(e.to, from, map[int]bool{}) {
					s.edges[from] = append(s.edges[from], e)
				}
			}
		}
	}
	for _, edges := range s.edges {
		slices.SortStableFunc(edges, func(a, b edge) int { return a.to - b.to })
	}
}

func (s *sorter) reaches(from, goal int, visited map[int]bool) bool {
	if from == goal || visited[from] {
		return from == goal
	}
	visited[from] = true
	return slices.ContainsFunc(s.edges[from], func(e edge) bool { return s.reaches(e.to, goal, visited) })
}

func (s *sorter) place(i int) error {
	if s.states[i] == placed {
		return nil
	}
	s.states[i], s.path = started, append(s.path, i)
	for _, e := range s.edges[i] {
		if s.states[e.to] == started {
			return s.cycle(e)
		}
		if err := s.place(e.to); err != nil {
			return err
		}
	}
	s.states[i], s.path = placed, s.path[:len(s.path)-1]
	s.sorted = append(s.sorted, s.units[i])
	return nil
}

func (s *sorter) cycle(last edge) error {
	var names []string
	for _, i := range s.path[slices.Index(s.path, last.to):] {
		names = append(names, s.units[i].Name)
	}
	return ast.Errorf(last.loc, "These modules need each other: %s -> %s.", strings.Join(names, " -> "), names[0])
}
