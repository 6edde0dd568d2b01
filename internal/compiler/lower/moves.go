package lower

import "slices"

// A Move copies From to To, which are places of a back end.
type Move[P comparable] struct{ To, From P }

// ParallelMove does, one at a time, moves that are meant to happen at once. It breaks a cycle
// through the scratch place that spare gives for one of its members.
func ParallelMove[P comparable](moves []Move[P], spare func(P) P, move func(to, from P)) {
	moves = slices.DeleteFunc(moves, func(m Move[P]) bool { return m.To == m.From })
	for len(moves) > 0 {
		// A move is safe if no other still has to read its destination.
		i := slices.IndexFunc(moves, func(m Move[P]) bool {
			return !slices.ContainsFunc(moves, func(other Move[P]) bool { return other.From == m.To })
		})
		if i < 0 {
			// Only cycles are left.
			blocked := moves[0].To
			move(spare(blocked), blocked)
			for j := range moves {
				if moves[j].From == blocked {
					moves[j].From = spare(blocked)
				}
			}
			continue
		}
		move(moves[i].To, moves[i].From)
		moves = slices.Delete(moves, i, i+1)
	}
}
